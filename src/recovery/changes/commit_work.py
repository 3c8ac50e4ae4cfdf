"""What led to a commit, made or still to be made: its prompts, tasks, checks and decisions."""

import math
from dataclasses import field

from recovery import clock
from recovery.changes.commits import Trail, own_commits
from recovery.core import schema
from recovery.core.changes import Commit, Held
from recovery.core.checks import OBSERVED, Run, run_in, standing
from recovery.core.events import Event
from recovery.core.json_output import check_json
from recovery.core.tasks import CLOSED, COMPLETED, Task
from recovery.core.turns import USER, Turn
from recovery.git import Git
from recovery.jsonio import Json
from recovery.lean_dataclass import lean_dataclass
from recovery.workspace.view import StoreView

# How long before a commit its changes are looked for.
_LOOKED_BACK = 90 * clock.DAY


@lean_dataclass()
class Work:
    prompts: list[Json] = field(default_factory=list)
    tasks: list[Json] = field(default_factory=list)
    checks: list[Json] = field(default_factory=list)
    decisions: list[Json] = field(default_factory=list)


class History:
    """The record and the user's commits around a moment. `tips` are more commits to read."""

    def __init__(self, view: StoreView, moment: float, *tips: str) -> None:
        self.view = view
        self.trail = Trail()
        self.tasks = view.closed_tasks() | view.state.tasks
        self._decisions: list[tuple[Event, schema.MemoryAdded, Turn | None]] = []
        self._runs_by_hand: list[Run] = []
        since = moment - _LOOKED_BACK
        for event in view.log.since(since).events():
            turn, about = self.trail.add(event), event.payload
            if isinstance(about, schema.MemoryAdded) and about.kind == "decision":
                self._decisions.append((event, about, turn))
            elif isinstance(about, schema.CheckResult) and turn is None:
                self._runs_by_hand.append(run_in(event, about))
        self.trail.add_work_tree(view)
        git = Git(view.store.root)
        self.commits = own_commits(git, view.log, since, *tips) if view.store.git_dir else []
        redact = view.settings.redact
        for commit in self.commits:
            commit.paths[:] = map(redact, commit.paths)

    def work_in(self, commit_hash: str, key: str) -> Work:
        """Return the work in one of the user's commits. Someone else's has none."""
        pairs = list(zip(self.commits, self.trail.changes.of_commits(self.commits), strict=True))
        found = [held for commit, held in pairs if commit.hash == commit_hash]
        found += [held for commit, held in pairs if commit.key == key]
        if not found:
            return Work()
        held = found[0]
        turns = [self.trail.turns.by_seq[seq] for seq in held.turns]
        decisions = [
            (event, about)
            for event, about, turn in self._decisions
            if clock.epoch(event.at) <= held.moment
            and (event.task in held.tasks or (turn and turn.seq in held.turns))
        ]
        tasks = [task_line(self.tasks[i]) for i in held.tasks if i in self.tasks]
        return Work(self._prompts(turns), tasks, self._checks(held, turns), _in_force(decisions))

    def work_to_commit(self, paths: list[str], now: float) -> tuple[list[str], Work]:
        """Return the tasks whose changes to those paths are uncommitted, and the work to tell of.

        That includes what changed no file since the last commit, since no other commit holds it.
        """
        coming = Commit("", math.ceil(now), "", list(map(self.view.settings.redact, paths)))
        *earlier, held = self.trail.changes.of_commits([*self.commits, coming])
        since = max((one.moment for one in earlier), default=0)
        fileless = [
            task.id
            for task in self.tasks.values()
            if not (task.files or task.imported or (task.proof and task.proof.files))
            and (task.started_at or task.status in CLOSED)
            and clock.epoch(task.updated) > since
        ]
        ids = [i for i in dict.fromkeys([*held.tasks, *fileless]) if i in self.tasks]
        decisions = [
            (event, about)
            for event, about, _ in self._decisions
            if clock.epoch(event.at) > since and event.task in (None, *ids)
        ]
        tasks = [task_line(self.tasks[task_id]) for task_id in ids]
        return held.tasks, Work(tasks=tasks, decisions=_in_force(decisions))

    def _prompts(self, turns: list[Turn]) -> list[Json]:
        own = {turn.seq for turn in turns if turn.begun_by == USER}
        prompts = []
        for seq in sorted(own.union(*(turn.request for turn in turns))):
            event = self.view.log.event(seq)
            if event and isinstance(sent := event.payload, schema.PromptSent):
                sender = {"host": event.host, "session": event.session}
                prompts.append({"seq": seq, "at": event.at, **sender, "text": sent.text})
        return prompts

    def _checks(self, held: Held, turns: list[Turn]) -> list[Json]:
        """Return the runs that stood at the commit, of its turns and of its tasks."""
        began = min((change.began for change in held.changes), default=held.moment)
        others = [run for turn in self.trail.turns.by_seq.values() for run in turn.runs]
        runs = {
            run.seq: run for run in (*others, *self._runs_by_hand) if {*run.tasks} & {*held.tasks}
        }
        since_change = [run for run in runs.values() if clock.epoch(run.at) >= began]
        own = [run for turn in turns for run in turn.runs if run.seq not in runs]
        # A turn's summary of release 0.2.0 has the time of its end, which is after its commit.
        ran = [r for r in (*since_change, *own) if clock.epoch(r.at) <= held.moment or not r.tasks]
        return list(map(_check_line, standing(sorted(ran, key=lambda run: run.seq)).runs))


def task_line(task: Task) -> Json:
    is_done = task.status == COMPLETED
    return {
        "id": task.id,
        "title": task.title,
        "status": task.status,
        "reason": task.reason,
        "evidence": task.evidence if is_done else None,
        "check": task.check.name if task.check and is_done else None,
        "files": task.proof.files if task.proof else task.files,
    }


def _check_line(run: Run) -> Json:
    known = check_json(run)
    line = {"seq": run.seq} | {key: known[key] for key in ("at", "command", "exit_code", "task")}
    return (
        line | {"result": run.result} | ({"observed": run.outcome} if run.how == OBSERVED else {})
    )


def _in_force(decisions: list[tuple[Event, schema.MemoryAdded]]) -> list[Json]:
    replaced = {about.supersedes for _, about in decisions}
    return [
        {"seq": event.seq, "at": event.at, "id": about.id, "text": about.text, "why": about.why}
        | {"rejected": about.rejected or []}
        for event, about in decisions
        if about.id not in replaced
    ]
