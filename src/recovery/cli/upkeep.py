"""`recover verify`, `rebuild` and `forget`."""

import os
import re
import sys

import click

from recovery.cli.context import find_store, read_file, read_store
from recovery.cli.output import json_option, progress_bar, show, warn
from recovery.decoding import decode
from recovery.memory.places import every_memory, project_memory
from recovery.memory.upkeep import check_memory, erase_from_memory
from recovery.store.layout import find_project, relative_to
from recovery.store.reader import Log, find_end
from recovery.text import counted, listed, storable
from recovery.workspace import forget as erasing
from recovery.workspace.create import create_store
from recovery.workspace.rebuild import rebuild
from recovery.workspace.verify import verify_store

_LARGEST_REPORT = 1_000_000_000
_OUT_OF_REACH = (
    "Out of reach: git history (if memory/ was committed), the host's own transcript, reports and "
    "handoffs already written, other clones, and backups. If this was a credential, rotate it."
)


def _whole_hash(
    _context: click.Context, _parameter: click.Parameter, text: str | None
) -> str | None:
    if text is not None and not re.fullmatch(r"[0-9a-f]{64}", text.strip().lower()):
        raise click.BadParameter("give all 64 hex digits of a report's head hash.")
    return text and text.strip().lower()


@click.command(epilog="Example: recover verify week.json")
@click.argument("report", required=False, metavar="[REPORT.json]")
@click.option(
    "--head",
    metavar="HASH",
    callback=_whole_hash,
    help="Also check that this earlier head is in the chain.",
)
@json_option
def verify(report: str | None, head: str | None, as_json: bool) -> int:
    """Check the log's chain and its views, or a JSON report."""
    if report:
        from recovery.audit.check import verify_report

        verdict = verify_report(report, read_file(report, _LARGEST_REPORT), head)
    else:
        store = find_store()
        with progress_bar("Checking the log") as progress:
            verdict = verify_store(store, head, progress)
        if verdict.problems and not head:
            verdict.notes.append("To restore what can be restored: recover rebuild")
        edited, unreadable = check_memory(
            project_memory(store), Log(store.log, find_end(store.log), store)
        )
        verdict.problems += edited
        verdict.notes += unreadable
        verdict.ok = not verdict.problems
    outcome = (
        f"OK: {counted(verdict.events, 'event')}, head {verdict.head}" if verdict.ok else "FAILED"
    )
    show(as_json, verdict, "\n".join([outcome, *verdict.problems[:20], *verdict.notes]))
    return 0 if verdict.ok else 1


@click.command("rebuild", epilog="Example: recover rebuild")
@json_option
def rebuild_command(as_json: bool) -> int:
    """Write the board, history, archives and cache again from the log.

    Events that are missing or damaged come back from the second copy in git's folder.
    """
    project = find_project(os.getcwd())
    restored = create_store(project)[1] if project.has_consent() and project.store() is None else 0
    with progress_bar("Replaying the log") as progress:
        result = rebuild(find_store(), progress)
    result.restored += restored
    lines = [
        f"Replayed {counted(result.events, 'event')}; "
        f"{counted(len(result.rewritten), 'history or archive file')} needed writing."
    ]
    lines += (
        [f"Restored {counted(result.restored, 'event')} from the second copy."]
        if result.restored
        else []
    )
    lines += (
        [f"Text that was not in the log is kept in {listed(result.kept)}."] if result.kept else []
    )
    show(as_json, result, "\n".join(lines))
    if result.fault:
        warn(f"{result.fault} No good copy of it was found; the rest of the record is in use.")
    return 1 if result.fault else 0


@click.command(epilog="Example: recover forget --match < leaked.txt")
@click.argument("seq", required=False)
@click.option("--match", is_flag=True, help="Read the text to erase from standard input.")
@json_option
def forget(seq: str | None, match: bool, as_json: bool) -> None:
    """Erase an event's text, or a text wherever it occurs. This cannot be undone."""
    number = (seq or "").lstrip("e#")
    if match == (seq is not None) or (seq is not None and not re.fullmatch("[0-9]{1,12}", number)):
        raise click.UsageError(
            "Give an event's number, or --match with the text on standard input."
        )
    store = read_store().store
    eraser = (
        erasing.eraser_for_text(_text_to_erase())
        if match
        else erasing.eraser_for_event(store, int(number))
    )
    result = erasing.Erased()
    live, removed = erasing.stores_reached(store, eraser)
    for reached in live:
        if match or eraser.record:
            for place in every_memory(reached):
                erase_from_memory(place, eraser, result)
        erasing.erase_from_store(reached, eraser, result)
    for folder in removed:
        erasing.erase_from_removed(folder, eraser, result)
    result.files = [storable(relative_to(store.root, path) or path) for path in result.files]
    done = (
        f"Erased from {counted(result.events, 'event')} and {counted(len(result.files), 'file')}."
    )
    found = done if result.events or result.files else "That text is in no file that recover wrote."
    show(as_json, {**vars(result), "out_of_reach": _OUT_OF_REACH}, f"{found}\n{_OUT_OF_REACH}")


def _text_to_erase() -> str:
    """Never an argument, which would put it in the shell's history."""
    if sys.stdin.isatty():
        return str(click.prompt("Text to erase", hide_input=True, err=True))
    return decode(sys.stdin.buffer.read()).strip("\n")
