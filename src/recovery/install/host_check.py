"""Whether one host is wired so that its hooks will run, by its config and by a trial call."""

import json
import os
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from pathlib import Path

from recovery import clock
from recovery.hosts import GENERIC
from recovery.hosts.base import (
    CMD,
    POST_TOOL,
    POWERSHELL,
    PRE_TOOL,
    PROBE_ANSWER,
    PROMPT,
    SH,
    TOOL_FAILED,
    TURN_FAILED,
)
from recovery.hosts.plugins import program_in
from recovery.hosts.shells import COMMAND_KEYS_ELSEWHERE, COMMAND_KEYS_ON_WINDOWS
from recovery.hosts.switches import DisabledList, OffVariable, Switch
from recovery.hosts.wiring import ConfigFile, MarkedBlock, PluginFile, SharedJson, Wiring
from recovery.install.commands import as_installed, events_in, hook_commands_in, hooks_in
from recovery.install.findings import NOTE, OK, PROBLEM, Finding
from recovery.install.jsonc import Document, Unparsable
from recovery.install.merge import fitted, has_our_entries
from recovery.install.plan import is_tracked_by_git
from recovery.install.targets import Target, client_version, read_config, read_settings, spelled
from recovery.jsonio import dig, first_text, list_at, parse_object
from recovery.store.faults import last_fired
from recovery.store.layout import ProjectRoot, Store
from recovery.text import listed

_INSTALL_IN_HOME = (
    "Install recover in ~/.local/bin (uv tool install, or pipx), or run: recover init --scope local"
)
_BARE_PATH = "/usr/bin:/bin"
_NOT_TRIED = "its command is not one that this recover wrote, so it was not tried"
_DOES_NOT_RUN = "its command does not run under a bare PATH"


def check_host(
    project: ProjectRoot, store: Store | None, target: Target, now: float
) -> Iterator[Finding]:
    host, scopes = target.host, target.wired_scopes(project.root)
    fired = {
        event: last_fired(store, host.name, event) if store else None for event in host.hooks.events
    }
    if not scopes and target.was_wired(project):
        yield _lost_wiring(project, target)
        return
    if not scopes and any(
        Target(host, name).wired_scopes(project.root) for name in host.installation.variants
    ):
        return  # Another generation of it is.
    if not scopes and not (target.variant is None and any(fired.values())):
        if target.is_in_use(project.root):
            fix = f"recover init --host {target.name}"
            yield Finding(NOTE, target.name, "It seems to be in use, but is not wired.", fix)
        return
    findings = list(_obstacles(project, target, scopes, has_fired=fired[PROMPT] is not None))
    for scope in scopes:
        findings += _wiring(project, target, scope)
    if any(finding.level == PROBLEM for finding in findings):
        # Beside a problem, "ok" would be taken to mean that the hooks run all the same.
        yield from (finding for finding in findings if finding.level != OK)
        return
    yield from findings
    yield from _firing(project, target, scopes, fired, now)


def _obstacles(
    project: ProjectRoot, target: Target, scopes: list[str], has_fired: bool
) -> Iterator[Finding]:
    yield from switched_off(target, project.root, scopes)
    if old := target.client_too_old(project.root):
        yield Finding(PROBLEM, target.name, old.text, old.fix)
    for concern in target.concerns(project.root):
        level = PROBLEM if concern.may_stop_hooks and not has_fired else NOTE
        yield Finding(level, target.name, concern.text, concern.fix)


def _firing(
    project: ProjectRoot,
    target: Target,
    scopes: list[str],
    fired: dict[str, str | None],
    now: float,
) -> Iterator[Finding]:
    host = target.host
    times = ", ".join(
        f"{event} {clock.ago(at, now) if at else 'never'}" for event, at in fired.items()
    )
    if fired[PROMPT] is None and host.name != GENERIC:
        text = f"No prompt has come through it yet. Last fired: {times}."
        yield Finding(NOTE, target.name, text, host.installation.next_step)
    elif not scopes:
        text = "No config of recover's wires it now; a plugin or another host's hooks may."
        yield Finding(NOTE, target.name, f"{text} Last fired: {times}.")
    elif host.installation.needs_approval and _changed_since(
        project, target, scopes, fired[PROMPT]
    ):
        text = f"No prompt has come through it since its hooks changed. Last fired: {times}."
        yield Finding(NOTE, target.name, text, host.installation.next_step)
    elif any(fired.values()):
        yield Finding(OK, target.name, f"Last fired: {times}.")


def _changed_since(project: ProjectRoot, target: Target, scopes: list[str], at: str | None) -> bool:
    paths = (target.files(scope, project.root)[0].path for scope in scopes)
    # The stamp is rounded, so the file's time is rounded likewise.
    changed = clock.stamp(max(map(os.path.getmtime, paths)))
    return clock.epoch(changed) > clock.epoch_or_zero(at or "")


def _lost_wiring(project: ProjectRoot, target: Target) -> Finding:
    path = target.files("local", project.root)[0].path
    name = os.path.relpath(path, project.root)
    try:
        if path.endswith(".json"):
            read_settings(path)
    except (Unparsable, OSError) as error:
        return _unreadable(target, name, error)
    fix = f"recover init --host {target.name} (or recover uninstall --host {target.name})"
    return Finding(PROBLEM, target.name, f"The hooks that init put in {name} are gone.", fix)


def _unreadable(target: Target, name: str, error: Exception) -> Finding:
    return Finding(PROBLEM, target.name, f"{name} cannot be read: {error}.", "Correct that file.")


def _wiring(project: ProjectRoot, target: Target, scope: str) -> Iterator[Finding]:
    wanted = target.files_for_client(scope, project.root)
    wiring = target.wiring(scope, project.root)
    fix = f"recover init --host {target.name} --scope {scope}"
    name = os.path.relpath(wanted[0].path, project.root) if scope != "user" else wanted[0].path
    try:
        flaws = [flaw for file in wanted if (flaw := _flaw_in(file, target))]
        if not flaws and not isinstance(wanted[0], MarkedBlock | PluginFile):
            settings = read_settings(wanted[0].path)
            if reason := _misfit(wiring, settings):
                flaws.append((f"{name} {reason}.", None))
            flaws += _too_new(project, target, scope, name, settings)
    except (Unparsable, OSError) as error:
        yield _unreadable(target, name, error)
        return
    for text, own_fix in flaws:
        yield Finding(PROBLEM, target.name, text, own_fix or fix)
    is_outdated = not flaws and target.is_outdated(scope, project.root)
    if is_outdated:
        text = f"{name} differs from what init writes today, so its hooks may record less."
        yield Finding(NOTE, target.name, text, fix)
    if isinstance(wanted[0], MarkedBlock):
        yield Finding(OK, target.name, f"{name} has the protocol.")
    elif not flaws:
        run = _probe_plugin if isinstance(wanted[0], PluginFile) else _probe_command
        level, text = run(project, wiring, wanted[0].path)
        is_not_found = scope == "project" and level == PROBLEM and not is_outdated
        advice = _INSTALL_IN_HOME if is_not_found else fix
        text = f"Wired in {name} ({scope}); {text}."
        yield Finding(level, target.name, text, None if level == OK else advice)


def _too_new(
    project: ProjectRoot, target: Target, scope: str, name: str, settings: object
) -> Iterator[tuple[str, str | None]]:
    """Yield a flaw, and its fix, if the file has a hook that makes this client ignore it."""
    names = [n for n in target.hooks_too_new(scope, project.root) if dig(settings, "hooks", n)]
    file = target.files(scope, project.root)[0]
    version = client_version(target.host, project.root) if names else None
    if version and isinstance(file, SharedJson):
        text = (
            f"{target.host.title} {spelled(version)} ignores all of {name}, "
            f"because it does not know {listed(names)}."
        )
        upgrade = f"Upgrade it to {spelled(max(file.tolerated_from[n] for n in names))} or later."
        yield text, upgrade if scope == "project" else None


def _flaw_in(file: ConfigFile, target: Target) -> tuple[str, str | None] | None:
    text, name = read_config(file.path), os.path.basename(file.path)
    if text is None or not has_our_entries(file, text):
        return f"{name} is missing.", None
    if not file.path.endswith((".json", ".hook")):
        return None
    settings = Document(text).root.value
    if target.host.installation.needs_strict_json and parse_object(text.lstrip("\ufeff")) is None:
        return (
            f"{name} is not strict JSON, so {target.host.title} may ignore all of it.",
            "Remove its comments and trailing commas.",
        )
    hooks = dig(settings, "hooks")
    entries = hooks if isinstance(hooks, list) else [settings]
    if any(dig(entry, "enabled") is False for entry in entries):
        return f"{name} turns the hooks off.", "Turn them on again there."
    missing = _missing_events(file, settings)
    return (f"{name} lacks the hook for {listed(sorted(missing))}.", None) if missing else None


def _missing_events(file: ConfigFile, settings: object) -> set[str]:
    """Return the events that have no hook, but for those that only add detail to the record."""
    if isinstance(file, SharedJson):
        missing: set[str] = set()
        for keys, entry in fitted(file, settings).entries:
            if keys[-1] not in file.tolerated_from:
                missing |= events_in(entry) - events_in(dig(settings, *keys))
    else:
        missing = events_in(json.loads(file.text)) - events_in(settings)
    # Several hooks of a host can feed a tool event, and one of them is enough.
    fed = {PRE_TOOL, POST_TOOL} & events_in(settings)
    return missing - fed - {TOOL_FAILED, TURN_FAILED}


def switched_off(target: Target, root: str, scopes: list[str]) -> Iterator[Finding]:
    """Yield a problem for each file or variable that turns off the hooks of those scopes."""
    found: dict[str, str] = {}
    for scope in scopes or ["local"]:
        for switch in target.off_switches(scope, root):
            if isinstance(switch, OffVariable):
                if os.environ.get(switch.name, "").lower() in ("1", "true", "yes", "on"):
                    found[f"{switch.name} turns the hooks off."] = "Unset it."
            elif isinstance(switch, DisabledList):
                for path in switch.paths:
                    if any(hook_commands_in(list_at(_settings(path), *switch.keys))):
                        fix = f"Take recover's out of {'.'.join(switch.keys)} there."
                        found[f"{path} turns some of the hooks off."] = fix
            elif turned_off_in := _deciding_file(switch):
                fix = f"Turn them on again there: see {'.'.join(switch.keys)}."
                found[f"{turned_off_in} turns the hooks off."] = fix
    for text, fix in found.items():
        yield Finding(PROBLEM, target.name, text, fix)


def _deciding_file(switch: Switch) -> str | None:
    """Return the file that sets the switch to off, unless an earlier one sets it to on."""
    for path in switch.paths:
        if isinstance(value := dig(_settings(path), *switch.keys), bool):
            return path if value is switch.off else None
    return None


def _settings(path: str) -> object:
    try:
        if path.endswith(".toml"):
            return tomllib.loads(read_config(path) or "")
        return read_settings(path)
    except (Unparsable, OSError, tomllib.TOMLDecodeError):
        return None


def _misfit(wiring: Wiring, settings: object) -> str | None:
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


def _probe_command(project: ProjectRoot, wiring: Wiring, path: str) -> tuple[str, str]:
    """Run the stored hook command with nothing logged, and return a level and what happened.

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


def _probe_plugin(project: ProjectRoot, wiring: Wiring, path: str) -> tuple[str, str]:
    """Run the program that a plugin starts, as `_probe_command` does a stored command."""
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
