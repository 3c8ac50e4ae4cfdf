from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from recovery.core import rules
from recovery.core.items import KINDS
from recovery.core.tasks import MAY_GO_TO
from recovery.errors import Refusal
from tests.support.in_memory import InMemory, assert_only_legal_moves

SYNTAX = [
    *("- [x] ", "- [ ] ", "[BLOCKED]", "[DROPPED]", "\n", "\n  - ", "## Tasks", "## Notes", "```"),
    *("---", "next: ", "Goal: ", "1", "1.1 ", "2 ", "C1 ", "(#3)", " [paths: a]", "<!--", "-->"),
    *("**", "*", "`", ": ", "word", "слово", "\t", " ", "\x1b[31m", "\u2028", "✅", "(optional)"),
]
TEXT = st.lists(st.sampled_from(SYNTAX) | st.text(max_size=3), min_size=1, max_size=6).map("".join)
PICK = st.integers(0, 200)
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["add", "sub", "side", "many", "note", "goal", *MAY_GO_TO, *KINDS]),
        PICK,
        TEXT,
    ),
    max_size=25,
)
MANGLINGS = st.lists(
    st.tuples(
        st.sampled_from(["delete", "copy", "swap", "insert", "append", "mark", "indent", "cut"]),
        PICK,
        PICK,
        TEXT,
    ),
    max_size=8,
)


def play(memory, steps):
    for what, pick, text in steps:
        ids = list(memory.state.tasks) or ["1"]
        task = ids[pick % len(ids)]
        with suppress(Refusal):
            if what in MAY_GO_TO:
                rules.move_task(memory, task, what, text)
            elif what in KINDS:
                rules.add_item(
                    memory, what, text, [text][: pick % 2], why=text if pick % 3 else None
                )
            elif what == "note":
                rules.note_task(memory, task, text, at=text, next=text)
            elif what == "goal":
                rules.set_goal(memory, text, text)
            else:
                for _ in range(70 if what == "many" else 1):
                    rules.add_task(
                        memory, text, parent=task if what == "sub" else None, side=what == "side"
                    )


def mangle(board, manglings):
    lines = board.split("\n")
    for how, first, second, text in manglings:
        lines = lines or [""]
        i, j = first % len(lines), second % len(lines)
        mark = ("x", "-", " ", "BLOCKED", "DROPPED")[second % 5]
        lines[i : i + 1] = {
            "delete": [],
            "copy": [lines[i], lines[j]],
            "swap": [lines[j]],
            "insert": [text, lines[i]],
            "append": [lines[i] + text],
            "mark": [lines[i].replace("PLANNING", mark).replace("IN_PROGRESS", mark)],
            "indent": ["  " + lines[i]],
            "cut": [lines[i][:j]],
        }[how]
    return "\n".join(lines)


@settings(max_examples=200)
@given(STEPS, STEPS)
def test_parsing_a_rendered_board_changes_nothing_however_old_it_is(earlier, later):
    memory = InMemory()
    play(memory, earlier)
    old = memory.board()
    play(memory, later)
    before = len(memory.lines)
    assert memory.edit(old) == memory.edit(memory.board()) == []
    assert memory.lines[before:] == []


@settings(max_examples=300)
@given(STEPS, STEPS, MANGLINGS)
def test_no_edit_loses_anything_or_breaks_a_rule(earlier, later, manglings):
    memory = InMemory()
    play(memory, earlier)
    edited = mangle(memory.board(), manglings)
    play(memory, later)
    tasks = set(memory.state.tasks)
    constraints = {item.id: item.statement for item in memory.state.items_of("constraint")}

    with suppress(Refusal):
        memory.edit(edited)

    assert tasks <= assert_only_legal_moves(memory.events()).keys()
    assert all(memory.state.status_of(task_id) for task_id in tasks)
    assert constraints.items() <= {i.id: i.statement for i in memory.state.items.values()}.items()
    assert len(memory.board().splitlines()) < 150
