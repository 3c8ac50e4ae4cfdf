"""Finding specs that did not change when their task's code did."""

from recovery import globs
from recovery.changes.spec_references import dead_reference, spec_path
from recovery.core.actor import NOBODY
from recovery.core.fold import BOARD_TYPES, apply
from recovery.core.schema import SnapshotTaken, TurnWorked
from recovery.core.sessions import Snapshot
from recovery.core.state import State
from recovery.core.tasks import DROPPED, Task
from recovery.lean_dataclass import lean_dataclass
from recovery.text import listed, one_line
from recovery.workspace.snapshots import changed_since
from recovery.workspace.view import StoreView


@lean_dataclass(frozen=True)
class OutdatedSpec:
    spec: str
    path: str
    task: str
    title: str
    changed: list[str]
    problem: str | None


@lean_dataclass(eq=False)
class _Change:
    task: str | None
    paths: list[str]
    before: Snapshot | None


class _TaskHistory:
    """Every task, and every recorded change of files."""

    def __init__(self, view: StoreView, unrecorded: list[str]) -> None:
        self.tasks: dict[str, Task] = {}
        self.changes: list[_Change] = []
        state, reported = State(), set[str]()
        for event in view.log.of_types((*BOARD_TYPES, "snapshot", TurnWorked.event_type)):
            if isinstance(taken := event.payload, SnapshotTaken):
                unreported = [path for path in taken.changed or () if path not in reported]
                self.changes.append(_Change(taken.task, unreported, state.snapshot))
                reported = set()
            elif isinstance(taken, TurnWorked) and taken.changed:
                self.changes.append(_Change(event.task, taken.changed, state.snapshot))
                reported.update(taken.changed)
            if closed := apply(state, event):
                self.tasks[closed.id] = closed
        self.tasks |= state.tasks
        current = view.state.current_task(NOBODY)
        by_hand = current.id if current and not current.is_observed else None
        unreported = [path for path in unrecorded if path not in reported]
        self.changes.append(_Change(by_hand, unreported, state.snapshot))


def outdated_specs(view: StoreView) -> list[OutdatedSpec]:
    """Return the specs that have not changed since their task's first change to the code."""
    worktree = view.worktree()
    tree_status = worktree.status()
    past = _TaskHistory(view, changed_since(worktree, view.state.snapshot, tree_status))
    hacks = [pattern for hack in view.state.items_of("hack") for pattern in hack.paths]
    specs = {task.id: spec_path(view, task.spec) for task in past.tasks.values() if task.spec}

    outdated = []
    for task_id, path in specs.items():
        task = past.tasks[task_id]
        own = [change for change in past.changes if f"{change.task}.".startswith(f"{task_id}.")]
        if not own or not path or not task.spec or task.status == DROPPED:
            continue
        # An edit by a task that cites another part of the file is taken to be of that part.
        others = {
            i for i, cited in specs.items() if cited == path and past.tasks[i].spec != task.spec
        }
        later = past.changes[past.changes.index(own[0]) :]
        if any(path in change.paths and change.task not in others for change in later):
            continue
        code = {p for change in own for p in change.paths if not globs.matches(p, hacks)}
        code -= set(specs.values())
        # What was put back since, such as a hack that was not kept, is no change.
        if code := code and code & set(changed_since(worktree, own[0].before, tree_status)):
            problem = dead_reference(view, task.spec)
            outdated.append(
                OutdatedSpec(task.spec, path, task_id, task.title, sorted(code), problem)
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
