"""Paths as Windows programs spell them, and text under a code page that is not UTF-8."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.support.agent import Agent, observed
from tests.support.project import Project, context_of
from tests.support.system import IS_WINDOWS

on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="needs Windows")
SPELLINGS = {
    "back-slashes": str,
    "slashes": lambda path: path.as_posix(),
    "upper case": lambda path: str(path).upper(),
    "lower case": lambda path: str(path).lower(),
    "extended": lambda path: f"\\\\?\\{path}",
    "from a URL": lambda path: f"/{path.as_posix()}",
    "Git Bash": lambda path: f"/{path.drive[0].lower()}{path.as_posix()[2:]}",
}
each_spelling = pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
FILE = "Web App/Cart.py"


@pytest.fixture
def shop(tmp_path):
    made = Project(tmp_path / "My Shop", tmp_path / "home")
    made.write(FILE, "total = 1\n" * 5)
    made.run("init", "--host", "claude")
    made.run("task", "add", "Pay", "--start")
    return made


def is_denied(project, path, **fields):
    output = project.hook("pre-tool", tool_name="Edit", tool_input={"file_path": path}, **fields)
    return '"deny"' in output


@on_windows
@each_spelling
def test_hook_finds_the_store_and_guards_a_file_however_both_are_spelled(shop, spell):
    shop.run("constraint", "add", "Leave it", "--path", FILE)
    cwd = spell(shop.root / "Web App")
    shop.raw_hook("claude", "prompt-submit", shop.payload(cwd=cwd, prompt="hi"), cwd=shop.home)
    assert shop.prompts() == ["hi"]
    assert is_denied(shop, spell(shop.root / FILE))
    assert is_denied(shop, "..\\web app\\cart.py", cwd=cwd)
    assert is_denied(shop, spell(shop.store / "history/a.md"))
    assert not is_denied(shop, spell(shop.root / "Web App/Other.py"), cwd=cwd)
    assert not is_denied(shop, "Q:\\My Shop\\Web App\\Cart.py")


@on_windows
@each_spelling
def test_constraint_and_place_given_in_full_are_kept_from_the_top(shop, spell):
    path = spell(shop.root / FILE)
    assert shop.json("constraint", "add", "Leave it", "--path", path)["paths"] == [FILE]
    shop.run("task", "note", "1", "--at", f"{path}:3")
    assert f"{FILE}:3" in shop.board.read_text()


@on_windows
@pytest.mark.parametrize("pattern", ["Web App\\*.py", ".\\web app\\CART.py", "WEB APP\\", "**\\c*"])
@pytest.mark.parametrize("is_by_hand", [False, True])
def test_constraint_with_back_slashes_holds(shop, pattern, is_by_hand):
    if is_by_hand:
        shop.run("constraint", "add", "Another")
        shop.edit_board("## Tasks", f"- Leave it [paths: {pattern}]\n\n## Tasks")
    else:
        shop.run("constraint", "add", "Leave it", "--path", pattern)
    assert is_denied(shop, FILE)
    assert not is_denied(shop, "lib/pay.py")
    shop.assert_sound()


@on_windows
@pytest.mark.parametrize("place", ["web app\\cart.py:3", ".\\Web App\\Cart.py(3)", "{url}#L3"])
def test_place_is_kept_with_slashes_and_in_the_files_own_case(shop, place):
    url = f"file:///{(shop.root / FILE).as_posix()}"
    assert shop.attempt("task", "note", "1", "--at", place.format(url=url)).stderr == ""
    assert f"{FILE}:3" in shop.board.read_text()


@on_windows
@each_spelling
def test_edited_file_is_listed_once_and_a_check_is_this_projects(shop, spell):
    agent = Agent(shop)
    agent.prompt("go")
    agent.write(FILE)
    agent.tool("Write", {"file_path": spell(shop.root / FILE), "content": "new\n"})
    agent.shell(f"cd '{spell(shop.root)}' && pytest", "1 passed")
    (story,) = observed(shop)
    assert [edit["file"] for edit in story["edits"]] == [FILE]
    assert [command["check"] for command in story["commands"]] == ["pytest"]


@on_windows
def test_history_is_found_under_another_letter_case(shop):
    cwd = str(shop.root).lower()
    path = shop.home / ".claude/projects" / re.sub("[^a-z0-9]", "-", cwd) / "s1.jsonl"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"type": "user", "message": {"content": "add tax"}, "cwd": cwd}))
    shop.run("import", "history")
    assert shop.prompts() == ["add tax"]


@pytest.mark.parametrize("code_page", ["cp437", "cp1251"])
def test_output_and_files_are_utf8_with_line_feeds_under_any_code_page(shop, code_page):
    def recover(*words, stdin=""):
        done = shop.execute(shop.argv(*words), stdin=stdin, env={"PYTHONIOENCODING": code_page})
        return done.stdout + done.stderr

    text = "Счёт 税 é 😀"
    payload = json.dumps({"session_id": "s1", "prompt": f"{text}\n\x1a."}, ensure_ascii=False)
    outputs = [
        recover("goal", text),
        context_of(recover("hook", "claude", "prompt-submit", stdin=payload)),
        recover("decision", "add", text, "--why", text) + recover("decision", "list"),
        recover("resume", "--json"),
        recover("audit", "--format", "md"),
        recover("task", "start", text),
    ]
    assert [text in output and "\r" not in output for output in outputs] == [True] * len(outputs)
    recover("handoff", "-o", "handoff.md")
    assert shop.prompts() == [f"{text}\n\x1a."]
    assert {shop.board, shop.segment(), shop.root / "handoff.md"} <= set(shop.files_holding(text))
    assert shop.files_holding("\r\n") == []


def test_home_config_and_data_folders_are_the_tests_own(folder):
    program = (
        "import os, platformdirs as p; "
        "print(os.path.expanduser('~'), p.user_data_dir(), p.user_config_dir(), sep='\\n')"
    )
    places = folder.execute([sys.executable, "-c", program]).stdout.splitlines()
    assert [Path(place).is_relative_to(folder.home) for place in places] == [True] * 3
