"""A report on one task, session or branch says nothing that the whole report would not."""

import pytest

from tests.audit.reports import audit, by_task, texts


def test_breach_and_decision_are_on_the_branch_where_they_were_made(project, agent):
    project.run("constraint", "add", "Frozen", "--path", "src/hash.py")
    project.run("task", "add", "Cart", "--start")
    project.git("switch", "-qc", "tax")
    agent.prompt("add tax")
    agent.recover("task", "add", "Tax", "--start")
    agent.recover("task", "done", "2")
    project.write("src/hash.py", "changed")
    agent.stop()
    project.commit("Add tax")
    project.git("switch", "-q", "main")
    project.run("task", "note", "1", "back on main")
    project.git("switch", "-qc", "fees")
    agent.prompt("how do we round fees?")
    agent.recover("decision", "add", "Round down", "--why", "law")
    project.git("switch", "-q", "main")
    project.run("task", "done", "1")
    tax, main, fees = (audit(project, "--branch", name) for name in ("tax", "main", "fees"))
    assert [len(r["overview"]["constraints"][0]["breaches"]) for r in (tax, main)] == [1, 0]
    assert {task["status"] for task in tax["tasks"]} == {"COMPLETED"}
    assert by_task(fees, "decision") == {"Cart": ["Round down"]}


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_task_does_not_take_the_commit_of_one_that_is_left_out(project, agent, is_elsewhere):
    agent.recover("task", "add", "Cart", "--start")
    agent.recover("task", "done", "1")
    tree = project
    if is_elsewhere:
        project.git("worktree", "add", "-q", "-b", "side", "../side")
        tree = project.beside("side")
        tree.hook("session-start")
    tree.clock_shift = 60
    tree.run("task", "add", "Release", "--start")
    tree.clock_shift = 120
    tree.write("CHANGELOG", "1")
    tree.commit("Write the changelog")
    project.clock_shift = 180
    assert by_task(audit(project), "commit") == {"Cart": [], "Release": ["Write the changelog"]}
    for options in (("--task", "1"), ("--session", "s1")):
        report = audit(project, *options)
        assert (by_task(report, "commit"), report["unassigned"]) == ({"Cart": []}, [])
    assert by_task(audit(tree, "--task", "1" if is_elsewhere else "2"), "commit") == {
        "Release": ["Write the changelog"]
    }


def test_session_has_its_own_commits_with_no_task(project):
    for session in ("a", "b"):
        project.prompt("tidy the build", session=session)
        project.clock_shift += 60
        project.agent_shell(f"git commit --allow-empty -m 'Commit of {session}'", session=session)
        project.clock_shift += 60
        project.hook("stop", session=session)
    for session in ("a", "b"):
        report = audit(project, "--session", session)
        assert texts(report["unassigned"], "commit") == [f"Commit of {session}"]


def test_sessions_blocker_and_constraint_are_as_others_left_them(project, agent):
    agent.prompt("add refunds")
    agent.recover("constraint", "add", "No new services")
    agent.recover("task", "add", "Refunds", "--start")
    agent.recover("task", "block", "1", "--reason", "no key")
    agent.stop()
    project.run("task", "edit", "1", "--reason", "no budget", "--decides", "finance")
    project.run("constraint", "lift", "C1")
    overview = audit(project, "--session", "s1")["overview"]
    assert [(b["reason"], b["decides"]) for b in overview["blockers"]] == [("no budget", "finance")]
    assert [(c["text"], bool(c["lifted"])) for c in overview["constraints"]] == [
        ("No new services", True)
    ]


def test_question_that_was_answered_in_another_tasks_turn_is_not_open(project, agent):
    def is_open(*options):
        return "“Shall I back off?”**" in project.run("audit", "--summary", *options)

    project.clock_shift = -7200
    agent.prompt("start on the retries")
    agent.recover("task", "add", "Retry", "--start")
    agent.stop("Shall I back off?")
    assert is_open("--task", "1")
    project.clock_shift = 0
    agent.prompt("yes, but first the docs")
    agent.recover("task", "add", "Docs", "--start")
    agent.recover("task", "done", "2")
    agent.stop()
    audit(project, "--task", "1")
    for source in (("--task", "1"), ("--from", project.home / "report.json")):
        assert (is_open(*source), is_open(*source, "--until", "1h")) == (False, True)


def test_branchs_task_has_its_request_and_go_ahead_from_another_branch(project, agent):
    agent.prompt("how would we add tax?")
    agent.stop("By country.")
    agent.prompt("OK, do it")
    agent.recover("task", "add", "Tax")
    agent.stop()
    project.git("switch", "-qc", "tax")
    project.run("task", "start", "1")
    report = audit(project, "--branch", "tax")
    assert by_task(report, "prompt") == {"Tax": ["how would we add tax?", "OK, do it"]}


def test_task_report_does_not_give_a_killed_turn_the_next_ones_reply(project, agent):
    agent.prompt("do it all")
    agent.recover("task", "add", "Retry", "--start")
    agent.start(source="resume")
    agent.prompt("<task-notification>done</task-notification>")
    agent.stop("The build finished.")
    for options in ((), ("--task", "1")):
        turns = project.json("audit", *options)["turns"]
        assert [turn["ended"] for turn in turns] == ["cut_off", "answered"]


def test_period_has_the_old_tasks_that_were_open_in_it_whatever_the_segments(project):
    project.clock_shift = -30 * 86_400
    for title in ("Closed long ago", "Closed this week", "Still open"):
        project.run("task", "add", title, "--start")
    project.run("task", "done", "1")
    for number in range(4):
        project.prompt(f"{number} " + "word " * 200_000)  # These fill a segment.
        project.hook("stop")
    project.clock_shift = 0
    project.run("task", "done", "2")
    tasks = audit(project, "--since", "7d")["tasks"]
    assert [(task["title"], task["earlier"]["status"]) for task in tasks] == [
        ("Closed this week", "IN_PROGRESS"),
        ("Still open", "IN_PROGRESS"),
    ]
