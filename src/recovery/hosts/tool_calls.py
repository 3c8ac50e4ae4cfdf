"""What the hosts' readers of tool calls share. A payload of any other shape yields nothing."""

from __future__ import annotations

from recovery.core.observed import Answer, Edit, Todo, Todos
from recovery.hosts.base import patch_in, written_paths
from recovery.jsonio import dig, first_text, list_at
from recovery.quick_start import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_OLD_KEYS = ("old_string", "old_str", "oldStr", "oldString")
_NEW_KEYS = ("new_string", "new_str", "newStr", "newString")
# A host puts a command's status after its output.
_STATUS_WITHIN = 500


def edits_in(arguments: object, line: int | None = None) -> Iterator[Edit]:
    """Yield an edit for each file that a writing tool's arguments name."""
    if "*** Begin Patch" in (patch := patch_in(arguments)):
        yield from _edits_in_patch(patch)
        return
    change = [arguments, *list_at(arguments, "edits")][-1]
    old, new = (first_text(change, *keys) or "" for keys in (_OLD_KEYS, _NEW_KEYS))
    for path in written_paths(arguments):
        yield Edit(path, line, old, new)


def first_changed_line(start: object, hunk: Iterable[object]) -> int | None:
    """Return where a diff's hunk first differs, given the line that it starts at."""
    if type(start) is not int or not 0 <= start < 10**9:
        return None
    for offset, line in enumerate(hunk):
        if isinstance(line, str) and line.startswith(("+", "-")):
            return max(1, start + offset)
    return start or None


def line_of_last_hunk(diff: str | None) -> int | None:
    """Return the first line that the last hunk of a unified diff changes."""
    header, *hunk = (diff or "").rpartition("\n@@ ")[2].split("\n")
    start = re.match(r"-[\d,]+ \+(\d{1,9})", header)
    return first_changed_line(int(start[1]), hunk) if start else None


def whole_todo_list(entries: list[object], text_key: str) -> Todos:
    items = [
        Todo(str(number), first_text(entry, text_key), first_text(entry, "status"))
        for number, entry in enumerate(entries, 1)
    ]
    return Todos(items, is_whole=True)


def split_status(text: str, pattern: str) -> tuple[str, int | None]:
    """Return the output and the exit code, which `pattern` captures at the text's end."""
    found = re.compile(rf"{pattern}\s*\Z").search(text, max(0, len(text) - _STATUS_WITHIN))
    return (text[: found.start()], int(found[1])) if found else (text, None)


def both_streams(result: object) -> str:
    return "\n".join(filter(None, (first_text(result, name) for name in ("stdout", "stderr"))))


def exit_code_at(value: object, key: str) -> int | None:
    found = dig(value, key)
    return found if type(found) is int else None


def answers_to(questions: list[object], choices: Iterable[object]) -> Iterator[Answer]:
    """Yield an answer for each question that got one. The choices are in the questions' order."""
    for asked, choice in zip(questions, choices, strict=False):
        if chosen := choice_text(choice):
            yield Answer(first_text(asked, "question") or "", chosen)


def choice_text(choice: object) -> str:
    """Return what the user picked, whether that is one label or several."""
    labels = choice if isinstance(choice, list) else [choice]
    return ", ".join(label for label in labels if isinstance(label, str))


def _edits_in_patch(patch: str) -> Iterator[Edit]:
    """Yield an edit for each file, with its last hunk, since the patch has no line numbers."""
    for section in re.split(r"(?m)^(?=\*\*\* (?:Add|Update|Delete) File:)", patch)[1:]:
        lines = section.rpartition("\n@@")[2].split("\n")[1:]
        old, new = (
            "\n".join(line[1:] for line in lines if line[:1] in (" ", sign)) for sign in "-+"
        )
        for path in written_paths(section):
            yield Edit(path, None, old, new if section.startswith("*** Update") else "")
