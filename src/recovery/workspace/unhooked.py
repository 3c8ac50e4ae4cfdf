"""Adding to a view the sessions that ran with no hooks, from their hosts' own files.

Nothing is stored, and the hosts' files are only read.
"""

from __future__ import annotations

import time
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING

from recovery import clock
from recovery.activity import stream
from recovery.core.actor import Actor
from recovery.core.observed import Edit, Observed, Prompt
from recovery.core.state import State
from recovery.errors import OutOfTime, SlowConfig
from recovery.hosts.past_sessions import Candidate, candidates
from recovery.hosts.transcripts import Reading
from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.store.layout import ProjectRoot, Store
from recovery.store.reader import Log
from recovery.store.segments import Position
from recovery.store.session_marks import was_turned_off
from recovery.store.settings import load_settings
from recovery.text import counted
from recovery.workspace.view import StoreView
from recovery.workspace.workspace import Workspace

if TYPE_CHECKING:
    from recovery.workspace.replay import Step

_MOST_SESSIONS = 3
_DAYS = 7
_SECONDS = 3
# How much of a file's end is read: for the newest session, and for those that get a few lines.
_TAIL_OF_NEWEST, _TAIL_OF_OTHERS = 2_000_000, 500_000


def view_with_no_store(project: ProjectRoot, asker: Actor) -> StoreView:
    """Return a view of the project's newest sessions, however old they are."""
    store = Store(project, "none")
    empty = Log(store.log, Position(), segments=[])
    return _with_sessions(StoreView(store, State(), empty, load_settings(store, None)), asker, 0)


def with_unhooked_sessions(view: StoreView, asker: Actor) -> StoreView:
    """Return the view with the recent sessions that no hooked one has done any work after."""
    sessions = view.state.sessions.values()
    # One that carries on with an imported task needs the session which has that task's request.
    imported = [
        task.id for task in view.state.tasks.values() if task.imported and task.is_automatic
    ]
    own_work = (one for one in sessions if one.has_worked and not any(map(one.worked_on, imported)))
    worked = [clock.epoch(one.started_at) for one in own_work]
    return _with_sessions(view, asker, max([time.time() - _DAYS * clock.DAY, *worked]))


def has_had_hooks(view: StoreView, actor: Actor) -> bool:
    session = view.state.sessions.get(actor.key)
    is_known = session is not None and not session.is_past
    return is_known or any(map(files.signature, stream.stream_files(view.store, actor)))


def _with_sessions(view: StoreView, asker: Actor, since: float) -> StoreView:
    reading = Reading(view.store.root)
    found = _sessions(view, asker, since, reading) if view.settings.activity_days else []
    numbers = {"line": reading.unreadable_lines, "session": reading.unreadable_files}
    skipped = [counted(number, f"unreadable {what}") for what, number in numbers.items() if number]
    if skipped:
        view.messages.append(f"Skipped {' and '.join(skipped)} in the agents' own files.")
    if not found:
        return view
    from recovery.workspace.replay import play

    checkpoint = Checkpoint()
    checkpoint.end = view.log.end
    settings = view.settings.with_no_auto_tasks()  # No command would know their ids.
    workspace = Workspace(view.store, checkpoint, settings, deepcopy(view.state), asker)
    for actor, steps in reversed(found):
        play(workspace, actor, steps)
    log = replace(view.log, unwritten=workspace.writer.queue)
    return replace(view, state=workspace.state, log=log, past_rows=workspace.past_rows)


def _sessions(
    view: StoreView, asker: Actor, since: float, reading: Reading
) -> list[tuple[Actor, list[Step]]]:
    """Return the newest sessions that have something to tell, each with its steps."""
    deadline = time.monotonic() + _SECONDS
    told: dict[str, tuple[Actor, list[Step]]] = {}
    for candidate in candidates(view.store.root):
        is_enough = len(told) == _MOST_SESSIONS or time.monotonic() > deadline
        if is_enough or candidate.file.modified < since:
            break
        actor = None
        try:
            actor = candidate.actor(reading)
            if actor is None or not _is_unhooked(view, actor):
                continue
            events = candidate.last_events(reading, _TAIL_OF_OTHERS if told else _TAIL_OF_NEWEST)
            # An agent that asks at its start needs the session before, and not its own prompt.
            is_news = actor.key != asker.key or any(isinstance(seen, Edit) for seen in events)
            steps = _steps(view, actor, candidate, events, reading) if is_news else []
        except (OutOfTime, SlowConfig):
            raise
        except Exception:  # A file that cannot be read costs only that session.
            reading.unreadable_files += actor is not None
            continue
        if actor.key in told:  # A session can go on in a new file, as after a rewind.
            later = told[actor.key][1]
            later[:0] = [step for step in steps if clock.epoch(step.at) < clock.epoch(later[0].at)]
        elif steps:
            since = max(since, candidate.file.modified - _DAYS * clock.DAY)
            told[actor.key] = (actor, steps)
    return list(told.values())


def _is_unhooked(view: StoreView, actor: Actor) -> bool:
    return not (has_had_hooks(view, actor) or was_turned_off(view.store, actor))


def _steps(
    view: StoreView, actor: Actor, candidate: Candidate, events: list[Observed], reading: Reading
) -> list[Step]:
    """Return its steps in this project, since the last time that it was dismissed or erased."""
    from recovery.workspace.replay import StepMaker  # Most briefs have no such session.

    after, modified = view.state.unread_until(actor.key), candidate.file.modified

    def is_wanted(prompt: Prompt) -> bool:
        is_recent = (prompt.moment or modified) > after
        return is_recent and reading.is_here(prompt) and not prompt.was_taken_back

    for prompt in (seen for seen in events if isinstance(seen, Prompt)):
        prompt.is_users = prompt.is_users or prompt.is_plan
    maker = StepMaker(view.store, view.settings, actor, modified)
    unread = next((seen.offset for seen in events if not isinstance(seen, Prompt)), 0)
    for earlier in candidate.prompts_that_may_hide(reading, unread):
        maker.learn_from(earlier)
    return [step for turn in maker.turns(_in_order(events), is_wanted) for step in turn]


def _in_order(events: list[Observed]) -> list[Observed]:
    """Put each prompt that was found late, as one from a queue is, where it was typed."""
    moments, latest = {}, 0.0
    for seen in events:
        latest = max(latest, seen.moment or 0)
        is_late = isinstance(seen, Prompt) and seen.was_found_late
        moments[seen] = (seen.moment or latest) if is_late else latest
    return sorted(events, key=moments.__getitem__)
