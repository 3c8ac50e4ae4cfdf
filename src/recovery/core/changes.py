"""Whose a change is: which turn and task changed a file, and whose work a commit holds."""

import heapq
import math
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import field
from itertools import chain, repeat

from recovery import clock
from recovery.core import schema
from recovery.core.events import Event
from recovery.core.tasks import COMPLETED
from recovery.lean_dataclass import lean_dataclass

# Ends the logged key of a commit that was amended.
AMENDED = "+amended"
_REST_OF_SECOND = 0.999


@lean_dataclass(slots=True)
class Change:
    """A file that changed between two moments. `seq` is its event's, and `turn` its turn's."""

    path: str
    began: float
    ended: float
    seq: int
    line: int | None = None
    turn: int | None = None
    task: str | None = None


@lean_dataclass(frozen=True)
class Commit:
    """What git says of a commit. It counts whole seconds."""

    hash: str
    authored: int
    subject: str
    paths: list[str]
    # A branch that holds it.
    source: str = ""

    @property
    def key(self) -> str:
        return commit_key(self.authored, self.subject)


@lean_dataclass()
class Held:
    """The work in a commit. `made_in` is the turn that was seen to make it."""

    moment: float
    made_in: int | None = None
    changes: list[Change] = field(default_factory=list)

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(change.task for change in self.changes if change.task))

    @property
    def turns(self) -> list[int]:
        """The turns that changed its files or made it, oldest first."""
        found = {self.made_in, *(change.turn for change in self.changes)}
        return sorted(seq for seq in found if seq is not None)


def commit_key(authored: int, subject: str) -> str:
    """Return what the log knows a commit by. Unlike its hash, this outlasts a rebase."""
    return f"{authored}-{zlib.crc32(subject.encode()):08x}"


def changes_in(event: Event, worked: schema.TurnWorked) -> list[Change]:
    ended = clock.epoch(event.at)
    began = clock.epoch_or_zero(worked.began or "") or ended
    lines = chain((line if type(line) is int else 0 for line in worked.lines or ()), repeat(0))
    return [
        Change(str(path), began, ended, event.seq, line or None, task=event.task)
        for path, line in zip(worked.changed or (), lines, strict=False)
    ]


def paths_of(changes: Iterable[Change]) -> list[str]:
    """Return each path once, in the order in which they first changed."""
    return list(dict.fromkeys(change.path for change in changes))


def latest_of_each(changes: Iterable[Change]) -> list[Change]:
    """Return the last change of each file, oldest first."""
    latest: dict[str, Change] = {}
    for change in changes:
        latest.pop(change.path, None)
        latest[change.path] = change
    return list(latest.values())


class Changes:
    """Takes one log's events in order, and says whose work a commit holds."""

    def __init__(self) -> None:
        # When each commit was first noted as HEAD.
        self.first_seen: dict[str, float] = {}
        self._by_path: dict[str, list[Change]] = defaultdict(list)
        # When each path was seen to have nothing left to commit, after a change.
        self._clean_at: dict[str, list[float]] = defaultdict(list)
        self._uncommitted: set[str] = set()
        # The moment and the turn of each commit that was observed, by its key.
        self._made: dict[str, tuple[float, int | None]] = {}
        self._amended_at: dict[str, list[float]] = {}
        # By an author time, the key of the last commit that was observed with it.
        self._last_authored: dict[str, str] = {}
        self._last_snapshot = 0.0

    def add(self, event: Event, turn: int | None, changes: list[Change]) -> None:
        """Add an event, with the turn that it is part of and the changes that it gave that turn."""
        if event.head:
            self.first_seen.setdefault(event.head, clock.epoch(event.at))
        for change in changes:
            self._note(change)
        about = event.payload
        if isinstance(about, schema.TurnWorked):
            for key in about.commits or ():
                self._add_commit(str(key), clock.epoch(event.at), turn)
        elif isinstance(about, schema.SnapshotTaken):
            self._add_snapshot(event, about)
        elif isinstance(about, schema.TaskMoved) and about.status == COMPLETED:
            self._add_archived(event, about)

    def of_commits(self, commits: list[Commit]) -> list[Held]:
        """Return the work in each commit. They are given oldest first, as one uses changes up."""
        found = [Held(*self._made.get(one.key, (self._moment_of(one), None))) for one in commits]
        made = [(held.moment, place) for place, held in enumerate(found)]
        amended = sorted(
            (moment, place)
            for place, commit in enumerate(commits)
            for moment in self._amended_at.get(commit.key, ())
        )
        last_committed: dict[str, float] = {}
        for moment, place in heapq.merge(made, amended):
            held = found[place]
            for path in commits[place].paths:
                held.changes += self._pending(path, last_committed.get(path, 0), moment)
                last_committed[path] = moment
            held.changes.sort(key=lambda change: change.seq)
            held.moment = max(held.moment, moment)
        return found

    def was_made_here(self, commit: Commit) -> bool:
        return commit.key in self._made

    def _pending(self, path: str, after: float, moment: float) -> list[Change]:
        """Return a file's changes that were neither committed nor undone before the moment."""
        undone = max((at for at in self._clean_at.get(path, ()) if at < moment), default=-math.inf)
        possible = [
            change
            for change in self._by_path.get(path, ())
            if change.began <= moment and change.ended > max(after, undone)
        ]
        # One that was noticed only later may have come after the commit, so it is a last resort.
        return [change for change in possible if change.ended <= moment] or possible

    def _moment_of(self, commit: Commit) -> float:
        """Return the latest time that git's whole second and the record allow."""
        latest = commit.authored + _REST_OF_SECOND
        noted = self.first_seen.get(commit.hash, math.inf) - 0.0005
        return max(commit.authored, min(noted, latest))

    def _add_commit(self, logged: str, moment: float, turn: int | None) -> None:
        key = logged.removesuffix(AMENDED)
        authored = key.partition("-")[0]
        if key == logged or not authored.isdecimal():
            self._made.setdefault(key, (moment, turn))
        else:  # If its subject is new, only its time tells which commit it was.
            before = key if key in self._made else self._last_authored.get(authored, key)
            unseen = (min(float(authored) + _REST_OF_SECOND, moment), turn)
            self._made[key] = self._made.get(before, unseen)
            self._amended_at[key] = [*self._amended_at.get(before, ()), moment]
        self._last_authored[authored] = key

    def _note(self, change: Change) -> None:
        self._by_path[change.path].append(change)
        self._uncommitted.add(change.path)

    def _add_snapshot(self, event: Event, taken: schema.SnapshotTaken) -> None:
        moment = clock.epoch(event.at)
        for path in taken.changed or () if taken.task else ():
            self._note(Change(str(path), self._last_snapshot, moment, event.seq, task=taken.task))
        if not taken.partial:
            clean = self._uncommitted - {path for path, _ in taken.files or ()}
            self._uncommitted -= clean
            for path in clean:
                self._clean_at[path].append(moment)
        self._last_snapshot = moment

    def _add_archived(self, event: Event, moved: schema.TaskMoved) -> None:
        """Give a task the files that its archive entry names, where several tasks share them."""
        moment = clock.epoch(event.at)
        for path in (moved.edited or "").split("\n"):
            is_known = any(change.task == moved.task for change in self._by_path.get(path, ()))
            if not is_known and path in self._uncommitted:
                self._note(Change(path, moment, moment, event.seq, task=moved.task))
