"""The row for a shell command: what it ran, how that ended, and the part of its output to keep."""

from __future__ import annotations

import os

from recovery.activity import stream
from recovery.activity.check_tools import checks_in, leaves_files_alone
from recovery.activity.outcome import failure_lines, outcome_of, plain_output
from recovery.activity.shell import SimpleCommand, split_commands, without_here_documents
from recovery.activity.stream import Row
from recovery.core.observed import FAILED, PASSED, Command
from recovery.store.layout import find_project
from recovery.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_LONGEST_PARSED = 20_000
_LONGEST_COMMAND = 500
_KEPT_OUTPUT = 1000


def command_row(command: Command, root: str, folder: str, redact: Callable[[str], str]) -> Row:
    text = without_here_documents(command.text)
    commands = split_commands(text[:_LONGEST_PARSED])
    checks = checks_in(commands)
    exit_code = command.exit_code if len(text) <= _LONGEST_PARSED else command.exit_code or None
    output = plain_output(redact(command.output)) if checks or exit_code else ""
    outcome = outcome_of(commands, checks, exit_code, output)

    def shown(typed: str) -> str:
        short = redact(typed).strip().removeprefix(f"cd {root} && ").replace(f"{root}{os.sep}", "")
        return clip(short, _LONGEST_COMMAND)

    kind = min((check.kind for check in checks), key=stream.CHECK_KINDS.index, default=None)
    # `recover run` keeps its own record, and a check of another project says nothing of this one.
    is_recorded = any(found.words[:2] == ["recover", "run"] for found in commands)
    if kind and (
        is_recorded or not _stays_in(root, os.path.join(folder, command.folder or ""), commands)
    ):
        kind = stream.SCRIPT
    # The content is fingerprinted after the whole line, so it must still be what was tested.
    if (kind, outcome) == (stream.TEST, PASSED) and not leaves_files_alone(commands):
        kind = stream.SCRIPT
    return Row(
        stream.COMMAND,
        text=shown(text),
        outcome=outcome,
        output=_kept(output, outcome) if checks or outcome == FAILED else None,
        check=shown("; ".join(check.text for check in checks)),
        check_kind=kind,
    )


def _kept(output: str, outcome: str) -> str:
    """Return the output's end, after any lines about the failure that came before that."""
    end = output.strip()
    if len(end) > _KEPT_OUTPUT:
        end = end[-_KEPT_OUTPUT:].partition("\n")[2] or end[-_KEPT_OUTPUT:]
    earlier = (
        [line for line in failure_lines(output) if line not in end] if outcome == FAILED else []
    )
    return "\n".join([*earlier, "…", end]) if earlier else end


def _stays_in(root: str, folder: str, commands: list[SimpleCommand]) -> bool:
    """Return whether each folder that the line works in is in this project's own work tree."""
    folders = []
    for command in commands:
        if command.words[0] in ("cd", "pushd"):
            target = os.path.expanduser((command.words[1:] or ["~"])[0].replace("\0", ""))
            folder = os.path.join(folder, target)
        else:
            folders.append(folder)
    return all("\0" not in found and find_project(found).root == root for found in set(folders))
