"""Scripted stand-in model server (stdlib only, binds 127.0.0.1).

Speaks just enough of four wire formats: Anthropic Messages, OpenAI Responses,
OpenAI Chat Completions and Gemini generateContent.

`script` maps a trigger string to a list of steps. Each request that offers tools
is answered with the next step of the trigger that occurs LAST in its conversation;
with no step left the answer is the text "done". A step is one of
  {"text": "..."}   {"tool": NAME, "input": {...} or "raw text"}   {"stall": True}
  {"status": 429}
A stall never answers, which holds the client in mid-turn. A status is an HTTP error, which is
given again to each retry.
Pick triggers that cannot occur in the client's own prompt text ("ZQ1", not "PT").
"""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_ids = itertools.count(1)


def sse(events, named=True):
    return "".join(
        (f"event: {e['type']}\n" if named else "") + f"data: {json.dumps(e)}\n\n" for e in events
    )


def anthropic(step, body, n):
    if "tool" in step:
        start = {"type": "tool_use", "id": f"toolu_{n:04}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
        whole, stop = {**start, "input": step["input"]}, "tool_use"
    else:
        start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}
        whole, stop = {"type": "text", "text": step["text"]}, "end_turn"
    msg = {
        "id": f"msg_{n:04}",
        "type": "message",
        "role": "assistant",
        "model": body.get("model"),
        "content": [],
        "stop_reason": None,
        "usage": {"input_tokens": 100, "output_tokens": 5},
    }
    if not body.get("stream"):
        return {**msg, "content": [whole], "stop_reason": stop}
    return sse(
        [
            {"type": "message_start", "message": msg},
            {"type": "content_block_start", "index": 0, "content_block": start},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": stop},
                "usage": {"output_tokens": 5},
            },
            {"type": "message_stop"},
        ]
    )


def responses(step, body, n):
    if "tool" not in step:
        item = {
            "type": "message",
            "role": "assistant",
            "id": f"msg_{n}",
            "content": [{"type": "output_text", "text": step["text"]}],
        }
    elif isinstance(step["input"], str):
        item = {
            "type": "custom_tool_call",
            "call_id": f"call_{n}",
            "name": step["tool"],
            "input": step["input"],
        }
    else:
        item = {
            "type": "function_call",
            "call_id": f"call_{n}",
            "name": step["tool"],
            "arguments": json.dumps(step["input"]),
        }
    usage = {"input_tokens": 100, "output_tokens": 5, "total_tokens": 105}
    return sse(
        [
            {"type": "response.created", "response": {"id": f"resp_{n}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{n}", "usage": usage}},
        ]
    )


def chat(step, body, n):
    if "tool" in step:
        call = {
            "index": 0,
            "id": f"call_{n}",
            "type": "function",
            "function": {"name": step["tool"], "arguments": json.dumps(step["input"])},
        }
        msg, stop = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    else:
        msg, stop = {"role": "assistant", "content": step["text"]}, "stop"
    base = {
        "id": f"chat_{n}",
        "created": 1,
        "model": body.get("model"),
        "usage": {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 105},
    }
    if not body.get("stream"):
        return {
            **base,
            "object": "chat.completion",
            "choices": [{"index": 0, "message": msg, "finish_reason": stop}],
        }
    chunk = {
        **base,
        "object": "chat.completion.chunk",
        "choices": [{"index": 0, "delta": msg, "finish_reason": stop}],
    }
    return sse([chunk], named=False) + "data: [DONE]\n\n"


def gemini(step, stream):
    part = (
        {"functionCall": {"name": step["tool"], "args": step["input"]}}
        if "tool" in step
        else {"text": step["text"]}
    )
    out = {
        "candidates": [
            {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}
        ],
        "usageMetadata": {
            "promptTokenCount": 100,
            "candidatesTokenCount": 5,
            "totalTokenCount": 105,
        },
    }
    return sse([out], named=False) if stream else out


def conversation(body):
    return body.get("messages") or body.get("input") or body.get("contents") or []


def is_side_request(body):
    """For a title, a summary or a classifier. Codex offers a tool even when it asks for a title."""
    has_tools = body.get("tools") or "additional_tools" in json.dumps(conversation(body))
    return not has_tools or "format" in (body.get("text") or {})


class StandIn(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests = {}, []
        self.stalled = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        pass  # clients get killed mid-request on purpose

    def next_step(self, body):
        text = json.dumps(conversation(body))
        if is_side_request(body):
            return {"text": "{}"}
        seen = [key for key in self.script if key in text]
        steps = self.script[max(seen, key=text.rfind)] if seen else []
        if steps and "status" in steps[0]:
            return steps[0]
        return steps.pop(0) if steps else {"text": "done"}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def reply(self, out, status=200):
        data = (out if isinstance(out, str) else json.dumps(out)).encode()
        self.send_response(status)
        self.send_header(
            "Content-Type", "text/event-stream" if isinstance(out, str) else "application/json"
        )
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        return self.reply({}, 404)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or b"{}")
        path = self.path.split("?")[0]
        if path.endswith(("count_tokens", "countTokens")):
            return self.reply({"input_tokens": 100, "totalTokens": 100})
        self.server.requests.append(body)
        step, n = self.server.next_step(body), next(_ids)
        if step.get("stall"):
            self.server.stalled.set()
            return self.rfile.read(1)  # Returns when the client dies.
        if "status" in step:
            error = {"type": "rate_limit_error", "message": "Too many requests"}
            return self.reply({"type": "error", "error": error}, step["status"])
        if "enerateContent" in path:
            return self.reply(gemini(step, "stream" in path))
        for suffix, render in (
            ("/messages", anthropic),
            ("/responses", responses),
            ("/chat/completions", chat),
        ):
            if path.endswith(suffix):
                return self.reply(render(step, body, n))
        return self.reply({}, 404)
