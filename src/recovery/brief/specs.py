"""Specs that their task's code has left behind."""

from dataclasses import dataclass

from recovery import globs
from recovery.brief.references import dead_reference, spec_path
from recovery.core.actor import NOBODY
from recovery.core.fold import BOARD_TYPES, apply
from recovery.core.state import State
from recovery.core.tasks import DROPPED, Task
from recovery.text import listed, one_line
from recovery.workspace.reading import Reading
from recovery.workspace.snapshots import changed_since
from recovery.worktree import Worktree


@dataclass(frozen=True)
class OutdatedSpec:
    spec: str
    path: str
    task: str
    title: str
    changed: list[str]
    problem: str | None


def outdated_specs(reading: Reading) -> list[OutdatedSpec]:
    """A spec counts as kept up if it changed at any time since its task's first change."""
    state = State()
    tasks: dict[str, Task] = {}
    changes: list[tuple[str | None, list[str]]] = []
    for event in reading.log.of_types((*BOARD_TYPES, "snapshot")):
        if closed := apply(state, event):
            tasks[closed.id] = closed
        if event.type == "snapshot":
            changes.append((event.data.get("task"), event.data.get("changed", [])))
    tasks |= state.tasks
    worktree, current = Worktree(reading.store.root), state.current_task(NOBODY)
    changes.append(
        (current.id if current else None, changed_since(worktree, state.snapshot, worktree.look()))
    )
    hacks = [pattern for hack in state.items_of("hack") for pattern in hack.paths]
    specs = {task.id: spec_path(reading, task.spec) for task in tasks.values() if task.spec}

    outdated = []
    for task_id, path in specs.items():
        task = tasks[task_id]
        own = [i for i, (owner, _) in enumerate(changes) if f"{owner}.".startswith(f"{task_id}.")]
        if (
            not own
            or path is None
            or task.status == DROPPED
            or any(path in paths for _, paths in changes[own[0] :])
        ):
            continue
        code = sorted(
            {
                p
                for i in own
                for p in changes[i][1]
                if p not in specs.values() and not globs.matches(p, hacks)
            }
        )
        if code and task.spec:
            outdated.append(
                OutdatedSpec(
                    task.spec, path, task_id, task.title, code, dead_reference(reading, task.spec)
                )
            )
    return outdated


def request_for(specs: list[OutdatedSpec]) -> str:
    if not specs:
        return "No cited spec is behind its task's code."
    lines = ["These specs did not change while their task's code did:"]
    for spec in specs:
        problem = f" ({spec.problem})" if spec.problem else ""
        lines.append(
            f"- {one_line(spec.spec)}{problem}: task {spec.task} {one_line(spec.title, 80)} "
            f"changed {listed(spec.changed, 10)}"
        )
    paths = listed(sorted({spec.path for spec in specs}), 20)
    request = (
        f"Request for the agent: read {paths} and the changed files listed above. Where the code "
        "now behaves differently, draft an update to the cited section and show it for review. "
        "Leave out temporary hacks (recover hack list), and change no code."
    )
    return "\n".join([*lines, "", request])
