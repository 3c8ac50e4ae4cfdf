"""Reading Codex's session files."""

from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.session_files import SessionFiles, TranscriptPrompt, joined_text, typed_prompt
from recovery.hosts.transcript import AGENT, FAILURE, USER, TranscriptEntry
from recovery.jsonio import Json, dig, first_text


def file_patterns(_root: str) -> list[str]:
    return ["sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    rows = files.rows(path)
    meta = dig(next(rows, None), "payload")
    if not files.is_this_project(dig(meta, "cwd")) or dig(meta, "source", "subagent"):
        return
    session = first_text(meta, "id", "session_id")
    for row in rows:
        row_id = first_text(dig(row, "payload", "item"), "id")
        yield from typed_prompt(path, session, row.get("timestamp"), _typed_text(row), row_id)


def entries_in(row: Json) -> Iterator[TranscriptEntry]:
    event = row.get("payload")
    if text := _typed_text(row):
        yield TranscriptEntry(USER, text)
    elif dig(event, "type") == "message" and dig(event, "role") == "assistant":
        yield TranscriptEntry(AGENT, joined_text(dig(event, "content")))
    elif dig(event, "item", "type") == "AgentMessage":
        yield TranscriptEntry(AGENT, joined_text(dig(event, "item", "content")))
    elif dig(event, "type") == "task_complete":
        yield TranscriptEntry(FAILURE, first_text(dig(event, "error"), "message") or "")


def _typed_text(row: Json) -> str | None:
    item = dig(row, "payload", "item")
    if dig(row, "payload", "type") == "item_completed" and dig(item, "type") == "UserMessage":
        return joined_text(dig(item, "content"))
    return None
