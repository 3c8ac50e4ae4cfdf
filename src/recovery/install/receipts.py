"""How each file was before `init`, kept so that `uninstall` can restore it byte for byte."""

import os
from dataclasses import asdict, field, replace

import platformdirs

from recovery.hosts.wiring import json_text
from recovery.jsonio import parse_object
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.layout import ProjectRoot, relative_to


@lean_dataclass()
class Receipt:
    """How a file was before we came. The defaults serve where no receipt was kept."""

    # Its whole text if that was blank; None if there was no file.
    blank: str | None = None
    existed: bool = False
    folders_made: list[str] = field(default_factory=list)
    # The text of each container that was there but empty, by its keys.
    empty: dict[str, str] = field(default_factory=dict)
    # The keys and entries that we would have added, had they not been there.
    had: list[str] = field(default_factory=list)


class Receipts:
    """One project's or user's receipts.

    Kept outside the work tree where there is git, so that `git clean` spares them.
    """

    def __init__(self, project: ProjectRoot, is_user: bool) -> None:
        self._base = os.path.expanduser("~") if is_user else project.root
        folder = (
            platformdirs.user_data_dir("recover", appauthor=False)
            if is_user
            else project.git_dir or project.path()
        )
        self._path = os.path.join(folder, "recover-receipts.json")
        self._saved = parse_object(files.read(self._path) or b"") or {}
        self._now = dict(self._saved)

    def has(self, path: str) -> bool:
        return self._key(path) in self._now

    def names(self) -> list[str]:
        return sorted(self._now)

    def get(self, path: str) -> Receipt:
        try:
            return Receipt(**self._now.get(self._key(path), {}))
        except TypeError:
            return Receipt()

    def keep(self, path: str, receipt: Receipt) -> None:
        folder = os.path.dirname(path)
        while not os.path.lexists(folder):
            receipt.folders_made.append(self._key(folder))
            folder = os.path.dirname(folder)
        self._now[self._key(path)] = asdict(receipt)

    def add_empty(self, path: str, empty: dict[str, str]) -> None:
        """Note more containers that were empty, when a later release comes to use them."""
        receipt = self.get(path)
        self._now[self._key(path)] = asdict(replace(receipt, empty=empty | receipt.empty))

    def discard(self, path: str) -> list[str]:
        """Forget a receipt, and return the folders that were made for its file."""
        folders = [os.path.join(self._base, folder) for folder in self.get(path).folders_made]
        self._now.pop(self._key(path), None)
        return folders

    def save(self) -> None:
        if self._now != self._saved and self._now:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            files.save(self._path, json_text(self._now).encode(errors="backslashreplace"))
        elif self._now != self._saved:
            files.remove(self._path)
        self._saved = dict(self._now)

    def _key(self, path: str) -> str:
        return relative_to(self._base, path) or path
