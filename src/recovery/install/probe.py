"""Running a stored hook command as a host would, with nothing logged."""

import os
import shutil
import subprocess
from pathlib import Path

from recovery.hosts.base import CMD, POWERSHELL, PROBE_ANSWER, PROMPT, SH
from recovery.hosts.plugins import program_in
from recovery.hosts.shells import COMMAND_KEYS_ELSEWHERE, COMMAND_KEYS_ON_WINDOWS
from recovery.hosts.wiring import Wiring
from recovery.install.commands import as_installed, hooks_in
from recovery.install.findings import NOTE, OK, PROBLEM
from recovery.install.plan import is_tracked_by_git
from recovery.install.targets import read_config, read_settings
from recovery.jsonio import first_text
from recovery.store.layout import ProjectRoot

_BARE_PATH = "/usr/bin:/bin"
_NOT_TRIED = "its command is not one that this recover wrote, so it was not tried"
_DOES_NOT_RUN = "its command does not run under a bare PATH"


def misfit(wiring: Wiring, settings: object) -> str | None:
    """Return why the commands that `init` stored cannot work in the host's shell here, if so."""
    shell, title = _shell_of(wiring), wiring.host.title
    for command in _commands_for_this_system(wiring, settings):
        if not command:
            return "has no command for this operating system"
        if (installed := as_installed(command)) is None:
            continue
        if shell not in installed.form.shells:
            return f"has commands that are not valid in {shell}, where {title} runs them"
        if wiring.host.installation.splices_payload and not installed.form.is_spliced:
            return f"has commands that miss a payload which {title} puts in the command line"
    return None


def probe(project: ProjectRoot, wiring: Wiring, path: str) -> tuple[str, str]:
    """Run the stored hook command, and return a level and what happened.

    A command that a stranger's commit could have chosen is never run.
    """
    commands = _commands_for_this_system(wiring, read_settings(path))
    ours = {command: found.call for command in commands if (found := as_installed(command))}
    if len({call.program for call in ours.values()}) > 1:
        return PROBLEM, "its commands do not all run the same program"
    stored = next((command for command in ours if f" {PROMPT} " in ours[command].arguments), None)
    if stored is None or (
        not _is_own(ours[stored].program, wiring) and is_tracked_by_git(project, path)
    ):
        return NOTE, _NOT_TRIED
    unstartable = f"{_shell_of(wiring)}, which runs its command, could not be started"
    return _run(project, wiring, _command_line(wiring, stored), unstartable)


def probe_plugin(project: ProjectRoot, wiring: Wiring, path: str) -> tuple[str, str]:
    """Run the program that a plugin starts, as `probe` does a stored command."""
    program = program_in(read_config(path) or "")
    if not _is_own(program, wiring) and is_tracked_by_git(project, path):
        return NOTE, _NOT_TRIED
    if program is None:
        in_home = os.path.expanduser(f"~/.local/bin/recover{'.exe' * wiring.windows}")
        program = ((not wiring.windows and shutil.which("recover", path=_BARE_PATH)) or in_home,)
    return _run(project, wiring, [*program, "hook", wiring.host.name, PROMPT], _DOES_NOT_RUN)


def _run(
    project: ProjectRoot, wiring: Wiring, started: str | list[str], unstartable: str
) -> tuple[str, str]:
    bare = {"PATH": _BARE_PATH, "HOME": os.path.expanduser("~")}
    try:
        done = subprocess.run(
            started,
            shell=isinstance(started, str),
            env=(dict(os.environ) if wiring.windows else bare) | {"RECOVER_PROBE": "1"},
            cwd=project.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=20,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return PROBLEM, "its command did not finish"
    except (OSError, ValueError):
        return PROBLEM, unstartable
    if PROBE_ANSWER.encode() in done.stdout:
        return OK, "its command runs under a bare PATH"
    return PROBLEM, _DOES_NOT_RUN


def _is_own(program: tuple[str, ...] | None, wiring: Wiring) -> bool:
    return program is None or [*map(Path, program)] == [*map(Path, wiring.program or ())]


def _commands_for_this_system(wiring: Wiring, settings: object) -> list[str]:
    keys = COMMAND_KEYS_ON_WINDOWS if wiring.windows else COMMAND_KEYS_ELSEWHERE
    return [first_text(hook, *keys) or "" for hook in hooks_in(settings)]


def _shell_of(wiring: Wiring) -> str:
    shells = wiring.host.installation.windows_shells
    return shells[-1] if wiring.windows and not (SH in shells and _git_bash(wiring)) else SH


def _command_line(wiring: Wiring, command: str) -> str | list[str]:
    """Return what to start. A string goes to the system's own shell, sh or cmd.exe."""
    shell = _shell_of(wiring)
    if shell == POWERSHELL:
        program = _on_path("pwsh") or _on_path("powershell") or "powershell.exe"
        return [program, "-NoProfile", "-NonInteractive", "-Command", command]
    bash = _git_bash(wiring) if wiring.windows and shell != CMD else None
    return [bash, "-c", command] if bash else command


def _git_bash(wiring: Wiring) -> str | None:
    """Return Git for Windows' bash. The one on PATH is usually WSL's."""
    git = _on_path("git")
    places = [os.environ.get(wiring.host.installation.git_bash_variable or "", "")]
    places += [str(folder / "bin/bash.exe") for folder in Path(git).parents[1:3]] if git else []
    return next(filter(os.path.isfile, places), None)


def _on_path(name: str) -> str | None:
    """Return the program's path, but never one in the current folder, where Windows looks first."""
    folders = filter(os.path.isabs, os.get_exec_path())
    paths = (os.path.join(folder, name + end) for folder in folders for end in (".exe", ""))
    return next(filter(shutil.which, paths), None)
