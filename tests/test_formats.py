"""What a release stored opens whole in every later one. The samples are in tests/formats/."""

import json
import re
import shutil
import time

import pytest

from recovery.activity.stream import read_rows
from recovery.core.actor import Actor
from recovery.core.events import FORMAT
from recovery.store.layout import find_project
from tests.support.points import killed_at_rename, points_home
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


def test_older_report_verifies_by_its_events_alone_and_says_so(folder):
    report = CHECKOUT / "tests/formats/1-every-phrase/report.json"
    verdict = folder.json("verify", report)
    assert (verdict["ok"], verdict["wording_checked"]) == (True, False)
    reworded = report.read_text().replace("exit 1 after", "exit 0 after")
    path = folder.write("reworded.json", reworded)
    assert "wording was not re-derived" in folder.run("verify", path).partition("\n")[0]
    assert "exit 1 after" in folder.run("audit", "--from", path)
    forged = re.sub(r'"exit_code": ?1', '"exit_code": 0', report.read_text())
    assert "FAILED" in folder.refused("verify", folder.write("forged.json", forged))


def test_edited_report_that_claims_to_be_old_is_not_vouched_for(project):
    project.run("task", "add", "Pay", "--start")
    project.run("task", "done")
    report = project.json("audit")
    assert project.json("verify", project.write("../own.json", json.dumps(report)))[
        "wording_checked"
    ]
    report["summary"]["verified"] = 1
    assert "`summary`" in project.refused("verify", project.write("../a.json", json.dumps(report)))
    said = project.run("verify", project.write("../b.json", json.dumps(report | {"format": 2})))
    assert "not re-derived" in said and "1 completed task (0 verified)" in said


@pytest.mark.parametrize("killed_at", [None, *range(1, 15)])
def test_restore_points_move_out_of_the_project_whole_even_if_that_is_killed(project, killed_at):
    require(GIT_PROGRAM)
    shutil.copytree(CHECKOUT / "tests/formats/points-1", project.root / ".git/recover/points")
    project.clock_stopped_at = 1798232400
    if killed_at:
        project.patches = [killed_at_rename(killed_at)]
        project.attempt("restore", "--list")
        project.patches = []
    assert [point["files"] for point in project.json("restore", "--list")] == [
        [],
        ["notes.txt", "src/pay.py"],
        [],
    ]
    assert not (project.root / ".git/recover/points").exists()
    assert project.drift()["discarded"]["paths"] == ["notes.txt"]  # The other is committed since.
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


@pytest.fixture(params=sorted(path.name for path in CHECKOUT.glob("tests/formats/*.*.*")))
def release(request):
    return CHECKOUT / f"tests/formats/{request.param}"


def test_releases_store_report_and_handoff_open_whole(release, folder):
    expected = json.loads((release / "expected.json").read_text())
    folder.clock_shift = expected["moment"] - time.time()
    shutil.copytree(release / "store", folder.store)
    assert folder.json("verify", "--head", expected["head"])["ok"]
    assert folder.prompts() == expected["prompts"]
    for command, rows in expected["lists"].items():
        assert holds(folder.json(*command.split()), rows), command
    assert "I removed the draft." in folder.run("resume")
    assert folder.json("verify", release / "report.json")["ok"]
    assert "41 tests passed" in folder.run("audit", "--from", release / "report.json")
    folder.prompt("carry on")
    folder.assert_sound()
    other = folder.beside("other")
    other.run("init", "--host", "claude")
    other.run("import", "handoff", release / "handoff.md")
    assert "Add refunds to the payments API" in other.board.read_text()


def test_releases_restore_points_open_whole(release, project):
    require(GIT_PROGRAM)
    expected = json.loads((release / "expected.json").read_text())
    project.clock_shift = expected["moment"] - time.time()
    project.hook("stop")
    shutil.copytree(release / "points", points_home(project), dirs_exist_ok=True)
    listed = [point | {"at": ""} for point in expected["points"]]  # That is in local time.
    assert holds([point | {"at": ""} for point in project.json("restore", "--list")], listed)
    project.run("restore", "src/receipt.py", "--lost")
    assert (project.root / "src/receipt.py").read_text() == "render(order)\n"
