"""Telling a host's config that an earlier release wrote from one that has lost a hook."""

import json
import re
from collections.abc import Iterator

from recovery.hosts.base import POST_TOOL, TOOL_FAILED, TURN_FAILED
from recovery.hosts.wiring import ConfigFile, SharedJson
from recovery.install.commands import HOOK_COMMAND, hook_commands_in, is_as_installed
from recovery.jsonio import dig


def missing_events(file: ConfigFile, settings: object) -> tuple[set[str], set[str]]:
    """Return the events that lack a hook of the first release, and those that lack a later one."""
    if isinstance(file, SharedJson):
        missing = {
            event
            for keys, entry in file.entries
            for event in _events_in(entry) - _events_in(dig(settings, *keys))
        }
    else:
        missing = _events_in(json.loads(file.text)) - _events_in(settings)
    # Further hooks of a host have come to feed post-tool, beside its first one.
    later = {TOOL_FAILED, TURN_FAILED} | {POST_TOOL} & _events_in(settings)
    return missing - later, missing & later


def is_outdated(file: ConfigFile, settings: object) -> bool:
    """Return whether it lacks a hook or a tool that `init` would add today."""
    wanted = (
        [entry for _, entry in file.entries]
        if isinstance(file, SharedJson)
        else json.loads(file.text)
    )
    matchers = list(_post_tool_matchers(settings))
    matched = {tool for matcher in matchers for tool in _tools_in(matcher)}
    needed = {tool for matcher in _post_tool_matchers(wanted) for tool in _tools_in(matcher)}
    return bool(
        missing_events(file, settings)[1] or (matchers and "*" not in matched and needed - matched)
    )


def _events_in(value: object) -> set[str]:
    found = map(HOOK_COMMAND.search, hook_commands_in(value))
    return {command[1] for command in found if command}


def _post_tool_matchers(value: object) -> Iterator[str]:
    """Yield the matcher of each post-tool hook that is as `init` wrote it."""
    if isinstance(matcher := dig(value, "matcher"), str):
        if any(
            f" {POST_TOOL} " in found and is_as_installed(found)
            for found in hook_commands_in(value)
        ):
            yield matcher
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _post_tool_matchers(inner)


def _tools_in(matcher: str) -> list[str]:
    return re.findall(r"\w+|\*", matcher) or ["*"]
