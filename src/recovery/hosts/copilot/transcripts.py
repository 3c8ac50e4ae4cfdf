"""Reading Copilot CLI's session files."""

from collections.abc import Iterator

from recovery.core.observed import (
    AgentReply,
    Answered,
    Failure,
    Interrupted,
    Observed,
    Rejection,
    Usage,
)
from recovery.hosts.copilot import as_typed
from recovery.hosts.copilot.tools import observe
from recovery.hosts.transcripts import (
    Reading,
    Session,
    SessionFile,
    Transcripts,
    count_at,
    joined_text,
    prompt_of,
)
from recovery.jsonio import Json, dig, first_text, list_at, parse_object


class CopilotTranscripts(Transcripts):
    usage_mark = b'"session.usage_record"'

    def patterns(self, root: str) -> list[str]:
        return ["session-state/*/events.jsonl", "session-state/*.jsonl"]

    def session_in(self, file: SessionFile, reading: Reading) -> str | None:
        first = reading.first_row(file.path)
        if first is None or not reading.belongs_here(dig(first, "data", "context", "cwd")):
            return None
        return first_text(first.get("data"), "sessionId") or file.path.parent.name

    def usage_in(self, row: Json) -> Usage | None:
        """A subagent's calls have their rows in the same file."""
        if row.get("type") != "session.usage_record" or not (usage := dig(row, "data", "usage")):
            return None
        read, written, cached = (
            count_at(usage, f"{k}Tokens") for k in ("input", "output", "cacheRead")
        )
        return Usage(first_text(usage, "model"), read, written, cached, first_text(row, "id"))

    def lags_behind_stop(self, lines: list[tuple[int, bytes]], size_at_last_stop: int) -> bool:
        """Return whether the turn's last rows are yet to come. It writes them every 100 ms or so.

        It has a row for each hook that it starts, so the stop's own shows that the rest is there.
        After a short first turn, the file may have only its header, or not exist yet.
        """
        starts = [(offset, line) for offset, line in lines if b'"hook.start"' in line]
        if not starts:
            return all(b'"session.' in line for _, line in lines if line)
        return not any(
            offset >= size_at_last_stop
            and dig(parse_object(line), "data", "hookType") == "agentStop"
            for offset, line in starts
        )


class _Session(Session):
    """Of a subagent's rows, only its tool calls count, as in a hook."""

    def __init__(self) -> None:
        super().__init__(observe)
        # The host calls each step a turn. Ours ends with the step that calls no tool.
        self._is_last_step = False

    def read(self, row: Json) -> Iterator[Observed]:
        kind, data = row.get("type"), row.get("data")
        is_subagents = bool(row.get("agentId") or first_text(data, "agentId", "parentToolCallId"))
        if kind == "tool.execution_start":
            call = {"toolName": dig(data, "toolName"), "toolArgs": dig(data, "arguments")}
            self.calls[first_text(data, "toolCallId")] = call
        elif kind == "tool.execution_complete":
            yield from self._result(data, is_subagents)
        elif not is_subagents:
            yield from self._in_conversation(row)

    def _in_conversation(self, row: Json) -> Iterator[Observed]:
        kind, data = row.get("type"), row.get("data")
        if kind in ("session.start", "session.resume"):
            yield from self.unfinished()
            self.folder = first_text(dig(data, "context"), "cwd") or self.folder
        elif kind == "session.context_changed":
            self.folder = first_text(data, "cwd") or self.folder
        elif kind == "user.message":
            self._is_last_step = False
            yield prompt_of(as_typed(joined_text(dig(data, "content"))), first_text(row, "id"))
        elif kind == "assistant.message":
            self._is_last_step = not list_at(data, "toolRequests")
            yield AgentReply(first_text(data, "content") or "")
        elif kind == "assistant.turn_end" and self._is_last_step:
            self._is_last_step = False
            yield Answered()
        elif kind == "abort":
            self._is_last_step = False
            yield from self.unfinished()
            yield Interrupted()
        elif kind == "session.error":
            self._is_last_step = False
            yield Failure(first_text(data, "message") or "")
        elif kind == "permission.completed":
            yield from self._refusal(data)

    def _refusal(self, data: object) -> Iterator[Observed]:
        if (first_text(dig(data, "result"), "kind") or "").startswith("denied"):
            self.calls.pop(first_text(data, "toolCallId"), None)  # It never ran.
        if said := first_text(dig(data, "result"), "feedback"):
            yield Rejection("a tool call", said)

    def _result(self, data: object, is_subagents: bool) -> Iterator[Observed]:
        call = self.calls.pop(first_text(data, "toolCallId"), {})
        if dig(data, "success") is True:
            call["toolResult"] = {"textResultForLlm": dig(data, "result", "content")}
        else:
            call["error"] = dig(data, "error", "message")
        return self.observe(call, is_subagents)


TRANSCRIPTS = CopilotTranscripts(_Session)
