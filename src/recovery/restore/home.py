"""The folder that holds one repository's restore points, and the copies' content in it.

It is in the user's data folder, so that no archive of the project has the unredacted copies. A file
in git's folder names it, and moves with the project. A new clone has no such file, and finds the
folder by its path and its commits.
"""

import os
import time
import zlib

from recovery.errors import Refusal
from recovery.jsonio import parse_object
from recovery.quick_start import json_encoder, sha1_hex
from recovery.store import files
from recovery.store.layout import ProjectRoot, read_line
from recovery.store.lock import COMMAND_WAIT, HOOK_WAIT, Lock

POINTER = "points-folder"
OWNER = "owner"
COPYING = "copying"
INHERITED = (
    "this clone has the restore points of an earlier one, which was at the same path and shares "
    "its history. See: recover restore --list"
)
_BLOCK = 4096
_MOST_COMMITS = 100
_GIT_SECONDS = 3
# ASCII escapes keep a name that is no UTF-8.
_to_json = json_encoder(is_compact=False)


class Record:
    """Attributes that are kept in a JSON file. One that is missing or damaged keeps its default."""

    def load(self, path: str) -> bool:
        """Read the file, and return whether it had every attribute."""
        fields = parse_object(files.read(path) or b"") or {}
        names = [name for name, own in vars(self).items() if type(fields.get(name)) is type(own)]
        vars(self).update((name, fields[name]) for name in names)
        return len(names) == len(vars(self))

    def save(self, path: str) -> None:
        save_json(path, vars(self))


class Ledger(Record):
    """How much the folder holds. Writers add to it, and pruning counts afresh."""

    def __init__(self) -> None:
        self.bytes = 0
        self.pruned_at = 0.0
        self.bytes_since_pruning = 0
        self.points_since_pruning = 0
        self.is_announced = False
        # A new clone is known by these: the oldest commit in HEAD's reflog when the folder was
        # made, and the latest ones that were checked out at a scan, which may never be pushed.
        self.first_commit = ""
        self.commits: list[str] = []
        # True from when the folder is copied for a new clone until the user is told.
        self.is_inherited = False
        # The ids of the latest contents that `forget` erased, and that git's index may still have.
        self.erased: list[str] = []
        # The names of the earlier clones' folders that it began as a copy of.
        self.sources: list[str] = []

    def add_commit(self, commit: str | None) -> None:
        if commit and commit not in self.commits:
            self.commits = [*self.commits, commit][-_MOST_COMMITS:]


class Home:
    """As a context manager, it holds the folder's lock and keeps its ledger."""

    def __init__(self, folder: str, wait: float = COMMAND_WAIT) -> None:
        self.folder = folder
        self.ledger = Ledger()
        self._lock = Lock(self.path("lock"), wait)

    def __enter__(self) -> None:
        self._lock.__enter__()
        self.read_ledger()

    def __exit__(self, *_: object) -> None:
        try:
            if vars(self.ledger) != self._as_read:
                self.ledger.save(self.path("ledger.json"))
        finally:
            self._lock.__exit__()

    def read_ledger(self) -> Ledger:
        self.ledger.load(self.path("ledger.json"))
        self._as_read = dict(vars(self.ledger))
        return self.ledger

    def path(self, *parts: str) -> str:
        return os.path.join(self.folder, *parts)

    def count(self, size: int) -> None:
        self.ledger.bytes += on_disk(size)
        self.ledger.bytes_since_pruning += on_disk(size)

    def object_path(self, blob: str) -> str:
        return self.path("objects", blob[:2], blob[2:])

    def add(self, content: bytes) -> str:
        """Store the content as git stores a blob, and return its id."""
        whole = b"blob %d\0%b" % (len(content), content)
        blob = sha1_hex(whole)
        if not files.size_of(self.object_path(blob)):
            packed = zlib.compress(whole, 1)
            files.save(self.object_path(blob), packed)
            self.count(len(packed))
        return blob

    def content(self, blob: str) -> bytes | None:
        """Return the content with that id; None if it is missing or damaged."""
        try:
            whole = zlib.decompress(files.read(self.object_path(blob)) or b"")
        except zlib.error:
            return None
        return whole.partition(b"\0")[2] if sha1_hex(whole) == blob else None


def on_disk(size: int) -> int:
    """Return the room that a file of that size takes."""
    return -(-size // _BLOCK) * _BLOCK


def save_json(path: str, value: object, sync: bool = False) -> int:
    content = _to_json(value).encode()
    files.save(path, content, sync=sync)
    return len(content)


def all_homes_folder() -> str:
    import platformdirs

    return os.path.join(platformdirs.user_data_dir("recover", appauthor=False), "points")


def homes_in(folder: str) -> list[Home]:
    return [Home(os.path.join(folder, name)) for name in files.names_in(folder)]


def old_folder(project: ProjectRoot) -> str:
    """Return where the points of format 1 are, until they are migrated."""
    return os.path.join(project.shared or "", "points")


def trouble_path(project: ProjectRoot) -> str:
    """Return the file that says why the latest try made no point. The user has been told that."""
    return os.path.join(project.shared or "", "points-trouble")


def find_home(project: ProjectRoot) -> str | None:
    """Return the repository's folder, or else the one that an earlier clone left at this path."""
    if named := named_home(project):
        return named
    try:
        return next(iter(left_by_earlier_clones(project)), None)
    except (Refusal, OSError):  # Whose it is cannot be found out.
        return None


def named_home(project: ProjectRoot) -> str | None:
    """Return the folder that the repository names. A copy of a project has none of its own."""
    if project.common_dir is None:
        return None
    # The store's own note of it outlives `rm -rf .git`.
    pointers = (os.path.join(project.shared or "", POINTER), project.path("cache", POINTER))
    named = next(filter(None, map(_named_in, pointers)), None)
    if not named:
        return None
    if not os.path.isdir(named):  # The data folder is elsewhere, as in a container.
        named = os.path.join(all_homes_folder(), os.path.basename(named))
    owner = read_line(os.path.join(named, OWNER))
    if owner is None:
        return None
    if owner == project.common_dir:
        return named
    has_moved = not is_named_by(owner, named)
    return named if has_moved or os.path.samefile(owner, project.common_dir or "") else None


def make_home(project: ProjectRoot) -> str:
    """Return the repository's folder. It is made, or told of the project's move, if need be."""
    pointer = os.path.join(project.shared or "", POINTER)
    named = read_line(pointer)
    if named and read_line(os.path.join(named, OWNER)) == project.common_dir:
        return named
    with Lock(f"{pointer}.lock"):
        folder = named_home(project) or _inherit_home(project) or _new_home(project)
        files.save(os.path.join(folder, OWNER), os.fsencode(project.common_dir or ""))
        files.save(pointer, os.fsencode(folder), sync=True)
        if os.path.isdir(project.path("cache")):
            files.save(project.path("cache", POINTER), os.fsencode(folder))
    return folder


def is_named_by(common_dir: str, folder: str) -> bool:
    """Return whether a repository is there, and has its points in that folder."""
    named = _named_in(os.path.join(common_dir, "recover", POINTER))
    return os.path.basename(named) == os.path.basename(folder)


def left_by_earlier_clones(project: ProjectRoot) -> list[str]:
    """Return the folders of the repositories that were at this path, the latest one's first.

    The path alone proves nothing, since another project may be put there.
    """
    if project.common_dir is None:
        return []
    own = named_home(project)
    homes = [home for home in homes_in(all_homes_folder()) if home.folder != own]
    left_here = [home for home in homes if read_line(home.path(OWNER)) == project.common_dir]
    left_here.sort(key=lambda home: os.path.getmtime(home.path(OWNER)), reverse=True)
    with_copies = (home for home in left_here if files.names_in(home.path("objects")))
    return [home.folder for home in with_copies if _shares_history(project, home.read_ledger())]


def sources_of(home: Home) -> list[str]:
    """Return the folders that it was copied from, as far as they have not aged out."""
    names = (str(name) for name in home.read_ledger().sources if str(name).isalnum())
    return list(filter(os.path.isdir, (os.path.join(all_homes_folder(), one) for one in names)))


def _shares_history(project: ProjectRoot, ledger: Ledger) -> bool:
    from recovery.git import Git  # It is too heavy for every tool's hook.

    listing = os.fsencode("".join(f"{one}\n" for one in (ledger.first_commit, *ledger.commits)))
    kinds = Git(project.root, _GIT_SECONDS).feed(listing, "cat-file", "--batch-check=%(objecttype)")
    return b"commit" in kinds.splitlines()


def _inherit_home(project: ProjectRoot) -> str | None:
    """Return a copy of an earlier clone's folder. That clone may only have been moved aside."""
    earlier = left_by_earlier_clones(project)
    if not earlier:
        return None
    import shutil

    folder = os.path.join(all_homes_folder(), os.urandom(8).hex())
    with (old := Home(earlier[0], HOOK_WAIT)):
        # A copy that is cut short stays inside the old folder, where `forget` removes it.
        copy = Home(old.path(COPYING))
        shutil.rmtree(copy.folder, ignore_errors=True)
        files.make_folder(copy.folder)
        shutil.copytree(old.path("trees"), copy.path("trees"))
        shutil.copytree(old.path("objects"), copy.path("objects"), copy_function=_link_or_copy)
        sources = [*old.ledger.sources, os.path.basename(old.folder)]
        save_json(
            copy.path("ledger.json"), vars(old.ledger) | {"is_inherited": True, "sources": sources}
        )
        files.save(copy.path(OWNER), os.fsencode(project.common_dir or ""))
        os.rename(copy.folder, folder)
    return folder


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        files.save(target, files.read(source) or b"")


def _new_home(project: ProjectRoot) -> str:
    first_move = read_line(os.path.join(project.common_dir or "", "logs", "HEAD")) or ""
    os.makedirs(all_homes_folder(), 0o700, exist_ok=True)
    home = Home(os.path.join(all_homes_folder(), os.urandom(8).hex()))
    with home:
        files.make_folder(home.path("objects"))
        files.make_folder(home.path("trees"))
        home.ledger.pruned_at = time.time()
        home.ledger.first_commit = "".join(first_move.split()[1:2])
    return home.folder


def _named_in(pointer: str) -> str:
    named = read_line(pointer) or ""
    return named if os.path.isabs(named) and os.path.basename(named).isalnum() else ""
