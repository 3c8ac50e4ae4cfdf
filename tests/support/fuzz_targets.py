"""What `make fuzz` feeds. A refusal is a right answer; any other exception is a finding."""

from contextlib import suppress
from types import SimpleNamespace

from recovery.board.task_file import read_task_file
from recovery.core import rules
from recovery.core.events import Event, parse_event
from recovery.decoding import decode
from recovery.errors import Refusal
from recovery.handoff.merge import merge_handoff
from recovery.handoff.read import read_handoff
from recovery.hook.salvage import salvage
from recovery.hosts import all_hosts
from recovery.hosts.base import PRE_TOOL, PROMPT, STOP
from recovery.importers.tasks import adopt_task_file
from recovery.jsonio import compact, parse_object
from recovery.redact import redact
from recovery.store.safe_event import redact_event
from tests.board.test_properties import SYNTAX
from tests.importers.test_tasks import FILES
from tests.support.in_memory import InMemory, assert_only_legal_moves
from tests.support.project import PAYLOADS

SETTINGS = SimpleNamespace(redact=lambda text, tally=None: redact(text, [], tally))
HOSTS = all_hosts()
# Coverage cannot see inside a regular expression, so the fuzzer is handed the syntax.
WORDS = (
    *SYNTAX,
    *("\n- [-] ", "\n    - [x] ", "\n## Constraints\n- ", "\n## Known issues\n- ", "\n### "),
    *("H1 ", "0.1 ", "\n  - blocked: ", "\n  - ref: own/1, updated 2030-01-01", "\nStatus: done"),
    *("\n| Status |", "rev: ", "[COMPLETED] ", "password: ", "\\ud800", '"prompt":', "99999999"),
    *("²", "\r", "\n===\n", "null", "[]", "{}", "true", " && ", "<<EOF"),
)


class Workspace(InMemory):
    store, settings = SimpleNamespace(id="own"), SETTINGS

    def __init__(self):
        super().__init__()
        rules.set_goal(self, "Ship it")
        rules.add_item(self, "constraint", "Keep out", ["vendor"], why="generated")
        rules.add_item(self, "hypothesis", "It is DNS")
        for title, parent in (("Pay", None), ("Back off", "1"), ("Refund", None)):
            rules.add_task(self, title, parent=parent)
        rules.move_task(self, "1.1", "IN_PROGRESS")
        rules.note_task(self, "1", "so far", at="a.py:1", next="go on")

    def view(self):
        return SimpleNamespace(closed_items=list)

    def check(self):
        """The board fits and reads back as no change, and every event can be read again."""
        before = len(self.lines)
        assert len(self.board().splitlines()) < 150
        assert self.edit(self.board()) == []
        assert len(self.lines) == before
        assert None not in self.events()
        assert all(self.state.status_of(task_id) for task_id in ("1", "1.1", "2"))


def board(data):
    workspace = Workspace()
    with suppress(Refusal):
        workspace.edit(redact(decode(data), []))
    workspace.check()
    assert_only_legal_moves(workspace.events())
    assert workspace.state.items["C1"].statement == "Keep out: generated"


def imported_twice(adopt):
    workspace = Workspace()
    try:
        adopt(workspace)
    except Refusal:
        return
    workspace.check()
    things = len(workspace.state.tasks) + len(workspace.state.items) + len(workspace.state.closed)
    adopt(workspace)
    assert (
        len(workspace.state.tasks) + len(workspace.state.items) + len(workspace.state.closed)
        == things
    )


def tasks(data):
    imported_twice(
        lambda workspace: adopt_task_file(workspace, "TODO.md", read_task_file(decode(data)))
    )


def handoff(data):
    imported_twice(lambda workspace: merge_handoff(workspace, read_handoff(decode(data))))


def payload(data):
    fields = parse_object(data)
    fields = salvage(bytearray(data))[0] if fields is None else fields
    for host in HOSTS:
        host.detect_host(fields, {})
        for name in (PRE_TOOL, STOP, PROMPT):
            call = host.read(name, fields, {"KIRO_HOME": "/nonexistent"})
    text = call.prompt if isinstance(call.prompt, str) else compact(call.prompt)
    event = redact_event(
        Event("prompt", "2026-12-25T14:00:00.000+01:00", None, None, {"text": text}), SETTINGS
    )
    assert parse_event(event.line())


SEEDS = {
    board: lambda: [
        Workspace().board() + "\n## Side tasks\n- [ ] 0.1 x\n  - blocked: y\n## Notes\n- N1 z\n"
    ],
    tasks: lambda: [text for text, _ in FILES.values()],
    payload: lambda: [path.read_text() for path in PAYLOADS.glob("*/*/*.json")],
    handoff: lambda: [(PAYLOADS.parent / "formats/1/handoff.md").read_text()],
}
