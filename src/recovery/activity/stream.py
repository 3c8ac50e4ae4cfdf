"""A session's activity file: appending rows and reading them back, with no lock and no fsync."""

from __future__ import annotations

import os

from recovery import clock
from recovery.core.actor import Actor
from recovery.jsonio import Json, compact, parse_object
from recovery.quick_start import re
from recovery.store import files
from recovery.store.layout import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The kinds of row. PROMPT and END mark a turn's bounds, and END holds its reply.
EDIT, COMMAND, TODO, NEW_TODOS, PLAN = "edit", "command", "todo", "new todos", "plan"
ANSWER, REJECTION, REPLY, PROMPT, END = "answer", "rejection", "reply", "prompt", "end"
SUBAGENT, COMPACTION = "subagent", "compaction"
# A commit that a command made, and a call that may have changed files in ways that were not seen.
COMMIT, UNSEEN = "commit", "unseen"
# A pull request that a command opened, and another step of delivery, which its status names.
PULL_REQUEST, DELIVERY = "pull request", "delivery"
# Left by `forget`, with the size of the transcript then.
ERASURE = "erasure"

# The status of an edit that may be a second report of the row before it.
REPEAT = "repeat"
# The status of an edit that a scan of the work tree found, and that no tool reported.
SCANNED = "scanned"
# The status of an END row whose turn's work is logged apart from the turn's end.
APART = "apart"
# The status of a PROMPT row whose message was typed in mid-turn, and read from the transcript.
MID_TURN = "mid-turn"

FOLDER = "activity"
# A full file becomes the older half of its stream, and replaces the half before it.
PLANNING_KINDS = (PLAN, TODO, NEW_TODOS)
LARGEST_HALF = 500_000
_OLDER = ".older"
_SAME_CALL_WITHIN = 5
_LOOK_BACK = 8
_OF_THE_DELIVERY = {"via": "", "at": "", "millis": 0}
# A brief names 20 commands and one edit of a file. Each may have been reported more than once.
_KEPT_COMMANDS, _KEPT_OF_EACH = 40, 8
# What tells a row's kind before it is parsed.
_IS_EDIT, _IS_COMMAND, _IS_END = (f'"kind":"{kind}"'.encode() for kind in (EDIT, COMMAND, END))
_IS_UNSEEN = f'"kind":"{UNSEEN}"'.encode()
_IS_NO_WORK = f'"kind":"(?!{EDIT}"|{COMMAND}"|{UNSEEN}")'.encode()
_BOUNDS = [f'"kind":"{kind}"'.encode() for kind in (PROMPT, END, ERASURE)]
_TEXTS = ("text", "path", "output", "check", "folder", "failure", "id", "question")


class Row:
    """One thing that was observed. docs/format.md says which keys each kind has."""

    kind: str
    at: str
    via: str = ""
    text: str = ""
    # An edit's file, or a transcript's; the edit's line, or the transcript's size.
    path: str = ""
    line: int = 0
    size: int = 0
    outcome: str = ""
    output: str = ""
    # The part of a command that runs checks, their kind and folder, and the content tested.
    check: str = ""
    check_kind: str = ""
    folder: str = ""
    tree: str = ""
    # What its summary said, what names its failure, and why an outcome is unknown.
    runner: str = ""
    passed: int = 0
    failed: int = 0
    failure: str = ""
    remark: str = ""
    # How long before `at` a scanned edit may have been made.
    millis: int = 0
    id: str = ""
    status: str = ""
    question: str = ""
    seq: int = 0

    def __init__(self, kind: str, at: str = "", **fields: str | int | None) -> None:
        vars(self).update(at=at, kind=kind)
        vars(self).update((key, value) for key, value in fields.items() if value)

    @property
    def moment(self) -> float:
        return clock.epoch(self.at)

    def rewrite_text(self, rewrite: Callable[[str], str]) -> None:
        vars(self).update({key: rewrite(getattr(self, key)) for key in _TEXTS if key in vars(self)})

    def line_of_json(self) -> bytes:
        return f"{compact(vars(self))}\n".encode()


_TYPES = {key: int if kind == "int" else str for key, kind in Row.__annotations__.items()}


def stream_files(store: Store, actor: Actor) -> list[str]:
    """Return the paths of a session's two halves, the older first."""
    path = store.path(FOLDER, f"{actor.host}.{actor.session or ''}.jsonl")
    return [path + _OLDER, path]


def all_stream_files(store: Store) -> list[str]:
    return [store.path(FOLDER, name) for name in files.names_in(store.path(FOLDER))]


def actor_of(path: str) -> Actor:
    host, _, session = os.path.basename(path).rpartition(".jsonl")[0].partition(".")
    return Actor(host, session or None)


def append_rows(store: Store, actor: Actor, rows: list[Row]) -> None:
    """Append rows that are already redacted."""
    older, path = stream_files(store, actor)
    size = files.size_of(path)
    if size > LARGEST_HALF:
        try:
            files.rename(path, older)
        except FileNotFoundError:
            size = 0  # A hook beside this one has just moved it.
        except PermissionError:
            pass  # On Windows a reader has it open, so a later hook moves it.
    # A killed hook may have left half a line.
    is_torn = size and files.read(path, size - 1, 1) not in (b"\n", None, b"")
    files.append(path, b"\n" * bool(is_torn) + b"".join(row.line_of_json() for row in rows))
    if not size or size > LARGEST_HALF:
        copy_all(store)


def copy_all(store: Store) -> None:
    """Give each stream a second name in git's folder, where `git clean` does not reach.

    A hard link grows with its file at no cost. Where none can be made, there is no second copy.
    """
    if store.mirror:
        _link_folder(store.path(FOLDER), os.path.join(store.mirror, FOLDER))


def restore_all(store: Store) -> None:
    """Bring the streams back from git's folder."""
    if store.mirror:
        _link_folder(os.path.join(store.mirror, FOLDER), store.path(FOLDER))


def _link_folder(source: str, target: str) -> None:
    names = {name for name in files.names_in(source) if not name.endswith(".tmp")}
    for name in names.union(files.names_in(target)):
        original, link = os.path.join(source, name), os.path.join(target, name)
        try:
            if not _is_same_file(original, link):
                files.remove(link)
                files.make_folder(target)
                os.link(original, link)
        except OSError:
            continue


def _is_same_file(one: str, other: str) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def read_rows(store: Store, actor: Actor, containing: Json | None = None) -> list[Row]:
    """Return a session's rows, oldest first. `containing` is one key and value to select by."""
    wanted = compact(containing)[1:-1].encode() if containing else b""
    return _each_once([line for line in _lines_of(store, actor) if wanted in line])


def last_bound(store: Store, actor: Actor) -> Row | None:
    """Return the last row that names the transcript. Its size is past any later erasure's."""
    erased = 0
    for path in reversed(stream_files(store, actor)):
        for line in reversed(_lines_in(path)):
            row = parse_row(line) if any(map(line.__contains__, _BOUNDS)) else None
            if row and row.kind == ERASURE:
                erased = max(erased, row.size)
            elif row and row.path:
                row.size = max(row.size, erased)
                return row
    return None


def rows_for_turn_end(store: Store, actor: Actor) -> list[Row]:
    """Return its rows, without the edits and commands of earlier turns."""
    lines = _lines_of(store, actor)
    ends = (i for i in reversed(range(len(lines))) if _IS_END in lines[i] and parse_row(lines[i]))
    last_end = next(ends, 0)
    earlier = filter(re.compile(_IS_NO_WORK).search, lines[:last_end])
    return _each_once([*earlier, *lines[last_end:]])


def rows_after(store: Store, actor: Actor, mark: str | None) -> list[tuple[Row, str]]:
    """Return a session's rows after the one with that mark, each with its own mark.

    A mark is a row's time, and how many rows have had that time. It outlasts pruning, and a row
    whose hook was slow is still found. With no mark, an END row of release 0.2.0 stands for it.
    """
    lines = _lines_of(store, actor)
    at, _, count = (mark or "").partition(" ")
    wanted = f'"at":"{at}"'.encode()
    first = next((i for i, line in enumerate(lines) if wanted in line), 0)
    marked, counts = [], dict[str, int]()
    for row in _each_once(lines[max(0, first - _LOOK_BACK) :]):
        counts[row.at] = counts.get(row.at, 0) + 1
        marked.append((row, f"{row.at} {counts[row.at]}"))
    if mark is None:
        logged = [i for i, (row, _) in enumerate(marked) if row.kind == END and row.status != APART]
    else:
        same = [i for i, (row, _) in enumerate(marked) if row.at == at]
        logged = same[: int(count)] if count.isdecimal() else same
    if mark is None or logged:
        return marked[logged[-1] + 1 :] if logged else marked
    return [pair for pair in marked if pair[0].moment > clock.epoch_or_zero(at)]


def recent_rows(store: Store, actor: Actor) -> list[Row]:
    """Return its rows, without the older edits and commands that later ones have outdated.

    Those are nearly all of a long session's rows. The last ones of each file and check stay.
    """
    seen: dict[bytes, int] = {}
    kept = []
    for line in reversed(_lines_of(store, actor)):
        if _IS_EDIT in line:
            subject, room = _member(line, b'"path":"'), _KEPT_OF_EACH
        elif b'"check":"' in line:
            subject, room = _member(line, b'"check":"'), _KEPT_COMMANDS
        elif _IS_COMMAND in line:
            subject, room = b"", _KEPT_COMMANDS
        elif _IS_UNSEEN in line:
            subject, room = _IS_UNSEEN, _KEPT_OF_EACH
        else:
            kept.append(line)
            continue
        seen[subject] = count = seen.get(subject, 0) + 1
        if count <= room:
            kept.append(line)
    return _each_once(kept[::-1])


def outline_rows(store: Store, actor: Actor) -> list[Row]:
    """Return its last few rows, after all the earlier ones that tell of no tool call's work."""
    rows = []
    for content in map(_content_of, stream_files(store, actor)):
        tail = content.rsplit(b"\n", 2 * _LOOK_BACK)
        earlier = tail.pop(0) if len(tail) > 2 * _LOOK_BACK else b""
        for found in re.finditer(_IS_NO_WORK, earlier):
            start, end = earlier.rfind(b"\n", 0, found.start()), earlier.find(b"\n", found.end())
            rows.append(earlier[start + 1 : end if end > 0 else None])
        rows += filter(None, tail)
    return _each_once(rows)


def _member(line: bytes, opening: bytes) -> bytes:
    """Return a key of a row with its text, unparsed."""
    start = line.find(opening)
    end = line.find(b'"', start + len(opening))
    while end > 0 and line[end - 1 : end] == b"\\":
        end = line.find(b'"', end + 1)
    return line[start:end]


def rows_in(path: str, wanted: bytes = b"") -> list[Row]:
    """Return one file's rows, passing over any that is damaged."""
    return [row for line in _lines_in(path) if wanted in line and (row := parse_row(line))]


def _lines_of(store: Store, actor: Actor) -> list[bytes]:
    older, newer = map(_lines_in, stream_files(store, actor))
    return older + newer


def _lines_in(path: str) -> list[bytes]:
    content = _content_of(path)
    return content.removesuffix(b"\n").split(b"\n") if content else []


def _content_of(path: str) -> bytes:
    """An unreadable file has none."""
    try:
        return files.read(path, size=min(files.size_of(path), 8 * LARGEST_HALF)) or b""
    except OSError:
        return b""


def _each_once(lines: list[bytes]) -> list[Row]:
    rows: list[Row] = []
    entries = set()
    for row in filter(None, map(parse_row, lines)):
        entries.add(row.via)
        # Repeating a todo changes nothing, but leaving one out of a new list would.
        is_sure = len(entries) == 1 or row.kind in (TODO, NEW_TODOS)
        if is_sure or not any(_is_second_delivery(row, other) for other in rows[-_LOOK_BACK:]):
            rows.append(row)
    return rows


def parse_row(line: bytes) -> Row | None:
    fields = parse_object(line)
    if fields is None or not {"kind", "at"} <= fields.keys():
        return None
    known = {key: value for key, value in fields.items() if key in _TYPES}
    if list(map(type, known.values())) != list(map(_TYPES.get, known)):
        return None
    try:
        clock.epoch(known["at"])
        if b"\\u" in line:
            compact(known).encode()
    except (ValueError, OverflowError):
        return None
    row = Row.__new__(Row)
    row.__dict__ = known
    return row


def path_key(path: str) -> str:
    """Return what an ERASURE row knows a transcript by, since its path may be what was erased."""
    return str(files.checksum(path.encode()))


def since_last_end(rows: list[Row]) -> list[Row]:
    """Return the rows of the running turn."""
    ends = [index for index, row in enumerate(rows) if row.kind == END]
    return rows[ends[-1] + 1 :] if ends else rows


def _is_second_delivery(row: Row, earlier: Row) -> bool:
    """Return whether the row repeats `earlier` from another config entry.

    Two config entries, such as a plugin's and a project's, each report every call.
    """
    return (
        row.via != earlier.via
        and vars(row) | _OF_THE_DELIVERY == vars(earlier) | _OF_THE_DELIVERY
        and abs(row.moment - earlier.moment) < _SAME_CALL_WITHIN
    )
