"""Reading Gemini CLI's session files."""

import os
from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.gemini import as_typed
from recovery.hosts.session_files import SessionFiles, TranscriptPrompt, joined_text, typed_prompt
from recovery.hosts.transcript import AGENT, USER, TranscriptEntry
from recovery.jsonio import Json, dig, first_text


def file_patterns(_root: str) -> list[str]:
    return ["tmp/*/chats/session-*.jsonl"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    marker = path.parent.parent / ".project_root"
    if not marker.is_file() or not files.is_this_project(os.fsdecode(marker.read_bytes()).strip()):
        return
    rows = files.rows(path)
    meta = next(rows, None)
    session = first_text(meta, "sessionId")
    for row in rows if dig(meta, "kind") in (None, "main") else ():
        yield from typed_prompt(
            path, session, row.get("timestamp"), _typed_text(row), first_text(row, "id")
        )


def entries_in(row: Json) -> Iterator[TranscriptEntry]:
    if text := _typed_text(row):
        yield TranscriptEntry(USER, text)
    elif row.get("type") == "gemini":
        yield TranscriptEntry(AGENT, joined_text(row.get("content")))


def _typed_text(row: Json) -> str | None:
    text = as_typed(joined_text(row.get("displayContent") or row.get("content")))
    return text if row.get("type") == "user" and not text.startswith("<session_context>") else None
