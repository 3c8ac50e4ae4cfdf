"""The history and archive files as the log says they should be: comparing and rewriting them."""

import os
from collections.abc import Collection, Iterable, Iterator

from recovery.core.events import Event
from recovery.core.fold import BOARD_TYPES, apply
from recovery.core.schema import PromptSent, TaskConcluded, TaskEvent
from recovery.core.state import State
from recovery.core.tasks import CLOSED
from recovery.store import files
from recovery.store.archive import archive_entry, archive_name
from recovery.store.edits import keep_copy
from recovery.store.history import history_entry, history_name
from recovery.store.layout import Store
from recovery.store.reader import Log, type_pattern
from recovery.store.settings import Settings

_STAGED_BYTES = 1_000_000


class Views:
    """Folds events into the text that each adds to a view."""

    def __init__(self) -> None:
        self.state = State()
        self._begun: set[str] = set()

    def entries(self, events: Iterable[Event]) -> Iterator[tuple[str, bytes]]:
        for event in events:
            if entry := archive_entry(event, apply(self.state, event)) or history_entry(event):
                header = "" if entry.name in self._begun else entry.header
                yield entry.name, (header + entry.text).encode()
                self._begun.add(entry.name)


def views_on_disk(store: Store) -> dict[str, int]:
    """Return the size of each history and archive file, by name."""
    return {name: size for name, (size, _) in view_signatures(store).items()}


def view_signatures(store: Store) -> dict[str, list[int]]:
    places = {folder: store.path(folder, "") for folder in ("history", "archive")}
    return {
        f"{folder}/{name}": files.signature(place + name) or [0, 0]
        for folder, place in places.items()
        for name in files.names_in(place)
        if name.endswith(("__PROMPT_HISTORY.md", "__SESSION_COMPLETED.md"))
    }


def views_touched_by(events: Iterable[Event]) -> set[str]:
    return {
        (history_name if event.type == "prompt" else archive_name)(event.at[:10])
        for event in events
        if isinstance(event.payload, PromptSent | TaskConcluded)
        or (isinstance(about := event.payload, TaskEvent) and about.status in CLOSED)
    }


def entries_for(log: Log, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Yield the entries of a few views, without parsing the other days' prompts."""
    days = [os.path.basename(name)[:10].replace("_", "-") for name in names]
    patterns = [f'"at": ?"{day}'.encode() for day in days if day.replace("-", "").isdecimal()]
    if any(name.startswith("archive/") for name in names):
        patterns.append(type_pattern(BOARD_TYPES))
    events = log.matching(b"|".join(patterns)) if patterns else ()
    return (entry for entry in Views().entries(events) if entry[0] in names)


def differing(
    store: Store, entries: Iterable[tuple[str, bytes]], sizes: dict[str, int]
) -> list[str]:
    """Return the views whose first `sizes[name]` bytes are not what the entries make."""
    import hashlib

    expected = {name: hashlib.sha256() for name in sizes}
    for name, text in entries:
        expected.setdefault(name, hashlib.sha256()).update(text)
    return sorted(
        name
        for name, digest in expected.items()
        if hashlib.sha256(files.read(store.path(name), size=sizes.get(name, 0)) or b"").digest()
        != digest.digest()
    )


class Staging:
    """Fresh views in a scratch folder, so that the slow part of a rebuild needs no lock."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.names: set[str] = set()
        self.folder = store.path("cache", f"staging-{files.unique_name()}")

    def __enter__(self) -> "Staging":
        files.make_folder(self.store.path("cache"))
        files.make_folder(self.folder)
        return self

    def __exit__(self, *_: object) -> None:
        import shutil

        shutil.rmtree(self.folder, ignore_errors=True)

    def add(self, entries: Iterable[tuple[str, bytes]]) -> None:
        current, held = "", bytearray()
        for name, text in entries:
            if name != current or len(held) > _STAGED_BYTES:
                self._write(current, held)
                current, held = name, bytearray()
            held += text
        self._write(current, held)

    def is_in_place(self, name: str) -> bool:
        return files.read(self._path(name)) == files.read(self.store.path(name))

    def publish(self, name: str, settings: Settings | None) -> str | None:
        """Put one view in place. With `settings`, text that someone else wrote there is kept."""
        target = self.store.path(name)
        fresh, old = files.read(self._path(name)), files.read(target)
        is_foreign = old and not (fresh or b"").startswith(old)
        kept = (
            keep_copy(self.store, settings, name, old) if settings and old and is_foreign else None
        )
        if fresh is None:
            files.remove(target)
        else:
            files.make_folder(os.path.dirname(target))
            files.move(self._path(name), target)
        return kept

    def _write(self, name: str, content: bytearray) -> None:
        if content:
            self.names.add(name)
            files.append(self._path(name), bytes(content))

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, os.path.basename(name))
