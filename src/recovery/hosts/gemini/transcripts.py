"""Reading Gemini CLI's session files."""

import hashlib
import os
import re
from collections.abc import Iterator
from glob import escape
from pathlib import Path

from recovery.core.observed import (
    AgentReply,
    Answered,
    Command,
    Failure,
    Interrupted,
    Observed,
    Usage,
)
from recovery.hosts.gemini import as_typed
from recovery.hosts.gemini.tools import observe
from recovery.hosts.transcripts import (
    UNKNOWN_FORM,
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
from recovery.jsonio import Json, dig, first_text, list_at, parse_object
from recovery.store import files

_NOT_TYPED = ("<state_snapshot>", "System: Please continue.")
_CANCELLED = ("Request cancelled.", "User cancelled the request.")
_ENDED = ("success", "error", "cancelled")
_MESSAGE_ID = re.compile(rb'\{"id": ?"([^"]*)"')
_REWIND = re.compile(rb'\{"\$rewindTo": ?"([^"]*)"')
_ONLY_THE_TIME = re.compile(rb'\{"\$set": ?\{"lastUpdated": ?"[^"]*"\}\}')
# How far past the rows that are asked for a rewind is looked for.
_LOOK_AHEAD = 16_000_000
# An older file has its id within this many bytes of its start, and its kind as near to an end.
_EDGE = 1000
_SESSION_ID = re.compile(rb'"sessionId": ?"([^"]+)"')
_IS_SUBAGENTS = re.compile(rb'"kind": ?"subagent"')


class GeminiTranscripts(Transcripts):
    usage_mark = b'"tokens"'

    def patterns(self, root: str) -> list[str]:
        return ["tmp/*/chats/session-*.jsonl", "tmp/*/chats/session-*.json"]

    def session_in(self, file: SessionFile, reading: Reading) -> str | None:
        if not _is_ours(reading, file.path.parent.parent):
            return None
        if file.path.suffix == ".json":
            return _session_of_one_object(file.path)
        if (meta := reading.first_row(file.path)) is None:
            return None
        if (session := first_text(meta, "sessionId")) is None:
            raise UnreadableSession(UNKNOWN_FORM)
        return session if meta.get("kind") in (None, "main") else None

    def rows(self, file: SessionFile, reading: Reading, start: int, end: float) -> Iterator[Json]:
        """Leave out what the user took back, and give each row the session's folder."""
        place = {"cwd": _folder_named_in(file.path.parent.parent)}
        if file.path.suffix == ".json":
            yield from () if start else (row | place for row in _rows_of_one_object(file.path))
            return
        taken_back = _taken_back(file.path, start, end + _LOOK_AHEAD)
        for row in reading.rows(file.path, start, end):
            if not any(reading.offset in stretch for stretch in taken_back):
                yield row | place

    def usage_in(self, row: Json) -> Usage | None:
        """A reply's row is written again when it changes."""
        if row.get("type") != "gemini" or not (tokens := dig(row, "tokens")):
            return None
        read, written = count_at(tokens, "input", "tool"), count_at(tokens, "output", "thoughts")
        model, call_id = first_text(row, "model"), first_text(row, "id")
        return Usage(model, read, written, count_at(tokens, "cached"), call_id)

    def subagent_files(self, path: Path) -> list[Path]:
        """They are in a folder named for the session, whose file's name ends as its id begins."""
        return list(path.parent.glob(f"{escape(path.stem[-8:])}?*/*.jsonl"))


class _Session(Session):
    """A reply's row is written again as its tool calls go on."""

    def __init__(self) -> None:
        super().__init__(observe)
        # What was yielded already: each message's text, and the calls that ended.
        self._texts: dict[str | None, str] = {}
        self._ended: set[tuple[str | None, str]] = set()
        self._open: dict[tuple[str | None, str], object] = {}
        # A reply ends its turn only if no call is added to its row, which a later row shows.
        self._answered: Answered | None = None
        self._is_interrupted = False

    def read(self, row: Json) -> Iterator[Observed]:
        self.folder = first_text(row, "cwd")
        kind, text = row.get("type"), joined_text(row.get("displayContent") or row.get("content"))
        if kind == "user" and not _holds_a_result(row):
            yield from self._prompt(row, as_typed(text))
        elif kind == "gemini" and not _is_made_up(row):
            yield from self._reply(row, text)
        elif kind == "error" and text.startswith("[API Error"):
            self._answered = None
            yield Failure(text.removeprefix("[").replace("]\n", "\n", 1).removesuffix("]"))
        elif kind == "info" and text in _CANCELLED and not self._is_interrupted:
            self._answered, self._is_interrupted = None, True
            yield from self.finish()
            yield Interrupted()

    def finish(self) -> Iterator[Observed]:
        """Yield the commands that got no result, and the turn's end if it was answered."""
        calls, self._open = self._open, {}
        self._ended.update(calls)
        for call in calls.values():
            yield from (seen for seen in self._in_call(call) if isinstance(seen, Command))
        if self._answered:
            yield self._answered
        self._answered = None

    def _prompt(self, row: Json, text: str) -> Iterator[Observed]:
        if not self._is_new(row, text) or text.startswith("<session_context>"):
            return
        yield from self.finish()
        self._is_interrupted = False
        yield prompt_of(text, first_text(row, "id"), not text.startswith(_NOT_TYPED))

    def _reply(self, row: Json, text: str) -> Iterator[Observed]:
        calls = list_at(row, "toolCalls")
        if self._is_new(row, text):
            self._answered = Answered() if text.strip() else None
            yield AgentReply(text)
        if calls:
            self._answered = None
        elif self._answered:
            self._answered.moment = moment_of(row.get("timestamp"))
        for position, call in enumerate(calls):
            key = (first_text(row, "id"), first_text(call, "id") or str(position))
            if key in self._ended:
                continue
            self._open[key] = call
            if dig(call, "status") in _ENDED:
                self._ended.add(key)
                yield from self._in_call(self._open.pop(key))

    def _is_new(self, row: Json, text: str) -> bool:
        key = first_text(row, "id")
        is_new = key is None or self._texts.get(key) != text
        self._texts[key] = text
        return is_new

    def _in_call(self, call: object) -> Iterator[Observed]:
        first = next(iter(list_at(call, "result")), None)
        response = dig(first, "functionResponse", "response")
        text = first_text(response, "output", "error") or ""
        if "User denied execution" in text and dig(call, "status") == "cancelled":
            return
        result = {
            "llmContent": text,
            "returnDisplay": dig(call, "resultDisplay"),
            "error": dig(call, "status") != "success",
        }
        payload = {"tool_name": dig(call, "name"), "tool_input": dig(call, "args")}
        for seen in self.observe(payload | {"tool_response": result}):
            seen.moment = moment_of(dig(call, "timestamp"))
            yield seen


def _holds_a_result(row: Json) -> bool:
    return any(dig(part, "functionResponse") for part in list_at(row, "content"))


def _is_made_up(row: Json) -> bool:
    """Return whether the host wrote a reply itself, to keep the turns alternating."""
    return isinstance(row.get("content"), list) and row.get("tokens", True) is None


def _taken_back(path: Path, start: int, end: float) -> list[range]:
    """Return the stretches of a file that the user's rewinds undid.

    The host rewinds too, past a request that failed or was cancelled, and that is still the user's
    request. Only then does it note the time in the very next row.
    """
    places: dict[bytes, int] = {}
    stretches: list[range] = []
    if not path.is_file():
        return []
    with path.open("rb") as file:
        file.seek(start)
        follows_a_rewind = False
        while (offset := file.tell()) < end and (line := file.readline()):
            if follows_a_rewind and _ONLY_THE_TIME.match(line):
                stretches.pop()
            if message := _MESSAGE_ID.match(line):
                places.setdefault(message[1], offset)
            if rewind := _REWIND.match(line):
                # A message that was not met lies before these rows, if any do.
                stretches.append(range(places.get(rewind[1], 0 if start else offset), offset))
            follows_a_rewind = rewind is not None
    return stretches


def _is_ours(reading: Reading, folder: Path) -> bool:
    """Older versions leave no marker, and name the folder by a hash of the project's path."""
    if (named := _folder_named_in(folder)) is not None:
        return reading.is_this_project(named)
    return folder.name == hashlib.sha256(os.fsencode(reading.root)).hexdigest()


def _folder_named_in(folder: Path) -> str | None:
    marker = folder / ".project_root"
    return os.fsdecode(marker.read_bytes()).strip() if marker.is_file() else None


def _session_of_one_object(path: Path) -> str | None:
    if path.with_suffix(".jsonl").exists():  # It was resumed, and copied into the newer form.
        return None
    last = max(0, files.size_of(str(path)) - _EDGE)
    edges = b"".join(files.read(str(path), offset, _EDGE) or b"" for offset in (0, last))
    if (session := _SESSION_ID.search(edges)) is None:
        raise UnreadableSession(UNKNOWN_FORM)
    return None if _IS_SUBAGENTS.search(edges) else session[1].decode(errors="replace")


def _rows_of_one_object(path: Path) -> Iterator[Json]:
    """Yield an older version's file, which is one JSON object, as the rows of a newer one."""
    whole = parse_object(path.read_bytes())
    if whole is None or "messages" not in whole:
        raise UnreadableSession(UNKNOWN_FORM)
    yield whole
    yield from (message for message in list_at(whole, "messages") if isinstance(message, dict))


TRANSCRIPTS = GeminiTranscripts(_Session)
