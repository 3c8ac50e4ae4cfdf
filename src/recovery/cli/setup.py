"""`recover init`, `uninstall`, `doctor` and `completion`."""

import os
import shutil
import sys
import time

import click
from click.shell_completion import get_completion_class

from recovery.cli.importing import import_task_file
from recovery.cli.output import json_option, say, show_page
from recovery.config import default_config
from recovery.errors import Refusal
from recovery.hosts import HOST_NAMES
from recovery.hosts.base import EVENTS
from recovery.install.doctor import diagnose
from recovery.install.findings import PROBLEM
from recovery.install.plan import Plan
from recovery.install.targets import SCOPES, Target, all_targets, own_program
from recovery.store import files
from recovery.store.layout import BOARD, CONFIG, FOLDER, ProjectRoot, find_project
from recovery.text import counted
from recovery.workspace.create import create_store, refuse_foreign_store
from recovery.workspace.transaction import read

_TARGETS = all_targets()
_WHEN_NONE_IS_FOUND = ("claude", "kiro")

_HOST = click.option(
    "--host",
    "names",
    type=click.Choice(list(_TARGETS)),
    metavar="HOST",
    multiple=True,
    help=f"One of: {', '.join(_TARGETS)}. `generic` is a block in AGENTS.md. May be repeated.",
)
_DRY_RUN = click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")


@click.command(epilog="Example: recover init --host claude --host kiro --scope project")
@_HOST
@click.option(
    "--scope",
    type=click.Choice(SCOPES),
    help="local (the default): this machine. project: config to commit. user: "
    "once for all projects.",
)
@_DRY_RUN
def init(names: tuple[str, ...], scope: str | None, dry_run: bool) -> None:
    """Make the store, and wire the hosts in use."""
    project = find_project(os.getcwd())
    # User scope may be set up from anywhere, and the home folder is no project.
    wants_store = scope != "user" or project.git_dir is not None or project.store() is not None
    if wants_store:
        refuse_foreign_store(project)
    plan, lines = Plan(project), []
    targets = [_TARGETS[name] for name in dict.fromkeys(names)] or _targets_in_use(project, scope)
    if not targets:
        targets = [_TARGETS[name] for name in _WHEN_NONE_IS_FOUND]
        lines.append(
            "No agent was found here, so Claude Code and Kiro are wired. Name others with --host."
        )
    for target in targets:
        wired = target.wired_scopes(project.root)
        if scope is None and wired and "local" not in wired:
            lines.append(f"{target.host.title} is already wired ({', '.join(wired)} scope).")
        else:
            plan.install(target, scope or "local")
        for other in wired if scope is None and "local" not in wired else ():
            if target.is_outdated(other, project.root):
                plan.install(target, other)
    if dry_run:
        making = (
            [f"Would make the store in {FOLDER}/."]
            if wants_store and project.store() is None
            else []
        )
        say("\n".join([*lines, *making, _diffs(plan)]))
        return
    lines = (_make_store(project) if wants_store else []) + lines
    plan.apply()
    lines += [f"{change.verb.capitalize()} {plan.name_of(change.path)}" for change in plan.changes]
    lines += [] if plan.changes else ["No host's config needed a change."]
    say(
        "\n".join(
            [
                *lines,
                "",
                "Still to do:",
                *(f"- {step}" for step in _next_steps(plan, targets, scope)),
            ]
        )
    )
    if wants_store:
        _offer_to_adopt(project)


def _targets_in_use(project: ProjectRoot, scope: str | None) -> list[Target]:
    found = [
        t
        for t in _TARGETS.values()
        if t.is_in_use(project.root) or t.wired_scopes(project.root) or t.was_wired(project)
    ]
    return [target for target in found if scope != "user" or target.has_user_scope]


def _make_store(project: ProjectRoot) -> list[str]:
    is_new = project.store() is None
    config = project.path(CONFIG)
    own_board = _move_own_board(project)
    store, restored = create_store(project)
    if is_new and store.config_path() == config and not os.path.lexists(config):
        files.save(config, default_config().encode(), mode=files.SHARED)
        read(store)  # Validates it now, so that the first hook need not.
    if restored:
        return [f"Restored {FOLDER}/ with {counted(restored, 'event')} from the second copy."]
    made = [f"Created {FOLDER}/ (git sees only its config.toml and memory/)"] if is_new else []
    return made + (_adopt_own_board(own_board) if own_board else [])


def _move_own_board(project: ProjectRoot) -> str | None:
    """One kept by hand in the board's place would be read as an edit, and lose its states."""
    if project.bound_id() or project.ids_on_disk() or not files.read(project.path(BOARD), size=1):
        return None
    files.make_folder(project.path("edits"))
    os.replace(project.path(BOARD), kept := project.path("edits", f"before-init__{BOARD}"))
    return kept


def _adopt_own_board(path: str) -> list[str]:
    try:
        outcome = import_task_file(path)[1]
    except Refusal as refusal:
        outcome = str(refusal)
    return [f"Your own {BOARD} is kept as {os.path.relpath(path)}.", outcome]


def _next_steps(plan: Plan, targets: list[Target], scope: str | None) -> list[str]:
    steps = [
        *dict.fromkeys(f"{target.host.title}: {target.host.next_step}" for target in targets),
        *plan.warnings,
        *dict.fromkeys(
            f"{concern.text} {concern.fix}"
            for target in targets
            for concern in target.concerns(plan.project.root)
        ),
    ]
    if shutil.which("recover") is None:
        steps.append(
            f"Add {os.path.dirname(own_program()[0])} to PATH, so that the agent can run recover."
        )
    if scope == "user":
        steps.append(
            "Run recover init once in each repository: hooks do nothing in one that has not agreed."
        )
    elif scope == "project":
        steps.append(
            "Commit the hosts' files. Each teammate who has recover runs recover init once."
        )
    return [*steps, "After your first prompt, check that it works: recover doctor"]


def _offer_to_adopt(project: ProjectRoot) -> None:
    path = os.path.join(project.root, BOARD)
    if not os.path.isfile(path):
        return
    if (
        sys.stdin.isatty()
        and sys.stdout.isatty()
        and click.confirm(
            f"Adopt the tasks in your own {BOARD}? It is left as it is.", default=True
        )
    ):
        say(import_task_file(path)[1])
    else:
        say(f"- To adopt the tasks in your own file: recover import tasks {os.path.relpath(path)}")


def _diffs(plan: Plan) -> str:
    diffs = (change.diff(plan.name_of(change.path)) for change in plan.changes)
    return "\n".join(diffs) or "No host's config would change."


@click.command(epilog="Example: recover uninstall --host kiro")
@_HOST
@click.option("--scope", type=click.Choice(SCOPES), help="By default local and project.")
@_DRY_RUN
def uninstall(names: tuple[str, ...], scope: str | None, dry_run: bool) -> None:
    """Remove exactly what init added to hosts' config. The data stays."""
    project = find_project(os.getcwd())
    plan, scopes = Plan(project), [scope] if scope else ["local", "project"]
    wired = [
        (target, found)
        for target in _TARGETS.values()
        for found in target.wired_scopes(project.root)
    ]
    staying = [
        (t, found) for t, found in wired if found not in scopes or (names and t.name not in names)
    ]
    for name in names or _TARGETS:
        others = [(target, found) for target, found in staying if target.name != name]
        needed = {
            file.path for target, found in others for file in target.files(found, project.root)
        }
        for chosen in scopes:
            plan.uninstall(_TARGETS[name], chosen, needed)
    if dry_run:
        say(_diffs(plan))
        return
    plan.apply()
    lines = [
        f"{change.verb.capitalize()} {plan.name_of(change.path)}" for change in plan.changes
    ] or ["Nothing of recover's was found to remove."]
    lines += dict.fromkeys(plan.warnings)
    if not scope and any(found == "user" for _, found in staying):
        lines.append(
            "Hooks for all your projects are still wired. To remove them: "
            "recover uninstall --scope user"
        )
    if data := [path for path in (project.path(), project.shared) if path and os.path.isdir(path)]:
        lines.append(f"Your data is kept in {' and '.join(data)}.")
    say("\n".join(lines))


@click.command(epilog="Example: recover doctor")
@json_option
def doctor(as_json: bool) -> int:
    """Check that the hooks run and that the store is sound."""
    findings = diagnose(find_project(os.getcwd()), time.time())
    is_well = all(finding.level != PROBLEM for finding in findings)
    lines = [
        f"{f.level:<8}{f.subject}: {f.text}" + (f"\n        To do: {f.fix}" if f.fix else "")
        for f in findings
    ]
    show_page(as_json, {"ok": is_well, "findings": findings}, "\n".join(lines))
    return 0 if is_well else 1


@click.command(epilog='Example: eval "$(recover completion bash)"')
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish")))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script."""
    if script := get_completion_class(shell):
        say(script(context.find_root().command, {}, "recover", "_RECOVER_COMPLETE").source())


hook = click.Command(
    "hook",
    help=(
        "Answer a host's hook; init installs these calls.\n\n"
        f"It reads the host's payload on standard input. HOST is one of: {', '.join(HOST_NAMES)}. "
        f"EVENT is one of: {', '.join(EVENTS)}."
    ),
    params=[
        click.Argument(["host"]),
        click.Argument(["event"]),
        click.Option(
            ["--via"],
            metavar="ENTRY",
            help="The config entry that made the call: local, project, user or plugin.",
        ),
    ],
    epilog="""Example: echo '{"prompt": "hi"}' | recover hook generic prompt-submit""",
)
