"""Reading Kiro's session files."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.kiro import user_message
from recovery.hosts.session_files import SessionFiles, TranscriptPrompt, prompts_among
from recovery.jsonio import Json, dig, list_at, parse_object


def file_patterns(_root: str) -> list[str]:
    return ["sessions/*/sess_*/messages.jsonl", "sessions/cli/*.jsonl"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    is_v2 = path.parent.name == "cli"
    about = path.with_suffix(".json") if is_v2 else path.with_name("session.json")
    meta = parse_object(about.read_bytes()) if about.is_file() else None
    root_hash = hashlib.sha256(os.fsencode(files.root)).hexdigest()[:16]
    folders = [dig(meta, "cwd"), *list_at(meta, "workspacePaths")]
    if path.parent.parent.name == root_hash or files.belongs_here(*folders):
        session = path.stem if is_v2 else path.parent.name
        # A row's id may be unique only within its session, so it is left out.
        rows = (row | {"id": None, "timestamp": _time_of(row)} for row in files.rows(path))
        yield from prompts_among(path, session, rows, user_message, _is_reply)


def _time_of(row: Json) -> object:
    return row.get("timestamp") or dig(row, "data", "meta", "timestamp")


def _is_reply(row: Json) -> bool:
    return dig(row, "payload", "type") == "assistant" or row.get("kind") == "AssistantMessage"
