import json

import pytest


@pytest.mark.parametrize("secret", ["tangerine42", 'пароль"с\\кавычкой'])
def test_text_is_erased_from_every_file_and_the_record_still_verifies(project, secret):
    project.commit("Set up")
    for name in ("live", "removed"):
        project.git("worktree", "add", "-q", f"../{name}")
        project.beside(name).prompt(f"in {name}: {secret}")
    project.git("worktree", "remove", "--force", "../removed")
    project.prompt(f"the code is {secret}")
    project.run("task", "add", f"Use {secret}", "--start")
    project.run("run", "--", "echo", secret)
    project.run("task", "done", "1")
    project.run("constraint", "add", f"Hide {secret}", "--path", "src")
    project.run("decision", "add", f"Keep {secret}", "--why", "x")
    project.run("decision", "add", f"Keep {secret}", "--why", "x", "--global")
    project.run("fact", "add", secret, "--topic", "codes")
    project.add_to_board(f"- [x] Typed {secret}\n")
    with project.segment().open("a") as log:
        log.write(json.dumps({"torn": secret}, ensure_ascii=False)[:-1])
    project.run("resume")
    head = project.json("verify")["head"]

    assert "git history" in project.run("forget", "--match", stdin=secret + "\n")

    assert project.files_holding(secret[:6]) == []
    assert project.prompts() == ["the code is [ERASED]"]
    assert len(project.events("erasure")) == 1
    assert project.statuses() == {"1": "COMPLETED", "2": "PLANNING"}
    assert project.json("verify", "--head", head)["ok"]
    project.assert_sound()
    project.beside("live").assert_sound()
    project.run("audit", "-o", "../report.json")
    assert project.json("verify", "../report.json")["ok"]


def test_forgetting_one_event_leaves_the_others_and_can_follow_a_match(project):
    project.prompt("keep alpha and bravo")
    project.prompt("keep alpha and bravo")
    project.run("forget", "--match", stdin="alpha")
    project.run("forget", project.events("prompt")[0]["seq"])
    assert project.prompts() == ["[ERASED]", "keep [ERASED] and bravo"]
    project.assert_sound()


def test_erased_text_does_not_return_with_the_second_copy(project):
    project.prompt("the code is tangerine")
    project.run("forget", "--match", stdin="tangerine")
    project.git("clean", "-qfdx")
    project.run("init")
    assert project.prompts() == ["the code is [ERASED]"]


def test_very_short_text_is_refused(project):
    assert "at least 4" in project.refused("forget", "--match", stdin="a\n")
