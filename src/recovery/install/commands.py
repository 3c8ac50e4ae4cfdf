"""Recognising recover's hook commands in a host's config."""

import re
from collections.abc import Iterator

from recovery.hosts import HOST_NAMES
from recovery.hosts.base import EVENTS

HOOK_COMMAND = re.compile(
    rf"""(?<![\w-])recover(?:y|\.exe)?['"]* hook (?:{"|".join(HOST_NAMES)}) """
    rf"""({"|".join(EVENTS)})\b"""
    r"(?: --via ([\w.-]+))?"
)
# Every ending that a release has written. They are listed here, since old ones must stay known.
_ENDINGS = (
    "",
    " || exit 0",
    " 2>/dev/null || exit 0",
    "; test $? -ne 2 || exit 2",
    " } catch { }; exit 0",
    "; if ($LASTEXITCODE -eq 2) { exit 2 } } catch { }; exit 0",
)


def is_as_installed(command: str) -> bool:
    """Return whether `init` wrote this command, and the user has not changed it."""
    found = HOOK_COMMAND.search(command)
    if found is None or found[2] is None or command[found.end() :] not in _ENDINGS:
        return False
    program = re.sub(r"""'[^']*'|"[^"]*\"""", "Q", command).partition(" hook ")[0]
    return bool(re.fullmatch(r"(?:PATH=Q |try \{ & )?[^\s;]+(?: -P -m recovery| Q Q Q)?", program))


def hook_commands_in(value: object) -> Iterator[str]:
    if isinstance(value, str) and HOOK_COMMAND.search(value):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from hook_commands_in(inner)
