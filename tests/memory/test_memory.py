import codecs
import json
import shlex
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.system import IS_WINDOWS

DECISIONS = ".recovery/memory/decisions.jsonl"


def decide(project, text, *options):
    return project.json("decision", "add", text, "--why", "because", *options)["id"]


def in_force(project, *options):
    return [record["decision"] for record in project.json("decision", "list", *options)]


def test_journal_opens_with_its_schema_and_uses_the_hand_kept_field_names(project):
    decide(project, "Use X", "--topic", "db", "--rejected", "Y", "--revisit", "in May")
    *header, line = (project.root / DECISIONS).read_text().splitlines()
    assert all(comment.startswith("#") for comment in header)
    assert "why (required)" in header[1]
    expected = {
        "topic": "db",
        "decision": "Use X",
        "why": "because",
        "alternatives_considered": ["Y"],
        "revisit": "in May",
        "author": "Dev",
    }
    assert json.loads(line).items() >= expected.items()


def test_two_branches_merge_with_no_conflict_and_read_once(project):
    project.commit("Set up")
    for branch in ("one", "two"):
        project.git("switch", "-qc", branch, "main")
        decide(project, f"From {branch}")
        project.run("fact", "add", f"Fact of {branch}", "--topic", "shared")
        project.commit(branch)
    project.git("merge", "-q", "--no-edit", "one")
    journal = project.root / DECISIONS
    journal.write_text(journal.read_text() * 2)
    assert sorted(in_force(project)) == ["From one", "From two"]
    assert sorted(fact["text"] for fact in project.json("fact", "list")) == [
        "Fact of one",
        "Fact of two",
    ]
    assert project.json("verify")["ok"]


@pytest.mark.parametrize("options", [(), ("--global",)])
def test_sixteen_parallel_writers_lose_nothing(project, options):
    with ThreadPoolExecutor(16) as pool:
        ids = list(pool.map(lambda n: decide(project, f"Decision {n}", *options), range(16)))
    assert sorted(record["id"] for record in project.json("decision", "list")) == sorted(set(ids))
    assert len(set(ids)) == 16


def test_chain_of_corrections_leaves_the_last_in_force(project):
    first = decide(project, "Use X", "--topic", "db")
    second = decide(project, "Use Y", "--supersedes", first)
    with (project.root / DECISIONS).open("a") as journal:
        journal.write(
            json.dumps({"corrects": second, "new_decision": "Use Z", "why_changed": "Y is gone"})
        )
    assert in_force(project) == ["Use Z"]
    assert in_force(project, "--all") == ["Use X", "Use Y", "Use Z"]
    assert f"superseded by {second}" in project.run("decision", "list", "--all")
    assert "already superseded" in project.refused(
        "decision", "add", "W", "--why", "w", "--supersedes", first
    )
    assert [hit["superseded"] for hit in project.json("search", "use x")] == [True]
    assert [pointer["text"] for pointer in project.json("resume")["decisions"]] == ["Use Z"]


def test_past_100_kb_new_records_go_to_a_monthly_file_and_nothing_moves(project):
    old = "".join(
        json.dumps({"date": "2025-01-01", "decision": f"Old {n}", "why": "x" * 1000}) + "\n"
        for n in range(100)
    )
    journal = project.write(DECISIONS, old)
    decide(project, "New")
    assert journal.read_text() == old
    assert "New" in journal.with_name(f"decisions-{time.strftime('%Y-%m')}.jsonl").read_text()
    assert len(in_force(project)) == 101


@pytest.mark.parametrize(
    ("mark", "newline"), [(b"", "\n"), (b"", "\r\n"), (codecs.BOM_UTF8, "\r\n")]
)
def test_hand_kept_russian_journal_with_no_ids_or_final_newline(project, mark, newline):
    records = [
        {
            "date": "2026-01-05",
            "topic": "база",
            "decision": "Берём SQLite",
            "why": "просто",
            "настроение": "ок",
        },
        {
            "date": "2026-02-01",
            "corrects": "2026-01-05 база",
            "new_decision": "Берём Postgres",
            "why_changed": "выросли",
        },
    ]
    lines = ["# схема", *(json.dumps(record, ensure_ascii=False) for record in records)]
    project.write(DECISIONS, mark + newline.join(lines).encode())
    decide(project, "Третье")
    assert in_force(project) == ["Берём Postgres", "Третье"]
    oldest = project.json("decision", "list", "--all")[0]
    assert project.json("show", oldest["id"])["настроение"] == "ок"
    assert "Берём Postgres" in project.run("audit")
    assert project.json("verify")["ok"]


def test_bad_line_is_named_and_costs_no_other_record(project):
    good = [json.dumps({"decision": name, "why": "w"}).encode() for name in "AB"]
    bad = [
        b"<<<<<<< HEAD",
        b'{"decision": "no reason"}',
        '{"decision": "Я", "why": "w"}'.encode("cp1251"),
    ]
    project.write(DECISIONS, b"\n".join([good[0], *bad, good[1], b'{"decision": "cut']))
    decide(project, "C")
    done = project.attempt("decision", "list", "--json")
    assert [record["decision"] for record in json.loads(done.stdout)] == ["A", "B", "C"]
    causes = {
        2: "it is a merge conflict marker",
        3: "why: field required",
        4: "it is not UTF-8 or UTF-16. It may be in a Windows code page such as cp1252 or cp1251: "
        "save it as UTF-8",
        6: "it is not a JSON object",
    }
    assert done.stderr.splitlines() == [
        f"{DECISIONS} line {n} was skipped: {cause}." for n, cause in causes.items()
    ]


def by_hand(project, *records, name=DECISIONS):
    project.write(name, "".join(json.dumps(record) + "\n" for record in records))


def test_correction_in_words_matches_whole_words_only(project):
    by_hand(
        project,
        {"topic": "ui", "decision": "React", "why": "team"},
        {"topic": "db", "decision": "SQLite", "why": "simple"},
        {"topic": "build", "decision": "Vite", "why": "fast", "supersedes": "the build script"},
        {"topic": "db", "new_decision": "Postgres", "why_changed": "we grew"},
        {"topic": "db tools", "new_decision": "Alembic", "why_changed": "we grew"},
    )
    assert in_force(project) == ["React", "Vite", "Postgres", "Alembic"]


def test_hand_kept_fields_may_be_lists_objects_or_blank(project):
    loose = {"why": ["a", "b"], "revisit": {"when": "May"}, "supersedes": False, "author": ["A"]}
    by_hand(project, {"decision": "X"} | loose)
    assert [(d["why"], d["revisit"]) for d in project.json("decision", "list")] == [
        ("a; b", "when: May")
    ]
    idea = {"id": 1, "title": "Y", "scores": {"market": 5, "momentum": None}, "total": 20}
    by_hand(project, idea, idea | {"status": "watch"}, name=".recovery/memory/ideas.jsonl")
    assert [idea["status"] for idea in project.json("idea", "list")] == ["watch"]


def test_two_replacements_of_one_record_are_pointed_out(project):
    rivals = ({"id": name, "decision": name, "why": "w", "supersedes": "a"} for name in "bc")
    by_hand(project, {"id": "a", "decision": "a", "why": "w"}, *rivals)
    assert "b and c both replace a" in project.attempt("decision", "list").stderr
    decide(project, "d", "--supersedes", "b")
    assert project.attempt("decision", "list").stderr == ""


def test_global_record_cannot_replace_a_projects(project):
    options = ("--why", "w", "--global", "--supersedes", decide(project, "Ours"))
    assert "Leave out --global" in project.refused("decision", "add", "Mine", *options)


@pytest.mark.parametrize(("old", "new"), [("Use X", "Use Y"), ("because", ""), ("check", "sum")])
def test_verify_reports_a_record_edited_in_place(project, old, new):
    record = decide(project, "Use X")
    project.write(DECISIONS, (project.root / DECISIONS).read_text().replace(old, new))
    assert f"line 3: record {record} was edited" in project.refused("verify")


def test_brief_puts_records_that_touch_the_current_task_first(project):
    relevant = decide(project, "Payments retry in the worker")
    newest = [decide(project, f"Footer colour {n}") for n in range(5)][-1]
    project.run("failure", "add", "Charged twice", "--cause", "retry", "--fix", "idempotency key")
    project.run("task", "add", "Retry failed payments", "--start")
    assert [pointer["id"] for pointer in project.json("resume")["decisions"]][:2] == [
        relevant,
        newest,
    ]
    assert "Charged twice (fix: idempotency key)" in project.hook("session-start")


def test_third_failure_of_a_kind_suggests_a_rule_that_runs_as_printed(project):
    def fail(text, fix="n/a"):
        return project.run("failure", "add", text, "--cause", text, "--fix", fix)

    fail("Payment webhook timed out", "raise the limit")
    assert "Similar" not in fail("Footer link is broken")
    second = fail("The payments webhook timed out again")
    assert "fix: raise the limit" in second
    assert "constraint add" not in second
    command = fail("Webhook for payment timed out", "don't block; $(touch ran)").splitlines()[-1]
    assert shlex.split(command)[:3] == ["recover", "constraint", "add"]
    project.execute(["sh", "-c", command])
    assert project.json("constraint", "list")[0]["text"] == "don't block; $(touch ran)"


def test_ideas_are_ranked_and_watched_under_the_threshold(project):
    project.run("idea", "add", "Weak", "--stream", "ops", "--score", "market=2")
    scores = (f"--score={name}=5" for name in ("alignment", "market", "momentum"))
    project.run("idea", "add", "Strong", "--stream", "growth", *scores)

    def ranking():
        return [
            (idea["title"], idea["total"], idea["status"]) for idea in project.json("idea", "list")
        ]

    assert ranking() == [("Strong", 15, "active"), ("Weak", 2, "watch")]
    assert "Streams: ops 1 (50%), growth 1 (50%)" in project.run("idea", "list")
    project.configure("idea_threshold = 16")
    assert ranking()[0] == ("Strong", 15, "watch")


@pytest.mark.parametrize("topic", ["../escape", "a/b", "a\\b", ".hidden", "nul", ""])
def test_topic_is_a_name_never_a_path(project, topic):
    assert "never a path" in project.refused("fact", "add", "x", "--topic", topic)


def test_global_memory_is_labelled_in_lists_search_and_brief_but_not_audited(project):
    settings = "AppData/Local" if IS_WINDOWS else ".config"
    project.write(f"../home/{settings}/recover/config.toml", 'global_memory = "~/.claude/data"')
    project.run(
        "decision", "add", "Always pin versions", "--why", "habit", "--global", cwd=project.home
    )
    assert "Always pin" in (project.home / ".claude/data/decisions.jsonl").read_text()
    for command in ("decision list", "search pin", "resume"):
        assert "global" in next(
            line for line in project.run(*command.split()).splitlines() if "Always pin" in line
        )
    assert "Always pin" not in project.run("audit", "--json")
