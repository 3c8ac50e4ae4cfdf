"""On a real pseudo-terminal."""

import os
import signal

import pytest

from tests.support.terminal import on_a_terminal


@pytest.mark.parametrize("command", ["resume", "status"])
def test_colour_only_on_a_terminal_that_wants_it_and_never_from_users_text(project, command):
    project.run("task", "add", "[blink]a[/] \x1b[5mb", "--start")
    project.run("task", "note", "1", "--next", "LAST")
    with on_a_terminal(project, command) as terminal:
        coloured = terminal.read_until("LAST")
    assert "\x1b[" in coloured
    assert "[blink]a[/] \\x1b[5mb" in coloured
    with on_a_terminal(project, command, NO_COLOR="1") as terminal:
        assert "\x1b" not in terminal.read_until("LAST")


def test_watch_follows_hand_edits_and_prompts_survives_resizing_and_leaves_cleanly(project):
    with on_a_terminal(project, "status", "--watch") as terminal:
        terminal.read_until("Sessions")
        project.add_to_board("- [ ] [red]By hand\n")
        terminal.read_until("1 [red]By hand")
        project.prompt("a fresh prompt")
        terminal.read_until("a fresh prompt")
        for columns in (12, 160):
            terminal.resize(columns)
            terminal.read_until("╰" + "─" * (columns - 2) + "╯")
        terminal.process.send_signal(signal.SIGINT)
        terminal.read_until("\x1b[?1049l")
        assert terminal.process.wait(60) == 0


def test_long_commands_show_progress_and_init_asks_before_adopting(repo):
    repo.write("CURRENT_SESSION_TASKS.md", "- [ ] Mine\n")
    with on_a_terminal(repo, "init") as terminal:
        terminal.read_until("[Y/n]")
        os.write(terminal.descriptor, b"y\n")
        terminal.read_until("1 added")
    with on_a_terminal(repo, "verify") as terminal:
        assert "Checking the log" in terminal.read_until("OK: ")
