"""The brief, the archive, `show` and the audit give one answer about checks, turns and changes."""

import sys

import pytest

from tests.support.views import (
    FAILS,
    PASSES,
    archived,
    audited,
    fail_turn,
    finish_task,
    labels_of,
    run_check,
    start_task,
    story,
    tasks_in_commit,
)


@pytest.fixture
def task(project, agent):
    """The id of a recorded task, whose turn is running and has written one file."""
    project.commit("Set up")
    project.clock_shift = 5
    agent.prompt("Make failed payments retry")
    started = start_task(agent, "Retry")
    agent.write("src/retry.py")
    return started


def commit_later(project, subject, *paths):
    """Commit as the user, in a second of its own."""
    project.clock_shift += 5
    if paths:
        date = f"@{int(project.git('log', '-1', '--format=%at')) + 10} +0000"
        project.git("add", *paths)
        project.git("commit", "-m", subject, env={"GIT_AUTHOR_DATE": date})
    else:
        project.commit(subject)
    project.clock_shift += 5
    return project.git("rev-parse", "HEAD")


def test_lint_that_passes_does_not_hide_a_failed_test(project, agent):
    agent.prompt("Run the checks")
    run_check(agent, "pytest", *FAILS)
    run_check(agent, "ruff check .", "All checks passed!")
    agent.stop()
    assert "1 test failed, 2 passed (pytest)" in project.run("audit", "--summary")
    assert "`pytest` failed" in project.run("resume")


def test_summary_names_the_failing_test_of_a_task_in_progress(project, agent, task):
    run_check(agent, "pytest", *FAILS)
    run_check(agent, "ruff check .", "All checks passed!")
    agent.stop()
    assert "1 test failed, 2 passed (pytest)" in project.run("audit", "--summary")


def test_pass_of_another_suite_leaves_the_task_failed(project, agent, task):
    run_check(agent, "pytest tests/api", *FAILS)
    run_check(agent, "pytest tests/ui", *PASSES)
    assert finish_task(agent, task) == "failed"
    assert labels_of(project, task) == {"failed"}
    assert archived(project, task)["evidence"].startswith("failed (pytest tests/api: failed")


def test_unrelated_recorded_run_leaves_the_task_failed(project, agent, task):
    run_check(agent, "pytest", *FAILS)
    agent.recover("run", "--", "true")
    assert finish_task(agent, task) == "failed"
    assert labels_of(project, task) == {"failed"}
    assert "verified" not in project.archive()


@pytest.mark.parametrize("is_recorded", [True, False])
def test_run_that_finds_no_test_verifies_nothing(project, agent, task, is_recorded):
    if is_recorded:  # Python 3.12 exits with 5 here, and 3.11 with 0.
        command = ("run", "--", sys.executable, "-m", "unittest")
        project.attempt(*command, env={"CLAUDE_CODE_SESSION_ID": agent.session})
    else:
        agent.really("python -m unittest")
    assert finish_task(agent, task) == "unverified"
    assert labels_of(project, task) == {"unverified"}
    assert "no test ran" in archived(project, task)["evidence"]


def test_tasks_that_are_committed_one_by_one_each_have_their_commit(project, agent, task):
    finish_task(agent, task)
    second = start_task(agent, "Footer")
    agent.write("src/footer.py")
    finish_task(agent, second)
    agent.stop()
    retry = commit_later(project, "Retry", "src/retry.py")
    footer = commit_later(project, "Footer", "src/footer.py")
    assert tasks_in_commit(project, retry) == {task}
    assert tasks_in_commit(project, footer) == {second}


def test_request_that_opens_with_praise_is_the_next_tasks_alone(project, agent, task):
    finish_task(agent, task)
    agent.stop()
    agent.prompt(request := "Good. Now rename the cart module")
    second = start_task(agent, "Rename")
    agent.write("src/basket.py")
    finish_task(agent, second)
    assert archived(project, second)["request"] == request
    assert audited(project.json("audit"), second, "prompt") == [request]


def test_run_with_an_unknown_outcome_does_not_hide_a_failure(project, agent, task):
    run_check(agent, "pytest", *FAILS)
    run_check(agent, "pytest | grep tax")
    assert "`pytest` failed" in project.run("resume")
    assert finish_task(agent, task) == "failed"
    assert labels_of(project, task) == {"failed"}


def test_edit_after_a_rate_limit_is_in_a_turn_that_was_cut_off(project, agent, task):
    fail_turn(agent)
    agent.write("src/later.py")
    told, [turn] = story(project), project.json("audit")["turns"]
    assert (told["ended"], turn["ended"]) == ("cut_off", "cut_off")
    assert [edit["file"] for edit in told["edits"]] == ["src/retry.py", "src/later.py"]
    assert turn["files"] == ["src/retry.py", "src/later.py"]


def test_file_that_the_user_wrote_between_turns_is_not_the_tasks(project, agent, task):
    agent.stop()
    project.write("notes.txt", "mine")
    agent.prompt("Add a limit to the retries")
    agent.write("src/limit.py")
    finish_task(agent, task)
    agent.stop()
    assert archived(project, task)["files changed"] == "src/retry.py, src/limit.py"
    turns = project.json("audit")["turns"]
    assert [turn["files"] for turn in turns] == [["src/retry.py"], ["src/limit.py"]]


@pytest.mark.parametrize(
    ("reply", "question"),
    [("The list is now at /orders?page=2", None), ("どちらにしますか？", "どちらにしますか？")],
)
def test_brief_and_audit_take_the_same_reply_for_a_question(project, agent, task, reply, question):
    agent.stop(reply)
    assert story(project)["question"] == question
    assert project.json("audit")["turns"][0]["question"] == question


@pytest.mark.parametrize("is_edited", [True, False])
def test_edit_later_in_the_turn_makes_a_pass_stale(project, agent, task, is_edited):
    run_check(agent, "pytest", *PASSES)
    if is_edited:
        agent.write("src/retry.py", "later")
    agent.stop()
    assert ("3 passed; files edited since" in project.run("resume")) == is_edited
    assert [run["stale"] for run in project.json("audit")["turns"][0]["runs"]] == [is_edited]
    finish_task(agent, task)
    assert labels_of(project, task) == {"stale" if is_edited else "verified"}


@pytest.mark.parametrize("edit_comes", ["before", "after", "in the next turn"])
@pytest.mark.manual_board
def test_summarys_check_goes_stale_after_an_edit(project, agent, edit_comes):
    agent.prompt("Make failed payments retry")
    if edit_comes == "before":
        agent.write("src/retry.py")
    run_check(agent, "pytest", *PASSES)
    if edit_comes == "in the next turn":
        agent.stop()
        agent.prompt("Add a limit to the retries")
    if edit_comes != "before":
        agent.write("src/retry.py")
    agent.stop()
    summary = project.run("audit", "--summary")
    assert "3 tests passed (pytest)" in summary
    assert ("Files changed after" in summary) == (edit_comes != "before")


@pytest.mark.parametrize("fate", ["undone", "committed"])
def test_change_that_is_settled_is_not_a_later_commits(project, agent, task, fate):
    finish_task(agent, task)
    agent.stop()
    if fate == "undone":
        (project.root / "src/retry.py").unlink()
    else:
        assert tasks_in_commit(project, commit_later(project, "First try")) == {task}
    agent.prompt("What does the cart module do?")
    agent.stop()
    project.write("src/retry.py", "the user's own")
    assert tasks_in_commit(project, commit_later(project, "Second try")) == set()


@pytest.mark.parametrize(
    ("go_on", "ending"),
    [
        (lambda agent: None, "failed"),
        (lambda agent: agent.shell("ls"), "cut_off"),
        (lambda agent: run_check(agent, "pytest", *PASSES), "cut_off"),
        (lambda agent: agent.stop(), "answered"),
    ],
    ids=["nothing", "a look", "a check", "a reply"],
)
def test_failed_turn_that_went_on_is_no_longer_failed(project, agent, task, go_on, ending):
    fail_turn(agent)
    go_on(agent)
    cause = "rate limit" if ending == "failed" else None
    for told in (story(project), *project.json("audit")["turns"]):
        assert (told["ended"], told["cause"]) == (ending, cause)
    assert ("rate limit" in project.run("resume")) == (ending == "failed")
