"""Each host's tool calls and errors, through the hooks and matchers that `init` wired."""

import json
import re
import sys

import pytest

from recovery.hosts import HOST_NAMES
from recovery.install.commands import HOOK_COMMAND, hook_commands_in
from recovery.install.targets import all_targets
from tests.support.agent import observed
from tests.support.project import PAYLOADS
from tests.support.system import IS_WINDOWS

SESSION_KEYS = ("session_id", "sessionId", "conversation_id", "trajectory_id")
FAILURE = "FAILED tests/test_cart.py::test_total - assert 1 == 2"


class Host:
    def __init__(self, project, name):
        self.project, self.name, self.target = project, name, all_targets()[name]
        self.transcript = project.home / "transcript.jsonl"
        project.run("init", "--host", name)
        project.write("src/cart.py", "# cart\n\ntotal = 2\n")

    def sample(self, name, *replacements):
        text = next(PAYLOADS.glob(f"*/activity/{self.name}/{name}.json")).read_text()
        for old, new in (("/home/dev/shop", self.project.root.as_posix()), *replacements):
            text = text.replace(old, new)
        return json.loads(text)

    def send(self, name, *replacements, **changes):
        payload = self.sample(name, *replacements)
        payload |= {key: "s1" for key in SESSION_KEYS if key in payload}
        payload |= {
            k: str(self.transcript) for k in ("transcript_path", "transcriptPath") if k in payload
        }
        tool = payload.get("tool_name", payload.get("toolName"))
        (command,) = self._commands(name.split(".")[0], tool)
        stdin = json.dumps(payload | changes)
        if IS_WINDOWS:  # The shell there is the host's choice, so only the arguments are tried.
            done = self.project.attempt(*HOOK_COMMAND.search(command)[0].split()[1:], stdin=stdin)
        else:
            done = self.project.execute(["sh", "-c", command], stdin=stdin)
        assert "recover: Internal" not in done.stdout
        return done.stdout

    def hook(self, event, **fields):
        fields = (
            dict.fromkeys(SESSION_KEYS[1:], "s1")
            | {"transcript_path": str(self.transcript)}
            | fields
        )
        return self.project.hook(event, host=self.target.host.name, **fields)

    def prompt(self, text="add tax"):
        return self.hook("prompt-submit", prompt=text, tool_info={"user_prompt": text})

    def write_row(self, name, *replacements):
        with self.transcript.open("a") as file:
            file.write(json.dumps(self.sample(f"transcript.{name}", *replacements)) + "\n")

    def _commands(self, hook, tool):
        with open(self.target.files("local", str(self.project.root))[0].path) as file:
            hooks = json.load(file)["hooks"]
        entries = (
            hooks[hook] if isinstance(hooks, dict) else [h for h in hooks if h["trigger"] == hook]
        )
        for entry in entries:
            if entry.get("matcher", "*") == "*" or re.fullmatch(entry["matcher"], tool):
                yield next(hook_commands_in(entry))


@pytest.fixture
def host(repo):
    def start(name):
        started = Host(repo, name)
        started.prompt()
        return started

    return start


@pytest.mark.parametrize(
    ("name", "sample", "file", "line"),
    [
        ("claude", "PostToolUse.Edit", "src/cart.py", 1),
        ("claude", "PostToolUse.Write", "src/tax.py", None),
        ("codex", "PostToolUse.apply_patch.update", "src/cart.py", 3),
        ("codex", "PostToolUse.apply_patch.add", "src/tax.py", None),
        ("gemini", "AfterTool.replace", "src/cart.py", 1),
        ("gemini", "AfterTool.write_file", "src/tax.py", None),
        ("copilot", "postToolUse.edit", "src/cart.py", 3),
        ("copilot", "postToolUse.create", "src/tax.py", None),
        ("kiro", "PostToolUse.str_replace", "src/cart.py", 3),
        ("kiro", "PostToolUse.fs_write", "src/tax.py", None),
        ("kiro-cli-v2", "postToolUse.fs_write.str_replace", "src/cart.py", 3),
        ("cursor", "afterFileEdit", "src/cart.py", 3),
        ("windsurf", "post_write_code", "src/cart.py", 3),
    ],
)
def test_edit_is_observed_with_its_line_and_no_contents(repo, host, name, sample, file, line):
    host(name).send(sample)
    assert [(edit["file"], edit["line"]) for edit in observed(repo)[0]["edits"]] == [(file, line)]
    stored = "".join(path.read_text() for path in repo.store.glob("activity/*"))
    assert "total = " not in stored
    assert "rate = " not in stored


AS_A_TEST = (
    ("echo 1 failed; echo boom >&2; exit 3", "pytest -q"),
    ("echo 3 passed; echo warn >&2", "pytest -q"),
    ("1 failed", FAILURE),
)


@pytest.mark.parametrize(
    ("name", "sample", "outcome"),
    [
        ("claude", "PostToolUse.Bash", "passed"),
        ("claude", "PostToolUseFailure.Bash", "failed"),
        ("codex", "PostToolUse.Bash.failed", "failed"),
        ("gemini", "AfterTool.run_shell_command", "passed"),
        ("gemini", "AfterTool.run_shell_command.failed", "failed"),
        ("copilot", "postToolUse.bash", "passed"),
        ("copilot", "postToolUse.bash.failed", "failed"),
        ("kiro", "PostToolUse.execute_bash", "passed"),
        ("kiro", "PostToolUse.execute_bash.failed", "failed"),
        ("kiro-cli-v2", "postToolUse.shell", "passed"),
        ("kiro-cli-v2", "postToolUse.shell.failed", "failed"),
        ("cursor", "postToolUse.Shell", "passed"),
        ("cursor", "postToolUseFailure.Shell", "unknown"),
        ("windsurf", "post_run_command", "unknown"),
    ],
)
def test_test_run_is_observed_with_its_outcome(repo, host, name, sample, outcome):
    host(name).send(sample, *AS_A_TEST)
    (command,) = observed(repo)[0]["commands"]
    assert (command["command"], command["outcome"]) == ("pytest -q", outcome)
    brief = repo.run("resume", "--host", "kiro")
    assert ("test_cart.py::test_total" in brief) == (outcome == "failed")
    assert len(brief) < 3000


@pytest.mark.parametrize(("code", "outcome"), [(0, "passed"), (3, "failed"), (None, "unknown")])
def test_codex_exit_code_comes_from_its_transcript(repo, host, code, outcome):
    codex = host("codex")
    if code is not None:
        codex.write_row("CommandExecution.failed", ('"exit_code": 3', f'"exit_code": {code}'))
    codex.send("PostToolUse.Bash.failed", *AS_A_TEST, tool_response="quiet")
    assert observed(repo)[0]["commands"][0]["outcome"] == outcome


@pytest.mark.parametrize(
    ("name", "samples", "todos"),
    [
        ("claude", ["PostToolUse.TodoWrite"], [("Add tax", "in_progress")]),
        (
            "claude",
            ["PostToolUse.TaskCreate", "PostToolUse.TaskUpdate"],
            [("Add tax", "in_progress")],
        ),
        ("codex", ["PostToolUse.update_plan"], [("Add tax", "in_progress"), ("Test", "pending")]),
        ("gemini", ["AfterTool.write_todos"], [("Add tax", "in_progress")]),
        ("copilot", ["postToolUse.sql.todos"], [("Add tax", "in_progress")]),
        ("kiro-cli-v2", ["postToolUse.todo_list"], [("Add tax", "pending")]),
    ],
)
def test_todos_are_observed(repo, host, name, samples, todos):
    started = host(name)
    for sample in samples:
        started.send(sample)
    assert [(todo["text"], todo["status"]) for todo in observed(repo)[0]["todos"]] == todos


def test_copilots_sql_changes_its_todos_and_nothing_else(repo, host):
    copilot = host("copilot")
    for query in (
        "INSERT INTO todos (id, title) VALUES ('a', 'Add tax'), ('b', 'It''s; tested')",
        "UPDATE todos SET status = 'done' WHERE id IN ('a')",
        "ATTACH 'made.db' AS other; DELETE FROM todos",
        "not sql about todos",
    ):
        copilot.send("postToolUse.sql.todos", toolArgs={"query": query})
    assert observed(repo)[0]["todos"] == [
        {"text": "Add tax", "status": "completed"},
        {"text": "It's; tested", "status": "pending"},
    ]
    assert not (repo.root / "made.db").exists()


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("claude", "PostToolUse.AskUserQuestion"),
        ("codex", "PostToolUse.request_user_input"),
        ("gemini", "AfterTool.ask_user"),
        ("copilot", "postToolUse.ask_user"),
    ],
)
def test_question_is_observed_with_the_users_answer(repo, host, name, sample):
    host(name).send(sample)
    assert 'Asked "Which tax rate?", the user answered "5%"' in repo.run("resume")


def test_claudes_refusals_and_plan_are_observed_and_a_batch_doubles_no_command(repo, host):
    claude = host("claude")
    for sample in ("refused-with-feedback", "ExitPlanMode.rejected", "Bash.failed"):
        assert claude.send(f"PostToolBatch.{sample}") == ""
    claude.send("PostToolUse.ExitPlanMode")
    brief = repo.run("resume")
    assert 'refused Bash rm -r src, saying: "keep src, archive it instead"' in brief
    assert 'refused the plan, saying: "write the test first"' in brief
    assert 'Approved plan: "1. Add tax 2. Test it"' in brief
    assert observed(repo)[0]["commands"] == []


def test_copilots_reply_and_refusal_come_from_its_transcript(repo, host):
    copilot = host("copilot")
    copilot.write_row("permission.completed")
    copilot.write_row("assistant.message")
    copilot.hook("stop")
    (session,) = observed(repo)
    assert session["said"] == "The cart now totals 2."
    assert [answer["answer"] for answer in session["answers"]] == ["keep src, archive it instead"]


def test_replies_of_cursor_and_windsurf(repo, host):
    cursor = host("cursor")
    cursor.send("afterAgentResponse")
    cursor.hook("stop", status="completed")
    host("windsurf").send("post_cascade_response")
    assert [event["data"]["reply"] for event in repo.events("turn.ended")] == [
        "The cart now totals 2.",
        "Tax is added; rounding is still wrong.",
    ]


def test_geminis_words_in_mid_turn_come_from_its_transcript(repo, host):
    host("gemini").write_row("reply")
    assert observed(repo)[0]["said"] == "The cart now totals 2."


def test_codexs_words_in_mid_turn_come_from_its_transcript(repo, host):
    said = {"type": "message", "role": "assistant", "content": [{"text": "Now the rounding."}]}
    host("codex").transcript.write_text(json.dumps({"payload": said}) + "\n")
    assert observed(repo)[0]["said"] == "Now the rounding."


def test_kiros_next_session_hears_the_request_the_file_and_the_failing_test(repo, host):
    kiro = host("kiro")
    kiro.send("PostToolUse.str_replace")
    kiro.send("PostToolUse.execute_bash.failed", *AS_A_TEST)
    brief = repo.hook("prompt-submit", host="kiro", session="next", prompt="carry on")
    assert len(brief) < 3000
    for text in ("add tax", "src/cart.py:3", "test_total"):
        assert text in brief


def test_edit_that_failed_is_not_observed(repo, host):
    copilot = host("copilot")
    copilot.hook("tool-failed", **copilot.sample("postToolUseFailure.edit") | {"sessionId": "s1"})
    assert observed(repo)[0]["edits"] == []


@pytest.mark.parametrize(
    ("name", "sample", "cause"),
    [
        ("claude", "StopFailure.rate_limit", "rate limit: API Error"),
        ("copilot", "errorOccurred.rate_limit", "rate limit error: scripted failure"),
        ("gemini", "AfterAgent.api-error", "gave no reply"),
        ("cursor", "stop.error", "reported an error"),
        ("codex", None, "429 Too Many Requests"),
    ],
)
def test_turn_that_met_an_api_error_stays_unanswered_after_a_later_turn(
    repo, host, name, sample, cause
):
    started = host(name)
    if sample:
        started.send(sample)
    else:
        started.write_row("task_complete.rate_limit")
    (session,) = observed(repo)
    assert (session["ended"], session["said"]) == ("failed", None)
    assert cause in repo.run("resume")
    assert cause in repo.run("status")

    started.prompt("what time is it")
    started.hook("stop", last_assistant_message="Noon.", prompt_response="Noon.")
    brief = repo.json("resume")
    assert [prompt["turn"] for prompt in brief["pending_prompts"]] == ["answered", "failed"]
    assert re.search(rf'First request \(failed: .*{cause}.*\): "add tax"', repo.run("resume"))
    assert "still want the request that failed" in repo.run("resume")
    repo.run("audit", "-o", "../report.json")
    assert repo.json("verify", "../report.json")["ok"]
    assert repo.json("audit")["summary"]["gaps"] == {"turn that failed": 1}


def test_queued_prompts_are_both_answered(repo, host):
    codex = host("codex")
    codex.prompt("and shipping")
    codex.hook("stop")
    assert {prompt["turn"] for prompt in repo.json("resume")["pending_prompts"]} == {"answered"}


def test_error_that_copilot_gets_past_by_retrying_is_logged_once_and_ends_nothing(repo, host):
    copilot = host("copilot")
    for _ in range(3):
        copilot.send("errorOccurred.rate_limit")
    assert len(repo.events("turn.failed")) == 1
    copilot.send("postToolUse.edit")
    assert observed(repo)[0]["ended"] == "cut_off"
    assert repo.statuses() == {"1": "IN_PROGRESS"}
    copilot.hook("stop")
    assert repo.statuses() == {"1": "COMPLETED"}
    assert observed(repo)[0]["ended"] == "answered"
    assert repo.json("audit")["summary"]["gaps"] == {}


def test_copilots_subagent_is_not_the_user_and_its_work_is_the_parents(repo, host):
    copilot, child = host("copilot"), {"sessionId": "child", "parentAgentId": "s1"}
    copilot.send("userPromptSubmitted.subagent", **child)
    copilot.send("postToolUse.edit", **child)
    copilot.send("agentStop.subagent", **child)
    (session,) = observed(repo)
    assert (session["session"], session["request"], session["ended"]) == (
        "s1",
        "add tax",
        "cut_off",
    )
    assert len(session["edits"]) == 1


def test_copilots_plan_mode_preamble_is_not_logged(repo, host):
    host("copilot").send("userPromptSubmitted.plan-mode")
    assert repo.prompts()[-1] == "plan the tax"


def test_session_that_ends_three_times_at_once_ends_once(repo, host):
    gemini = host("gemini")
    for event in ("session-end",) * 3 + ("session-start", "session-end"):
        gemini.hook(event, reason="exit")
    assert len(repo.events("session.ended")) == 2


def test_early_kiro_builds_name_the_file_only_in_the_response(repo, host):
    host("kiro").send("PostToolUse.str_replace", tool_input={})
    assert [edit["file"] for edit in observed(repo)[0]["edits"]] == ["src/cart.py"]


@pytest.mark.parametrize(
    "so_far",
    [None, [], [("session.start", {})], [("hook.start", {"hookType": "postToolUse"})]],
    ids=["no file", "empty", "only its header", "in mid-turn"],
)
def test_copilots_reply_is_waited_for_when_its_transcript_lags(project, so_far):
    def rows(*pairs):
        return "".join(json.dumps({"type": kind, "data": data}) + "\n" for kind, data in pairs)

    path = project.home / "events.jsonl"
    if so_far is not None:
        path.write_text(rows(*so_far))
    late = rows(
        ("assistant.message", {"content": "Retried."}), ("hook.start", {"hookType": "agentStop"})
    )
    project.prompt("retry", host="copilot")
    # The rest arrives during the hook's first pause.
    project.patches = [
        f"import time; time.sleep = lambda _: open({str(path)!r}, 'a').write({late!r})"
    ]
    project.hook("stop", host="copilot", transcriptPath=str(path))
    project.patches = []
    assert project.events("turn.ended")[0]["data"]["reply"] == "Retried."


@pytest.mark.parametrize("name", ["events.jsonl", "no such folder/events.jsonl"])
def test_stop_does_not_wait_for_a_transcript_that_will_get_no_row_for_it(project, name):
    reply = {"type": "assistant.message", "data": {"content": "Retried."}}
    (project.home / "events.jsonl").write_text(json.dumps(reply) + "\n")
    project.prompt("retry", host="copilot")
    paused = project.home / "paused"
    # Only this module's pauses count, since waiting for git sleeps too.
    project.patches = [
        "import time, types; from recovery.hosts import transcripts; "
        "transcripts.time = types.SimpleNamespace("
        f"monotonic=time.monotonic, sleep=lambda _: open({str(paused)!r}, 'w'))"
    ]
    project.hook("stop", host="copilot", transcriptPath=str(project.home / name))
    project.patches = []
    assert (len(project.events("turn.ended")), paused.exists()) == (1, False)


@pytest.mark.parametrize("name", HOST_NAMES)
def test_reader_of_tool_calls_loads_no_slow_module(project, name):
    script = (
        "import sys; before = set(sys.modules); "
        f"import recovery.hosts.{name}.tools; print(*set(sys.modules) - before)"
    )
    loaded = set(project.execute([sys.executable, "-c", script]).stdout.split())
    assert f"recovery.hosts.{name}.tools" in loaded
    assert loaded & {"re", "json", "typing", "dataclasses", "sqlite3"} == set()
