"""Reading Kiro's session files."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.kiro import user_message
from recovery.hosts.session_files import SessionFiles, TranscriptPrompt, typed_prompt
from recovery.jsonio import dig, parse_object


def file_patterns(_root: str) -> list[str]:
    return ["sessions/*/sess_*/messages.jsonl", "sessions/cli/*.jsonl"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    is_v2 = path.parent.name == "cli"
    about = path.with_suffix(".json") if is_v2 else path.with_name("session.json")
    folder = dig(parse_object(about.read_bytes()), "cwd") if about.is_file() else None
    root_hash = hashlib.sha256(os.fsencode(files.root)).hexdigest()[:16]
    if path.parent.parent.name == root_hash or files.is_this_project(folder):
        session = path.stem if is_v2 else path.parent.name
        for row in files.rows(path):
            when = row.get("timestamp") or dig(row, "data", "meta", "timestamp")
            yield from typed_prompt(path, session, when, user_message(row))
