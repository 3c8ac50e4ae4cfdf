"""Checking the store with its memory, or a report file."""

from recovery.memory.places import project_memory
from recovery.memory.upkeep import check_memory
from recovery.operations.user_files import read_file
from recovery.store.layout import Store
from recovery.store.reader import Log, Progress, find_end
from recovery.workspace.verify import Verdict, verify_store

_LARGEST_REPORT = 1_000_000_000


def verify_project(store: Store, head: str | None, progress: Progress | None) -> Verdict:
    verdict = verify_store(store, head, progress)
    if verdict.problems and not head:
        verdict.notes.append("To restore what can be restored: recover rebuild")
    log = Log(store.log, find_end(store.log), store)
    edited, unreadable = check_memory(project_memory(store), log)
    verdict.problems += edited
    verdict.notes += unreadable
    verdict.ok = not verdict.problems
    return verdict


def verify_report_file(path: str, head: str | None) -> Verdict:
    from recovery.audit.check import verify_report

    return verify_report(path, read_file(path, _LARGEST_REPORT), head)
