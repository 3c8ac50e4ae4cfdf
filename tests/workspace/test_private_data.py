"""Under the default settings, what the user hid or erased is in no record, view or export."""

import json
import shutil

import pytest

from recovery.redact.repeats import digests_of, hide_repeats
from tests.support.agent import Agent
from tests.support.project import warning_of

NAME, PASSWORD = "Marguerite " + "Okonkwo", "Harbor_Fox" + "4821!"
MARK = "[REDACTED:repeated]"
EXPORTS = [
    *(("audit", "--format", name) for name in ("md", "html", "json", "csv")),
    ("audit", "--format", "otlp", "--with-prompts"),
    ("audit", "--summary"),
    ("handoff",),
]
VIEWS = [
    ("resume",),
    ("resume", "--json"),
    ("status",),
    ("log", "--json"),
    ("task", "list", "--all", "--json"),
    ("show", "1"),
    ("search", "invoice"),
    ("commit-msg",),
    ("projects",),
]


def records_holding(project, text):
    """Of recover's files. Restore points are exact copies of the user's own files."""
    ours = (project.store, project.root / ".git/recover")
    return [
        path
        for path in project.files_holding(text)
        if any(top in path.parents for top in ours) and "points" not in path.parts
    ]


def test_hidden_text_stays_hidden_in_every_kind_of_event(project, agent):
    both = f"{NAME} with {PASSWORD}"
    agent.start()
    agent.prompt(f"Fix the invoice of <private>{NAME}</private>. The db password is {PASSWORD}")
    agent.tool("ExitPlanMode", {}, {"plan": f"# Bill {both}\n1. Look up {both}"})
    agent.tool("TodoWrite", {"todos": [{"content": f"Look up {both}", "status": "pending"}]})
    agent.tool("AskUserQuestion", {}, {"answers": {f"Is it {both}?": f"yes, {both}"}})
    agent.write("invoices/marguerite_okonkwo.txt")
    agent.shell(f"./lookup.sh '{NAME}' -p{PASSWORD}", f"no row for {both}", exit_code=1)
    agent.shell(f"pytest -k '{NAME}'", f"FAILED t.py::test_a - {both}\n1 failed in 1s", 1)
    agent.really(
        f"git switch -qc okonkwo/marguerite-okonkwo && git commit -qm '{both}' --allow-empty"
    )
    agent.recover("decision", "add", f"Bill {both}", "--why", both)
    agent.recover("task", "note", "--next", f"write to {both}")
    agent.recover("run", "--", "echo", both)
    project.add_to_board(f"\n## Notes\n- Ask {both}\n")
    agent.prompt(f"<task-notification>{both}</task-notification>")
    agent.hook("turn-failed", hook_event_name="StopFailure", error_details=both)
    agent.prompt(f"Again for {both}")
    agent.stop(f"I billed **{NAME.upper()}**, using `{PASSWORD}`. Shall I tell {both}?")
    agent.prompt("yes")
    agent.write("src/mail.py")
    agent.say(f"Mailing {both}")

    shown = {"the next brief": Agent(project, "s2").start()}
    shown |= {command: project.run(*command) for command in (*VIEWS, *EXPORTS)}
    for hidden in ("Marguerite", "marguerite", "MARGUERITE", "Fox4821"):
        assert records_holding(project, hidden) == []
        assert [where for where, text in shown.items() if hidden in text] == []
    assert MARK in project.board.read_text()
    project.assert_sound()


@pytest.mark.parametrize(
    ("secret", "text", "expected"),
    [
        (PASSWORD, f"mysql -p{PASSWORD} shop", f"mysql -p{MARK} shop"),
        (NAME, "for marguerite\n  okonkwo, today", f"for {MARK}, today"),
        (NAME, "Marguerite is a name", "Marguerite is a name"),
        ("admin", "the admin page of the administrator", f"the {MARK} page of the administrator"),
        ("password", "[REDACTED:password] x", "[REDACTED:password] x"),
        ("I earn 91000 a year. I live at 4 Elm Road.", "You: i live at 4 Elm Road", f"You: {MARK}"),
        ("Straße 12", "at STRASSE 12 now", f"at {MARK} now"),
        ("王小明的工资", "这是王小明的工资单", f"这是{MARK}单"),
    ],
)
def test_repeat_is_known_by_its_letters_and_digits(secret, text, expected):
    assert hide_repeats(text, digests_of(secret, "0" * 16)) == expected


def test_second_mention_in_the_same_prompt_is_hidden_and_another_sessions_is_not(project):
    project.prompt(f"The db password is {PASSWORD} so type {PASSWORD} there")
    project.prompt(f"<private>{NAME}</private>")
    project.prompt(f"Thank {NAME} in the credits", session="s2")
    assert records_holding(project, "Fox4821") == []
    assert project.prompts()[-1] == f"Thank {NAME} in the credits"


def test_digests_go_a_month_after_their_session(project):
    project.prompt(f"<private>{NAME}</private>")
    assert len(list(project.root.glob(".git/recover/sessions/*"))) == 1
    project.clock_shift = 31 * 86_400
    project.hook("session-start", session="s2")
    assert list(project.root.glob(".git/recover/sessions/*")) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n\n"])
def test_forget_takes_each_line_of_its_input(project, line_end):
    project.prompt("deploy alderwombat here")
    project.prompt("and birchnarwhal there, or x1")
    said = project.run(
        "forget", "--match", stdin=line_end.join(["alderwombat", "birchnarwhal", "x1"])
    )
    assert project.prompts() == ["deploy [ERASED] here", "and [ERASED] there, or x1"]
    assert "Too short to erase on their own" in said


@pytest.mark.parametrize("is_answered", [True, False])
def test_forgetting_a_prompt_takes_its_whole_turn_and_no_other(project, agent, is_answered):
    agent.prompt("Add a cart")
    agent.stop("The cart is in.")
    agent.prompt("Draft my letter to Quillfeather")
    agent.tool("TodoWrite", {"todos": [{"content": "Name Quillfeather", "status": "pending"}]})
    agent.write("letter.txt")
    agent.shell("pytest -k Quillfeather", "1 failed in 1s", exit_code=1)
    agent.recover("note", "add", "Letters go in the top folder")
    if is_answered:
        agent.stop("Here is the letter to Quillfeather. Send it to Quillfeather?")
        agent.prompt("Now add tax")
        agent.stop("Tax is in.")
    said = project.run("forget", project.events("prompt")[1]["seq"])
    assert records_holding(project, "Quillfeather") == []
    assert "Quillfeather" not in project.run("resume", "--json")
    assert f"stays: events {project.events('item.added')[0]['seq']}." in said
    log = project.run("log", "--json")
    assert "The cart is in." in log and ("Tax is in." in log) == is_answered
    project.assert_sound()


def test_backup_that_is_put_back_does_not_bring_erased_activity_back(project, agent):
    agent.prompt("Log in to staging")
    agent.shell("./login hunterzebra", "refused", exit_code=1)
    shutil.copytree(project.store, backup := project.home / "backup")
    project.run("forget", "--match", stdin="hunterzebra")
    shutil.rmtree(project.store)
    shutil.move(backup, project.store)
    assert "hunterzebra" not in Agent(project, "s2").start()
    assert project.files_holding("hunterzebra") == []


def test_forget_names_a_followed_file_whose_next_tick_brings_nothing_back(project, agent):
    name, spec = "specs/keys/tasks.md", "- [{}] Rotate hunterzebra\n- [ ] Tell the team\n"
    agent.prompt("Plan it")
    agent.write(name, spec.format(" "))
    assert f"{name} still has the text" in project.run("forget", "--match", stdin="hunterzebra")
    agent.write(name, spec.format("x"))
    assert project.statuses() == {"1": "COMPLETED", "2": "PLANNING"}
    assert records_holding(project, "hunterzebra") == []


def test_session_that_was_turned_off_is_never_imported(project):
    folder = (
        project.home
        / ".claude/projects"
        / "".join(letter if letter.isalnum() else "-" for letter in str(project.root))
    )
    folder.mkdir(parents=True)
    for session in ("off", "on"):
        row = {"type": "user", "cwd": str(project.root), "sessionId": session, "uuid": session}
        row |= {
            "message": {"content": f"said while {session}"},
            "timestamp": "2026-01-05T10:00:00Z",
        }
        (folder / f"{session}.jsonl").write_text(json.dumps(row) + "\n")
    project.prompt("said while off", session="off", env={"RECOVER_DISABLE": "1"})
    project.run("import", "history")
    assert project.prompts() == ["said while on"]


def test_next_hook_after_git_clean_puts_everything_back(project, agent):
    project.configure("brief_chars = 3000")
    project.run("constraint", "add", "Leave the hash", "--path", "src/hash.py")
    agent.prompt("Make payments retry")
    agent.edit("src/pay.py", "line 1\n", "retry\n")
    agent.shell("pytest", "FAILED t.py::test_retry\n1 failed in 1s", exit_code=1)
    wiring = project.root / ".claude/settings.local.json"
    events = json.loads(wiring.read_text())["hooks"].keys()
    project.git("clean", "-fdxq")
    assert not project.store.exists() and not wiring.exists()

    answer = agent.hook("pre-tool", tool_name="Write", tool_input={"file_path": "src/hash.py"})
    assert "deny" in answer
    assert ".recovery/, .claude/settings.local.json had been deleted" in warning_of(answer)
    assert json.loads(wiring.read_text())["hooks"].keys() == events
    assert (project.store / "config.toml").read_text() == "brief_chars = 3000"
    assert "test_retry" in project.run("resume")
    project.assert_sound()


@pytest.mark.parametrize(
    "command",
    [
        ("audit", "--summary"),
        ("audit", "--summary", "--format", "json"),
        ("audit", "--task", "1", "--json"),
        ("audit", "--branch", "main"),
        ("handoff",),
    ],
)
def test_narrow_export_counts_a_session_that_only_talked(project, agent, command):
    project.run("task", "add", "Retry payments", "--start")
    chat = Agent(project, "chat")
    chat.prompt("Write to Bramblewick. Never mention Bramblewick's offer.")
    chat.stop("Here it is. Should I tell Bramblewick your salary?")
    agent.prompt("Add retries")
    agent.write("src/retry.py")
    text = project.run(*command)
    assert "Retry payments" in text and "Bramblewick" not in text
    assert "1 session that only talked" in text or "json" in " ".join(command)
    assert "Bramblewick" in project.run("audit")
    assert "Bramblewick" in project.run("audit", "--session", "chat", "--summary")


@pytest.mark.parametrize("command", EXPORTS)
def test_export_writes_the_home_folder_as_a_tilde(project, agent, command):
    agent.prompt(f"Copy the rules from {project.home}/notes/rules.md")
    agent.write("src/rules.py")
    agent.shell(f"pytest -c {project.home}/pytest.ini", "1 failed in 1s", exit_code=1)
    agent.stop(f"I read file://{project.home}/notes/rules.md")
    agent.prompt(f"Now those in {project.home}/notes/more.md")
    agent.write("src/more.py")
    text = project.run(*command)
    assert str(project.home) not in text and "~" in text
    assert str(project.home) in project.history()


@pytest.mark.parametrize(
    ("pattern", "command", "breached"),
    [
        (".env", "echo MODE=test > .env", ".env"),
        (".env", "rm .env", ".env"),
        ("private", "echo new > private/keys/b", "private/keys/b"),
        (".env", "cat .env", None),
        ("src", "mkdir src/__pycache__ && echo x > src/__pycache__/pay.pyc", None),
    ],
)
def test_constrained_path_is_watched_though_git_ignores_it(
    project, agent, pattern, command, breached
):
    project.write(".gitignore", ".env\nprivate/\n__pycache__/\n")
    project.write(".env", "MODE=live\n")
    project.write("private/keys/a", "old")
    project.commit("Ignore")
    project.run("constraint", "add", "Leave it", "--path", pattern)
    agent.prompt("Set up the tests")
    agent.really(command)
    told, summary = warning_of(agent.hook("stop")), project.run("audit", "--summary")
    if breached:
        assert f"{breached} changed in this turn despite constraint C1" in told
        assert f"Rules broken\n- **Leave it**: {breached} changed" in summary
    else:
        assert (told, "No breach seen" in summary) == ("", True)


@pytest.mark.parametrize("value", ["!!bool maybe", "!!timestamp soon", "[!!int '']"])
def test_tag_in_a_handoffs_front_matter_is_passed_over(project, value):
    mate = project.beside("mate").with_git()
    mate.run("init", "--host", "claude")
    mate.run("task", "add", "Refunds")
    project.write("h.md", mate.run("handoff").replace("\n---\n", f"\nx: {value}\n---\n", 1))
    project.run("import", "handoff", "h.md")
    assert project.statuses() == {"1": "PLANNING"}
