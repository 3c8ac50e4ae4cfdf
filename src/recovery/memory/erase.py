"""Erasing text from the journals and the facts."""

import os
from collections.abc import Callable

from recovery.core.events import ERASED, rewrite_strings
from recovery.decoding import rewrite_bytes, wide_encoding
from recovery.jsonio import Json, compact, parse_object
from recovery.memory.facts import fact_files
from recovery.memory.folders import JOURNALS, MemoryFolder
from recovery.memory.journal import check_of, implied_id
from recovery.store import files
from recovery.workspace.eraser import Erased, Eraser

_NOT_TEXT = ("id", "check", "date", "author", "task", "supersedes", "status")


def erase_from_memory(place: MemoryFolder, eraser: Eraser, result: Erased) -> None:
    kinds = {name: kind for kind in JOURNALS for name in place.journal_files(kind)}
    kinds |= dict.fromkeys(fact_files(place), "fact")
    if not kinds:
        return
    with place.writing():
        for name, kind in kinds.items():
            path = place.file(name)
            content = files.read(path) or b""
            erased = b"".join(
                _erase_line(line, kind, eraser) for line in content.splitlines(keepends=True)
            )
            if wide_encoding(erased) and not eraser.record:
                erased = rewrite_bytes(erased, eraser.in_text)
            result.note_if_unreadable(path, content)
            if erased != content:
                files.save(path, erased, sync=True, mode=os.stat(path).st_mode & 0o777)
                result.files.append(path)
        for name in [] if eraser.record else fact_files(place):
            _erase_topic(place, name, eraser, result)


def _erase_topic(place: MemoryFolder, name: str, eraser: Eraser, result: Erased) -> None:
    """Rename a fact file whose topic holds the text, and change its heading."""
    topic = os.path.basename(name).removesuffix(".md")
    if any("-".join(text.casefold().split()) in topic for text in eraser.spellings):
        path, fresh = place.path(name), f"erased-{os.urandom(2).hex()}"
        content = (files.read(place.file(name)) or b"").replace(topic.encode(), fresh.encode())
        files.save(place.file(name), content, sync=True, mode=os.stat(path).st_mode & 0o777)
        files.rename(path, renamed := place.path("facts", f"{fresh}.md"))
        result.files = [*(known for known in result.files if known != path), renamed]


def _erase_line(line: bytes, kind: str, eraser: Eraser) -> bytes:
    fields = parse_object(line)
    if eraser.record and (fields or {}).get("id") != eraser.record:
        return line
    if fields is None:
        return eraser.in_own_bytes(line)
    spared = _NOT_TEXT if eraser.record else ("id", "check")
    rewrite: Callable[[str], str] = (lambda _: ERASED) if eraser.record else eraser.in_text
    erased: Json = {k: v if k in spared else rewrite_strings(v, rewrite) for k, v in fields.items()}
    if erased == fields:
        return line
    if not fields.get("id"):  # Corrections may name it by the id that its old text gave it.
        erased["id"] = implied_id(kind, fields)
    if fields.get("check") == check_of(fields):
        erased["check"] = check_of(erased)
    return compact(erased).encode(errors="backslashreplace") + line[len(line.rstrip(b"\r\n")) :]
