"""`recover continue`: wiring another agent's host, and starting its client."""

import os
import shlex
import signal
import subprocess
import sys
from dataclasses import dataclass

import click

from recovery.cli.context import access
from recovery.cli.output import say
from recovery.core.prompts import FIRST_PROMPT
from recovery.errors import Refusal
from recovery.hosts import DEFAULT_HOSTS
from recovery.hosts.base import CONTINUED_VARIABLE, Launch
from recovery.hosts.clients import find_on_path
from recovery.install.host_check import switched_off
from recovery.install.plan import Change, Plan
from recovery.install.targets import Target, all_targets
from recovery.store.layout import ProjectRoot

_TARGETS = list(all_targets())


@dataclass(frozen=True)
class Continuation:
    """What `continue` has wired or, in a dry run, would wire; and what is to be started."""

    title: str
    root: str
    changes: dict[str, Change]
    notes: list[str]
    # Empty where there is no client to start, and the user opens `ide` or their own agent.
    command: list[str]
    ide: str | None
    missing_client: str | None
    has_hooks: bool


def prepare(project: ProjectRoot, name: str, dry_run: bool, may_wire: bool) -> Continuation:
    """Find the host's client, and wire the host unless it is. A refusal comes before any change.

    With no hooks, the first prompt has the agent run `recover resume`.
    """
    target = _generation_in_use(all_targets()[name], project.root)
    host, launch = target.host, _launch_of(target)
    program = find_on_path(launch.command[0]) if launch.command else None
    missing = launch.command[0] if launch.command and not program else None
    if missing and not launch.ide:
        raise Refusal(
            f"{host.title} cannot be started: `{missing}` is not on PATH. "
            "Install it, or name another host. Nothing was changed."
        )
    plan, scopes, notes = Plan(project), target.wired_scopes(project.root), []
    if may_wire and not scopes:
        plan.install(target, "local")
        notes = [f"{host.title}: {host.installation.next_step}", *plan.warnings]
        if not dry_run:
            plan.apply()
    notes += [f"{off.text} {off.fix}" for off in switched_off(target, project.root, scopes)]
    command = [program, *launch.command[1:], FIRST_PROMPT] if program else []
    return Continuation(
        host.title,
        project.root,
        plan.changes_by_name(),
        notes,
        command,
        launch.ide,
        missing,
        may_wire,
    )


def start_client(continuation: Continuation) -> int:
    """Give the terminal to the client, at the top of the project, and return its exit code.

    Outside Windows the client replaces this process, so that signals and job control reach it.
    """
    command, root = continuation.command, continuation.root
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
    continuation = prepare(access.project(), name, dry_run, is_set_up)
    say("\n".join([*_wiring_lines(continuation, dry_run), _start_line(continuation, dry_run)]))
    if dry_run or not continuation.command:
        return 0
    sys.stdout.flush()
    return start_client(continuation)


def _wiring_lines(continuation: Continuation, dry_run: bool) -> list[str]:
    verb, files = "Would wire" if dry_run else "Wired", ", ".join(continuation.changes)
    return [*([f"{verb} {continuation.title}: {files}"] if files else []), *continuation.notes]


def _start_line(continuation: Continuation, dry_run: bool) -> str:
    root = continuation.root
    if continuation.command and dry_run:
        return f"Would run in {root}: {shlex.join(continuation.command)}"
    if continuation.command:
        return f"Starting {continuation.title} in {root}"
    missing = continuation.missing_client
    words = "continue" if continuation.has_hooks else "run recover resume, and continue"
    return (
        f"{f'`{missing}` is not on PATH. ' if missing else ''}"
        f"Open {root} in {continuation.ide or 'your agent'}, start a new chat, and say: {words}"
    )
