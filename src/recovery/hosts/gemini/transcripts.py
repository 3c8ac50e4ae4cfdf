"""Reading Gemini CLI's session files."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.gemini import as_typed
from recovery.hosts.session_files import (
    UNKNOWN_FORM,
    SessionFiles,
    TranscriptPrompt,
    UnreadableSession,
    joined_text,
    prompts_among,
)
from recovery.hosts.transcript import AGENT, USER, TranscriptEntry
from recovery.jsonio import Json, first_text, list_at, parse_object


def file_patterns(_root: str) -> list[str]:
    return ["tmp/*/chats/session-*.jsonl", "tmp/*/chats/session-*.json"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    if not _is_ours(files, path.parent.parent):
        return
    rows = files.rows(path) if path.suffix == ".jsonl" else _rows_of_one_object(path)
    if (meta := next(rows, None)) is None:
        return
    if (session := first_text(meta, "sessionId")) is None:
        raise UnreadableSession(UNKNOWN_FORM)
    if meta.get("kind") in (None, "main"):
        yield from prompts_among(path, session, rows, _typed_text, _is_reply)


def entries_in(row: Json) -> Iterator[TranscriptEntry]:
    if text := _typed_text(row):
        yield TranscriptEntry(USER, text)
    elif _is_reply(row):
        yield TranscriptEntry(AGENT, joined_text(row.get("content")))


def _is_ours(files: SessionFiles, folder: Path) -> bool:
    """Older versions leave no marker, and name the folder by a hash of the project's path."""
    if (marker := folder / ".project_root").is_file():
        return files.is_this_project(os.fsdecode(marker.read_bytes()).strip())
    return folder.name == hashlib.sha256(os.fsencode(files.root)).hexdigest()


def _rows_of_one_object(path: Path) -> Iterator[Json]:
    """Yield an older version's file, which is one JSON object, as the rows of a newer one."""
    whole = parse_object(path.read_bytes())
    if whole is None or "messages" not in whole:
        raise UnreadableSession(UNKNOWN_FORM)
    yield whole
    yield from (message for message in list_at(whole, "messages") if isinstance(message, dict))


def _is_reply(row: Json) -> bool:
    return row.get("type") == "gemini"


def _typed_text(row: Json) -> str | None:
    text = as_typed(joined_text(row.get("displayContent") or row.get("content")))
    return text if row.get("type") == "user" and not text.startswith("<session_context>") else None
