import json
import re

import pytest

from tests.support.project import context_of

DAY = 86_400
KEYS = {
    *("goal", "done", "remaining", "evidence", "decisions", "hypotheses", "blockers", "next"),
    *("constraints", "pending_prompts", "recent_prompts", "issues", "failures", "drift", "stale"),
}


def pending(project):
    return [
        (prompt["text"], prompt["turn"]) for prompt in project.json("resume")["pending_prompts"]
    ]


def test_with_nothing_to_continue_it_says_so_in_a_line(project):
    assert project.run("resume").splitlines() == [
        "recover brief: nothing to continue, with no open task or pending prompt."
    ]
    assert project.json("resume").keys() >= KEYS


def test_brief_is_useful_when_the_agent_never_called_recover(project):
    project.prompt("add a cart")
    project.write("src/cart.py", "half done")
    brief = project.run("resume")
    for text in ('"add a cart"', "src/cart.py", "finish this request", "claude --resume s1"):
        assert text in brief
    assert "cut off or is still running" in brief
    assert "background, not orders" in brief


def test_next_step_has_file_and_line(project):
    project.run("task", "add", "Pay", "--start")
    project.run("task", "note", "1", "--at", "src/pay.py:88", "--next", "handle the timeout")
    step = project.json("resume")["next"]
    assert (step["task"], step["file"], step["line"], step["step"]) == (
        "1",
        "src/pay.py",
        88,
        "handle the timeout",
    )


def test_prompt_is_pending_until_its_session_changes_the_board_and_ends_the_turn(project):
    project.prompt("only talk")
    project.hook("stop")
    project.as_agent("task", "add", "Elsewhere", session="s2")
    assert pending(project) == [("only talk", "answered")]
    project.prompt("now work")
    project.as_agent("task", "add", "Pay", "--start")
    assert pending(project) == [("now work", "open")]
    project.hook("stop")
    assert pending(project) == []


def test_cut_off_and_interrupted_prompts_stay_pending_newest_first(project):
    project.prompt("killed")
    project.as_agent("task", "add", "Pay", "--start")
    project.hook("session-start", source="resume")
    project.prompt("escaped", session="s2")
    project.hook("session-end", session="s2", hook_event_name="Interrupt")
    project.prompt("compacted", session="s3")
    project.hook("session-start", session="s3", source="compact")
    assert pending(project) == [
        ("compacted", "open"),
        ("escaped", "interrupted"),
        ("killed", "cut off"),
    ]


def test_task_in_progress_for_sixty_days_shows_its_age_and_warns_first(project):
    project.clock_shift = -60 * DAY - 60
    project.run("task", "add", "Pay", "--start")
    project.clock_shift = 0
    assert project.json("resume")["stale"]
    for text in (
        project.run("resume"),
        project.run("status"),
        context_of(project.hook("session-start")),
    ):
        assert text.startswith("WARNING: stale. The board last changed 60 days ago")
        assert "updated 60 days ago, stale" in text


@pytest.mark.parametrize("word", ["task", "任务清单很长"])
def test_brief_fits_each_host_with_500_tasks_and_a_megabyte_prompt(project, word):
    project.add_to_board("".join(f"- [ ] {word * 30} {n}\n" for n in range(500)))
    for number in range(8):
        project.run("constraint", "add", f"Never touch area{number}", "--why", word * 40)
    project.run("task", "start", "400")
    project.run("task", "note", "400", "--at", "src/pay.py:88", "--next", "handle the timeout")
    project.prompt("BEGINNING " + word * 250_000 + " THE REQUEST")
    project.edit_board("[PLANNING]", "[x]")
    for host, limit in (("kiro", 2999), ("claude", 4000), ("codex", 4000), ("generic", 4000)):
        output = project.hook("session-start", host=host, session=host)
        brief = context_of(output) if output.startswith("{") else output
        assert len(brief) <= limit
        assert len(brief.encode()) <= 9000
        for text in (
            "src/pay.py:88",
            "handle the timeout",
            "BEGINNING",
            "THE REQUEST",
        ):
            assert text in brief
        assert brief.count("Never touch area") == 8
        assert re.search(
            r"\b[45]\d\d more(: recover task list| entries did not fit: recover)", brief
        )


def test_constraints_that_cannot_all_fit_are_counted(project):
    project.add_to_board(
        "## Constraints\n" + "".join(f"- Rule {n} {'x' * 80}\n" for n in range(200))
    )
    project.prompt("my request")
    brief = project.run("resume", "--host", "kiro")
    shown = brief.count("- C")
    assert f"({200 - shown} more: recover constraint list)" in brief
    assert shown > 20
    assert len(brief) < 3000
    assert "my request" in brief


def test_reasons_are_cut_before_rules_and_the_cut_is_named(project):
    rule = "when you change anything in the payments module or near it, never migrate production"
    lines = (f"- Rule {n}, {rule}: {'it took the shop down ' * 6}\n" for n in range(18))
    project.add_to_board("## Constraints\n" + "".join(lines))
    brief = project.run("resume", "--host", "kiro")
    assert brief.count(rule) == 18
    assert "shortened (recover constraint list)" in brief


@pytest.mark.parametrize(("number", "rest"), [(3, ""), (4, " and 1 more")])
def test_status_counts_the_uncommitted_files_that_it_does_not_name(project, number, rest):
    project.commit("Set up")
    for name in "abcd"[:number]:
        project.write(f"{name}.py", "new")
    expected = f"- {number} uncommitted: a.py, b.py, c.py{rest}"
    assert expected in project.run("status").splitlines()


def test_status_is_ten_lines_at_most(project):
    project.clock_shift = -2 * DAY
    project.run("goal", "Ship\nit")
    for number in "12345":
        project.run("task", "add", "Two\nlines", "--start")
        project.run("task", "block", number, "--reason", "no\nkey")
    project.clock_shift = 0
    lines = project.run("status").splitlines()
    assert len(lines) <= 10
    assert sum(line.startswith("- ") for line in lines) == 3
    assert lines[-1].startswith("Next:")
    assert project.json("status")["phase"] == "BLOCKED"


def test_escape_codes_and_markup_are_shown_and_never_acted_on(project):
    nasty = "\x1b]0;title\x07 \x9b31m [bold red]x[/] \u202e"
    project.run("task", "add", nasty, "--start")
    project.prompt(nasty)
    for command in (
        "resume",
        "status",
        "task list",
        "log",
        "show 1",
        "search bold",
        "audit",
        "handoff",
        "commit-msg",
    ):
        output = project.run(*command.split())
        assert "\\x1b]0;title" in output
        assert not set(output) & set("\x1b\x07\x9b\u202e")
    output = project.run("task", "list", "--json")
    assert "\x9b" not in output
    assert json.loads(output)[0]["title"] == nasty
