"""`recover task`."""

import click
from click.shell_completion import CompletionItem

from recovery.brief.position import position_now
from recovery.cli.context import access
from recovery.cli.output import json_option, show, show_page, warn
from recovery.core import rules
from recovery.core.checks import OBSERVED, UNVERIFIED, VERIFIED
from recovery.core.json_output import task_json
from recovery.core.observed import FAILED
from recovery.core.tasks import BLOCKED, COMPLETED, DROPPED, IN_PROGRESS, Task, file_of, line_of
from recovery.core.typed_ids import is_task_id, task_id_in
from recovery.errors import Refusal
from recovery.line_anchor import GONE
from recovery.operations.user_files import resolve_place
from recovery.text import one_line
from recovery.workspace.view import read_without_lock
from recovery.workspace.workspace import Workspace

_LABEL_MEANINGS = {
    UNVERIFIED: "no test passed for it",
    "stale": "the files changed after its test passed",
}


def _open_ids(
    _context: click.Context, _parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    try:
        store = access.project().store()
        tasks = read_without_lock(store).state.tasks.values() if store else ()
    except (Refusal, OSError):
        return []
    return [
        CompletionItem(t.id, help=one_line(t.title, 60)) for t in tasks if t.id.startswith(typed)
    ]


_id_argument = click.argument("task_id", metavar="ID", type=task_id_in, shell_complete=_open_ids)
_optional_id = click.argument(
    "task_id", metavar="[ID]", type=task_id_in, required=False, shell_complete=_open_ids
)


def _or_default(workspace: Workspace, task_id: str | None, verb: str) -> str:
    if task_id is None:
        return rules.default_task(workspace.state, workspace.actor, verb)
    return task_id


def _report(workspace: Workspace, task_id: str, as_json: bool) -> None:
    found = workspace.state.tasks.get(task_id) or workspace.just_closed.get(task_id)
    found = found or workspace.view().closed_tasks().get(task_id)
    if found is None:
        raise Refusal(f"Another task has taken task {task_id}'s place. See: recover task list")
    lines = [f"Task {found.id} is {found.status}: {one_line(found.title, 200)}"]
    if found.evidence == VERIFIED and found.check:
        counts = f" ({found.check.counts})" if found.check.counts else ""
        how = ", observed in the agent's shell" if found.check.how == OBSERVED else ""
        lines.append(f"Evidence: verified by `{one_line(found.check.name, 100)}`{counts}{how}.")
    elif found.evidence == FAILED and found.check:
        name = one_line(found.check.name, 100)
        lines.append(f"Evidence: failed (`{name}` failed, and no run as wide has passed since).")
    elif found.evidence:
        lines.append(f"Evidence: {found.evidence} ({_LABEL_MEANINGS.get(found.evidence)}).")
    back = workspace.state.tasks.get(found.interrupts or "")
    if back and task_id in workspace.just_closed:
        position = "".join(
            f", {label} {one_line(text, 200)}"
            for label, text in (("at", back.at), ("next:", back.next))
            if text
        )
        lines.append(f"Back to task {back.id}: {one_line(back.title, 200)}{position}")
    show(as_json, task_json(found), "\n".join(lines))


@click.group(epilog='Example: recover task add "Retry failed payments" --start')
def task() -> None:
    """Add tasks, change their state, and note where they stand."""


@task.command(epilog='Example: recover task add "Back off between tries" --parent 3 --start')
@click.argument("title")
@click.option(
    "--side", is_flag=True, help="A detour (0.x). Finishing it returns to the current task."
)
@click.option(
    "--parent", metavar="ID", type=task_id_in, help="Make it a subtask.", shell_complete=_open_ids
)
@click.option("--start", is_flag=True, help="Start it at once.")
@click.option("--done-when", metavar="TEXT", help="What will show that it is done.")
@click.option(
    "--from", "continues", metavar="ID", type=task_id_in, help="The task whose work it carries on."
)
@click.option("--spec", metavar="URI", help="path#anchor, or spec://module/DOC#anchor.")
@json_option
def add(
    title: str, side: bool, parent: str | None, start: bool, as_json: bool, **details: str | None
) -> None:
    """Add a task."""
    if side and parent:
        raise click.UsageError("--side and --parent cannot be used together.")
    with access.write_with_snapshot() if start else access.write() as workspace:
        add_task = rules.add_and_start if start else rules.add_task
        task_id = add_task(workspace, title, parent=parent, side=side, **details)
    _report(workspace, task_id, as_json)


@task.command(epilog="Example: recover task start 3")
@_id_argument
@json_option
def start(task_id: str, as_json: bool) -> None:
    """Start a planned task, take up a blocked one, or go back to one in progress."""
    with access.write_with_snapshot() as workspace:
        rules.move_task(workspace, task_id, IN_PROGRESS)
    _report(workspace, task_id, as_json)


@task.command(epilog='Example: recover task done 3 --result "Timed-out charges retry once"')
@_optional_id
@click.option(
    "--result", metavar="TEXT", help="What came of it. By default, the agent's closing words."
)
@json_option
def done(task_id: str | None, result: str | None, as_json: bool) -> None:
    """Complete a task and archive it, labelled by its checks. By default, the current one."""
    with access.write_with_snapshot(task_id, needs_contents=True) as workspace:
        task_id = _or_default(workspace, task_id, "done")
        rules.move_task(workspace, task_id, COMPLETED, result=result)
    if result and task_id not in workspace.just_closed:
        warn(f"Task {task_id} was archived before, so this result was not added to it.")
    _report(workspace, task_id, as_json)


@task.command(
    epilog='Example: recover task block 4 --reason "no sandbox key" --decides "payments lead"'
)
@_optional_id
@click.option("--reason", required=True, help="What stands in the way.")
@click.option("--decides", metavar="WHO", help="Whose decision it needs.")
@json_option
def block(task_id: str | None, reason: str, decides: str | None, as_json: bool) -> None:
    """Mark a task in progress as blocked. By default, the current one."""
    with access.write_with_snapshot(task_id) as workspace:
        task_id = _or_default(workspace, task_id, "block")
        rules.move_task(workspace, task_id, BLOCKED, reason, decides)
    _report(workspace, task_id, as_json)


@task.command(epilog='Example: recover task drop 5 --reason "the client withdrew it"')
@_id_argument
@click.option("--reason", required=True, help="Why it will not be done.")
@json_option
def drop(task_id: str, reason: str, as_json: bool) -> None:
    """Archive an open task as dropped."""
    with access.write_with_snapshot(task_id) as workspace:
        rules.move_task(workspace, task_id, DROPPED, reason)
    _report(workspace, task_id, as_json)


@task.command(
    epilog='Example: recover task note 3 --at src/pay.py:88 --next "handle the timeout branch"'
)
@_optional_id
@click.argument("text", required=False)
@click.option("--at", metavar="FILE:LINE", help="Where the work stands.")
@click.option("--next", "step", metavar="TEXT", help="The next step.")
@click.option("--spec", metavar="URI", help="path#anchor, or spec://module/DOC#anchor.")
@json_option
def note(
    task_id: str | None,
    text: str | None,
    at: str | None,
    step: str | None,
    spec: str | None,
    as_json: bool,
) -> None:
    """Note where a task stands. By default, the current one. An empty value clears a field.

    A word that is shaped like an id is always an id.
    """
    if text is None and task_id and not is_task_id(task_id):
        task_id, text = None, task_id
    if not text and (at, step, spec) == (None, None, None):
        raise click.UsageError("Give some text, --at, --next or --spec.")
    at, doubt = resolve_place(access.store(), at) if at else (at, None)
    with access.write_with_snapshot(task_id) as workspace:
        task_id = _or_default(workspace, task_id, "note")
        rules.note_task(workspace, task_id, text, at=at, next=step, spec=spec)
    if doubt:
        warn(doubt)
    elif at and position_now(workspace.view(), workspace.state.tasks[task_id])[1] == GONE:
        warn(f"Line {line_of(at)} is past the end of {file_of(at)}. It was noted all the same.")
    _report(workspace, task_id, as_json)


@task.command(epilog='Example: recover task edit 3 --title "Retry declined payments"')
@_id_argument
@click.option("--title", help="A new title.")
@click.option("--done-when", metavar="TEXT", help="What will show that it is done.")
@click.option("--reason", help="A blocked task's reason.")
@click.option("--decides", metavar="WHO", help="Whose decision a blocked task needs.")
@json_option
def edit(task_id: str, as_json: bool, **details: str | None) -> None:
    """Change a task's wording."""
    if all(value is None for value in details.values()):
        raise click.UsageError("Give --title, --done-when, --reason or --decides.")
    with access.write() as workspace:
        rules.edit_task(workspace, task_id, **details)
    _report(workspace, task_id, as_json)


@task.command("list", epilog="Example: recover task list --all --json")
@click.option("--all", "everything", is_flag=True, help="Add the archived tasks.")
@json_option
def list_tasks(everything: bool, as_json: bool) -> None:
    """List every open task, the backlog's too."""
    view = access.read_for_display()
    rows = view.state.in_outline_order()
    rows += [(closed, 0) for closed in view.closed_tasks().values()] if everything else []
    text = (
        "\n".join(_line(*row) for row in rows) or 'No open tasks. Add one: recover task add "TITLE"'
    )
    show_page(as_json, [task_json(row[0]) for row in rows] if as_json else None, text)


def _line(listed: Task, depth: int) -> str:
    remarks = filter(None, (listed.reason, listed.evidence, listed.imported and "imported"))
    return f"{listed.status:<12}{'  ' * depth}{listed.id} {one_line(listed.title, 200)}" + "".join(
        f" ({one_line(text, 100)})" for text in remarks
    )
