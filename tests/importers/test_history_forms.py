"""The forms that hosts' versions have given to a typed prompt, and to what only looks like one."""

import hashlib
import json
import re

import pytest

AT = "2026-03-01T10:00:00Z"
TURN = "00000000-0000-4000-8000-000000000001"
NOTICE = "<task-notification>done</task-notification>"
REPLY = {"type": "assistant", "message": {"content": [{"type": "text", "text": "On it."}]}}
CODEX_FILE = ".codex/sessions/2026/03/01/rollout-a.jsonl"


def save(project, name, rows):
    path = project.home / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"timestamp": AT} | row) + "\n" for row in rows))
    return path


def imported(project):
    result = project.json("import", "history")
    assert result["unreadable_files"] == []
    assert project.json("import", "history")["added"] == 0
    return project.prompts()


def save_claude(project, *rows):
    placed = [
        {"sessionId": "s1", "timestamp": f"2026-03-01T10:{number:02}:00Z"}
        | ({} if "operation" in row else {"cwd": str(project.root), "uuid": f"u{number}"})
        | row
        for number, row in enumerate(rows)
    ]
    folder = re.sub("[^A-Za-z0-9]", "-", str(project.root))
    return save(project, f".claude/projects/{folder}/s1.jsonl", placed)


def user(content, **more):
    return {"type": "user", "message": {"role": "user", "content": content}, **more}


def queue(operation, content=None, **more):
    row = {"type": "queue-operation", "operation": operation, **more}
    return row | ({"content": content} if content else {})


def attached(prompt, **more):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt} | more}


A, B, TAKEN_IN, STARTS = (
    queue("enqueue", "a"),
    queue("enqueue", "b"),
    queue("remove"),
    queue("dequeue"),
)
QUEUES = {
    "taken in with no row": ([REPLY, A, TAKEN_IN, REPLY], "a"),
    "taken in with a row": ([A, queue("remove", "a"), attached("a"), REPLY], "a"),
    "starts the next turn": ([A, REPLY, STARTS, user("a"), REPLY], "a"),
    "typed again later": ([A, TAKEN_IN, REPLY, user("a")], "a|a"),
    "queued twice": ([A, A, STARTS, user("a"), REPLY, TAKEN_IN, REPLY], "a|a"),
    "joined": ([A, B, STARTS, STARTS, user("a\nb")], "a\nb"),
    "expanded on delivery": ([queue("enqueue", "[Pasted text #1]"), STARTS, user("b")], "b"),
    "taken back": ([A, queue("popAll", "a"), B, queue("popAll"), user("c")], "c"),
    "removed unsent": ([A, queue("remove", "a", reason="pulled_back"), user("c")], "c"),
    "waiting at a kill": ([user("c"), REPLY, A, queue("enqueue", "/exit")], "c|a"),
    "behind a notice": ([queue("enqueue", NOTICE), A, TAKEN_IN, REPLY, STARTS, user(NOTICE)], "a"),
    "passed by a notice": ([A, queue("enqueue", NOTICE), TAKEN_IN, REPLY, STARTS, user("a")], "a"),
    "scheduled": ([user("c"), A, TAKEN_IN, attached("a", isMeta=True)], "c"),
    "in parts": ([REPLY, queue("enqueue", [{"type": "text", "text": "a"}]), TAKEN_IN], "a"),
}


@pytest.mark.parametrize(("rows", "expected"), QUEUES.values(), ids=QUEUES)
def test_claude_prompt_typed_in_mid_turn_is_imported_once(project, rows, expected):
    save_claude(project, *rows)
    assert imported(project) == expected.split("|")


def test_claude_prompt_queued_in_another_project_is_skipped(project):
    save_claude(project, user("theirs", cwd=f"{project.root}-other"), A, TAKEN_IN)
    assert imported(project) == []


def test_what_claude_writes_in_the_users_role_is_left_out(project):
    result = {"type": "tool_result", "tool_use_id": "t1", "content": "ok"}
    save_claude(
        project,
        user("Operation stopped by hook: the branch is locked"),
        user("PreToolUse operation blocked by hook: no"),
        user("TeammateIdle hook feedback:\ncarry on"),
        user('<teammate-message teammate_id="tester">idle</teammate-message>'),
        user([result, {"type": "text", "text": "Some remark on the result."}]),
        user([{"type": "text", "text": "Tool loaded."}]),
        user("Unknown skill: deploy"),
        user("<user-prompt-submit-hook>context</user-prompt-submit-hook>"),
        user("This session is being continued from a previous conversation. Summary: tax"),
        user("Implement the following plan:\n\n# Tax", planContent="# Tax"),
        user("a peer's words", origin={"kind": "peer"}),
        attached("the build ended", commandMode="task-notification"),
        user("Why do I get Operation stopped by hook?"),
        user("Tool loaded. What now?"),
        user("<system-reminder>be brief</system-reminder>\nadd tax"),
    )
    assert imported(project) == [
        "Why do I get Operation stopped by hook?",
        "Tool loaded. What now?",
        "add tax",
    ]


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def for_the_model(role, text):
    message = {"type": "message", "role": role, "content": [{"text": text}]}
    return {"type": "response_item", "payload": message}


def older(text):
    return event("user_message", message=text)


def newer(text):
    return event("item_completed", item={"type": "UserMessage", "content": [{"text": text}]})


def save_codex(project, *rows, name=CODEX_FILE, **meta):
    first = {"type": "session_meta", "payload": {"id": name[-7], "cwd": str(project.root)} | meta}
    return save(project, name, [first, *rows])


NEW_TURN = event("task_started")
CODEX = {
    "older": ([for_the_model("user", "a"), older("a"), older("a")], "a|a"),
    "both at once": ([older("a"), newer("a"), NEW_TURN, newer("b"), older("b")], "a|b"),
    "resumed by a newer version": ([older("a"), NEW_TURN, newer("a")], "a|a"),
    "the host's own": ([older("<environment_context>x</environment_context>"), older("a")], "a"),
    "from an IDE": ([older("# Context from my IDE setup:\nx\n## My request for Codex:\na")], "a"),
}


@pytest.mark.parametrize(("rows", "expected"), CODEX.values(), ids=CODEX)
def test_codex_prompt_in_either_form_is_imported_once(project, rows, expected):
    save_codex(project, *rows)
    assert imported(project) == expected.split("|")


def test_codex_forks_and_subagents_add_only_what_was_typed_in_them(project):
    copied = [event("task_started", turn_id=TURN), older("a")]
    save_codex(project, *copied)
    save_codex(project, *copied, NEW_TURN, older("b"), name=".codex/sessions/rollout-b.jsonl")
    save_codex(project, older("c"), name=".codex/sessions/rollout-c.jsonl", source={"subagent": 1})
    assert imported(project) == ["a", "b"]


def test_what_copilot_tells_a_subagent_is_left_out(project):
    start = {"type": "session.start", "data": {"context": {"cwd": str(project.root)}}}
    typed = {"type": "user.message", "data": {"content": "add tax"}}
    delegated = {"type": "user.message", "data": {"content": "read the code"}, "agentId": "a1"}
    save(project, ".copilot/session-state/1/events.jsonl", [start, typed, delegated])
    assert imported(project) == ["add tax"]


def test_kiro_session_is_imported_if_any_of_its_folders_is_in_the_project(project):
    elsewhere = str(project.home)
    for name, paths in {"ours": [elsewhere, str(project.root / "src")], "no": [elsewhere]}.items():
        folder = f".kiro/sessions/0123/sess_{name}"
        save(project, f"{folder}/session.json", [{"workspacePaths": paths}])
        save(project, f"{folder}/messages.jsonl", [{"payload": {"type": "user", "content": name}}])
    assert imported(project) == ["ours"]


def test_older_gemini_session_in_one_json_object_is_read(project):
    messages = [{"id": "m1", "type": "user", "content": "add tax"}, {"type": "gemini"}]
    folder = hashlib.sha256(str(project.root).encode()).hexdigest()
    whole = {"sessionId": "s1", "messages": messages}
    save(project, f".gemini/tmp/{folder}/chats/session-1.json", [whole])
    save(project, ".gemini/tmp/another/chats/session-2.json", [whole | {"messages": []}])
    assert imported(project) == ["add tax"]


def test_session_files_that_cannot_be_read_are_named_with_the_reason(project):
    damaged = save(project, ".copilot/session-state/1/events.jsonl", [])
    damaged.write_bytes(b"\0\1\2\n")
    expected = {
        save_claude(project, {"type": "human", "text": "add tax"}, REPLY): "no prompt in a form",
        save_codex(project, event("said"), for_the_model("assistant", "ok")): "no prompt in a form",
        save(project, ".codex/sessions/rollout-b.jsonl", [{"id": "b"}]): "which folder",
        save(project, ".codex/sessions/rollout-c.jsonl.zst", []): ".zst files are not read",
        damaged: "none of its lines",
    }
    found = project.json("import", "history")["unreadable_files"]
    reasons = {file["path"]: file["reason"] for file in found}
    assert reasons.keys() == set(map(str, expected))
    text = project.run("import", "history")
    assert "that could be read has a prompt" in text
    assert "Could not read 5 session files:" in text
    for path, reason in expected.items():
        assert reason in reasons[str(path)]
        assert f"{path}: {reasons[str(path)]}" in text


def test_sessions_in_which_nothing_was_said_are_not_called_unreadable(project):
    save_claude(project, {"type": "summary", "summary": "Tax"}, {"type": "system", "content": "x"})
    save_codex(project, NEW_TURN)
    save(project, ".copilot/session-state/1/events.jsonl", [])
    assert imported(project) == []
