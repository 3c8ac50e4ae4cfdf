"""Erasing from everything that recover wrote: each worktree's store, memory and second copies."""

from recovery.memory.erase import erase_from_memory
from recovery.memory.folders import every_memory
from recovery.store.layout import Store, relative_to
from recovery.text import storable
from recovery.workspace.eraser import Erased, Eraser
from recovery.workspace.forget import erase_from_removed, erase_from_store, stores_reached


def forget(store: Store, eraser: Eraser) -> Erased:
    result = Erased()
    live, removed = stores_reached(store, eraser)
    for reached in live:
        if eraser.seqs is None or eraser.record:
            for place in every_memory(reached):
                erase_from_memory(place, eraser, result)
        erase_from_store(reached, eraser, result)
    for folder in removed:
        erase_from_removed(folder, eraser, result)
    for paths in (result.files, result.unreadable):
        paths[:] = [
            storable(relative_to(store.root, path) or path) for path in dict.fromkeys(paths)
        ]
    return result
