"""Recognising recover's hook commands in a host's config."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

from recovery.hosts import HOST_NAMES
from recovery.hosts.base import CMD, EVENTS, POWERSHELL, SH
from recovery.hosts.shells import (
    COMMAND_KEYS_ELSEWHERE,
    COMMAND_KEYS_ON_WINDOWS,
    SH_HALF,
    Call,
)
from recovery.jsonio import Json, first_text
from recovery.lean_dataclass import lean_dataclass

HOOK_COMMAND = re.compile(
    rf"""(?<![\w-])recover(?:y|\.exe)?['")]* hook (?:{"|".join(HOST_NAMES)}) """
    rf"""({"|".join(EVENTS)})\b"""
    r"(?: --via ([\w.-]+))?"
)
COMMAND_KEYS = tuple(dict.fromkeys(COMMAND_KEYS_ON_WINDOWS + COMMAND_KEYS_ELSEWHERE))
_AS_A_MODULE = ("-P", "-m", "recovery")


@lean_dataclass(frozen=True)
class Form:
    """Where a command works. `is_spliced` is as in `Call.for_shells`."""

    shells: tuple[str, ...]
    is_spliced: bool = False


@lean_dataclass(frozen=True)
class Installed:
    """A command that `init` wrote, taken apart."""

    call: Call
    form: Form


_FORMS = (
    *(Form((shell,)) for shell in (SH, CMD, POWERSHELL)),
    Form((SH,), is_spliced=True),
    Form((SH, CMD)),
    Form((SH, POWERSHELL)),
    Form((SH, POWERSHELL), is_spliced=True),
)


def as_installed(command: str) -> Installed | None:
    """Return the command's parts if `init` wrote it, to the letter."""
    found = HOOK_COMMAND.search(command)
    if found is None or found[2] is None:
        return None
    arguments = found[0].partition(" ")[2]
    for program in _possible_programs(command.rpartition(f" {arguments}")[0]):
        for call in (Call(program, arguments), Call(program, arguments, denies=True)):
            for form in _FORMS:
                if call.for_shells(set(form.shells), form.is_spliced) == command:
                    return Installed(call, form)
    return None


def is_as_installed(command: str) -> bool:
    """Return whether `init` wrote this command, and the user has not changed it."""
    return as_installed(command) is not None


def hook_commands_in(value: object) -> Iterator[str]:
    if isinstance(value, str) and HOOK_COMMAND.search(value):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from hook_commands_in(inner)


def events_in(value: object) -> set[str]:
    """Return the events for which anything in the value calls recover."""
    found = map(HOOK_COMMAND.search, hook_commands_in(value))
    return {command[1] for command in found if command}


def hooks_in(value: object) -> Iterator[Json]:
    """Yield each object that itself holds a call to recover."""
    if isinstance(value, dict) and any(
        HOOK_COMMAND.search(first_text(value, key) or "") for key in COMMAND_KEYS
    ):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from hooks_in(inner)


def _possible_programs(head: str) -> Iterator[tuple[str, ...] | None]:
    """Yield what the text before the arguments would name, in each shell's quoting."""
    yield None
    readings = [[quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', head)]]
    with suppress(ValueError):
        readings.append(shlex.split(head.rpartition(SH_HALF)[2].removeprefix("{ ")))
    unjoined = head.replace("'+[char]96+'", "`").replace("$'+'", "$")
    readings.append(
        [
            re.sub("(['\u2018-\u201b])\\1", r"\1", word)
            for word in re.findall("'((?:[^']|'')*)'", unjoined)
        ]
    )
    yield from (tuple(words) for words in readings if words and words[1:] in ([], [*_AS_A_MODULE]))
