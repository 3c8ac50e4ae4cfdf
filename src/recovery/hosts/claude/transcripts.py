"""Reading Claude Code's session files."""

import re
from collections.abc import Iterator
from pathlib import Path

from recovery.core.prompts import request_in
from recovery.hosts.claude.queue import Queue
from recovery.hosts.claude.tools import rejection_in
from recovery.hosts.session_files import (
    UNKNOWN_FORM,
    SessionFiles,
    TranscriptPrompt,
    UnreadableSession,
    joined_text,
    typed_prompt,
)
from recovery.hosts.transcript import AGENT, FAILURE, REJECTION, USER, TranscriptEntry
from recovery.jsonio import Json, dig, first_text, list_at

# What the host writes in the user's role. Older versions mark these rows in no other way.
_NOT_TYPED = re.compile(
    r"""(?x) \s* (?: <command-name> | <local-command- | <bash- | <system-reminder> | <tick>
    | <user-memory-input> | <[a-z-]+-hook> | <command-message>The\ "[^"]*"\ skill\ is
    | \[Request\ interrupted | Tool\ loaded\.\s*$ | Unknown\ (?:skill|slash\ command):\ \S+\s*$
    | Operation\ stopped\ by\ hook | [A-Z]\w+\ operation\ blocked\ by\ hook
    | (?:[A-Z][a-z]+){2,}\ hook\ feedback:
    | Caveat:\ The\ messages\ below\ were\ generated | Base\ directory\ for\ this\ skill:
    | This\ session\ is\ being\ continued\ from\ a\ previous\ conversation
    | Another\ Claude\ session\ sent\ a\ message )"""
)
_ADDED_BLOCKS = ("<system-reminder>", "<ide_opened_file>", "<ide_selection>", "<ide_diagnostics>")
# `planContent` marks the agent's own plan, sent on to a new session once it is accepted.
_HOSTS_MARKS = ("isMeta", "isVisibleInTranscriptOnly", "planContent")
_BOOKKEEPING = ("system", "attachment", "progress", "queue-operation")


def file_patterns(root: str) -> list[str]:
    # The host counts in UTF-16, where a character such as an emoji is two.
    name = re.sub(r"[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", root)
    return [f"projects/{name[:200]}*/*.jsonl"]


def past_prompts(files: SessionFiles, path: Path) -> Iterator[TranscriptPrompt]:
    for row, text, folder in _typed_rows(files.rows(path)):
        if files.is_this_project(folder):
            when = row.get("timestamp")
            row_id = first_text(row, "uuid") or (f"{when} {text}" if when else None)
            yield from typed_prompt(path, first_text(row, "sessionId"), when, text, row_id)


def entries_in(row: Json) -> Iterator[TranscriptEntry]:
    content = dig(row, "message", "content")
    if row.get("isSidechain"):
        return
    if row.get("type") == "assistant":
        yield TranscriptEntry(
            FAILURE if row.get("isApiErrorMessage") else AGENT, joined_text(content)
        )
    elif text := _prompt_text(row):
        yield TranscriptEntry(USER, text)
    for part in list_at(row, "message", "content"):
        for rejection in rejection_in(None, None, dig(part, "content")):
            yield TranscriptEntry(REJECTION, rejection.feedback)


def _typed_rows(rows: Iterator[Json]) -> Iterator[tuple[Json, str, object]]:
    """Yield each row that a person typed, with its text and the session's folder at the time."""
    queue, first_folder, folder = Queue(), None, None
    has_conversation = has_known_row = False
    for row in rows:
        folder = row.get("cwd") or folder
        first_folder = first_folder or folder
        has_conversation = has_conversation or _is_conversation(row)
        if row.get("type") == "queue-operation":
            queue.note_operation(row, folder)
        elif row.get("type") == "assistant":
            queue.note_reply()
        elif (content := _content(row)) is not None:
            has_known_row = has_known_row or bool(folder)
            queue.note_delivered(_without_added_blocks(content), "attachment" in row)
            if (text := _prompt_text(row)) and _is_from_a_person(row):
                yield row, text, folder
    queued = queue.without_a_row()
    if has_conversation and not (has_known_row or (queued and folder)):
        raise UnreadableSession(UNKNOWN_FORM)
    for message in queued:
        if not _NOT_TYPED.match(message.text) and _is_from_a_person(message.row):
            yield message.row, message.text, message.folder or first_folder


def _is_conversation(row: Json) -> bool:
    """A file may hold only titles, snapshots and the like, and is then not worth a warning."""
    has_words = "type" not in row or any(key in row for key in ("message", "content", "text"))
    return has_words and row.get("type") not in _BOOKKEEPING


def _is_from_a_person(row: Json) -> bool:
    return all(
        dig(part, "origin", "kind") in (None, "human")
        and dig(part, "commandMode") in (None, "prompt")
        and dig(part, "promptSource") != "system"
        and not any(dig(part, mark) for mark in _HOSTS_MARKS)
        for part in (row, row.get("attachment"))
    )


def _content(row: Json) -> object:
    """Return what a row says in the user's role; None for any other row."""
    if dig(row, "attachment", "type") == "queued_command":
        return dig(row, "attachment", "prompt")
    content = dig(row, "message", "content") if row.get("type") == "user" else None
    return content if isinstance(content, str | list) else None


def _prompt_text(row: Json) -> str | None:
    if row.get("isMeta") or row.get("isCompactSummary") or row.get("isSidechain"):
        return None
    if any(dig(part, "type") == "tool_result" for part in list_at(row, "message", "content")):
        return None
    text = _without_added_blocks(_content(row))
    if _NOT_TYPED.match(text):
        return None
    # A custom command is stored expanded into tags; the hook saw it as typed.
    if text.startswith("<command-message>"):
        return " ".join(
            filter(None, re.findall(r"<command-(?:name|args)>(.*?)</command-", text, re.DOTALL))
        )
    return text


def _without_added_blocks(content: object) -> str:
    if isinstance(content, list):
        content = [part for part in content if not joined_text([part]).startswith(_ADDED_BLOCKS)]
    text = joined_text(content)
    return request_in(text) if text.startswith(_ADDED_BLOCKS) else text
