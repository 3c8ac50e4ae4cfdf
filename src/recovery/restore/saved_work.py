"""Which files were committed or stashed in this work tree since a point."""

import os
import re
import time

from recovery.git import Git
from recovery.restore.points import Point
from recovery.store.layout import innermost_project, read_line

# Where git keeps the changes that it stashed by itself, during a rebase or a merge.
_AUTOSTASHES = ("rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH")
# The entries of HEAD's reflog that commit what is in the work tree, as a pull or a reset does not.
_COMMITS_WORK = r"commit|rebase[^:]*\((?:continue|amend)\)|am\b"
_MOST_ENTRIES = "-200"


def saved_since(root: str, point: Point, paths: list[str], deadline: float) -> set[str]:
    """Return every path in those commits and stashes, of the repositories that hold `paths`.

    The path counts, not the content, since a file may have been edited again before its commit.
    """
    saved: set[str] = set()
    for prefix, head in point.heads.items():
        top = os.path.join(root, prefix)
        if os.path.lexists(os.path.join(top, ".git")) and any(p.startswith(prefix) for p in paths):
            git = Git(top, deadline - time.monotonic())
            if commits := _new_commits(git, point, head):
                names = git.require(
                    *("log", "--no-walk", "--format=", "--name-only", "--no-renames", "--root"),
                    *("-m", "--first-parent", "-z", "--no-show-signature", *commits, "--"),
                )
                saved |= {prefix + name.lstrip("\n") for name in names.split("\0")}
    return saved


def _new_commits(git: Git, point: Point, head: str | None) -> list[str]:
    def entries(*selection: str) -> list[list[str]]:
        layout = ("--no-show-signature", "--format=%H%x00%ct%x00%P%x00%gs", _MOST_ENTRIES)
        listing = git.ask("log", *layout, *selection, "--") or ""
        return [line.split("\0") for line in listing.split("\n") if line]

    def is_new(name: str, made: str) -> bool:
        return int(made) >= int(point.moment) and name != head and name not in point.just_made

    moves = entries("--walk-reflogs", "HEAD")
    own = [entry for entry in moves if re.match(_COMMITS_WORK, entry[3])]
    # With no reflog, any new commit of the branch is taken to have been made here.
    commits = [name for name, made, *_ in (own if moves else entries("HEAD")) if is_new(name, made)]
    heads = {head, *(name for name, *_ in moves)}
    for name, made, parents, _ in entries("--walk-reflogs", "refs/stash"):
        base, *others = parents.split()
        if is_new(name, made) and base in heads:
            commits += [name, *others[1:]]  # The third parent holds the untracked files.
    git_dir = innermost_project(git.root).git_dir or ""
    stashed = (read_line(os.path.join(git_dir, name)) for name in _AUTOSTASHES)
    return [*commits, *(name for name in stashed if name and name.isalnum())]
