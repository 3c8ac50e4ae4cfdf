import shutil

import frontmatter
import pytest

from tests.support.project import made_up_key


@pytest.fixture
def sender(project):
    project.run("goal", "Ship checkout", "--out-of-scope", "saved cards")
    project.run("constraint", "add", "Leave it", "--why", "fragile", "--path", "src/hash.py")
    project.run("task", "add", "Cart", "--start")
    project.run("run", "--", "true")
    project.run("task", "done", "1")
    project.run("task", "add", "Retry <b>payments</b> `now`", "--start")
    project.run("task", "add", "Back off", "--parent", "2")
    project.run("task", "note", "2", "--at", "src/pay.py:88", "--next", "handle the timeout")
    project.run("run", "--", "true")
    project.prompt("finish it\n```\n# Board\n- [ ] not a task")
    return project


@pytest.fixture
def receiver(sender):
    sender.git("clone", "-q", ".", "../clone")
    clone = sender.beside("clone")
    clone.run("init", "--host", "kiro")
    return clone


def hand_over(source, target):
    source.run("handoff", "-o", "../handoff.md")
    return target.json("import", "handoff", "../handoff.md")


def test_another_clone_carries_on_and_a_second_run_adds_nothing(sender, receiver):
    assert hand_over(sender, receiver)["changed_ids"] == {}
    theirs, ours = sender.json("resume"), receiver.json("resume")
    assert ours["goal"] == theirs["goal"]
    for key, fields in {
        "remaining": ("id", "title", "status", "parent", "at", "next"),
        "constraints": ("text", "why", "paths"),
        "pending_prompts": ("text", "host", "at"),
    }.items():
        assert [[row[f] for f in fields] for row in ours[key]] == [
            [row[f] for f in fields] for row in theirs[key]
        ]
    events = receiver.events()
    again = receiver.json("import", "handoff", "../handoff.md")
    assert (again["added"], again["updated"], again["prompts"]) == (0, 0, 0)
    assert receiver.events() == events
    receiver.assert_sound()


def test_imported_evidence_is_another_machines_and_verifies_nothing(sender, receiver):
    hand_over(sender, receiver)
    assert "1 Cart (unverified: `true (passed)` on another machine)" in receiver.run("resume")
    receiver.run("task", "drop", "2.1", "--reason", "no")
    assert receiver.json("task", "done", "2")["evidence"] == "unverified"


def test_merge_keeps_what_is_there_and_says_which_ids_changed(sender, receiver):
    receiver.run("goal", "My own goal")
    receiver.run("task", "add", "Mine")
    assert hand_over(sender, receiver)["changed_ids"] == {"1": "2", "2": "3", "2.1": "3.1"}
    assert receiver.tasks()["1"]["title"] == "Mine"
    assert receiver.json("goal")["text"] == "My own goal"
    assert "Ship checkout" in receiver.run("note", "list")


def test_work_comes_back_to_its_own_tasks(sender, receiver):
    receiver.run("task", "add", "Mine")
    hand_over(sender, receiver)
    receiver.run("task", "start", "3.1")
    receiver.run("task", "done", "3.1")
    receiver.run("task", "note", "3", "--next", "write the docs")
    assert hand_over(receiver, sender)["changed_ids"] == {"1": "3"}
    assert sender.statuses() == {
        "1": "COMPLETED",
        "2": "IN_PROGRESS",
        "2.1": "COMPLETED",
        "3": "PLANNING",
    }
    assert sender.tasks()["2"]["next"] == "write the docs"
    assert len(sender.prompts()) == 1
    sender.assert_sound()


def test_next_step_return_point_failed_check_and_whole_prompt_arrive(sender, receiver):
    sender.run("task", "add", "Detour", "--side", "--start")
    sender.run("task", "add", "Main", "--start")
    sender.refused("run", "--", "false")
    sender.prompt(long := " ".join(f"word{n}" for n in range(400)))
    hand_over(sender, receiver)
    assert receiver.json("resume")["next"]["task"] == "3"
    assert receiver.tasks()["0.1"]["interrupts"] == "2"
    assert receiver.prompts()[-1] == long
    brief = receiver.run("resume")
    assert "`false (failed with exit 1)` another machine's" in brief
    assert "pending in a handoff" in brief


def test_what_was_closed_there_is_closed_or_pointed_out_here(sender, receiver):
    sender.run("hypothesis", "add", "It is DNS")
    hand_over(sender, receiver)
    receiver.run("task", "drop", "2.1", "--reason", "not needed")
    receiver.run("hypothesis", "refute", "H1")
    (warning,) = hand_over(receiver, sender)["warnings"]
    assert warning.startswith("H1 is open here")
    assert [sender.tasks()["2.1"][key] for key in ("status", "reason")] == ["DROPPED", "not needed"]


def test_returning_handoff_reopens_nothing_and_names_what_it_passed_over(sender, receiver):
    hand_over(sender, receiver)
    receiver.run("task", "note", "2", "--next", "their step")
    receiver.run("task", "drop", "2.1", "--reason", "no")
    receiver.write("draft.py", "uncommitted")
    sender.run("constraint", "lift", "C1")
    for task_id in ("2", "2.1"):
        sender.run("task", "note", task_id, "looked at it")
    assert hand_over(receiver, sender)["warnings"] == [
        "The handoff still has C1, which stays lifted.",
        "Task 2 changed later here. Not taken: next: their step",
        "The sender had 1 uncommitted file: draft.py",
    ]
    assert (sender.json("constraint", "list"), sender.statuses()["2.1"]) == ([], "DROPPED")


def test_second_import_does_not_bring_back_an_erased_title(sender, receiver):
    hand_over(sender, receiver)
    receiver.run("forget", "--match", stdin="Back off")
    assert receiver.json("import", "handoff", "../handoff.md")["added"] == 0
    assert receiver.tasks()["2.1"]["title"] == "[ERASED]"


def test_notes_about_goals_do_not_echo_and_no_other_note_is_lost(sender, receiver):
    receiver.run("goal", "My own goal")
    hand_over(sender, receiver)
    receiver.run("note", "add", "The handoff's date is Friday")
    hand_over(receiver, sender)
    assert [note["text"] for note in sender.json("note", "list")] == [
        "The handoff's goal: My own goal",
        "The handoff's date is Friday",
    ]


def test_same_goal_and_constraint_bring_their_boundary_and_paths(sender, receiver):
    receiver.run("goal", "Ship checkout")
    receiver.run("constraint", "add", "Leave it", "--why", "fragile")
    hand_over(sender, receiver)
    assert receiver.json("goal")["out_of_scope"] == "saved cards"
    assert ["src/hash.py"] in [item["paths"] for item in receiver.json("constraint", "list")]


def test_handoff_is_redacted_points_to_decisions_and_leaves_global_memory_out(sender):
    ours = sender.json("decision", "add", "Use the worker", "--why", "a long rationale")["id"]
    sender.run("decision", "add", "Personal habit", "--why", "mine", "--global")
    sender.run("note", "add", f"ticket ACME-1234 {made_up_key()}")
    sender.configure('redact_patterns = ["ACME-[0-9]+"]')
    text = sender.run("handoff")
    assert frontmatter.loads(text)["commit"] == sender.git("rev-parse", "HEAD")
    assert ours in text
    for absent in ("a long rationale", "Personal habit", "ACME-1234", made_up_key(), " <b>"):
        assert absent not in text


@pytest.mark.parametrize(
    ("mangle", "cause"),
    [
        (lambda text: text[: text.index("## Done")], "cut short"),
        (lambda text: text.replace("format: 1", "format: 2"), "Upgrade"),
    ],
)
def test_unusable_handoff_changes_nothing(sender, receiver, mangle, cause):
    receiver.write("handoff.md", mangle(sender.run("handoff")))
    assert cause in receiver.refused("import", "handoff", "handoff.md")
    assert receiver.tasks() == {}


def test_task_from_a_copy_of_the_project_is_another_task(project):
    project.run("task", "add", "Shared", "--start")
    twin = project.beside("twin")
    shutil.copytree(project.root, twin.root, dirs_exist_ok=True)
    project.run("task", "add", "Original's")
    twin.run("task", "add", "Copy's")
    twin.prompt("typed in the copy")
    for sender, receiver in ((twin, project), (project, twin), (twin, project)):
        sender.run("handoff", "-o", "../handoff.md")
        receiver.run("import", "handoff", "../handoff.md")
        titles = sorted(task["title"] for task in receiver.tasks().values())
        assert titles == ["Copy's", "Original's", "Shared"]
        assert receiver.prompts() == ["typed in the copy"]
