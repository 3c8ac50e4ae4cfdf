"""What a release stored opens whole in every later one. The samples are in tests/formats/."""

import json
import shutil

import pytest

from recovery.activity.stream import read_rows
from recovery.core.actor import Actor
from recovery.core.events import FORMAT
from recovery.store.layout import find_project
from tests.support.project import CHECKOUT
from tests.support.system import GIT_PROGRAM, require


@pytest.fixture(params=range(1, FORMAT + 1))
def saved(request):
    return CHECKOUT / f"tests/formats/{request.param}"


def holds(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def test_store_opens_whole_and_can_be_carried_on(saved, folder):
    shutil.copytree(saved / "store", folder.store)
    expected = json.loads((saved / "expected.json").read_text())
    assert folder.json("verify", "--head", expected["head"])["ok"]
    assert folder.prompts() == expected["prompts"]
    for command, rows in expected["lists"].items():
        assert holds(folder.json(*command.split()), rows), command
    assert "at src/pay.py:88: handle the timeout branch" in folder.run("resume")
    assert folder.json("verify")["head"] == expected["head"]

    folder.prompt("carry on")
    assert folder.json("task", "add", "Later")["id"] == "8"
    folder.assert_sound()


def test_report_still_verifies(saved, folder):
    assert folder.json("verify", saved / "report.json")["ok"]


def test_handoff_still_imports(saved, project):
    assert project.json("import", "handoff", saved / "handoff.md")["changed_ids"] == {}
    brief = project.json("resume")
    assert (brief["next"]["task"], brief["next"]["line"]) == ("3", 88)
    assert [item["paths"] for item in brief["constraints"]] == [["src/hash.py"]]
    assert [task["id"] for task in brief["blockers"]] == ["4"]


def test_released_report_with_every_phrase_still_verifies_and_a_changed_one_does_not(folder):
    report = CHECKOUT / "tests/formats/1-every-phrase/report.json"
    assert folder.json("verify", report)["ok"]
    forged = folder.write("forged.json", report.read_text().replace("exit 1 after", "exit 0 after"))
    assert "does not follow from its events" in folder.refused("verify", forged)


def test_restore_points_still_open(project):
    require(GIT_PROGRAM)
    shutil.copytree(CHECKOUT / "tests/formats/points-1", project.root / ".git/recover/points")
    assert [point["files"] for point in project.json("restore", "--list")] == [
        [],
        ["notes.txt", "src/pay.py"],
        [],
    ]
    project.run("restore", "notes.txt", "src/pay.py", "--from", "2")
    assert (project.root / "notes.txt").read_bytes() == b"one\r\ntwo\n"
    assert (project.root / "src/pay.py").read_bytes() == b"retry()\n"


def test_activity_rows_still_open(project):
    (project.store / "activity").mkdir()
    shutil.copy(CHECKOUT / "tests/formats/activity-1/claude.s1.jsonl", project.store / "activity")
    rows = read_rows(find_project(str(project.root)).store(), Actor("claude", "s1"))
    assert [(row.kind, row.path or row.text, row.line, row.outcome) for row in rows] == [
        ("edit", "src/pay.py", 89, ""),
        ("command", "pytest -q", 0, "failed"),
        ("end", "Done.", 0, ""),
    ]


def test_report_of_format_2_still_verifies_and_merges_with_one_of_format_1(folder):
    reports = [CHECKOUT / f"tests/formats/{name}/report.json" for name in ("report-2", "1")]
    assert folder.json("verify", reports[0])["ok"]
    page = folder.json("audit", "--from", reports[0], "--from", reports[1])
    assert [part["summary"]["completed"] for part in page["team"]] == [3, 1]
