"""Taking out of hosts' config what `init` put in."""

import os
from dataclasses import dataclass

from recovery.install.ignore_rules import plan_removal
from recovery.install.plan import Change, Plan
from recovery.install.targets import all_targets
from recovery.restore.home import find_home
from recovery.store.layout import ProjectRoot
from recovery.store.project_list import drop_projects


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
