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


def test_forgetting_a_decisions_event_erases_that_record_and_no_other(project):
    project.run("fact", "add", "PostgreSQL is my default", "--topic", "db", "--global")
    project.run("decision", "add", "PostgreSQL", "--why", "joins")
    project.run("decision", "add", "Back up PostgreSQL", "--why", "safety")
    project.run("forget", project.events("memory.added")[0]["seq"])
    decisions = [(d["decision"], d["why"]) for d in project.json("decision", "list")]
    assert decisions == [("[ERASED]", "[ERASED]"), ("Back up PostgreSQL", "safety")]
    assert "PostgreSQL is my default" in project.run("fact", "list")
    project.assert_sound()


def test_forgetting_a_checks_end_erases_its_start_too(project):
    project.run("run", "--", "echo", "tangerine")
    project.run("forget", project.events("check.finished")[0]["seq"])
    assert project.files_holding("tangerine") == []
    project.assert_sound()


def test_event_with_no_text_is_no_all_clear(project):
    assert "has no text, so nothing was erased" in project.refused("forget", "1")


def test_text_is_erased_from_a_facts_topic_and_from_escaped_markdown(project):
    project.run("fact", "add", "It opens the door", "--topic", "Tangerine42")
    project.run("fact", "add", "<b> is a<1`b2", "--topic", "codes")
    for text in ("Tangerine42", "a<1`b2"):
        project.run("forget", "--match", stdin=text)
    listed = project.run("fact", "list")
    assert "It opens the door" in listed and "<b> is [ERASED]" in listed
    assert "tangerine" not in listed
    assert project.files_holding("tangerine") == []


def test_forgetting_a_constraints_words_leaves_its_guard(project):
    seq = project.json("constraint", "add", "Ask the client", "--path", "src/hash.py")["seq"]
    project.run("forget", seq)
    assert [(c["text"], c["paths"]) for c in project.json("constraint", "list")] == [
        ("[ERASED]", ["src/hash.py"])
    ]


def test_hand_written_record_stays_superseded_once_its_text_is_erased(project):
    project.write(".recovery/memory/decisions.jsonl", '{"decision": "tangerine", "why": "w"}\n')
    (old,) = project.json("decision", "list")
    project.run("decision", "add", "New", "--why", "w", "--supersedes", old["id"])
    project.run("forget", "--match", stdin="tangerine")
    assert [record["decision"] for record in project.json("decision", "list")] == ["New"]


def test_copy_in_a_code_page_loses_what_can_be_matched_and_is_named(project):
    project.board.write_bytes(
        project.board.read_bytes() + "- Пароль зебра okapi\n".encode("cp1251")
    )
    project.run("status")
    (copy,) = project.store.glob("edits/*")
    assert copy.name in project.run("forget", "--match", stdin="зебра")
    project.run("forget", "--match", stdin="okapi")
    assert copy.read_bytes().endswith("- Пароль зебра [ERASED]\n".encode("cp1251"))


def test_what_is_left_of_a_text_at_a_cut_is_erased_too(project, agent):
    text = "correct-horse-battery-staple-42"
    agent.prompt("go on")
    agent.shell(f"echo {'w ' * 237}{text}")
    agent.stop(f"{'w ' * 137}{text} and more")
    project.run("forget", "--match", stdin=text)
    assert project.files_holding("correct-horse") == [agent.transcript]
    project.assert_sound()


@pytest.fixture
def worktree(project):
    other = project.beside("feature")
    other.root.rmdir()
    project.git("worktree", "add", "-q", other.root)
    other.prompt("the code is tangerine")
    return other


def test_text_is_erased_in_a_worktree_that_was_moved(project, worktree):
    project.git("worktree", "move", worktree.root, project.root.with_name("moved"))
    project.run("forget", "--match", stdin="tangerine")
    project.beside("moved").prompt("go on")
    assert project.files_holding("tangerine") == []
    project.beside("moved").assert_sound()


def test_main_store_is_reached_from_a_worktree_after_the_project_moved(project, worktree):
    project.prompt("tangerine here too")
    project.root.rename(project.root.with_name("moved"))
    project.beside("moved").git("worktree", "repair")
    worktree.run("forget", "--match", stdin="tangerine")
    assert worktree.files_holding("tangerine") == []


def test_worktree_that_cannot_be_found_is_named_and_erased_from_when_next_used(project, worktree):
    worktree.root.rename(worktree.root.with_name("moved"))
    assert f"{worktree.root} is not there" in project.refused(
        "forget", "--match", stdin="tangerine"
    )
    project.beside("moved").prompt("go on")
    assert project.files_holding("tangerine") == []


def test_kept_copy_of_memory_is_erased_from(project):
    project.run("decision", "add", "Use tangerine", "--why", "w")
    project.git("clean", "-fdq")
    project.run("forget", "--match", stdin="tangerine")
    assert project.files_holding("tangerine") == []
