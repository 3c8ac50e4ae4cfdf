"""Reading an id as people type it."""

import re

_TASK_ID = r"(?i)(?:t(?:ask)?[ -]?)?#?([0-9]{1,9}(?:\.[0-9]{1,9})*)[.:)]?"


def is_task_id(typed: str) -> bool:
    return re.fullmatch(_TASK_ID, typed.strip(" `[](")) is not None


def task_id_in(typed: str) -> str:
    """Return `3.1` for `#3.1`, `T3.1`, `task 3.1` or `3.1.`; anything else comes back as it is."""
    found = re.fullmatch(_TASK_ID, typed.strip(" `[]("))
    return ".".join(str(int(part)) for part in found[1].split(".")) if found else typed


def item_id_in(typed: str, letter: str) -> str:
    """Return `C1` for `c1`, `#C1`, `C-1`, `C1.` or `1`."""
    return letter + typed.strip(" `#.:)").upper().removeprefix(letter).lstrip("- ")
