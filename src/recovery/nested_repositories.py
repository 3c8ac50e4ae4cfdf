"""Telling, without running git, which folders of a work tree have a `.git` of their own."""

import os

# Set while git runs its own hooks; they would point our questions at another index or tree.
GIT_REDIRECTS = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"),
)


def is_repository(root: str, path: str) -> bool:
    place = os.path.join(root, path)
    return os.path.lexists(os.path.join(place, ".git")) and not os.path.islink(place)


def submodule_of(root: str, path: str) -> str | None:
    """Return the outermost submodule or nested repository that holds the path."""
    parts = path.split("/")
    folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
    return next((folder for folder in folders if is_repository(root, folder)), None)


def is_linked_worktree(root: str, path: str) -> bool:
    try:
        with open(os.path.join(root, path, ".git"), "rb") as file:
            return file.read(4096).replace(b"\\", b"/").split(b"/")[-2:-1] == [b"worktrees"]
    except OSError:
        return False
