"""What `verify` and `forget` do in the journals and facts."""

import os

from recovery.core.events import rewrite_strings
from recovery.jsonio import Json, compact, parse_object
from recovery.memory.facts import fact_files
from recovery.memory.journal import check_of, read_journal
from recovery.memory.places import JOURNALS, Place
from recovery.store import files
from recovery.workspace.forget import Erased, Eraser, scrub


def check_memory(place: Place) -> tuple[list[str], list[str]]:
    """The records that were edited in place, and the lines that cannot be read."""
    journals = [read_journal(kind, [place]) for kind in JOURNALS]
    edited = [
        (
            f"{entry.where}: record {entry.ref} was edited after recover wrote it. Undo that, "
            "and add a correction instead."
        )
        for journal in journals
        for entry in journal.entries
        if entry.is_edited
    ]
    return edited, [problem for journal in journals for problem in journal.problems]


def erase_from_memory(place: Place, eraser: Eraser, result: Erased) -> None:
    names = [*(name for kind in JOURNALS for name in place.journal_files(kind)), *fact_files(place)]
    if not names:
        return
    with place.writing():
        for path in map(place.file, names):
            content = files.read(path) or b""
            erased = b"".join(
                _erase_line(line, eraser) for line in content.splitlines(keepends=True)
            )
            if (erased := scrub(erased, eraser) if b"\0" in erased else erased) != content:
                files.save(path, erased, sync=True, mode=os.stat(path).st_mode & 0o777)
                result.files.append(path)


def _erase_line(line: bytes, eraser: Eraser) -> bytes:
    fields = parse_object(line)
    if fields is None:
        return scrub(line, eraser)
    erased: Json = {
        k: v if k in ("id", "check") else rewrite_strings(v, eraser.in_text)
        for k, v in fields.items()
    }
    if erased == fields:
        return line
    if fields.get("check") == check_of(fields):
        erased["check"] = check_of(erased)
    return compact(erased).encode(errors="backslashreplace") + line[len(line.rstrip(b"\r\n")) :]
