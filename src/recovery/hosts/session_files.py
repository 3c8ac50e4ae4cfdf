"""What the hosts' readers of past prompts share.

Session files are internal to each host, so a row of any unexpected shape is passed over.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from recovery import clock
from recovery.core.prompts import is_from_host
from recovery.jsonio import Json, first_text, parse_object
from recovery.store.layout import find_project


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
        with path.open("rb") as file:
            for line in file:
                if (row := parse_object(line)) is not None:
                    yield row
                elif line.strip():
                    self.unreadable_lines += 1

    def is_this_project(self, folder: object) -> bool:
        """Return whether the folder is in this project, and in no nested repository."""
        if not isinstance(folder, str) or "\0" in folder or not os.path.isabs(folder):
            return False
        if folder not in self._is_ours:
            self._is_ours[folder] = find_project(folder).root == self.root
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


def moment_of(when: object) -> float | None:
    """Return seconds since 1970, from ISO text, seconds or milliseconds."""
    try:
        moment = when if isinstance(when, int | float) else clock.epoch(str(when))
    except (ValueError, OverflowError):
        return None
    moment = moment / 1000 if 1e11 < moment < 1e14 else moment
    return moment if 0 < moment < 2**33 else None
