import pytest

from recovery.board.task_file import read_task_file

KIRO = """# Plan

Some prose.

- [x] 1. Set up
  - Make the folders
  - ✅ Decoration, not a task
- [ ]* 1.1 Test the set-up
- [-] 2. Build the cart, whose title
  wraps onto a second line
  - [X] 2.1 Model
  - [~] 2.2 View
"""
FILES = {
    "kiro": (
        KIRO,
        [
            ("Set up", "COMPLETED", None),
            ("Test the set-up (optional)", "PLANNING", "Set up"),
            ("Build the cart, whose title wraps onto a second line", "IN_PROGRESS", None),
            ("Model", "COMPLETED", "Build the cart, whose title wraps onto a second line"),
            ("View", "PLANNING", "Build the cart, whose title wraps onto a second line"),
        ],
    ),
    "spec-kit": (
        "## Format: `[ID] [P?]`\n- **[P]**: parallel\n- [P] tasks = different files\n- [Story] "
        "label\n\n---\n- [X] T001 [P] Do it\n",
        [("T001 [P] Do it", "COMPLETED", None)],
    ),
    "phases": (
        "# Plan\nStatus: Draft\n### Phase 1\n- [x] Read\n- **Status:** complete (mostly)\n## "
        "Task 2: x\nStatus: in progress (waiting)\n## Notes\n- plain\n",
        [
            ("Phase 1", "COMPLETED", None),
            ("Read", "COMPLETED", "Phase 1"),
            ("Task 2: x", "IN_PROGRESS", None),
        ],
    ),
    "word boxes": (
        "- [complete] A\n- [in_progress] B\n",
        [("A", "COMPLETED", None), ("B", "IN_PROGRESS", None)],
    ),
    "plain todo": (
        "TODO\n====\n* First\n\t* Inner\n\n## Done\n* Old\n",
        [("First", "PLANNING", None), ("Inner", "PLANNING", "First"), ("Old", "COMPLETED", None)],
    ),
    "states in words": (
        "- ~~A~~\n- B (done)\n- C - DONE\n- D ✅\n## Completed Tasks\n- E\n## ✅ Done (v1)\n- F\n",
        [(title, "COMPLETED", None) for title in "ABCDEF"],
    ),
    "prose that looks like syntax": (
        "- [x] 1. Ship\n  - Status: new API is live\n- [ ] 1.5 GB limit\n  - state: active users\n",
        [("Ship", "COMPLETED", None), ("1.5 GB limit", "PLANNING", None)],
    ),
    "table with owners": (
        "| ID | Task | Owner | Status |\n|-|-|-|-|\n| 1 | Login | the web team | Done |\n",
        [("Login", "COMPLETED", None)],
    ),
    "hand-kept": (
        "## Task 1: Pay [IN_PROGRESS]\n## ✅ Cart\n## Rest\n| # | Task | Status |\n"
        "|---|---|---|\n| 3 | Refund it | Blocked |\n",
        [
            ("Task 1: Pay", "IN_PROGRESS", None),
            ("Cart", "COMPLETED", None),
            ("Refund it", "BLOCKED", None),
        ],
    ),
    "marks": (
        "- [x] a\n1. [ ] b\n+ [ ] c\n- [?] d\n- [A](url)\n<!--\n- [ ] hidden\n-->\n```\n- [ ] "
        "demo\n```\n",
        [
            ("a", "COMPLETED", None),
            ("b", "PLANNING", None),
            ("c", "PLANNING", None),
            ("d", "PLANNING", None),
        ],
    ),
}


@pytest.mark.parametrize(("text", "expected"), FILES.values(), ids=FILES)
def test_each_kind_of_file_keeps_its_nesting_and_states(text, expected):
    found = read_task_file(text).tasks
    assert [
        (task.title, task.status, task.parent and task.parent.title) for task in found
    ] == expected


def test_import_marks_tasks_leaves_the_source_and_adds_nothing_twice(project):
    source = project.write("tasks.md", KIRO + "- [ ] Same\n- [ ] Same\n")
    before = source.read_bytes()
    result = project.json("import", "tasks", "tasks.md")
    assert (result["added"], result["not_understood"]) == (7, [{"line": 3, "text": "Some prose."}])
    tasks = project.tasks()
    assert sorted(tasks) == ["1", "1.1", "2", "2.1", "2.2", "3", "4"]
    assert all(task["imported"] for task in tasks.values())
    assert (tasks["1"]["evidence"], tasks["1"]["note"]) == (
        "unverified",
        "Make the folders\nDecoration, not a task",
    )
    assert project.json("import", "tasks", source, cwd=project.root / "src")["added"] == 0
    assert (project.tasks(), source.read_bytes()) == (tasks, before)
    project.assert_sound()


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("", "no list"),
        ("Only prose.\n", "only prose"),
        ("```\n- [ ] a\n", "never closed"),
        ("- [ ] a\n<<<<<<< HEAD\n", "line 2"),
    ],
)
def test_no_tasks_is_never_reported_without_the_reason(project, content, why):
    project.write("TODO.md", content)
    assert why in project.refused("import", "tasks", "TODO.md")


def test_legacy_encoding_is_named_and_can_be_given(project):
    project.write("TODO.md", "- [ ] Починить оплату\r\n".encode("cp1251"))
    assert "cp1251" in project.refused("import", "tasks", "TODO.md")
    project.run("import", "tasks", "TODO.md", "--encoding", "cp1251")
    assert project.tasks()["1"]["title"] == "Починить оплату"


def test_init_offers_to_adopt_a_hand_kept_board(repo):
    repo.write(
        "CURRENT_SESSION_TASKS.md",
        "Goal: Ship\n## Constraints\n- No new deps\n## Tasks\n- [BLOCKED] 4 Refund\n  - "
        "blocked: no key\n## Side tasks\n- [PLANNING] 0.2 Typo\n",
    )
    assert "recover import tasks CURRENT_SESSION_TASKS.md" in repo.run("init")
    repo.run("import", "tasks", "CURRENT_SESSION_TASKS.md")
    board = repo.board.read_text()
    for text in (
        "Goal: Ship",
        "C1 No new deps",
        "[BLOCKED] 1 Refund\n  - blocked: no key",
        "0.1 Typo",
    ):
        assert text in board


def test_init_adopts_a_board_kept_in_its_own_boards_place(repo):
    repo.write(repo.board, text := "- [ ] Mine\n- [x] Finished\n- [BLOCKED] Waiting\n")
    assert "3 added" in repo.run("init")
    assert repo.statuses() == {"1": "PLANNING", "2": "COMPLETED", "3": "BLOCKED"}
    assert [path.read_text() for path in repo.store.glob("edits/*")] == [text]
    assert "nothing to adopt" in repo.refused("import", "tasks", repo.board)


def test_indented_template_is_code_and_invents_no_task(project):
    template = (
        "    ## Task 1 [pending]\n\n    - [ ] Fill this in\n\n    ## Task 2\n    Status: done\n"
    )
    project.write("plan.md", f"# Plan\n\nUse this:\n\n{template}\n- [ ] Real\n\n    - [x] Part\n")
    project.run("import", "tasks", "plan.md")
    assert {i: task["title"] for i, task in project.tasks().items()} == {"1": "Real", "1.1": "Part"}


def test_renamed_file_is_recognised_and_a_like_one_beside_it_is_not(project):
    tasks = "- [x] One\n- [ ] Two\n  - [ ] Part\n- [ ] Three\n"
    project.run("import", "tasks", project.write("TODO.md", tasks))
    (project.root / "TODO.md").unlink()
    result = project.json("import", "tasks", project.write("docs/plan.md", f"{tasks}- [ ] Four\n"))
    assert (result["added"], result["already_there"]) == (1, 4)
    assert project.json("import", "tasks", "docs/plan.md")["added"] == 0
    assert project.json("import", "tasks", project.write("other.md", "- [ ] Two\n"))["added"] == 1
