import codecs

import pytest

from recovery.store.layout import find_project
from recovery.workspace.transaction import read
from tests.support.project import context_of, made_up_key

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "colour codes": lambda text: text.replace("\n", "\x1b[0m\n\x1b[32m").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be, no mark": lambda text: text.encode("utf-16-be"),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_five_changes_in_any_saved_form_give_the_clean_board(project, save):
    project.run("task", "add", "Починить оплату")
    status = "PLANNING"
    for new in ("IN_PROGRESS", "BLOCKED", "IN_PROGRESS", "BLOCKED", "IN_PROGRESS"):
        text = project.board.read_text().replace(status, new)
        project.board.write_bytes(save(text + "  - blocked: ждём ключ\n" * (new == "BLOCKED")))
        assert project.hook("post-tool") == ""
        status = new
    expected = "# Current session tasks\n\n## Tasks\n- [IN_PROGRESS] 1 Починить оплату\n"
    assert project.board.read_bytes().decode().partition("\n---\n")[2] == expected


@pytest.mark.parametrize(
    ("mangle", "cause"),
    [
        (lambda text: (text + "- [ ] Новая задача\n").encode("cp1251"), "cp1251"),
        (
            lambda text: (
                text + "<<<<<<< HEAD\n- [x] 1 Pay\n=======\n- [ ] 1 Pay\n>>>>>>> b\n"
            ).encode(),
            "line 10 is a merge conflict",
        ),
        (lambda text: (text + "x" * 2_100_000).encode(), "over 2 MB"),
        (lambda text: (text + "x\n" * 30_000).encode(), "over 20,000 lines"),
    ],
)
def test_unreadable_board_is_copied_aside_and_prompts_are_still_logged(project, mangle, cause):
    project.run("task", "add", "Pay", "--start")
    clean = project.board.read_text()
    project.board.write_bytes(saved := mangle(clean))
    assert cause in context_of(project.prompt("hello"))
    assert [path.read_bytes() for path in project.store.glob("edits/*")] == [saved]
    assert (project.board.read_text(), project.archive(), project.prompts()) == (
        clean,
        "",
        ["hello"],
    )


@pytest.mark.parametrize("event", ["prompt-submit", "session-start"])
def test_task_completed_by_hand_is_archived_by_the_next_hook(project, event):
    project.run("task", "add", "Pay", "--start")
    project.edit_board("[IN_PROGRESS]", "[COMPLETED]")
    project.hook(event, prompt="next")
    assert "[COMPLETED] 1 Pay" in project.archive()
    assert "Pay" not in project.board.read_text()


def test_stale_board_does_not_reopen_a_completed_task(project):
    project.run("task", "add", "Pay", "--start")
    stale = project.board.read_text()
    project.run("task", "done", "1")
    for text in (stale, stale.partition("\n---\n")[2], stale.replace("IN_PROGRESS", "COMPLETED")):
        project.board.write_text(text)
        assert project.statuses() == {"1": "COMPLETED"}
    assert project.archive().count("] 1 Pay") == 1


def test_board_grown_by_hand_is_brought_back_under_the_limit(project):
    project.add_to_board("".join(f"- [ ] Step {n}\n" for n in range(300)))
    project.prompt("go")
    assert len(project.board.read_text().splitlines()) == 149
    assert len(project.json("task", "list")) == 300
    project.assert_sound()


def test_refusal_waits_for_an_event_that_reaches_the_agent(project):
    project.run("task", "add", "Pay")
    project.hook("session-start", host="kiro")
    project.edit_board("[PLANNING]", "[x]")
    assert project.hook("post-tool", host="kiro") == ""
    assert "[PLANNING] 1 Pay" in project.board.read_text()
    assert "line 9 was put back" in project.prompt("next", host="kiro")
    assert "put back" not in project.prompt("again", host="kiro")


def test_board_is_rewritten_only_when_its_content_changes(project):
    project.run("task", "add", "Pay", "--start")
    before = project.board.stat()
    project.hook("session-start")
    project.prompt("hello")
    project.hook("stop")
    project.run("run", "--", "true")
    project.run("task", "start", "1")
    after = project.board.stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_deleted_board_comes_back(project):
    project.run("task", "add", "Pay")
    project.board.unlink()
    project.prompt("hello")
    assert "1 Pay" in project.board.read_text()


def test_secret_typed_into_the_board_is_in_no_file(project):
    project.add_to_board(f"- [x] Rotate {made_up_key()}\n")
    assert project.tasks()["1"]["title"] == "Rotate [REDACTED:anthropic]"
    assert list(project.store.glob("edits/*"))
    assert project.files_holding(made_up_key()) == []


def test_edit_of_the_backlog_is_kept_when_it_is_overwritten(project):
    project.add_to_board("".join(f"- [ ] Step {n}\n" for n in range(160)))
    project.run("status")
    with (project.store / "BACKLOG.md").open("a") as backlog:
        backlog.write("my own words\n")
    assert "read-only" in project.attempt("task", "add", "More").stderr
    assert [path.parent.name for path in project.files_holding("my own words")] == ["edits"]


def test_a_bug_in_taking_in_an_edit_keeps_the_edit_and_stops_nothing(project, monkeypatch):
    project.add_to_board("- [ ] Typed by hand\n")
    monkeypatch.setattr("recovery.workspace.board_edit.parse_board", lambda _: 1 / 0)
    (message,) = read(find_project(str(project.root)).store()).messages
    assert "ZeroDivisionError" in message
    (kept,) = project.store.glob("edits/*")
    assert "Typed by hand" in kept.read_text()
    project.assert_sound()


def test_editor_that_opened_the_board_before_it_was_replaced_loses_nothing(project):
    with project.board.open("a") as editor:
        project.run("task", "add", "By command")
        editor.write("- [ ] By hand\n")
    for _ in range(2):
        assert [task["title"] for task in project.tasks().values()] == ["By command", "By hand"]


def test_formatter_changes_no_task_and_an_edit_beside_it_counts(project):
    project.run("goal", "Ship *it* __now__")
    project.run("constraint", "add", "Keep _x_", "--path", "src/**/*.py", "--path", "app/[id]/*")
    project.run("task", "add", "Fix __main__ and src/__init__.py", "--start")
    project.run("task", "note", "1", "--at", "src/__init__.py:8", "--next", "look")
    before = project.board.read_text().partition("# Current")[2]
    # As Prettier 3 writes them.
    for old, new in (
        ("*it* __now__", "_it_ **now**"),
        ("src/**/*.py, app/[id]/*", "src/**/_.py, app/[id]/_"),
        ("__main__ and src/__init__.py", "**main** and src/**init**.py"),
        ("src/__init__.py:8", "src/**init**.py:8"),
        ("## Tasks\n", "## Tasks\n\n"),
        ("next: look", "next: open lib/**init**.py"),
    ):
        project.edit_board(old, new)
    assert project.attempt("status").stderr == ""
    after = project.board.read_text().partition("# Current")[2]
    assert after == before.replace("next: look", "next: open lib/__init__.py")
