"""Turns that a host's prompt begins: `recover continue`, and notifications."""

import pytest

from recovery.core.prompts import FIRST_PROMPT
from tests.audit.reports import audit, by_task, texts
from tests.support.agent import Agent

REQUEST = "make failed payments retry"
NOTIFICATION = "<task-notification>done</task-notification>"


@pytest.fixture
def successor(project, agent):
    agent.prompt(REQUEST)
    agent.hook("turn-failed", error="rate_limit")
    return continued(project, "s2")


def continued(project, session):
    agent = Agent(project, session)
    agent.start()
    agent.prompt(FIRST_PROMPT)
    return agent


def do_a_task(agent):
    agent.recover("task", "add", "Retry", "--start")
    agent.write("src/retry.py")
    usage = {"input_tokens": 50, "output_tokens": 5}
    agent.write_row("assistant", [], message={"model": "large", "usage": usage})
    agent.recover("task", "done", "1")
    agent.stop("Retries work.")


@pytest.mark.parametrize("options", [(), ("--task", "1"), ("--branch", "main")])
def test_task_made_after_continue_has_its_turn_and_the_request(project, successor, options):
    do_a_task(successor)
    report = audit(project, *options)
    asked, turn = report["turns"]
    assert (by_task(report, "prompt"), report["unassigned"]) == ({"Retry": [REQUEST]}, [])
    assert [turn[key] for key in ("tasks", "files", "continues")] == [
        ["1"],
        ["src/retry.py"],
        asked["seq"],
    ]
    assert report["tasks"][0]["usage"]["tokens"]["input"] == 50
    assert (texts(report["host_prompts"], "prompt"), report["summary"]["prompts"]) == (
        [FIRST_PROMPT],
        1,
    )
    exported = project.run("audit", "--format", "otlp", "--with-prompts", *options)
    assert (exported.count(REQUEST), "recover continue" in exported) == (1, False)


@pytest.mark.manual_board
def test_continuation_that_was_cut_off_shows_its_work_under_the_request(project, successor):
    successor.write("src/retry.py")
    successor.shell("pytest", "1 failed", exit_code=1)
    assert audit(project)["summary"]["gaps"]["turn with no recorded end"] == 1
    summary = project.run("audit", "--summary")
    [line] = [line for line in summary.splitlines() if line.startswith("- **")]
    assert line.startswith(f"- **{REQUEST.capitalize()}**: The agent had not finished")
    assert line.endswith("Tests failed (pytest).") and "Changed retry.py" in summary
    assert "recover continue" not in summary


def test_request_is_passed_on_through_a_second_continuation(project, successor):
    successor.hook("turn-failed", error="rate_limit")
    do_a_task(continued(project, "s3"))
    assert by_task(audit(project), "prompt") == {"Retry": [REQUEST]}


def test_continuation_does_not_take_a_question_that_was_answered(project, agent):
    agent.prompt("what time is it in Lima?")
    agent.stop("Noon.")
    do_a_task(continued(project, "s2"))
    report = audit(project)
    assert (by_task(report, "prompt"), report["turns"][1]["continues"]) == ({"Retry": []}, None)


def test_work_that_a_notification_starts_is_under_its_task(project, agent):
    agent.prompt("run the slow job")
    agent.stop("It runs in the background.")
    agent.prompt(NOTIFICATION)
    do_a_task(agent)
    for options in ((), ("--task", "1")):
        report = audit(project, *options)
        turn = report["turns"][-1]
        assert (turn["tasks"], turn["files"], turn["tokens"]["input"]) == (
            ["1"],
            ["src/retry.py"],
            50,
        )
        assert by_task(report, "prompt") == {"Retry": ["run the slow job"]}


def test_notification_in_a_running_turn_begins_none_whatever_the_filter(project, agent):
    project.run("task", "add", "Cart", "--start")
    agent.prompt("switch to the tax")
    agent.prompt(NOTIFICATION)
    agent.recover("task", "add", "Tax", "--start")
    agent.stop()
    assert [turn["tasks"] for turn in audit(project)["turns"]] == [["2"]]
    assert audit(project, "--task", "1")["turns"] == []


def test_notification_hides_no_question_and_parts_no_go_ahead_from_its_request(project, agent):
    agent.prompt("how would we keep a cart?")
    agent.stop("In a cookie. Shall I?")
    agent.prompt(NOTIFICATION)
    assert "**“Shall I?”**" in project.run("audit")
    agent.prompt("yes")
    agent.recover("task", "add", "Cart", "--start")
    assert by_task(audit(project), "prompt") == {"Cart": ["how would we keep a cart?", "yes"]}


def test_turns_with_no_end_keep_their_own_files(project, agent):
    for prompt, path in (("add tax", "src/tax.py"), (NOTIFICATION, "src/fees.py")):
        agent.start()
        agent.prompt(prompt)
        agent.write(path)
    assert [turn["files"] for turn in audit(project)["turns"]] == [["src/tax.py"], ["src/fees.py"]]
