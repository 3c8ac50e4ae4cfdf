"""Where each of a repository's stores is now, by git's own record of its worktrees."""

import os

from recovery.store import files
from recovery.store.layout import ProjectRoot, Store, read_line


def worktree_roots(store: Store) -> dict[str, str]:
    """Return each work tree's folder by its store's id. `git worktree move` keeps these current."""
    common = store.common_dir
    if common is None:
        return {}
    roots = {common: os.path.dirname(common)} if os.path.basename(common) == ".git" else {}
    for name in files.names_in(os.path.join(common, "worktrees")):
        git_dir = os.path.join(common, "worktrees", name)
        if marker := read_line(os.path.join(git_dir, "gitdir")):
            roots[git_dir] = os.path.dirname(os.path.realpath(os.path.join(git_dir, marker)))
    found = {ProjectRoot(root, git_dir).bound_id(): root for git_dir, root in roots.items()}
    # A git folder that is kept apart from its main work tree does not say where that is.
    if (main := ProjectRoot("", common).bound_id()) and main not in found:
        found[main] = read_line(os.path.join(common, "recover", "log", main, "worktree")) or ""
    return {store_id: root for store_id, root in found.items() if store_id}
