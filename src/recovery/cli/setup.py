"""`recover init`, `uninstall` and `doctor`."""

import os
import sys
import time

import click

from recovery.cli.context import access
from recovery.cli.importing import history, imported_tasks_text
from recovery.cli.output import json_option, say, show_page
from recovery.errors import Refusal
from recovery.hosts import DEFAULT_HOSTS, GENERIC, host_named
from recovery.install.doctor import diagnose
from recovery.install.findings import PROBLEM
from recovery.install.ignore_rules import announce
from recovery.install.plan import Change
from recovery.install.targets import SCOPES, all_targets
from recovery.operations.imports import import_task_file
from recovery.operations.setup import Initialised, init, uninstall
from recovery.store.layout import BOARD, FOLDER
from recovery.text import counted, listed

_TARGETS = list(all_targets())
_HOST = click.option(
    "--host",
    "names",
    type=click.Choice(_TARGETS),
    metavar="HOST",
    multiple=True,
    help=f"One of: {', '.join(_TARGETS)}. `{GENERIC}` is a block in AGENTS.md. May be repeated.",
)
_DRY_RUN = click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")


@click.command(
    "init", epilog=f"Example: recover init --host {' --host '.join(DEFAULT_HOSTS)} --scope project"
)
@_HOST
@click.option(
    "--scope",
    type=click.Choice(SCOPES),
    help="local (the default): this machine. project: config to commit. user: "
    "once for all projects.",
)
@_DRY_RUN
def init_command(names: tuple[str, ...], scope: str | None, dry_run: bool) -> None:
    """Make the store, and wire the hosts in use."""
    result = init(access, list(names), scope, dry_run)
    if dry_run:
        making = [f"Would make the store in {FOLDER}/."] if result.is_store_new else []
        by_hand = [f"{finding.text} {finding.fix}" for finding in result.rules.by_hand]
        say("\n".join([*_host_lines(result), *making, _diffs(result.changes), *by_hand]))
        return
    changes = _change_lines(result.changes) or ["No host's config needed a change."]
    changes += announce(result.rules.added)
    steps = ["", "Still to do:", *(f"- {step}" for step in result.next_steps)]
    restored = [f"Brought back {FOLDER}/{name}" for name in result.restored_files]
    say("\n".join([*_store_lines(result), *restored, *_host_lines(result), *changes, *steps]))
    if result.own_task_file:
        _offer_to_import(result.own_task_file)
    if result.hosts_with_past_prompts:
        _offer_past_prompts(result.hosts_with_past_prompts)


@click.command("uninstall", epilog=f"Example: recover uninstall --host {DEFAULT_HOSTS[-1]}")
@_HOST
@click.option("--scope", type=click.Choice(SCOPES), help="By default local and project.")
@_DRY_RUN
def uninstall_command(names: tuple[str, ...], scope: str | None, dry_run: bool) -> None:
    """Remove exactly what init added to hosts' config. The data stays."""
    result = uninstall(access.project(), list(names), scope, dry_run)
    if dry_run:
        say(_diffs(result.changes))
        return
    lines = _change_lines(result.changes) or ["Nothing of recover's was found to remove."]
    lines += result.warnings
    if result.has_user_scope_left and not scope:
        lines.append(
            "Hooks for all your projects are still wired. To remove them: "
            "recover uninstall --scope user"
        )
    if result.data_folders:
        lines.append(f"Your data is kept in {', '.join(result.data_folders)}.")
    say("\n".join(lines))


def _store_lines(result: Initialised) -> list[str]:
    if restored := result.restored_events:
        return [f"Restored {FOLDER}/ with {counted(restored, 'event')} from the second copy."]
    seen = " (git sees only its config.toml and memory/)" * result.git_sees_memory
    lines = [f"Created {FOLDER}/{seen}"] * result.is_store_new
    if moved := result.moved_board:
        outcome = moved.outcome
        lines.append(f"Your own {BOARD} is kept as {os.path.relpath(moved.path)}.")
        lines.append(str(outcome) if isinstance(outcome, Refusal) else imported_tasks_text(outcome))
    return lines


def _host_lines(result: Initialised) -> list[str]:
    if result.found_no_host:
        titles = " and ".join(host_named(name).title for name in DEFAULT_HOSTS)
        return [f"No agent was found here, so {titles} are wired. Name others with --host."]
    return [
        f"{title} is already wired ({', '.join(scopes)} scope)."
        for title, scopes in result.already_wired
    ]


def _change_lines(changes: dict[str, Change]) -> list[str]:
    return [f"{change.verb.capitalize()} {name}" for name, change in changes.items()]


def _diffs(changes: dict[str, Change]) -> str:
    diffs = (change.diff(name) for name, change in changes.items())
    return "\n".join(diffs) or "No host's config would change."


def _offer_to_import(path: str) -> None:
    question = f"Adopt the tasks in your own {BOARD}? It is left as it is."
    if _is_agreed(question):
        say(imported_tasks_text(import_task_file(access, path)))
    else:
        say(f"- To adopt the tasks in your own file: recover import tasks {os.path.relpath(path)}")


def _offer_past_prompts(hosts: list[str]) -> None:
    found = f"Past prompts were found in {listed([host_named(name).title for name in hosts])}."
    if _is_agreed(f"{found} Import them, redacted?"):
        click.get_current_context().invoke(history)
    else:
        say(f"- {found} To import them: recover import history")


def _is_agreed(question: str) -> bool:
    """Ask, but only a person at a terminal."""
    return sys.stdin.isatty() and sys.stdout.isatty() and click.confirm(question, default=True)


@click.command(epilog="Example: recover doctor")
@json_option
def doctor(as_json: bool) -> int:
    """Check that the hooks run and that the store is sound."""
    findings = diagnose(access.project(), time.time())
    is_well = all(finding.level != PROBLEM for finding in findings)
    lines = [
        f"{f.level:<8}{f.subject}: {f.text}" + (f"\n        To do: {f.fix}" if f.fix else "")
        for f in findings
    ]
    show_page(as_json, {"ok": is_well, "findings": findings}, "\n".join(lines))
    return 0 if is_well else 1
