"""Afterwards nothing acknowledged is lost or doubled, and the next command needs no repair."""

import itertools
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime

import pytest

from recovery.store.layout import find_project
from recovery.workspace.transaction import read
from recovery.workspace.verify import verify_store
from tests.support.faults import KILLER, room_for
from tests.support.project import CHECKOUT, context_of, made_up_key, warning_of

MEGABYTES = "0123456789abcdé\n" * 130_000
LONG = MEGABYTES[:150_000]


def settled(project):
    """The next writer's view, checked in this process because it is asked for hundreds of times."""
    store = find_project(str(project.root)).store()
    reading = read(store)
    assert verify_store(store).problems == []
    return reading


def prompt_labels(reading):
    return Counter(e.data["text"].partition(" ")[0] for e in reading.log.of_types(("prompt",)))


def test_twenty_processes_each_add_a_task_and_log_a_prompt(project):
    def work(number):
        project.run("task", "add", f"Task {number}")
        project.prompt(f"Prompt {number}", session=f"s{number}")

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, range(20)))
    assert sorted(task["title"] for task in project.tasks().values()) == sorted(
        f"Task {n}" for n in range(20)
    )
    assert sorted(project.prompts()) == sorted(f"Prompt {n}" for n in range(20))


def test_sixteen_writers_mixing_prompts_commands_and_hand_edits(project):
    writers = [
        subprocess.Popen(
            [sys.executable, "-m", "tests.support.busy_writer", project.root, project.home, str(n)],
            env=project.env,
            cwd=CHECKOUT,
        )
        for n in range(16)
    ]
    assert [writer.wait(120) for writer in writers] == [0] * 16
    found = prompt_labels(settled(project)) + Counter(t["title"] for t in project.tasks().values())
    assert found == Counter(f"w{writer}n{number}" for writer in range(16) for number in range(25))
    project.assert_sound()


@pytest.mark.parametrize("is_board_edited", [False, True], ids=["light path", "through the spool"])
def test_prompt_hook_killed_at_each_step(project, is_board_edited):
    project.hook("session-start")
    for step in itertools.count(1):
        if is_board_edited:
            project.add_to_board("\n")
        payload = project.payload(prompt=f"p{step} {LONG}")
        done = project.execute(
            [sys.executable, KILLER, str(step), "hook", "claude", "prompt-submit"], stdin=payload
        )
        project.prompt(f"after{step} it")
        labels = prompt_labels(settled(project))
        assert set(labels.values()) == {1}
        assert all(f"after{n}" in labels for n in range(1, step + 1))
        if done.returncode != -signal.SIGKILL:
            break
    assert step > 5
    assert f"p{step}" in labels
    assert any(path.stat().st_size > len(LONG) // 2 for path in project.store.rglob("*.torn"))


def test_transaction_killed_at_each_step_counts_whole_or_not_at_all(project):
    for step in itertools.count(1):
        project.add_to_board(f"- [-] hand{step}\n")
        done = project.execute(
            [sys.executable, KILLER, str(step), "task", "add", f"command{step}", "--start"]
        )
        tasks = list(settled(project).state.tasks.values())
        assert {task.status for task in tasks} == {"IN_PROGRESS"}
        titles = Counter(task.title for task in tasks)
        assert set(titles.values()) == {1}
        assert f"hand{step}" in titles
        assert all(task.title in project.board.read_text() for task in tasks)
        if done.returncode != -signal.SIGKILL:
            break
    assert step > 10
    assert f"command{step}" in titles


@pytest.mark.parametrize("command", ["task done", "forget"])
def test_archiving_and_erasing_killed_at_each_step(project, command):
    for step in itertools.count(1):
        project.run("task", "add", f"secret{step}!", "--start")
        arguments = ["task", "done", str(step)] if command == "task done" else ["forget", "--match"]
        done = project.execute(
            [sys.executable, KILLER, str(step), *arguments], stdin=f"secret{step}!"
        )
        has_begun = (project.store / "unfinished.json").exists()
        settled(project)
        assert not has_begun or project.files_holding(f"secret{step}!") == []
        project.run(*arguments, stdin=f"secret{step}!")
        if command == "forget":
            assert project.files_holding(f"secret{step}!") == []
        else:
            assert project.archive().count(f"secret{step}!") == 1
        if done.returncode != -signal.SIGKILL:
            break
    assert step > 8
    project.assert_sound()


def test_sigkill_at_random_moments(project):
    rng, acknowledged = random.Random(1), []
    project.hook("session-start")
    for number in range(20):
        payload = project.home / "payload"
        payload.write_text(project.payload(prompt=f"p{number} {MEGABYTES}"))
        with (
            payload.open() as stdin,
            project.spawn("hook", "claude", "prompt-submit", stdin=stdin) as hook,
        ):
            timer = threading.Timer(rng.uniform(0.02, 0.6) if number else 100, hook.kill)
            timer.start()
            acknowledged += [f"p{number}"] * (hook.wait() == 0)
            timer.cancel()
    labels = prompt_labels(settled(project))
    assert set(labels.values()) == {1}
    assert set(acknowledged) <= labels.keys()
    project.assert_sound()


@contextmanager
def lock_held_by_a_stopped_process(project):
    script = (
        "import fcntl, sys, time; f = open(sys.argv[1]); fcntl.flock(f, fcntl.LOCK_EX); "
        "print(flush=True); time.sleep(999)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, project.store / "lock"], stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        holder.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            holder.kill()


def test_held_lock_sends_the_prompt_to_the_spool_and_still_gives_a_brief(project):
    project.run("task", "add", "Pay", "--start")
    with lock_held_by_a_stopped_process(project):
        assert "spool" in warning_of(project.prompt("while locked"))
        assert "spool" in warning_of(project.hook("stop"))
        assert "Pay" in context_of(project.hook("session-start", session="s2"))
        assert "Pay" in project.run("resume")
    project.prompt("afterwards")
    assert project.prompts() == ["while locked", "afterwards"]
    project.assert_sound()


@pytest.mark.parametrize(
    "broken", ["recovery.store.settings.load_settings", "recovery.store.checkpoint.load_checkpoint"]
)
def test_prompt_is_spooled_when_set_up_fails_and_redacted_when_it_is_filed(project, broken):
    project.configure('redact_patterns = ["acme-[a-z]+"]')
    module, _, name = broken.rpartition(".")
    project.patches = [f"import {module}; {broken} = lambda *_: {{}}['{name}']"]
    done = project.execute(
        project.argv("hook", "claude", "prompt-submit"),
        stdin=project.payload(prompt=f"bill acme-bank with {made_up_key()}"),
    )
    assert "safe in .recovery/spool/" in warning_of(done.stdout)
    assert project.files_holding(made_up_key()) == []
    project.patches = []
    assert project.prompts() == ["bill [REDACTED:custom] with [REDACTED:anthropic]"]
    assert project.files_holding("acme-bank") == []


def test_full_disk_spools_where_it_can_and_says_so_where_it_cannot(project):
    project.hook("session-start")
    project.prompt("x" * 5000)
    room = project.segment().stat().st_size + 100

    def send(text, size):
        return warning_of(
            project.raw_hook(
                "claude", "prompt-submit", project.payload(prompt=text), **room_for(size)
            )
        )

    assert "could NOT be recorded" in send("no room at all", 10)
    assert "spool" in send("room in the spool", room)
    assert "free space" in project.refused("task", "add", "Pay", **room_for(room))
    assert project.prompts()[1:] == ["room in the spool"]
    assert project.tasks() == {}
    project.assert_sound()


def obeying_permissions():
    """Root ignores modes unless it gives up that capability."""
    if os.geteuid() == 0:
        import ctypes

        drop_from_bounding_set, override_modes = 24, 1
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, override_modes, 0, 0, 0) == 0


def test_read_only_store_is_reported_and_can_still_be_read(project):
    project.run("task", "add", "Pay", "--start")
    subprocess.run(["chmod", "-R", "a-w", project.store], check=True)
    as_user = {"preexec_fn": obeying_permissions}
    output = project.raw_hook("claude", "prompt-submit", project.payload(prompt="lost"), **as_user)
    assert "could NOT be recorded. Permission denied" in warning_of(output)
    assert "Pay" in project.raw_hook("claude", "session-start", project.payload(), **as_user)
    assert "Pay" in project.run("resume", **as_user)
    assert "Permission denied" in project.refused("task", "add", "More", **as_user)
    subprocess.run(["chmod", "-R", "u+w", project.store], check=True)
    project.assert_sound()


@pytest.mark.parametrize("harm", ["deleted", "garbage", "one byte", "older"])
def test_cache_can_be_lost_at_any_time(project, harm):
    cache = project.store / "cache"
    older = project.snapshot(cache)
    project.run("task", "add", "Pay", "--start")
    project.prompt("before")
    for name in ("checkpoint", "state"):
        content = (cache / name).read_bytes()
        (cache / name).write_bytes(
            {"one byte": content.replace(b"Pay", b"Toy"), "older": older[name]}.get(harm, b"\0{")
        )
    if harm == "deleted":
        shutil.rmtree(cache)
    assert "Pay" in context_of(project.prompt("after"))
    assert project.prompts() == ["before", "after"]
    project.assert_sound()


def test_midnight_daylight_saving_and_a_clock_that_steps_back(project):
    project.env["TZ"] = "CET-1CEST,M3.5.0,M10.5.0/3"
    moments = [
        "2026-10-24T23:59:00+02:00",
        "2026-10-25T02:30:00+02:00",
        "2026-10-25T02:10:00+01:00",
        "2026-10-24T12:00:00+02:00",
    ]
    for moment in moments:
        project.clock_shift = datetime.fromisoformat(moment).timestamp() - time.time()
        project.prompt(moment)
    project.clock_shift = 0
    assert [(e["at"][:16], e["at"][-6:]) for e in project.events("prompt")] == [
        (m[:16], m[-6:]) for m in moments
    ]
    days = {
        path.name[:10]: path.read_text().count("\n## ") for path in project.store.glob("history/*")
    }
    assert days == {"2026_10_24": 2, "2026_10_25": 2}
    assert (
        project.json("audit", "--since", "2026-10-25", "--until", "2026-10-25")["summary"][
            "prompts"
        ]
        == 2
    )
    project.assert_sound()


def test_damaged_event_is_reported_while_the_rest_stays_in_use(folder):
    folder.run("init", "--host", "claude")
    folder.run("task", "add", "Pay", "--start")
    for text in ("one", "two", "three"):
        folder.prompt(text)
    folder.segment().write_bytes(folder.segment().read_bytes().replace(b'"two"', b"\xff\0"))
    assert "1 damaged line" in warning_of(folder.prompt("four"))
    assert folder.prompts() == ["one", "three", "four"]
    assert folder.statuses() == {"1": "IN_PROGRESS"}
    assert "Event 6 is damaged" in folder.refused("verify")
    assert "The chain is broken" in folder.run("audit")
    assert "No good copy" in folder.refused("rebuild")
    assert b"\xff\0" in next(folder.store.glob("log/*/*.damaged")).read_bytes()


def test_store_of_a_newer_format_is_refused_and_left_untouched(project):
    with project.segment().open("a") as log:
        log.write(json.dumps({"v": 2, "anything": "new"}) + "\n")
    before = project.snapshot()
    for event in ("session-start", "prompt-submit", "stop"):
        assert "Upgrade recover" in warning_of(project.hook(event, prompt="hello"))
    for command in ("resume", "task add x", "rebuild", "verify", "init", "doctor"):
        assert "format 2" in project.refused(*command.split())
    assert project.snapshot() == before
