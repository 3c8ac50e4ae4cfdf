"""The open work of every project on this machine. No project is written to."""

import os
from contextlib import suppress
from dataclasses import dataclass, field

from recovery import clock
from recovery.brief.ageing import recent_work
from recovery.brief.model import Observed
from recovery.core.actor import NOBODY
from recovery.core.json_output import task_json
from recovery.core.tasks import BLOCKED, PLANNING
from recovery.errors import Refusal, describe
from recovery.jsonio import Json
from recovery.operations.access import StoreAccess
from recovery.store.layout import Store, innermost_project, stores_beside, usable_store
from recovery.store.project_list import drop_projects, listed_projects, remember_project
from recovery.text import storable
from recovery.workspace.display import for_display
from recovery.workspace.view import read_without_lock


@dataclass(frozen=True)
class OpenProject:
    """`cut_off` are the recent sessions whose last turn has no answer."""

    path: str
    branch: str | None
    updated: str
    task: Json | None
    open_tasks: int
    blockers: list[Json]
    cut_off: list[Observed]


@dataclass
class Projects:
    with_open_work: list[OpenProject] = field(default_factory=list)
    idle: int = 0


def all_projects(access: StoreAccess, now: float) -> Projects:
    """Return those with open work, newest first. One that is gone is named, and left out."""
    result = Projects()
    for store in _stores(access):
        try:
            found = _open_work(store, now)
        except (Refusal, OSError) as error:
            access.warn(f"{store.root} cannot be read. {describe(error)}")
            continue
        result.with_open_work += [found] if found else []
        result.idle += found is None
    result.with_open_work.sort(key=lambda project: -clock.epoch(project.updated))
    return result


def _stores(access: StoreAccess) -> list[Store]:
    with suppress(OSError):  # The current folder may be gone.
        if here := usable_store(access.project()):
            remember_project(here.root)
    stores: dict[str, Store] = {}
    gone = []
    for root in listed_projects():
        project = innermost_project(root)
        if project.root == os.path.realpath(root) and (store := usable_store(project)):
            stores |= {one.root: one for one in (store, *stores_beside(store))}
        elif os.path.isdir(root) and project.has_consent():
            access.warn(f"{root} has lost its store. To bring it back, run there: recover init")
        elif os.path.isdir(os.path.dirname(root)):
            gone.append(root)
            access.warn(f"{root} was moved or removed. A session in its new place lists it again.")
        else:  # It may be on a disk that is not mounted.
            access.warn(f"{root} cannot be reached now.")
    drop_projects(gone)
    return list(stores.values())


def _open_work(store: Store, now: float) -> OpenProject | None:
    view = for_display(read_without_lock(store), lambda _: None)
    state = view.state
    cut_off = [
        session
        for session in recent_work(view, NOBODY, now, None, 0).observed
        if session.ended != "answered"
    ]
    if not (state.tasks or cut_off):
        return None
    planned = (task for task in state.with_status(PLANNING) if not task.is_todo)
    task = state.current_task(NOBODY) or next(planned, None)
    times = filter(None, (state.updated, *(session.last_at for session in state.sessions.values())))
    branch = store.branch()
    return OpenProject(
        path=storable(store.root),
        branch=branch and view.settings.redact(storable(branch)),
        updated=max(times, key=clock.epoch),
        task=task_json(task) if task else None,
        open_tasks=len(state.tasks),
        blockers=list(map(task_json, state.with_status(BLOCKED))),
        cut_off=cut_off,
    )
