"""A restore point, and a work tree's numbered series of them."""

from __future__ import annotations

import os
import stat
import time

from recovery.nested_repositories import is_linked_worktree
from recovery.restore import limits
from recovery.restore.home import Home, Record, save_json
from recovery.store import files
from recovery.store.layout import ProjectRoot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Why a point was made. The first four list only the files concerned; the others come of a scan.
BEFORE_WRITE, BEFORE_REMOVAL, AFTER_WRITE = "before a write", "before a removal", "after a write"
STAGED = "staged content"
BEFORE_A_TOOL = (BEFORE_WRITE, BEFORE_REMOVAL)
BEFORE_COMMAND, AFTER_COMMAND, TURN_END = "before a command", "after a command", "turn end"
BEFORE_RESTORE, AFTER_RESTORE, DISMISSAL = "before a restore", "after a restore", "dismissal"
COMMAND_UNSEEN, ELSEWHERE = "between tools", "turn elsewhere"
_NOTE = "note.json"
# A file that is younger than this could change again and keep its times.
_SETTLED_AFTER = 2
# In the place of a written file's state, once a scan or another turn may have changed it.
UNKNOWN = "?"
COPIED = "copy "


class Copy:
    """One file's copy. `mode` is from `lstat`, and `signature` shows an untouched file.

    `indexed` is the id of what git's index has for it, and `is_staged` says that the file is that.
    """

    def __init__(
        self,
        blob: str,
        mode: int,
        size: int,
        signature: str = "",
        indexed: str = "",
        is_staged: bool = False,
    ) -> None:
        self.blob = blob
        self.mode = mode
        self.size = size
        self.signature = signature
        self.indexed = indexed
        self.is_staged = is_staged

    @property
    def version(self) -> tuple[str, int]:
        return self.blob, self.mode


class Point(Record):
    """Uncommitted files at one moment. If it `is_whole`, every other file was as in `heads`."""

    def __init__(self, reason: str = "") -> None:
        self.number = 0
        self.moment = float(time.time())
        self.reason = reason
        self.is_whole = False
        # The commit of the project under "", and of each repository in it by its path and a slash.
        self.heads: dict[str, str | None] = {}
        # The commits made in the same second, which their dates cannot tell from later ones.
        self.just_made: list[str] = []
        self.copies: dict[str, Copy] = {}
        self.deleted: list[str] = []
        # Why each other uncommitted file, or a folder's untracked files, have no copy.
        self.skipped: dict[str, str] = {}
        # The size and time of those files, which show that one was only moved.
        self.marks: dict[str, str] = {}
        # Work that only git's index or a stash has: the path, that id, and the point with its copy.
        self.set_aside: list[tuple[str, str, int]] = []
        # The first point of the turn whose changes this one holds; 0 if it holds none.
        self.turn_start = 0

    @property
    def is_scan(self) -> bool:
        return self.reason not in (*BEFORE_A_TOOL, AFTER_WRITE, STAGED)

    @property
    def paths(self) -> list[str]:
        return [*self.copies, *self.deleted, *self.skipped]

    def state_of(self, path: str) -> str:
        """Return a text that is equal for two points which have the same to say of the file."""
        if copy := self.copies.get(path):
            return f"{COPIED}{copy.blob} {copy.mode}"
        return self.marks.get(path, self.skipped.get(path, ""))

    def holds_the_same_as(self, other: Point) -> bool:
        return self._content() == other._content()

    def take(self, path: str, source: Point) -> None:
        """Say of the file what the other point says."""
        self.drop(path)
        if path in source.copies:
            self.copies[path] = source.copies[path]
        elif path in source.skipped:
            self.skipped[path] = source.skipped[path]
        else:
            self.deleted.append(path)

    def drop(self, path: str) -> None:
        for by_path in (self.copies, self.skipped, self.marks):
            by_path.pop(path, None)
        if path in self.deleted:
            self.deleted.remove(path)

    def skip(self, path: str, reason: str, status: os.stat_result) -> None:
        self.skipped[path], self.marks[path] = reason, mark_of(status)

    def _content(self) -> object:
        copies = {path: copy.version for path, copy in self.copies.items()}
        return self.heads, copies, sorted(self.deleted), self.skipped


class Note(Record):
    """What a hook must know of a series without reading its points."""

    def __init__(self) -> None:
        # The way from git's common folder to the work tree.
        self.root = ""
        # Numbers are never given out twice, even once their points are pruned.
        self.last_number = 0
        # When the running turn first came here, 0 between turns; whose it is; its first point.
        self.began = 0.0
        self.session = ""
        self.start = 0
        # When the work tree was last scanned, other than at a turn's end.
        self.scanned_at = 0.0
        # The size and time of git's index at the latest scan.
        self.index = ""
        # True from the scan before a command until the next scan.
        self.has_open_command = False
        # The latest files that tools wrote, each with its state if no scan has come since.
        self.written: dict[str, str] = {}

    def join_turn(self, session: str, prompted_at: float) -> None:
        """Begin a turn, unless the one that was prompted at that time has been here already."""
        if not self.began or self.began < prompted_at:
            self.began, self.session, self.start = float(time.time()), session, 0
            self.written = dict.fromkeys(self.written, UNKNOWN)

    def has_turn_of(self, session: str) -> bool:
        return bool(self.began) and self.session == session

    def add_scan(self, reason: str, number: int, moment: float) -> None:
        """Note a scan that gave the point with that number."""
        self.written = dict.fromkeys(self.written, UNKNOWN)
        if reason == TURN_END:
            self.began, self.start, self.has_open_command = 0.0, 0, False
            return  # With no new time in it, the note of an idle turn needs no saving.
        self.scanned_at = moment
        if reason in (BEFORE_COMMAND, AFTER_COMMAND, COMMAND_UNSEEN):
            self.start = self.start or number
            self.has_open_command = reason == BEFORE_COMMAND


class Series:
    """One work tree's points. They stay after the work tree is removed, and `git_dir` is None."""

    def __init__(self, home: Home, name: str, root: str = "", git_dir: str | None = None) -> None:
        self.home = home
        self.name = name
        self.root = root
        self.git_dir = git_dir
        self.note = Note()
        self._note_on_disk = ""

    def path(self, name: str) -> str:
        return self.home.path("trees", self.name, name)

    def owns(self, folder: str) -> bool:
        """Return whether a repository in that folder is in these points. A worktree has its own."""
        return not is_linked_worktree(self.root, folder)

    def read_note(self) -> Note:
        if self.note.load(self.path(_NOTE)):
            self._note_on_disk = repr(vars(self.note))
        else:
            self.note.last_number = max([self.note.last_number, *self.numbers()])
        return self.note

    def save_note(self) -> None:
        """Save the note, if it has changed."""
        if repr(vars(self.note)) != self._note_on_disk:
            self.note.save(self.path(_NOTE))
            self._note_on_disk = repr(vars(self.note))

    def numbers(self) -> list[int]:
        names = (name.removesuffix(".json") for name in files.names_in(self.path("")))
        return sorted(int(name) for name in names if name.isascii() and name.isdecimal())

    def point_path(self, number: int) -> str:
        return self.path(f"{number:06}.json")

    def point(self, number: int) -> Point | None:
        """Return the point; None if it is gone or its file is damaged."""
        point = Point()
        if not point.load(self.point_path(number)):
            return None
        try:
            point.copies = {path: Copy(*row) for path, row in vars(point)["copies"].items()}
            point.set_aside = [(path, key, int(holder)) for path, key, holder in point.set_aside]
        except (TypeError, ValueError):
            return None
        return point

    def points(self) -> Iterator[Point]:
        """Yield the points, newest first."""
        return filter(None, map(self.point, reversed(self.numbers())))

    def append(self, point: Point) -> None:
        """Give the point the next number, and save it. The caller saves the note."""
        point.number = self.note.last_number + 1
        while os.path.lexists(self.point_path(point.number)):  # A killed hook saved no note.
            point.number += 1
        self.note.last_number = point.number
        self.home.count(self.save(point))
        self.home.ledger.points_since_pruning += 1

    def save(self, point: Point, sync: bool = False) -> int:
        rows = {path: list(vars(copy).values()) for path, copy in point.copies.items()}
        return save_json(self.point_path(point.number), vars(point) | {"copies": rows}, sync)


def series_name(project: ProjectRoot) -> str:
    is_main = project.git_dir == project.common_dir
    return "main" if is_main else f"worktree-{os.path.basename(project.git_dir or '')}"


def series_of(home: Home, project: ProjectRoot) -> Series:
    series = Series(home, series_name(project), project.root, project.git_dir)
    series.read_note().root = ProjectRoot(project.common_dir or "", None).way_to(project.root)
    return series


def all_series(home: Home) -> list[Series]:
    """Return every series, with no work tree."""
    return [Series(home, name) for name in files.names_in(home.path("trees"))]


def status_of(root: str, path: str) -> os.stat_result | None:
    """Return a file's `lstat`; None if there is none, or only a folder, or a link leads to it."""
    place = os.path.normpath(os.path.join(root, path))
    try:
        status = os.lstat(place)
    except OSError:
        return None
    if stat.S_ISDIR(status.st_mode):
        return None
    folders = path.split("/")[:-1]
    ways = (os.path.join(root, *folders[: depth + 1]) for depth in range(len(folders)))
    return None if any(map(_is_link_to_a_folder, ways)) else status


def reason_to_skip(root: str, path: str, status: os.stat_result) -> str | None:
    if limits.has_secret_name(path):
        return limits.IS_SECRET
    if stat.S_ISLNK(status.st_mode):
        return None
    if not stat.S_ISREG(status.st_mode) or not os.access(os.path.join(root, path), os.R_OK):
        return limits.IS_UNREADABLE
    return limits.IS_LARGE if status.st_size > limits.LARGEST_FILE else None


def content_of(root: str, path: str, status: os.stat_result) -> bytes:
    """Return a file's bytes, or a link's target."""
    place = os.path.join(root, path)
    if stat.S_ISLNK(status.st_mode):
        return os.fsencode(os.readlink(place))
    return files.read(place, size=max(status.st_size, limits.SMALLEST_DATA) * 2) or b""


def signature_of(status: os.stat_result) -> str:
    """Return what shows that a file is untouched; nothing for one that has only just changed."""
    if time.time() - max(status.st_mtime, status.st_ctime) < _SETTLED_AFTER:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def mark_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns}"


def _is_link_to_a_folder(place: str) -> bool:
    if os.name == "nt":  # A junction is no link to `islink`.
        return os.path.normcase(os.path.realpath(place)) != os.path.normcase(place)
    return os.path.islink(place)
