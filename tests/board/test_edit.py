import pytest

from recovery.board.render import render
from recovery.core import rules
from tests.support.in_memory import InMemory


@pytest.fixture
def memory():
    memory = InMemory()
    rules.set_goal(memory, "Ship checkout")
    rules.add_item(memory, "constraint", "Do not touch hash.py", ["hash.py"], why="fragile")
    for title in ("Retry payments", "Refund API", "Fix footer"):
        rules.add_task(memory, title)
    rules.move_task(memory, "1", "IN_PROGRESS")
    return memory


def edit(memory, old, new, board=None):
    board = board or memory.board()
    assert old in board
    return memory.edit(board.replace(old, new, 1))


def titles(memory):
    return {task.id: task.title for task, _ in memory.state.in_outline_order()}


@pytest.mark.parametrize(
    "line",
    [
        "- [-] 2",
        "* [in progress] 2",
        "+ [In-Progress] 2",
        "1. [WIP] 2",
        "• [в работе] 2",
        "- **[IN_PROGRESS]** 2",
        "- [**IN_PROGRESS**] 2",
        "- 🔄 [IN_PROGRESS] 2",
        "- [🔄 in progress] 2",
        "- **IN_PROGRESS** 2",
        "-\t[IN_PROGRESS]\t2",
        "-[IN_PROGRESS] 2.",
        "[IN_PROGRESS] 2",
    ],
)
def test_ordinary_spellings_count(memory, line):
    assert edit(memory, "- [PLANNING] 2", line) == []
    assert memory.state.status_of("2") == "IN_PROGRESS"
    assert titles(memory) == {"1": "Retry payments", "2": "Refund API", "3": "Fix footer"}


def test_illegal_move_names_its_line_and_the_command_while_the_rest_applies(memory):
    board = memory.board().replace("[PLANNING] 2", "[x] 2").replace("Fix footer", "Fix the footer")
    (refused,) = memory.edit(board)
    assert "[x] 2" in board.split("\n")[refused.line - 1]
    assert "recover task start 2" in refused.reason
    assert (memory.state.status_of("2"), titles(memory)["3"]) == ("PLANNING", "Fix the footer")


def test_blocking_takes_its_reason_from_the_line_below(memory):
    assert "needs a reason" in edit(memory, "[IN_PROGRESS] 1", "[BLOCKED] 1")[0].reason
    new = "[BLOCKED] 1 Retry payments\n\t- **Blocked:** no key\n\t- decides: lead"
    assert edit(memory, "[IN_PROGRESS] 1 Retry payments", new) == []
    task = memory.state.tasks["1"]
    assert (task.status, task.reason, task.decides) == ("BLOCKED", "no key", "lead")


def test_details_goal_and_items_are_taken_in(memory):
    board = memory.board().replace("Ship checkout", "Ship guest checkout\nOut of scope: cards")
    board = board.replace(
        "Retry payments",
        "Retry payments\n  - at: a.py:8\n  - next: run it\n    twice\n  - seen on staging",
    )
    board = board.replace(
        "## Tasks", "- Keep the API: clients rely on it\n  - paths: api/, `v1.py`\n\n## Tasks"
    )
    assert (
        memory.edit(
            board + "\nA loose thought\n## Hypotheses\n- It is DNS\n## Known issues\n- JPY rounds\n"
        )
        == []
    )
    state, task = memory.state, memory.state.tasks["1"]
    assert (state.goal, state.out_of_scope) == ("Ship guest checkout", "cards")
    assert (task.at, task.next, task.note) == ("a.py:8", "run it twice", "seen on staging")
    assert {item.id: (item.text, item.why, item.paths) for item in state.items.values()} == {
        "C1": ("Do not touch hash.py", "fragile", ["hash.py"]),
        "C2": ("Keep the API", "clients rely on it", ["api/", "v1.py"]),
        "N1": ("A loose thought", None, []),
        "H1": ("It is DNS", None, []),
        "I1": ("JPY rounds", None, []),
    }


def test_new_lines_get_ids_keep_their_place_and_are_added_once(memory):
    board = memory.board().replace(
        "- [PLANNING] 2", "  - [ ] Back off\n- [ ] 4 Guessed id\n- [ ] 404 page\n- [PLANNING] 2"
    )
    board += "\n## Side tasks\n- Typo\n"
    assert memory.edit(board) == memory.edit(board) == []
    assert list(titles(memory).items()) == [
        ("1", "Retry payments"),
        ("1.1", "Back off"),
        ("4", "Guessed id"),
        ("5", "404 page"),
        ("2", "Refund API"),
        ("3", "Fix footer"),
        ("0.1", "Typo"),
    ]


def test_guessed_id_that_another_writer_took_does_not_retitle_their_task(memory):
    board = memory.board()
    rules.add_task(memory, "Theirs entirely")
    assert memory.edit(board + "- [ ] 4 My own idea\n") == []
    assert (titles(memory)["4"], titles(memory)["5"]) == ("Theirs entirely", "My own idea")


def test_two_editors_who_guess_one_id_each_get_their_task(memory):
    board = memory.board()
    assert memory.edit(board + "- [ ] 4 Fix login bug\n") == []
    assert memory.edit(board + "- [-] 4 Fix logout bug\n") == []
    assert (titles(memory)["4"], titles(memory)["5"]) == ("Fix login bug", "Fix logout bug")
    assert [memory.state.status_of(task_id) for task_id in "45"] == ["PLANNING", "IN_PROGRESS"]


def test_renumbered_lines_are_still_their_tasks(memory):
    rules.move_task(memory, "1", "DROPPED")
    board = memory.board().replace("] 2 Refund", "] 1 Refund").replace("] 3 Fix", "] 2 Fix")
    assert memory.edit(board) == []
    assert titles(memory) == {"2": "Refund API", "3": "Fix footer"}


@pytest.mark.parametrize("line", ["- [ ] 3 retries at most", "- [ ] 3. Set up the database"])
def test_new_line_that_starts_with_a_missing_tasks_number_replaces_nothing(memory, line):
    assert edit(memory, "- [PLANNING] 3 Fix footer", line) == []
    assert (titles(memory)["3"], len(titles(memory))) == ("Fix footer", 4)


def test_guessed_id_of_a_task_in_the_backlog_does_not_retitle_it(memory):
    for number in range(4, 200):
        rules.add_task(memory, f"Task {number}")
    memory.edit(memory.board().replace("## Tasks\n", "## Tasks\n- [PLANNING] 190 Task for me\n"))
    assert (titles(memory)["190"], len(titles(memory))) == ("Task 190", 200)


@pytest.mark.parametrize(
    "line",
    [
        "- (COMPLETED) 1 Retry payments",
        "- done: 1 Retry payments",
        "- [x] [COMPLETED] 1 Retry payments",
        "- [COMPLETED] Task 1: Retry payments",
        "- 1 [COMPLETED] Retry payments",
        "- 1 Retry payments (done)",
        "- [IN_PROGRESS] 1 Retry payments ✅ DONE",
        "## Done\n- 1 Retry payments\n## Tasks",
    ],
)
def test_state_written_in_another_place_counts(memory, line):
    assert edit(memory, "- [IN_PROGRESS] 1 Retry payments", line) == []
    assert (memory.state.closed, list(titles(memory))) == ({"1": "COMPLETED"}, ["2", "3"])
    assert memory.state.recently_done[0].title == "Retry payments"


@pytest.mark.parametrize("title", ["Fix footer DONE", "Fix footer (and header)", "Mend the links"])
@pytest.mark.parametrize("mark", ["IN_PROGRESS", "-"])
def test_task_is_retitled_and_started_at_once(memory, mark, title):
    assert edit(memory, "[PLANNING] 3 Fix footer", f"[{mark}] 3 {title}") == []
    assert (titles(memory)["3"], memory.state.status_of("3")) == (title, "IN_PROGRESS")


def test_wholly_new_list_replaces_no_task(memory):
    top = memory.board().partition("## Tasks")[0]
    memory.edit(f"{top}## Tasks\n- [PLANNING] 1 Mend CI\n- [PLANNING] 2 Upgrade Node\n")
    assert sorted(titles(memory).items())[2:] == [
        ("3", "Fix footer"),
        ("4", "Mend CI"),
        ("5", "Upgrade Node"),
    ]


def test_inserted_line_loses_the_number_that_it_displaced(memory):
    board = memory.board().replace("] 3 Fix", "] 4 Fix").replace("] 2 Refund", "] 3 Refund")
    board = board.replace("- [PLANNING] 3", "- [PLANNING] 2 Add reset\n- [PLANNING] 3")
    assert memory.edit(board + "- [PLANNING] 2.1 Test it\n") == []
    assert list(titles(memory).items())[1:4] == [
        ("4", "Add reset"),
        ("2", "Refund API"),
        ("2.1", "Test it"),
    ]


def test_lines_with_no_ids_are_known_by_their_place_and_gist(memory):
    for parent in "12":
        rules.add_task(memory, "Write tests", parent=parent)
    top = memory.board().partition("## Tasks")[0]
    rules.add_task(memory, "Added meanwhile")
    lines = ("- [-] **Retry payments**", "  - [ ] Write tests", "- [ ] refund API.")
    lines += ("  - [-] Write tests", "- [ ] Fix footer", "- [-] Added meanwhile")
    assert memory.edit(top + "\n".join(("## Tasks", *lines))) == []
    assert len(memory.state.tasks) == 6
    assert {task.id for task in memory.state.with_status("IN_PROGRESS")} == {"1", "2", "2.1", "4"}


@pytest.mark.parametrize("line", ["[x] Retry payments", "[COMPLETED] 1 Retry payments (tested)"])
def test_mention_of_a_finished_task_opens_no_copy_of_it(memory, line):
    rules.move_task(memory, "1", "COMPLETED")
    memory.edit(f"{memory.board()}- {line}\n")
    assert list(titles(memory)) == ["2", "3"]


@pytest.mark.parametrize("mark", ["COMPLETD", "IN REVIEW", "BLOCKED: no key"])
@pytest.mark.parametrize("task_id", ["2", "2.1"])
def test_word_that_names_no_state_is_pointed_out_and_doubles_no_task(memory, mark, task_id):
    rules.add_task(memory, "Sub", parent="2")
    before = len(memory.lines)
    (refused,) = edit(memory, f"[PLANNING] {task_id} ", f"[{mark}] {task_id} ")
    assert f"[{mark}] names no state" in refused.reason
    assert memory.lines[before:] == []


def test_buffer_saved_again_does_not_repeat_its_moves(memory):
    buffer = memory.board().replace("[PLANNING] 2", "[-] 2") + "- [-] Quick fix\n"
    assert memory.edit(buffer) == memory.edit(buffer) == []
    for task_id in "24":
        rules.move_task(memory, task_id, "BLOCKED", "no key")
    assert len(memory.edit(buffer)) == 2
    assert [task.id for task in memory.state.with_status("BLOCKED")] == ["2", "4"]


@pytest.mark.parametrize(
    "lines",
    [
        "  - next: old\n  - next: a; b",
        "  - next: a; b\n  - next: old",
        "  - next:\n    - a\n    - b",
    ],
)
def test_new_next_step_counts_beside_the_old_one_or_as_a_list(memory, lines):
    rules.note_task(memory, "1", next="old")
    assert edit(memory, "  - next: old", lines) == []
    assert (memory.state.tasks["1"].next, memory.state.tasks["1"].note) == ("a; b", None)


@pytest.mark.parametrize(
    ("old", "new", "added"),
    [
        ("## Tasks", "- C2 Keep prod up\n## Tasks", ("constraint", "Keep prod up")),
        ("## Tasks", "- C1 Keep prod up\n## Tasks", ("constraint", "Keep prod up")),
        ("## Tasks", "Keep prod up\n## Tasks", ("constraint", "Keep prod up")),
        ("## Tasks", "## Constraints (hard)\n- Keep it\n## Tasks", ("constraint", "Keep it")),
        ("## Tasks", "## Known issues\n- [ ] JPY rounds\n## Tasks", ("issue", "JPY rounds")),
        ("## Tasks", "## Notes\n- H1 tag is missing\n## Tasks", ("note", "H1 tag is missing")),
        ("## Tasks", "# DO NOT DEPLOY\n## Tasks", ("note", "DO NOT DEPLOY")),
        ("rev:", "blocked: waiting for review\nrev:", ("note", "blocked: waiting for review")),
    ],
)
def test_no_new_text_vanishes_or_overwrites_an_item(memory, old, new, added):
    rules.add_item(memory, "hypothesis", "It is DNS")
    rules.close_item(memory, "constraint", rules.add_item(memory, "constraint", "Old").id, "lifted")
    assert edit(memory, old, new) == []
    assert [(item.kind, item.text) for item in memory.state.items.values()] == [
        ("constraint", "Do not touch hash.py"),
        ("hypothesis", "It is DNS"),
        added,
    ]


def test_reordering(memory):
    two, three = "- [PLANNING] 2 Refund API\n", "- [PLANNING] 3 Fix footer\n"
    assert edit(memory, two + three, three + two) == []
    assert list(titles(memory)) == ["1", "3", "2"]


def test_absence_never_deletes_and_dropped_drops(memory):
    assert memory.edit(memory.board().partition("## Constraints")[0]) == []
    assert (len(memory.state.tasks), len(memory.state.items)) == (3, 1)
    assert edit(memory, "[PLANNING] 3", "[DROPPED] 3") == []
    assert memory.state.closed == {"3": "DROPPED"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Do not touch", "Do touch"),
        ("- C1", "- [DROPPED] C1"),
        ("paths: hash.py", "paths: other.py"),
    ],
)
def test_constraint_cannot_be_reworded_or_removed(memory, old, new):
    assert "recover constraint lift C1" in edit(memory, old, new)[0].reason
    assert memory.state.items["C1"].statement == "Do not touch hash.py: fragile"


def test_stale_copy_undoes_nothing_and_a_field_changed_on_both_sides_is_refused(memory):
    stale = memory.board()
    rules.edit_task(memory, "2", title="Theirs")
    rules.move_task(memory, "3", "IN_PROGRESS")
    (refused,) = memory.edit(stale.replace("Refund API", "Mine").replace("Retry payments", "Retry"))
    assert "changed by someone else" in refused.reason
    assert titles(memory) == {"1": "Retry", "2": "Theirs", "3": "Fix footer"}
    assert memory.state.status_of("3") == "IN_PROGRESS"


def test_with_no_known_base_only_additions_and_legal_moves_count(memory):
    board = memory.board().partition("\n---\n")[2].replace("[PLANNING] 2", "[-] 2")
    (refused,) = memory.edit(board.replace("Fix footer", "Fix footers") + "- [ ] New\n")
    assert "only additions and legal moves" in refused.reason
    assert (memory.state.status_of("2"), titles(memory)["3"], titles(memory)["4"]) == (
        "IN_PROGRESS",
        "Fix footer",
        "New",
    )


def test_title_above_the_front_matter_keeps_the_base(memory):
    assert memory.edit("# My board\n\n" + memory.board().replace("Fix footer", "Mend it")) == []
    assert titles(memory)["3"] == "Mend it"
    assert list(memory.state.items) == ["C1"]


def test_parent_and_subtask_complete_in_one_edit(memory):
    rules.move_task(memory, rules.add_task(memory, "Sub", parent="1"), "IN_PROGRESS")
    assert memory.edit(memory.board().replace("[IN_PROGRESS]", "[done]")) == []
    assert memory.state.closed == {"1.1": "COMPLETED", "1": "COMPLETED"}


def test_box_in_a_fence_is_no_task_and_an_unclosed_fence_warns():
    memory = InMemory()
    assert memory.edit("- [ ] real\n\n```\n- [ ] demo\n```\n") == []
    (warning,) = memory.edit("- [ ] real\n\n```\n- [ ] demo\n")
    assert (warning.line, "never closed" in warning.reason) == (3, True)
    assert titles(memory) == {"1": "real"}


def test_unknown_mark_warns_and_a_link_is_no_task():
    memory = InMemory()
    refused_lines = memory.edit(
        memory.board() + "- [x] a\n1. [ ] b\n+ [ ] c\n- [?] d\n- [A](url)\n"
    )
    assert list(titles(memory).values()) == ["a", "b", "c", "d"]
    assert memory.state.status_of("4") == "PLANNING"
    assert any("[?]" in refused.reason for refused in refused_lines)
    assert memory.state.items["N1"].text == "[A](url)"


def test_status_line_under_a_heading_is_named_as_not_understood(memory):
    board = memory.board() + "## Task 1: x\nStatus: in progress (waiting)\n"
    (refused,) = memory.edit(board)
    assert board.split("\n")[refused.line - 1].startswith("Status:")
    assert len(memory.state.items_of("note")) == 2


def test_overflow_takes_plans_then_details_and_constraints_last():
    memory = InMemory()
    for number in range(100):
        rules.add_item(memory, "constraint", f"Rule {number}")
    for number in range(60):
        task_id = rules.add_task(memory, f"Task {number}")
        if number >= 30:
            rules.move_task(memory, task_id, "IN_PROGRESS")
            rules.note_task(memory, task_id, next="go on")
    rendering = render(memory.state)
    assert len(rendering.board.splitlines()) == 149
    assert (rendering.board.count("- C"), rendering.board.count("[IN_PROGRESS]")) == (100, 30)
    assert "30 more not shown, details of 23 folded" in rendering.board
    assert rendering.backlog.count("[PLANNING]") == 30
