"""The note by which the next writer finishes a `forget` or a restore that was killed."""

from recovery.jsonio import Json, compact, parse_object
from recovery.store import files
from recovery.store.layout import UNFINISHED, Store


def note_erasure(store: Store, eraser: Json, memory_changed: bool) -> None:
    """Save what is to be erased. The note holds that text, until the job removes it."""
    job = {"erase": eraser, "memory_changed": memory_changed}
    files.save(store.path(UNFINISHED), compact(job).encode(), sync=True)


def note_restore(store: Store, has_erasure: bool = False) -> None:
    """Have the views written again. After an erasure, no copy of their old text is kept."""
    if "erase" not in (unfinished_job(store) or {}):
        job: Json = {"erase": {}} if has_erasure else {}
        files.save(store.path(UNFINISHED), compact(job).encode(), sync=True)


def unfinished_job(store: Store) -> Json | None:
    content = files.read(store.path(UNFINISHED))
    return None if content is None else parse_object(content) or {}


def note_finished(store: Store) -> None:
    files.remove(store.path(UNFINISHED))
