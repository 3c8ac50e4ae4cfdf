"""Reading Kiro's session files: those of IDE 1.x and CLI V3, of CLI V2, and of IDE 0.x."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from recovery.core.observed import AgentReply, Answered, Failure, Interrupted, Observed, Rejection
from recovery.hosts.base import NO_CAUSE
from recovery.hosts.kiro import old_ide, tools
from recovery.hosts.kiro.rows import (
    is_kiros_own,
    stop_reason,
    text_in,
    typed_in_mid_turn,
    user_message,
)
from recovery.hosts.transcripts import (
    Reading,
    Session,
    SessionFile,
    Transcripts,
    joined_text,
    moment_of,
    prompt_of,
)
from recovery.jsonio import Json, dig, first_text, list_at, parse_object
from recovery.store import files

_HEAD = 64_000
_LARGEST_ABOUT = 16_000_000
_REFUSED = "The user rejected this tool call"
_V2_ENDS = {"Error": "error", "Cancelled": "cancelled", "ToolUseRejected": "cancelled"}


class KiroTranscripts(Transcripts):
    def patterns(self, root: str) -> list[str]:
        return ["sessions/*/*/messages.jsonl", "sessions/cli/*.jsonl", f"{old_ide.FOLDER}/*/*.json"]

    def files(self, home: Path, root: str) -> Iterator[SessionFile]:
        return (file for file in super().files(home, root) if file.path.name != old_ide.INDEX)

    def session_in(self, file: SessionFile, reading: Reading) -> str | None:
        path = file.path
        if path.name == "messages.jsonl":
            return _v3_session(path.parent, reading)
        if path.suffix == ".jsonl":
            about = path.with_suffix(".json")
            if _text_in_head(about, "parent_session_id"):
                return None
            folder = _text_in_head(about, "cwd")
        else:
            index = path.with_name(old_ide.INDEX)
            folder = _text_in_head(index, "workspaceDirectory")
            folder = folder or _text_in_head(path, "workspaceDirectory")
        return path.stem if reading.belongs_here(folder) else None

    def rows(self, file: SessionFile, reading: Reading, start: int, end: float) -> Iterator[Json]:
        path = file.path
        if path.suffix == ".json":
            yield from [] if start else old_ide.rows_of(path)
            return
        ends = _v2_ends(path.with_suffix(".json")) if path.parent.name == "cli" else {}
        for row in reading.rows(path, start, end):
            reason = ends.get(first_text(row.get("data"), "message_id") or "")
            yield row | {"stopReason": reason} if reason else row


class _Session(Session):
    def __init__(self) -> None:
        super().__init__(tools.observe)
        self._error: str | None = None
        # V2 dates only its prompts.
        self._prompted: float | None = None

    def placed(self, seen: Observed) -> Observed:
        seen.moment = self._prompted
        return seen

    def read(self, row: Json) -> Iterator[Observed]:
        yield from self._v3(row) if "payload" in row else self._v2(row)

    def _v3(self, row: Json) -> Iterator[Observed]:
        payload = row["payload"]
        kind = dig(payload, "type")
        if kind == "user":
            yield from self._message(row)
        elif kind == "assistant" and dig(payload, "operationType") in (None, "Say"):
            yield from _reply(joined_text(dig(payload, "content")))
        elif kind == "tool_call":
            self.calls[first_text(payload, "toolCallId")] = {
                "tool_name": dig(payload, "toolName"),
                "tool_input": dig(payload, "args"),
                "status": dig(payload, "status"),
            }
        elif kind == "tool_result":
            yield from self._v3_result(payload)
        elif kind == "session_metadata" and dig(payload, "key") == "displayError":
            self._error = first_text(dig(payload, "value"), "message", "errorType")
        elif kind == "turn_end":
            yield from self._end(stop_reason(row))

    def _v3_result(self, result: object) -> Iterator[Observed]:
        call = self.calls.pop(first_text(result, "toolCallId"), {})
        text = joined_text(dig(result, "content"))
        if call.get("status") != "denied":
            has_failed = call.get("status") == "failed" or dig(result, "success") is False
            yield from self.observe(call | {"tool_response": text, "toolSuccess": not has_failed})
        elif _REFUSED in text:  # Kiro keeps no words of the user's with it.
            target = first_text(call["tool_input"], "command", "path") or ""
            what = f"{first_text(call, 'tool_name') or 'a tool call'} {target}"
            yield Rejection(what.partition("\n")[0].strip(), "")

    def _v2(self, row: Json) -> Iterator[Observed]:
        kind, parts = row.get("kind"), list_at(row, "data", "content")
        reason = first_text(row, "stopReason")
        if kind == "Prompt":
            yield from self.unfinished()
            self._prompted = moment_of(dig(row, "data", "meta", "timestamp"))
            yield from self._message(row)
        elif kind == "AssistantMessage":
            yield from _reply(text_in(parts))
            calls = _of_kind(parts, "toolUse")
            for call in calls:
                named = {"tool_name": dig(call, "name"), "tool_input": dig(call, "input")}
                self.calls[first_text(call, "toolUseId")] = named
            if not calls:
                reason = reason or "end_turn"
        elif kind == "ToolResults":
            for result in _of_kind(parts, "toolResult"):
                yield from self._v2_result(result)
            yield from _mid_turn_prompts(row)
        if reason:
            yield from self._end(reason)

    def _v2_result(self, result: object) -> Iterator[Observed]:
        call = self.calls.pop(first_text(result, "toolUseId"), {})
        items = [
            {"Json" if dig(part, "kind") == "json" else "Text": dig(part, "data")}
            for part in list_at(result, "content")
        ]
        response = {"items": items, "success": dig(result, "status") != "error"}
        yield from self.observe(call | {"tool_response": response})

    def _message(self, row: Json) -> Iterator[Observed]:
        if typed_in_mid_turn(row):
            yield from _mid_turn_prompts(row)
        elif (text := user_message(row)) is not None:
            # A row's id may be unique only within its session, so it is left out.
            yield prompt_of(text, is_typed=not is_kiros_own(row))

    def _end(self, reason: str | None) -> Iterator[Observed]:
        yield from self.unfinished()
        error, self._error = self._error, None
        if reason == "error":
            yield Failure(error or NO_CAUSE)
        elif reason == "cancelled":
            yield Interrupted()
        elif reason:
            yield Answered()


def _reply(text: str) -> Iterator[Observed]:
    if text.strip():
        yield AgentReply(text)


def _mid_turn_prompts(row: Json) -> Iterator[Observed]:
    for text in typed_in_mid_turn(row):
        prompt = prompt_of(text)
        prompt.may_lack_hook = True
        yield prompt


def _of_kind(parts: list[object], kind: str) -> list[object]:
    return [dig(part, "data") for part in parts if dig(part, "kind") == kind]


def _v3_session(folder: Path, reading: Reading) -> str | None:
    about = parse_object(files.read(str(folder / "session.json"), size=_LARGEST_ABOUT) or b"")
    session = first_text(about, "id") or folder.name
    if first_text(about, "rootConversationId") not in (None, session):  # A workflow's step.
        return None
    bucket = hashlib.sha256(os.fsencode(reading.root)).hexdigest()[:16]
    if folder.parent.name == bucket:
        return session
    return session if reading.belongs_here(*list_at(about, "workspacePaths")) else None


def _v2_ends(about: Path) -> dict[str, str]:
    """Return why each turn that was cut short ended, by the id of its last row."""
    state = dig(parse_object(files.read(str(about), size=_LARGEST_ABOUT) or b""), "session_state")
    ends = {}
    for turn in list_at(state, "conversation_metadata", "user_turn_metadatas"):
        reason = _V2_ENDS.get(first_text(turn, "end_reason") or "")
        for last in list_at(turn, "message_ids")[-1:]:
            if reason:
                ends[str(last)] = reason
    return ends


def _text_in_head(path: Path, key: str) -> str | None:
    """Return a key's text from the start of a JSON file that grows with its session."""
    head = files.read(str(path), size=_HEAD) or b""
    member = re.search(rb'"%b"\s*:\s*"(?:[^"\\]|\\.)*"' % key.encode(), head)
    return first_text(parse_object(b"{%b}" % member[0]), key) if member else None


TRANSCRIPTS = KiroTranscripts(_Session)
