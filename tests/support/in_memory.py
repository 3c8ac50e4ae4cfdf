"""The rules and the board with no store behind them."""

from itertools import takewhile

from recovery.board.edit import apply_edit
from recovery.board.parse import Base, parse_board
from recovery.board.render import render
from recovery.core.actor import NOBODY
from recovery.core.events import Event, parse_event
from recovery.core.fold import apply, replay
from recovery.core.state import State


class InMemory:
    require_verified = False

    def __init__(self):
        self.state, self.actor, self.lines = State(), NOBODY, []

    def redact(self, text):
        return text

    def fingerprint(self):
        return None

    def anchor_for(self, position):
        return None

    def runs_for(self, task):
        return task.runs

    def proof_of(self, task, runs, needs_closing):
        return {}

    def record(self, payload):
        at = "2026-12-25T14:00:00.000+01:00"
        self.add(Event.of(payload, at, self.actor.host, self.actor.session))

    def add(self, event):
        event.seq = len(self.lines) + 1
        self.lines.append(event.line())
        apply(self.state, event)

    def events(self):
        return [parse_event(line) for line in self.lines]

    def board(self):
        return render(self.state).board

    def edit(self, text):
        edited, base = parse_board(text), None
        if edited.rev is not None:
            then = replay(takewhile(lambda event: event.seq <= edited.rev, self.events()))[0]
            base = Base(parse_board(render(then).board), then) if then.rev == edited.rev else None
        return apply_edit(self, edited, base, replay(self.events())[1])


def assert_only_legal_moves(events):
    """The table is spelled out again here, so that a slip in the source's does not pass."""
    legal = {
        "PLANNING": {"IN_PROGRESS", "DROPPED"},
        "IN_PROGRESS": {"BLOCKED", "COMPLETED", "DROPPED"},
        "BLOCKED": {"IN_PROGRESS", "COMPLETED", "DROPPED"},
    }
    statuses = {}
    for event in events:
        task, status = event.data.get("task"), event.data.get("status")
        if event.type == "task.added":
            assert task not in statuses
            statuses[task] = "PLANNING"
        elif event.type == "task.moved":
            assert status in legal[statuses[task]]
            assert status != "BLOCKED" or event.data["reason"].strip()
            statuses[task] = status
            open_below = [i for i, s in statuses.items() if i.startswith(f"{task}.") and s in legal]
            assert status in legal or not open_below
    return statuses
