"""The log and its second copy converge, and nothing is set aside in silence."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.faults import back_up, flip_bit, put_back
from tests.support.project import warning_of


def second_copy(project):
    return next(project.root.glob(".git/recover/log/*/000001.jsonl"))


def doctor_says(project):
    findings = json.loads(project.attempt("doctor", "--json").stdout)["findings"]
    return " ".join(f"{f['level']}: {f['text']}" for f in findings if f["subject"] == "store")


def test_newer_events_return_after_a_backup_is_put_back(project):
    project.prompt("old")
    backup = back_up(project)
    project.prompt("newer")
    project.run("task", "add", "Newer task")
    put_back(project, backup)
    assert "lost its last 2 events" in project.refused("verify")
    assert "2 events came back" in warning_of(project.prompt("newest"))
    assert project.prompts() == ["old", "newer", "newest"]
    assert "Newer task" in project.board.read_text()
    assert second_copy(project).read_bytes() == project.segment().read_bytes()
    assert "Set aside" not in project.run("verify")
    project.assert_sound()


def test_backup_from_before_an_erasure_does_not_bring_the_text_back(project):
    project.prompt("the code is tangerine")
    project.run("task", "add", "Hide tangerine")
    backup = back_up(project)
    project.run("forget", "--match", stdin="tangerine")
    put_back(project, backup)
    shutil.rmtree(backup)
    assert "is erased again" in warning_of(project.prompt("go on"))
    assert project.files_holding("tangerine") == []
    project.assert_sound()


def test_real_divergence_is_reported_until_rebuild_merges_it(project):
    project.prompt("shared")
    twin = project.beside("twin")
    shutil.copytree(project.root, twin.root, dirs_exist_ok=True)
    for side, name in ((project, "here"), (twin, "there")):
        side.prompt(name)
        side.run("task", "add", f"Task {name}", "--start")
        side.run("task", "add", f"Part {name}", "--parent", "1")
        side.run("constraint", "add", f"Rule {name}")
    put_back(project, twin.store)
    assert "diverged" in warning_of(project.prompt("later"))
    assert "To merge them in: recover rebuild" in project.refused("verify")
    assert "problem: The log and its second copy diverged" in doctor_says(project)

    assert project.json("rebuild")["merged"] > 4
    assert sorted(project.prompts()) == ["here", "later", "shared", "there"]
    assert {i: (t["title"], t["status"]) for i, t in project.tasks().items()} == {
        "1": ("Task there", "IN_PROGRESS"),
        "1.1": ("Part there", "PLANNING"),
        "2": ("Task here", "IN_PROGRESS"),
        "2.1": ("Part here", "PLANNING"),
    }
    assert [item["text"] for item in project.json("constraint", "list")] == [
        "Rule there",
        "Rule here",
    ]
    assert project.json("rebuild")["merged"] == 0
    assert "problem" not in doctor_says(project)
    project.assert_sound()


@pytest.fixture
def used(project):
    project.prompt("one")
    project.run("task", "add", "Pay", "--start")
    project.prompt("the code is tangerine")
    project.run("forget", "--match", stdin="tangerine")
    project.prompt("last")
    return project, back_up(project), second_copy(project).read_bytes()


@settings(max_examples=40)
@given(data=st.data())
def test_any_one_flipped_bit_is_mended(used, data):
    project, backup, whole = used
    put_back(project, backup)
    second_copy(project).write_bytes(whole)
    # Line ends, `v`, `seq` and the last hash decide where the log ends, so they are tried most.
    starts = [0, *(i + 1 for i, byte in enumerate(whole) if byte == 10)]
    telling = [
        start + step
        for start in starts
        for step in (-5, -1, 5, 13)
        if 0 <= start + step < len(whole)
    ]
    place = data.draw(st.sampled_from(telling) | st.integers(0, len(whole) - 1))
    flip_bit(
        project.segment(), place, data.draw(st.integers(0, 7)), keep_time=data.draw(st.booleans())
    )
    if goes_on := data.draw(st.booleans()):
        project.prompt("more")
    project.run("rebuild")
    assert project.segment().read_bytes().startswith(whole)
    assert project.prompts() == ["one", "the code is [ERASED]", "last", *["more"] * goes_on]
    assert project.json("verify")["ok"]


def test_damaged_second_copy_is_reported_and_mended(project):
    project.prompt("x" * 1000)
    flip_bit(second_copy(project), 20, 0)
    assert "problem: The log's second copy is damaged" in doctor_says(project)
    assert "second copy is damaged" in project.run("verify")
    project.run("rebuild")
    assert second_copy(project).read_bytes() == project.segment().read_bytes()
    assert "note: Set aside from the log" in doctor_says(project)


def test_second_copy_that_cannot_be_written_is_reported_until_it_can(project):
    project.prompt("one")
    project.patches = [
        "import recovery.store.segments as m\n"
        "def full(*_): raise OSError(28, 'No space left on device')\n"
        "m._copy_segment = full"
    ]
    project.prompt("two")
    project.patches = []
    assert "problem: The log's second copy lacks" in doctor_says(project)
    project.prompt("three")
    assert "problem" not in doctor_says(project)


def test_init_brings_back_what_git_clean_removed(project):
    project.configure('redact_patterns = ["acme-[a-z]+"]')
    project.run("decision", "add", "Use cron", "--why", "simple")
    project.run("fact", "add", "It times out", "--topic", "gateway")
    project.git("clean", "-fd")
    assert "without being committed: config.toml" in doctor_says(project)
    assert "recover init" in project.attempt("decision", "add", "Newer", "--why", "w").stderr
    assert "Brought back .recovery/config.toml" in project.run("init")
    assert [d["decision"] for d in project.json("decision", "list")] == ["Use cron", "Newer"]
    assert "It times out" in project.run("fact", "list")
    assert "acme" in (project.store / "config.toml").read_text()
    assert "without being committed" not in doctor_says(project)


def test_file_that_git_has_is_not_called_gone(project):
    project.git("switch", "-qc", "feature")
    project.run("decision", "add", "Use cron", "--why", "simple")
    project.commit("Decide")
    project.git("switch", "-q", "main")
    assert project.attempt("status").stderr == ""
    assert "Brought back" not in project.run("init")


def test_backup_loses_neither_newer_decisions_nor_newer_patterns(project):
    project.run("decision", "add", "First", "--why", "w")
    project.prompt("one")
    project.run("status")
    backup = back_up(project)
    project.configure("redact_patterns = ['zebra[a-z]+']")
    project.run("decision", "add", "Second", "--why", "w")
    project.run("status")
    put_back(project, backup)
    assert "So did the newer config.toml" in warning_of(project.prompt("see zebraword"))
    assert len(project.json("decision", "list")) == 2
    assert project.files_holding("zebraword") == []
    project.assert_sound()


def test_merged_events_do_not_undo_later_ones(project):
    project.run("task", "add", "Pay", "--start")
    backup = back_up(project)
    for word in ("old", "new"):
        project.run("goal", f"{word} goal")
        project.run("task", "note", "--next", f"{word} step")
        project.prompt(f"{word} request")
        if word == "old":
            project.hook("stop")
            shutil.move(project.root / ".git/recover/log", aside := project.home / "aside")
            (project.root / ".git/recover/log").mkdir()
            put_back(project, backup)
    shutil.rmtree(project.root / ".git/recover/log")
    shutil.move(aside, project.root / ".git/recover/log")
    assert project.json("rebuild")["merged"]
    brief = project.json("resume")
    assert (brief["goal"]["text"], brief["next"]["step"]) == ("new goal", "new step")
    assert [(s["request"], s["ended"]) for s in brief["observed"]] == [("new request", "cut_off")]
    assert sorted(project.prompts()) == ["new request", "old request"]
    project.assert_sound()


def test_backups_memory_is_set_aside_and_not_mixed_with_the_newer(project):
    project.write(".recovery/memory/facts/db.md", "- The port is 5432\n")
    project.run("decision", "add", "Use tangerine", "--why", "w")
    backup = back_up(project)
    project.write(".recovery/memory/facts/db.md", "- The port is 6543\n")
    project.run("forget", "--match", stdin="tangerine")
    project.run("task", "add", "Later")
    put_back(project, backup)
    shutil.rmtree(backup)
    assert "edits/ has the replaced memory/" in warning_of(project.prompt("go on"))
    assert (project.store / "memory/facts/db.md").read_text() == "- The port is 6543\n"
    assert "5432" in next(project.store.glob("edits/*db.md")).read_text()
    assert "tangerine" not in project.run("decision", "list")
    project.run("forget", "--match", stdin="tangerine")
    assert project.files_holding("tangerine") == []


@pytest.mark.parametrize("own", [[], ["Use mine"]])
def test_memory_that_was_pulled_after_a_backup_was_put_back_stays(project, own):
    fact = ".recovery/memory/facts/db.md"
    project.write(fact, "- The port is 5432\n")
    project.run("decision", "add", "Use the first", "--why", "w")
    project.commit("Memory")
    backup = back_up(project)
    for title in own:
        project.run("decision", "add", title, "--why", "w")
    project.run("task", "add", "Later")
    mate = project.beside("mate")
    project.git("clone", "-q", project.root, mate.root)
    mate.run("init", "--host", "claude")
    mate.run("decision", "add", "Use theirs", "--why", "w")
    mate.write(fact, "- The port is 6543\n")
    mate.git("commit", "-qm", "More memory", ".recovery/memory")
    put_back(project, backup)
    project.git("pull", "-q", "--ff-only", mate.root, "main")
    assert "came back from the second copy" in warning_of(project.prompt("go on"))
    listed = project.run("decision", "list")
    assert all(listed.count(title) == 1 for title in ("Use the first", "Use theirs", *own))
    assert (project.root / fact).read_text() == "- The port is 6543\n"
    assert bool(project.git("status", "--porcelain", ".recovery/memory")) == bool(own)


def test_backup_from_before_an_erasure_outside_the_log_keeps_no_copy(project):
    project.write(".recovery/memory/facts/db.md", "- The host is tangerine\n")
    project.run("task", "add", "First")
    backup = back_up(project)
    project.run("forget", "--match", stdin="tangerine")
    put_back(project, backup)
    shutil.rmtree(backup)
    assert "is erased again" in warning_of(project.prompt("go on"))
    assert project.files_holding("tangerine") == []


@pytest.mark.parametrize("steps", [("stash -u", "stash pop"), ("add -A", "reset")])
def test_newer_memory_that_was_once_staged_or_stashed_comes_back(project, steps):
    fact = ".recovery/memory/facts/db.md"
    project.write(fact, "- The host is tangerine\n")
    project.run("decision", "add", "Use the first", "--why", "w")
    project.commit("Memory")
    backup = back_up(project)
    project.run("decision", "add", "Use mine", "--why", "w")
    project.run("forget", "--match", stdin="tangerine")
    for step in steps:
        project.git(*step.split())
    put_back(project, backup)
    project.prompt("go on")
    assert "Use mine" in project.run("decision", "list")
    assert (project.root / fact).read_text() == "- The host is [ERASED]\n"


def test_record_that_was_deleted_after_the_backup_is_set_aside(project):
    for title in ("Keep this", "Bank with tangerine"):
        project.run("decision", "add", title, "--why", "w")
    backup = back_up(project)
    journal = project.store / "memory/decisions.jsonl"
    lines = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(line for line in lines if b"tangerine" not in line))
    project.run("task", "add", "Later")
    put_back(project, backup)
    project.prompt("go on")
    assert [d["decision"] for d in project.json("decision", "list")] == ["Keep this"]
    assert "tangerine" in next(project.store.glob("edits/*decisions.jsonl")).read_text()
