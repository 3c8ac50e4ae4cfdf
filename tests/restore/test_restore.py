import os
import re
import stat

import pytest

from tests.support.points import copies, killed_at_rename, offered_command
from tests.support.project import Project
from tests.support.terminal import on_a_terminal
from tests.support.turn import Turn

WIPE = "git checkout . && git clean -fd -e .recovery"


def read(project, name):
    return (project.root / name).read_bytes()


def users_git(project):
    found = project.snapshot(project.root / ".git")
    return {name: content for name, content in found.items() if not name.startswith("recover")}


def test_work_of_the_user_and_the_agent_comes_back_by_the_command_that_is_offered(project):
    project.write("src/hash.py", "the user's edit")
    turn = Turn(project).write("src/pay.py", "the agent's edit").shell("echo new > src/new.py")
    told = turn.shell(WIPE).end()
    assert "discarded in src/hash.py, src/new.py, src/pay.py" in told
    assert offered_command(project.run("resume")) == offered_command(told)
    assert project.drift()["discarded"]["paths"] == ["src/hash.py", "src/new.py", "src/pay.py"]
    assert read(project, "src/hash.py") == b"fragile\n"
    done = project.run(*offered_command(told))
    assert [read(project, f"src/{name}.py") for name in ("hash", "pay", "new")] == [
        b"the user's edit",
        b"the agent's edit",
        b"new\n",
    ]
    assert "discarded" not in project.drift()
    project.run(*offered_command(done))
    assert project.git("status", "--short", "src") == ""
    assert "discarded" not in Turn(project).end()


def test_bytes_modes_links_and_odd_names_come_back_exactly(project):
    names = ['a b/ü\n"c".bin', "-rf", "tool", os.fsdecode(b"caf\xe9"), "empty"]
    for name in names:
        project.write(
            name, b"\0\xff\r\n" * (name != "empty") + os.fsencode(name) * (name != "empty")
        )
    (project.root / "tool").chmod(0o750)
    (project.root / "link").symlink_to("../outside")
    before = {name: read(project, name) for name in names}
    told = Turn(project).shell("git clean -fdq -e .recovery").end()
    assert offered_command(told) == ["restore", "--lost"]
    project.run("restore", ".")
    project.run("restore", "empty")
    assert {name: read(project, name) for name in names} == before
    assert stat.S_IMODE((project.root / "tool").stat().st_mode) == 0o750
    assert os.readlink(project.root / "link") == "../outside"


def test_no_filter_or_hook_runs_and_the_users_git_is_untouched(project):
    project.write(".gitattributes", "*.py filter=shout text eol=crlf\n")
    project.commit("Attributes")
    ran = project.home / "ran"
    for step in ("clean", "smudge"):
        project.git("config", f"filter.shout.{step}", f"touch {ran}; tr a-z A-Z")
    project.git("config", "filter.shout.required", "true")
    project.git("config", "core.fsmonitor", f"touch {ran}")
    project.prompt("go")
    project.write("src/hash.py", "fragilE\n")  # The same size, so git has to look inside.
    project.write("src/pay.py", mixed := b"one\r\ntwo\n")
    ran.unlink(missing_ok=True)
    before = users_git(project)
    project.hook("pre-tool", tool_name="Bash", tool_input={"command": "rm src/pay.py"})
    (project.root / "src/pay.py").unlink()
    project.run("diff")
    project.run("restore", "src/pay.py")
    assert read(project, "src/pay.py") == mixed
    assert not ran.exists()
    assert users_git(project) == before


def test_points_survive_git_clean_with_ignored_files(project):
    told = Turn(project).write("notes.txt", "precious").shell("git clean -fdxq").end()
    assert "had been deleted, as by git clean" in told
    project.run(*offered_command(told))
    assert read(project, "notes.txt") == b"precious"


def test_default_is_the_newest_copy_that_differs_and_a_point_can_be_named(project):
    for text in ("one", "two", "three"):
        Turn(project).write("a.txt", text).end()
    first = project.json("restore", "--list", "a.txt")[-1]["point"]
    project.run("restore", "a.txt")
    assert read(project, "a.txt") == b"two"
    project.run("restore", "../a.txt", "--from", f"#{first}", cwd=project.root / "src")
    assert read(project, "a.txt") == b"one"
    project.write("a.txt", "never seen by a hook")
    result = project.json("restore", "a.txt")
    project.run("restore", "a.txt", "--from", result["undo"])
    assert read(project, "a.txt") == b"never seen by a hook"
    assert "no restore point 99" in project.refused("restore", "a.txt", "--from", "99")
    project.refused("restore", code=2)


def test_folder_goes_back_to_a_point_with_its_deletions_and_its_committed_files(project):
    project.git("config", "core.autocrlf", "true")
    (project.root / "src/pay.py").unlink()
    turn = Turn(project).shell("echo changed > src/hash.py").write("src/extra.py", "extra")
    turn.write("src/pay.py", "again").write("other.txt", "kept").end()
    start = project.json("restore", "--list")[-1]["point"]
    assert "Removed src/extra.py" in project.run("restore", "src", "--from", start)
    assert project.snapshot(project.root / "src") == {"hash.py": b"fragile\r\n"}
    assert read(project, "other.txt") == b"kept"


def test_nothing_is_written_through_a_link_or_outside_the_work_tree(project):
    (outside := project.home / "outside").mkdir()
    (outside / "a.txt").write_text("theirs")
    Turn(project).write("docs/a.txt", "ours").write("b.txt", "ours").write("c.txt", "ours").end()
    project.execute(["sh", "-c", f"rm -r docs b.txt c.txt; ln -s {outside} docs"])
    (project.root / "b.txt").symlink_to(outside / "a.txt")
    os.link(outside / "a.txt", project.root / "c.txt")
    assert "docs is a link" in project.refused("restore", "b.txt", "docs/a.txt")
    assert (project.root / "b.txt").is_symlink()
    assert "outside the work tree" in project.refused("restore", outside / "a.txt")
    project.refused("restore", ".git/config", "--from", "1")
    project.run("restore", "b.txt", "c.txt")
    assert read(project, "b.txt") == read(project, "c.txt") == b"ours"
    assert project.snapshot(outside) == {"a.txt": b"theirs"}


def test_file_that_cannot_be_copied_is_never_overwritten(project):
    Turn(project).write("data.txt", "small").write("out.log", "early").end()
    project.write("data.txt", b"x" * 10_000_001)
    project.write(".gitignore", "*.log\n")
    project.write("out.log", "late")
    assert "is over 10 MB, so what it holds now" in project.refused("restore", "data.txt")
    assert "is ignored by git, so what it holds" in project.refused("restore", "out.log")
    assert (len(read(project, "data.txt")), read(project, "out.log")) == (10_000_001, b"late")


@pytest.mark.parametrize(
    ("name", "size", "reason"),
    [
        *((name, 9, "secrets") for name in (".env.local", "a/id_rsa", "X.PEM", "p.tfvars")),
        *((name, 9, "secrets") for name in (".npmrc", "credentials.json", ".aws/config")),
        ("build.log", 9, "ignored by git"),
        ("big.bin", 10_000_001, "over 10 MB"),
    ],
)
def test_file_that_is_never_copied_is_named_when_asked_for(project, name, size, reason):
    project.write(".gitignore", "*.log\n")
    project.commit("Ignore logs")
    Turn(project).write(name, "k" * size).shell(f"rm {name}").end()
    assert reason in project.refused("restore", name)
    assert copies(project) == []


def test_each_worktree_has_its_own_points_and_a_submodule_is_the_projects(project):
    origin = project.beside("origin").with_git()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.root, "lib")
    project.commit("Add the library")
    project.git("worktree", "add", "-q", ".claude/worktrees/a")
    side = Project(project.root / ".claude/worktrees/a", project.home)
    Turn(side, session="s2").write("a.txt", "side").shell("rm a.txt").end()
    Turn(project).write("lib/src/pay.py", "patched").shell("git -C lib checkout -q .").end()
    assert "no copy of a.txt" in project.refused("restore", "a.txt")
    side.run("restore", "a.txt")
    project.run("restore", ".")
    assert (read(side, "a.txt"), read(project, "lib/src/pay.py")) == (b"side", b"patched")


def test_without_git_it_says_that_it_is_unavailable(folder):
    folder.run("init", "--host", "claude")
    Turn(folder).write("a.txt", "one").end()
    for command in (("diff",), ("restore", "a.txt"), ("restore", "--list")):
        assert "unavailable" in folder.refused(*command)
    assert "Unavailable" in folder.run("doctor")


def test_diff_shows_the_latest_turn_that_changed_files_and_can_be_applied(project):
    Turn(project).write("old.txt", "an earlier turn\n").end()
    project.write("users.txt", "between turns\n")
    turn = Turn(project).write("src/hash.py", "sturdy\n").write("new.txt", "new\n")
    turn.write(".env", "A=1").shell("git add src && git commit -qm Hash && rm old.txt").end()
    Turn(project, "just talk").shell("ls").end()
    done = project.attempt("diff")
    assert re.findall(r"(?m)^[-+]\w.*", done.stdout) == [
        "+new",
        "-an earlier turn",
        "-fragile",
        "+sturdy",
    ]
    assert "Not compared: .env" in done.stderr
    project.git("apply", "--reverse", "--check", stdin=done.stdout)
    assert "3 files changed" in project.run("diff", "--stat")
    assert "+between turns" in project.run("diff", "1")


def test_diff_of_a_turn_that_was_cut_off_shows_its_edits(project):
    Turn(project).write("a.txt", "one\n").end()
    Turn(project).write("b.txt", "two\n")
    assert re.findall(r"(?m)^\+\w.*", project.run("diff")) == ["+two"]


def test_diff_uses_gits_pager_and_colours_and_spells_out_control_codes(project):
    Turn(project).write("a.txt", "\x1b]0;title\x07 LAST\n").end()
    project.git("config", "core.pager", "sed s/^/paged:/")
    project.git("config", "color.diff.new", "blue")
    with on_a_terminal(project, "diff") as terminal:
        shown = terminal.read_until("LAST")
    assert "paged:\x1b[34m+" in shown
    assert "\\x1b]0;title\\x07 LAST" in shown
    assert "\x1b" not in project.run("diff").replace("\x1b]0", "")


def test_offered_path_that_means_another_file_in_a_subfolder_is_refused(project):
    Turn(project).write("pay.py", "top").write("src/pay.py", "inner").shell("rm pay.py").end()
    inside = {"cwd": project.root / "src"}
    assert "./pay.py or the discarded ../pay.py" in project.refused("restore", "pay.py", **inside)
    project.run("restore", "../pay.py", **inside)
    assert (read(project, "pay.py"), read(project, "src/pay.py")) == (b"top", b"inner")


def test_folder_restore_keeps_what_was_ignored_then_and_brings_a_committed_folder_back(project):
    project.write(".gitignore", "local/\n")
    project.write("local/db.yml", "mine")
    project.commit("Ignore")
    Turn(project).shell(": > .gitignore; rm -r src; touch local/db.yml").end()
    project.run("restore", "src", "--from", "1")
    assert "local/db.yml, which may have been there" in project.run("restore", ".", "--from", "1")
    assert (read(project, "local/db.yml"), read(project, "src/hash.py")) == (b"mine", b"fragile\n")


def test_swap_of_a_folder_and_a_file_is_restored_and_undone(project):
    Turn(project).write("u/v/a", "in a folder").shell("rm -r u; echo a file > u").end()
    done = project.run("restore", ".", "--from", "2")
    assert read(project, "u/v/a") == b"in a folder"
    project.run(*offered_command(done))
    assert read(project, "u") == b"a file\n"


def test_folder_restore_heeds_only_the_ignore_rules_above_a_file(project):
    Turn(project).write("src/a.py", "mine").end()
    turn = Turn(project).write("src/new.py", "new").write("docs/new.md", "new")
    turn.write("docs/.gitignore", "*.log\n").end()
    assert "Removed src/new.py" in project.run("restore", "src", "--from", "2")
    told = project.run("restore", "docs", "--from", "2")
    assert told.startswith("Nothing was restored.")
    assert "docs/new.md, which may have been there" in told


def test_folder_goes_back_to_a_tools_point(project):
    project.write("src/by-hand.txt", "mine")
    turn = Turn(project).write("src/hash.py", "one").write("src/a.py", "a")
    turn.write("src/hash.py", "two").write("src/b.py", "b").shell("rm src/pay.py").end()
    point = project.json("restore", "--list", "src/a.py")[-1]["point"]
    project.run("restore", "src", "--from", point)
    held = project.snapshot(project.root / "src")
    assert held.pop("pay.py").startswith(b"line 0")
    assert held == {"by-hand.txt": b"mine", "hash.py": b"one", "a.py": b"a"}


def test_file_gets_the_lost_version_and_not_a_later_try(project):
    turn = Turn(project).write("src/pay.py", "an hour's work").shell("git checkout -q .")
    turn.write("src/pay.py", "try 1").write("src/pay.py", "try 2").end()
    project.run("restore", "src/pay.py")
    assert read(project, "src/pay.py") == b"an hour's work"
    assert "discarded" not in project.drift()


@pytest.mark.parametrize("step", range(1, 11))
def test_killed_restore_can_be_run_again_and_leaves_no_litter(project, step):
    told = Turn(project).write("a/a.py", "a").write("b/b.py", "b").shell("rm -r a b").end()
    project.patches = [killed_at_rename(step)]
    assert project.attempt(*offered_command(told)).returncode == -9
    project.patches = []
    project.attempt(*offered_command(told))
    assert project.git("status", "--short", "-uall", "a", "b").split() == [
        "??",
        "a/a.py",
        "??",
        "b/b.py",
    ]
    assert (read(project, "a/a.py"), read(project, "b/b.py")) == (b"a", b"b")
    assert "discarded" not in project.drift()


def test_list_does_not_call_a_file_deleted_that_a_restore_was_about_to_create(project):
    Turn(project).write("a.txt", "one").shell("rm a.txt").write("a.txt", "two").end()
    [beside] = project.json("restore", "--lost")["restored"]
    listing = project.run("restore", "--list")
    assert re.search(rf"before a restore .*not there: {beside['path']}", listing)
    assert "deleted" not in listing
    Turn(project).shell("rm src/hash.py").end()
    assert "deleted: src/hash.py" in project.run("restore", "--list")
