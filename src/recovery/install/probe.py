"""Running a stored hook command as a host would, with nothing logged."""

import os
import shlex
import subprocess
import sys
from dataclasses import replace

from recovery.hosts.base import PROBE_ANSWER, PROMPT
from recovery.install.commands import hook_commands_in, is_as_installed
from recovery.install.findings import NOTE, OK, PROBLEM
from recovery.install.plan import is_tracked_by_git
from recovery.install.targets import Target, read_settings
from recovery.store.layout import ProjectRoot


def probe(project: ProjectRoot, target: Target, scope: str, path: str) -> tuple[str, str]:
    """Run the stored hook command, and return a level and what happened.

    A command that a stranger's commit could have chosen is never run.
    """
    wiring = target.wiring(scope, project.root)
    commands = list(hook_commands_in(read_settings(path)))
    stored = next((command for command in commands if f" {PROMPT}" in command), "")
    programs = {command.partition(" hook ")[0] for command in commands if command[:5] != "try {"}
    if len(programs) > 1 and all(map(is_as_installed, commands)):
        return PROBLEM, "its commands do not all run the same program"
    try:
        words = shlex.split(stored.partition(" hook ")[0])
    except ValueError:
        words = []
    trusted = (
        [wiring]
        if is_tracked_by_git(project, path)
        else [wiring, replace(wiring, program=tuple(words))]
    )
    if sys.platform == "win32" and stored in (
        candidate.powershell(PROMPT) for candidate in trusted
    ):
        shell: str | list[str] = ["powershell", "-NoProfile", "-Command", stored]
    elif stored in (candidate.command(PROMPT) for candidate in trusted):
        shell = stored
    else:
        return NOTE, "its command is not one that this recover wrote, so it was not tried"
    bare = (
        dict(os.environ)
        if sys.platform == "win32"
        else {"PATH": "/usr/bin:/bin", "HOME": os.path.expanduser("~")}
    )
    try:
        done = subprocess.run(
            shell,
            shell=isinstance(shell, str),
            env=bare | {"RECOVER_PROBE": "1"},
            cwd=project.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=20,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return PROBLEM, "its command did not finish"
    if PROBE_ANSWER.encode() in done.stdout:
        return OK, "its command runs under a bare PATH"
    return PROBLEM, "its command does not run under a bare PATH"
