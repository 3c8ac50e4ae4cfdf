import csv
import io
import json
import sys

import jsonschema
import pytest
from markdown_it import MarkdownIt

from tests.support.project import CHECKOUT, made_up_key

DAY = 86_400
NASTY = "=cmd|x\n# Heading\n```\n<script>alert(1)</script> ![i](http://example.com/i.png) @team"


@pytest.fixture
def week(project):
    project.clock_shift = -10 * DAY
    project.prompt("long ago", session="old")
    project.as_agent("task", "add", "Cart", "--start", session="old")
    project.hook("stop", session="old")
    project.clock_shift = 0
    project.prompt(f"finish the cart with {made_up_key()}")
    project.agent_write("src/cart.py")
    project.as_agent("run", "--", "true")
    project.as_agent("decision", "add", "Keep it simple", "--why", "time")
    project.as_agent("task", "done", "1")
    project.commit("Finish the cart")
    project.hook("stop")
    project.prompt("what time is it")
    project.prompt("<task-notification>done</task-notification>")
    project.hook("stop")
    project.prompt("now refunds", session="s2")
    project.as_agent("task", "add", "Refund", "--start", session="s2")
    project.as_agent("task", "block", "2", "--reason", "no key", session="s2")
    project.edit_board("[BLOCKED]", "[PLANNING]")
    return project


def prompts_in(entries):
    return [entry["text"] for entry in entries if entry["kind"] == "prompt"]


def check(project, report, *options):
    (project.home / "report.json").write_text(json.dumps(report, indent=4))
    return project.attempt("verify", "report.json", *options, cwd=project.home)


def test_report_joins_prompts_tasks_checks_decisions_and_commits(week):
    report = week.json("audit", "--since", "7d")
    jsonschema.validate(report, json.loads((CHECKOUT / "docs/audit.schema.json").read_text()))
    assert report["summary"] == {
        "completed": 1,
        "verified": 1,
        "not_verified": 0,
        "blocked": 1,
        "dropped": 0,
        "in_progress": 0,
        "planning": 0,
        "prompts": 3,
        "host_prompts": 1,
        "sessions": 2,
        "refused_edits": 1,
        "redactions": {"anthropic": 1},
        "gaps": {"turn with no recorded end": 1},
    }
    cart, refund = report["tasks"]
    assert [entry["kind"] for entry in cart["entries"]] == [
        "prompt",
        "check",
        "decision",
        "transition",
        "commit",
    ]
    assert (cart["title"], round(cart["spans"][0]["seconds"] / DAY)) == ("Cart", 10)
    assert prompts_in(refund["entries"]) == ["now refunds"]
    assert prompts_in(report["unassigned"]) == ["what time is it"]
    for form in ("md", "html", "csv"):
        text = week.run("audit", "--since", "7d", "--format", form)
        for words in (
            report["head"],
            "now refunds",
            "what time is it",
            "Finish the cart",
            "back to PLANNING",
        ):
            assert words in text
        assert "long ago" not in text


def test_filtered_out_events_are_digests_and_the_report_checks_with_no_repository(week):
    for options, shown in (
        (("--task", "2"), ["now refunds"]),
        (("--session", "old"), ["long ago"]),
        (("--until", "2d"), ["long ago"]),
        (("--since", "2001-01-01", "--until", "2001-01-02"), []),
    ):
        report = week.json("audit", *options)
        events = [item for item in report["chains"][0] if isinstance(item, dict)]
        assert [event["data"]["text"] for event in events if event["type"] == "prompt"] == shown
        assert "what time is it" not in json.dumps(report)
        assert check(week, report, "--head", report["head"]).returncode == 0


def test_tampering_with_a_report_is_found(week):
    original = json.dumps(week.json("audit"))
    assert check(week, json.loads(original)).returncode == 0
    for tamper, words in (
        (lambda r: r["chains"][0][2]["data"].update(text="other"), "Event 3 was changed"),
        (lambda r: r["chains"][0][2].update(salt=""), "Event 3 was changed"),
        (lambda r: r["chains"][0].pop(4), "Event 5 is missing"),
        (lambda r: r["chains"][0].pop(), "does not end at"),
        (lambda r: r["summary"].update(verified=2), "`summary`"),
        (lambda r: r["tasks"][1].update(status="COMPLETED"), "`tasks`"),
        (lambda r: r["refused_edits"].clear(), "`refused_edits`"),
    ):
        tamper(report := json.loads(original))
        done = check(week, report)
        assert (done.returncode, words in done.stdout) == (1, True), done.stdout


def test_head_from_before_a_report_is_not_called_tampering(week):
    done = check(week, week.json("audit", "--task", "2"), "--head", week.events()[0]["hash"])
    assert (done.returncode, "reaches back further" in done.stdout) == (1, True)


def test_superseded_decisions_and_changes_despite_a_constraint_are_marked(project):
    old = project.json("decision", "add", "Use X", "--why", "habit")["id"]
    project.run("decision", "add", "Use Y", "--why", "speed", "--supersedes", old)
    project.run("constraint", "add", "Frozen", "--path", "src")
    project.write("src/hash.py", "changed")
    project.hook("stop")
    report = project.json("audit")
    assert [(entry["text"], entry["detail"]) for entry in report["unassigned"]] == [
        ("Use X", "superseded; why: habit"),
        ("Use Y", "why: speed"),
        ("Changed despite a constraint: src/hash.py (C1)", None),
    ]
    assert check(project, report).returncode == 0


def test_export_redacts_again_with_todays_patterns(project):
    project.prompt("ticket ACME-1234")
    project.run("task", "add", "Fix ACME-1234", "--start")
    project.commit("Fix ACME-1234")
    project.configure('redact_patterns = ["ACME-[0-9]+"]')
    for form in ("md", "html", "csv", "json"):
        assert "ACME-1234" not in project.run("audit", "--format", form)
    done = check(project, project.json("audit"))
    assert (done.returncode, "Not checked: the text of e3, e4." in done.stdout) == (0, True)


def test_users_text_stays_text_in_every_format(project):
    project.prompt(NASTY)
    project.run("task", "add", NASTY, "--start")
    project.run("task", "block", "1", "--reason", NASTY)
    project.run("decision", "add", NASTY, "--why", NASTY)

    rendered = MarkdownIt().render(project.run("audit"))
    assert rendered.count("<h1") == 1
    # Twice in the blocker's line; the rest are a heading, a status and entries.
    assert (rendered.count("&lt;script&gt;"), rendered.count("<script")) == (8, 0)
    assert "<img" not in rendered
    page = project.run("audit", "--format", "html")
    assert page.count("<script") == 1

    project.run("audit", "-o", "report.csv")
    raw = (project.root / "report.csv").read_bytes()
    assert raw.startswith(b'\xef\xbb\xbf"time"')
    rows = list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig"), newline="")))
    assert [row["text"] for row in rows if row["kind"] == "prompt"] == [f"'{NASTY}"]
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1", "/dev/fd/3"])
@pytest.mark.parametrize("command", ["audit", "handoff"])
def test_output_to_a_descriptor_reaches_a_pipe_and_replaces_no_file(project, command, path):
    project.run("task", "add", "Refunds", "--start")
    assert "Refunds" in project.execute(["sh", "-c", f"recover {command} -o {path} 3>&1"]).stdout
    log = project.write("log.txt", "before\n")
    project.execute(["sh", "-c", f"(recover {command} -o {path} 3>&1; echo after) >> log.txt"])
    text = log.read_text()
    assert (text[:7], "Refunds" in text, text[-6:]) == ("before\n", True, "after\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("command", "label"),
    [
        ("audit -o ../week.md", "Reading the log"),
        ("audit --from ../week.json -o ../week.md", "Checking and merging the reports"),
        ("verify ../week.json", "Checking the report"),
        ("verify", "Checking the log"),
        ("rebuild", "Replaying the log"),
    ],
)
def test_long_commands_show_progress_on_a_terminal_only(project, command, label):
    from tests.support.terminal import on_a_terminal

    project.run("audit", "-o", "../week.json")
    with on_a_terminal(project, *command.split()) as terminal:
        assert label in terminal.read_until("%")
    assert label not in project.attempt(*command.split()).stderr


def test_name_of_another_worktree_is_redacted(project):
    project.git("worktree", "add", "-q", "-b", "side", "../ACME-1234")
    side = project.beside("ACME-1234")
    side.hook("session-start")
    side.run("task", "add", "Tax", "--start")
    project.configure('redact_patterns = ["ACME-[0-9]+"]')
    for form in ("md", "html", "csv", "json"):
        text = project.run("audit", "--format", form)
        assert ("Tax" in text, "ACME-1234" in text) == (True, False)
    assert check(project, project.json("audit")).returncode == 0
