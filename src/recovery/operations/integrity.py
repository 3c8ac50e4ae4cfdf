"""Checking the store with its memory, or a report file; and rebuilding the store."""

from recovery.core.events import GENESIS
from recovery.memory.folders import project_memory
from recovery.memory.journal import check_memory
from recovery.operations.access import StoreAccess
from recovery.store.reader import Log, Progress, find_end
from recovery.workspace.create import create_store
from recovery.workspace.rebuild import Rebuilt, rebuild
from recovery.workspace.verify import Verdict, verify_store


def verify_project(access: StoreAccess, head: str | None, progress: Progress | None) -> Verdict:
    project = access.project()
    if project.bound_id() and project.needs_store():
        advice = "To restore it from the second copy: recover rebuild"
        return Verdict(False, 0, GENESIS, ["The log was deleted."], [advice])
    store = access.store()
    verdict = verify_store(store, head, progress)
    if verdict.problems and not head:
        verdict.notes.append("To restore what can be restored: recover rebuild")
    log = Log(store.log, find_end(store.log), store)
    edited, unreadable = check_memory(project_memory(store), log)
    verdict.problems += edited
    verdict.notes += unreadable
    verdict.ok = not verdict.problems
    return verdict


def verify_report_file(path: str, head: str | None, progress: Progress | None = None) -> Verdict:
    from recovery.audit.check import check_report
    from recovery.operations.audit import opened

    with opened(path) as file:
        return check_report(path, file, head, progress).verdict


def rebuild_project(access: StoreAccess, progress: Progress | None) -> Rebuilt:
    project = access.project()
    restored = create_store(project)[1] if project.has_consent() and project.store() is None else 0
    result = rebuild(access.store(), progress)
    result.restored += restored
    return result
