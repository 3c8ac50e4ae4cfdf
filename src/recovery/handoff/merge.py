"""Merging a handoff into the board. Nothing here is removed or taken back."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from recovery import clock
from recovery.board.outline import split_field
from recovery.board.parse import ItemLine, TaskLine
from recovery.board.render import shown
from recovery.core import rules, schema
from recovery.core.checks import UNVERIFIED
from recovery.core.events import Event, source_key
from recovery.core.items import Item, split_statement
from recovery.core.tasks import (
    BLOCKED,
    BLOCKER,
    CLOSED,
    COMPLETED,
    DEEPEST_NESTING,
    IN_PROGRESS,
    MAY_GO_TO,
    PLANNING,
    SIDE,
    Task,
    task_uid,
)
from recovery.errors import Refusal
from recovery.handoff.read import STANDING_NOTE, Handoff, PendingPrompt
from recovery.jsonio import Json
from recovery.store.history import LAYOUT
from recovery.store.safe_event import redact_event
from recovery.workspace.workspace import Workspace

_GOAL_NOTE = "The handoff's {}: "
_GOAL_PARTS = (("text", "goal", "goal"), ("out_of_scope", "out_of_scope", "boundary"))


@dataclass
class Merged:
    added: int = 0
    updated: int = 0
    already_there: int = 0
    prompts: int = 0
    changed_ids: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def merge_handoff(workspace: Workspace, handoff: Handoff) -> Merged:
    return _Merge(workspace, handoff).run()


class _Merge:
    def __init__(self, workspace: Workspace, handoff: Handoff) -> None:
        self.workspace = workspace
        self.state = workspace.state
        self.handoff = handoff
        self.result = Merged(
            warnings=[f"line {line}: {text}" for line, text in handoff.board.warnings]
        )
        self.ids: dict[str, str] = {}
        tasks = (*workspace.view().closed_tasks().values(), *self.state.tasks.values())
        self.by_uid = {uid: task.id for task in tasks if (uid := task_uid(task))}
        self.with_uid = set(self.by_uid.values())
        self.items: defaultdict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in self.state.items.values():
            self.items[item.kind, shown(item.statement)].append(item)
        self.closed_here = {
            (item.kind, shown(item.statement)): item.id
            for item, _ in workspace.view().closed_items()
        }

    def run(self) -> Merged:
        board = self.handoff.board
        self._goal({name: text for name, (_, text) in board.goal.items() if text})
        # Such a note is about our own goal, on its way back.
        goal_notes = tuple(_GOAL_NOTE.format(label) for _, _, label in _GOAL_PARTS)
        is_own = self.handoff.store == self.workspace.store.id
        for item in board.items:
            if not item.text.startswith((*goal_notes, STANDING_NOTE) if is_own else goal_notes):
                self._item(item)
        before = self.state.seq
        lines = sorted((line for line in board.tasks if line.title), key=_id_order)
        known = [(line, task_id) for line in lines if (task_id := self._task(line))]
        earlier = self.handoff.closed_earlier
        known += [(line, task_id) for line in earlier.tasks if (task_id := self._known(line))]
        for line, task_id in sorted(known, key=lambda pair: -pair[1].count(".")):
            self._update(line, task_id)
        if self.state.seq != before:
            self._focus_on_next()
        for item in earlier.items:
            self._closed_item(item)
        for prompt in self.handoff.prompts:
            self._prompt(prompt)
        self.result.warnings += [f"The sender had {text}" for text in self.handoff.uncommitted]
        return self.result

    def _goal(self, goal: dict[str, str]) -> None:
        is_same_goal = shown(goal.get("text")) in ("", shown(self.state.goal))
        if self.state.goal is None and goal:
            rules.set_goal(self.workspace, goal.get("text"), goal.get("out_of_scope"))
        elif is_same_goal and not self.state.out_of_scope:
            rules.set_goal(self.workspace, None, goal.get("out_of_scope"))
        for name, field_name, label in _GOAL_PARTS:
            if shown(goal.get(name)) not in ("", shown(getattr(self.state, field_name))):
                self.result.warnings.append(
                    f"The {label} here was kept; the handoff's is a note on the board."
                )
                self._item(ItemLine(0, "note", _GOAL_NOTE.format(label) + goal[name]))

    def _focus_on_next(self) -> None:
        task = self.state.tasks.get(self.ids.get(self.handoff.next, ""))
        if task and task.status == IN_PROGRESS:
            self.workspace.record(
                schema.TaskNoted(task=task.id, imported="handoff", updated=task.updated)
            )

    def _closed_item(self, line: ItemLine) -> None:
        """Warn of an item that the sender closed. Closing it here is the user's to approve."""
        self.result.warnings += [
            f"{item.id} is open here, but the sender has closed it. See: recover {item.kind} list"
            for item in self.items[line.kind, shown(line.text)]
            if line.id
        ]

    def _item(self, line: ItemLine) -> None:
        source = source_key("handoff", line.kind, line.text, line.paths)
        alike = self.items[line.kind, shown(line.text)]
        is_covered = any({*line.paths} <= {*item.paths} for item in alike)
        if not line.text or source in self.state.sources or is_covered:
            self.result.already_there += 1
            return
        if closed := self.closed_here.get((line.kind, shown(line.text))):
            outcome = self.state.closed[closed]
            self.result.warnings.append(f"The handoff still has {closed}, which stays {outcome}.")
            return
        text, why = split_statement(line.kind, line.text)
        try:
            item = rules.add_item(
                self.workspace,
                line.kind,
                text,
                line.paths,
                why=why or None,
                spec=line.spec,
                source=source,
            )
        except Refusal as refusal:
            self.result.warnings.append(f"{shown(line.text)} was not taken. {refusal}")
            return
        alike.append(item)
        self._note_added(line.id, item.id)

    def _ref(self, line: TaskLine) -> str:
        stated = _facts_of(line).get("ref", "").partition(",")[0]
        if re.fullmatch(r"[0-9a-z]{1,40}/[0-9a-f.]{1,80}", stated):
            return stated
        # It is stored unredacted, so a hand-written one is hashed.
        own_id = source_key(stated) if stated else line.number or source_key(line.title)
        return f"{self.handoff.store}/{own_id}"

    def _known(self, line: TaskLine) -> str | None:
        store, _, own_id = (ref := self._ref(line)).partition("/")
        is_own = store == self.workspace.store.id and self.state.status_of(own_id)
        by_ref = own_id if is_own else self.state.sources.get(ref)
        if (uid := _stated_uid(line)) is None:
            return by_ref
        # A copy of a project has its store's id, and gives out the same task ids.
        return self.by_uid.get(uid) or (None if by_ref in self.with_uid else by_ref)

    def _task(self, line: TaskLine) -> str | None:
        """Add the task if it is new here. Otherwise return the id that it has."""
        facts, number = _facts_of(line), line.number or ""
        if known := self._known(line):
            self.ids[number] = known
            return known
        above = number.rpartition(".")[0]
        parent = SIDE if above == SIDE else self.ids.get(above) if above else None
        status = line.status or PLANNING
        details = {k: v for k, v in line.details.items() if status == BLOCKED or k not in BLOCKER}
        if parent and parent.count(".") + 1 >= DEEPEST_NESTING:
            parent = None
        self._keep_number(number, parent)
        self.ids[number] = rules.adopt_task(
            self.workspace,
            line.title,
            status,
            parent,
            "handoff",
            source=self._ref(line),
            uid=_stated_uid(line),
            automatic=facts.get("automatic") == "yes" or None,
            interrupts=self.ids.get(facts.get("returns to", "none")),
            command=facts.get("check"),
            updated=_stated_update(facts),
            **details,
        )
        self._note_added(line.number, self.ids[number])
        return None

    def _keep_number(self, number: str, parent: str | None) -> None:
        """Skip ahead to the sender's id where that one was never given out here."""
        above, _, last = number.rpartition(".")
        if last and above == (parent or ""):
            self.state.counters[above] = max(self.state.counters.get(above, 0), int(last) - 1)

    def _update(self, line: TaskLine, task_id: str) -> None:
        """Apply the sender's changes to a task if they are the later ones, as the rules allow."""
        task, facts = self.state.tasks.get(task_id), _facts_of(line)
        theirs = _stated_update(facts)
        before = self.state.seq
        is_later = task and clock.epoch_or_zero(theirs or "") > clock.epoch_or_zero(task.updated)
        if task and theirs and (is_later or line.status in CLOSED):
            try:
                self._move(line, task_id, facts, theirs)
            except Refusal as refusal:
                self.result.warnings.append(str(refusal))
        elif task and (passed_over := _differences(line, task)):
            texts = "; ".join(f"{name}: {shown(text)}" for name, text in passed_over.items())
            self.result.warnings.append(f"Task {task_id} changed later here. Not taken: {texts}")
        self.result.already_there += self.state.seq == before
        self.result.updated += self.state.seq != before

    def _move(self, line: TaskLine, task_id: str, facts: dict[str, str], updated: str) -> None:
        task, status = self.state.tasks[task_id], line.status or PLANNING
        blocker: Json = {name: line.details.get(name) for name in BLOCKER}
        marks: Json = {"task": task_id, "imported": "handoff", "updated": updated}
        if changes := _differences(line, task):
            self.workspace.record(schema.TaskEdited(**marks, **changes))
        if status in (task.status, PLANNING):
            return
        ready = replace(task, status=BLOCKED if status == IN_PROGRESS else IN_PROGRESS)
        rules.check_move(self.state, ready, status, blocker["reason"])
        if status not in MAY_GO_TO[task.status]:
            self.workspace.record(schema.TaskMoved(**marks, status=IN_PROGRESS))
        if status in CLOSED:
            rules.drop_todos(self.workspace, task)
        evidence = UNVERIFIED if status == COMPLETED else None
        self.workspace.record(
            schema.TaskMoved(
                **marks,
                status=status,
                evidence=evidence,
                command=facts.get("check"),
                **blocker,
            )
        )

    def _note_added(self, theirs: str | None, ours: str) -> None:
        self.result.added += 1
        if theirs and theirs != ours:
            self.result.changed_ids[theirs] = ours

    def _prompt(self, prompt: PendingPrompt) -> None:
        source = source_key("handoff", prompt.store, clock.epoch(prompt.at))
        if source not in self.state.sources and not self._is_own(prompt):
            sent = schema.PromptSent(
                text=prompt.text,
                origin="user",
                imported="handoff",
                layout=LAYOUT,
                source=source,
                updated=clock.stamp(),
            )
            event = Event.of(sent, prompt.at, prompt.host, f"handoff-{prompt.store}")
            self.workspace.add(redact_event(event, self.workspace.settings))
            self.result.prompts += 1

    def _is_own(self, prompt: PendingPrompt) -> bool:
        moment = clock.epoch(prompt.at)
        return prompt.store == self.workspace.store.id and any(
            abs(clock.epoch(event.at) - moment) < 0.002
            for event in self.workspace.log.since(moment).of_types(("prompt",))
        )


def _differences(line: TaskLine, task: Task) -> Json:
    stated = {"title": line.title, **line.details}
    return {
        name: text
        for name, text in stated.items()
        if text and name not in BLOCKER and shown(text) != shown(getattr(task, name))
    }


def _id_order(line: TaskLine) -> tuple[bool, list[int]]:
    """Order lines so that an empty clone gives tasks the ids they had, with side tasks last."""
    numbers = [int(part) for part in (line.number or SIDE).split(".")]
    return numbers[0] == 0, numbers


def _facts_of(line: TaskLine) -> dict[str, str]:
    return dict(map(split_field, line.remarks))


def _stated_uid(line: TaskLine) -> str | None:
    stated = _facts_of(line).get("uid", "")
    return stated if re.fullmatch("[0-9a-f]{16}", stated) else None


def _stated_update(facts: dict[str, str]) -> str | None:
    moment = clock.epoch_or_zero(facts.get("ref", "").partition("updated ")[2])
    return clock.stamp(moment) if moment else None
