"""Writing every view again from the log. The slow part holds no lock."""

from dataclasses import field

from recovery.core.fold import replay
from recovery.errors import Busy
from recovery.lean_dataclass import lean_dataclass
from recovery.store.chain import Chain
from recovery.store.layout import Store
from recovery.store.lock import Lock
from recovery.store.mirror import unlike_segments
from recovery.store.reader import Progress
from recovery.store.repair import restore_segments
from recovery.store.segments import log_contains
from recovery.store.set_aside import drop_settled_lines, stray_events
from recovery.store.views import Staging, Views, views_on_disk, views_touched_by
from recovery.workspace.merge_stray import merge_stray_events
from recovery.workspace.transaction import transaction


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
