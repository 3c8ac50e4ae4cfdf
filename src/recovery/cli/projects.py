"""`recover projects`."""

import time

import click

from recovery import clock
from recovery.brief.greeting import request_line
from recovery.brief.wording import blocker
from recovery.cli.context import access
from recovery.cli.output import json_option, show_page
from recovery.operations.projects import OpenProject, all_projects
from recovery.text import counted, one_line

_MOST_BLOCKERS = 3


@click.command(epilog="Example: recover projects")
@json_option
def projects(as_json: bool) -> None:
    """List this machine's projects that have open or cut-off work."""
    now = time.time()
    found = all_projects(access, now)
    blocks = ["\n".join(_lines(project, now)) for project in found.with_open_work]
    if found.idle:
        blocks.append(f"{counted(found.idle, 'project')} with nothing open.")
    text = "\n\n".join(blocks) or "No open work was found. A project is listed by: recover init"
    show_page(as_json, found.with_open_work, text)


def _lines(project: OpenProject, now: float) -> list[str]:
    facts = filter(None, (project.branch, clock.ago(project.updated, now)))
    lines = [f"{one_line(project.path)} ({one_line(', '.join(facts))})"]
    if task := project.task:
        step = f"; next: {one_line(task['next'], 80)}" if task["next"] else ""
        lines.append(f"  task {task['id']} [{task['status']}] {one_line(task['title'], 80)}{step}")
    lines += [f"  blocked: {blocker(task, 80)}" for task in project.blockers[:_MOST_BLOCKERS]]
    if (more := len(project.blockers) - _MOST_BLOCKERS) > 0:
        lines.append(f"  and {more:,} more blocked")
    for session in project.cut_off:
        how = f"; to reopen it: {session.resume_command}" if session.resume_command else ""
        lines.append(f"  {request_line(session, now)}{how}")
    return lines
