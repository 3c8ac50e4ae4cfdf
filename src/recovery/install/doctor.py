"""Is it working? Diagnosis only: each finding names its fix, and nothing is mended here."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

from recovery import clock
from recovery.errors import Refusal, describe
from recovery.hosts import MODULES
from recovery.hosts.base import PROBE_ANSWER, PROMPT
from recovery.hosts.wiring import ConfigFile, MarkedBlock, OwnFile
from recovery.install.jsonc import Document, Unparsable
from recovery.install.merge import HOOK_COMMAND, holds_ours
from recovery.install.plan import is_tracked_by_git
from recovery.install.targets import Target, all_targets, own_program, read_config
from recovery.jsonio import dig, parse_object
from recovery.store import files
from recovery.store.faults import kept_faults, last_fired
from recovery.store.layout import Site, Store
from recovery.store.lock import Lock
from recovery.text import counted, listed
from recovery.workspace.create import missing_store, tracked_private_files
from recovery.workspace.reading import peek
from recovery.workspace.verify import verify_store

OK, NOTE, PROBLEM = "ok", "note", "problem"
_RECENT = 7 * clock.DAY


@dataclass(frozen=True)
class Finding:
    level: str
    subject: str
    text: str
    fix: str | None = None


def diagnose(site: Site, now: float) -> list[Finding]:
    store = None
    try:
        store = site.store()
        findings = (
            list(_store_health(store, now))
            if store
            else [Finding(PROBLEM, "store", *missing_store(site))]
        )
    except (Refusal, OSError) as error:
        findings = [Finding(PROBLEM, "store", describe(error))]
    if os.environ.get("RECOVER_DISABLE", "0") not in ("", "0"):
        findings.append(
            Finding(
                PROBLEM,
                "hooks",
                "RECOVER_DISABLE is set, so hooks started from here do nothing.",
                "Unset it.",
            )
        )
    if shutil.which("recover") is None:
        findings.append(
            Finding(
                NOTE,
                "hooks",
                "recover is not on PATH, so an agent cannot run it.",
                f"Add {os.path.dirname(own_program()[0])} to PATH.",
            )
        )
    hosts = [
        finding for target in all_targets().values() for finding in _host(site, store, target, now)
    ]
    has_fired = store and any(last_fired(store, name, PROMPT) for name in MODULES)
    if all(finding.level == NOTE for finding in hosts):
        hosts.append(
            Finding(
                NOTE if has_fired else PROBLEM,
                "hooks",
                "No host is wired by recover init.",
                "recover init",
            )
        )
    return findings + hosts


def _store_health(store: Store, now: float) -> Iterator[Finding]:
    settings = peek(store).settings
    if settings.error or settings.warning:
        yield Finding(
            PROBLEM if settings.error else NOTE,
            "config",
            settings.error or settings.warning or "",
            "Edit .recovery/config.toml.",
        )
    if tracked := tracked_private_files(store):
        yield Finding(
            PROBLEM,
            "store",
            f"git tracks private files: {listed(tracked, 3)}.",
            "git rm --cached those files.",
        )
    try:
        with Lock(store.path("lock"), 2):
            files.remove(files.stage(store.path("cache", "probe"), b"probe"))
    except (Refusal, OSError) as error:
        yield Finding(PROBLEM, "store", f"It cannot be written. {describe(error)}")
        return
    verdict = verify_store(store)
    for problem in verdict.problems:
        yield Finding(PROBLEM, "store", problem, "recover rebuild")
    if verdict.ok:
        yield Finding(
            OK, "store", f"{counted(verdict.events, 'event')}; the chain and the views are sound."
        )
    recent = [
        fault for fault in kept_faults(store) if str(fault["at"]) >= clock.stamp(now - _RECENT)
    ]
    for fault in list({fault["message"]: fault for fault in recent}.values())[-5:]:
        yield Finding(
            NOTE,
            "fault",
            f"{clock.to_minute(str(fault['at']))}, {fault['where']}: {fault['message']}",
        )


def _host(site: Site, store: Store | None, target: Target, now: float) -> Iterator[Finding]:
    host, scopes = target.host, target.wired_scopes(site.root)
    fired = {event: last_fired(store, host.name, event) if store else None for event in host.events}
    if not scopes and not (target.variant is None and any(fired.values())):
        if target.is_in_use(site.root):
            yield Finding(
                NOTE,
                target.name,
                "It seems to be in use, but is not wired.",
                f"recover init --host {target.name}",
            )
        return
    for scope in scopes:
        yield from _wiring(site, target, scope)
    times = ", ".join(
        f"{event} {clock.ago(at, now) if at else 'never'}" for event, at in fired.items()
    )
    if fired[PROMPT] is None and host.name != "generic":
        yield Finding(
            NOTE,
            target.name,
            f"No prompt has come through it yet. Last fired: {times}.",
            host.next_step,
        )
    elif not scopes:
        yield Finding(
            NOTE,
            target.name,
            "No config of recover's wires it now; a plugin or another host's hooks may. "
            f"Last fired: {times}.",
        )
    elif any(fired.values()):
        yield Finding(OK, target.name, f"Last fired: {times}.")


def _wiring(site: Site, target: Target, scope: str) -> Iterator[Finding]:
    wanted = target.files(scope, site.root)
    fix = f"recover init --host {target.name} --scope {scope}"
    name = os.path.relpath(wanted[0].path, site.root) if scope != "user" else wanted[0].path
    try:
        flaws = [flaw for file in wanted if (flaw := _flaw_in(file, target))]
    except (Unparsable, OSError) as error:
        yield Finding(
            PROBLEM, target.name, f"{name} cannot be read: {error}.", "Correct that file."
        )
        return
    for text, own_fix in flaws:
        yield Finding(PROBLEM, target.name, text, own_fix or fix)
    if isinstance(wanted[0], MarkedBlock):
        yield Finding(OK, target.name, f"{name} has the protocol.")
    elif not flaws:
        level, text = _probe(site, target, scope, wanted[0].path)
        is_on_path = scope == "project" and level == PROBLEM
        advice = (
            (
                "Install recover in ~/.local/bin (uv tool install, or pipx), or run: "
                "recover init --scope local"
            )
            if is_on_path
            else fix
        )
        yield Finding(
            level,
            target.name,
            f"Wired in {name} ({scope}); {text}.",
            None if level == OK else advice,
        )


def _flaw_in(file: ConfigFile, target: Target) -> tuple[str, str | None] | None:
    text, name = read_config(file.path), os.path.basename(file.path)
    if text is None or not holds_ours(file, text):
        return f"{name} is missing.", None
    if not file.path.endswith((".json", ".hook")):
        return None
    settings = Document(text).root.value
    if target.host.name == "claude" and parse_object(text.lstrip("\ufeff")) is None:
        return (
            f"{name} is not strict JSON, so Claude Code may ignore all of it.",
            "Remove its comments and trailing commas.",
        )
    if dig(settings, "disableAllHooks") is True or dig(settings, "enabled") is False:
        return f"{name} turns the hooks off.", "Turn them on again there."
    expected = file.text if isinstance(file, OwnFile | MarkedBlock) else json.dumps(file.entries)
    missing = _events_in(expected) - _events_in(text)
    return (f"{name} lacks the hook for {listed(sorted(missing))}.", None) if missing else None


def _events_in(text: str) -> set[str]:
    return {found[1] for found in HOOK_COMMAND.finditer(text.replace('\\"', '"'))}


def _probe(site: Site, target: Target, scope: str, path: str) -> tuple[str, str]:
    """Runs the stored command, but never one that a stranger's commit could have chosen."""
    wiring = target.wiring(scope, site.root)
    stored = next(
        (
            text
            for text in _strings_in(Document(read_config(path) or "{}").root.value)
            if PROMPT in _events_in(text)
        ),
        "",
    )
    try:
        words = shlex.split(stored.partition(" hook ")[0])
    except ValueError:
        words = []
    trusted = (
        [wiring]
        if is_tracked_by_git(site, path)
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
            cwd=site.root,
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


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(inner)
