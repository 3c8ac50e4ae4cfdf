"""Choosing what `forget` erases, and which of the repository's stores it reaches."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field
from itertools import takewhile

from recovery import clock
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.tasks import BY_AUTO
from recovery.errors import Refusal, describe
from recovery.lean_dataclass import lean_dataclass
from recovery.store.layout import Store, find_project, worktree_roots
from recovery.store.reader import Log, every_log
from recovery.store.segments import Position
from recovery.store.unfinished import note_erasure
from recovery.workspace.erase_store import erase_from_store
from recovery.workspace.eraser import Erased, Eraser
from recovery.workspace.transaction import read, transaction

_SHORTEST_TEXT = 4
_RECORDED = (schema.BoardChange, schema.MemoryAdded, schema.CheckStarted)


@lean_dataclass()
class Reach:
    """The other worktrees' stores, and the second copies of those that are gone or not found."""

    stores: list[Store] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    not_found: list[str] = field(default_factory=list)


def other_stores(store: Store) -> Reach:
    reach, roots = Reach(), worktree_roots(store)
    for log in every_log(store, Log(store.log, Position()))[1:]:
        root = roots.get(log.store_id)
        other = find_project(root).store() if root and os.path.isdir(root) else None
        if other and (other.id, other.common_dir) == (log.store_id, store.common_dir):
            reach.stores.append(other)
            continue
        reach.copies.append(log.folder)
        if root and not os.path.isdir(root):
            reach.not_found.append(root)
    return reach


def erase_from_stores(
    store: Store, others: list[Store], eraser: Eraser, memory_changed: bool
) -> Erased:
    """Erase from each, and return the total.

    All get their note first, so that a kill leaves none of them out.
    """
    with transaction(store) as workspace:
        note_erasure(store, eraser.as_json(), memory_changed)
        result, noted = workspace.erased, []
        for other in others:
            with noting_miss(other.path(), result):
                read(other)  # It finishes an earlier job, whose note this one would replace.
                note_erasure(other, eraser.as_json(), memory_changed)
                noted.append(other)
        erase_from_store(workspace, eraser, memory_changed)
    for other in noted:
        with noting_miss(other.path(), result), transaction(other) as finished:
            result.add(finished.erased)
    return result


@contextmanager
def noting_miss(place: str, result: Erased) -> Iterator[None]:
    """Turn a failure into a line of `missed`, so that the other places are still erased from."""
    try:
        yield
    except (Refusal, OSError) as error:
        result.missed.append(f"{place}: {describe(error)}")


def eraser_for_text(text: str) -> Eraser:
    """Return an eraser for the text, and for each of its lines that is long enough."""
    texts = dict.fromkeys(map(str.strip, [text, *text.splitlines()]))
    wanted = [one for one in texts if len(one) >= _SHORTEST_TEXT]
    if not wanted:
        raise Refusal(
            f"Give at least {_SHORTEST_TEXT} characters on standard input; "
            "less would erase ordinary words."
        )
    return Eraser(wanted)


def short_lines(text: str) -> list[int]:
    """Return the numbers of the lines that are too short to be erased on their own."""
    lines = enumerate(text.splitlines(), 1)
    return [number for number, line in lines if 0 < len(line.strip()) < _SHORTEST_TEXT]


def eraser_for_event(store: Store, seq: int) -> Eraser:
    log = read(store).log
    event = log.event(seq)
    if event is None or not event.texts():
        cause = f"Event {seq} ({event.type}) has no text" if event else f"There is no event {seq}"
        raise Refusal(f"{cause}, so nothing was erased. Find the number with: recover log")
    seqs, payload = {seq}, event.payload
    if isinstance(payload, schema.CheckEvent):  # Its start and its end both hold the command.
        seqs |= {
            e.seq for e, other in log.of_kind(schema.CheckEvent) if other.check == payload.check
        }
    elif isinstance(payload, schema.TurnEnd):
        seqs |= {one.seq for one in _turn_before(log, event) if _was_observed(one)}
    # These are also erased from copies of edits, where a short one would take ordinary words along.
    texts = [text for text in event.texts() if len(text) >= 2 * _SHORTEST_TEXT]
    if isinstance(payload, schema.PlanApproved):  # A task's title may be its heading.
        seqs |= _titled_by(log, event)
    eraser = Eraser(texts, seqs, payload.id if isinstance(payload, schema.MemoryAdded) else None)
    if isinstance(payload, schema.PromptSent) and (payload.replayed or not payload.imported):
        _add_turn(eraser, log, event)
    return eraser


def _titled_by(log: Log, plan: Event) -> set[int]:
    """Return the events that gave a plan's task a title by themselves."""
    titled = (pair for pair in log.of_kind(schema.TaskEvent) if pair[1].task in plan.tasks)
    return {event.seq for event, about in titled if about.by == BY_AUTO and about.title}


def _add_turn(eraser: Eraser, log: Log, prompt: Event) -> None:
    """Add the reply to a prompt and the work that was observed, up to the user's next prompt."""
    newest_first = log.of_session(prompt.host, prompt.session, prompt.seq)
    later = list(takewhile(lambda event: event.seq > prompt.seq, newest_first))[::-1]
    ends = (event.at for event in later if _is_users_prompt(event))
    until = clock.epoch(end) if (end := next(ends, None)) else time.time()
    began = clock.epoch(prompt.at)
    for event in (event for event in later if began <= clock.epoch(event.at) < until):
        is_said = isinstance(event.payload, schema.TurnEnd | schema.PromptSent)
        if is_said or _was_observed(event):
            eraser.seqs = {*(eraser.seqs or ()), event.seq}
        elif isinstance(event.payload, _RECORDED) and event.payload.by != BY_AUTO and event.texts():
            eraser.recorded.append(event.seq)
    eraser.span = (Actor(prompt.host, prompt.session).key, began, until)


def _is_users_prompt(event: Event) -> bool:
    return isinstance(sent := event.payload, schema.PromptSent) and sent.origin == "user"


def _turn_before(log: Log, end: Event) -> Iterator[Event]:
    earlier = (event for event in log.of_session(end.host, end.session, 0) if event.seq < end.seq)
    return takewhile(lambda event: not isinstance(event.payload, schema.TurnEnd), earlier)


def _was_observed(event: Event) -> bool:
    """Return whether it holds words that the hooks saw, such as a check, a plan or a todo."""
    about = event.payload
    if about.by == BY_AUTO:
        return not isinstance(about, schema.TaskMoved)
    if isinstance(about, schema.CheckEvent):
        return isinstance(about, schema.CheckObserved)
    return isinstance(about, schema.ObservedWork) and bool(event.texts())
