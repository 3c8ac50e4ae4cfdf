"""When points are made, what counts as discarded, and how they are kept small."""

import os
import re
import shutil
import sys
import time
import zlib

import psutil
import pytest

from recovery.fingerprint import fingerprint
from recovery.hook import point_scans
from recovery.restore import limits, writes
from recovery.restore.home import Home
from recovery.restore.prune import size_on_disk
from recovery.worktree import Worktree
from tests.support.agent import Agent
from tests.support.faults import room_for
from tests.support.points import copies, offered_command, points_home, prune_now
from tests.support.project import CHECKOUT
from tests.support.system import GIT
from tests.support.turn import Turn


def wait_until(is_done):
    """Pruning is a process of its own."""
    deadline = time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def reasons(project):
    return [point["reason"] for point in reversed(project.json("restore", "--list"))]


def test_point_is_made_only_when_something_changed_and_is_announced_once(project):
    assert Turn(project, "talk").end() == ""
    assert reasons(project) == []
    turn = Turn(project).write("a.txt", "one").write("a.txt", "two").shell("ls")
    assert reasons(project) == ["before a write", "after a write", "after a write"]
    told = turn.shell("cp a.txt c.txt").end()
    assert reasons(project)[3:] == ["before a command", "after a command"]
    assert told.count("now copied to restore points") == 1
    assert Turn(project).shell("rm -f nothing").end() == ""
    assert len(reasons(project)) == 5
    assert f"5 points in {points_home(project)}; they take 0.1 MB" in project.run("doctor")


def with_logged_git(project, before=""):
    """Return an environment whose git notes its arguments in `calls`."""
    program = project.write(
        "../bin/git", f'#!/bin/sh\necho "$*" >> {project.home}/calls\n{before}\nexec {GIT} "$@"\n'
    )
    program.chmod(0o755)
    return {"PATH": f"{program.parent}:/usr/bin:/bin"}


def test_tools_write_and_a_reading_command_scan_nothing(project):
    Turn(project).write("a.txt", "one")
    turn = Turn(project, env=with_logged_git(project)).write("b.txt", "two").shell("ls src | head")
    assert " status " not in (project.home / "calls").read_text()
    assert copies(project) == [b"one", b"two"]
    turn.shell("touch c.txt")
    assert (project.home / "calls").read_text().count(" status ") == 2


def test_passing_test_is_given_its_fingerprint_by_the_scans_status(project):
    project.write("src/hash.py", "edited")
    Agent(project).prompt("go on")
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}}
    project.hook("pre-tool", **call)
    passed = {"stdout": "3 passed in 0.1s"}
    project.hook("post-tool", env=with_logged_git(project), **call, tool_response=passed)
    assert (project.home / "calls").read_text().count(" status ") == 1
    assert project.files_holding(fingerprint(Worktree(str(project.root)).contents()))


@pytest.mark.parametrize(
    "command",
    [
        "true",
        "echo more >> src/pay.py && rm src/hash.py && ln -s src link",
        "git mv src/pay.py src/paid.py && git rm -q --cached src/hash.py",
        "for n in $(seq 250); do echo $n > $n.txt; done",
        "git clone -q . inner && echo more >> inner/src/pay.py",
        "git config core.autocrlf true && printf 'a\\r\\n' > a.txt",
        "git config filter.up.clean 'tr a-z A-Z' && echo '*.py filter=up' > .gitattributes"
        " && touch -t 200001010000 src/hash.py && echo new > new.py",
        "rm -rf .git",
    ],
)
def test_contents_are_the_same_from_a_scans_status(repo, command):
    assert repo.execute(["sh", "-c", command]).returncode == 0
    status = Worktree(str(repo.root), 60).without_filters().status()
    worktree = Worktree(str(repo.root), 60)
    assert worktree.contents()
    assert worktree.contents(status) == worktree.contents()


@pytest.mark.parametrize(
    ("host", "fields"),
    [
        ("codex", {"tool_name": "Bash", "tool_input": {"command": "rm a.txt"}}),
        (
            "codex",
            {"tool_name": "apply_patch", "tool_input": {"command": "*** Delete File: a.txt"}},
        ),
        ("gemini", {"tool_name": "run_shell_command", "tool_input": {"command": "rm a.txt"}}),
        ("copilot", {"toolName": "bash", "toolArgs": '{"command": "rm a.txt"}'}),
        ("kiro", {"tool_name": "execute_bash", "tool_input": {"command": "rm a.txt"}}),
        ("kiro", {"tool_name": "delete_file", "tool_input": {"targetFile": "a.txt"}}),
        ("cursor", {"tool_name": "Shell", "tool_input": {"command": "rm a.txt"}}),
        ("windsurf", {"tool_info": {"command_line": "rm a.txt"}}),
        ("generic", {"command": "rm a.txt"}),
    ],
)
def test_each_host_gets_a_point_before_a_removal(project, host, fields):
    project.write("a.txt", "made in this turn")
    project.hook("pre-tool", host=host, **fields)
    assert copies(project) == [b"made in this turn"]


def test_config_turns_them_off_and_old_ones_still_expire(project):
    Turn(project).write("a.txt", "one").end()
    project.configure("restore_points = false")
    Turn(project).write("a.txt", "two").end()
    assert copies(project) == [b"one"]
    project.clock_shift = 15 * 86400
    Turn(project).end()
    wait_until(lambda: not list(points_home(project).glob("objects/*/*")))
    assert "restore_points = false" in project.refused("diff")


def test_old_versions_make_room_but_lost_work_and_each_files_newest_copy_stay(project, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_STORE", 2_000_000)
    Turn(project).write("lost.txt", "lost").shell("rm lost.txt").write("lost.txt", "anew").end()
    Turn(project).write("early.txt", "early").shell("git add . && git commit -qm Early").end()
    contents = [os.urandom(90_000) for _ in range(25)]
    for content in contents:
        Turn(project).write("a.bin", content).end()
        prune_now(project)
        assert size_on_disk(Home(str(points_home(project)))) <= 2_000_000
    assert {b"lost", b"early", *contents[-2:]} <= set(copies(project))
    assert contents[0] not in copies(project)
    project.run("restore", "a.bin")
    assert (project.root / "a.bin").read_bytes() == contents[-2]


def test_points_past_the_count_keep_only_newest_copies(project, monkeypatch):
    monkeypatch.setattr(limits, "MOST_POINTS", 4)
    Turn(project).write("b.txt", "only once").shell("git add . && git commit -qm B").end()
    for number in range(8):
        Turn(project).write("a.txt", str(number)).end()
    prune_now(project)
    assert len(reasons(project)) == 5
    assert copies(project) == [b"6", b"7", b"only once"]
    oldest = project.json("restore", "--list")[-1]["point"]
    assert "not among the files" in project.refused("restore", "src/pay.py", "--from", oldest)


def test_data_never_takes_the_room_of_source(project, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_STORE", 1_000_000)
    for number in range(8):
        project.write(f"media/{number}.mp4", os.urandom(200_000))
    for number in range(5):
        project.write("src/pay.py", f"work {number}")
        project.run(*offered_command(Turn(project).shell("git checkout -q .").end()))
        assert (project.root / "src/pay.py").read_text() == f"work {number}"
    assert "There is no copy of media/" in Turn(project).shell("rm -r media").end()


def test_file_that_lies_apart_is_copied_before_a_heap_whose_loss_is_told(project, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILES", 10)
    for number in range(300):
        project.write(f"a/heap/{number % 30}/{number}.csv", f"row {number}")
    project.write("a/z/notes.md", "mine")
    told = Turn(project).shell("rm -r a").end()
    assert "did not fit" in told
    project.run(*offered_command(told))
    assert (project.root / "a/z/notes.md").read_text() == "mine"


def test_slow_status_is_tried_once_and_tracked_and_written_files_still_come_back(
    project, monkeypatch
):
    monkeypatch.setattr(point_scans, "_STATUS_SECONDS", 0.3)
    slow = with_logged_git(project, 'case " $* " in *" status "*) exec sleep 5;; esac')
    project.write("src/hash.py", "by hand")
    Turn(project).write("new.py", "by a tool")
    Turn(project, env=slow).shell("git checkout -q .").shell("rm new.py")
    assert (project.home / "calls").read_text().count(" status ") == 1
    project.run("restore", "--lost")
    assert (project.root / "src/hash.py").read_text() == "by hand"
    assert (project.root / "new.py").read_text() == "by a tool"


def test_git_that_hangs_over_a_written_file_is_ended_and_the_file_is_not_copied(
    project, monkeypatch
):
    monkeypatch.setattr(writes, "_GIT_SECONDS", 0.3)
    hanging = with_logged_git(project, 'case " $* " in *" check-ignore "*) exec sleep 600;; esac')
    earlier = set(psutil.Process().children())
    turn = Turn(project, env=hanging).write("a.txt", "perhaps ignored")
    assert "git did not say in time" in "".join(turn.told)
    assert copies(project) == []
    for child in set(psutil.Process().children()) - earlier:
        assert child.wait(60) == -9


def test_point_that_the_disk_cannot_take_is_skipped_and_doctor_says_so(project):
    project.write("a.bin", os.urandom(200_000))
    payload = project.payload(tool_name="Bash", tool_input={"command": "rm a.bin"})
    assert "no restore point" in project.raw_hook(
        "claude", "pre-tool", payload, **room_for(100_000)
    )
    assert "The last one was skipped" in project.run("doctor")
    Turn(project).end()
    assert "The last one was skipped" not in project.run("doctor")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_forget_removes_the_copies_that_hold_the_text(project, encoding):
    turn = Turn(project).write("a.txt", "it is tangerine-42".encode(encoding))
    turn.write("b.txt", "harmless").write("tangerine-42.txt", "named").shell("rm *.txt").end()
    project.run("forget", "--match", stdin="tangerine-42")
    assert copies(project) == [b"harmless"]
    assert project.files_holding("tangerine-42") == []
    assert "erased by recover forget" in project.refused("restore", "a.txt")
    project.run("restore", ".")
    assert (project.root / "b.txt").read_text() == "harmless"


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"number": "x"}', b"\xff"])
def test_damaged_list_costs_only_its_own_point(project, damage):
    for text in ("one", "two"):
        Turn(project).write("a.txt", text).end()
    for name in ("000006.json", "note.json", "losses.json", "../../ledger.json"):
        (points_home(project) / "trees/main" / name).write_bytes(damage)
    Turn(project).end()
    project.run("resume")
    project.run("restore", "a.txt")
    assert (project.root / "a.txt").read_text() == "one"


def test_manual_lists_every_name_that_is_never_copied():
    manual = (CHECKOUT / "docs/privacy.md").read_text()
    names = [*limits.SECRET_NAMES, *limits.SECRET_FOLDERS, *limits.SECRET_DATA_FOLDERS]
    names += [f"*{end}" for end in limits.SECRET_ENDINGS]
    names += [f"{start}*" for start in limits.SECRET_STARTS]
    names += [f"*{part}*" for part in limits.SECRET_PARTS]
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    "path",
    [
        *(".env.production", "prod.env", "a/id_rsa", "credentials.json", "config/secrets.yml"),
        *("secrets/db_password", ".aws/config", "auth.json", ".codex/auth.json", "tls/X.KEY"),
        *("client_secret_12.apps.example.json", ".docker/config.json", "kubeconfig"),
        *("prod-kubeconfig.yaml", "terraform.tfstate.1700000000.backup", "my-service-account.json"),
        *(".env~", ".envrc.local", "secrets/db.password", "id_rsa_github.com", "server.key.bak"),
    ],
)
def test_real_secret_file_is_known_by_its_name(path):
    assert limits.has_secret_name(path)


@pytest.mark.parametrize(
    "path",
    [
        *("credentials.py", "src/secrets.ts", "secrets/manager.go", "locales/en/auth.json"),
        *(".env.example", "kubeconfig.go", "docs/credentials.md", ".docker/Dockerfile"),
    ],
)
def test_source_is_no_secret_whatever_its_name(path):
    assert not limits.has_secret_name(path)


def test_copies_are_private_and_outside_the_project(project):
    Turn(project).write("a.txt", "one").end()
    home = points_home(project)
    assert home.parent == project.home / ".local/share/recover/points"
    assert [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077] == []
    assert str(home) in project.run("uninstall")


def test_moved_project_keeps_its_points_and_a_copy_gets_its_own(project):
    Turn(project).write("a.txt", "one").shell("rm a.txt").end()
    copy, moved = project.root.with_name("copy"), project.root.with_name("moved")
    shutil.copytree(project.root, copy, symlinks=True)
    Turn(project.beside("copy")).write("b.txt", "two").end()
    project.root.rename(moved)
    project.beside("moved").run("restore", "a.txt")
    assert (moved / "a.txt").read_text() == "one"
    assert "no copy of a.txt" in project.beside("copy").refused("restore", "a.txt")


def replace_with_clone(project, source, *options):
    shutil.rmtree(project.root)
    project.root.mkdir()
    project.git("clone", "-q", *options, source.as_uri(), ".")
    project.run("init", "--host", "claude")


def pushed(project):
    project.git("clone", "-q", "--bare", ".", "../origin.git")
    return project.root.with_name("origin.git")


def unrelated(project):
    other = project.beside("unrelated")
    other.git("init", "-q", "-b", "main")
    other.with_sources().commit("Another project")
    return other.root


@pytest.mark.parametrize("has_unpushed_commit", [False, True])
def test_project_that_is_cloned_again_at_its_path_gets_its_work_back(project, has_unpushed_commit):
    origin = pushed(project)
    if has_unpushed_commit:
        project.write("local.txt", "never pushed")
        project.commit("Local")
    Turn(project).write("a.txt", "one").write("src/hash.py", "edited").end()
    replace_with_clone(project, origin)
    assert project.drift()["discarded"]["paths"] == ["a.txt", "src/hash.py"]
    told = Turn(project).end()
    assert "restore points of an earlier one" in told
    project.run(*offered_command(told))
    assert (project.root / "a.txt").read_text() == "one"
    assert (project.root / "src/hash.py").read_text() == "edited"
    assert Turn(project).end() == ""


def test_project_that_was_moved_aside_for_a_clone_keeps_its_points(project):
    origin = pushed(project)
    Turn(project).write("a.txt", "one").end()
    shutil.copytree(project.root, project.root.with_name("old"), symlinks=True)
    replace_with_clone(project, origin)
    Turn(project).end()
    old = project.beside("old")
    (old.root / "a.txt").unlink()
    for own in (old, project):
        own.run("restore", "a.txt")
        assert (own.root / "a.txt").read_text() == "one"


def test_forget_in_a_new_clone_reaches_the_earlier_ones_copies(project):
    origin = pushed(project)
    Turn(project).write("a.txt", "tangerine").end()
    replace_with_clone(project, origin)
    Turn(project).end()
    project.root.rename(project.root.with_name("renamed"))
    project.beside("renamed").run("forget", "--match", stdin="tangerine")
    copies = [path.read_bytes() for path in project.home.glob("**/points/*/objects/*/*")]
    assert not any(b"tangerine" in zlib.decompress(copy) for copy in copies)
    assert len(list(project.home.glob("**/points/*/objects"))) == 2


def test_shallow_clone_restores_before_any_hook_and_says_whose_points_they_are(project):
    project.write("b.txt", "second")
    project.commit("Second")
    Turn(project).write("a.txt", "one").end()
    replace_with_clone(project, pushed(project), "--depth=1")
    assert "restore points of an earlier one" in project.attempt("restore", "a.txt").stderr
    assert (project.root / "a.txt").read_text() == "one"


def test_another_project_at_the_path_gets_no_points_and_leaves_them_for_the_first(project):
    origin = pushed(project)
    Turn(project).write("a.txt", "one").end()
    replace_with_clone(project, unrelated(project))
    assert reasons(project) == []
    assert "a.txt" not in Turn(project).write("b.txt", "two").end()
    assert b"one" not in copies(project)
    replace_with_clone(project, origin)
    project.run("restore", "a.txt")
    assert "no copy of b.txt" in project.refused("restore", "b.txt")


def test_clone_at_another_path_gets_no_points(project):
    origin = pushed(project)
    Turn(project).write("a.txt", "one").end()
    shutil.rmtree(project.root)
    elsewhere = project.beside("elsewhere")
    replace_with_clone(elsewhere, origin)
    assert reasons(elsewhere) == []


def test_points_age_out_when_another_project_has_their_path(project):
    Turn(project).write("a.txt", "one").end()
    home = points_home(project)
    replace_with_clone(project, unrelated(project))
    Turn(project).end()
    project.clock_shift = 15 * 86400
    Turn(project).end()
    wait_until(lambda: not home.exists())


def test_points_of_a_deleted_project_age_out(project):
    other = project.beside("other").with_git()
    other.run("init", "--host", "claude")
    Turn(other).write("a.txt", "one").end()
    Turn(project).end()
    home = points_home(other)
    shutil.rmtree(other.root)
    project.clock_shift = 15 * 86400
    Turn(project).end()
    wait_until(lambda: not home.exists())


def test_data_folder_that_cannot_be_written_is_told_once(project):
    blocked = {"XDG_DATA_HOME": str(project.write("../not-a-folder", ""))}
    told = Turn(project, env=blocked).write("a.txt", "one").shell("touch b").end()
    assert told.count("no restore point could be made") == 1
    assert "not-a-folder" in told
    assert "restore point" not in Turn(project, env=blocked).write("a.txt", "two").end()
    assert "not-a-folder" in project.refused("restore", "a.txt", env=blocked)


def test_file_that_is_untracked_in_order_to_ignore_it_is_not_copied(project):
    turn = Turn(project).shell("git rm -q --cached src/pay.py; echo pay.py > .gitignore")
    turn.write("src/pay.py", "private").end()
    assert copies(project) == [b"pay.py\n"]


@pytest.mark.parametrize("value", ["false", '"false"'])
def test_git_clean_does_not_turn_the_copies_back_on(project, value):
    project.configure(f"restore_points = {value}\nactivity_days = 0")
    Turn(project).shell("git clean -fdq").write("a.txt", "one").end()
    assert copies(project) == list(project.store.glob("activity/*")) == []


def test_forgotten_text_is_not_copied_again_from_gits_index(project):
    turn = Turn(project).write("a.txt", "tangerine-42").shell("git add a.txt").write("a.txt", "ok")
    turn.end()
    project.run("forget", "--match", stdin="tangerine-42")
    Turn(project).shell("true > b").end()
    assert b"tangerine-42" not in copies(project)


def test_points_outlive_gits_folder(project):
    Turn(project).write("a.txt", "one").end()
    project.execute(["sh", "-c", "rm -rf .git a.txt && git init -q"])
    project.run("init", "--host", "claude")
    project.run("restore", "a.txt")
    assert (project.root / "a.txt").read_text() == "one"


WATCHED_STOP = """
import atexit, sys
def watch(event, args):
    if event == "os.rename" or (event == "open" and str(args[0]).endswith("lock")):
        print(event, args[0], file=sys.stderr)
sys.addaudithook(watch)
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from recovery.hook.main import run_hook
run_hook(["claude", "stop"])
"""


def watched_stop(project):
    """Return what a stop did in the points' folder, and all that was noted of it."""
    done = project.execute([sys.executable, "-c", WATCHED_STOP], stdin=project.payload())
    lines = [line for line in done.stderr.splitlines() if str(points_home(project)) in line]
    return [re.sub(r" .*/|\.\d+\.tmp", " ", line).strip() for line in lines], done.stderr


def test_end_of_an_idle_turn_locks_once_writes_nothing_and_imports_little(project):
    project.git("worktree", "add", "-qb", "side", "../side")
    Turn(project).write("src/hash.py", "edited").shell("git commit -qam Edit").end()
    Turn(project)
    steps, noted = watched_stop(project)
    assert steps == ["open lock"]
    for module in ("restore.review", "restore.writes", "command_line"):
        assert module not in noted


def test_end_of_a_turn_saves_the_note_once_in_each_worktree_that_it_was_in(project):
    for name in ("side", "unvisited"):
        project.git("worktree", "add", "-qb", name, f"../{name}")
    Turn(project).write("a.txt", "one").write("../side/b.txt", "two")
    steps, _ = watched_stop(project)
    assert steps.count("open lock") == steps.count("os.rename note.json") == 2
