"""Which prompts, turns and commits a report puts under which task."""

import json

import pytest

from tests.audit.reports import audit, by_task, texts


@pytest.fixture
def later(project):
    """Moves the clock on, since git counts whole seconds."""

    def move(minutes=1):
        project.clock_shift += 60 * minutes

    return move


def test_prompt_whose_turn_created_tasks_is_under_each_of_them(project, agent):
    agent.prompt("plan the cart and the tax")
    agent.recover("task", "add", "Cart")
    agent.recover("task", "add", "Tax")
    agent.stop("Two tasks.")
    agent.prompt("OK, do it")
    agent.recover("task", "start", "1")
    agent.stop()
    report = audit(project)
    assert by_task(report, "prompt") == {
        "Cart": ["plan the cart and the tax", "OK, do it"],
        "Tax": ["plan the cart and the tax"],
    }
    assert (report["unassigned"], report["summary"]["prompts"]) == ([], 2)
    only = audit(project, "--task", "2")
    assert by_task(only, "prompt") == {"Tax": ["plan the cart and the tax"]}
    assert [turn["closing"] for turn in only["turns"]] == ["Two tasks."]


@pytest.mark.parametrize(("second", "is_taken"), [("yes, go ahead", True), ("now the cart", False)])
def test_go_ahead_that_creates_a_task_brings_the_request_before_it(
    project, agent, second, is_taken
):
    agent.prompt("how would we keep a cart?")
    agent.stop("In a cookie.")
    agent.prompt(second)
    agent.recover("task", "add", "Cart", "--start")
    expected = ["how would we keep a cart?"] * is_taken + [second]
    assert by_task(audit(project), "prompt") == {"Cart": expected}
    assert by_task(audit(project, "--task", "1"), "prompt") == {"Cart": expected}


@pytest.mark.manual_board
def test_task_added_for_a_held_stop_has_the_prompt_and_the_first_reply(project, agent):
    agent.prompt("add tax")
    agent.write("src/tax.py")
    agent.shell("pytest -q", "3 passed")
    assert agent.stop("Tax is added.")
    agent.recover("task", "add", "Tax", "--start")
    agent.stop("The board is updated.", stop_hook_active=True)
    (turn,) = audit(project)["turns"]
    assert [turn[key] for key in ("tasks", "ended", "closing", "files", "checks")] == [
        ["1"],
        "answered",
        "Tax is added.",
        ["src/tax.py"],
        ["pytest -q: passed"],
    ]


def test_turn_that_was_cut_off_shows_what_it_had_done(project, agent):
    agent.prompt("add tax")
    agent.write("src/tax.py")
    agent.prompt("and test it")
    agent.shell("pytest -q", "1 failed", exit_code=1)
    turns = [(turn["ended"], turn["files"]) for turn in audit(project)["turns"]]
    assert turns == [("joined", ["src/tax.py"]), ("cut_off", [])]
    for source in ((), ("--from", project.home / "report.json")):
        summary = project.run("audit", "--summary", *source)
        assert "Tests failed (pytest -q)" in summary
        assert "The agent had not finished" in summary and "Changed tax.py" in summary


def test_tokens_add_up_by_task_and_a_shared_turn_counts_once_in_all(project, agent):
    agent.prompt("plan")
    agent.recover("task", "add", "Cart", "--start")
    agent.recover("task", "add", "Tax")
    usage = {"input_tokens": 100, "output_tokens": 7}
    agent.write_row("assistant", [], message={"model": "large", "usage": usage})
    agent.stop()
    agent.prompt("go on with the cart")
    agent.stop()
    project.run("task", "add", "By hand")
    report = audit(project)
    tokens = {"input": 100, "output": 7, "cached": 0}
    both = {"turns": 2, "reported": 1, "shared": 1, "models": ["large"], "tokens": tokens}
    assert [task["usage"] for task in report["tasks"]] == [both, both | {"turns": 1}, None]
    assert report["overview"]["usage"] == both
    text = project.run("audit")
    assert "100 in, 7 out, from 1 of 2 turns; the rest not reported" in text
    assert "Tokens" not in text.partition("Task 3: By hand")[2].partition("## About")[0]


def test_commit_is_under_every_task_whose_files_it_holds_and_no_other(project, agent, later):
    for number, name in enumerate(("cart", "tax", "fees"), 1):
        agent.recover("task", "add", name, "--start")
        agent.write(f"src/{name}.py")
        agent.recover("task", "done", str(number))
    agent.recover("task", "add", "idle", "--start")
    later(180)
    (project.root / "src/fees.py").rename(project.home / "fees.py")
    project.commit("Cart and tax")
    later()
    project.write("src/cart.py", "more")
    project.commit("More cart")
    assert by_task(audit(project), "commit") == {
        "cart": ["Cart and tax"],
        "tax": ["Cart and tax"],
        "fees": [],
        "idle": ["More cart"],
    }


@pytest.fixture
def two_branches(project, agent, later):
    project.commit("Set up")
    later()
    agent.prompt("plan the cart and the tax")
    agent.recover("task", "add", "Cart")
    agent.recover("task", "add", "Tax")
    agent.stop()
    for number, name in (("1", "cart"), ("2", "tax")):
        agent.prompt(f"build the {name} on a branch")
        project.git("switch", "-qc", name, "main")
        agent.recover("task", "start", number)
        agent.write(f"src/{name}.py")
        later()
        project.commit(f"Add the {name}")
        later()
        agent.recover("task", "done", number)
        agent.stop()
        project.git("switch", "-q", "main")
    agent.prompt("what is left?")
    agent.stop()
    return project


def test_commits_come_from_every_local_branch(two_branches):
    two_branches.git("cherry-pick", "cart")
    assert by_task(audit(two_branches), "commit") == {
        "Cart": ["Add the cart"],
        "Tax": ["Add the tax"],
    }


@pytest.mark.parametrize("is_merged", [False, True])
def test_branch_gives_its_tasks_with_their_request_and_nothing_else(two_branches, is_merged):
    if is_merged:
        two_branches.git("merge", "-q", "tax")
        two_branches.git("branch", "-d", "tax")
    report = audit(two_branches, "--branch", "tax")
    assert by_task(report, "prompt") == {
        "Tax": ["plan the cart and the tax", "build the tax on a branch"]
    }
    assert (by_task(report, "commit"), report["unassigned"]) == ({"Tax": ["Add the tax"]}, [])
    assert "build the cart" not in json.dumps(report)
    main = audit(two_branches, "--branch", "main")
    assert (main["tasks"], texts(main["unassigned"], "prompt")) == ([], ["what is left?"])
    assert "no local branch taxx" in two_branches.refused("audit", "--branch", "taxx")


def test_commit_in_another_worktree_goes_to_that_worktrees_task(project, later):
    project.git("worktree", "add", "-q", "-b", "side", "../side")
    side = project.beside("side")
    side.hook("session-start")
    for tree, name in ((project, "Here"), (side, "There")):
        tree.run("task", "add", name, "--start")
        tree.write("src/pay.py", name)
        tree.hook("stop")
    for tree, name in ((project, "Here"), (side, "There")):
        tree.clock_shift = 60
        tree.commit(name)
    assert by_task(audit(project), "commit") == {"Here": ["Here"], "There": ["There"]}
    assert audit(side)["repository"]["name"] == "shop"


def test_work_with_no_task_is_grouped_by_session_under_its_request(project, later):
    for session, request in (("a", "why is the build slow?"), ("b", "rename the search flag")):
        project.prompt("hi", session=session)
        project.prompt(request, session=session)
        later()
        project.agent_shell(f"git commit --allow-empty -m 'Commit of {session}'", session=session)
        project.hook("stop", session=session, last_assistant_message=f"Reply of {session}.")
        later()
    _, first, second = project.run("audit").split("## Request: ")
    assert first.startswith("Why is the build slow?")
    assert ["Reply of a" in first, "Commit of a" in first, "of b" in first] == [True, True, False]
    assert second.startswith("Rename the search flag") and "Commit of b" in second
