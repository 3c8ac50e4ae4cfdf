"""A session that ran with no hooks is recovered from its host's own file."""

import json
import os
import time

import pytest

from tests.support.agent import Agent, observed
from tests.support.claude_file import ClaudeFile
from tests.support.project import made_up_key

REQUEST = "Make failed payments retry"
FAILURE = "FAILED tests/test_pay.py::test_retry - assert 1 == 2\n1 failed in 0.2s"


def crashed(project, **options):
    file = ClaudeFile(project, **options).prompt(REQUEST).edit("src/pay.py", 88)
    file.tool("TodoWrite", {"todos": [{"content": "Back off", "status": "pending"}]})
    return file.shell("pytest -q", FAILURE, 1).call("Bash", {"command": "make deploy"})


@pytest.mark.parametrize("days_ago", [0, 40])
def test_resume_needs_no_init_and_writes_nothing(repo, days_ago):
    file = crashed(repo, days_ago=days_ago)
    os.utime(file.path, (file.moment, file.moment))
    before = repo.snapshot(repo.root.parent)
    brief = repo.run("resume")
    for text in (REQUEST, "src/pay.py:88", "test_retry", "Back off", "make deploy"):
        assert text in brief
    assert "claude --resume past" in brief and "recover show" not in brief
    assert brief.splitlines()[-1].endswith("recover init")
    assert observed(repo)[0]["ended"] == "cut_off"
    assert repo.snapshot(repo.root.parent) == before


def test_it_works_without_git(folder):
    crashed(folder)
    assert REQUEST in folder.run("resume")
    assert list(folder.root.iterdir()) == []


def test_brief_from_a_hosts_file_is_redacted(repo):
    file = ClaudeFile(repo).prompt(f"Use {made_up_key()} for <private>Quillfeather</private>")
    file.reply(f"I used {made_up_key()} for Quillfeather.")
    brief = repo.run("resume", "--json")
    assert made_up_key() not in brief and "Quillfeather" not in brief


def test_another_projects_session_is_never_shown(repo):
    crashed(repo, cwd=repo.beside("shop-other").with_git().root)
    assert "no agent's own files have a session there" in repo.refused("resume")


@pytest.mark.parametrize("damage", ['{"type": "assist', '{"type": [7], "message": 3}\n', "\0\n"])
def test_damaged_row_costs_only_that_row(repo, damage):
    crashed(repo).append(damage)
    done = repo.attempt("resume")
    assert "test_retry" in done.stdout
    assert ("Skipped 1 unreadable line" in done.stderr) == ("[7]" not in damage)


def test_request_is_found_far_back_in_a_long_file(repo):
    file = ClaudeFile(repo).prompt(REQUEST)
    for _ in range(30):
        file.tool("Read", {"file_path": "big.txt"}, "x" * 400_000)
    file.shell("pytest -q", FAILURE, 1)
    brief = repo.run("resume")
    assert REQUEST in brief and "test_retry" in brief


@pytest.mark.parametrize(
    ("last_row", "ended"),
    [
        (lambda file: file.reply("Done."), "answered"),
        (lambda file: file.row("assistant", "Done, in an older version."), "answered"),
        (lambda file: file.row("assistant", "Now the tests:"), "cut_off"),
        (
            lambda file: file.row("assistant", "API Error 429", {"isApiErrorMessage": True}),
            "failed",
        ),
        (lambda file: file.prompt("[Request interrupted by user]"), "interrupted"),
    ],
)
def test_ending_is_read_from_the_file(repo, last_row, ended):
    last_row(ClaudeFile(repo).prompt(REQUEST).edit("src/pay.py"))
    assert observed(repo)[0]["ended"] == ended


def test_agent_that_asks_at_its_start_is_told_of_the_session_before(repo):
    crashed(repo)
    ClaudeFile(repo, "asker").prompt("run recover resume")
    brief = repo.as_agent("resume", session="asker")
    assert "test_retry" in brief and "run recover resume" not in brief


def test_continue_needs_no_init_and_wires_nothing(repo):
    crashed(repo)
    before = repo.snapshot()
    assert "say: run recover resume, and continue" in repo.run("continue", "windsurf")
    assert repo.snapshot() == before


def test_first_hooked_session_is_briefed_on_it_until_later_work_is_done(project, agent):
    crashed(project)
    assert "test_retry" in agent.start()
    assert project.prompts() == []
    agent.prompt("Fix the footer")
    agent.write("footer.html")
    agent.stop()
    assert REQUEST not in Agent(project, "s2").start()


@pytest.mark.parametrize(
    "keep_out",
    [
        lambda project: project.run("dismiss"),
        lambda project: project.run("dismiss", "past"),
        lambda project: project.configure("activity_days = 0"),
        lambda project: project.prompt("x", session="past", env={"RECOVER_DISABLE": "1"}),
        lambda project: (
            project.run("import", "history"),
            project.run("forget", "--match", stdin=REQUEST),
        ),
    ],
    ids=["dismiss all", "dismiss it", "no activity", "turned off", "erased"],
)
def test_what_the_user_keeps_out_is_not_read(project, keep_out):
    crashed(project)
    keep_out(project)
    assert REQUEST not in project.run("resume", "--json")


def test_import_brings_turns_checks_and_tasks_once(project):
    old = ClaudeFile(project, "old", days_ago=20).prompt("Please add a cart").edit("src/cart.py")
    old.shell("pytest -q", "3 passed in 0.1s").reply("The cart is in.")
    old.prompt("Now salt the hashes").edit("src/hash.py")
    crashed(project)
    assert project.json("import", "history")["added"] == 3

    tasks = {task["title"]: task for task in project.tasks().values()}
    assert {title: task["status"] for title, task in tasks.items()} == {
        "Add a cart": "COMPLETED",
        "Salt the hashes": "DROPPED",
        REQUEST: "IN_PROGRESS",
        "Back off": "PLANNING",
    }
    assert "evidence: unverified (pytest -q: passed, reported; 3 passed)" in project.archive()
    day = time.strftime("%Y_%m_%d", time.localtime(old.moment))
    assert "The cart is in." in next(project.store.glob(f"archive/{day}*")).read_text()
    first = project.json("audit")["turns"][0]
    assert (first["ended"], first["files"], first["model"]) == ("answered", ["src/cart.py"], "m-1")
    logged = project.segment().read_bytes()
    assert project.json("import", "history")["added"] == 0
    assert project.segment().read_bytes() == logged
    project.assert_sound()


def test_imported_task_is_finished_by_the_next_session_and_its_pass_verifies_nothing(
    project, agent
):
    ClaudeFile(project).prompt(REQUEST).edit("src/pay.py").shell("pytest", "3 passed in 0.1s")
    project.write("src/pay.py", "retries = 3\n")
    project.run("import", "history")
    agent.start()
    agent.prompt("continue")
    agent.write("src/retry.py")
    agent.stop()
    (task,) = project.tasks().values()
    assert (task["status"], task["evidence"]) == ("COMPLETED", "unverified")


def test_import_leaves_the_live_board_and_sessions_alone(project, agent):
    project.run("task", "add", "Refunds", "--start")
    agent.prompt("What is left?")
    for number in range(25):
        file = ClaudeFile(project, f"old{number}", days_ago=30 - number)
        file.prompt("continue").edit(f"src/f{number}.py").reply("Done.")
        os.utime(file.path, (file.moment, file.moment))
    project.run("import", "history")
    assert project.statuses().pop("1") == "IN_PROGRESS" and len(project.statuses()) == 26
    assert observed(project)[0]["request"] == "What is left?"
    assert project.json("task", "done", "1")["proof"]["files"] == []


def test_session_that_grew_since_its_import_adds_only_its_new_turns(project):
    file = ClaudeFile(project).prompt("Add a cart").edit("src/cart.py").reply("Done.")
    project.run("import", "history")
    file.prompt("Add tax").edit("src/tax.py").reply("Done.")
    project.run("import", "history")
    assert [turn["files"] for turn in project.json("audit")["turns"]] == [
        ["src/cart.py"],
        ["src/tax.py"],
    ]


def test_prompts_that_outlive_their_transcript_are_imported(project):
    ClaudeFile(project, "kept").prompt("in both places")
    paste = {"1": {"contentHash": "ab12"}}
    rows = [
        {"display": "in both places", "sessionId": "kept"},
        {"display": "see [Pasted text #1 +2 lines]", "sessionId": "gone", "pastedContents": paste},
        {"display": "/clear", "sessionId": "gone"},
        {"display": "theirs", "sessionId": "other", "project": str(project.home)},
    ]
    known = {"project": str(project.root), "timestamp": 1_700_000_000_000}
    home = project.home / ".claude"
    (home / "history.jsonl").write_text("".join(json.dumps(known | row) + "\n" for row in rows))
    (home / "paste-cache").mkdir()
    (home / "paste-cache/ab12.txt").write_bytes(b"a\nb")
    project.run("import", "history")
    assert sorted(project.prompts()) == ["in both places", "see a\nb"]


@pytest.mark.parametrize(
    "text",
    [
        "Check whether the deploy finished",
        "<ci-monitor-event>A check failed.</ci-monitor-event>",
        "[SYSTEM NOTIFICATION - NOT USER INPUT]\nA job ended.",
        "The app was quit while you were working. Please continue from where you left off.",
    ],
)
def test_what_a_schedule_or_the_app_sends_is_not_the_users(project, agent, text):
    agent.prompt("Watch the deploy")
    agent.stop(session_crons=[{"prompt": "Check whether the deploy finished"}])
    agent.prompt(text)
    assert [event["data"]["origin"] for event in project.events("prompt")] == ["user", "host"]


def test_tokens_of_subagents_and_of_a_failed_turn_are_counted(project):
    file = ClaudeFile(project, "s1").append("")
    hook = {"transcript_path": str(file.path)}
    subagent = ClaudeFile(project, "agent-a")
    subagent.path = file.path.with_suffix("") / "subagents/agent-a.jsonl"
    subagent.path.parent.mkdir(parents=True)
    subagent.reply("Of an earlier turn.")
    project.prompt("Research it", **hook)
    subagent.moment = time.time()
    subagent.reply("Found it.")
    file.reply("Done.")
    project.hook("stop", **hook)
    project.clock_shift = 5
    project.prompt("Build it", **hook)
    file.reply("Starting.")
    project.hook("turn-failed", hook_event_name="StopFailure", error="rate_limit", **hook)
    assert [turn["tokens"]["input"] for turn in project.json("audit")["turns"]] == [200, 100]


def test_forgetting_an_imported_prompt_takes_its_turn(project):
    file = ClaudeFile(project).prompt("Who is Quillfeather?").reply("Quillfeather is a client.")
    file.prompt("Add tax").reply("Tax is in.")
    project.run("import", "history")
    project.run("forget", str(project.events("prompt")[0]["seq"]))
    assert "Tax is in." in project.run("audit")
    assert "Quillfeather" not in project.run("audit") + project.run("resume", "--json")


@pytest.mark.parametrize("is_copied", [False, True])
def test_session_that_goes_on_in_a_second_file_is_told_once_and_whole(repo, is_copied):
    first = ClaudeFile(repo).prompt(REQUEST).edit("src/pay.py").reply("Done.")
    os.utime(first.path, (first.moment, first.moment))
    second = ClaudeFile(repo, cwd=repo.root / "src")
    second.moment, second.rows = first.moment, first.rows
    second.append(first.path.read_text() * is_copied).prompt("Now log each try")
    (session,) = observed(repo)
    assert session["request"] == "Now log each try"
    assert [request["text"] for request in session["earlier_requests"]] == [REQUEST]


@pytest.mark.parametrize("skipped_as", ["imported", "dismissed", "far back"])
def test_text_that_a_skipped_prompt_hid_stays_hidden(project, skipped_as):
    file = ClaudeFile(project).prompt("Bill <private>Quillfeather</private>").reply("Billed.")
    if skipped_as == "far back":
        for _ in range(6):
            file.prompt("Read on").tool("Read", {"file_path": "big.txt"}, "x" * 900_000)
    else:
        project.run(*{"imported": ("import", "history"), "dismissed": ("dismiss",)}[skipped_as])
    file.moment = time.time()
    file.prompt("Add tax").edit("src/tax.py").reply("Quillfeather has tax now.")
    assert "[REDACTED:repeated] has tax now" in project.run("resume")
    project.run("import", "history")
    assert project.files_holding("Quillfeather") == [file.path]


def test_import_keeps_lasting_rules_and_none_of_the_work_that_was_rewound(project):
    file = ClaudeFile(project).row("user", "Add a cart. Never push to main.", {"parentUuid": None})
    file.edit("src/cart.py").reply("Done.")
    file.row("user", "Rewrite it. Always use Redux.", {"parentUuid": "a"}).edit("src/redux.py")
    file.row("user", "What is left?", {"parentUuid": "a"}).reply("Nothing.")
    assert project.json("import", "history")["added"] == 3
    assert [task["title"] for task in project.tasks().values()] == ["Add a cart"]
    assert [rule["text"] for rule in project.json("resume")["standing"]] == ["Never push to main."]


def test_words_after_a_notification_are_the_agents_last(repo):
    file = ClaudeFile(repo).prompt(REQUEST).reply("A subagent is on it.")
    file.prompt("<task-notification><task-id>a1</task-id></task-notification>")
    file.row(
        "assistant", [{"type": "text", "text": "It found two callers."}], stop_reason="tool_use"
    )
    assert "It found two callers." in repo.run("resume")
