"""What `make fuzz` feeds. A refusal is a right answer; any other exception is a finding."""

import io
import os
from contextlib import suppress
from types import SimpleNamespace

from recovery.activity.digest import current_todos
from recovery.activity.rows import RowMaker
from recovery.activity.stream import parse_row
from recovery.audit.check import check_report
from recovery.board.task_file import read_task_file
from recovery.brief.observed import observed_commands
from recovery.brief.story import command_line
from recovery.config import Config, default_config, read_config
from recovery.core import rules
from recovery.core.actor import Actor
from recovery.core.events import Event, parse_event
from recovery.core.state import State
from recovery.decoding import decode
from recovery.errors import Refusal
from recovery.handoff.merge import merge_handoff
from recovery.handoff.read import read_handoff
from recovery.hook.salvage import salvage
from recovery.hosts import all_hosts, tools_of, transcripts_of
from recovery.hosts.base import POST_TOOL, PRE_TOOL, PROMPT, STOP
from recovery.hosts.transcripts import UnreadableSession
from recovery.importers.tasks import adopt_task_file
from recovery.jsonio import compact, parse_object
from recovery.redact import MARK, redact
from recovery.store.layout import ProjectRoot
from recovery.store.safe_event import redact_event
from recovery.workspace.observed_work import Unlogged, events_for
from scripts.measure_redaction import CORPORA
from tests.board.test_properties import SYNTAX
from tests.importers.test_tasks import FILES
from tests.support.in_memory import InMemory, assert_only_legal_moves
from tests.support.project import PAYLOADS

SETTINGS = SimpleNamespace(
    redact=lambda text, tally=None: redact(text, [], tally), refuse_if_unread=list
)
HOSTS, AT = all_hosts(), "2026-12-25T14:00:00.000+01:00"
READERS = list(filter(None, (transcripts_of(host.name) for host in HOSTS)))
ROOT = os.path.abspath("/home/dev/shop")
ROW_MAKER = RowMaker(ProjectRoot(ROOT, None), SETTINGS, ROOT)
# Coverage cannot see inside a regular expression, so the fuzzer is handed the syntax.
WORDS = (
    *SYNTAX,
    *("\n- [-] ", "\n    - [x] ", "\n## Constraints\n- ", "\n## Known issues\n- ", "\n### "),
    *("H1 ", "0.1 ", "\n  - blocked: ", "\n  - ref: own/1, updated 2030-01-01", "\nStatus: done"),
    *("\n| Status |", "rev: ", "[COMPLETED] ", "password: ", "\\ud800", '"prompt":', "99999999"),
    *("²", "\r", "\n===\n", "null", "[]", "{}", "true", " && ", "<<EOF"),
)


class Workspace(InMemory):
    store, settings = SimpleNamespace(id="own", root="/nonexistent"), SETTINGS

    def __init__(self):
        super().__init__()
        rules.set_goal(self, "Ship it")
        rules.add_item(self, "constraint", "Keep out", ["vendor"], why="generated")
        rules.add_item(self, "hypothesis", "It is DNS")
        for title, parent in (("Pay", None), ("Back off", "1"), ("Refund", None)):
            rules.add_task(self, title, parent=parent)
        rules.move_task(self, "1.1", "IN_PROGRESS")
        rules.note_task(self, "1", "so far", at="a.py:1", next="go on")

    log = SimpleNamespace(since=lambda _: SimpleNamespace(of_types=lambda _: []))

    def view(self):
        return SimpleNamespace(closed_items=list, closed_tasks=dict)

    def check(self):
        """The board fits and reads back as no change, and every event can be read again."""
        before = len(self.lines)
        assert len(self.board().splitlines()) < 150
        assert self.edit(self.board()) == []
        assert len(self.lines) == before
        assert None not in self.events()
        assert all(self.state.status_of(task_id) for task_id in ("1", "1.1", "2"))


def _one_line(path):
    return compact(parse_object(path.read_bytes()))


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
    event = redact_event(Event("prompt", AT, None, None, {"text": text}), SETTINGS)
    assert parse_event(event.line())


def config(data):
    assert read_config(data, {}).values.keys() == Config.model_fields.keys()


def transcript(data):
    rows = list(filter(None, map(parse_object, data.split(b"\n"))))
    for reader in READERS:
        assert all(usage.input >= 0 for usage in map(reader.usage_in, rows) if usage)
        with suppress(UnreadableSession):
            for seen in reader.events(rows):
                assert isinstance(getattr(seen, "text", ""), str)
                ROW_MAKER.rows_for(seen)


def activity(data):
    """A tool call's payload becomes rows, and rows from anywhere become events and lines."""
    rows = [row for row in map(parse_row, data.split(b"\n")) if row]
    if fields := parse_object(data):
        for host in HOSTS:
            hook_input = host.read(POST_TOOL, fields, {})
            hook_input.transcript = None
            for seen in tools_of(host.name).observe(fields, hook_input, list):
                rows += ROW_MAKER.rows_for(seen)
    for row in rows:
        row.at = row.at or AT
        assert vars(parse_row(row.line_of_json())) == vars(row)
    current_todos(rows)
    events_for(State(), Unlogged(Actor("claude", "s1"), rows, "0"))
    for command in observed_commands(rows, 0, 0):
        assert "\n" not in command_line("Ran", [command], 200)


def report(data):
    with suppress(Refusal):
        check_report("report.json", io.BytesIO(data))


def redaction(data):
    text = data.decode(errors="replace")
    redacted = redact(text, [])
    assert redacted == text or MARK in redacted


SEEDS = {
    redaction: lambda: [text for module in CORPORA for _, text, _ in module.corpus(1, 2)],
    config: lambda: [default_config(), "redact_patterns = ['a+']"],
    transcript: lambda: [
        _one_line(path) for path in PAYLOADS.glob("*/activity/*/transcript*.json")
    ],
    activity: lambda: [
        *(_one_line(path) for path in PAYLOADS.glob("*/activity/*/*.json")),
        compact({"at": AT, "kind": "command", "text": "a", "check": "a", "outcome": "failed"}),
    ],
    report: lambda: [path.read_text() for path in PAYLOADS.parent.glob("formats/*/report.json")],
    board: lambda: [
        Workspace().board() + "\n## Side tasks\n- [ ] 0.1 x\n  - blocked: y\n## Notes\n- N1 z\n"
    ],
    tasks: lambda: [text for text, _ in FILES.values()],
    payload: lambda: [path.read_text() for path in PAYLOADS.glob("*/*/*.json")],
    handoff: lambda: [(PAYLOADS.parent / "formats/1/handoff.md").read_text()],
}
