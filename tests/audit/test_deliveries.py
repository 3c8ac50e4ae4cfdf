"""Commits and pushes that were refused, and CI that failed."""

import time

import pytest

from tests.audit.reports import audit
from tests.audit.test_first_screen import finish_tax, headline, sections, told

REJECTED = (
    "To example.com:acme/shop.git\n ! [rejected]        main -> main (fetch first)\n"
    "error: failed to push some refs to 'example.com:acme/shop.git'\nhint: Updates were rejected"
)
PUSHED = "To example.com:acme/shop.git\n   1a2b3c4..5d6e7f8  main -> main"
BY_HOOK = "src/tax.py:1:1: F401 unused\nhusky - pre-commit script failed (code 1)"
CI_FAILS = "Browser tests\tfail\t3m\thttps://ci.example.com/1\t\nLint\tpass\t9s\t\t"
CI_PASSES = CI_FAILS.replace("fail", "pass")


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "expected"),
    [
        ("git push", PUSHED, 0, [("push", "passed")]),
        ("git push 2>&1 | tail -5", PUSHED, 0, [("push", "passed")]),
        ("git push 2>&1 | tail -5", REJECTED, 0, [("push", "failed")]),
        ("git -c push.default=current push -u origin", REJECTED, 1, [("push", "failed")]),
        ("HUSKY=1 git push", "the tests fail", 1, [("push", "failed")]),
        ("git push || git push --force", f"{REJECTED}\n{PUSHED}", 0, [("push", "passed")]),
        ("git push >/dev/null 2>&1 &", "", 0, []),
        ("git push && gh pr create --fill", f"{PUSHED}\nno such base", 1, [("push", "passed")]),
        ("git pull && git push", "From example.com:acme\n 1a2b..3c4d  tax -> origin/tax", 1, []),
        ("git commit && git push", "[main 1a2b3c4] Tax\nmypy...Failed", 1, [("push", "failed")]),
        ("gh pr checks --watch", f"{CI_FAILS}\n{CI_PASSES}", 0, [("ci", "passed")]),
        ("gh pr checks 7 --repo acme/other", CI_FAILS, 1, []),
        ("git push --dry-run", REJECTED, 1, []),
        ("git -C /elsewhere push", REJECTED, 1, []),
        ("git stash push", "", 1, []),
        ("make release && git push", "make: *** No rule", 2, []),
        ("cat push.log", REJECTED, 0, []),
        ("git add -A && git commit -m Tax", "lint says no", 1, [("commit", "failed")]),
        ("git commit -m Tax && git push", BY_HOOK, 1, [("commit", "failed")]),
        ("git commit -m Tax 2>&1 | tail", BY_HOOK, 0, [("commit", "failed")]),
        ("rtk git commit -m Tax", BY_HOOK, 0, [("commit", "failed")]),
        ("git commit -m Tax", "nothing to commit, working tree clean", 1, []),
        ("git commit -m Tax; git commit -m Tax", "ruff.....Failed\n[main 1a2b3c4] Tax", 0, []),
        ("gh pr checks 7", CI_FAILS, 1, [("ci", "failed")]),
        ("gh pr checks | head -30", CI_FAILS, 0, [("ci", "failed")]),
        ("gh pr checks | head -30", CI_PASSES, 0, [("ci", "passed")]),
        ("gh pr checks | grep Lint", "Lint\tpass\t9s\t\t", 0, []),
        ("gh pr checks", CI_FAILS.replace("fail", "pending"), 8, []),
    ],
)  # fmt: skip
def test_step_is_read_from_the_status_and_gits_own_words(
    project, agent, command, output, exit_code, expected
):
    agent.prompt("Send it off")
    agent.shell(command, output, exit_code)
    agent.stop()
    [turn] = audit(project)["turns"]
    assert [(one["step"], one["outcome"]) for one in turn["deliveries"]] == expected


def refuse(project, hook):
    path = project.write(f".git/hooks/{hook}", "#!/bin/sh\necho 'The changelog is missing'; exit 1")
    path.chmod(0o755)
    return path


@pytest.fixture
def remote(project):
    project.git("init", "-q", "--bare", project.home / "remote.git")
    project.git("remote", "add", "origin", project.home / "remote.git")


@pytest.mark.parametrize("settler", [None, "agent", "person", "another branch"])
@pytest.mark.parametrize("step", ["commit", "push"])
def test_failure_holds_the_work_up_until_anyone_gets_through(project, agent, remote, step, settler):
    project.clock_shift = 60
    finish_tax(agent)
    hook = refuse(project, f"pre-{step}")
    agent.prompt("Send the tax off")
    agent.really("git add -A && git commit -qm Tax && git push -q origin HEAD")
    agent.stop()
    project.clock_shift = 120
    hook.unlink()
    again = {"commit": "git commit -qm Tax", "push": "git push -q origin HEAD"}[step]
    later = {"GIT_COMMITTER_DATE": f"@{int(time.time()) + 120} +0000"}
    if settler == "agent":
        agent.prompt("Try again")
        agent.really(again)
    elif settler == "person":
        project.execute(["sh", "-c", again], env=later).check_returncode()
    elif settler:
        agent.really("git branch old $(git rev-list --max-parents=0 HEAD) && git push origin old")
    project.run("audit", "-o", project.home / "report.json")
    is_stuck = settler in (None, "another branch")
    for found in (sections(project), sections(project, "--from", project.home / "report.json")):
        subjects = [line["subject"] for line in found.get("held_up", [])]
        assert subjects == [f"A {step} failed"] * is_stuck
    if settler is None:
        assert headline(project) == f"1 task is done, but unproven. A {step} failed."
        assert "The changelog is missing." in told(sections(project)["held_up"][0])
        project.clock_shift = 8 * 86_400
        assert "held_up" not in sections(project)


@pytest.mark.parametrize(
    ("command", "output", "is_settled"),
    [
        ("ls", "", False),
        ("git push", PUSHED, True),
        ("git push -o ci.skip origin main", PUSHED, True),
        ("gh pr checks", CI_PASSES, True),
        ("gh pr checks 8", CI_PASSES, False),
    ],
)
def test_failed_ci_stands_until_a_push_or_a_pass(project, agent, command, output, is_settled):
    agent.prompt("See how the pull request is doing")
    agent.shell("gh pr checks 7", CI_FAILS, 1)
    agent.shell(command, output)
    agent.stop()
    assert ("CI failed." in headline(project)) != is_settled
    assert ("Browser tests did not pass." in project.run("audit", "--summary")) != is_settled


def test_commit_is_called_pushed_once_a_remote_has_it(project, agent, remote):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.really("git push -q origin HEAD && git add -A && git commit -qm Tax")
    agent.stop()
    assert "Pushed." not in told(sections(project)["claimed"][0])
    project.git("push", "-q", "origin", "HEAD")
    assert "Pushed." in told(sections(project)["claimed"][0])


def test_look_at_ci_that_passes_leaves_a_chat_out_of_the_summary(project, agent):
    agent.prompt("What should I tell my doctor?")
    agent.shell("gh pr checks", CI_PASSES)
    agent.stop()
    assert "doctor" not in project.run("audit", "--summary")


def test_forgetting_a_turn_erases_why_its_push_was_refused(project, agent):
    agent.prompt("Send it off")
    agent.shell("git push", "remote: error: Acme Freight may not push", 1)
    agent.stop()
    assert "Acme Freight" in project.run("audit")
    project.run("forget", f"e{audit(project)['turns'][0]['seq']}")
    assert "Acme Freight" not in project.run("audit") + project.run("log", "--json")


def test_failed_push_has_the_cause_that_the_agent_gave(project, agent):
    agent.prompt("Send it off")
    agent.shell("git push", REJECTED, 1)
    agent.say("Bo has pushed a migration with the same number.")
    agent.prompt("Meanwhile, raise the version")
    agent.write("VERSION")
    [line] = sections(project)["held_up"]
    assert line["text"] == "! [rejected] main -> main (fetch first)."
    assert "with the same number" in told(line)


@pytest.mark.parametrize(
    "command",
    [
        "git push origin mian",
        "git push -o ci.skip origin HEAD",
        "git tag v1 && git push origin v1",
        "git push origin HEAD; status=$?; git branch -m other; exit $status",
    ],
)
def test_failed_push_stands_however_its_ref_is_named(project, agent, remote, command):
    project.clock_shift = 60
    refuse(project, "pre-push")
    agent.prompt("Send it off")
    agent.really(command)
    assert "A push failed." in headline(project)


def test_each_failure_of_a_turn_is_settled_by_itself(project, agent, remote):
    project.git("branch", "early")
    project.write("late.txt", "late")
    project.commit("Late")
    project.clock_shift, hook = 60, refuse(project, "pre-push")
    agent.prompt("Send both off")
    for branch in ("early", "main"):
        project.clock_shift += 1
        agent.really(f"git push origin {branch}")
    hook.unlink()
    for branch, left in (("early", 1), ("main", 0)):
        project.git("push", "-q", "origin", branch)
        project.run("audit", "-o", project.home / "report.json")
        for more in ((), ("--from", project.home / "report.json")):
            assert len(sections(project, *more).get("held_up", [])) == left


def test_amended_commit_is_not_pushed_for_its_first_form(project, agent, remote):
    agent.prompt("Add tax to the cart")
    agent.write("src/tax.py")
    agent.really("git add -A && git commit -qm Tax && git push -q origin HEAD")
    agent.write("src/tax.py", "more\n")
    agent.really("git switch -qc again && git commit -qa --amend --no-edit")
    agent.stop()
    assert "Pushed." not in told(sections(project)["claimed"][0])
