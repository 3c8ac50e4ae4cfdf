"""Reading Claude Code's session files."""

import re
from collections.abc import Iterator
from pathlib import Path

from recovery.hosts.claude.tools import rejection_in
from recovery.hosts.session_files import SessionFiles, TranscriptPrompt, joined_text, typed_prompt
from recovery.hosts.transcript import AGENT, FAILURE, REJECTION, USER, TranscriptEntry
from recovery.jsonio import Json, dig, first_text, list_at

_NOT_TYPED = (
    "<command-name>",
    "<local-command-",
    "<bash-",
    "[Request interrupted",
    "<system-reminder>",
)
_ADDED_BLOCKS = ("<system-reminder>", "<ide_opened_file>", "<ide_selection>")


def file_patterns(root: str) -> list[str]:
    return [f"projects/{re.sub(r'[^A-Za-z0-9]', '-', root)[:200]}*/*.jsonl"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    for row in files.rows(path):
        if (text := _typed_text(row)) and files.is_this_project(row.get("cwd")):
            session, row_id = first_text(row, "sessionId"), first_text(row, "uuid")
            yield from typed_prompt(path, session, row.get("timestamp"), text, row_id)


def entries_in(row: Json) -> Iterator[TranscriptEntry]:
    content = dig(row, "message", "content")
    if row.get("isSidechain"):
        return
    if row.get("type") == "assistant":
        yield TranscriptEntry(
            FAILURE if row.get("isApiErrorMessage") else AGENT, joined_text(content)
        )
    elif text := _typed_text(row):
        yield TranscriptEntry(USER, text)
    for part in list_at(row, "message", "content"):
        for rejection in rejection_in(None, None, dig(part, "content")):
            yield TranscriptEntry(REJECTION, rejection.feedback)


def _typed_text(row: Json) -> str | None:
    if row.get("isMeta") or row.get("isCompactSummary") or row.get("isSidechain"):
        return None
    if dig(row, "attachment", "type") == "queued_command":
        return joined_text(dig(row, "attachment", "prompt"))
    content = dig(row, "message", "content") if row.get("type") == "user" else None
    if isinstance(content, list):
        content = [part for part in content if not joined_text([part]).startswith(_ADDED_BLOCKS)]
    text = joined_text(content)
    # A custom command is stored expanded into tags; the hook saw it as typed.
    if text.startswith("<command-message>"):
        return " ".join(
            filter(None, re.findall(r"<command-(?:name|args)>(.*?)</command-", text, re.DOTALL))
        )
    return None if text.startswith(_NOT_TYPED) else text
