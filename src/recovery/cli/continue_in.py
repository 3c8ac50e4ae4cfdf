"""`recover continue`: wiring another agent's host, and starting its client."""

import os
import shlex
import signal
import subprocess
import sys

import click

from recovery.cli.context import access
from recovery.cli.output import say
from recovery.core.prompts import FIRST_PROMPT
from recovery.errors import Refusal
from recovery.hosts import DEFAULT_HOSTS
from recovery.hosts.base import CONTINUED_VARIABLE, Launch
from recovery.hosts.clients import find_on_path
from recovery.install.host_check import switched_off
from recovery.install.plan import Plan
from recovery.install.targets import Target, all_targets
from recovery.store.layout import ProjectRoot

_TARGETS = list(all_targets())


@click.command(
    "continue",
    help=(
        "Start another agent here, briefed, to carry the work on.\n\n"
        f"HOST is one of: {', '.join(_TARGETS)}. It is wired first if need be. "
        "For an IDE, this says what to open."
    ),
    epilog=f"Example: recover continue {DEFAULT_HOSTS[0]}",
)
@click.argument("name", metavar="HOST", type=click.Choice(_TARGETS))
@click.option("--dry-run", is_flag=True, help="Say what would be wired and started, and stop.")
def continue_command(name: str, dry_run: bool) -> int:
    if is_set_up := access.project().is_set_up():
        access.store()
    else:
        access.read_for_brief()  # It refuses if there is no session to carry on.
    project = access.project()
    target = _generation_in_use(all_targets()[name], project.root)
    command = _client_command(target)  # It may refuse, so it comes before any change.
    scopes = target.wired_scopes(project.root)
    lines = _wire(project, target, dry_run) if is_set_up and not scopes else []
    lines += [f"{off.text} {off.fix}" for off in switched_off(target, project.root, scopes)]
    if not command:
        lines.append(_what_to_open(target, project.root, has_hooks=is_set_up))
    elif dry_run:
        lines.append(f"Would run in {project.root}: {shlex.join(command)}")
    else:
        lines.append(f"Starting {target.host.title} in {project.root}")
    say("\n".join(lines))
    if dry_run or not command:
        return 0
    sys.stdout.flush()
    return _start_client(command, project.root)


def _client_command(target: Target) -> list[str]:
    """Return what starts the client; nothing if the user must open an IDE or their own agent."""
    launch = _launch_of(target)
    if not launch.command:
        return []
    if program := find_on_path(launch.command[0]):
        return [program, *launch.command[1:], FIRST_PROMPT]
    if launch.ide:
        return []
    raise Refusal(
        f"{target.host.title} cannot be started: `{launch.command[0]}` is not on PATH. "
        "Install it, or name another host. Nothing was changed."
    )


def _wire(project: ProjectRoot, target: Target, dry_run: bool) -> list[str]:
    """Wire the host for this machine, unless this is a dry run. Return what to tell the user."""
    host, plan = target.host, Plan(project)
    plan.install(target, "local")
    if not dry_run:
        plan.apply()
    lines = []
    if files := ", ".join(plan.changes_by_name()):
        verb = "Would wire" if dry_run else "Wired"
        lines.append(f"{verb} {host.title}: {files}")
    return [*lines, f"{host.title}: {host.installation.next_step}", *plan.warnings]


def _what_to_open(target: Target, root: str, has_hooks: bool) -> str:
    launch = _launch_of(target)
    missing = f"`{launch.command[0]}` is not on PATH. " if launch.command else ""
    words = "continue" if has_hooks else "run recover resume, and continue"
    place = launch.ide or "your agent"
    return f"{missing}Open {root} in {place}, start a new chat, and say: {words}"


def _start_client(command: list[str], root: str) -> int:
    """Give the terminal to the client, at the top of the project, and return its exit code.

    Outside Windows the client replaces this process, so that signals and job control reach it.
    """
    # Some clients trust PWD over their real folder.
    environment = {**os.environ, "PWD": root, CONTINUED_VARIABLE: "1"}
    try:
        if sys.platform == "win32":
            signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the client.
            return subprocess.call(command, cwd=root, env=environment)
        else:  # noqa: RET505 - mypy skips the other system's code only inside a branch.
            os.chdir(root)
            for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these.
                signal.signal(number, signal.SIG_DFL)
            os.execve(command[0], command, environment)
    except OSError as error:
        raise Refusal(
            f"{command[0]} could not be started: {error.strerror}. Check that it runs by itself."
        ) from error


def _generation_in_use(target: Target, root: str) -> Target:
    """Return the host's older generation if only that is wired, and else the target itself."""
    if target.variant or target.wired_scopes(root):
        return target
    older = (Target(target.host, variant) for variant in target.host.installation.variants)
    return next((other for other in older if other.wired_scopes(root)), target)


def _launch_of(target: Target) -> Launch:
    launch = target.host.launch
    return (launch.variants or {}).get(target.variant or "", launch)
