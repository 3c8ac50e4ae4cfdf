"""Writing every view again from the log. The slow part holds no lock."""

from dataclasses import field

from recovery.core import schema
from recovery.core.events import Event
from recovery.core.fold import replay
from recovery.core.items import KINDS
from recovery.core.tasks import MAY_GO_TO, SIDE
from recovery.errors import Busy
from recovery.lean_dataclass import lean_dataclass
from recovery.store.chain import Chain
from recovery.store.layout import Store
from recovery.store.lock import Lock
from recovery.store.reader import Progress
from recovery.store.repair import restore_segments
from recovery.store.safe_event import redact_event
from recovery.store.segments import log_contains, unlike_segments
from recovery.store.set_aside import drop_settled_lines, stray_events
from recovery.store.views import Staging, Views, views_on_disk, views_touched_by
from recovery.workspace.transaction import transaction
from recovery.workspace.workspace import Workspace

_ID_KEYS = ("task", "parent", "continues", "interrupts", "id")
# These name a delivery or a `seq` of the other chain.
_NOT_CARRIED = (
    "via",
    "request_from",
    "closing_from",
    "prompt_seq",
    "requests",
    "title_from",
    "reason_from",
)


@lean_dataclass()
class Rebuilt:
    events: int = 0
    restored: int = 0
    merged: int = 0
    rewritten: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    fault: str | None = None


def rebuild(store: Store, progress: Progress | None = None) -> Rebuilt:
    """Mend the log from its second copy, merge what diverged, and write the views again."""
    with transaction(store) as workspace:
        pass
    restored = workspace.restored_events
    result = _rebuild_views(store, progress, stop_at_fault=True)
    if result.fault or unlike_segments(store) or stray_events(store, workspace.log):
        restored += restore_segments(store, guard=lambda: Lock(store.path("lock"))).events
        with transaction(store) as workspace:
            strays = stray_events(store, workspace.log)
            workspace.replace_state(replay(workspace.log.events())[0])
            merged = merge_stray_events(workspace, strays)
            workspace.commit()
            drop_settled_lines(store)
        first, result = result, _rebuild_views(store, progress, stop_at_fault=False)
        result.merged, result.kept = merged, first.kept + result.kept
    result.restored = restored
    return result


def _rebuild_views(store: Store, progress: Progress | None, stop_at_fault: bool) -> Rebuilt:
    with transaction(store) as workspace:
        pass
    log, views, chain = workspace.log, Views(), Chain()
    with Staging(store) as staging:
        staging.add(views.entries(chain.checking(log.rows(progress=progress))))
        result = Rebuilt(fault=chain.first_fault())
        if result.fault and stop_at_fault:
            return result
        stale = {
            name
            for name in staging.names | views_on_disk(store).keys()
            if not staging.is_in_place(name)
        }
        with transaction(store) as workspace:
            if log.end.seq and not log_contains(store.log, log.end):
                raise Busy(
                    "The log was rewritten during the rebuild. Run it again: recover rebuild"
                )
            newer = list(workspace.log.events(log.end))
            staging.add(views.entries(newer))
            for name in sorted(stale | views_touched_by(newer)):
                if not staging.is_in_place(name):
                    result.rewritten.append(name)
                    result.kept += filter(None, [staging.publish(name, workspace.settings)])
                    workspace.checkpoint.note_written(store, name)
            workspace.replace_state(views.state)
            result.events = workspace.checkpoint.end.seq
    return result


def merge_stray_events(workspace: Workspace, events: list[Event]) -> int:
    """Record each under its own time. Tasks and items get free ids. Return how many were added."""
    filed = {event.payload.spool for event in workspace.log.matching(b'"spool":')} - {None}
    ids: dict[str, str] = {}
    before = workspace.state.seq
    for stray in events:
        data = {key: value for key, value in stray.data.items() if key not in _NOT_CARRIED}
        _give_id(workspace, stray.payload, ids)
        data |= {key: ids[data[key]] for key in _ID_KEYS if data.get(key) in ids}
        for key in {"order", "tasks"} & data.keys():
            data[key] = [ids.get(str(task_id), task_id) for task_id in data[key]]
        data |= {"closing_from": ""} if stray.type == schema.TaskConcluded.event_type else {}
        event = Event(
            stray.type, stray.at, stray.host, stray.session, data | {"merged": stray.hash}
        )
        if event.payload.spool not in filed and _still_applies(workspace, event.payload):
            workspace.add(redact_event(event, workspace.settings))
    return workspace.state.seq - before


def _give_id(workspace: Workspace, added: schema.Payload, ids: dict[str, str]) -> None:
    """A hand edit that both chains took in has its task or item here already."""
    state = workspace.state
    known = state.sources.get(added.source or "")
    if isinstance(added, schema.TaskAdded):
        above = added.task.rpartition(".")[0]
        parent = SIDE if above == SIDE else ids.get(above, above) or None
        ids[added.task] = known or state.next_task_id(parent)
    elif isinstance(added, schema.ItemAdded) and added.kind in KINDS:
        letter = KINDS[added.kind].letter
        ids[added.id] = known or f"{letter}{state.counters.get(letter, 0) + 1}"


def _still_applies(workspace: Workspace, payload: schema.Payload) -> bool:
    state = workspace.state
    if isinstance(payload, schema.TaskAdded | schema.ItemAdded):
        return payload.source not in state.sources
    if isinstance(payload, schema.TaskMoved):
        return payload.status in MAY_GO_TO.get(state.status_of(payload.task) or "", ())
    return not isinstance(payload, schema.StoreCreated | schema.SnapshotTaken)
