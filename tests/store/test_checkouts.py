"""Submodules, ignore rules, and the ways in which git and hosts go quiet."""

import json

import pytest

from tests.support.project import Project, warning_of

LOCAL = ("-c", "protocol.file.allow=always")


@pytest.fixture
def library(project):
    origin = project.beside("origin").with_git()
    project.git(*LOCAL, "submodule", "add", "-q", origin.root, "vendor/my lib")
    project.commit("Add the library")
    project.run("constraint", "add", "Upstream's", "--path", "vendor/my lib/src/hash.py")
    return Project(project.root / "vendor/my lib", project.home)


@pytest.mark.parametrize("commits", [0, 1, 2])
@pytest.mark.manual_board
def test_shell_change_in_a_submodule_gets_the_stop_check_and_is_a_breach(project, library, commits):
    project.git("config", "submodule.vendor/my lib.ignore", "dirty")
    project.prompt("fix it")
    steps = ["git -C 'vendor/my lib' commit -qam Fix", "git add -f vendor && git commit -qm Fix"]
    project.agent_shell(" && ".join(["echo new > 'vendor/my lib/src/hash.py'", *steps[:commits]]))
    held = json.loads(project.hook("stop"))["reason"]
    assert "vendor/my lib/src/hash.py changed in this turn despite constraint C1" in held
    assert "no task did" in held
    assert project.drift()["constrained"]["paths"] == ["vendor/my lib/src/hash.py"]


@pytest.mark.manual_board
def test_second_change_to_a_dirty_submodule_is_seen_and_an_earlier_one_is_not(project, library):
    library.write("src/pay.py", "one")
    project.prompt("talk")
    assert "reason" not in json.loads(project.hook("stop"))
    project.prompt("change it")
    project.agent_shell("echo two > 'vendor/my lib/src/pay.py'")
    assert "(vendor/my lib/src/pay.py)" in json.loads(project.hook("stop"))["reason"]


def test_submodule_that_is_updated_to_the_recorded_commit_is_no_breach(project, library):
    old = library.git("rev-parse", "HEAD")
    library.write("src/hash.py", "upstream's change")
    library.commit("Theirs", email="them@example.com")
    project.commit("Bump", email="them@example.com")
    library.git("checkout", "-q", old)
    project.prompt("talk")
    project.hook("stop")
    project.prompt("update the submodules")
    project.git(*LOCAL, "submodule", "update", "-q")
    assert "despite" not in warning_of(project.hook("stop"))


def test_submodule_belongs_to_the_project_around_it_until_it_has_a_store(project, library):
    library.prompt("from inside")
    library.run("task", "add", "Patch the library")
    assert (project.prompts(), list(project.tasks())) == (["from inside"], ["1"])
    library.run("init", "--host", "claude")
    library.prompt("its own", session="s2")
    assert (project.prompts(), library.prompts()) == (["from inside"], ["its own"])
    library.run("constraint", "add", "Frozen", "--path", "src/pay.py")
    edit = {"file_path": "vendor/my lib/src/pay.py"}
    assert "Frozen" in project.hook("pre-tool", tool_name="Edit", tool_input=edit)


@pytest.mark.parametrize("rule", [".*", ".recovery/", "/.recovery"])
def test_init_and_doctor_say_when_git_does_not_see_the_memory(repo, rule):
    repo.write(".gitignore", f"{rule}\n")
    for said in (repo.run("init", "--host", "claude"), repo.run("doctor")):
        assert "git does not see .recovery/memory/" in said
        assert f".gitignore:1:{rule}" in said
        assert "git sees" not in said
    repo.write(".gitignore", f"{rule}\n!.recovery/\n")
    assert "does not see" not in repo.run("doctor")
    assert ".recovery/config.toml" in repo.git("status", "--short", "-uall")


def test_doctor_names_the_cause_when_git_refuses_the_repository(project):
    said = project.refused("doctor", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert "Another user owns the repository" in said
    assert "safe.directory" in said


def test_turn_that_no_prompt_began_is_a_gap_and_a_problem_until_prompts_arrive(project):
    project.prompt("one")
    project.hook("stop")
    project.hook("stop", last_assistant_message="An answer to nothing.")
    assert "**Gap**: turn with no recorded prompt" in project.run("audit")
    project.run("audit", "-o", report := project.home / "report.json")
    assert project.json("verify", report)["ok"]
    assert "no prompt hook before it" in project.refused("doctor")
    project.prompt("two")
    project.run("doctor")


def test_held_stop_and_queued_prompts_make_no_gap(project):
    project.prompt("one")
    project.prompt("two")
    for fields in ({}, {}, {"stop_hook_active": True}):
        project.hook("stop", **fields)
    assert json.loads(project.run("audit", "--format", "json"))["gaps"] == []


def test_commits_are_the_users_under_a_mailmap(project):
    project.write(".mailmap", "Dev <dev@work.example> <dev@example.com>\n")
    project.commit("Map the address")
    assert "Map the address" in project.run("audit")


def test_committing_a_link_leaves_evidence_fresh_in_a_sha256_repository(folder):
    folder.git("init", "-q", "--object-format=sha256")
    folder.run("init", "--host", "claude")
    folder.run("task", "add", "Link it", "--start")
    (folder.root / "link").symlink_to("elsewhere")
    folder.run("run", "--", "true")
    folder.commit("Link")
    assert folder.json("task", "done", "1")["evidence"] == "verified"
