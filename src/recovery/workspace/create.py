"""Making a store, or bringing a deleted one back from its second copy."""

import os
from contextlib import nullcontext

from recovery.activity import stream
from recovery.core import schema
from recovery.errors import StoreUnusable
from recovery.git import Git
from recovery.store import files
from recovery.store.layout import CONFIG, FOLDER, GITIGNORE, INODE_FILE, ProjectRoot, Store
from recovery.store.lock import Lock
from recovery.store.repair import restore_segments
from recovery.store.segments import segment_numbers
from recovery.store.unfinished import note_restore
from recovery.text import listed
from recovery.workspace.session_work import record_snapshot
from recovery.workspace.transaction import transaction
from recovery.worktree import Worktree

LOG_RESTORED = "The log was deleted; it came back from the second copy."
_MAY_BE_COMMITTED = (f"{FOLDER}/{CONFIG}", f"{FOLDER}/memory/")


def create_store(project: ProjectRoot) -> tuple[Store, int]:
    """Make the store, or restore it. Return it, and how many events were restored."""
    refuse_foreign_store(project)
    if project.shared:
        os.makedirs(os.path.join(project.shared, "log"), 0o700, exist_ok=True)
    # Two hooks can meet a new worktree at the same moment.
    with Lock(os.path.join(project.shared, "lock")) if project.shared else nullcontext():
        store_id = (
            project.bound_id() or next(iter(project.ids_on_disk()), None) or os.urandom(6).hex()
        )
        store = Store(project, store_id)
        os.makedirs(project.path(), exist_ok=True)
        files.save(project.path(".gitignore"), GITIGNORE)
        files.save(project.path(INODE_FILE), project.folder_inode().encode())
        files.make_folder(project.path("log"))
        restored = 0
        with Lock(store.path("lock")):
            files.make_folder(store.log)
            if not segment_numbers(store.log):
                if store.mirror and segment_numbers(store.mirror):
                    note_restore(store)
                restored = restore_segments(store).events
                if not os.path.lexists(store.path(stream.FOLDER)):
                    stream.restore_all(store)
        if store.mirror:
            files.save(os.path.join(store.mirror, "worktree"), os.fsencode(project.root))
        tree_status = Worktree(project.root).status()
        with transaction(store) as workspace:
            if workspace.state.seq == 0:
                workspace.record(schema.StoreCreated(store=store_id))
            if workspace.state.snapshot is None:
                record_snapshot(workspace, tree_status)
        if project.binding and not project.bound_id():
            files.save(project.binding, f"{store_id}\n".encode(), sync=True)
    return store, restored


def missing_store(project: ProjectRoot) -> tuple[str, str]:
    """Return why there is no store here, and the command that makes one."""
    if project.needs_store():
        return "The store will be set up here by the next hook or command.", "recover init"
    if project.has_consent() and project.bound_id():
        return (
            "The store .recovery/ was deleted, but git's folder has a second copy of its log.",
            "recover init",
        )
    return f"recover is not set up in {project.root}.", "recover init"


def refuse_foreign_store(project: ProjectRoot) -> None:
    """Refuse a store with links or tracked private files, which may be a stranger's."""
    project.refuse_links()
    if tracked := tracked_private_files(project):
        raise StoreUnusable(
            f"This repository tracks files that recover keeps private: {listed(tracked, 3)}. "
            f"Remove all but config.toml and memory/ from {FOLDER}/ with git rm, then run: "
            "recover init"
        )


def tracked_private_files(project: ProjectRoot) -> list[str]:
    if project.git_dir is None or not os.path.isdir(project.path()):
        return []
    tracked = Git(project.root, 5).try_ask("ls-files", "-z", "--", FOLDER).split("\0")[:-1]
    return [path for path in tracked if not path.startswith(_MAY_BE_COMMITTED)]
