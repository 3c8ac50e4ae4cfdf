"""The events in the session files of Codex, Gemini CLI, Copilot CLI and OpenCode."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from recovery.core.observed import Answer, Command, Edit, Prompt, Todos, Usage
from recovery.hosts import host_named, transcripts_of
from recovery.hosts.opencode import database
from recovery.hosts.past_sessions import candidates
from recovery.hosts.transcripts import Reading, UnreadableSession, events_in, usage_between
from tests.support.project import PAYLOADS

HOSTS = ("codex", "gemini", "copilot", "opencode")
SAMPLES = PAYLOADS / "captured/transcripts"
SHOP = "/home/dev/shop"
WAITED = "Command touch started; sleep 30: unfinished"


@pytest.fixture
def root(project):
    return project.root.as_posix()


def home_of(host):
    return Path(host_named(host).session_folders(os.environ)[0])


def lay_out(sample, host, root):
    """Put a sample where its host keeps it."""
    source = SAMPLES / sample / host
    for path in filter(Path.is_file, source.rglob("*")):
        text = path.read_text("utf-8").replace(SHOP, root)
        target = home_of(host) / path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".sql":
            with closing(sqlite3.connect(target.with_suffix(".db"))) as made:
                made.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {text} COMMIT;")
        else:
            target.write_bytes(text.encode())


def sessions(host, root):
    found = [one for one in candidates(root, [host]) if one.actor(Reading(root))]
    return sorted(found, key=lambda one: one.file.path)


def events(host, root):
    return [seen for one in sessions(host, root) for seen in one.events(Reading(root))]


def line_for(seen):
    kind = type(seen).__name__
    match seen:
        case Command():
            return f"{kind} {seen.text}: {'unfinished' if seen.is_unfinished else seen.exit_code}"
        case Edit():
            return f"{kind} {Path(seen.path).name}"
        case Todos():
            return f"{kind} {', '.join(f'{todo.text} {todo.status}' for todo in seen.items)}"
        case Answer():
            return f"{kind} {seen.question} {seen.answer}"
        case Prompt(is_users=False):
            return f"Host's {seen.text}"
    return f"{kind} {getattr(seen, 'text', '')}".strip()


def told(found):
    lines = (line_for(seen) for seen in found if not isinstance(seen, Usage))
    return [line for line in lines if line != "AgentReply"]


def read(host, *rows):
    return told(transcripts_of(host).events(rows))


@pytest.mark.parametrize("host", HOSTS)
def test_killed_session_tells_its_work_and_the_command_that_was_cut_off(host, root):
    lay_out("killed", host, root)
    found = events(host, root)
    assert told(found) == [
        "Prompt ZQ1 add 20% tax to the cart",
        "Todos Add tax to total() in_progress, Make the test pass pending",
        "Edit cart.py",
        "Command python3 -m unittest -q: 1",
        "Command touch started; sleep 40: unfinished",
    ]
    edit, failed, _ = (seen for seen in found if isinstance(seen, Edit | Command))
    assert "* 1.1" in edit.new
    assert failed.output.startswith("=====")
    assert failed.output.strip().endswith("FAILED (failures=1)")
    assert edit.cwd == failed.cwd == root
    assert edit.moment < failed.moment


FIRST_TURN = ["Command echo sub: 0", "AgentReply done", "Answered"]
STOPPED = ["Prompt ZQ2 wait", WAITED, "Interrupted"]
STALLED = ["Prompt ZQ3 stall", "Interrupted"]
ERROR = '{"type": "error", "error": {"type": "rate_limit_error", "message": "Too many requests"}}'
# Each had a subagent, two interrupts and an error, and then took its last turn or two back.
TURNS = {
    "codex": [
        *("Command pwd; exit 2: 2", "Command sleep 1; echo late; exit 4: 4"),
        *("Command sleep 2: 0", "Edit b.txt", *FIRST_TURN, *STOPPED, *STALLED),
        *("Prompt ZQ4 fail", f"Failure {ERROR}"),
    ],
    "gemini": [
        *(*FIRST_TURN[1:], *STOPPED, *STALLED, "Prompt ZQ4 fail"),
        f"Failure API Error: {json.dumps(json.loads(ERROR), separators=(',', ':'))}",
    ],
    "copilot": [*FIRST_TURN, *STOPPED, "Prompt ZQ4 fail", "Failure 400 Too many requests"],
    # It was still trying the failed call again.
    "opencode": [*FIRST_TURN, *STOPPED, *STALLED, "Prompt ZQ4 fail"],
}


@pytest.mark.parametrize("host", HOSTS)
def test_each_turn_has_its_ending_and_one_that_was_taken_back_is_left_out(host, root):
    lay_out("turns", host, root)
    assert told(events(host, root)) == ["Prompt ZQ1 go", *TURNS[host]]
    assert len({one.actor(Reading(root)).key for one in sessions(host, root)}) == 1


@pytest.mark.parametrize("host", HOSTS)
def test_another_projects_session_is_not_this_ones(host, root):
    lay_out("turns", host, f"{root}-other")
    assert sessions(host, root) == []


@pytest.mark.parametrize(("host", "own", "all_calls"), [("codex", 8, 9), ("gemini", 4, 7)])
def test_tokens_include_those_in_a_subagents_file(host, own, all_calls, root):
    lay_out("turns", host, root)
    path = sessions(host, root)[0].file.path
    stretch = (host, str(path), 0, path.stat().st_size)
    assert usage_between(*stretch).input == 100 * own
    assert usage_between(*stretch, subagents_since=1).input == 100 * all_calls


@pytest.mark.parametrize(("host", "own"), [("copilot", 3), ("opencode", 2)])
def test_tokens_include_a_subagents_two_calls_among_the_sessions_rows(host, own, root):
    lay_out("turns", host, root)
    calls = [seen for seen in events(host, root) if isinstance(seen, Usage)]
    assert sum(call.input for call in calls) == 100 * (own + 2)


@pytest.mark.parametrize("host", HOSTS[:3])
def test_reading_may_begin_anywhere(host, root):
    lay_out("turns", host, root)
    one = sessions(host, root)[0]
    whole = told(one.events(Reading(root)))
    for start in range(1, one.file.path.stat().st_size, 397):
        part = told(events_in(one.transcripts, one.file, Reading(root), start))
        assert set(part) <= set(whole), start


def damaged(value):
    """Yield copies in which one value has another type."""
    yield from (None, 7, "", [[]], {"a": {}})
    if isinstance(value, dict):
        yield from (value | {key: other} for key in value for other in damaged(value[key]))
    elif isinstance(value, list) and value:
        yield from ([*value[:-1], other] for other in damaged(value[-1]))


@pytest.mark.parametrize("sample", ["killed", "turns"])
@pytest.mark.parametrize("host", HOSTS)
def test_row_of_an_odd_shape_is_passed_over(host, sample, root):
    lay_out(sample, host, root)
    one = sessions(host, root)[0]
    rows = list(one.transcripts.rows(one.file, Reading(root), 0, float("inf")))
    for place, row in enumerate(rows):
        for odd in (odd for odd in damaged(row) if isinstance(odd, dict)):
            one.transcripts.usage_in(odd)
            read(host, *rows[max(0, place - 2) : place], odd, *rows[place + 1 : place + 3])


def codex(form, **fields):
    return {"payload": {"type": form, **fields}}


def called(name, output, call_id="1", **arguments):
    return [
        codex("function_call", name=name, call_id=call_id, arguments=json.dumps(arguments)),
        codex("function_call_output", call_id=call_id, output=output),
    ]


def as_json(code):
    return json.dumps({"output": "out", "metadata": {"exit_code": code}})


PATCH = "*** Begin Patch\n*** Add File: a.py\n+a\n*** End Patch"
RUNNING = "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\nout"
EXITED = "Wall time: 1 seconds\nProcess exited with code 3\nOutput:\n"
SAID = codex("message", role="assistant", content=[{"text": "ok"}])
SHOWN = codex("agent_message", message="ok")
CHANGED = {"type": "FileChange", "status": "completed", "changes": {"/a.py": {"type": "add"}}}
QUESTIONS = [{"id": "q", "question": "Which?"}]
OLDER_CODEX = {
    "status in JSON": (
        called("shell", as_json(2), command=["bash", "-lc", "make"]),
        ["Command make: 2"],
    ),
    "no shell": (
        called("shell", as_json(0), command=["rg", "-c", "a b"]),
        ["Command rg -c 'a b': 0"],
    ),
    "status in text": (
        called("shell_command", "Exit code: 1\nWall time: 1 seconds\nOutput:\nx", command="make"),
        ["Command make: 1"],
    ),
    "status that the command printed": (
        called("exec_command", f"{EXITED}Exit code: 0\nOutput:\n", cmd="make"),
        ["Command make: 3"],
    ),
    "asked for more": (
        called("exec_command", RUNNING, cmd="make")
        + called("write_stdin", EXITED, "2", session_id=7),
        ["Command make: 3"],
    ),
    "left running": (
        [*called("exec_command", RUNNING, cmd="make"), codex("task_complete")],
        ["Command make: unfinished", "Answered"],
    ),
    "refused": (called("shell", "exec command rejected by user", command=["make"]), []),
    "patch in the shell": (
        called("shell", as_json(0), command=["apply_patch", PATCH]),
        ["Edit a.py"],
    ),
    "patch that failed": (
        called("apply_patch", "apply_patch verification failed", input=PATCH),
        [],
    ),
    "patch with no call": ([codex("item_completed", item=CHANGED)], ["Edit a.py"]),
    "plan that was refused": (called("update_plan", "not allowed", plan=[{"step": "a"}]), []),
    "question": (
        called("request_user_input", '{"answers":{"q":{"answers":["B"]}}}', questions=QUESTIONS),
        ["Answer Which? B"],
    ),
    "reply in two forms": ([SHOWN, SAID], ["AgentReply ok"]),
    "reply said twice": ([SHOWN, SAID, SHOWN, SAID], ["AgentReply ok"] * 2),
}


@pytest.mark.parametrize(("rows", "expected"), OLDER_CODEX.values(), ids=OLDER_CODEX)
def test_codex_rows_in_other_forms(rows, expected):
    assert read("codex", *rows) == expected


def test_codex_command_has_the_folder_that_it_ran_in():
    rows = [{"type": "turn_context", "payload": {"cwd": SHOP}}]
    rows += called("shell", as_json(0), command=["make"], workdir="src")
    (ran,) = transcripts_of("codex").events(rows)
    assert (Path(ran.cwd), ran.output) == (Path(SHOP, "src"), "out")


def test_gemini_words_before_a_call_are_said_once_and_end_no_turn():
    words = {"id": "1", "type": "gemini", "content": "Testing."}
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "make"}}
    result = [{"functionResponse": {"response": {"output": "Output: ok"}}}]
    begun = words | {"toolCalls": [call | {"status": "scheduled"}]}
    ended = words | {"toolCalls": [call | {"status": "success", "result": result}]}
    assert read("gemini", words, begun, ended, ended) == ["AgentReply Testing.", "Command make: 0"]


def test_copilot_todos_are_followed_from_query_to_query():
    rows = []
    for query in (
        "INSERT INTO todos (id, title) VALUES (1, 'a')",
        "UPDATE todos SET status='done'",
    ):
        start = {"toolCallId": "1", "toolName": "sql", "arguments": {"query": query}}
        rows.append({"type": "tool.execution_start", "data": start})
        rows.append({"type": "tool.execution_complete", "data": start | {"success": True}})
    assert read("copilot", *rows) == ["Todos a pending", "Todos a completed"]


def refused(error):
    state = {"status": "error", "input": {"command": "rm a"}, "error": error}
    return {"role": "assistant", "parts": [{"type": "tool", "tool": "bash", "state": state}]}


REFUSED = "The user rejected permission to use this specific tool call"
WORDS = [{"type": "text", "text": "go on"}]
OPENCODE_ROWS = [
    (refused(f"{REFUSED}."), ["Interrupted"]),
    (refused(f"{REFUSED} with the following feedback: keep it"), ["Rejection keep it"]),
    (
        {"role": "assistant", "error": {"name": "E", "data": {"statusCode": 401, "message": "No"}}},
        ["Failure API error 401: No"],
    ),
    ({"role": "assistant", "summary": True, "finish": "stop", "parts": WORDS}, []),
    ({"role": "user", "parts": [WORDS[0] | {"synthetic": True}]}, ["Host's go on"]),
]


@pytest.mark.parametrize(("row", "expected"), OPENCODE_ROWS)
def test_opencode_rows_in_other_forms(row, expected):
    assert read("opencode", row) == expected


@pytest.fixture
def live(root):
    """A connection like OpenCode's own, which has every row in the WAL."""
    home_of("opencode").mkdir(parents=True)
    script = (SAMPLES / "killed/opencode/opencode.sql").read_text("utf-8").replace(SHOP, root)
    with closing(sqlite3.connect(home_of("opencode") / "opencode.db")) as connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {script} COMMIT;")
        yield connection


@pytest.mark.skipif(os.name == "nt", reason="Windows locks an open database against reading")
@pytest.mark.parametrize("state", ["in use", "killed", "closed"])
def test_opencodes_files_keep_every_byte(state, live, project, tmp_path):
    folder, moved = home_of("opencode"), {}
    if state == "killed":
        folder = shutil.copytree(folder, tmp_path / "data/opencode")
        moved = {"XDG_DATA_HOME": str(folder.parent)}
    if state != "in use":
        live.close()
    # Closing a file drops this process's locks on it, so another process looks at the bytes.
    checksums = ["sh", "-c", 'cksum "$0"/*', str(folder)]
    before = project.execute(checksums).stdout
    assert before.count("\n") == (1 if state == "closed" else 3)
    assert project.execute(project.argv("import", "history"), env=moved).returncode == 0
    assert project.prompts() == ["ZQ1 add 20% tax to the cart"]
    assert project.execute(checksums).stdout == before


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("ALTER TABLE session RENAME directory TO folder", "no such column"),
        ("DROP TABLE part", "no such table"),
        ("PRAGMA locking_mode = EXCLUSIVE; DELETE FROM part", "locked"),
        ("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; DELETE FROM part", "locked"),
    ],
)
def test_opencodes_changed_or_locked_database_is_unreadable(script, reason, live, root):
    live.executescript(script)
    with pytest.raises(UnreadableSession, match=reason):
        events("opencode", root)


def test_opencodes_huge_session_keeps_its_prompts_and_its_end(root, monkeypatch):
    lay_out("killed", "opencode", root)
    monkeypatch.setattr(database, "_MOST_BYTES", 1000)
    assert told(events("opencode", root)) == [
        "Prompt ZQ1 add 20% tax to the cart",
        "Command python3 -m unittest -q: 1",
        "Command touch started; sleep 40: unfinished",
    ]


def test_claude_command_that_was_cut_off_keeps_its_folder():
    call = {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "pytest"}}
    rows = [
        {"type": "user", "cwd": "/shop", "message": {"content": "test the api"}},
        {"type": "assistant", "cwd": "/shop/api", "message": {"content": [call]}},
    ]
    *_, ran = transcripts_of("claude").events(rows)
    assert (ran.text, ran.is_unfinished, ran.cwd) == ("pytest", True, "/shop/api")
