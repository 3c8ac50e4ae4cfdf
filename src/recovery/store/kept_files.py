"""Copies of config.toml and memory/ in git's folder, since `git clean -fd` removes them if new."""

import os
from contextlib import suppress

from recovery.core.events import ERASED
from recovery.git import Git, GitUnavailable
from recovery.jsonio import first_text, parse_object
from recovery.store import files
from recovery.store.edits import keep_copy
from recovery.store.layout import CONFIG, FOLDER, Store
from recovery.store.settings import Settings
from recovery.text import listed

_MOST_STASHES = 20


def follow_into_stash(store: Store, name: str, kept: str, held: str) -> bytes:
    """Bring the held lines of one file up to date, and return those whose stash was dropped.

    `kept` is the file as it was last seen. A record is known by its id, which `forget` leaves.
    """
    path, before = store.path(name), _lines(held)
    has_changed = files.signature(kept) != files.signature(path)
    if not (before or has_changed):
        return b""
    present = _lines(path)
    _erase_again(path, present, before)
    missing = {key: line for key, line in (_lines(kept) | before).items() if key not in present}
    try:
        in_stashes = _added_by_stashes(store, name) if missing else set()
    except GitUnavailable:
        return b""
    holding = {key: line for key, line in missing.items() if key in in_stashes}
    if not holding:
        files.remove(held)
    elif holding != before:
        os.makedirs(os.path.dirname(held), 0o700, exist_ok=True)
        files.save(held, b"".join(holding.values()))
    return b"".join(line for key, line in before.items() if key in missing.keys() - holding.keys())


def record_id(line: bytes) -> str | None:
    return first_text(parse_object(line), "id")


def _erase_again(path: str, present: dict[bytes, bytes], held: dict[bytes, bytes]) -> None:
    """Put each record that was erased from while it was stashed in the place of the popped one."""
    content = original = (files.read(path) or b"") if held else b""
    for key, line in held.items():
        if ERASED.encode() in line and key in present:
            content = content.replace(present[key].rstrip(), line.rstrip())
    if content != original:
        files.save(path, content, sync=True, mode=files.SHARED)


def _added_by_stashes(store: Store, name: str) -> set[bytes]:
    """Return the keys of the lines that a stash adds. Its third parent has the untracked files."""
    git, added = Git(store.root, 2), set[bytes]()

    def keys_in(commit: str) -> set[bytes]:
        blob = f"{commit}:./{FOLDER}/{name}"
        is_there = git.ask("cat-file", "-e", blob) is not None
        return set(_keyed(git.feed(b"", "cat-file", "blob", blob))) if is_there else set()

    listing = git.ask("rev-list", "--walk-reflogs", f"-{_MOST_STASHES}", "refs/stash", "--")
    for stash in (listing or "").split():
        added |= (keys_in(f"{stash}^3") or keys_in(stash)) - keys_in(f"{stash}^")
    return added


def _lines(path: str) -> dict[bytes, bytes]:
    return _keyed(files.read(path) or b"")


def _keyed(content: bytes) -> dict[bytes, bytes]:
    lines = filter(None, map(bytes.rstrip, content.splitlines()))
    return {(record_id(one) or "").encode() or one: one + b"\n" for one in lines}


# Beside the log's second copy: the files as last seen, those that have since gone, and the
# lines of them that are in a stash.
KEPT, GONE, STASHED = "kept", "gone", "stashed"
_LARGEST = 10_000_000


def keep_uncommitted_files(store: Store) -> list[str]:
    """Copy each file that changed. Return a message if one is gone and git does not have it."""
    if store.mirror is None:
        return []
    kept, gone = os.path.join(store.mirror, KEPT), []
    with suppress(OSError):  # A sandboxed shell cannot write there, and the next hook catches up.
        present = _names_in(store.path())
        stashed = os.path.join(store.mirror, STASHED)
        for name in {*_names_in(kept), *_names_in(stashed)} - {CONFIG}:
            copies = (os.path.join(folder, name) for folder in (kept, stashed))
            if dropped := follow_into_stash(store, name, *copies):
                _add_to(os.path.join(store.mirror, GONE, name), dropped, files.PRIVATE)
                gone.append(name)
        for name in set(_names_in(kept)) - set(present):
            copy = os.path.join(kept, name)
            if not _is_in_git(store, copy):
                _add_to(
                    os.path.join(store.mirror, GONE, name), files.read(copy) or b"", files.PRIVATE
                )
                gone.append(name)
            files.remove(copy)
        for name in present:
            _copy_if_changed(store.path(name), os.path.join(kept, name))
    return [gone_message(gone)] if gone else []


def take_back_newer_files(store: Store, settings: Settings, has_erasure: bool) -> list[str]:
    """Put the newer files in the place of a backup's, and return a message if there were any.

    A file may also have been pulled or edited since the backup was put back. So a journal keeps
    its other committed records, and a file that loses lines goes to `edits/`, unless it is one
    that was erased from.
    """
    kept, names, set_aside = os.path.join(store.mirror or "", KEPT), [], []
    for name in _names_in(kept) if store.mirror else ():
        copy, present = os.path.join(kept, name), files.read(store.path(name))
        newer = files.read(copy) or b""
        if present and name.endswith(".jsonl"):
            newer = _joined(newer, _pulled_records(store, name, present, newer))
        if present == newer or (name == CONFIG and present is None):
            continue
        if _was_committed(store, name, copy) and _is_as_committed(store, name):
            continue
        may_hold_erased = has_erasure and ERASED.encode() in newer
        if (
            present
            and not may_hold_erased
            and not set(present.splitlines()) <= set(newer.splitlines())
        ):
            keep_copy(store, settings, name, present)
            set_aside.append(name)
        os.makedirs(os.path.dirname(store.path(name)), exist_ok=True)
        files.save(store.path(name), newer, sync=True, mode=files.SHARED)
        names.append(name)
    where = f" {FOLDER}/edits/ has the replaced {listed(set_aside)}." if set_aside else ""
    return [f"So did the newer {listed(names)}.{where}"] if names else []


def gone_files(store: Store) -> list[str]:
    """Return the files that `init` would bring back, whether or not a writer has noticed yet."""
    if store.mirror is None:
        return []
    kept = os.path.join(store.mirror, KEPT)
    missing = set(_names_in(kept)) - set(_names_in(store.path()))
    unnoticed = {name for name in missing if not _is_in_git(store, os.path.join(kept, name))}
    return sorted({*unnoticed, *_names_in(os.path.join(store.mirror, GONE))})


def gone_message(names: list[str]) -> str:
    return (
        f"Removed from {FOLDER}/ without being committed: {listed(sorted(names))}. "
        "To bring that back: recover init"
    )


def restore_gone_files(store: Store) -> list[str]:
    """Put the removed files back, and return their names. A newer config.toml stands."""
    if store.mirror is None:
        return []
    keep_uncommitted_files(store)
    gone, restored = os.path.join(store.mirror, GONE), []
    for name in _names_in(gone):
        if name != CONFIG or not os.path.lexists(store.path(name)):
            _add_to(
                store.path(name),
                files.read(os.path.join(gone, name)) or b"",
                files.SHARED,
                is_older=True,
            )
            restored.append(name)
        files.remove(os.path.join(gone, name))
    return restored


def _names_in(top: str) -> list[str]:
    names = [CONFIG]
    for folder in ("memory", "memory/facts"):
        if os.path.islink(os.path.join(top, folder)):
            break
        found = files.names_in(os.path.join(top, folder))
        names += [f"{folder}/{n}" for n in found if n.endswith((".jsonl", ".md", ".gitattributes"))]
    return [name for name in names if os.path.lexists(os.path.join(top, name))]


def _copy_if_changed(path: str, copy: str) -> None:
    signature = files.signature(path)
    if signature and signature != files.signature(copy) and signature[0] <= _LARGEST:
        os.makedirs(os.path.dirname(copy), 0o700, exist_ok=True)
        files.save(copy, files.read(path) or b"")
        os.utime(copy, ns=(signature[1], signature[1]))


def _add_to(path: str, content: bytes, mode: int, is_older: bool = False) -> None:
    """Save the content. A journal or fact file that is there keeps its own lines too."""
    there = b"" if path.endswith(CONFIG) else files.read(path) or b""
    first, second = (content, there) if is_older else (there, content)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    files.save(path, _joined(first, second), sync=True, mode=mode)


def _joined(first: bytes, second: bytes) -> bytes:
    """Return the first, followed by the second's lines that it lacks."""
    known = set(first.splitlines())
    more = b"".join(line for line in second.splitlines(True) if line.rstrip(b"\r\n") not in known)
    return first + (b"\n" if first and more and not first.endswith(b"\n") else b"") + more


def _pulled_records(store: Store, name: str, journal: bytes, known: bytes) -> bytes:
    """Return the journal's lines with an id that HEAD has and `known` lacks.

    Any other may have been deleted since the backup or, if it has no id, erased.
    """
    try:
        committed = Git(store.root, 2).feed(b"", "cat-file", "blob", f"HEAD:./{FOLDER}/{name}")
    except GitUnavailable:
        return b""
    ids = set(map(record_id, committed.splitlines())) - {
        None,
        *map(record_id, known.splitlines()),
    }
    return b"".join(line for line in journal.splitlines(True) if record_id(line) in ids)


def _is_as_committed(store: Store, name: str) -> bool:
    """Return whether git sees no change to the file. If git ignores it, that says nothing."""
    question = ("status", "--porcelain", "--untracked-files=all", "--ignored", "--")
    try:
        return Git(store.root, 2).ask(*question, f"{FOLDER}/{name}") == ""
    except GitUnavailable:
        return False


def _was_committed(store: Store, name: str, copy: str) -> bool:
    """Return whether a commit had that content there. What was only staged or stashed is not."""
    git, path = Git(store.root, 2), f"{FOLDER}/{name}"
    try:
        blob = git.line("hash-object", f"--path={path}", "--", copy)
        search = ("-1", "-m", "--format=%H", "--full-history", f"--find-object={blob}")
        return bool(git.line("log", *search, "HEAD", "--branches", "--", path))
    except GitUnavailable:
        return False


def _is_in_git(store: Store, path: str) -> bool:
    """Return whether git has that content, as after a commit, a stash or a switch of branch."""
    git = Git(store.root, 2)
    try:
        return git.ask("cat-file", "-e", git.line("hash-object", "--", path) or "") is not None
    except GitUnavailable:
        return False
