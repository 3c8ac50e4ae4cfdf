"""Telling a host's config that an earlier release wrote from one that has lost a hook."""

import json
import re
from collections.abc import Iterator

from recovery.hosts.base import POST_TOOL, PRE_TOOL, TOOL_FAILED, TURN_FAILED
from recovery.hosts.wiring import TIMEOUT_SECONDS, ConfigFile, SharedJson
from recovery.install.commands import (
    COMMAND_KEYS,
    as_installed,
    events_in,
    hook_commands_in,
    hooks_in,
    is_as_installed,
)
from recovery.install.merge import fitted
from recovery.jsonio import Json, dig, first_text


def missing_events(file: ConfigFile, settings: object) -> tuple[set[str], set[str]]:
    """Return the events that lack a hook that all clients get, and those that lack a later one."""
    withheld_once: set[str] = set()
    if isinstance(file, SharedJson):
        missing: set[str] = set()
        for keys, entry in fitted(file, settings).entries:
            lacking = events_in(entry) - events_in(dig(settings, *keys))
            (withheld_once if keys[-1] in file.tolerated_from else missing).update(lacking)
    else:
        missing = events_in(json.loads(file.text)) - events_in(settings)
    # Further hooks of a host have come to feed the tool events, beside its first ones.
    later = {TOOL_FAILED, TURN_FAILED} | {PRE_TOOL, POST_TOOL} & events_in(settings)
    return missing - later, missing & later | withheld_once


def is_outdated(file: ConfigFile, settings: object) -> bool:
    """Return whether `init` would add a hook, a tool or a key, or spell a hook otherwise."""
    if isinstance(file, SharedJson):
        wanted = [entry for _, entry in fitted(file, settings).entries]
        if any(dig(settings, key) is None for key in file.required) or any(
            events_in(dig(settings, "hooks", name)) for name in file.withheld
        ):
            return True
    else:
        wanted = json.loads(file.text)
    return (
        bool(missing_events(file, settings)[1])
        or any(_lacks_a_tool(event, wanted, settings) for event in (PRE_TOOL, POST_TOOL))
        or any(_is_spelled_otherwise(hook, wanted) for hook in hooks_in(settings))
    )


def _is_spelled_otherwise(hook: Json, wanted: object) -> bool:
    """Return whether a hook that `init` wrote differs from today's in more than its program."""
    commands = _commands_of(hook)
    if None in commands.values():
        return False
    for new in hooks_in(wanted):
        if _arguments_of(new) == _arguments_of(hook):
            # A time-out is the user's to choose, up to the host's limit where it has a low one.
            limit, timeout = new.get("timeout"), hook.get("timeout")
            is_limited = isinstance(limit, int) and limit < TIMEOUT_SECONDS
            return (
                _commands_of(new) != commands
                or new.get("show_output") != hook.get("show_output")
                or (is_limited and timeout == TIMEOUT_SECONDS)
            )
    return False


def _commands_of(hook: Json) -> dict[str, object]:
    """Return the form of each of the hook's commands; None for one that the user changed."""
    found = {key: as_installed(text) for key in COMMAND_KEYS if (text := first_text(hook, key))}
    return {key: installed and installed.form for key, installed in found.items()}


def _arguments_of(hook: Json) -> set[str]:
    return {found.call.arguments for found in map(as_installed, hook_commands_in(hook)) if found}


def _lacks_a_tool(event: str, wanted: object, settings: object) -> bool:
    matched, needed = (
        {tool for matcher in _matchers(event, value) for tool in _tools_in(matcher)}
        for value in (settings, wanted)
    )
    return bool(matched and "*" not in matched and needed - matched)


def _matchers(event: str, value: object) -> Iterator[str]:
    """Yield the matcher of each of the event's hooks that is as `init` wrote it."""
    if isinstance(matcher := dig(value, "matcher"), str):
        if any(
            f" {event} " in found and is_as_installed(found) for found in hook_commands_in(value)
        ):
            yield matcher
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _matchers(event, inner)


def _tools_in(matcher: str) -> list[str]:
    return re.findall(r"\w+|\*", matcher) or ["*"]
