"""What `verify` and `forget` do in the journals and facts."""

import os
import re
from collections.abc import Callable

from recovery.core import schema
from recovery.core.events import ERASED, rewrite_strings
from recovery.decoding import rewrite_bytes, wide_encoding
from recovery.jsonio import Json, compact, parse_object
from recovery.memory.facts import fact_files
from recovery.memory.journal import check_of, implied_id, objects_in, read_journal
from recovery.memory.places import JOURNALS, Place
from recovery.store import files
from recovery.store.reader import Log
from recovery.workspace.eraser import Erased, Eraser

_NOT_TEXT = ("id", "check", "date", "author", "task", "supersedes", "status")


def check_memory(place: Place, log: Log) -> tuple[list[str], list[str]]:
    """The records that were edited in place, and the lines that cannot be read.

    A missing record is no fault, since it may be on another branch.
    """
    logged = {added.id for _, added in log.of_kind(schema.MemoryAdded)}
    edited = [
        f"{where}: record {fields['id']} was edited after recover wrote it. Undo that, "
        "and add a correction instead."
        for kind in JOURNALS
        for where, fields in objects_in(kind, place, [])
        if isinstance(fields.get("id"), str)
        and (fields["id"] in logged or re.fullmatch("[0-9a-f]{16}", str(fields.get("check"))))
        and fields.get("check") != check_of(fields)
    ]
    return edited, [text for kind in JOURNALS for text in read_journal(kind, [place]).problems]


def erase_from_memory(place: Place, eraser: Eraser, result: Erased) -> None:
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


def _erase_topic(place: Place, name: str, eraser: Eraser, result: Erased) -> None:
    """A topic is spelled in lower case with dashes, in the file's name and its heading."""
    topic = os.path.basename(name).removesuffix(".md")
    if any("-".join(text.casefold().split()) in topic for text in eraser.spellings):
        path, fresh = place.path(name), f"erased-{os.urandom(2).hex()}"
        content = (files.read(place.file(name)) or b"").replace(topic.encode(), fresh.encode())
        files.save(place.file(name), content, sync=True, mode=os.stat(path).st_mode & 0o777)
        files.move(path, renamed := place.path("facts", f"{fresh}.md"))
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
