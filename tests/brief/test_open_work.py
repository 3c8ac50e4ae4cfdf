"""What a brief keeps of a session's work, and what it leaves out as settled."""

import pytest

from tests.support.agent import Agent, observed
from tests.support.claude_file import ClaudeFile

PLAN = "# Merge the helpers\n\n## Steps\n1. Inline vat_for\n2. Delete the old module"
REPORT = (
    "Perfect! Now I have it all.\n\n# Files\n| a | b |\n\n## Summary\nThe ledger lacks an index."
)
SUMMARY = (
    "1. Primary Request and Intent:\n   Speed up.\n\n7. Pending Tasks:\n   - Cap the chunks\n\n"
    "8. Current Work:\n   Reading.\n\n9. Optional Next Step:\n   Switch load_orders over."
)


def next_brief(project):
    return Agent(project, "next").start()


def notice(name, result):
    return f"<task-notification>\n<task-id>{name}</task-id><result>{result}</result>"


def launch(agent, name, job):
    agent.tool("Agent", {"description": job}, {"status": "async_launched", "agentId": name})


def test_subagents_findings_are_told_until_the_agent_acts_on_them(project, agent):
    agent.prompt("Why are refunds slow?")
    done = {"status": "completed", "agentId": "a", "content": [{"text": REPORT}]}
    agent.tool("Agent", {"description": "Trace refunds"}, done)
    assert '"Trace refunds" reported: "The ledger lacks an index."' in next_brief(project)
    agent.write("src/index.py")
    assert "ledger" not in next_brief(project)


@pytest.mark.parametrize(
    "report",
    [
        lambda agent: agent.prompt(notice("b", "The export has no rows.")),
        lambda agent: agent.write_row("user", notice("b", "The export has no rows.")),
        lambda agent: agent.tool(
            "TaskOutput", {"task_id": "b"}, {"task": {"output": "The export has no rows."}}
        ),
    ],
    ids=["by a hook", "in mid-turn", "waited for"],
)
def test_subagent_is_out_until_it_reports(project, agent, report):
    agent.prompt("Why is the export empty?")
    launch(agent, "b", "Look at the export")
    assert 'No report yet from the subagent "Look at the export"' in next_brief(project)
    report(agent)
    assert observed(project)[0]["subagents"] == [
        {"job": "Look at the export", "report": "The export has no rows."}
    ]


def test_answered_turn_with_a_subagent_out_has_something_left(project, agent):
    agent.prompt("Review the branch")
    launch(agent, "b", "Review it")
    agent.stop("The review is running.")
    brief = next_brief(project)
    assert "Next: get the subagents' missing reports." in brief
    assert "was waiting for a subagent" in brief and "answered" not in brief


def test_compactions_next_step_is_told_while_its_turn_is_open(project, agent):
    agent.prompt("Make the importer faster")
    agent.write_row("user", SUMMARY, isCompactSummary=True)
    assert "Next step: Switch load_orders over. Pending: - Cap the chunks" in next_brief(project)
    agent.stop()
    agent.prompt("Now fix the footer")
    assert "load_orders" not in next_brief(project)


def test_session_with_no_hooks_has_its_subagents_and_summary_too(repo):
    file = ClaudeFile(repo).prompt("Make the importer faster")
    for name in "ab":
        file.tool("Agent", {"description": f"Job {name}"}, details={"agentId": name})
    file.prompt(notice("a", "It reads twice.")).row("user", SUMMARY, {"isCompactSummary": True})
    brief = repo.run("resume")
    for text in ('reported: "It reads twice."', 'the subagent "Job b"', "load_orders"):
        assert text in brief


@pytest.mark.parametrize(
    ("request_", "is_told"), [("Fix the footer", False), ("Now do step 2 of it", True)]
)
def test_plan_that_was_carried_out_leaves_the_brief_and_stays_on_record(
    project, agent, request_, is_told
):
    agent.prompt("Plan how to merge the tax helpers")
    agent.tool("ExitPlanMode", {}, {"plan": PLAN})
    agent.write("src/tax.py")
    assert "vat_for" in next_brief(project)
    agent.stop()
    agent.prompt(request_)
    assert ("vat_for" in next_brief(project)) == is_told
    assert "vat_for" in project.run("search", "vat_for")
    assert "vat_for" in str(project.json("audit", "--task", "1")["tasks"])
    project.assert_sound()
    project.run("forget", str(project.events("prompt")[0]["seq"]))
    assert project.files_holding("vat_for") == []


def test_remark_in_mid_turn_does_not_replace_the_request(project, agent):
    for text in (
        "/start",
        "Let customers pause a subscription",
        *(f"why is {n} so" for n in range(25)),
    ):
        agent.prompt(text)
        agent.stop()
    agent.prompt("Address the review")
    agent.write("src/pay.py", "x")
    agent.prompt("Some day we could generate the handlers")
    brief = next_brief(project)
    for text in ("pause a subscription", '(still open): "Address the review"', "the open requests"):
        assert text in brief
    assert len(brief) < 2200


def test_commit_is_told_by_its_subject_and_a_look_not_at_all(project, agent):
    agent.prompt("Commit the fix")
    agent.write("src/pay.py", "x")
    agent.really("git commit -qam \"$(cat <<'EOF'\nRetry on timeouts\n\nA long body.\nEOF\n)\"")
    agent.shell("git log --oneline | head", "abc")
    brief = next_brief(project)
    assert '"Retry on timeouts". Nothing is uncommitted.' in brief
    assert not any(text in brief for text in ("EOF", "git log", "Drift"))


@pytest.mark.parametrize("has_hooks", [True, False])
def test_turn_that_was_rewound_leaves_the_brief(project, agent, has_hooks):
    file = ClaudeFile(project, "s1")
    agent.transcript = file.path
    turns = [
        (None, "Add retries. From now on always log the attempt.", "src/retry.py"),
        ("end-0", "Use a queue. From now on never call the gateway.", "src/queue.py"),
        ("end-0", "Cap the retries", "src/cap.py"),
    ]
    for parent, request, path in turns:
        (project.root / "src/queue.py").unlink(missing_ok=True)
        if has_hooks:
            agent.hook("prompt-submit", prompt=request)
            agent.write(path)
        file.row("user", request, {"parentUuid": parent}).edit(path).reply("Done.")
        if has_hooks:
            agent.hook("stop", last_assistant_message="Done.")
    brief = project.run("resume")
    assert "always log the attempt" in brief and "Cap the retries" in brief
    assert not any(text in brief for text in ("gateway", "queue", "recover restore"))
    if has_hooks:
        file.path.unlink()
        assert "gateway" not in str(project.json("resume")["standing"])


@pytest.mark.parametrize("is_tracked", [False, True])
def test_decision_outlives_a_stash_and_a_new_one_lets_it_be_popped(project, is_tracked):
    if is_tracked:
        project.run("decision", "add", "Use Postgres", "--why", "w")
        project.git("add", "-A")
        project.git("commit", "-qm", "Decide")
    project.run("decision", "add", "Retry in the worker", "--why", "w")
    project.run("task", "add", "Retries")
    project.git("stash", "-u")
    assert "Retry in the worker" in project.run("resume")
    project.run("decision", "add", "Keep the footer", "--why", "w")
    project.git("stash", "pop")
    listed = project.run("decision", "list")
    assert (listed.count("Retry in the worker"), listed.count("Keep the footer")) == (1, 1)


def test_decision_in_a_stash_can_be_erased_for_good(project):
    project.run("decision", "add", "Use tangerine widgets", "--why", "w")
    project.run("task", "add", "Widgets")
    project.git("stash", "-u")
    project.run("forget", "--match", stdin="tangerine")
    assert "Use [ERASED] widgets" in project.run("decision", "list")
    project.git("stash", "pop")
    assert project.attempt("status").stderr == ""
    assert project.run("decision", "list").count("Use [ERASED] widgets") == 1
    assert "tangerine" not in (project.store / "memory/decisions.jsonl").read_text()


def test_memory_of_a_stash_that_is_dropped_is_named_and_comes_back(project):
    fact = project.write(".recovery/memory/facts/db.md", "- The port is 5432\n")
    project.run("status")
    project.git("stash", "-u")
    project.run("status")
    project.git("stash", "drop")
    assert "To bring that back: recover init" in project.attempt("status").stderr
    project.run("init")
    assert fact.read_text() == "- The port is 5432\n"


def test_record_that_was_deleted_by_hand_is_not_held_for_an_old_stash(project):
    project.run("decision", "add", "Use Postgres", "--why", "w")
    project.git("stash", "-u")
    project.git("stash", "apply")
    journal = project.store / "memory/decisions.jsonl"
    before = journal.read_text()
    project.run("decision", "add", "Use tangerine", "--why", "w")
    project.run("status")
    journal.write_text(before)
    project.run("status")
    assert "tangerine" not in project.run("decision", "list")


def test_forgetting_a_plan_takes_the_title_that_it_gave(project, agent):
    agent.prompt("Plan it")
    agent.tool("ExitPlanMode", {}, {"plan": PLAN})
    project.run("forget", str(project.events("plan.approved")[0]["seq"]))
    assert project.files_holding("Merge the helpers") == []


def test_question_comes_before_the_open_todo_and_an_unread_run_stands_apart(project, agent):
    agent.prompt("Add a size type")
    agent.tool("TodoWrite", {"todos": [{"content": "Export it", "status": "pending"}]})
    agent.shell("pytest | tail -1", "4 passed in 0.1s")
    agent.shell("cargo test | head -1", "running 9 tests")
    agent.stop("Should it be an int?")
    assert 'the agent\'s question, then do the todo "Export it".' in project.run("status")
    assert "- Ran: `cargo test` (recover could not read its result)\n" in next_brief(project)


def test_request_of_an_imported_session_outlives_the_one_that_continued_it(project):
    past = ClaudeFile(project)
    past.prompt("Make failed payments retry. Cap it at three tries, and log each one.")
    past.edit("src/pay.py")
    project.write("src/pay.py", "half done")
    project.run("import", "history")
    later = Agent(project, "later")
    later.start()
    later.prompt("continue")
    later.write("src/pay.py")
    assert "Cap it at three tries" in Agent(project, "next").start()


def test_dismissal_says_what_it_ends(project):
    agent = Agent(project)
    agent.prompt("Add tax. Never push to main.")
    agent.write("src/tax.py")
    agent.hook("session-end")
    assert "Dismissed 1 session, with 1 open task and 1 standing rule." in project.run("dismiss")
