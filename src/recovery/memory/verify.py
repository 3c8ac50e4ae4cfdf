"""Checking the journals for records that were edited in place."""

import re

from recovery.core import schema
from recovery.memory.folders import JOURNALS, MemoryFolder
from recovery.memory.journal import check_of, objects_in, read_journal
from recovery.store.reader import Log


def check_memory(place: MemoryFolder, log: Log) -> tuple[list[str], list[str]]:
    """Return the records that were edited in place, and the lines that cannot be read.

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
