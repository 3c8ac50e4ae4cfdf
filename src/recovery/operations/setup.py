"""`init` and `uninstall`: making the store, and wiring and unwiring the hosts."""

import os
from dataclasses import dataclass, field

from recovery.config import default_config
from recovery.errors import Refusal
from recovery.hosts import DEFAULT_HOSTS
from recovery.importers.history import hosts_with_past_prompts
from recovery.importers.tasks import ImportedTasks
from recovery.install.doctor import check_git, check_path
from recovery.install.ignore_rules import PlannedRules, plan_removal, plan_rules
from recovery.install.packers import turn_off_linters_in_store
from recovery.install.plan import Change, Plan
from recovery.install.targets import Target, all_targets
from recovery.operations.access import StoreAccess
from recovery.operations.imports import import_task_file
from recovery.restore.home import find_home
from recovery.store import files
from recovery.store.kept_files import restore_gone_files
from recovery.store.layout import BOARD, CONFIG, ProjectRoot, innermost_project
from recovery.store.lock import Lock
from recovery.store.project_list import drop_projects, remember_project
from recovery.workspace.create import create_store, refuse_foreign_store
from recovery.workspace.transaction import read


@dataclass
class MovedBoard:
    """A hand-kept file that stood in the board's place, and its import or why that was refused."""

    path: str
    outcome: ImportedTasks | Refusal


@dataclass
class Initialised:
    """What `init` did or, in a dry run, would do. `changes` are keyed by the name to show."""

    is_store_new: bool
    found_no_host: bool
    # The scopes of each host that was left as it is wired, by its title.
    already_wired: list[tuple[str, list[str]]] = field(default_factory=list)
    changes: dict[str, Change] = field(default_factory=dict)
    rules: PlannedRules = field(default_factory=PlannedRules)
    restored_events: int = 0
    restored_files: list[str] = field(default_factory=list)
    moved_board: MovedBoard | None = None
    # A hand-kept board at the top of the project, which the user may want to import.
    own_task_file: str | None = None
    git_sees_memory: bool = False
    hosts_with_past_prompts: list[str] = field(default_factory=list)
    next_steps: list[str] = field(default_factory=list)


def init(access: StoreAccess, names: list[str], scope: str | None, dry_run: bool) -> Initialised:
    """Wire the named hosts, or those in use. A refusal comes before any change."""
    project, known = innermost_project(os.getcwd()), all_targets()
    # User scope may be set up from anywhere, and the home folder is no project.
    wants_store = scope != "user" or project.git_dir is not None or project.store() is not None
    if wants_store:
        refuse_foreign_store(project)
    targets = [known[name] for name in dict.fromkeys(names)] or _targets_in_use(project, scope)
    result = Initialised(wants_store and project.store() is None, found_no_host=not targets)
    targets = targets or [known[name] for name in DEFAULT_HOSTS]
    plan = Plan(project)
    for target in targets:
        _plan_wiring(plan, target, scope, result)
    if wants_store:
        result.rules = plan_rules(plan)
    result.changes = plan.changes_by_name()
    if dry_run:
        return result
    plan.check_writable()
    if wants_store:
        _make_store(access, project, result)
        if os.path.isfile(own := os.path.join(project.root, BOARD)):
            result.own_task_file = own
    plan.apply()
    result.next_steps = _next_steps(plan, targets, scope)
    if wants_store:
        findings = list(check_git(project))
        result.git_sees_memory = project.git_dir is not None and not findings
        findings += result.rules.by_hand
        result.next_steps[:0] = [f"{finding.text} {finding.fix}" for finding in findings]
    return result


def _targets_in_use(project: ProjectRoot, scope: str | None) -> list[Target]:
    found = [
        t
        for t in all_targets().values()
        if t.is_in_use(project.root) or t.wired_scopes(project.root) or t.was_wired(project)
    ]
    return [target for target in found if scope != "user" or target.has_user_scope]


def _plan_wiring(plan: Plan, target: Target, scope: str | None, result: Initialised) -> None:
    """Plan one host's config. With no scope given, one wired elsewhere is only updated there."""
    wired = target.wired_scopes(plan.project.root)
    if scope or not wired or "local" in wired:
        plan.install(target, scope or "local")
        return
    result.already_wired.append((target.host.title, wired))
    for other in wired:
        if target.is_outdated(other, plan.project.root):
            plan.install(target, other)


def _make_store(access: StoreAccess, project: ProjectRoot, result: Initialised) -> None:
    config, moved = project.path(CONFIG), _move_own_board(project)
    store, result.restored_events = create_store(project)
    remember_project(store.root)
    turn_off_linters_in_store(store)
    if result.is_store_new and not result.restored_events:
        result.hosts_with_past_prompts = hosts_with_past_prompts(store.root)
    with Lock(store.path("lock")):
        result.restored_files = restore_gone_files(store)
    if result.is_store_new and store.config_path() == config and not os.path.lexists(config):
        files.save(config, default_config().encode(), mode=files.SHARED)
    read(store)  # This validates the config now, so that the first hook need not.
    if moved:
        try:
            result.moved_board = MovedBoard(moved, import_task_file(access, moved))
        except Refusal as refusal:
            result.moved_board = MovedBoard(moved, refusal)


def _move_own_board(project: ProjectRoot) -> str | None:
    """Move a hand-kept file out of the board's place, where it would be read as an edit."""
    if project.bound_id() or project.ids_on_disk() or not files.read(project.path(BOARD), size=1):
        return None
    files.make_folder(project.path("edits"))
    files.rename(project.path(BOARD), kept := project.path("edits", f"before-init__{BOARD}"))
    return kept


def _next_steps(plan: Plan, targets: list[Target], scope: str | None) -> list[str]:
    steps = [
        *dict.fromkeys(
            f"{target.host.title}: {target.host.installation.next_step}" for target in targets
        ),
        *plan.warnings,
        *dict.fromkeys(
            f"{concern.text} {concern.fix}"
            for target in targets
            for concern in target.concerns(plan.project.root)
        ),
    ]
    steps += [f"{finding.text} {finding.fix}" for finding in check_path()]
    if scope == "user":
        steps.append(
            "Run recover init once in each repository: hooks do nothing in one that has not agreed."
        )
    elif scope == "project":
        steps.append(
            "Commit the hosts' files. Each teammate who has recover runs recover init once."
        )
    return [*steps, "After your first prompt, check that it works: recover doctor"]


@dataclass(frozen=True)
class Uninstalled:
    """What `uninstall` did or, in a dry run, would do. `changes` are keyed by the name to show."""

    changes: dict[str, Change]
    warnings: list[str]
    has_user_scope_left: bool
    data_folders: list[str]


def uninstall(
    project: ProjectRoot, names: list[str], scope: str | None, dry_run: bool
) -> Uninstalled:
    """Unwire the named hosts, or all. A file that a remaining host also needs is left."""
    targets, root = all_targets(), project.root
    plan, scopes = Plan(project), [scope] if scope else ["local", "project"]
    staying = [
        (target, wired)
        for target in targets.values()
        for wired in target.wired_scopes(root)
        if wired not in scopes or (names and target.name not in names)
    ]
    for name in names or targets:
        others = [(target, wired) for target, wired in staying if target.name != name]
        needed = {file.path for target, wired in others for file in target.files(wired, root)}
        for chosen in scopes:
            plan.uninstall(targets[name], chosen, needed)
    for target in (targets[name] for name in names or targets):
        is_local = "local" in scopes and "local" in target.wired_scopes(root)
        if is_local and project.git_dir and plan.restore_committed(target):
            plan.warnings.append(
                f"The committed hooks for {target.host.title} stay. To remove them too: "
                f"recover uninstall --scope project --host {target.name}"
            )
    data = [path for path in (project.path(), project.shared) if path and os.path.isdir(path)]
    plan_removal(plan, has_data=bool(data))
    data += filter(None, [find_home(project)])
    if not dry_run:
        plan.apply()
        if not any(target.wired_scopes(root) for target in targets.values()):
            drop_projects([root])
    return Uninstalled(
        plan.changes_by_name(),
        list(dict.fromkeys(plan.warnings)),
        any(wired == "user" for _, wired in staying),
        data,
    )
