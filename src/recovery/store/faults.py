"""What went wrong in hooks, and when each last ran: kept for `recover doctor`."""

import os

from recovery import clock
from recovery.jsonio import Json, compact, parse_object
from recovery.store import files
from recovery.store.layout import Store

FAULTS = "faults.jsonl"
_MOST_UNSHOWN = 3
_LARGEST = 100_000
_UNSHOWN = "unshown-fault"


def log_fault(store: Store, where: str, redacted_message: str) -> None:
    path = store.path(FAULTS)
    line = compact({"at": clock.stamp(), "where": where, "message": redacted_message[:1000]})
    if files.size_of(path) > _LARGEST:
        newer_half = files.read(path, _LARGEST // 2) or b""
        files.save(path, newer_half.partition(b"\n")[2])
    files.append(path, f"{line}\n".encode())


def logged_faults(store: Store) -> list[Json]:
    rows = map(parse_object, (files.read(store.path(FAULTS)) or b"").splitlines())
    return [row for row in rows if row and row.keys() == {"at", "where", "message"}]


def note_unshown(store: Store, host: str, redacted_message: str) -> None:
    """Keep a message that the user has yet to see, with the latest few before it."""
    marker = _marker(store, host, _UNSHOWN)
    lines = [*(files.read(marker) or b"").splitlines(), *redacted_message.encode().splitlines()]
    files.save(marker, b"\n".join(list(dict.fromkeys(lines))[-_MOST_UNSHOWN:]))


def take_unshown(store: Store, host: str) -> str | None:
    """Return what `note_unshown` kept, once."""
    if (kept := files.read(marker := _marker(store, host, _UNSHOWN))) is None:
        return None
    files.remove(marker)
    return kept.decode(errors="replace")


def note_fired(store: Store, host: str, event: str) -> None:
    os.close(files.open_file(_marker(store, host, event), os.O_WRONLY | os.O_CREAT | os.O_TRUNC))


def last_fired(store: Store, host: str, event: str) -> str | None:
    found = files.signature(_marker(store, host, event))
    return clock.stamp(found[1] / 1e9) if found else None


def _marker(store: Store, host: str, event: str) -> str:
    return store.path("cache", f"fired.{host}.{event}")
