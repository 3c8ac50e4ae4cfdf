"""Reading Copilot CLI's session files."""

from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.copilot import as_typed
from recovery.hosts.session_files import SessionFiles, TranscriptPrompt, joined_text, typed_prompt
from recovery.hosts.transcript import AGENT, FAILURE, REJECTION, USER, TranscriptEntry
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


def entries_in(row: Json) -> Iterator[TranscriptEntry]:
    kind, data = row.get("type"), row.get("data")
    if _is_subagents(row):
        return
    if text := _typed_text(row):
        yield TranscriptEntry(USER, text)
    elif kind == "assistant.message":
        yield TranscriptEntry(AGENT, first_text(data, "content") or "")
    elif kind == "session.error":
        yield TranscriptEntry(FAILURE, first_text(data, "message") or "")
    elif kind == "permission.completed":
        yield TranscriptEntry(REJECTION, first_text(dig(data, "result"), "feedback") or "")


def _typed_text(row: Json) -> str | None:
    is_typed = row.get("type") == "user.message" and not _is_subagents(row)
    return as_typed(joined_text(dig(row, "data", "content"))) if is_typed else None


def _is_subagents(row: Json) -> bool:
    return bool(row.get("agentId") or dig(row, "data", "agentId"))
