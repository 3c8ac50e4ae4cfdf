"""Rebuilding the store, which is first restored if it was deleted."""

from recovery.operations.access import StoreAccess
from recovery.store.reader import Progress
from recovery.workspace.create import create_store
from recovery.workspace.rebuild import Rebuilt, rebuild


def rebuild_project(access: StoreAccess, progress: Progress | None) -> Rebuilt:
    project = access.project()
    restored = create_store(project)[1] if project.has_consent() and project.store() is None else 0
    result = rebuild(access.store(), progress)
    result.restored += restored
    return result
