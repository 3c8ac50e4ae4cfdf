"""Working out every change to hosts' config first, so that a refusal changes no byte."""

import difflib
import os
import re
import stat
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from recovery.errors import Refusal
from recovery.git import Git
from recovery.hosts.wiring import ConfigFile, MarkedBlock, OwnFile
from recovery.install.jsonc import Unparsable
from recovery.install.merge import (
    block_lines,
    has_our_entries,
    receipt_for,
    with_our_entries,
    without_block,
    without_our_entries,
)
from recovery.install.receipts import Receipt, Receipts
from recovery.install.targets import Target, read_config
from recovery.jsonio import parse_object
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.layout import ProjectRoot, relative_to

_GIT_SECONDS = 5
_EXCLUDE_MARKERS = ("# recover:begin", "# recover:end")


@lean_dataclass()
class Change:
    path: str
    before: str | None
    after: str | None

    @property
    def verb(self) -> str:
        return "created" if self.before is None else "removed" if self.after is None else "changed"

    def diff(self, name: str) -> str:
        old, new = ((text or "").splitlines() for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(old, new, name, name, lineterm="", n=2))


def _check_writable(path: str) -> None:
    place = os.path.realpath(path)
    while not os.path.exists(place):
        place = os.path.dirname(place)
    is_blocked = place != os.path.realpath(path) and not os.path.isdir(place)
    if is_blocked or not os.access(place, os.W_OK):
        raise Refusal(
            f"{place} is {'not a folder' if is_blocked else 'not writable'}, "
            "so no config was changed. Correct that, then try again."
        )


def _write(change: Change) -> None:
    """Write or remove the file, through links, keeping its mode, owner and hard links."""
    path = os.path.realpath(change.path)
    if change.after is None:
        files.remove(path)
        return
    content = change.after.encode("utf-8", "surrogateescape")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    status = os.stat(path) if change.before is not None else None
    staged = files.stage(path, content, sync=True, mode=files.PRIVATE if status else files.SHARED)
    fresh = os.stat(staged)
    if status and (
        status.st_nlink > 1 or (status.st_uid, status.st_gid) != (fresh.st_uid, fresh.st_gid)
    ):
        with open(path, "r+b") as file:
            file.write(content)
            file.truncate()
        files.remove(staged)
        return
    if status:
        os.chmod(staged, stat.S_IMODE(status.st_mode))
    files.move(staged, path)


class Plan:
    """The changes to hosts' config files, gathered before any is written."""

    def __init__(self, project: ProjectRoot) -> None:
        self.project = project
        self.warnings: list[str] = []
        self._changes: dict[str, Change] = {}
        self._receipts = {is_user: Receipts(project, is_user) for is_user in (False, True)}
        self._discarded: list[tuple[bool, str]] = []
        # Whether each file that the plan deals with is one to keep from git, by its name.
        self._hiding: dict[str, bool] = {}

    @property
    def changes(self) -> list[Change]:
        return [change for change in self._changes.values() if change.before != change.after]

    def changes_by_name(self) -> dict[str, Change]:
        return {self.name_of(change.path): change for change in self.changes}

    def name_of(self, path: str) -> str:
        return relative_to(self.project.root, path) or path

    def text_of(self, path: str) -> str:
        """Return a file's text as the plan would leave it."""
        return self._change(path).after or ""

    def written(self) -> list[str]:
        """Return the names of the project's files that `init` has edited, or will."""
        return self._receipts[False].names()

    def hidden(self) -> list[str]:
        """Return the names of the wiring that is for this machine only, once the plan is done."""
        planned = {name for name, is_hidden in self._hiding.items() if is_hidden}
        return sorted(planned | self._excluded(is_planned=True))

    def no_longer_hidden(self) -> set[str]:
        wired = self._hiding.keys() & self.written()
        return (wired | self._excluded(is_planned=False)).difference(self.hidden())

    def set_block(self, block: MarkedBlock, goes_last: bool = False) -> None:
        """Plan a block's new text, or with no text its removal."""
        if not block.text:
            self._take_out(block, False)
            return
        change = self._change(block.path)
        if goes_last and change.after:
            change.after = without_block(block, change.after)
        self._put(block, False)

    def install(self, target: Target, scope: str) -> None:
        if scope == "user" and not target.has_user_scope:
            raise Refusal(
                f"{target.name} has no user scope. Wire it in each project: "
                f"recover init --host {target.name}"
            )
        if old := target.client_too_old(self.project.root):
            self.warnings.append(f"{old.text} {old.fix}")
        if scope == "project" and target.hooks_too_new(scope, self.project.root):
            self.warnings.append(
                f"The {target.host.title} on PATH is so old that it will ignore the project's "
                f"file. Upgrade it, or run: recover init --scope local --host {target.name}"
            )
        for file in target.files_for_client(scope, self.project.root):
            receipt = self._put(file, scope == "user")
            if scope == "user" or isinstance(file, MarkedBlock):
                continue
            is_private = scope == "local" and (not receipt.existed or ".local." in file.path)
            is_tracked = is_tracked_by_git(self.project, file.path)
            self._exclude(file.path, is_private and not is_tracked)
            may_be_committed = self.project.git_dir and (is_tracked or not is_private)
            if scope == "local" and may_be_committed and not file.path.endswith(".md"):
                self.warnings.append(
                    f"{self.name_of(file.path)} now holds a path of this machine. "
                    f"Before you commit it: recover init --scope project --host {target.name}"
                )

    def uninstall(self, target: Target, scope: str, keep: set[str]) -> None:
        """Plan the removal of a target's entries, but for the files in `keep`."""
        for file in target.files(scope, self.project.root):
            if file.path in keep:
                continue
            self._take_out(file, scope == "user")
            if scope != "user" and not self._is_in_another_worktree(file.path):
                self._exclude(file.path, False)

    def restore_committed(self, target: Target) -> bool:
        """Put back the project-scope hooks that HEAD has, and return whether it has any."""
        wanted, is_committed = target.files("project", self.project.root), False
        for file in wanted:
            name = self.name_of(file.path)
            committed = Git(self.project.root, _GIT_SECONDS).try_ask(
                "cat-file", "--filters", f"HEAD:{name}"
            )
            is_committed = is_committed or (file is wanted[0] and "--via project" in committed)
            if is_committed and has_our_entries(file, committed):
                change = self._change(file.path)
                had = change.before or ""
                theirs = (without_our_entries(file, text, Receipt()) for text in (had, committed))
                is_same = not had or len(set(theirs)) == 1
                change.after = committed if is_same else with_our_entries(file, had)
        return is_committed

    def check_writable(self) -> None:
        for change in self.changes:
            _check_writable(change.path)

    def apply(self) -> None:
        self.check_writable()
        # Receipts first: one too many is harmless, and one too few spoils the uninstall.
        for receipts in self._receipts.values():
            receipts.save()
        for change in self.changes:
            _write(change)
        folders = set()
        for is_user, path in self._discarded:
            folders.update(self._receipts[is_user].discard(path))
        for folder in sorted(folders, key=len, reverse=True):
            with suppress(OSError):  # It stays if anything else has come to live there.
                os.rmdir(folder)
        for receipts in self._receipts.values():
            receipts.save()

    def _change(self, path: str) -> Change:
        if path not in self._changes:
            text = read_config(path)
            self._changes[path] = Change(path, text, text)
        return self._changes[path]

    def _put(self, file: ConfigFile, is_user: bool) -> Receipt:
        try:
            change, receipts = self._change(file.path), self._receipts[is_user]
            if isinstance(file, OwnFile) and os.path.islink(file.path):
                raise Unparsable("it is a symbolic link, which hosts skip")
            if change.after is None or not has_our_entries(file, change.after):
                receipts.keep(file.path, receipt_for(file, change.after))
            elif receipts.has(file.path):
                receipts.add_empty(file.path, receipt_for(file, change.after).empty)
            change.after = with_our_entries(file, change.after)
        except Unparsable as error:
            raise self._refusal(file.path, error) from error
        if file.path.endswith(".json") and parse_object(change.after.lstrip("\ufeff")) is None:
            self.warnings.append(
                f"{self.name_of(file.path)} has comments or trailing commas. They were kept, "
                "but some hosts ignore such a file."
            )
        return receipts.get(file.path)

    def _take_out(self, file: ConfigFile, is_user: bool) -> None:
        try:
            change = self._change(file.path)
            if change.after is not None and has_our_entries(file, change.after):
                change.after = without_our_entries(
                    file, change.after, self._receipts[is_user].get(file.path)
                )
                if change.after and has_our_entries(file, change.after):
                    self.warnings.append(
                        f"{self.name_of(file.path)} still has a call to recover that you "
                        "wrote or changed. Remove that by hand."
                    )
        except Unparsable as error:
            if file.path in self._changes or self._receipts[is_user].has(file.path):
                raise self._refusal(file.path, error) from error
        self._discarded.append((is_user, file.path))

    def _exclude(self, path: str, is_excluded: bool) -> None:
        """Put a file that holds this machine's paths on git's exclude list, or take it off."""
        self._hiding[self.name_of(path)] = is_excluded
        if (block := self._exclude_block) is None:
            return
        old = set(block_lines(block, self.text_of(block.path)))
        line = "/" + re.sub(r"([\[\]*?])", r"\\\1", self.name_of(path))
        new = old | {line} if is_excluded else old - {line}
        if new != old:
            self.set_block(replace(block, text="".join(f"{entry}\n" for entry in sorted(new))))

    @property
    def _exclude_block(self) -> MarkedBlock | None:
        if self.project.common_dir is None:
            return None
        path = os.path.join(self.project.common_dir, "info", "exclude")
        return MarkedBlock(path, "", _EXCLUDE_MARKERS)

    def _excluded(self, is_planned: bool) -> set[str]:
        if (block := self._exclude_block) is None:
            return set()
        change = self._change(block.path)
        text = change.after if is_planned else change.before
        return {line.removeprefix("/") for line in block_lines(block, text or "") if line}

    def _is_in_another_worktree(self, path: str) -> bool:
        """Return whether another worktree has that file. They all share one exclude list."""
        return any(os.path.exists(os.path.join(root, self.name_of(path))) for root in self._others)

    @cached_property
    def _others(self) -> list[str]:
        listing = Git(self.project.root, _GIT_SECONDS).try_ask("worktree", "list", "--porcelain")
        roots = map(os.path.realpath, re.findall(r"(?m)^worktree (.*)", listing))
        return [root for root in roots if root != self.project.root]

    def _refusal(self, path: str, cause: Unparsable) -> Refusal:
        return Refusal(
            f"{self.name_of(path)} cannot be edited safely: {cause}. Nothing was changed. "
            "Correct that file, then try again."
        )


def is_tracked_by_git(project: ProjectRoot, path: str) -> bool:
    return project.git_dir is not None and bool(
        Git(project.root, _GIT_SECONDS).try_ask("ls-files", "--", path)
    )
