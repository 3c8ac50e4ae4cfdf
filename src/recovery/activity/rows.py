"""Turning what a host reported into rows: redacted, cut to size, and with no file contents."""

from __future__ import annotations

import os

from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.core import observed
from recovery.store import files
from recovery.store.layout import FOLDER, Store, other_worktrees, relative_to
from recovery.store.long_text import redact_both_ends
from recovery.store.settings import Settings
from recovery.text import clip, storable
from recovery.windows_paths import native_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.activity.command_rows import CommandRows

_LONGEST_TEXT = 1000
_LONGEST_REPLY = 12_000
_MOST_TODOS = 50
_LARGEST_SEARCHED = 2_000_000


class RowMaker:
    """Makes the rows of one hook call. `folder` is what relative paths start from."""

    def __init__(self, store: Store, settings: Settings, folder: str) -> None:
        self.store = store
        self.settings = settings
        self.folder = folder

    def rows_for(self, seen: observed.Observed) -> list[Row]:
        match seen:
            case observed.Edit():
                return self._edit(seen)
            case observed.Command():
                read = self.command(seen)
                return read.rows + read.deliveries(self.store)
            case observed.Todos():
                return [Row(stream.NEW_TODOS)] * seen.is_whole + [
                    Row(
                        stream.TODO,
                        id=self.short(todo.id, 100),
                        text=self.short(todo.text or "", 300),
                        status=todo.status,
                    )
                    for todo in seen.items[:_MOST_TODOS]
                ]
            case observed.Plan():
                return [Row(stream.PLAN, text=self.long(seen.text))]
            case observed.Answer():
                return [
                    Row(stream.ANSWER, question=self.short(seen.question), text=self._answer(seen))
                ]
            case observed.Rejection():
                return [
                    Row(
                        stream.REJECTION,
                        question=self.short(seen.what, 200),
                        text=self.short(seen.text),
                    )
                ]
            case observed.AgentReply():
                return [Row(stream.REPLY, text=self.long(seen.text))]
            case observed.Subagent():
                return [self._subagent(seen)]
            case observed.Compaction():
                return [Row(stream.COMPACTION, text=self.short(seen.text))]
        return []

    def command(self, seen: observed.Command) -> CommandRows:
        from recovery.activity.command_rows import CommandRows

        return CommandRows(seen, self.store.root, self.folder, self.redacted)

    def redacted(self, text: str) -> str:
        return redact_both_ends(text, self.settings)

    def short(self, text: str, limit: int = _LONGEST_TEXT) -> str:
        return clip(self.redacted(text), limit)

    def long(self, text: str) -> str:
        return cut_reply(self.redacted(text))

    def _answer(self, seen: observed.Answer) -> str:
        """Return the answer, redacted with its question as a label.

        The question may be all that says that the answer is a password.
        """
        label = f"{self.short(seen.question).rstrip('?: ')}: "
        labelled = self.redacted(label + seen.answer)
        return self.short(labelled[len(label) :] if labelled.startswith(label) else seen.answer)

    def _subagent(self, seen: observed.Subagent) -> Row:
        row = Row(stream.SUBAGENT, id=self.short(seen.id, 100), question=self.short(seen.job, 200))
        if seen.report is not None:
            row.status, row.text = observed.DONE, self.long(seen.report)
        return row

    def _edit(self, edit: observed.Edit) -> list[Row]:
        if "\0" in edit.path or len(edit.path) > _LONGEST_TEXT:
            return []
        place = os.path.realpath(os.path.join(self.folder, native_path(storable(edit.path))))
        path = relative_to(self.store.root, place)
        if path is None and any(relative_to(t.root, place) for t in other_worktrees(self.store)):
            path = self.store.way_to(place)
        if path is None or f"/{FOLDER}/" in f"/{path}":
            return []
        line, status = edit.line or _line_of(edit, place), stream.REPEAT * edit.may_be_repeat
        return [Row(stream.EDIT, path=self.short(path), line=line, status=status)]


def cut_reply(text: str) -> str:
    """Return a redacted reply or plan within its limit, with most room given to its end."""
    if len(text) <= _LONGEST_REPLY:
        return text
    return f"{text[: _LONGEST_REPLY // 3]}\n…\n{text[-_LONGEST_REPLY * 2 // 3 :]}"


def _line_of(edit: observed.Edit, place: str) -> int | None:
    """Return the first line that changed, if the new text stands in the file just once."""
    if not edit.new.strip():
        return None
    try:
        content = (files.read(place, size=_LARGEST_SEARCHED) or b"").replace(b"\r\n", b"\n")
    except OSError:
        return None
    new = edit.new.replace("\r\n", "\n")
    wanted = new.encode(errors="replace")
    if content.count(wanted) != 1:
        return None
    pairs = zip([*edit.old.splitlines(), None], new.splitlines(), strict=False)
    unchanged = next((count for count, (was, now) in enumerate(pairs) if was != now), 0)
    return content.count(b"\n", 0, content.find(wanted)) + unchanged + 1
