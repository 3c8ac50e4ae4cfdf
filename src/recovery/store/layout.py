"""Where a repository's work trees and their stores are, and where things are inside a store."""

import os

from recovery.errors import StoreUnusable
from recovery.store import files
from recovery.text import storable

FOLDER = ".recovery"
BOARD = "CURRENT_SESSION_TASKS.md"
BACKLOG = "BACKLOG.md"
CONFIG = "config.toml"
INODE_FILE = "made-here"
# Present while `forget` or a restore is under way. See `store/unfinished.py`.
UNFINISHED = "unfinished.json"
PRIVATE_FOLDERS = ("log", "history", "archive", "spool", "edits", "cache", "activity", "sessions")

# It ignores itself too: untracked and ignored, it survives a branch switch and `git stash -u`.
GITIGNORE = b"*\n!/config.toml\n!/memory/\n!/memory/**\n/memory/**/*.tmp\n"


class ViewEntry:
    """Text to add to a history or archive file, and the header that a new such file starts with."""

    def __init__(self, name: str, header: str, text: str) -> None:
        self.name = name
        self.header = header
        self.text = text


class ProjectRoot:
    """The top of a work tree, whether or not it has a store."""

    def __init__(self, root: str, git_dir: str | None) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = git_dir
        if git_dir and (relative := read_line(os.path.join(git_dir, "commondir"))):
            self.common_dir = os.path.normpath(os.path.join(git_dir, relative))
        # Its presence is the user's consent: a clone cannot bring it along.
        self.shared = self.common_dir and os.path.join(self.common_dir, "recover")
        self.binding = git_dir and os.path.join(git_dir, "recover-store")

    def path(self, *parts: str) -> str:
        return os.path.join(self.root, FOLDER, *parts)

    def way_to(self, place: str) -> str:
        """Return a path from this top to a place that may be outside, with forward slashes."""
        try:
            return os.path.relpath(place, self.root).replace(os.sep, "/")
        except ValueError:  # It is on another drive.
            return place.replace(os.sep, "/")

    def has_consent(self) -> bool:
        return self.shared is not None and os.path.isdir(self.shared)

    def bound_id(self) -> str | None:
        """Return the id of the store that git's private folder ties to this work tree."""
        found = read_line(self.binding) if self.binding else None
        return found if found and found.isalnum() else None

    def branch(self) -> str | None:
        """Return the branch that is checked out, without running git."""
        head = read_line(os.path.join(self.git_dir, "HEAD")) if self.git_dir else None
        _, is_named, name = (head or "").partition("ref: refs/heads/")
        # A repository that keeps its refs in a reftable has this stand-in there.
        return name if is_named and name != ".invalid" else None

    def recent_head(self) -> str | None:
        """Return the branch's commit without running git; None once git has packed its refs."""
        branch = self.branch()
        if branch is None or self.common_dir is None:
            return None
        found = read_line(os.path.join(self.common_dir, "refs", "heads", branch))
        return found if found and found.isalnum() else None

    def ids_on_disk(self) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self.path("log")) if name.isalnum())
        except OSError:
            return []

    def needs_store(self) -> bool:
        """Return whether to make the store: in a new worktree, after `git init` or a lost log."""
        if bound_id := self.bound_id():
            has_lost_log = not os.path.lexists(self.path("log", bound_id))
            return has_lost_log and self.has_consent() and os.path.isfile(self.path(BOARD))
        return self.git_dir is not None and (self.has_consent() or self._was_made_here())

    def is_set_up(self) -> bool:
        """Return whether `init` has been run here, even if the store is missing for now."""
        return self.has_consent() or self.needs_store() or self.store() is not None

    def has_lost_store(self) -> bool:
        """Return whether the store is gone, as after `git clean -x`, and has a second copy."""
        store_id = self.bound_id()
        if store_id is None or self.shared is None or os.path.lexists(self.path("log", store_id)):
            return False
        return os.path.isdir(os.path.join(self.shared, "log", store_id))

    def folder_inode(self) -> str:
        """Return the inode of `.recovery/`, which tells a store made here from a copied one."""
        return str(os.lstat(self.path()).st_ino)

    def _was_made_here(self) -> bool:
        path = self.path(INODE_FILE)
        return os.path.isfile(path) and read_line(path) == self.folder_inode()

    def store(self) -> "Store | None":
        if self.git_dir:
            store_id = self.bound_id() if self.has_consent() else None
        else:
            store_id = next(iter(self.ids_on_disk()), None)
        if store_id is None or not os.path.isdir(self.path("log", store_id)):
            return None
        return Store(self, store_id)

    def refuse_links(self, *more: str) -> None:
        for place in (self.path(), *map(self.path, PRIVATE_FOLDERS), *more):
            if os.path.islink(place):
                raise StoreUnusable(
                    f"{place} is a symbolic link, and the store follows none. "
                    "Remove the link, then run: recover init"
                )


class Store(ProjectRoot):
    """A work tree that has a store, with the paths of its log and that log's second copy."""

    def __init__(self, project: ProjectRoot, store_id: str) -> None:
        vars(self).update(vars(project))
        self.id = store_id
        self.log = self.path("log", store_id)
        self.mirror = self.shared and os.path.join(self.shared, "log", store_id)
        self.refuse_links(self.log)

    def config_path(self) -> str:
        """Return the config's path. A linked worktree with none uses the main worktree's."""
        own = self.path(CONFIG)
        if self.common_dir and self.common_dir != self.git_dir and not os.path.lexists(own):
            return os.path.join(os.path.dirname(self.common_dir), FOLDER, CONFIG)
        return own


def find_project(start: str) -> ProjectRoot:
    """Return the project of a folder. A submodule with no store belongs to the one around it."""
    inner = project = innermost_project(start)
    while project.git_dir and not project.has_consent():
        outer = innermost_project(os.path.dirname(project.root))
        path = relative_to(outer.root, project.root)
        if outer.git_dir is None or path == "." or path not in submodule_paths(outer.root):
            return inner
        project = outer
    return project


def submodule_paths(root: str) -> list[str]:
    """Return the paths that the work tree's `.gitmodules` names."""
    try:
        with open(os.path.join(root, ".gitmodules"), "rb") as file:
            settings = [os.fsdecode(line).partition("=") for line in file.readlines(1_000_000)]
    except OSError:
        return []
    return [value.strip().strip('"/') for key, _, value in settings if key.strip() == "path"]


def innermost_project(start: str) -> ProjectRoot:
    """Return the enclosing git work tree; else the nearest folder with a store, or `start`."""
    start = folder = os.path.realpath(start)
    nearest = None
    while True:
        marker = os.path.join(folder, ".git")
        if os.path.isfile(os.path.join(marker, "HEAD")):
            return ProjectRoot(folder, marker)
        if (pointer := read_line(marker)) and pointer.startswith("gitdir:"):
            return ProjectRoot(folder, os.path.normpath(os.path.join(folder, pointer[7:].strip())))
        if nearest is None and os.path.isdir(os.path.join(folder, FOLDER, "log")):
            nearest = folder
        folder, name = os.path.split(folder)
        if not name:
            return ProjectRoot(nearest or start, None)


def relative_to(root: str, path: str) -> str | None:
    """Return `path` from the top of the work tree, with forward slashes; None if it is outside."""
    prefix = os.path.join(root, "")
    inside = os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(prefix))
    return (path[len(prefix) :].replace(os.sep, "/") or ".") if inside else None


def read_line(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except OSError:
        return None


# Beside a removed work tree's log, once another store has its constraints.
TAKEN_IN = "taken-in"


def worktrees(project: ProjectRoot) -> list[ProjectRoot]:
    """Return every work tree of the repository. `git worktree move` keeps their folders current.

    The main one's folder is empty where it is not known.
    """
    common = project.common_dir
    if common is None:
        return [project]
    found = [project if project.git_dir == common else ProjectRoot(_main_root(common), common)]
    for name in files.names_in(os.path.join(common, "worktrees")):
        git_dir = os.path.join(common, "worktrees", name)
        if git_dir == project.git_dir:
            found.append(project)
        elif marker := read_line(os.path.join(git_dir, "gitdir")):
            root = os.path.dirname(os.path.realpath(os.path.join(git_dir, marker)))
            found.append(ProjectRoot(root, git_dir))
    return found


def worktree_roots(store: Store) -> dict[str, str]:
    """Return each work tree's folder by its store's id."""
    return {store_id: tree.root for tree in worktrees(store) if (store_id := tree.bound_id())}


def other_worktrees(project: ProjectRoot) -> list[ProjectRoot]:
    """Return the repository's other work trees that are where git has them."""
    others = (tree for tree in worktrees(project) if tree is not project and tree.root)
    return [tree for tree in others if os.path.lexists(os.path.join(tree.root, ".git"))]


def stores_beside(project: ProjectRoot) -> list[Store]:
    """Return the usable stores of the repository's other work trees."""
    return list(filter(None, map(usable_store, other_worktrees(project))))


def removed_logs(store: Store) -> list[str]:
    """Return the second copies of removed work trees, until a store has their constraints."""
    copies = os.path.dirname(store.mirror) if store.mirror else ""
    ids = [name for name in files.names_in(copies) if name.isalnum()] if copies else []
    folders = {name: os.path.join(copies, name) for name in ids if name != store.id}
    live = {tree.bound_id() for tree in other_worktrees(store)} if folders else set()
    return [
        folder
        for name, folder in folders.items()
        if name not in live and not os.path.lexists(os.path.join(folder, TAKEN_IN))
    ]


def usable_store(project: ProjectRoot) -> Store | None:
    """Return the store, if it has one that is not refused. That is reported where it is used."""
    try:
        return project.store()
    except StoreUnusable:
        return None


def worktree_name(project: ProjectRoot) -> str:
    """Return git's own name for a linked work tree, which is unique; "main" for the main one."""
    is_linked = project.git_dir and project.git_dir != project.common_dir
    name = storable(os.path.basename(project.git_dir or ""))
    return ("./main" if name == "main" else name) if is_linked else "main"


def _main_root(common: str) -> str:
    if os.path.basename(common) == ".git":
        return os.path.dirname(common)
    # A git folder that is kept apart from its main work tree does not say where that is.
    store_id = ProjectRoot("", common).bound_id()
    noted = store_id and read_line(os.path.join(common, "recover", "log", store_id, "worktree"))
    return noted or ""
