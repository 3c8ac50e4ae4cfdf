"""Reading OpenCode's sessions. A row is one message of its database, with that message's parts."""

import re
from collections.abc import Iterator
from pathlib import Path

from recovery.core.observed import Answered, Command, Failure, Interrupted, Observed, Usage
from recovery.hosts.opencode import ABORTED, REFUSALS, cause_of
from recovery.hosts.opencode.database import messages_of, sessions_in
from recovery.hosts.opencode.tools import observe
from recovery.hosts.transcripts import (
    Reading,
    Session,
    SessionFile,
    Transcripts,
    UnreadableSession,
    count_at,
    joined_text,
    moment_of,
    prompt_of,
)
from recovery.jsonio import Json, dig, first_text, list_at

# `opencode run` puts quotation marks around an argument that has a space.
_QUOTED = re.compile(r'"((?:\\"|[^"])*+)"')
# After a step that finishes in one of these ways, the turn goes on.
_GOES_ON = (None, "tool-calls", "unknown")


class OpenCodeTranscripts(Transcripts):
    def files(self, home: Path, root: str) -> Iterator[SessionFile]:
        """One query picks this project's. A database that fails it is yielded with no key."""
        reading = Reading(root)
        for path in home.glob("opencode*.db"):  # Each release channel has its own.
            try:
                sessions = sessions_in(path)
            except (OSError, UnreadableSession):
                yield SessionFile(path, 0)
                continue
            for key, folder, changed in sessions:
                if reading.is_this_project(folder):
                    yield SessionFile(path, moment_of(changed) or 0, str(key))

    def session_in(self, file: SessionFile, reading: Reading) -> str | None:
        if file.key is None:
            sessions_in(file.path)  # This raises with the reason, unless the fault has passed.
            raise UnreadableSession("its database was busy")
        return file.key

    def rows(self, file: SessionFile, reading: Reading, start: int, end: float) -> Iterator[Json]:
        if file.key and not start:
            for message in messages_of(file.path, file.key):
                reading.unreadable_lines += message["parts"].count(None)
                yield message

    def usage_in(self, row: Json) -> Usage | None:
        if row.get("role") != "assistant" or not (tokens := row.get("tokens")):
            return None
        cache = dig(tokens, "cache")
        read = count_at(tokens, "input") + count_at(cache, "read", "write")
        written = count_at(tokens, "output", "reasoning")
        model, call_id = first_text(row, "modelID"), first_text(row, "id")
        return Usage(model, read, written, count_at(cache, "read"), call_id)


class _Session(Session):
    def __init__(self) -> None:
        super().__init__(observe)

    def read(self, row: Json) -> Iterator[Observed]:
        self.folder = first_text(row.get("path"), "cwd")
        if row.get("role") == "user":
            yield from _prompt_in(row)
        elif row.get("role") == "assistant":
            yield from self._step(row)

    def _step(self, row: Json) -> Iterator[Observed]:
        """Yield what one call of the model said and did, and the turn's end if this is it."""
        # A compaction's summary is not said to the user, any more than a subagent's words are.
        is_aside = bool(row.get("is_subagents") or row.get("summary"))
        for part in list_at(row, "parts"):
            ended = dig(part, "state", "time", "end") or dig(part, "time", "end")
            for seen in self._in_part(part, is_aside):
                seen.moment = moment_of(ended)
                yield seen
        if not is_aside and (ending := _ending_of(row)):
            ending.moment = moment_of(dig(row, "time", "completed"))
            yield ending

    def _in_part(self, part: object, is_aside: bool) -> Iterator[Observed]:
        if dig(part, "type") == "text":
            yield from self.observe({"text": dig(part, "text")}, is_aside)
        if dig(part, "type") != "tool":
            return
        state = dig(part, "state")
        details = dig(state, "metadata")
        result = {"output": dig(state, "output")} | (details if isinstance(details, dict) else {})
        call = {"tool_name": dig(part, "tool"), "tool_input": dig(state, "input")}
        if dig(state, "status") == "completed":
            yield from self.observe(call | {"tool_response": result}, is_aside)
        elif dig(state, "status") == "error" and not result.get("interrupted"):
            error = first_text(state, "error") or "failed"
            yield from self.observe(call | {"tool_error": error}, is_aside)
        else:
            begun = self.observe(call | {"tool_response": result}, is_aside)
            yield from (seen for seen in begun if isinstance(seen, Command))


def _prompt_in(row: Json) -> Iterator[Observed]:
    texts = [part for part in list_at(row, "parts") if dig(part, "type") == "text"]
    if row.get("is_subagents") or not texts:
        return
    typed = [part for part in texts if not dig(part, "synthetic")]
    text = joined_text(typed or texts)
    if " " in text and (quoted := _QUOTED.fullmatch(text)):
        text = quoted[1].replace('\\"', '"')
    # A fork copies a message under a new id, and keeps its time.
    created = dig(row, "time", "created")
    row_id = f"{created} {text}" if created else first_text(row, "id")
    yield prompt_of(text, row_id, is_typed=bool(typed))


def _ending_of(row: Json) -> Observed | None:
    name, details = dig(row, "error", "name"), dig(row, "error", "data")
    errors = (first_text(dig(part, "state"), "error") or "" for part in list_at(row, "parts"))
    if name == ABORTED or any(error.endswith(REFUSALS) for error in errors):
        return Interrupted()
    if name:
        status, message = dig(details, "statusCode"), dig(details, "message")
        return Failure(cause_of({"name": name, "status": status, "message": message}))
    return None if row.get("finish") in _GOES_ON else Answered()


TRANSCRIPTS = OpenCodeTranscripts(_Session)
