import pytest


@pytest.fixture
def working(project):
    project.run("task", "add", "Pay", "--start")
    return project


def record(project):
    project.run("task", "note", "1", "so far")


def test_no_drift_when_nothing_changed(working):
    assert working.drift() == {}


def test_another_branch_and_a_detached_head(working):
    working.git("switch", "-qc", "other")
    assert (
        working.drift()["branch"]["text"]
        == "now on branch other; the record was made on branch main"
    )
    working.git("switch", "-q", "--detach")
    assert "detached HEAD" in working.drift()["branch"]["text"]


def test_new_commits_and_rewritten_ones(working):
    working.write("a.py", "new")
    working.commit("Add a")
    drift = working.drift()
    assert "1 new commit" in drift["commits"]["text"]
    assert drift["changed"]["paths"] == ["a.py"]
    record(working)
    working.git("commit", "-q", "--amend", "-m", "Reworded")
    assert working.drift().keys() == {"rewritten"}


def test_committing_recorded_content_is_no_change_of_files(working):
    working.write("a.py", "new")
    record(working)
    working.commit("Add a")
    assert working.drift().keys() == {"commits"}


@pytest.mark.parametrize("others", [0, 250])
def test_edit_inside_an_untracked_file(working, others):
    for number in range(others):
        working.write(f"many/{number}", "x")
    working.write("new dir/имя.py", "one")
    record(working)
    assert working.drift().keys() == {"uncommitted"}
    working.write("new dir/имя.py", "two")
    assert working.drift()["changed"]["paths"] == ["new dir/имя.py"]


def test_unpushed_work_with_and_without_an_upstream(working):
    working.git("init", "-q", "--bare", "../origin")
    working.git("remote", "add", "origin", "../origin")
    assert working.drift()["unpushed"]["text"] == "1 commit not pushed to any remote"
    working.git("push", "-qu", "origin", "main")
    assert working.drift() == {}
    working.commit("Local")
    assert working.drift()["unpushed"]["text"] == "1 commit not pushed to origin/main"


@pytest.mark.parametrize("place", [":88", "#L88", "::test_retry", ":1, src/hash.py:2"])
def test_recorded_file_that_is_gone(working, place):
    working.run("task", "note", "1", "--at", f"src/pay.py{place}")
    assert working.drift() == {}
    (working.root / "src/pay.py").unlink()
    assert working.drift()["missing"]["paths"] == ["src/pay.py"]


def test_constrained_path_shows_until_it_is_put_back_but_not_for_changes_before_the_rule(working):
    working.write("src/pay.py", "changed before the rule")
    working.run("constraint", "add", "Frozen", "--path", "src")
    assert "constrained" not in working.drift()
    working.write("src/hash.py", "changed after it")
    record(working)
    assert working.drift()["constrained"]["paths"] == ["src/hash.py"]
    working.git("checkout", "-q", "src/hash.py")
    assert "constrained" not in working.drift()


def test_committed_breach_reaches_the_next_session_and_lapses_once_work_has_gone_on(working):
    working.run("constraint", "add", "Frozen", "--path", "src/hash.py")
    working.write("src/hash.py", "changed")
    working.commit("Breach")
    working.hook("stop")
    working.clock_shift = 3 * 86_400
    assert working.drift()["constrained"]["paths"] == ["src/hash.py"]
    working.write("src/pay.py", "more work")
    record(working)
    assert "constrained" not in working.drift()


def test_someone_elses_commit_is_a_change_but_no_breach(working):
    working.run("constraint", "add", "Frozen", "--path", "src/hash.py")
    working.write("src/hash.py", "theirs")
    working.commit("Pulled in", email="other@example.com")
    assert working.drift().keys() == {"commits", "changed"}


def test_rebase_in_progress(working):
    working.git("switch", "-qc", "side")
    working.write("src/hash.py", "side")
    working.commit("Side")
    working.git("switch", "-q", "main")
    working.write("src/hash.py", "main")
    working.commit("Main")
    assert working.execute(["git", "rebase", "side"]).returncode == 1
    assert working.drift()["operation"]["text"] == "a rebase is in progress"


@pytest.mark.parametrize("has_git", [False, True])
def test_no_git_and_no_commits(folder, has_git):
    if has_git:
        folder.git("init", "-q")
    folder.write("a.py", "one")
    folder.write("same.py", "same")
    folder.run("init", "--host", "claude")
    folder.write("a.py", "two")
    assert folder.drift()["changed"]["paths"] == ["a.py"]
    if has_git:
        folder.commit("First")
        assert folder.drift()["changed"]["paths"] == ["a.py"]


def test_nothing_is_written_to_gits_index_or_objects(working):
    (working.root / "src/pay.py").touch()
    working.write("new.py", "new")
    before = [
        working.snapshot(working.root / ".git/objects"),
        (working.root / ".git/index").read_bytes(),
    ]
    working.run("run", "--", "true")
    working.run("resume")
    working.hook("stop")
    assert before == [
        working.snapshot(working.root / ".git/objects"),
        (working.root / ".git/index").read_bytes(),
    ]


def test_git_that_hangs_or_is_missing_still_gives_a_brief(working):
    slow = working.home / "bin/git"
    slow.parent.mkdir()
    assert "git could not be run" in working.run("resume", env={"PATH": str(slow.parent)})
    slow.write_text("#!/bin/sh\nexec /bin/sleep 1000\n")
    slow.chmod(0o755)
    assert "git did not answer in time" in working.run("resume", env={"PATH": str(slow.parent)})


@pytest.mark.parametrize(
    ("reference", "flaw"),
    [
        ("specs/pay/RETRY.md#back-off-rules", None),
        ("spec://pay/RETRY#limits.max", None),
        ("spec://pay/RETRY#gone", "no such anchor"),
        ("spec://pay/GONE#x", "specs/pay/GONE.md does not exist"),
        ("../outside.md#x", "outside the work tree"),
    ],
)
def test_dead_spec_reference_shows_for_tasks_constraints_and_decisions(working, reference, flaw):
    working.write("specs/pay/RETRY.md", "# Retry\n\n## Back-off rules\n\n## Limits {#limits.max}\n")
    working.run("task", "note", "1", "--spec", reference)
    working.run("constraint", "add", "Keep to it", "--spec", reference)
    working.run("decision", "add", "So", "--why", "spec", "--spec", reference)
    dead = [drift["text"] for drift in working.json("resume")["drift"] if drift["kind"] == "spec"]
    assert [flaw in text for text in dead] == ([True] * 3 if flaw else [])


def test_specs_lists_what_the_code_left_behind_except_hacks(working):
    working.write("specs/PAY.md", "# Retry\n")
    working.commit("Spec")
    working.run("task", "add", "Retry", "--start", "--spec", "specs/PAY.md#retry")
    working.write("src/rates.py", "fixed rate")
    working.run("hack", "add", "Fixed rate", "--path", "src/rates.py")
    assert working.json("specs") == []
    working.write("src/pay.py", "retries")
    working.run("task", "done", "2")
    assert [(spec["task"], spec["changed"]) for spec in working.json("specs")] == [
        ("2", ["src/pay.py"])
    ]
    assert "Request for the agent: read specs/PAY.md" in working.run("specs")
    working.write("specs/PAY.md", "# Retry\nThree times.\n")
    assert working.json("specs") == []


@pytest.mark.parametrize("is_kept", [False, True])
def test_cleared_hack_counts_only_if_it_was_kept(working, is_kept):
    working.write("PAY.md", "# Retry\n")
    working.run("task", "add", "Retry", "--start", "--spec", "PAY.md")
    working.write("src/hash.py", "hack")
    working.run("hack", "add", "Quick fix", "--path", "src/hash.py")
    working.hook("stop")
    working.write("src/hash.py", "hack" if is_kept else "fragile\n")
    working.run("hack", "clear", "K1")
    assert len(working.json("specs")) == is_kept


def test_edit_for_one_section_leaves_anothers_task_listed(working):
    working.write("PAY.md", "# Retry\n# Refund\n")
    working.run("task", "add", "Retry", "--start", "--spec", "PAY.md#retry")
    working.write("src/pay.py", "retries")
    working.run("task", "add", "Refund", "--start", "--spec", "PAY.md#refund")
    working.write("PAY.md", "# Retry\n# Refund\nIn full.\n")
    assert [spec["task"] for spec in working.json("specs")] == ["2"]


def test_file_that_was_put_back_is_not_listed_as_changed(working):
    working.write("PAY.md", "# Retry\n")
    working.run("task", "add", "Retry", "--start", "--spec", "PAY.md")
    for path in ("src/hash.py", "src/pay.py"):
        working.write(path, "changed")
    working.hook("stop")
    working.git("checkout", "-q", "src/hash.py")
    assert [spec["changed"] for spec in working.json("specs")] == [["src/pay.py"]]
