import json
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from markdown_it import MarkdownIt

from tests.support.project import CHECKOUT, context_of, made_up_key, warning_of

LIGHT_MODULES = {
    *(
        "recovery",
        "__main__",
        "clock",
        "errors",
        "fields",
        "globs",
        "jsonio",
        "text",
        "time_limit",
        "quick_start",
    ),
    *("redact", "redact.labels", "redact.labelled", "redact.scan", "redact.shapes"),
    *("redact.values", "redact.calls", "redact.commands", "redact.nearby", "redact.tables"),
    *("core", "core.actor", "core.events", "core.schema", "hosts", "hosts.base", "hosts.claude"),
    *("store", "store.checkpoint", "store.faults", "store.files", "store.history"),
    *(
        "store.layout",
        "store.writer",
        "store.safe_event",
        "store.lock",
    ),
    *(
        "store.segments",
        "store.settings",
        "store.session_marks",
        "hook.find_store",
    ),
    *("hook.restore_points", "nested_repositories", "restore", "restore.home", "restore.limits"),
    *("restore.points", "restore.writes"),
    *("hook", "hook.main", "hook.record", "stdin", "hook.context"),
    *("hook.prompt_submit", "hook.pre_tool", "hook.post_tool"),
    *("core.prompts", "activity", "activity.stream", "hook.observe"),
    "windows_paths",
    "windows_timer",
}
OBSERVING_MODULES = {
    *(
        "core.observed",
        "activity.digest",
        "activity.rows",
        "hosts.tool_calls",
        "hosts.claude.tools",
        "store.long_text",
    ),
}
HEAVY_MODULES = {
    "click",
    "pydantic",
    "rich",
    "frontmatter",
    "subprocess",
    "dataclasses",
    "typing",
    "tomllib",
    "json",
    "hashlib",
    "re",
    "enum",
}
LIST_MODULES = (
    "import sys; before = set(sys.modules); from recovery.hook.main import run_hook; "
    "run_hook(sys.argv[1:]); print(*set(sys.modules) - before, file=sys.stderr)"
)


@pytest.mark.parametrize("event", ["prompt-submit", "pre-tool", "post-tool"])
def test_common_path_stays_light(project, event):
    project.run("constraint", "add", "Keep out", "--path", "vendor")
    project.hook("session-start")
    project.agent_write("src/first_edit.py")
    write = {"tool_name": "Write", "tool_input": {"file_path": "vendor/a.py"}}
    transcript = (
        "/home/dev/.claude/projects/-home-dev-shop-api/0199a213-81c0-7800-8aa1-bbab2a.jsonl"
    )
    payload = project.payload(prompt="hello", transcript_path=transcript, **write)
    done = project.execute([sys.executable, "-c", LIST_MODULES, "claude", event], stdin=payload)
    modules = set(done.stderr.split())
    ours = {name.removeprefix("recovery.") for name in modules if name.startswith("recovery")}
    assert f"hook.{event.replace('-', '_')}" in ours
    assert ours <= LIGHT_MODULES | (OBSERVING_MODULES if event == "post-tool" else set())
    assert sorted(modules & HEAVY_MODULES) == []
    assert warning_of(done.stdout) == ""
    assert project.prompts() == ["hello"] * (event == "prompt-submit")
    assert ("Keep out" in done.stdout) == (event == "pre-tool")


def test_prompt_is_synced_to_the_disk_before_the_host_is_answered(project):
    project.run("task", "add", "Something to be reminded of", "--start")
    project.hook("session-start")
    tracer = str(CHECKOUT / "tests/support/trace_writes.py")
    done = project.execute(
        [sys.executable, tracer, "hook", "claude", "prompt-submit"],
        stdin=project.payload(prompt="hello"),
    )
    calls, log = done.stderr.splitlines(), project.segment()
    wanted = [f"write {log}", f"fsync {log}", "write stdout"]
    assert [call for call in calls if call in wanted] == wanted


def test_prompt_is_kept_verbatim_and_cannot_pose_as_another_entry(project):
    project.run("task", "add", "Pay", "--start")
    texts = [
        "  ```\n## 2026-01-01T00:00:00+00:00 · claude · session x\n````\n~~~\n\n",
        "é\u2028😀\t<b>",
    ]
    for text in texts:
        project.prompt(text)
    tokens = MarkdownIt().parse(project.history())
    assert [token.content for token in tokens if token.type == "fence"] == [f"{t}\n" for t in texts]
    headings = [token.content for token in tokens if token.type == "inline"][1:]
    assert [heading.split(" · ")[1:4] for heading in headings] == [
        ["claude", "session s1", "task 1 was current"]
    ] * 2
    assert project.prompts() == texts
    project.assert_sound()


def test_first_prompt_of_an_unseen_session_gets_the_brief_and_later_ones_a_reminder(project):
    project.run("task", "add", "A long title " * 50, "--start")
    first = context_of(project.prompt("my first words"))
    assert "recover brief" in first
    assert "my first words" not in first
    reminder = context_of(project.prompt("more"))
    assert "current task 1" in reminder
    assert len(reminder) <= 300


def test_hosts_notification_is_never_the_users_last_request(project):
    project.prompt("fix the cart")
    project.prompt("<task-notification>\ndone</task-notification>")
    assert [event["data"]["origin"] for event in project.events("prompt")] == ["user", "host"]
    brief = project.json("resume")
    assert [p["text"] for p in brief["pending_prompts"] + brief["recent_prompts"]] == [
        "fix the cart"
    ] * 2


@pytest.mark.parametrize("is_briefed", [False, True])
def test_one_event_through_two_entries_counts_once_and_yes_twice_counts_twice(project, is_briefed):
    if is_briefed:
        project.hook("session-start")
    with ThreadPoolExecutor() as pool:
        for times in (1, 2):
            list(pool.map(lambda via: project.prompt("yes", via=via), ("project", "plugin")))
            assert project.prompts() == ["yes"] * times
    project.prompt("yes", via="project")
    assert project.prompts() == ["yes"] * 3


def test_cyrillic_survives_a_hostile_locale(project):
    hostile = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0", "LC_ALL": "C"}
    folder = project.write("папка/файл.py", "").parent
    project.run("task", "add", "Починить оплату", "--start", env=hostile)
    payload = json.dumps({"cwd": str(folder), "prompt": "проверь тесты"}, ensure_ascii=False)
    assert "Починить оплату" in project.raw_hook(
        "generic", "prompt-submit", payload, env=hostile, cwd=project.home
    )
    brief = project.run("resume", env=hostile)
    assert all(text in brief for text in ("Починить оплату", "проверь тесты", "папка/файл.py"))


def test_low_entropy_key_is_in_no_file(project):
    key = made_up_key()
    project.prompt(f"use {key}")
    project.prompt("as an id", session=key)
    project.run("task", "add", f"Rotate {key}", "--start")
    project.run("decision", "add", key, "--why", key)
    project.run("fact", "add", key, "--topic", "keys")
    project.run("run", "--", "echo", key)
    project.hook("stop", last_assistant_message="x" * 280 + f" {key}")
    for malformed in (f'{{"prompt": "line\\n{key}', f"not json\\n{key}"):
        assert warning_of(project.raw_hook("claude", "prompt-submit", malformed, f"--bogus={key}"))
    project.run("task", "done", "1")
    assert project.files_holding(key[:18]) == []
    assert (project.store / "faults.jsonl").exists()
    project.assert_sound()


def test_private_files_are_for_their_owner_and_never_stageable(project):
    project.prompt("hello")
    project.run("task", "add", "Pay", "--start")
    project.run("task", "done", "1")
    project.run("decision", "add", "Use X", "--why", "fast")
    (project.store / ".gitignore").unlink()
    project.prompt("again")
    shared = {
        ".recovery/config.toml",
        ".recovery/memory/.gitattributes",
        ".recovery/memory/decisions.jsonl",
    }
    assert set(project.git("ls-files", "--others", "--exclude-standard").split()) == shared
    for path in (*project.store.rglob("*"), *(project.root / ".git/recover").rglob("*")):
        if path.is_file() and str(path.relative_to(project.root)) not in shared:
            assert stat.S_IMODE(path.stat().st_mode) == 0o600, path
