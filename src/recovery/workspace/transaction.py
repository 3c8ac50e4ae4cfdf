"""A full transaction: lock, take in what is pending, let the caller record, commit, unlock."""

from collections.abc import Iterator
from contextlib import contextmanager

from recovery.core.actor import NOBODY, Actor
from recovery.errors import Busy, describe
from recovery.jsonio import Json
from recovery.store.layout import Store
from recovery.store.lock import COMMAND_WAIT, Lock
from recovery.store.unfinished import note_finished, unfinished_job
from recovery.workspace.commit import Transaction
from recovery.workspace.eraser import Eraser
from recovery.workspace.view import StoreView, read_without_lock

_READER_WAIT = 2.0


@contextmanager
def transaction(
    store: Store, actor: Actor = NOBODY, editor: Actor | None = None, wait: float = COMMAND_WAIT
) -> Iterator[Transaction]:
    """Lock the store and yield a workspace. What is recorded counts whole or not at all."""
    with Lock(store.path("lock"), wait):
        workspace = Transaction(store, actor, editor or actor)
        workspace.apply_pending()
        if (job := unfinished_job(store)) is not None:
            _finish(workspace, job)
        before = workspace.checkpoint.end.seq
        yield workspace
        try:
            workspace.commit()
        except OSError as error:
            if workspace.checkpoint.end.seq == before:
                raise
            workspace.faults.append(
                f"That is recorded, but not every file could be updated. {describe(error)}"
            )


def _finish(workspace: Transaction, job: Json) -> None:
    """Do the rest of a `forget` or a restore."""
    if isinstance(eraser := job.get("erase"), dict):
        from recovery.workspace.erase_store import erase_from_store

        erase_from_store(workspace, Eraser.from_json(eraser), bool(job.get("memory_changed")))
    else:
        workspace.rewrite_views(keep_copies=True)
        workspace.commit()
        note_finished(workspace.store)


def read(store: Store, actor: Actor = NOBODY) -> StoreView:
    """Return a view of the store, after applying pending edits if it can be written."""
    try:
        with transaction(store, actor, wait=_READER_WAIT) as workspace:
            pass
    except (Busy, OSError) as error:
        view = read_without_lock(store)
        view.messages.append(f"Recent edits and spooled prompts may be missing. {describe(error)}")
        return view
    return workspace.view()
