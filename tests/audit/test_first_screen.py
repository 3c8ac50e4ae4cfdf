"""What the summary says of sessions in which the agent never calls recover."""

import time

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
        *("1 task is not finished.", "1 task is stuck.", "A check is failing."),
        "1 rule set for the agent was broken.",
        "The agent asks: Can you get me a key that has them?",
        "1 of 2 steps done. Left: Try a refund in the sandbox.",
        "src/hash.py changed during “Add the address form”",
        "Keep guest carts in a signed cookie",
        "41 tests passed (pytest -q) on the final code.",
        "acme/shop/pull/41",
        "No test suite was run for it.",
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


def told(line):
    return " ".join([line["subject"], line["text"], *line["details"]])


def headline(project):
    return project.json("audit", "--summary")["headline"]


def finish_tax(agent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.stop("Tax is added, and all is well.")


def notify(agent, result):
    agent.prompt(
        f"<task-notification><task-id>a1</task-id><result>{result}</result></task-notification>"
    )


def test_session_that_went_on_after_its_task_shows_where_it_stands(project, agent):
    finish_tax(agent)
    assert headline(project) == "1 task is done, but unproven. Nothing is stuck."
    agent.prompt("yes, and have it reviewed")
    agent.stop("Two reviewers are at it.")
    notify(agent, f"## Notes\n{'The names are fine. ' * 30}\n## Verdict\nIt rounds wrongly.")
    agent.stop("One review is in, and I am waiting for the other.")
    [line] = sections(project)["latest"]
    for words in ("have it reviewed", "waiting for the other", "reported: “It rounds wrongly.”"):
        assert words in told(line)
    assert headline(project).endswith("unproven. Nothing is known to be stuck.")
    assert "Request: yes, and have it reviewed" in project.run("audit")
    assert audit(project)["turns"][-1]["is_last"]
    project.clock_shift = 8 * 86_400
    assert list(sections(project)) == ["claimed"]


@pytest.mark.parametrize("has_edited", [False, True])
def test_open_request_is_quoted_whole_with_the_news_that_led_to_it(project, agent, has_edited):
    finish_tax(agent)
    agent.prompt("Why are the invoices off by a cent?")
    agent.stop("The new tax code rounds twice.")
    agent.prompt("File a ticket for the exporter.\n\nthen mend it, with a test first")
    if has_edited:
        agent.write("src/round.py")
    [line] = sections(project)["unfinished"]
    for words in ("then mend it, with a test first", "off by a cent", "rounds twice"):
        assert words in told(line)
    assert "all is well" not in told(line)
    whole = project.run("audit")
    assert f"{line['subject']}\n\n**Not finished**" in whole


def test_request_that_subagents_are_still_on_is_the_unfinished_one(project, agent):
    agent.prompt("Count the open tickets")
    agent.stop("There are nine.")
    agent.prompt("Have the team rewrite the importer")
    agent.stop("They have begun.")
    notify(agent, "The parser is drafted.")
    first_screen = project.run("audit").partition("The work in detail")[0]
    assert "**Have the team rewrite the importer**: The agent had not finished" in first_screen
    assert "Count the open tickets" not in first_screen
    summary = project.run("audit", "--summary")
    assert "1 task is not finished" in summary and "importer" not in summary


@pytest.mark.parametrize(("result", "more"), [("", []), ("It rounds wrongly.", ["latest"])])
def test_notification_with_no_reply_does_not_reopen_a_done_request(project, agent, result, more):
    finish_tax(agent)
    notify(agent, result)
    assert list(sections(project)) == ["claimed", *more]


@pytest.mark.parametrize("is_edited_since", [False, True])
def test_failure_is_red_only_on_the_code_as_it_was_left(project, agent, is_edited_since):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    run_check(agent, "ruff check .", "src/tax.py:1:1: F401 unused\nFound 1 error.", 1)
    if is_edited_since:
        agent.write("src/tax.py", "mended\n")
    run_check(agent, "ruff check . | grep tax")
    run_check(agent, "pytest", "90 passed in 1.0s")
    run_check(agent, "pytest tests/cli", *PASSES)
    agent.recover("task", "done", "1")
    agent.stop()
    [line] = sections(project)["claimed"]
    assert line["text"].startswith("A lint or type check failed")
    assert (
        "It was run again, and that result was not seen. Later in the session: 90 tests passed"
        in line["text"]
    )
    assert ("Files changed after that" in line["text"]) == is_edited_since
    assert ("failed on earlier code" in headline(project)) == is_edited_since
    assert ('class="failing"' in project.run("audit", "--format", "html")) != is_edited_since


@pytest.mark.parametrize("has_subagent", [False, True])
def test_what_a_subagent_may_have_done_is_not_denied(project, agent, has_subagent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    notify(agent, "I wrote the rates." if has_subagent else "")
    agent.stop()
    [line] = sections(project)["claimed"]
    assert line["text"] == (
        "No test run was seen." if has_subagent else "No test suite was run for it."
    )
    assert ("may have made edits that were not seen" in told(line)) == has_subagent


@pytest.mark.parametrize("committer", [None, "dev@example.com", "bot@example.com"])
def test_work_is_called_uncommitted_only_while_it_is(project, agent, committer):
    finish_tax(agent)
    project.clock_shift += 60
    agent.prompt("Wrap it up")
    if committer:
        agent.really(f"git add -A && git -c user.email={committer} commit -qm 'Add tax'")
    agent.stop()
    [line] = sections(project)["claimed"]
    assert ("Not committed." in told(line)) == (committer is None)
    assert "Also committed" not in project.run("audit", "--summary")


def test_last_words_of_a_turn_with_no_end_are_logged_once_and_redacted(project, agent):
    secret = "gh" + "p_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    finish_tax(agent)
    agent.prompt("Mend the rounding of invoices")
    assert "last said" not in told(sections(project)["unfinished"][0])
    agent.write("src/round.py")
    agent.say(f"The sandbox refuses {secret}, so I cannot try it.")
    [line] = sections(project)["unfinished"]
    assert "so I cannot try it" in told(line)
    project.run("audit", "-o", project.home / "report.json")
    project.run("verify", project.home / "report.json")
    logged = project.run("log", "--json")
    assert logged.count('"turn.said"') == 1 and secret not in logged
    agent.stop("It works now.")
    assert "cannot try it" not in project.run("audit")


@pytest.mark.parametrize("is_whole_turn", [False, True])
def test_forgotten_last_words_are_not_read_again(project, agent, is_whole_turn):
    agent.prompt("Mend the rounding of invoices")
    agent.write("src/round.py")
    agent.say("The customer is Acme Freight.")
    assert "Acme Freight" in project.run("audit")
    if is_whole_turn:
        project.run("forget", f"e{audit(project)['turns'][0]['seq']}")
    else:
        project.run("forget", "--match", stdin="Acme Freight")
    assert "Acme Freight" not in project.run("audit") + project.run("log", "--json")


def test_reply_to_a_prompt_in_mid_turn_is_not_given_as_the_tasks_result(project, agent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.say("I tried it by hand, and it adds up.")
    agent.prompt("Who wrote the exporter?")
    agent.stop("Bo wrote it.")
    found = sections(project)
    assert "Bo wrote it" in told(found["latest"][0])
    assert "Bo wrote it" not in told(found["claimed"][0])
    assert "tried it by hand" in told(found["claimed"][0])


def test_run_with_no_known_summary_is_unproven_and_quoted(project, agent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    run_check(agent, "go test -json ./... | python3 tally.py", "Passed: 12, Failed: 0\nTook 4s")
    agent.stop()
    assert sections(project)["claimed"][0]["text"].endswith("It printed “Passed: 12, Failed: 0”.")


def test_failing_lint_does_not_hide_the_tests_that_passed(project, agent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    run_check(agent, "pytest", "90 passed in 1.0s")
    run_check(agent, "ruff check .", "src/tax.py:1:1: F401 unused\nFound 1 error.", 1)
    assert "Before that: 90 tests passed (pytest)." in sections(project)["unfinished"][0]["text"]


@pytest.mark.parametrize(
    ("commands", "proof"),
    [
        (
            ["pytest -k tax"],
            "(pytest -k tax) on the final code. That run left the other tests out.",
        ),
        (["pytest tests/test_tax.py"], "That run left the other tests out."),
        (["pytest tests"], "(pytest tests) on the final code."),
        (["pytest", "pytest -k tax"], "(pytest) on the final code."),
    ],
)
def test_proof_is_the_widest_run_and_says_if_it_was_filtered(project, agent, commands, proof):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    for command in commands:
        run_check(agent, command, *PASSES)
    agent.stop()
    assert sections(project)["finished"][0]["text"].endswith(proof)


@pytest.mark.parametrize("is_edited_between", [False, True])
def test_run_that_only_lists_the_failures_keeps_their_count(project, agent, is_edited_between):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    run_check(agent, "pytest | tail -1", "18 failed, 90 passed in 1.0s")
    if is_edited_between:
        agent.write("src/tax.py", "mended\n")
    run_check(agent, "pytest | grep FAILED", "FAILED tests/test_tax.py::test_rate - assert 1 == 2")
    [line] = sections(project)["unfinished"]
    assert "test_rate" in line["text"]
    assert ("18 tests failed" in line["text"]) != is_edited_between


def test_untested_task_tells_of_a_failure_that_came_after_it(project, agent):
    finish_tax(agent)
    agent.prompt("Run the tests")
    run_check(agent, "pytest", *FAILS)
    agent.stop()
    assert "Later in the session: 1 test failed" in sections(project)["claimed"][0]["text"]


@pytest.mark.parametrize("is_committed", [False, True])
def test_work_that_a_later_task_took_back_says_so(project, agent, is_committed):
    project.write("src/tax.py", "old\n")
    project.git("add", "-A")
    project.git("commit", "-qm", "Add the rates")
    agent.start()
    finish_tax(agent)
    if is_committed:
        project.git("commit", "-qam", "Add tax")
    project.clock_shift += 60
    agent.prompt("Remove the new rate again")
    agent.write("src/tax.py", "old\n")
    agent.write("NOTES.md")
    agent.stop()
    first, second = sections(project)["claimed"]
    assert first["text"].startswith("Later work undid or stashed its changes.") != is_committed
    assert (first["task"], second["text"]) == ("1", "No test suite was run for it.")


def test_commit_from_the_second_before_a_session_holds_none_of_its_work(project, agent):
    project.write("src/tax.py", "old\n")
    project.git("add", "-A")
    project.git("commit", "-qm", "Add the rates", "--date", f"@{int(time.time()) + 60} +0000")
    project.clock_shift = int(time.time()) + 60 - time.time()
    agent.start()
    finish_tax(agent)
    [line] = sections(project)["claimed"]
    assert "Add the rates" not in told(line) and "Not committed." in told(line)


def test_task_for_more_work_on_a_done_request_is_its_follow_up(project, agent):
    agent.prompt("Why is the cart slow?")
    agent.stop("It reads the rates twice. Shall I cache the rates?")
    notify(agent, "")
    agent.stop("That was only the profiler ending.")
    agent.prompt("yes please")
    agent.write("README.md")
    agent.stop()
    notify(agent, "")
    agent.write("src/rates.py")
    agent.stop()
    first, second = sections(project)["claimed"]
    assert (first["subject"], second["subject"]) == (
        "Cache the rates",
        "Follow-up: Cache the rates",
    )
    assert first["text"] == "It changed only documents, and no test was run."


def test_done_task_quotes_what_was_asked_in_mid_turn_and_what_is_a_stand_in(project, agent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.prompt("Will the build pick the rates up?")
    agent.write("src/rates.py")
    agent.stop(f"It will. {'The bundler follows each import. ' * 9}Ireland has a placeholder rate.")
    [line] = sections(project)["claimed"]
    assert "Also asked: “Will the build pick the rates up?”" in line["details"]
    assert "Ireland has a placeholder rate." in told(line)


@pytest.mark.parametrize("cause", ["dismissed", "old", "not recorded", "another prompt's"])
def test_last_words_stay_out_of_the_log(project, agent, cause):
    project.configure("activity_days = 90")
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    if cause == "not recorded":
        project.configure("activity_days = 0")
        agent.prompt("And for the new customer")
        project.configure("activity_days = 90")
    elif cause == "another prompt's":
        agent.write_row("user", "It is for <private>Acme Freight</private>")
        agent.prompt("Go on")
    agent.say("That suits Acme Freight.")
    if cause == "dismissed":
        project.run("dismiss")
    project.clock_shift = 45 * 86_400 * (cause == "old")
    assert "Acme Freight" not in project.run("audit") + project.run("log", "--json")
    if cause == "another prompt's":
        assert "Acme Freight" not in project.run("resume")


def test_last_words_are_read_again_after_the_turn_fails(project, agent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.say("All tests pass so far.")
    assert "pass so far" in project.run("audit", "--summary")
    agent.say("Now three tests fail.")
    agent.hook("turn-failed", error="rate_limit")
    summary = project.run("audit", "--summary")
    assert "three tests fail" in summary and "pass so far" not in summary


@pytest.mark.parametrize(("count", "is_partial"), [(90, False), (12, True)])
def test_folder_is_part_of_the_tests_if_the_session_ran_more(project, agent, count, is_partial):
    agent.prompt("Run the tests")
    run_check(agent, "pytest", "90 passed in 1.0s")
    agent.stop()
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    run_check(agent, "pytest tests/cart", f"{count} passed in 1.0s")
    agent.stop()
    assert ("left the other tests out" in sections(project)["finished"][0]["text"]) == is_partial


def test_reply_keeps_as_much_of_its_start_as_what_is_undone_leaves_room_for(project, agent):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.stop(f"Done. Tax is added to each line. {'The rates are many. ' * 20}It is untested.")
    [line] = sections(project)["claimed"]
    assert "Tax is added to each line." in told(line) and "It is untested." in told(line)
