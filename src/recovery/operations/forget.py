"""Erasing from everything that recover wrote: each worktree's store, memory and second copies."""

import os

from recovery.memory.erase import erase_from_memory
from recovery.memory.folders import MemoryFolder, global_memory, project_memory
from recovery.restore.erase import erase_from_points
from recovery.restore.home import Home, left_by_earlier_clones, sources_of, trouble_path
from recovery.restore.trees import home_of
from recovery.store import files
from recovery.store.kept_files import GONE, KEPT, STASHED
from recovery.store.layout import ProjectRoot, Store, innermost_project, relative_to
from recovery.text import storable
from recovery.workspace.erase_store import erase_from_removed
from recovery.workspace.eraser import Erased, Eraser
from recovery.workspace.forget import Reach, erase_from_stores, noting_miss, other_stores


def forget(store: Store, eraser: Eraser) -> Erased:
    """Erase, and name in `missed` each place that may still hold the text."""
    result, reach = Erased(), other_stores(store) if eraser.seqs is None else Reach()
    if eraser.seqs is None:
        for project in _with_those_around(store):
            with noting_miss(f"The restore points of {project.root}", result):
                _erase_copies(project, eraser, result)
    for copy in reach.copies:
        with noting_miss(copy, result):
            erase_from_removed(copy, eraser, result)
    result.missed += [
        f"The worktree {root} is not there. If it was moved, run `git worktree repair` in it; "
        "if it was deleted, `git worktree prune`. Then run this again."
        for root in reach.not_found
    ]
    in_memory = Erased()
    if eraser.seqs is None or eraser.record:
        for folder in _memory_folders([store, *reach.stores], reach.copies):
            with noting_miss(folder.folder, in_memory):
                erase_from_memory(folder, eraser, in_memory)
    result.add(in_memory)
    # The stores come last, since only they have a next writer to finish the job after a kill.
    result.add(erase_from_stores(store, reach.stores, eraser, bool(in_memory.files)))
    result.missed = [storable(eraser.in_text(text)) for text in result.missed]
    for paths in (result.files, result.unreadable, result.followed):
        paths[:] = [
            storable(relative_to(store.root, path) or path) for path in dict.fromkeys(paths)
        ]
    return result


def _erase_copies(project: ProjectRoot, eraser: Eraser, result: Erased) -> None:
    own = home_of(project)
    folders = [own.folder, *sources_of(own)] if own else []
    for folder in dict.fromkeys([*folders, *left_by_earlier_clones(project)]):
        with (home := Home(folder)):
            erase_from_points(home, eraser, result)
    if project.git_dir:
        files.remove(trouble_path(project))  # It may name a file.


def _with_those_around(project: ProjectRoot) -> list[ProjectRoot]:
    """Return it, and each project of which it is a submodule: their points hold its files too."""
    outer = innermost_project(os.path.dirname(project.root))
    is_inside = outer.git_dir and outer.root != project.root
    return [project, *(_with_those_around(outer) if is_inside else ())]


def _memory_folders(stores: list[Store], copies: list[str]) -> list[MemoryFolder]:
    """Return the user's memory, each project's, and the copies kept against `git clean`."""
    mirrors = [*filter(None, (store.mirror for store in stores)), *copies]
    kept = [
        MemoryFolder(
            os.path.join(mirror, name, "memory"), os.path.join(mirror, "lock"), is_global=True
        )
        for mirror in mirrors
        for name in (KEPT, GONE, STASHED)
    ]
    return [global_memory(), *map(project_memory, stores), *kept]
