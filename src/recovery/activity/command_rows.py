"""The rows for a shell command: its checks or else the whole, and what it delivered."""

from __future__ import annotations

import os

from recovery.activity import stream
from recovery.activity.command_line import Call, CommandLine
from recovery.activity.stream import Row
from recovery.core.observed import (
    FAILED,
    PASSED,
    SCRIPT,
    TEST,
    UNKNOWN,
    Command,
    pull_request_number,
)
from recovery.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from recovery.activity.outcome import Outcome
    from recovery.store.layout import Store

_LONGEST_COMMAND = 500
_KEPT_OUTPUT = 1000
_OPEN_A_PULL_REQUEST = (["gh", "pr", "create"], ["glab", "mr", "create"])


class CommandRows:
    """Reads one command. `folder` is the shell's, and `redact` is applied to all that is kept."""

    def __init__(
        self, command: Command, root: str, folder: str, redact: Callable[[str], str]
    ) -> None:
        self.command = command
        self.root = root
        self.folder = os.path.join(folder, command.folder) if command.folder else folder
        self.redact = redact
        self.line = CommandLine(command.text)
        self.calls = self.line.calls()
        # The rows of the tests that passed, each with its place among the line's commands.
        self.passes: list[tuple[Row, int]] = []
        self.rows = [*self._rows(), *self._pull_requests()]

    def _rows(self) -> list[Row]:
        calls, exit_code = self.calls, self.command.exit_code
        if not calls and not exit_code:
            return [self._plain_row([])]
        from recovery.activity.outcome import FinishedLine, Outcome

        finished = FinishedLine(self.line, exit_code, self.redact(self.command.output))
        if self.command.is_unfinished or any(map(self.line.is_in_background, calls)):
            results = [Outcome(call) for call in calls]
        else:
            results = finished.outcomes(calls)
        rows = [self._check_row(result, finished.lines) for result in results]
        is_explained = any(result.outcome == FAILED or result.remark for result in results)
        if not rows or (self._outcome() == FAILED and not is_explained):
            rows.append(self._plain_row(finished.all_lines))
        return rows

    def deliveries(self, store: Store, commits_made: int | None = None) -> list[Row]:
        """Return a row for each push, look at CI and failed commit in this work tree."""
        calls = [call for call in self.line.deliveries() if self._folder_of(call) is not None]
        if not calls or self.command.is_unfinished:
            return []
        from recovery.activity.deliveries import Deliveries

        read = Deliveries(self.line, self.command, self.redact(self.command.output), commits_made)
        rows = list(filter(None, map(read.row_for, calls)))
        # What is checked out now says nothing of a command that is read from a host's file.
        branch = None if self.command.moment else store.branch()
        for row in rows:
            if not row.id:  # Which branch a pull request's number stands for is not known.
                row.path = self._shown(row.path or branch or "")
        return rows

    def _folder_of(self, call: Call) -> str | None:
        return self.line.folder_of(call, self.root, self.folder, self.command.folder is None)

    def _pull_requests(self) -> list[Row]:
        """Return a row for each address that a command to open one printed on a line alone."""
        opens = any(one.words[:3] in _OPEN_A_PULL_REQUEST for one in self.line.commands)
        if not opens or self.command.exit_code or "already exists" in self.command.output:
            return []
        lines = self.command.output[-_KEPT_OUTPUT:].splitlines()
        found = dict.fromkeys(line.strip() for line in lines if pull_request_number(line.strip()))
        return [Row(stream.PULL_REQUEST, text=self.redact(address)) for address in found]

    def _outcome(self) -> str:
        """Return how the line as a whole ended."""
        commands, exit_code = self.line.commands, self.command.exit_code
        if exit_code == 0:
            is_chain = all(command.operator in ("&&", "") for command in commands)
            return PASSED if is_chain and self.line.is_whole else UNKNOWN
        is_search = bool(commands) and commands[-1].words[0] in ("grep", "rg", "egrep")
        return UNKNOWN if exit_code is None or (exit_code == 1 and is_search) else FAILED

    def _plain_row(self, lines: list[str]) -> Row:
        row = Row(stream.COMMAND, text=self._shown(self.line.text), outcome=self._outcome())
        if row.outcome == FAILED and lines:
            from recovery.activity.failures import failure_lines

            # What a command printed of a file is that file's content, which is never kept.
            row.output = _ending(failure_lines(lines) if self.line.prints_files else lines, True)
        return row

    def _check_row(self, result: Outcome, lines: list[str]) -> Row:
        from recovery.activity.failures import named_failure

        call, summary = result.call, result.summary
        folder = self._folder_of(call)
        place = "" if folder in (None, ".") else self._shown(str(folder))
        is_of_this_work = folder is not None and not self.line.sets_work_aside(call)
        has_failed = result.outcome == FAILED
        is_followed = call is not self.calls[-1] and summary is not None and summary.failed
        own = lines[: summary.last_line + 1] if summary and is_followed else lines
        row = Row(
            stream.COMMAND,
            text=self._shown(self.line.text),
            outcome=result.outcome,
            output=_ending(lines, has_failed),
            check=self._shown(" ".join(call.command.typed)) + (f" (in {place})" if place else ""),
            check_kind=result.kind if is_of_this_work else SCRIPT,
            folder=place,
            remark=result.remark,
            failure=named_failure(own) if has_failed else None,
        )
        if summary and result.outcome != UNKNOWN:
            row.runner, row.passed, row.failed = summary.runner, summary.passed, summary.failed
        if (row.check_kind, row.outcome) == (TEST, PASSED):
            self.passes.append((row, call.place))
        return row

    def _shown(self, typed: str) -> str:
        text = self.redact(typed).strip().removeprefix(f"cd {self.root} && ")
        return clip(text.replace(f"{self.root}{os.sep}", ""), _LONGEST_COMMAND)


def _ending(lines: list[str], has_failed: bool) -> str:
    """Return the output's end, after any lines about the failure that came before that."""
    from recovery.activity.failures import failure_lines

    end = "\n".join(lines[-_KEPT_OUTPUT:])
    if len(end) > _KEPT_OUTPUT:
        end = end[-_KEPT_OUTPUT:].partition("\n")[2] or end[-_KEPT_OUTPUT:]
    earlier = [line for line in failure_lines(lines) if line not in end] if has_failed else []
    return "\n".join([*earlier, "…", end]) if earlier else end
