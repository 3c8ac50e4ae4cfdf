"""Whether one host is wired so that its hooks will run."""

import os
from collections.abc import Iterator
from contextlib import suppress

from recovery import clock
from recovery.hosts import GENERIC
from recovery.hosts.base import PROMPT
from recovery.hosts.wiring import ConfigFile, MarkedBlock
from recovery.install.findings import NOTE, OK, PROBLEM, Finding
from recovery.install.jsonc import Document, Unparsable
from recovery.install.merge import has_our_entries
from recovery.install.outdated import missing_events
from recovery.install.probe import probe
from recovery.install.targets import SCOPES, Target, read_config, read_settings
from recovery.jsonio import dig, parse_object
from recovery.store.faults import last_fired
from recovery.store.layout import ProjectRoot, Store
from recovery.text import listed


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
            yield Finding(
                NOTE,
                target.name,
                "It seems to be in use, but is not wired.",
                f"recover init --host {target.name}",
            )
        return
    yield from _switched_off(project, target)
    for concern in target.concerns(project.root):
        level = PROBLEM if concern.may_stop_hooks and fired[PROMPT] is None else NOTE
        yield Finding(level, target.name, concern.text, concern.fix)
    for scope in scopes:
        yield from _wiring(project, target, scope)
    times = ", ".join(
        f"{event} {clock.ago(at, now) if at else 'never'}" for event, at in fired.items()
    )
    if fired[PROMPT] is None and host.name != GENERIC:
        yield Finding(
            NOTE,
            target.name,
            f"No prompt has come through it yet. Last fired: {times}.",
            host.installation.next_step,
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


def _switched_off(project: ProjectRoot, target: Target) -> Iterator[Finding]:
    """Yield a problem if the nearest file that sets the host's switch turns its hooks off."""
    key = target.host.installation.off_switch
    if key is None:
        return
    for path in (file.path for scope in SCOPES for file in target.files(scope, project.root)[:1]):
        with suppress(Unparsable, OSError):
            switch = dig(read_settings(path), key)
            if switch is True:
                text = f"{path} turns the hooks off."
                yield Finding(PROBLEM, target.name, text, "Turn them on again there.")
            if switch is not None:
                return


def _wiring(project: ProjectRoot, target: Target, scope: str) -> Iterator[Finding]:
    wanted = target.files(scope, project.root)
    fix = f"recover init --host {target.name} --scope {scope}"
    name = os.path.relpath(wanted[0].path, project.root) if scope != "user" else wanted[0].path
    try:
        flaws = [flaw for file in wanted if (flaw := _flaw_in(file, target))]
    except (Unparsable, OSError) as error:
        yield _unreadable(target, name, error)
        return
    for text, own_fix in flaws:
        yield Finding(PROBLEM, target.name, text, own_fix or fix)
    if not flaws and target.is_outdated(scope, project.root):
        text = f"{name} predates the hooks that observe an agent's work, so briefs say less."
        yield Finding(NOTE, target.name, text, fix)
    if isinstance(wanted[0], MarkedBlock):
        yield Finding(OK, target.name, f"{name} has the protocol.")
    elif not flaws:
        level, text = probe(project, target, scope, wanted[0].path)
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
    entries = dig(settings, "hooks")
    if any(
        dig(e, "enabled") is False for e in (entries if isinstance(entries, list) else [settings])
    ):
        return f"{name} turns the hooks off.", "Turn them on again there."
    missing = missing_events(file, settings)[0]
    return (f"{name} lacks the hook for {listed(sorted(missing))}.", None) if missing else None
