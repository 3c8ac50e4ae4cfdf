"""Reading Codex's session files."""

import re
from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.session_files import (
    UNKNOWN_FORM,
    SessionFiles,
    TranscriptPrompt,
    UnreadableSession,
    joined_text,
    typed_prompt,
)
from recovery.hosts.transcript import AGENT, FAILURE, USER, TranscriptEntry
from recovery.jsonio import Json, dig, first_text

_NOT_TYPED = (
    *("<environment_context>", "<user_instructions>", "<user_shell_command>", "<user_action>"),
    *("<skill>", "# AGENTS.md instructions for "),
)
# The IDE extension and the app put the open or attached files before the user's words.
_PREAMBLE = re.compile(
    r"(?s)\A\s*# (?:Context from my IDE|Files mentioned by).*?\n## My request(?: for Codex)?:\s*"
)
_UUID_LENGTH = 36


def file_patterns(_root: str) -> list[str]:
    return ["sessions/**/rollout-*.json*", "archived_sessions/**/rollout-*.json*"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    if path.suffix != ".jsonl":
        raise UnreadableSession(f"{path.suffix} files are not read")
    rows = files.rows(path)
    if (first := next(rows, None)) is None:
        return
    meta = first.get("payload")
    is_subagent = dig(meta, "source", "subagent") or dig(meta, "thread_source") == "subagent"
    if is_subagent or not files.belongs_here(dig(meta, "cwd")):
        return
    session = first_text(meta, "id", "session_id")
    for row, text, row_id in _prompt_rows(rows):
        if not text.lstrip().startswith(_NOT_TYPED):
            typed = _PREAMBLE.sub("", text)
            yield from typed_prompt(path, session, row.get("timestamp"), typed, row_id)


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


def _prompt_rows(rows: Iterator[Json]) -> Iterator[tuple[Json, str, str | None]]:
    """Yield each prompt once, even if it is there in both forms, with an id that a fork keeps."""
    turn, in_turn, has_prompt, has_reply = "", 0, False, False
    unpaired: list[tuple[object, str]] = []
    for row in rows:
        event = row.get("payload")
        form = dig(event, "type")
        has_reply = has_reply or any(entry.kind == AGENT for entry in entries_in(row))
        if form == "task_started":
            turn, in_turn, unpaired = first_text(event, "turn_id") or "", 0, []
        if (text := _typed_text(row)) is None:
            continue
        has_prompt = True
        if twins := [seen for seen in unpaired if seen[0] != form and seen[1] == text.strip()]:
            unpaired.remove(twins[0])
            continue
        unpaired.append((form, text.strip()))
        in_turn += 1
        # A fork copies rows under new times. Early versions count turns from 0 in each session.
        by_turn = f"{turn} {in_turn} {text}" if len(turn) >= _UUID_LENGTH else None
        yield row, text, by_turn or first_text(dig(event, "item"), "id")
    if has_reply and not has_prompt:
        raise UnreadableSession(UNKNOWN_FORM)


def _typed_text(row: Json) -> str | None:
    """Return the text of a prompt's event. Rows with `role: user` hold the host's own words too."""
    event, item = row.get("payload"), dig(row, "payload", "item")
    if dig(event, "type") == "user_message":  # Up to 0.142 at least.
        return joined_text(dig(event, "message"))
    if dig(event, "type") == "item_completed" and dig(item, "type") == "UserMessage":
        return joined_text(dig(item, "content"))
    return None
