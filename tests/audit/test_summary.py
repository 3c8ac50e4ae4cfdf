"""What a lead reads first: whose report it is, blockers, evidence and constraints."""

import csv
import io
import json

import pytest

from recovery import __version__
from recovery.audit.identity import public_url, repository_key
from tests.support.project import made_up_key

HOUR, DAY = 3600, 86_400


@pytest.fixture
def week(project):
    project.clock_shift = -10 * DAY
    project.run("constraint", "add", "Leave the hashing alone", "--path", "src/hash.py")
    project.run("task", "add", "Refunds", "--start")
    project.run("task", "block", "1", "--reason", "no sandbox key", "--decides", "payments lead")
    project.clock_shift = -DAY
    project.run("task", "add", "Address form", "--start")
    project.run("task", "block", "2", "--reason", "which countries?")
    project.clock_shift += 3 * HOUR
    project.run("task", "start", "2")
    project.clock_shift = 0
    project.write("src/hash.py", "changed")
    project.run("task", "done", "2")
    project.run("task", "add", "Cart", "--start")
    project.run("run", "--", "true")
    project.run("task", "done", "3", "--result", "Carts outlive the browser")
    return project


@pytest.mark.parametrize("options", [(), ("--summary",)])
@pytest.mark.parametrize("form", ["md", "html", "csv"])
def test_most_important_comes_first_in_every_format(week, form, options):
    text = week.run("audit", "--since", "7d", "--format", form, *options)
    order = (
        "Waiting on payments lead for 10 days. No sandbox key.",
        "Leave the hashing alone",
        "src/hash.py changed during “Address form”",
        "Tests passed (true) on the final code",
        "Carts outlive the browser",
        "No test run was seen",
    )
    places = [text.index(words) for words in order]
    assert places == sorted(places)
    assert "dev@example.com" in text
    assert "which countries?" not in text[: places[-1]]  # That blocker was resolved.
    assert ("which countries?" in text) == (not options)
    assert ("exit 0 after" in text[places[-1] :]) == (not options)


def test_overview_is_in_the_json_and_a_change_to_it_is_found(week):
    report = week.json("audit", "--since", "7d")
    overview = report["overview"]
    assert [
        (b["task"], b["decides"], round(b["seconds"] / HOUR), b["until"] is None)
        for b in overview["blockers"]
    ] == [("1", "payments lead", 240, True), ("2", None, 3, False)]
    assert [(done["task"], done["check"]) for done in overview["finished"]] == [("3", "true")]
    assert (
        week.json("audit", "--since", "7d", "--summary")["overview"]["claimed"]
        == (overview["claimed"])
    )
    assert week.json("verify", week.write("../r.json", json.dumps(report)))["ok"]
    overview["constraints"][0]["breaches"].clear()
    assert "`overview`" in week.refused("verify", week.write("../r.json", json.dumps(report)))
    week.run("audit", "--summary", "-o", "../r.json")
    assert "is a summary" in week.refused("verify", "../r.json")


def test_summary_of_a_busy_week_fits_one_screen_and_counts_what_it_leaves_out(project):
    for number in range(1, 41):
        project.run("task", "add", f"Step {number} of a long plan", "--start")
        project.run("task", *(("done",) if number % 2 else ("block", "--reason", "x" * 99)), number)
    lines = project.run("audit", "--summary").splitlines()
    assert sum(len(line) // 120 + 1 for line in lines) <= 45
    shown = sum(line.startswith("- **Step") for line in lines)
    assert shown + sum(int(line.split()[2]) for line in lines if line.startswith("- And")) == 40


def test_question_that_a_session_ended_on_is_named_until_it_is_answered(project, agent):
    agent.prompt("why is the deploy slow?")
    agent.write("docs/deploy.md")
    agent.stop("It rebuilds the image. Shall I cache it?")
    assert "**“Shall I cache it?”**" in project.run("audit", "--summary")
    agent.prompt("no")
    assert "with no answer" not in project.run("audit", "--summary")


def test_report_says_whose_it_is_and_holds_no_credentials(project):
    secret = "hunter" + "2" * 5
    project.git("remote", "add", "origin", f"https://dev:{secret}@git.example.com/acme/shop.git")
    report = project.json("audit")
    assert (report["author"], report["repository"], report["tool_version"]) == (
        {"name": "Dev", "email": "dev@example.com"},
        {"name": "shop", "url": "https://git.example.com/acme/shop.git"},
        __version__,
    )
    rows = list(csv.DictReader(io.StringIO(project.run("audit", "--format", "csv"))))
    assert {row["repository"] for row in rows} == {report["repository"]["url"]}


@pytest.mark.parametrize(
    "url",
    [
        "https://{}@git.example.com/acme/shop.git",
        "https://dev:a/b#c?d@{}@git.example.com/acme/shop.git",
        "https://dev:12/{}@git.example.com/acme/shop",
        "https://git.example.com/acme/shop.git?access_token={}",
        "https://git.example.com/acme/shop.git?user=a@b&token={}",
        "helper::https://dev:{}@git.example.com/acme/shop/",
        "ssh://{}@git.example.com:2222/Acme/shop.git",
        "{}@git.example.com:acme/shop.git",
    ],
)
def test_remotes_url_loses_its_credentials_and_names_one_repository(url):
    shown = public_url(url.format(made_up_key()))
    assert (repository_key(shown), "@" in shown) == ("git.example.com/acme/shop", False)


@pytest.mark.parametrize(
    "url", ["/srv/shop", "../shop", "file:///srv/shop", r"C:\shop", "ext::a b"]
)
def test_remote_that_is_a_path_or_a_command_is_not_shown(url):
    assert public_url(url) is None
