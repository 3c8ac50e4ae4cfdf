"""`audit --from`, and reading report files however they were saved."""

import json
import shutil
import tracemalloc

import pytest

from recovery.audit.report_file import ReportReader
from tests.support.project import CHECKOUT, Project

DAY = 86_400
RELEASED = CHECKOUT / "tests/formats/1/report.json"


@pytest.fixture
def reports(project):
    (project.home / "reports").mkdir()
    return project.home / "reports"


@pytest.fixture
def month(project):
    """One task is blocked, freed and done, a week apart; a second is blocked and dropped."""
    project.clock_shift = -25 * DAY
    project.prompt("start refunds")
    for number, title in (("1", "Refunds"), ("2", "Gift wrap")):
        project.as_agent("task", "add", title, "--start")
        project.as_agent("task", "block", number, "--reason", "no key", "--decides", "finance")
    project.hook("stop")
    project.clock_shift = -15 * DAY
    project.run("task", "start", "1")
    project.run("task", "drop", "2", "--reason", "withdrawn")
    project.clock_shift = 0
    project.prompt("carry on")
    project.write("src/refund.py", "new")
    project.hook("stop")
    project.clock_shift = 60
    project.commit("Add refunds")
    project.clock_shift = 120
    return project


def merged(project, *options):
    return project.json("audit", *options, cwd=project.home)


def save(project, path, *options):
    project.run("audit", *options, "-o", path)
    return path


def test_cut_off_turn_has_its_work_from_the_report_that_ends_last(project, agent, reports):
    project.clock_shift = -3 * DAY
    agent.prompt("add tax")
    agent.write("src/tax.py")
    project.clock_shift = -DAY
    agent.write("src/rates.py")
    project.clock_shift = 0
    save(project, reports / "whole.json")
    project.clock_shift = 60
    save(project, reports / "newer but shorter.json", "--until", "2d")
    (team,) = merged(project, "--from", reports)["team"]
    assert [turn["files"] for turn in team["turns"]] == [["src/tax.py", "src/rates.py"]]


def test_overlapping_reports_count_once_and_equal_the_whole(month, reports):
    save(month, reports / "early.json", "--until", "10d")
    save(month, reports / "late.json", "--since", "20d")
    save(month, reports / "task.json", "--task", "1")
    shutil.copy(reports / "late.json", reports / "late (1).JSON")
    (team,) = merged(month, "--from", reports, "--from", reports / "late.json")["team"]
    whole = month.json("audit")
    assert (team["summary"], team["turns"]) == (whole["summary"], whole["turns"])
    assert [task["entries"] for task in team["tasks"]] == [t["entries"] for t in whole["tasks"]]
    assert team["overview"]["blockers"] == whole["overview"]["blockers"]


def test_task_that_moved_between_two_reports_is_not_left_blocked(month, reports):
    save(month, reports / "early.json", "--until", "20d")
    save(month, reports / "late.json", "--since", "7d")
    page = merged(month, "--from", reports)
    assert [task["status"] for task in page["team"][0]["tasks"]] == ["IN_PROGRESS", "CLOSED"]
    assert "No report of Dev on shop covers" in page["notes"][0]


def test_period_narrows_a_merge_as_it_does_one_report(month, reports):
    save(month, reports / "all.json")
    for period in (("--since", "20d"), ("--until", "20d"), ("--since", "7d")):
        (team,) = merged(month, "--from", reports, *period)["team"]
        assert team["summary"] == month.json("audit", *period)["summary"]


def test_page_is_by_person_and_project_and_takes_a_released_report(month, reports, tmp_path):
    other = Project(tmp_path / "other/search", tmp_path / "other/home").with_git()
    other.git("config", "user.name", "<b>Search</b> | Dev")
    other.git("config", "user.email", "search@example.com")
    other.run("init", "--host", "claude")
    other.run("task", "add", "Index", "--start")
    other.run("task", "block", "1", "--reason", "no budget", "--decides", "finance")
    (reports / "search").mkdir()
    save(other, reports / "search/week.json")
    save(month, reports / "dev.json")
    shutil.copy(RELEASED, reports)
    month.run("audit", "--from", reports, "-o", reports / "team.json")
    page = merged(month, "--from", reports)
    assert [(part["project"], [t["title"] for t in part["tasks"]]) for part in page["team"]] == [
        ("search", ["Index"]),
        ("shop", ["Refunds", "Gift wrap"]),
        ("shop", ["Keep a cart without an account"]),
    ]
    assert "team.json: it is a summary or a merged page" in page["notes"][0]
    summary = month.run("audit", "--from", reports, "--summary", cwd=month.home)
    assert r"\<b\>Search\</b\> \| Dev, search · Index** (task 1): Waiting on finance" in summary
    for form in ("md", "html"):
        text = month.run("audit", "--from", reports, "--format", form)
        assert ("Unnamed author" in text, "<b>Search" in text) == (True, False)


def test_copied_project_counts_the_shared_past_once(project, reports):
    project.prompt("shared")
    copy = project.beside("copy")
    shutil.copytree(project.root, copy.root, dirs_exist_ok=True)
    for tree in (project, copy):
        tree.prompt(f"only in {tree.root.name}")
        save(tree, reports / f"{tree.root.name}.json")
    assert (
        sum(part["summary"]["prompts"] for part in merged(project, "--from", reports)["team"]) == 3
    )


def test_text_that_a_later_report_has_erased_stays_erased(project, reports):
    project.prompt("the codename is marmalade")
    save(project, reports / "a.json")
    project.run("forget", "--match", stdin="marmalade")
    save(project, reports / "b.json")
    assert "marmalade" not in project.run("audit", "--from", reports)


def test_every_report_that_fails_is_named_and_nothing_is_merged(month, reports):
    text = save(month, reports / "good.json").read_text()
    (reports / "forged.json").write_text(text.replace("no key", "a key"))
    (reports / "short.json").write_text(text[:-99])
    said = month.refused("audit", "--from", reports, "-o", "team.html")
    assert "forged.json does not verify. Event" in said
    assert "short.json is not a JSON report, or is cut short" in said
    assert ("good.json" in said, (month.root / "team.html").exists()) == (False, False)
    assert "holds no .json report" in month.refused("audit", "--from", "src")
    assert "nowhere" in month.refused("audit", "--from", "nowhere")
    assert "do not go with" in month.refused("audit", "--from", reports, "--task", "1", code=2)


@pytest.mark.parametrize(
    "saved",
    [
        lambda report: json.dumps(report, sort_keys=True, indent=2).encode(),
        lambda report: json.dumps(dict(reversed(report.items()))).encode("utf-8-sig"),
        lambda report: json.dumps(report, ensure_ascii=False).encode("utf-16"),
        lambda report: json.dumps(report | {"note": [{"a": []}]}, indent="\r\n").encode(),
    ],
)
def test_report_verifies_and_merges_however_it_was_saved(project, saved):
    project.prompt("проверь 🛒")
    path = project.write("../report.json", saved(project.json("audit")))
    assert project.json("verify", path)["ok"]
    assert "проверь 🛒" in project.run("audit", "--from", path)


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        (lambda text: text.rstrip()[:-1] + ', "summary": {"verified": 9}}', "`summary` twice"),
        (lambda text: text + text, "not a JSON report"),
        (lambda text: text.replace('"format": 1', '"format": 99'), "Upgrade recover"),
        (lambda text: text.replace('"chains"', '"chain"'), "no `chains`"),
        (lambda text: text.replace('"tasks": [', '"tasks": [1,'), "tasks.0"),
        (lambda text: f'{{"scope": {"[" * 5000}{"]" * 5000}}}', "too deeply"),
        (lambda text: text.replace("shop", "café").encode("cp1252"), "save it as UTF-8"),
        (lambda text: "", "not a JSON report"),
    ],
)
def test_bad_report_gets_its_cause(folder, changed, words):
    assert words in folder.refused("verify", folder.write("r.json", changed(RELEASED.read_text())))


def test_report_can_come_through_a_pipe(project):
    project.prompt("add tax")
    done = project.execute(["sh", "-c", "recover audit --json | recover audit --from /dev/stdin"])
    assert "add tax" in done.stdout


def test_long_list_is_read_without_holding_it(tmp_path):
    path = tmp_path / "long.json"
    path.write_text(json.dumps({"items": [{"text": "x" * 1000}] * 5000}))
    with path.open("rb") as file:
        reader = ReportReader(file)
        tracemalloc.start()
        count = sum(1 for key in reader.top_keys() for _ in reader.items(key))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 4) == (5000, True)


def test_text_that_a_later_report_says_was_erased_is_not_shown_from_an_earlier_one(month, reports):
    month.run("audit", "-o", reports / "old.json")
    month.clock_shift = 3 * DAY
    month.run("forget", "--match", stdin="start refunds")
    month.run("audit", "--since", "1h", "-o", reports / "new.json")
    page = month.run("audit", "--from", reports)
    assert ("start refunds" in page, "carry on" in page) == (False, True)


def test_merge_names_other_authors_and_filters(month, reports):
    month.run("audit", "--task", "1", "-o", reports / "a.json")
    month.git("config", "user.email", "other@example.com")
    month.run("audit", "-o", reports / "b.json")
    notes = " ".join(merged(month, "--from", reports)["notes"])
    assert "name different authors" in notes
    assert "since reports have task 1 only" in notes


def test_sessions_report_shows_that_someone_else_freed_its_task(month, reports):
    month.run("audit", "--session", "s1", "-o", path := reports / "s1.json")
    assert "Was stuck: For 10 days, and is no longer" in month.run("audit", "--session", "s1")
    assert month.json("verify", path)["ok"]
    month.run("audit", "--task", "1", "-o", path)
    assert "It leaves out" in month.run("verify", path)


def test_task_from_before_a_report_of_the_whole_record_is_a_forgery(month, reports):
    report = month.json("audit")
    report["tasks"][0]["earlier"] = {
        "title": "",
        "status": "PLANNING",
        "since": report["generated"],
    }
    (path := reports / "forged.json").write_text(json.dumps(report))
    assert "said to have begun before the report" in month.refused("verify", path)


def test_later_pattern_hides_the_project_and_the_branch_and_the_report_verifies(month, reports):
    month.configure('redact_patterns = ["shop", "main"]')
    month.run("audit", "--branch", "main", "-o", path := reports / "r.json")
    assert ('"shop"' in path.read_text(), '"main"' in path.read_text()) == (False, False)
    assert month.json("verify", path)["ok"]


@pytest.mark.parametrize(
    "url", ["https://deploy:2024/Winter#x@example.com/a.git", "https://example.com/a;token=Winter"]
)
def test_no_part_of_an_odd_password_is_shown(project, url):
    project.git("remote", "add", "origin", url)
    assert "Winter" not in project.run("audit", "--format", "json")


@pytest.mark.parametrize("options", [(), ("--session", "s1")])
def test_merge_has_the_constraints_that_held_in_its_period(project, reports, options):
    for days, *words in (
        (20, "add", "Old"),
        (15, "add", "Kept"),
        (10, "lift", "C1"),
        (2, "add", "New"),
    ):
        project.clock_shift = -days * DAY
        project.prompt(f"day {days}")
        project.run("constraint", *words)
        save(project, reports / f"{days}.json", *options)
    project.clock_shift = 0
    for period, expected in (
        (("--until", "12d"), [("Old", False), ("Kept", False)]),
        (("--until", "5d"), [("Old", True), ("Kept", False)]),
        (("--since", "5d"), [("Kept", False), ("New", False)]),
    ):
        held = merged(project, "--from", reports, *period)["team"][0]["overview"]["constraints"]
        assert [(item["text"], bool(item["lifted"])) for item in held] == expected


def test_period_that_no_report_covers_is_refused_or_noted(month, reports):
    save(month, reports / "early.json", "--since", "28d", "--until", "20d")
    save(month, reports / "late.json", "--since", "10d", "--until", "5d")
    for period in (("--since", "2d"), ("--until", "29d"), ("--since", "18d", "--until", "12d")):
        assert "No report covers that period" in month.refused("audit", "--from", reports, *period)
    shutil.copy(RELEASED, reports)
    page = merged(month, "--from", reports, "--until", "2001-01-01")
    assert [part["author"] for part in page["team"]] == [None]
    assert page["notes"] == ["No report of Dev on shop covers the period."]


def test_summary_of_many_reports_with_notes_fits_one_screen(project, reports):
    for number in range(1, 41):
        project.run("task", "add", f"Step {number} of ACME-1", "--start")
        project.run("task", "block", number, "--reason", "no key")
    project.configure('redact_patterns = ["ACME-[0-9]+"]')
    whole, summary = (project.run("audit", "--json", *more) for more in ((), ("--summary",)))
    for number in range(30):
        (reports / f"week-{number}.json").write_text(whole)
        (reports / f"summary-{number}.json").write_text(summary)
    text = project.run("audit", "--from", "reports", "--summary", cwd=project.home)
    assert sum(len(line) // 120 + 1 for line in text.splitlines()) <= 45
    assert (text.count("Not checked"), "week-1.json and 28 more." in text) == (1, True)
    assert "And 28 more notes" in text
    assert project.run("audit", "--from", reports).count("Left out") == 30
