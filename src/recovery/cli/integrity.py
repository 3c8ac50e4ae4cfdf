"""`recover verify` and `rebuild`."""

import re

import click

from recovery.cli.context import access
from recovery.cli.output import json_option, progress_bar, show, warn
from recovery.core.events import GENESIS
from recovery.memory.folders import project_memory
from recovery.memory.journal import check_memory
from recovery.store.reader import Log, Progress, find_end
from recovery.text import counted, listed
from recovery.workspace.create import create_store
from recovery.workspace.rebuild import rebuild
from recovery.workspace.verify import Verdict, verify_store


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
        with progress_bar("Checking the report") as progress:
            verdict = _verify_report(report, head, progress)
    else:
        with progress_bar("Checking the log") as progress:
            verdict = _verify_project(head, progress)
    outcome = (
        f"OK: {counted(verdict.events, 'event')}, head {verdict.head}" if verdict.ok else "FAILED"
    )
    if verdict.ok and not verdict.wording_checked:
        outcome += " (events only: the report's own wording was not re-derived)"
    lines = [outcome, *verdict.problems[:20], *verdict.second_copy, *verdict.notes]
    show(as_json, verdict, "\n".join(lines))
    return 0 if verdict.ok else 1


@click.command("rebuild", epilog="Example: recover rebuild")
@json_option
def rebuild_command(as_json: bool) -> int:
    """Write the board, history, archives and cache again from the log.

    Events that are missing or damaged come back from the second copy in git's folder, and those
    that diverged from the log are merged into it.
    """
    project, restored = access.project(), 0
    with progress_bar("Replaying the log") as progress:
        if project.has_consent() and project.store() is None:
            _, restored = create_store(project)
        result = rebuild(access.store(), progress)
    result.restored += restored
    lines = [
        f"Replayed {counted(result.events, 'event')}; "
        f"{counted(len(result.rewritten), 'history or archive file')} needed writing."
    ]
    if result.restored:
        lines.append(f"Restored {counted(result.restored, 'event')} from the second copy.")
    if result.merged:
        lines.append(
            f"Merged {counted(result.merged, 'event')} that had diverged. Tasks may have new ids."
        )
    if result.kept:
        lines.append(f"Text that was not in the log is kept in {listed(result.kept)}.")
    show(as_json, result, "\n".join(lines))
    if result.fault:
        warn(f"{result.fault} No good copy of it was found; the rest of the record is in use.")
    return 1 if result.fault else 0


def _verify_project(head: str | None, progress: Progress | None) -> Verdict:
    project = access.project()
    if project.bound_id() and project.needs_store():
        advice = "To restore it from the second copy: recover rebuild"
        return Verdict(False, 0, GENESIS, ["The log was deleted."], [advice])
    store = access.store()
    verdict = verify_store(store, head, progress)
    if verdict.problems and not head:
        verdict.notes.append("To restore what can be restored: recover rebuild")
    log = Log(store.log, find_end(store.log), store)
    edited, unreadable = check_memory(project_memory(store), log)
    verdict.problems += edited
    verdict.notes += unreadable
    verdict.ok = not verdict.problems
    return verdict


def _verify_report(path: str, head: str | None, progress: Progress | None) -> Verdict:
    from recovery.audit.check import check_report
    from recovery.operations.audit import opened

    with opened(path) as file:
        return check_report(path, file, head, progress).verdict
