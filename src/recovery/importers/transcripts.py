"""Finding this project's prompts in the hosts' own session files. These formats are internal
to each host, so a row of any unexpected shape is passed over."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from recovery import clock
from recovery.hosts import host_named
from recovery.hosts.base import HOST_MADE
from recovery.hosts.gemini import as_typed
from recovery.hosts.kiro import user_message
from recovery.jsonio import Json, dig, first_text, parse_object
from recovery.store.layout import find_project

_CLAUDE_NOT_TYPED = (
    "<command-name>",
    "<local-command-",
    "<bash-",
    "[Request interrupted",
    "<system-reminder>",
)
_CLAUDE_ADDED_BLOCKS = ("<system-reminder>", "<ide_opened_file>", "<ide_selection>")


@dataclass(frozen=True)
class TranscriptPrompt:
    """`row_id` is the same in a fork's copy of the row."""

    host: str
    session: str | None
    moment: float
    text: str
    row_id: str | None = None


class Transcripts:
    def __init__(self, root: str) -> None:
        self.root = root
        self.unreadable_lines = 0
        self._is_ours: dict[str, bool] = {}

    def files(self, host: str) -> list[tuple[Path, Callable[[Path], Iterator[TranscriptPrompt]]]]:
        home = Path(host_named(host).home(os.environ))
        encoded = re.sub(r"[^A-Za-z0-9]", "-", self.root)[:200]
        patterns = {
            "claude": [(f"projects/{encoded}*/*.jsonl", self._claude)],
            "codex": [
                ("sessions/*/*/*/rollout-*.jsonl", self._codex),
                ("archived_sessions/rollout-*.jsonl", self._codex),
            ],
            "gemini": [("tmp/*/chats/session-*.jsonl", self._gemini)],
            "copilot": [("session-state/*/events.jsonl", self._copilot)],
            "kiro": [
                ("sessions/*/sess_*/messages.jsonl", self._kiro),
                ("sessions/cli/*.jsonl", self._kiro),
            ],
        }
        return [
            (path, reader)
            for pattern, reader in patterns[host]
            for path in sorted(home.glob(pattern))
        ]

    def _claude(self, path: Path) -> Iterator[TranscriptPrompt]:
        for row in self._rows(path):
            text = _claude_text(row)
            if text and self._is_this_project(row.get("cwd")):
                yield from _said(
                    "claude",
                    first_text(row, "sessionId"),
                    row.get("timestamp"),
                    text,
                    path,
                    first_text(row, "uuid"),
                )

    def _codex(self, path: Path) -> Iterator[TranscriptPrompt]:
        rows = self._rows(path)
        meta = dig(next(rows, None), "payload")
        if not self._is_this_project(dig(meta, "cwd")) or dig(meta, "source", "subagent"):
            return
        for row in rows:
            item = dig(row, "payload", "item")
            if (
                dig(row, "payload", "type") == "item_completed"
                and dig(item, "type") == "UserMessage"
            ):
                yield from _said(
                    "codex",
                    first_text(meta, "id", "session_id"),
                    row.get("timestamp"),
                    _joined(dig(item, "content")),
                    path,
                    first_text(item, "id"),
                )

    def _gemini(self, path: Path) -> Iterator[TranscriptPrompt]:
        marker = path.parent.parent / ".project_root"
        if not marker.is_file() or not self._is_this_project(
            os.fsdecode(marker.read_bytes()).strip()
        ):
            return
        rows = self._rows(path)
        meta = next(rows, None)
        for row in rows if dig(meta, "kind") in (None, "main") else ():
            text = as_typed(_joined(row.get("displayContent") or row.get("content")))
            if row.get("type") == "user" and not text.startswith("<session_context>"):
                yield from _said(
                    "gemini",
                    first_text(meta, "sessionId"),
                    row.get("timestamp"),
                    text,
                    path,
                    first_text(row, "id"),
                )

    def _copilot(self, path: Path) -> Iterator[TranscriptPrompt]:
        rows = self._rows(path)
        meta = dig(next(rows, None), "data")
        for row in rows if self._is_this_project(dig(meta, "context", "cwd")) else ():
            if row.get("type") == "user.message":
                yield from _said(
                    "copilot",
                    first_text(meta, "sessionId"),
                    row.get("timestamp"),
                    _joined(dig(row, "data", "content")),
                    path,
                    first_text(row, "id"),
                )

    def _kiro(self, path: Path) -> Iterator[TranscriptPrompt]:
        is_v2 = path.parent.name == "cli"
        about = path.with_suffix(".json") if is_v2 else path.with_name("session.json")
        folder = dig(parse_object(about.read_bytes()), "cwd") if about.is_file() else None
        is_named_for_root = (
            path.parent.parent.name == hashlib.sha256(os.fsencode(self.root)).hexdigest()[:16]
        )
        for row in self._rows(path) if is_named_for_root or self._is_this_project(folder) else ():
            when = row.get("timestamp") or dig(row, "data", "meta", "timestamp")
            yield from _said(
                "kiro",
                path.stem if is_v2 else path.parent.name,
                when,
                user_message(row) or "",
                path,
                None,
            )

    def _rows(self, path: Path) -> Iterator[Json]:
        with path.open("rb") as file:
            for line in file:
                if (row := parse_object(line)) is not None:
                    yield row
                elif line.strip():
                    self.unreadable_lines += 1

    def _is_this_project(self, folder: object) -> bool:
        """A subfolder counts; a nested repository or worktree does not."""
        if not isinstance(folder, str) or "\0" in folder or not os.path.isabs(folder):
            return False
        if folder not in self._is_ours:
            self._is_ours[folder] = find_project(folder).root == self.root
        return self._is_ours[folder]


def _claude_text(row: Json) -> str | None:
    if row.get("isMeta") or row.get("isCompactSummary") or row.get("isSidechain"):
        return None
    if dig(row, "attachment", "type") == "queued_command":
        return _joined(dig(row, "attachment", "prompt"))
    content = dig(row, "message", "content") if row.get("type") == "user" else None
    if isinstance(content, list):
        content = [p for p in content if not _joined([p]).startswith(_CLAUDE_ADDED_BLOCKS)]
    text = _joined(content)
    # A custom command is stored expanded into tags; the hook saw it as typed.
    if text.startswith("<command-message>"):
        return " ".join(
            filter(None, re.findall(r"<command-(?:name|args)>(.*?)</command-", text, re.DOTALL))
        )
    return None if text.startswith(_CLAUDE_NOT_TYPED) else text


def _joined(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, (first_text(part, "text") for part in content)))
    return content if isinstance(content, str) else ""


def _said(
    host: str, session: str | None, when: object, text: str, path: Path, row_id: str | None
) -> Iterator[TranscriptPrompt]:
    if text.strip() and not text.lstrip().startswith(HOST_MADE):
        yield TranscriptPrompt(host, session, _moment(when) or path.stat().st_mtime, text, row_id)


def _moment(when: object) -> float | None:
    """From ISO text, or seconds or milliseconds since 1970."""
    try:
        moment = when if isinstance(when, int | float) else clock.epoch(str(when))
    except (ValueError, OverflowError):
        return None
    moment = moment / 1000 if 1e11 < moment < 1e14 else moment
    return moment if 0 < moment < 2**33 else None
