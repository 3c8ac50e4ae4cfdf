"""Reading Copilot CLI's session files."""

from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.copilot import as_typed
from recovery.hosts.session_files import SessionFiles, TranscriptPrompt, joined_text, prompts_among
from recovery.hosts.transcript import AGENT, FAILURE, REJECTION, USER, TranscriptEntry
from recovery.jsonio import Json, dig, first_text, parse_object


def file_patterns(_root: str) -> list[str]:
    return ["session-state/*/events.jsonl", "session-state/*.jsonl"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    rows = files.rows(path)
    first = next(rows, None)
    if first is not None and files.belongs_here(dig(first, "data", "context", "cwd")):
        session = first_text(first.get("data"), "sessionId")
        yield from prompts_among(path, session, rows, _typed_text, _is_reply)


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


def lags_behind_stop(lines: list[tuple[int, bytes]], size_at_last_stop: int) -> bool:
    """Return whether the turn's last rows are yet to come. It writes them every 100 ms or so.

    It has a row for each hook that it starts, so the stop's own shows that the rest is there.
    After a short first turn, the file may have only its header, or not exist yet.
    """
    starts = [(offset, line) for offset, line in lines if b'"hook.start"' in line]
    if not starts:
        return all(b'"session.' in line for _, line in lines if line)
    return not any(
        offset >= size_at_last_stop and dig(parse_object(line), "data", "hookType") == "agentStop"
        for offset, line in starts
    )


def _typed_text(row: Json) -> str | None:
    is_typed = row.get("type") == "user.message" and not _is_subagents(row)
    return as_typed(joined_text(dig(row, "data", "content"))) if is_typed else None


def _is_reply(row: Json) -> bool:
    return row.get("type") == "assistant.message"


def _is_subagents(row: Json) -> bool:
    return bool(row.get("agentId") or dig(row, "data", "agentId"))
