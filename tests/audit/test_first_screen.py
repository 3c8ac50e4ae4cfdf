"""What the summary says of sessions in which the agent never calls recover."""

import pytest

from tests.audit.reports import audit
from tests.support.agent import Agent
from tests.support.sample_week import UNASSISTED_STEPS, play_week
from tests.support.views import FAILS, PASSES, run_check

ADDRESS = "https://git.example.com/acme/shop/pull/7"


def sections(project, *options):
    found = project.json("audit", "--summary", *options)["sections"]
    return {section["name"]: section["lines"] for section in found}


def test_week_is_told_in_the_same_order_and_words_in_every_form(repo):
    play_week(repo, UNASSISTED_STEPS)
    order = (
        "3 tasks are done: 2 tested, 1 unproven.",
        *("1 request is not finished.", "1 task is stuck.", "A check is failing."),
        "1 rule set for the agent was broken.",
        "The agent asks: Can you get me a key that has them?",
        "1 of 2 steps done. Left: Try a refund in the sandbox.",
        "src/hash.py changed during “Add the address form”",
        "Keep guest carts in a signed cookie",
        "41 tests passed (pytest -q) on the final code.",
        "acme/shop/pull/41",
        "No test was run for it.",
        "Not yet implemented: postcodes outside the UK",
        "1 test failed, 46 passed (pytest -q): FAILED tests/test_pay.py::test_timeout",
    )
    for options in ((), ("--summary",), ("--format", "html"), ("--summary", "--format", "html")):
        text = repo.run("audit", *options)
        places = [text.index(words) for words in order]
        assert places == sorted(places)
    text = repo.run("audit")
    assert "1 notification" in text and "Background command" not in text
    assert audit(repo)["summary"]["completed"] == 3


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "is_opened"),
    [
        ("git push && gh pr create --fill", f"Creating it\n\n{ADDRESS}\n", 0, True),
        ("gh pr create --fill | tail", f"a pull request already exists:\n{ADDRESS}", 0, False),
        ("gh pr create --fill", ADDRESS, 1, False),
        ("gh pr view 7", ADDRESS, 0, False),
        ("gh pr create --fill", "javascript:alert(1)//pull/7", 0, False),
    ],
)
def test_pull_request_is_one_that_a_command_opened(
    project, agent, command, output, exit_code, is_opened
):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.shell(command, output, exit_code)
    agent.stop()
    assert audit(project)["turns"][0]["pull_requests"] == [ADDRESS] * is_opened


def test_pull_request_goes_to_the_tasks_with_commits_on_its_branch(project, agent):
    for name in ("tax", "fees"):
        project.clock_shift += 60
        project.git("switch", "-qc", name)
        agent.prompt(f"Add {name} to the cart")
        agent.write(f"src/{name}.py")
        agent.really(f"git add -A && git commit -qm 'Add {name}'")
        agent.stop()
    project.clock_shift += 60
    agent.prompt("Open a pull request")
    agent.shell("gh pr create --fill", ADDRESS)
    agent.stop()
    found = sections(project)
    assert list(found) == ["claimed", "latest"]
    assert {line["task"]: line["pull_requests"] for line in found["claimed"]} == {
        "1": [],
        "2": [ADDRESS],
    }


@pytest.mark.parametrize("is_mended", [False, True])
def test_failure_of_a_closed_task_is_failing_until_a_later_run_passes(project, agent, is_mended):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    run_check(agent, "pytest", *FAILS)
    agent.recover("task", "done", "1")
    agent.stop()
    agent.prompt("Run the tests again")
    run_check(agent, "pytest" if is_mended else "pytest tests/cli", *PASSES)
    agent.stop()
    summary = project.run("audit", "--summary")
    assert "Done, but unproven" in summary and "1 test failed, 2 passed" in summary
    assert ("A check is failing" in summary) != is_mended
    assert ("A later run passed" in summary) == is_mended


def test_last_request_with_no_reply_is_not_finished_and_a_paste_is_not_its_title(project, agent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.stop()
    agent.prompt("dev@box ~/shop $ make\nError: no rule\n\nFix the release build please")
    assert [line["subject"] for line in sections(project)["unfinished"]] == [
        "Fix the release build"
    ]
    project.clock_shift = 8 * 86_400
    assert "unfinished" not in sections(project)


@pytest.mark.parametrize(
    ("subjects", "is_renamed", "title"),
    [
        (["Add tax to each line"], False, "Add tax to each line"),
        (["wip"], False, "Sort out the totals"),
        (["Add a table of rates", "Add tax to each line"], False, "Sort out the totals"),
        (["Add tax to each line"], True, "Tax"),
    ],
)
def test_done_task_is_named_by_its_one_commit(project, agent, subjects, is_renamed, title):
    agent.prompt("Sort out the totals")
    for subject in subjects:
        project.clock_shift += 60
        agent.write("src/tax.py", subject)
        agent.really(f"git add -A && git commit -qm '{subject}'")
    if is_renamed:
        project.run("task", "edit", "1", "--title", "Tax")
    agent.stop()
    [line] = sections(project)["claimed"]
    assert line["subject"] == title and subjects[0] in str(line)


def test_todo_that_was_left_is_named_under_the_done_task(project, agent):
    agent.prompt("Add tax to the cart")
    agent.tool("TodoWrite", {"todos": [{"content": "Round the rates", "status": "pending"}]})
    agent.write("src/tax.py")
    agent.recover("task", "done", "1")
    assert "Left undone: Round the rates." in sections(project)["claimed"][0]["details"]


@pytest.mark.parametrize("period", [(), ("--since", "2d")])
@pytest.mark.parametrize("finisher", ["Dev", "Bo", None])
def test_handed_over_task_counts_once(project, finisher, period):
    bo, reports = project.beside("other").with_git(), project.home / "reports"
    bo.git("config", "user.name", "Bo")
    bo.git("config", "user.email", "bo@example.com")
    project.clock_shift, bo.clock_shift = -6 * 86_400, -5 * 86_400
    Agent(project).prompt("Look into the slow deploy")
    project.run("task", "add", "Retry payments", "--start")
    project.run("handoff", "-o", project.home / "handoff.md")
    bo.run("init", "--host", "claude")
    bo.run("import", "handoff", project.home / "handoff.md")
    reports.mkdir()
    for name, own in (("Dev", project), ("Bo", bo)):
        own.clock_shift = 0
        if name == finisher:
            own.run("task", "done", "1")
        own.run("audit", *period, "-o", reports / f"{name}.json")
    lines = [
        (name, line["whose"].partition(",")[0])
        for name, lines in sections(project, "--from", reports).items()
        for line in lines
        if line["task"]
    ]
    assert lines == [("claimed", finisher) if finisher else ("unfinished", "Bo")]


def test_journal_date_in_another_spelling_is_read_or_named(project):
    project.write(
        ".recovery/memory/decisions.jsonl",
        '{"date": "3 Mar 2021", "decision": "Cap retries", "why": "cost"}\n'
        '{"date": "last spring", "decision": "Use cookies", "why": "simple"}\n',
    )
    done = project.attempt("audit", "--since", "2021-03-01", "--until", "2021-03-05")
    assert "Cap retries" in done.stdout and "Use cookies" not in done.stdout
    assert "decisions.jsonl line 2 is left out" in done.stderr
