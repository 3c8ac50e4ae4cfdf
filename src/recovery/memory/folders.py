"""Where memory is kept: in the project, and in the user's own folder."""

import os

from recovery.decoding import decode, wide_encoding
from recovery.errors import Refusal
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.kept_files import STASHED
from recovery.store.layout import Store
from recovery.store.lock import Lock

JOURNALS = {"decision": "decisions", "failure": "failures", "idea": "ideas"}
_MERGE_RULES = b"*.jsonl merge=union\nfacts/*.md merge=union\n"


@lean_dataclass(frozen=True)
class MemoryFolder:
    """A folder of journals and facts: the project's, or the user's own."""

    folder: str
    lock_path: str
    is_global: bool = False
    # Where the copies of its stashed files are. To write one of those would make the pop fail.
    stashed: str | None = None

    @property
    def scope(self) -> str:
        return "global" if self.is_global else "project"

    def path(self, *parts: str) -> str:
        return os.path.join(self.folder, *parts)

    def label(self, name: str) -> str:
        return self.path(name) if self.is_global else f".recovery/memory/{name}"

    def names(self, *parts: str) -> list[str]:
        return [] if self._link_on_the_way(*parts) else files.names_in(self.path(*parts))

    def journal_files(self, kind: str) -> list[str]:
        """Return the first file, then the monthly ones in order."""
        stem = JOURNALS[kind]
        names = [name for name in self.names() if name.endswith(".jsonl")]
        monthly = [
            n
            for n in names
            if n.startswith(f"{stem}-") and n[len(stem) : -6].replace("-", "").isdecimal()
        ]
        return [name for name in names if name == f"{stem}.jsonl"] + monthly

    def is_stashed(self, name: str) -> bool:
        return self.stashed is not None and os.path.lexists(os.path.join(self.stashed, name))

    def writing(self, *parts: str) -> Lock:
        """Make the folder ready, and return the lock to write under."""
        if link := self._link_on_the_way(*parts):
            raise Refusal(
                f"{link} is a symbolic link, and the store follows none. Replace it with a folder."
            )
        os.makedirs(self.path(*parts), exist_ok=True)
        has_rules = os.path.lexists(self.path(".gitattributes")) or self.is_stashed(
            ".gitattributes"
        )
        if not (self.is_global or has_rules):
            files.save(self.path(".gitattributes"), _MERGE_RULES, mode=files.SHARED)
        return Lock(self.lock_path)

    def file(self, *parts: str) -> str:
        """Return a file's path.

        In the user's own folder links are followed, for dotfile managers.
        """
        return os.path.realpath(self.path(*parts)) if self.is_global else self.path(*parts)

    def append_line(self, name: str, line: str, header: str) -> None:
        """Append a line with the file's own line ends. A new file gets `header` first."""
        path = self.file(name)
        content = files.read(path) or b""
        if wide := wide_encoding(content):
            raise Refusal(f"{self.label(name)} is {wide}, so nothing was added. Save it as UTF-8.")
        opening = header if not content else "" if content.endswith(b"\n") else "\n"
        text = f"{opening}{line}\n".replace("\n", "\r\n" if b"\r\n" in content[:4096] else "\n")
        files.append(
            path, text.encode(), sync=True, mode=files.PRIVATE if self.is_global else files.SHARED
        )

    def _link_on_the_way(self, *parts: str) -> str | None:
        folders = () if self.is_global else (self.folder, self.path(*parts))
        return next(filter(os.path.islink, folders), None)


def project_memory(store: Store) -> MemoryFolder:
    stashed = store.mirror and os.path.join(store.mirror, STASHED, "memory")
    return MemoryFolder(store.path("memory"), store.path("lock"), stashed=stashed)


def global_memory() -> MemoryFolder:
    """Set by the environment or the user's own config, never by a project's."""
    import platformdirs

    folder = os.environ.get("RECOVER_GLOBAL_MEMORY") or _configured_folder(
        os.path.join(platformdirs.user_config_dir("recover", appauthor=False), "config.toml")
    )
    folder = os.path.expanduser(
        folder or os.path.join(platformdirs.user_data_dir("recover", appauthor=False), "memory")
    )
    return MemoryFolder(folder, os.path.join(folder, ".recover.lock"), is_global=True)


def every_memory(store: Store | None) -> list[MemoryFolder]:
    own = [project_memory(store)] if store else []
    stashed = [MemoryFolder(one.stashed, one.lock_path) for one in own if one.stashed]
    return [global_memory(), *stashed, *own]


def _configured_folder(path: str) -> str | None:
    raw = files.read(os.path.realpath(path))
    if raw is None:
        return None
    import tomllib

    try:
        folder = tomllib.loads(decode(raw)).get("global_memory")
    except (tomllib.TOMLDecodeError, Refusal) as error:
        raise Refusal(f"{path} cannot be used: {error}. Correct that file.") from error
    if not isinstance(folder, str | None):
        raise Refusal(f"{path} cannot be used: global_memory must be a path in quotes.")
    return folder
