"""Text that was forgotten after one report stays out of a merge with a later one."""

import json
import shutil

import pytest

from tests.support.agent import Agent

DAY = 86_400


def save(project, name, *options):
    (project.home / "reports").mkdir(exist_ok=True)
    project.run("audit", *options, "-o", project.home / "reports" / f"{name}.json")


def forget_and_save(project, text, *options):
    project.clock_shift = 0
    project.run("forget", "--match", stdin=text)
    save(project, "new", "--since", "1d", *options)


def clone_with_a_decision(project):
    """Return a project whose journal has the word, and whose log does not."""
    project.run("decision", "add", "Bank with quince", "--why", "fees")
    clone = project.beside("clone").with_git()
    clone.run("init", "--host", "claude")
    shutil.copytree(project.store / "memory", clone.store / "memory", dirs_exist_ok=True)
    return clone


def merged_without(project, word, *options):
    """Return the merged report, after checking that an old one has the word and no merge does."""
    assert word in (project.home / "reports/old.json").read_text()
    command = ("audit", "--from", project.home / "reports", *options)
    for form in ("md", "html", "csv", "json"):
        assert word not in project.run(*command, "--format", form)
    return project.json(*command)["team"][0]


@pytest.mark.parametrize("patterns", [[], ["about it"]])
def test_second_erasure_from_one_event_holds(project, patterns):
    project.clock_shift = -3 * DAY
    project.prompt("call marmalade and tell quince about it")
    project.run("forget", "--match", stdin="marmalade")
    project.configure(f"redact_patterns = {json.dumps(patterns)}")
    save(project, "old")
    forget_and_save(project, "quince")
    merged_without(project, "quince")
    save(project, "whole")
    (prompt,) = merged_without(project, "quince")["unassigned"]
    assert prompt["text"].startswith("call [ERASED] and tell [ERASED] ")


def test_erased_path_and_branch_stay_erased_and_the_breach_is_still_shown(project, agent):
    project.clock_shift = -3 * DAY
    project.run("constraint", "add", "Frozen", "--path", "src")
    project.git("switch", "-qc", "quince-work")
    project.clock_shift = 0
    agent.prompt("write the letter")
    agent.write("src/quince.txt")
    agent.stop()
    save(project, "old")
    project.clock_shift = 3 * DAY
    project.git("switch", "-q", "main")
    project.run("forget", "--match", stdin="quince")
    save(project, "new", "--since", "1d")
    (constraint,) = merged_without(project, "quince")["overview"]["constraints"]
    assert (constraint["text"], constraint["breaches"][0]["path"]) == ("Frozen", "[ERASED]")


@pytest.fixture
def before_both(project):
    """Two blocked tasks and two constraints from before the old report, in which one each ends."""
    project.clock_shift = -20 * DAY
    for number, title in (("1", "Pay quince"), ("2", "Sue quince")):
        project.run("task", "add", title, "--start")
        project.run("task", "block", number, "--reason", "quince is broke", "--decides", "Ann")
        project.run("constraint", "add", f"Never {title}", "--why", "quince", "--path", "quince")
    project.clock_shift = -8 * DAY
    project.prompt("drop the suit")
    project.run("task", "drop", "2", "--reason", "settled")
    project.run("constraint", "lift", "C2")
    project.clock_shift = -7 * DAY
    save(project, "old", "--since", "7d")
    return project


@pytest.mark.parametrize("options", [(), ("--task", "1"), ("--branch", "main")])
def test_words_from_before_both_reports_come_from_the_later_or_are_left_out(before_both, options):
    forget_and_save(before_both, "quince", *options)
    overview = merged_without(before_both, "quince")["overview"]
    assert [(b["title"], b["reason"], b["decides"]) for b in overview["blockers"]] == [
        ("Pay [ERASED]", "[ERASED] is broke", "Ann"),
        ("[ERASED]", "[ERASED]", "[ERASED]"),
    ]
    assert [item["text"] for item in overview["constraints"]] == ["Never Pay [ERASED]", "[ERASED]"]


def test_erasure_of_something_else_leaves_earlier_words_alone(before_both):
    forget_and_save(before_both, "the suit")
    report = merged_without(before_both, "the suit")
    assert [task["title"] for task in report["tasks"]] == ["Pay quince", "Sue quince"]
    assert report["overview"]["constraints"][1]["text"] == "Never Sue quince"


def test_later_words_of_a_task_win_though_no_report_holds_the_erasure(before_both):
    before_both.clock_shift = -4 * DAY
    before_both.run("forget", "--match", stdin="Pay quince")
    before_both.clock_shift = 0
    save(before_both, "new", "--since", "1d")
    assert merged_without(before_both, "Pay quince")["tasks"][0]["title"] == "[ERASED]"


@pytest.mark.parametrize("prompt", ["write to quince", "write the letter"])
def test_work_of_a_turn_with_no_end_stays_erased(project, agent, prompt):
    project.clock_shift = -3 * DAY
    agent.prompt(prompt)
    agent.write("quince.txt")
    agent.shell("pytest -k quince", "1 failed", exit_code=1)
    save(project, "old")
    forget_and_save(project, "quince")
    (turn,) = merged_without(project, "quince")["turns"]
    assert (turn["files"], turn["checks"]) == (["[ERASED]"], ["[ERASED]: failed"])


@pytest.mark.parametrize(
    ("since", "shown"), [("1d", "[ERASED]"), ("2001-01-01", "Bank with [ERASED]")]
)
@pytest.mark.parametrize("prompt", ["ask quince", "ask the bank"])
def test_decision_that_is_only_in_the_journal_stays_erased(project, since, shown, prompt):
    clone = clone_with_a_decision(project)
    clone.prompt(prompt)
    save(clone, "old")
    clone.clock_shift = 5 * DAY
    clone.run("forget", "--match", stdin="quince")
    save(clone, "new", "--since", since)
    entries = merged_without(clone, "quince")["unassigned"]
    assert [entry["text"] for entry in entries if entry["kind"] == "decision"] == [shown]


def test_erasure_holds_against_a_later_report_of_a_copied_project(project):
    project.prompt("call quince")
    copy = project.beside("copy")
    shutil.copytree(project.root, copy.root, dirs_exist_ok=True)
    project.run("forget", "--match", stdin="quince")
    save(project, "new")
    copy.clock_shift = 60
    copy.prompt("go on in the copy")
    save(copy, "old")
    assert merged_without(project, "quince")["summary"]["prompts"] == 2


@pytest.mark.parametrize("options", [("--task", "1"), ("--session", "later")])
def test_filtered_report_of_the_whole_record_holds_the_erasure(project, options):
    project.prompt("call quince")
    save(project, "old")
    project.run("forget", "--match", stdin="quince")
    later = Agent(project, "later")
    later.prompt("something else")
    later.recover("task", "add", "Other work", "--start")
    save(project, "new", *options)
    merged_without(project, "quince")


@pytest.mark.parametrize("has_task", [True, False])
def test_erased_branch_stays_erased_on_its_commits(project, agent, has_task):
    project.clock_shift = 100
    project.git("switch", "-qc", "quince-work")
    agent.prompt("write the letter")
    if has_task:
        agent.recover("task", "add", "Letter", "--start")
    agent.write("letter.txt")
    project.clock_shift += 10
    project.commit("Add the letter")
    agent.stop()
    project.clock_shift += 10
    save(project, "old")
    project.clock_shift = 3 * DAY
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "quince-work")
    project.git("branch", "-D", "quince-work")
    project.run("forget", "--match", stdin="quince")
    save(project, "new", "--since", "1d")
    assert "Add the letter" in json.dumps(merged_without(project, "quince"))


def test_only_a_forget_that_changed_something_is_on_the_record(project):
    project.write(".recovery/memory/facts/db.md", "- The host is quince\n")
    for text in ("quince", "quince", "nowhere"):
        project.run("forget", "--match", stdin=text)
    assert [gap["detail"] for gap in project.json("audit")["gaps"]] == ["text outside the log"]
    project.assert_sound()


def test_killed_forget_of_a_journals_text_is_still_on_the_record(project):
    clone = clone_with_a_decision(project)
    clone.prompt("ask the bank")
    save(clone, "old")
    clone.clock_shift = 5 * DAY
    clone.patches = [
        "import os, recovery.workspace.forget as f; f.erase_from_store = lambda *_: os._exit(9)"
    ]
    assert clone.attempt("forget", "--match", stdin="quince").returncode == 9
    clone.patches = []
    save(clone, "new", "--since", "1d")
    merged_without(clone, "quince")


def test_forget_of_a_journals_text_is_on_every_worktrees_record(project):
    clone = clone_with_a_decision(project)
    clone.commit("Memory")
    side = clone.beside("side")
    clone.git("worktree", "add", "-q", side.root, "-b", "side")
    side.run("init", "--host", "claude")
    side.prompt("ask the bank")
    save(side, "old")
    clone.clock_shift = side.clock_shift = 5 * DAY
    clone.run("forget", "--match", stdin="quince")
    assert len(side.events("erasure")) == 1
    save(side, "new", "--since", "1d")
    merged_without(side, "quince")


def test_text_that_only_a_restore_point_held_leaves_no_erasure(project, agent):
    project.write("notes.txt", "quince\n")
    agent.prompt("tidy up")
    agent.stop()
    assert project.json("forget", "--match", stdin="quince")["files"]
    assert project.events("erasure") == []
