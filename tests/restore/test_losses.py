"""What counts as discarded work, and what the user is told of it."""

import pytest

from tests.support.points import copies, offered_command, prune_now
from tests.support.project import context_of
from tests.support.turn import Turn

WORK = "def retry(times):\n    for attempt in range(times):\n        charge(card, amount)\n"


@pytest.mark.parametrize(
    "command",
    [
        "git add src && git commit -qm Work",
        "echo more >> src/pay.py && git add src && git commit -qm Work",
        "git stash -qu",
        "git stash -qu && git stash pop -q",
        "git switch -qc side && git add src && git commit -qm Work && git switch -q main",
        "mv src/new.py src/renamed.py",
        "mv src/new.py src/renamed.py && git add src && git commit -qm Work",
        "echo new.py > .gitignore",
        "git add src && git reset -q",
        "git add src",
        "sed -i s/new/new,newer/ src/new.py && git add src",
        "mv src/new.py src/renamed.py && echo more >> src/renamed.py",
        "cp src/pay.py /dev/null && chmod +x src/pay.py",
        "git stash -q -- src/pay.py && git stash -qu",
        "git config core.autocrlf true && mv src/new.py a && git add a && git commit -qm Work",
    ],
)
def test_work_that_is_committed_stashed_or_moved_is_not_discarded(project, command):
    turn = Turn(project).write("src/pay.py", "edited\n").write("src/new.py", "new\r\n")
    assert "discarded" not in turn.shell("rm -f nothing").shell(command).end()
    assert "discarded" not in project.drift()


def test_work_that_a_rebase_has_stashed_is_not_discarded(project):
    project.write("src/hash.py", "second")
    project.commit("Second")
    turn = Turn(project).write("src/pay.py", "edited\n")
    turn.shell("git rebase -q --autostash --exec false HEAD~1 || true")
    assert "discarded" not in turn.end()
    assert "rebase" in project.drift()["operation"]["text"]


@pytest.mark.parametrize(
    "command",
    [
        "git reset -q --hard",
        "git add src && git reset -q --hard",
        "git reset -q --hard other",
        "git checkout -qf other",
        "git stash -q && git stash drop -q",
        "rm src/pay.py",
        ": > src/pay.py",
        "echo broken > src/pay.py",
        "git show other:src/pay.py > src/pay.py",
        "git checkout -q other -- src/pay.py",
        "git rm -qf src/pay.py && git commit -qm Remove",
        "echo broken > src/pay.py && git commit -qam Broken",
        "git reset -q --hard && git cherry-pick other",
    ],
)
@pytest.mark.parametrize("reports_ends", [True, False])
def test_work_that_is_thrown_away_is_discarded_even_if_the_session_dies(
    project, command, reports_ends
):
    project.git("switch", "-qc", "other")
    project.write("src/pay.py", "another branch's")
    project.commit("Other")
    project.git("switch", "-q", "main")
    Turn(project, reports_ends=reports_ends).write("src/pay.py", "edited\n").shell(command)
    brief = context_of(project.hook("session-start", session="next"))
    assert "discarded in src/pay.py. To bring it back: recover restore src/pay.py --lost" in brief


def test_loss_is_told_once_survives_a_new_edit_and_can_be_dismissed(project):
    turn = Turn(project).write("src/pay.py", "an hour's work").shell("git checkout -q .")
    assert "discarded in src/pay.py" in turn.write("src/pay.py", "a fresh start").end()
    assert "discarded" not in Turn(project).end()
    assert "discarded" in project.drift()
    project.run("dismiss")
    assert "discarded" not in project.drift()


def test_host_that_cannot_show_it_at_the_stop_shows_it_with_the_next_prompt(project):
    project.write("a.txt", "work")
    project.hook("pre-tool", host="kiro", tool_name="execute_bash", tool_input={"command": "rm a"})
    (project.root / "a.txt").unlink()
    said = project.hook("stop", host="kiro") + project.prompt("next", host="kiro")
    assert "Tell the user: recover:" in said
    assert "recover restore a.txt --lost" in said


def test_return_to_what_was_staged_is_a_loss(project):
    turn = Turn(project).write("src/pay.py", "staged").shell("git add src")
    assert (
        "discarded in src/pay.py"
        in turn.write("src/pay.py", "more").shell("git checkout -q .").end()
    )


def test_commit_made_elsewhere_saves_nothing_here(project):
    project.git("worktree", "add", "-qb", "side", "../side")
    turn = Turn(project).write("src/pay.py", "mine").write("n.py", "mine").shell("rm -f nothing")
    for name in ("src/pay.py", "n.py"):
        project.beside("side").write(name, "theirs")
    project.beside("side").commit("Theirs")
    assert "discarded in n.py, src/pay.py" in turn.shell("git reset -q --hard side").end()


def test_loss_ends_when_the_file_is_committed_afresh(project):
    Turn(project).write("src/pay.py", "a bad try").shell("git checkout -q .").end()
    Turn(project).write("src/pay.py", "a good one").shell("git commit -qam Good").end()
    assert "discarded" not in project.drift()
    project.refused("restore", ".")


def test_loss_is_told_even_if_the_file_is_then_committed_afresh(project):
    project.write("src/hash.py", "the user's work")
    turn = Turn(project).shell("git checkout -q .").write("src/hash.py", "the agent's")
    assert "discarded in src/hash.py" in turn.shell("git commit -qam Fix").end()


@pytest.mark.parametrize(
    "command",
    [
        "sed -i s/times/tries/ a.py",
        "sed -i 's/    /\\t/g' a.py",
        "sed -i 's/card/token/; s/amount/total/; s/times/limit/' a.py",
        "sed -i.bak s/card/token/ a.py && rm a.py.bak",
    ],
)
def test_edit_by_a_command_is_no_loss(project, command):
    assert "discarded" not in Turn(project).write("a.py", WORK).shell(command).end()


def test_older_version_put_over_a_large_file_is_a_loss(project):
    committed = (project.root / "src/pay.py").read_text()
    project.write("../backup", committed + "a start\n")
    told = (
        Turn(project).write("src/pay.py", committed + WORK).shell("cp ../backup src/pay.py").end()
    )
    assert "discarded in src/pay.py" in told
    project.run("restore", "src/pay.py")
    assert (project.root / "src/pay.py").read_text() == committed + WORK


@pytest.mark.parametrize("reports_ends", [True, False])
def test_change_by_a_file_tool_is_no_loss(project, reports_ends):
    Turn(project).write("src/hash.py", WORK).write("a.py", WORK).end()
    turn = Turn(project, reports_ends=reports_ends).shell("true > out.txt")
    turn.write("src/hash.py", "fragile\n").write("a.py", "wholly other\n")
    assert "discarded" not in turn.shell("touch b").end()


def test_files_that_the_host_writes_back_between_turns_are_no_loss(project):
    Turn(project).write("src/hash.py", WORK).write("new.py", WORK + "new").end()
    project.write("src/hash.py", "fragile\n")
    (project.root / "new.py").unlink()
    assert "discarded" not in project.drift()
    assert "discarded" not in Turn(project).end()


def test_users_own_git_command_between_turns_is_a_loss_also_once_a_tool_has_written(project):
    Turn(project).write("src/hash.py", WORK).end()
    project.git("checkout", ".")
    told = Turn(project).write("src/hash.py", "the second try\n").end()
    done = project.json(*offered_command(told))
    assert [one["beside"] for one in done["restored"]] == ["src/hash.py"]
    assert (project.root / done["restored"][0]["path"]).read_text() == WORK
    assert (project.root / "src/hash.py").read_text() == "the second try\n"
    assert "discarded" not in project.drift()


def test_offered_command_spares_work_that_was_done_after_the_notice(project):
    told = Turn(project).write("a.py", WORK).shell("rm a.py").end()
    project.write("a.py", "by hand, later")
    assert "a.py has other work, so the lost version is now in a.py.recovered-" in project.run(
        *offered_command(told)
    )
    assert (project.root / "a.py").read_text() == "by hand, later"


def test_version_from_git_that_is_replaced_in_turn_is_no_loss(project):
    project.write("src/hash.py", "second\n")
    project.commit("Second")
    turn = Turn(project).shell("git checkout -q HEAD~1 -- src").shell("git checkout -q HEAD -- src")
    assert "discarded" not in turn.end()


def test_stash_that_is_dropped_later_is_a_loss_and_one_that_is_popped_is_none(project):
    turn = Turn(project).write("src/hash.py", WORK).write("new.py", WORK + "new")
    assert "discarded" not in turn.shell("git stash -qu").shell("git stash pop -q").end()
    assert "discarded" not in Turn(project).shell("git stash -qu").end()
    told = Turn(project).shell("git stash drop -q").end()
    assert "discarded in new.py, src/hash.py" in told
    project.run(*offered_command(told))
    assert (project.root / "src/hash.py").read_text() == WORK


def test_part_that_a_commit_leaves_out_and_the_same_command_discards_is_a_loss(project):
    turn = Turn(project).write("a.py", WORK).shell("git add a.py").write("a.py", WORK + "more\n")
    project.run(*offered_command(turn.shell("git commit -qm Part && git checkout -q .").end()))
    assert (project.root / "a.py").read_text() == WORK + "more\n"


def test_content_that_only_the_index_had_comes_back(project):
    project.write("src/hash.py", WORK)
    project.git("add", "src")
    project.write("src/hash.py", "fragile\n")
    project.run(*offered_command(Turn(project).shell("git reset -q --hard").end()))
    assert (project.root / "src/hash.py").read_text() == WORK


@pytest.mark.parametrize(
    ("name", "size", "why"),
    [
        (".env", 9, "secrets"),
        ("dump.sql", 10_000_001, "over 10 MB"),
        ("a.log", 9, "ignored by git"),
    ],
)
def test_loss_with_no_copy_is_told_and_a_move_is_not(project, name, size, why):
    project.write(
        ".git/info/exclude", (project.root / ".git/info/exclude").read_text() + "/a.log\n"
    )
    assert "discarded" not in Turn(project).write(name, "k" * size).shell(f"mv {name} src").end()
    told = Turn(project).write(name, "j" * size).shell(f"rm {name}").end()
    assert f"There is no copy of {name}: it " in told
    assert why in told
    assert "To bring it back" not in told


def test_tools_cache_is_neither_copied_nor_missed(project):
    project.write("node_modules/left/index.js", "downloaded")
    assert "discarded" not in Turn(project).shell("rm -r node_modules").end()
    assert copies(project) == []


@pytest.mark.parametrize("is_ignored", [False, True])
def test_work_in_a_nested_repository_comes_back(project, is_ignored):
    project.write(".gitignore", "api/\n" * is_ignored)
    inner = project.beside("shop/api").with_git()
    inner.write("src/hash.py", "by hand")
    told = Turn(project).write("api/src/pay.py", WORK).shell("cd api && git checkout -q .").end()
    project.run(*offered_command(told))
    assert inner.snapshot(inner.root / "src") == {"pay.py": WORK.encode(), "hash.py": b"by hand"}
    assert "There is no copy of api/: it was a repo" in Turn(project).shell("rm -rf api").end()


@pytest.mark.parametrize("side", ["../side", ".claude/worktrees/side"])
def test_work_in_another_worktree_comes_back_even_once_that_is_removed(project, side):
    project.git("worktree", "add", "-q", side)
    project.write(f"{side}/by-hand.txt", "the user's")
    project.write("../tidy.sh", f"git worktree remove --force {side}")
    told = Turn(project).write(f"{side}/src/pay.py", WORK).shell("sh ../tidy.sh").end()
    assert f"discarded in {side}/by-hand.txt, {side}/src/pay.py" in told
    assert "discarded" in project.drift()
    project.run(*offered_command(told))
    assert (project.root / side / "src/pay.py").read_text() == WORK
    assert (project.root / side / "by-hand.txt").read_text() == "the user's"
    assert "discarded" not in Turn(project).end()


def test_worktree_that_is_committed_and_removed_loses_nothing(project):
    project.git("worktree", "add", "-q", "../side")
    turn = Turn(project).write("../side/src/pay.py", WORK)
    turn.shell("git -C ../side commit -qam Work && git worktree remove ../side")
    assert "discarded" not in turn.end()


@pytest.mark.parametrize(
    "command",
    [
        "printf 'class Basket:\\n    items = []\\n' > src/hash.py",
        "git checkout -q . && echo 'a new start' >> src/hash.py",
        "git checkout -q . && echo 'a new start' >> src/hash.py && git commit -qam Start",
    ],
)
def test_offered_command_spares_what_the_same_command_wrote(project, command):
    told = Turn(project).write("src/hash.py", "fragile\n" + WORK).shell(command).end()
    newer = (project.root / "src/hash.py").read_text()
    beside = project.json(*offered_command(told))["restored"][0]["path"]
    assert (project.root / beside).read_text() == "fragile\n" + WORK
    assert (project.root / "src/hash.py").read_text() == newer
    assert "discarded" not in Turn(project).shell(f"rm {beside}").end()


def test_offered_command_spares_what_was_merged_since(project):
    project.git("switch", "-qc", "up")
    project.write("src/hash.py", "theirs\n")
    project.commit("Theirs")
    project.git("switch", "-q", "main")
    turn = Turn(project).write("src/hash.py", WORK).shell("git reset -q --hard")
    project.run(*offered_command(turn.shell("git merge -q up").end()))
    assert (project.root / "src/hash.py").read_text() == "theirs\n"


def test_aborted_merge_loses_nothing(project):
    for branch in ("up", "main"):
        project.git("switch", "-qC", branch, "main")
        project.write("src/hash.py", f"{branch}\n")
        project.commit(branch)
    assert (
        "discarded"
        not in Turn(project).shell("git merge up; true").shell("git merge --abort").end()
    )


def test_loss_after_a_write_that_was_refused_is_told(project):
    Turn(project).write("src/hash.py", WORK).end()
    Turn(project).hook("pre-tool", tool_name="Edit", tool_input={"file_path": "src/hash.py"})
    project.git("reset", "--hard")
    assert project.drift()["discarded"]["paths"] == ["src/hash.py"]


def test_removal_by_a_tool_whose_end_is_not_reported_is_no_loss(project):
    Turn(project).write("a.py", WORK).end()
    project.hook("pre-tool", "kiro", tool_name="delete_file", tool_input={"targetFile": "a.py"})
    (project.root / "a.py").unlink()
    assert "discarded" not in Turn(project).end()
    project.run("restore", "a.py")
    assert (project.root / "a.py").read_text() == WORK


@pytest.mark.parametrize(("name", "content"), [(".env", b"A=" + b"1" * 40), ("a.png", b"\0" * 40)])
def test_secret_or_binary_file_that_a_command_overwrites_is_told(project, name, content):
    project.write(name, content)
    assert "discarded" not in Turn(project).shell(f"echo B=2 >> {name}").end()
    assert f"discarded in {name}" in Turn(project).shell(f"echo A= > {name}").end()


def test_removing_a_log_a_copy_or_the_old_names_of_edited_files_is_no_loss(project):
    for number in range(60):
        project.write(f"old/m{number}.py", f"import old\n{WORK}".replace("card", f"card{number}"))
    turn = Turn(project).write("a.py", WORK).shell("cp a.py b.py; echo passed > out.log")
    turn.shell("rm b.py out.log; mv old new; sed -i s/old/new/ new/*")
    assert "discarded" not in turn.end()


@pytest.mark.parametrize(
    "command",
    [
        'wc -l < "my file" && rm u.py && echo "done"',
        'cat < "my file" && git clean -fdq u.py && echo "ok"',
        "cat <<EOF>u.py\nEOF",
        "bash -c 'echo x >& u.py'",
    ],
)
def test_quoted_or_unspaced_redirection_hides_no_writing_command(project, command):
    project.write("my file", "text")
    project.write("u.py", WORK)
    project.run(*offered_command(Turn(project).shell(command).end()))
    assert (project.root / "u.py").read_text() == WORK


def test_work_in_a_renamed_file_comes_back_where_git_follows_renames(project):
    project.git("config", "log.follow", "true")
    project.git("mv", "src/pay.py", "src/charge.py")
    project.commit("Rename")
    told = Turn(project).write("src/charge.py", WORK).shell("git reset -q --hard").end()
    project.run(*offered_command(told))
    assert (project.root / "src/charge.py").read_text() == WORK


@pytest.mark.parametrize("mark", ["--skip-worktree", "--assume-unchanged"])
def test_edited_file_that_the_status_passes_over_is_no_loss(project, mark):
    turn = Turn(project).write("src/hash.py", WORK)
    turn.shell(f"echo newer >> src/hash.py && git update-index {mark} src/hash.py")
    assert "discarded" not in turn.end()


def test_ignored_secret_that_the_agent_wrote_is_missed_only_once_it_is_gone(project):
    project.write(".gitignore", ".env\n")
    Turn(project).write(".env", "A=1\n").end()
    project.write(".env", "A=1\nB=2\n")
    project.git("add", ".gitignore")
    assert "discarded" not in Turn(project).end()
    assert "There is no copy of .env" in Turn(project).shell("rm .env").end()


def test_lost_work_is_kept_from_when_it_was_missed(project):
    Turn(project).write("a.py", WORK).write("b.py", "other").end()
    project.clock_shift = 13 * 86400
    (project.root / "a.py").unlink()
    told = Turn(project).end()
    prune_now(project, days_later=16)
    project.run(*offered_command(told))
    assert (project.root / "a.py").read_text() == WORK


@pytest.mark.parametrize(("words_kept", "is_lost"), [(15, False), (14, True)])
def test_new_file_is_the_removed_one_if_it_has_three_quarters_of_its_words(
    project, words_kept, is_lost
):
    words = [f"old{number}" for number in range(20)]
    edited = " ".join(words[:words_kept] + ["other"] * (20 - words_kept))
    turn = Turn(project).write("a.txt", " ".join(words))
    assert ("discarded" in turn.shell(f"rm a.txt && echo {edited} > b.txt").end()) == is_lost


@pytest.mark.parametrize(
    "command",
    [
        "git checkout -q src/hash.py && git stash -q",
        "git checkout -q . && echo other >> src/hash.py && git stash -q",
        "echo broken > src/hash.py && git stash -qu",
        "git stash -q && git stash drop -q && echo other > src/hash.py && git stash -q",
        "git stash -q -- src/pay.py && git reset -q --hard",
    ],
)
def test_stash_does_not_hide_a_discard_in_the_same_command(project, command):
    turn = Turn(project).write("src/hash.py", WORK).write("src/pay.py", "edited\n")
    project.run(*offered_command(turn.shell(command).end()))
    assert (project.root / "src/hash.py").read_text() == WORK


def test_stash_of_the_staged_part_does_not_hide_the_discard_of_the_rest(project):
    turn = Turn(project).write("a.py", WORK).shell("git add a.py").write("a.py", WORK + "more\n")
    project.run(*offered_command(turn.shell("git checkout -q . && git stash -q").end()))
    assert (project.root / "a.py").read_text() == WORK + "more\n"


@pytest.mark.parametrize(
    "command",
    [
        "sed -i s/times/tries/ src/hash.py && git stash -q",
        "git stash -q && echo other > src/hash.py && git stash -q",
        "echo other > src/pay.py && git stash -q -- src/pay.py && git stash -q",
        "git add src && echo other > src/hash.py && git stash -q",
        "git config filter.sum.clean cksum && echo 'hash.py filter=sum' > .git/info/attributes"
        " && git stash -q",
    ],
)
def test_work_that_any_new_stash_has_in_some_form_is_not_discarded(project, command):
    project.write(".git/info/attributes", "")
    assert "discarded" not in Turn(project).write("src/hash.py", WORK).shell(command).end()
