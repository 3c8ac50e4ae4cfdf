"""What the hosts' readers of past prompts share.

Session files are internal to each host, so a row of any unexpected shape is passed over. A
reader raises `UnreadableSession` if it understands too little to tell whether a file has prompts.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from recovery.core.prompts import is_from_host
from recovery.hosts.transcript import moment_of
from recovery.jsonio import Json, first_text, parse_object
from recovery.store.layout import find_project
from recovery.windows_paths import is_same_path, native_path

NO_FOLDER = "it does not say which folder it belongs to"
UNKNOWN_FORM = "it holds no prompt in a form that this version knows"


class UnreadableSession(Exception):
    """A session file may hold prompts of this project that cannot be read. The message says why."""


@dataclass(frozen=True)
class TranscriptPrompt:
    """A prompt from a host's transcript. Forked sessions repeat `row_id`, so it marks a copy."""

    session: str | None
    moment: float
    text: str
    row_id: str | None = None


class SessionFiles:
    """Reads session files on behalf of one project, and counts the lines that it cannot."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.unreadable_lines = 0
        self._is_ours: dict[str, bool] = {}

    def rows(self, path: Path) -> Iterator[Json]:
        has_rows, before = False, self.unreadable_lines
        with path.open("rb") as file:
            for line in file:
                if (row := parse_object(line)) is not None:
                    has_rows = True
                    yield row
                elif line.strip():
                    self.unreadable_lines += 1
        if not has_rows and self.unreadable_lines > before:
            raise UnreadableSession("none of its lines is a JSON object")

    def belongs_here(self, *folders: object) -> bool:
        """Return whether a session that names these folders is this project's."""
        if not any(isinstance(folder, str) and folder for folder in folders):
            raise UnreadableSession(NO_FOLDER)
        return any(map(self.is_this_project, folders))

    def is_this_project(self, folder: object) -> bool:
        """Return whether the folder is in this project, and in no nested repository."""
        if not isinstance(folder, str) or "\0" in folder or not os.path.isabs(folder):
            return False
        if folder not in self._is_ours:
            self._is_ours[folder] = is_same_path(find_project(native_path(folder)).root, self.root)
        return self._is_ours[folder]


def joined_text(content: object) -> str:
    """Return a message's text, whether it is a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(filter(None, (first_text(part, "text") for part in content)))
    return content if isinstance(content, str) else ""


def typed_prompt(
    path: Path, session: str | None, when: object, text: str | None, row_id: str | None = None
) -> Iterator[TranscriptPrompt]:
    """Yield the prompt, unless it is empty or the host made it."""
    if text and text.strip() and not is_from_host(text):
        yield TranscriptPrompt(session, moment_of(when) or path.stat().st_mtime, text, row_id)


def prompts_among(
    path: Path,
    session: str | None,
    rows: Iterable[Json],
    text_of: Callable[[Json], str | None],
    is_reply: Callable[[Json], bool],
) -> Iterator[TranscriptPrompt]:
    """Yield the prompts of a host that gives each one row. `text_of` is None for any other row."""
    has_prompt = has_reply = False
    for row in rows:
        text = text_of(row)
        has_prompt, has_reply = has_prompt or text is not None, has_reply or is_reply(row)
        yield from typed_prompt(path, session, row.get("timestamp"), text, first_text(row, "id"))
    if has_reply and not has_prompt:
        raise UnreadableSession(UNKNOWN_FORM)
