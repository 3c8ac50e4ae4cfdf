"""Finding the files that no longer hold what the points know of them, without running git."""

import os

from recovery.fingerprint import blob_id
from recovery.restore import limits
from recovery.restore.known import Known
from recovery.restore.points import (
    BEFORE_A_TOOL,
    BEFORE_REMOVAL,
    Point,
    Series,
    content_of,
    mark_of,
    reason_to_skip,
    signature_of,
    status_of,
)
from recovery.store import files
from recovery.store.layout import innermost_project

# Stands for content that is not read. Like any that is no text, it is not compared.
UNREAD = b"\0"
_LONGEST_COMMAND = 600
_NEVER_WORK = (limits.IS_MADE_BY_A_TOOL, limits.IS_ERASED)


class Change:
    """A file that no longer holds what `holder` has of it. `now` is None if it is gone."""

    def __init__(self, path: str, holder: Point, now: bytes | None, is_by_command: bool) -> None:
        self.path = path
        self.holder = holder
        self.now = now
        self.is_by_command = is_by_command
        self.copy = holder.copies.get(path)
        # False if a tool has written the file since, so that its status says nothing of `now`.
        self.is_current = True
        # True for work that only the index or a stash had.
        self.was_set_aside = False


def changes_in(series: Series, known: Known, is_after_command: bool) -> list[Change]:
    """Return what tools found changed before they wrote, and what has changed since."""
    changes = []
    for path, holder, found in known.found_changed:
        if path in holder.copies and path not in found.skipped and not _is_no_work(path, holder):
            copy = found.copies.get(path)
            now = (series.home.content(copy.blob) or UNREAD) if copy else None
            changes.append(Change(path, holder, now, is_by_command=False))
            changes[-1].is_current = False
    for path, holder in known.holders.items():
        if not (_is_no_work(path, holder) or holds(series, path, holder)):
            changes.append(change_of(series, path, holder, is_after_command))
    return changes


def change_of(series: Series, path: str, holder: Point, is_after_command: bool) -> Change:
    status = status_of(series.root, path)
    # A command whose end no hook reported may have made any change that came soon after it.
    is_soon_after = status is None or status.st_ctime - series.note.scanned_at < _LONGEST_COMMAND
    is_by_command = is_after_command or (series.note.has_open_command and is_soon_after)
    # Until a write's end is reported, new content is that tool's.
    is_the_tools = holder.reason in BEFORE_A_TOOL and status is not None
    return Change(path, holder, content_now(series, path), is_by_command and not is_the_tools)


def holds(series: Series, path: str, holder: Point) -> bool:
    """Return whether the file is as that point has it."""
    status, copy = status_of(series.root, path), holder.copies.get(path)
    if status is None:
        return False
    if copy is None:
        return holder.marks.get(path, mark_of(status)) == mark_of(status)
    if copy.signature and copy.signature == signature_of(status):
        return True
    return copy.size == status.st_size and blob_id(content_now(series, path) or b"") == copy.blob


def content_now(series: Series, path: str) -> bytes | None:
    status = status_of(series.root, path)
    if status is None:
        return None
    if reason_to_skip(series.root, path, status):
        return UNREAD
    return content_of(series.root, path, status)


def gone_folders(series: Series, scan: Point) -> list[str]:
    """Return the scan's repositories and heaps of uncopied files whose folder is gone."""
    heaps = (path for path, why in scan.skipped.items() if why == limits.IS_SURPLUS)
    folders = (path for path in (*heaps, *scan.heads) if path.endswith("/"))
    return [path for path in folders if not os.path.lexists(os.path.join(series.root, path))]


def index_state(series: Series, prefixes: list[str]) -> str:
    """Return a text that changes whenever git writes the index of one of those repositories."""
    tops = (os.path.join(series.root, prefix) for prefix in sorted({"", *prefixes}))
    folders = (innermost_project(top).git_dir or top for top in tops)
    return str([files.signature(os.path.join(folder, "index")) for folder in folders])


def _is_no_work(path: str, holder: Point) -> bool:
    if holder.reason == BEFORE_REMOVAL or path.endswith("/"):
        return True
    if copy := holder.copies.get(path):
        return not copy.size
    return holder.skipped[path] in _NEVER_WORK
