"""Carrying on from a handoff. It is merged: nothing here is removed or taken back."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from recovery import clock
from recovery.board.outline import Outline, Row, read_outline, split_field
from recovery.board.parse import Board, ItemLine, TaskLine, board_from
from recovery.board.render import shown
from recovery.core import rules
from recovery.core.actor import plain_id
from recovery.core.events import FORMAT, Event, source_key
from recovery.core.tasks import (
    BLOCKED,
    COMPLETED,
    DEEPEST_NESTING,
    IN_PROGRESS,
    MAY_GO_TO,
    PLANNING,
    SIDE,
    UNVERIFIED,
)
from recovery.errors import Refusal
from recovery.store.ledger import make_safe
from recovery.text import from_inert
from recovery.workspace.transaction import Workspace


@dataclass(frozen=True)
class PendingPrompt:
    at: str
    host: str
    store: str
    text: str


@dataclass(frozen=True)
class Handoff:
    store: str
    commit: str | None
    board: Board
    prompts: list[PendingPrompt]


@dataclass
class Merged:
    added: int = 0
    updated: int = 0
    already_there: int = 0
    prompts: int = 0
    changed_ids: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def read_handoff(text: str) -> Handoff:
    outline = read_outline(text)
    header = outline.header
    if header.get("kind") != "recover-handoff":
        raise Refusal(
            "its front matter lacks `kind: recover-handoff`. For a task list, use: "
            "recover import tasks FILE"
        )
    if header.get("format") != FORMAT:
        raise Refusal(
            f"it has format {header.get('format')}, and this recover reads format {FORMAT}. "
            "Upgrade recover"
        )
    parts: dict[str, list[Row]] = {}
    rows: list[Row] = []
    for row in outline.rows:
        if row.kind == "heading" and row.depth == 1:
            rows = parts.setdefault(row.text, [])
        else:
            rows.append(row if row.kind == "code" else replace(row, text=from_inert(row.text)))
    if "Board" not in parts or "Context" not in parts:
        raise Refusal(
            "it is cut short or rearranged: the `# Board` or `# Context` heading is missing"
        )
    board = board_from(Outline(rows=parts["Board"], warnings=outline.warnings))
    commit = header.get("commit")
    return Handoff(
        plain_id(str(header.get("store"))) or "",
        str(commit) if commit else None,
        board,
        _prompts_in(parts["Context"]),
    )


def merge_handoff(workspace: Workspace, handoff: Handoff) -> Merged:
    return _Merge(workspace, handoff).run()


def _prompts_in(rows: list[Row]) -> list[PendingPrompt]:
    prompts = []
    for heading, block in pairwise(rows):
        found = re.fullmatch(
            r"Prompt at (\S+) in ([a-z]{1,20}), store ([0-9a-z]{1,40})", heading.text
        )
        if found and block.kind == "code" and (moment := _moment(found[1])):
            prompts.append(PendingPrompt(clock.stamp(moment), found[2], found[3], block.text))
    return prompts


def _moment(at: str) -> float:
    try:
        return max(0, min(clock.epoch(at), 2**33))
    except (ValueError, OverflowError):
        return 0


class _Merge:
    def __init__(self, workspace: Workspace, handoff: Handoff) -> None:
        self.workspace = workspace
        self.state = workspace.state
        self.handoff = handoff
        self.result = Merged(
            warnings=[f"line {line}: {text}" for line, text in handoff.board.warnings]
        )
        self.ids: dict[str, str] = {}

    def run(self) -> Merged:
        board = self.handoff.board
        self._goal({name: text for name, (_, text) in board.goal.items() if text})
        for item in board.items:
            self._item(item)
        # In the order of their ids, so that an empty clone gives most tasks the id they had.
        lines = sorted(
            (line for line in board.tasks if line.title),
            key=lambda line: [int(n) for n in (line.number or "0").split(".")],
        )
        known = [(line, task_id) for line in lines if (task_id := self._task(line))]
        for line, task_id in reversed(known):
            self._update(line, task_id)
        for prompt in self.handoff.prompts:
            self._prompt(prompt)
        return self.result

    def _goal(self, goal: dict[str, str]) -> None:
        if self.state.goal is None and goal:
            rules.set_goal(self.workspace, goal.get("text"), goal.get("out_of_scope"))
        elif shown(goal.get("text")) not in ("", shown(self.state.goal)):
            self.result.warnings.append(
                "The goal here was kept; the handoff's goal is a note on the board."
            )
            self._item(ItemLine(0, "note", f"The handoff's goal: {goal['text']}"))

    def _item(self, line: ItemLine) -> None:
        source = source_key("handoff", line.kind, line.text)
        is_own = self.handoff.store == self.workspace.store.id and line.id in self.state.closed
        standing = (shown(item.statement) for item in self.state.items_of(line.kind))
        if not line.text or is_own or source in self.state.sources or shown(line.text) in standing:
            self.result.already_there += 1
            return
        text, _, why = (
            line.text.partition(": ")
            if line.kind == "constraint" and ": " in line.text.strip(": ")
            else (line.text, "", "")
        )
        item = rules.add_item(
            self.workspace,
            line.kind,
            text,
            line.paths,
            why=why or None,
            spec=line.spec,
            source=source,
        )
        self._note_added(line.id, item.id)

    def _task(self, line: TaskLine) -> str | None:
        """Adds the task if it is new here; otherwise returns the id that it has."""
        facts, number = _facts(line), line.number or ""
        ref = (
            facts.get("ref", "").partition(",")[0]
            or f"{self.handoff.store}/{number or source_key(line.title)}"
        )
        store, _, own_id = ref.partition("/")
        known = (
            own_id
            if store == self.workspace.store.id and self.state.status_of(own_id)
            else self.state.sources.get(ref)
        )
        if known:
            self.ids[number] = known
            return known
        above = number.rpartition(".")[0]
        parent = SIDE if above == SIDE else self.ids.get(above) if above else None
        status = line.status or PLANNING
        details = {
            k: v
            for k, v in line.details.items()
            if status == BLOCKED or k not in ("reason", "decides")
        }
        if parent and parent.count(".") + 1 >= DEEPEST_NESTING:
            parent = None
        self._keep_number(number, parent)
        self.ids[number] = rules.adopt_task(
            self.workspace,
            line.title,
            status,
            parent,
            "handoff",
            source=ref,
            command=facts.get("check"),
            updated=_updated(facts),
            **details,
        )
        self._note_added(line.number, self.ids[number])
        return None

    def _keep_number(self, number: str, parent: str | None) -> None:
        """Skips ahead to the sender's id where that one was never given out here."""
        above, _, last = number.rpartition(".")
        if last and above == (parent or ""):
            self.state.counters[above] = max(self.state.counters.get(above, 0), int(last) - 1)

    def _update(self, line: TaskLine, task_id: str) -> None:
        """The side that changed a task last wins, and the state only moves as the rules allow."""
        task, facts = self.state.tasks.get(task_id), _facts(line)
        theirs = _updated(facts)
        before = self.state.seq
        if task and theirs and _moment(theirs) > _moment(task.updated):
            try:
                self._move(line, task_id, facts, theirs)
            except Refusal as refusal:
                self.result.warnings.append(str(refusal))
        self.result.already_there += self.state.seq == before
        self.result.updated += self.state.seq != before

    def _move(self, line: TaskLine, task_id: str, facts: dict[str, str], updated: str) -> None:
        task, status = self.state.tasks[task_id], line.status or PLANNING
        stated = {"title": line.title, **line.details}
        blocker = {name: stated.pop(name, None) for name in ("reason", "decides")}
        marks = {"task": task_id, "imported": "handoff", "updated": updated}
        if changes := {
            k: v for k, v in stated.items() if v and shown(v) != shown(getattr(task, k))
        }:
            self.workspace.record("task.edited", **marks, **changes)
        if status in (task.status, PLANNING):
            return
        rules.check_move(
            self.state,
            replace(task, status=BLOCKED if status == IN_PROGRESS else IN_PROGRESS),
            status,
            blocker["reason"],
        )
        if status not in MAY_GO_TO[task.status]:
            self.workspace.record("task.moved", **marks, status=IN_PROGRESS)
        evidence = UNVERIFIED if status == COMPLETED else None
        self.workspace.record(
            "task.moved",
            **marks,
            status=status,
            evidence=evidence,
            command=facts.get("check"),
            **blocker,
        )

    def _note_added(self, theirs: str | None, ours: str) -> None:
        self.result.added += 1
        if theirs and theirs != ours:
            self.result.changed_ids[theirs] = ours

    def _prompt(self, prompt: PendingPrompt) -> None:
        source = source_key("handoff", prompt.store, clock.epoch(prompt.at))
        if source not in self.state.sources and prompt.store != self.workspace.store.id:
            data = {"text": prompt.text, "origin": "user", "imported": "handoff", "source": source}
            event = Event("prompt", prompt.at, prompt.host, f"handoff-{prompt.store}", data)
            self.workspace.add(make_safe(event, self.workspace.settings))
            self.result.prompts += 1


def _facts(line: TaskLine) -> dict[str, str]:
    return dict(map(split_field, line.remarks))


def _updated(facts: dict[str, str]) -> str | None:
    moment = _moment(facts.get("ref", "").partition("updated ")[2])
    return clock.stamp(moment) if moment else None
