"""Any run of operations, on a real store."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from recovery.core import rules, schema
from recovery.core.actor import Actor
from recovery.core.fold import replay
from recovery.core.items import KINDS
from recovery.core.tasks import MAY_GO_TO
from recovery.errors import Refusal
from recovery.store.layout import ProjectRoot
from recovery.workspace.create import create_store
from recovery.workspace.transaction import read, transaction
from recovery.workspace.verify import verify_store
from tests.support.in_memory import assert_only_legal_moves

TEXT = st.sampled_from(["Plain", "two\nlines", "- [x] 9 fake", "```", "## Tasks", "Заголовок", " "])
PICK = st.integers(0, 30)
SESSION = st.sampled_from(["a", "b"])


class Operations(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp(dir="."))
        self.store = create_store(ProjectRoot(str(self.root.resolve()), None))[0]
        self.board = self.root / ".recovery/CURRENT_SESSION_TASKS.md"
        self.ids, self.copies = [], []

    def teardown(self):
        assert verify_store(self.store).ok

    def change(self, operation, session="a"):
        with suppress(Refusal), transaction(self.store, Actor("claude", session)) as workspace:
            operation(workspace)

    def task(self, pick):
        return self.ids[pick % len(self.ids)] if self.ids else None

    @rule(
        title=TEXT,
        place=st.sampled_from(["top", "side", "under"]),
        pick=PICK,
        times=st.sampled_from([1, 1, 1, 80]),
    )
    def add(self, title, place, pick, times):
        parent = self.task(pick) if place == "under" else None
        self.change(
            lambda w: [
                rules.add_task(w, title, parent=parent, side=place == "side") for _ in range(times)
            ]
        )

    @precondition(lambda self: self.ids)
    @rule(
        pick=PICK,
        statuses=st.lists(st.sampled_from(list(MAY_GO_TO)), min_size=1, max_size=3),
        reason=TEXT,
        session=SESSION,
    )
    def move(self, pick, statuses, reason, session):
        for status in statuses:
            self.change(
                lambda w, to=status: rules.move_task(w, self.task(pick), to, reason), session
            )

    @precondition(lambda self: self.ids)
    @rule(pick=PICK, text=TEXT, session=SESSION)
    def note(self, pick, text, session):
        self.change(
            lambda w: rules.note_task(w, self.task(pick), text, at="a.py:1", next=text), session
        )

    @rule(kind=st.sampled_from(list(KINDS)), text=TEXT, times=st.sampled_from([1, 1, 60]))
    def item(self, kind, text, times):
        self.change(lambda w: [rules.add_item(w, kind, text) for _ in range(times)])

    @rule(text=TEXT, session=SESSION, then=st.sampled_from(["turn.ended", "session.started"]))
    def turn(self, text, session, then):
        self.change(lambda w: w.record(schema.PromptSent(text=text, origin="user")), session)
        self.change(lambda w: w.record(schema.EVENT_TYPES[then]()), session)

    @precondition(lambda self: self.copies)
    @rule(
        pick=PICK,
        old=st.sampled_from(["[PLANNING]", "[IN_PROGRESS]"]),
        new=st.sampled_from(["[x]", "[-]", "[ ]"]),
    )
    def save_an_edited_old_copy(self, pick, old, new):
        self.board.write_text(
            self.copies[pick % len(self.copies)].replace(old, new, 2) + "- [ ] by hand\n"
        )

    @rule()
    def delete_the_cache(self):
        shutil.rmtree(self.root / ".recovery/cache")

    @invariant()
    def rules_limit_and_replay_hold(self):
        reading = read(self.store)
        events = list(reading.log.events())
        statuses = assert_only_legal_moves(events)
        assert statuses == {task_id: reading.state.status_of(task_id) for task_id in statuses}
        assert reading.state == replay(events)[0]
        self.ids = list(statuses)

        board, backlog = self.board.read_text(), self.board.with_name("BACKLOG.md")
        assert len(board.splitlines()) < 150
        both = board + (backlog.read_text() if backlog.exists() else "")
        assert all(f"[{task.status}] {task.id} " in both for task in reading.state.tasks.values())
        assert all(f"- {item_id} " in both for item_id in reading.state.items)
        self.copies.append(board)


TestOperations = Operations.TestCase
TestOperations.settings = settings(max_examples=20, stateful_step_count=20)
