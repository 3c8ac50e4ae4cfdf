"""Reading Copilot CLI's session files."""

from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.session_files import SessionFiles, TranscriptPrompt, joined_text, typed_prompt
from recovery.jsonio import Json, dig, first_text


def file_patterns(_root: str) -> list[str]:
    return ["session-state/*/events.jsonl"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    rows = files.rows(path)
    meta = dig(next(rows, None), "data")
    session = first_text(meta, "sessionId")
    for row in rows if files.is_this_project(dig(meta, "context", "cwd")) else ():
        yield from typed_prompt(
            path, session, row.get("timestamp"), _typed_text(row), first_text(row, "id")
        )


def _typed_text(row: Json) -> str | None:
    return joined_text(dig(row, "data", "content")) if row.get("type") == "user.message" else None
