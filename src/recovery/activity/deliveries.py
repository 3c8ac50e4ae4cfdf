"""How a command line's steps of delivery ended: a commit, a push, and a look at CI."""

import re

from recovery.activity.command_line import Call, CommandLine
from recovery.activity.failures import named_failure, plain_lines
from recovery.core.observed import CI, COMMIT, FAILED, PASSED, PUSH, UNKNOWN, Command
from recovery.text import listed

# What git, or the program that manages its hooks, says when it refuses.
_REFUSED = {
    COMMIT: r"^husky (?:-|>) \S*commit\S* .*failed|\.{3}Failed$|^error: gpg failed to sign"
    r"|^error: Committing is not possible|^Author identity unknown",
    PUSH: r"^error: failed to push some refs|^! \[(?:remote )?rejected\]|^fatal: unable to access"
    r"|^fatal: (?:Could not read from remote|Authentication failed|The current branch \S+ has no)",
}
_PUSHED = r"^Everything up-to-date|^(?:\* \[new \w+\]|(?:\+ )?\w+\.\.\.?\w+) +\S+ -> "
_NOTHING_TO_COMMIT = r"^(?:nothing (?:added )?to commit|no changes added to commit)"
# git's own reason for refusing a push. With none, a hook refused it.
_REASON = r"^! \[|^remote: (?i:error)|^fatal: "
# A row of `gh pr checks`, as it prints one to a pipe.
_CI_CHECK = r"([^\t]+)\t(pass|fail|pending|skipping|cancel)(?:\t|$)"


class Deliveries:
    """Reads a command that has ended, or gone to the background. `output` is redacted."""

    def __init__(self, line: CommandLine, command: Command, output: str) -> None:
        self._line, self._exit_code = line, command.exit_code
        self._is_unfinished = command.is_unfinished
        self._lines = plain_lines(output)
        self._printed = output.count("\n") + 1

    def result_of(self, call: Call) -> tuple[str, str | None] | None:
        """Return a step's outcome and what names its failure; None if there is nothing to tell.

        A commit that was made is not told here, since the scan has it from git.
        """
        step = call.check.tool
        if step == CI:
            return self._ci(call)
        # A program that wraps git may lose its status.
        ends_refused = any(re.search(_REFUSED[step], line) for line in self._lines[-1:])
        if self._has_exited_zero(call) and not ends_refused:
            return (PASSED, None) if step == PUSH else None
        if step == PUSH and self._was_pushed_last():
            return PASSED, None
        if self._was_refused(call):
            return FAILED, self._reason(step)
        if step == COMMIT:
            return None
        has_run = self._is_unfinished or not self._exit_code
        return (UNKNOWN, None) if has_run else None

    def _was_pushed_last(self) -> bool:
        told = self._matching(f"{_PUSHED}|{_REFUSED[PUSH]}")
        return any(re.search(_PUSHED, line) for line in told[-1:])

    def _was_refused(self, call: Call) -> bool:
        step, last = call.check.tool, len(self._line.commands) - 1
        if self._matching(_REFUSED[step]):
            return True
        if step == COMMIT and self._matching(_NOTHING_TO_COMMIT):
            return False
        if not self._exit_code or self._line.status_place(call, [last]) is None:
            return False
        return not self._line.other_suspects(call, last, self._line.git_calls("add"))

    def _reason(self, step: str) -> str | None:
        if step == PUSH and (reasons := self._matching(_REASON)):
            return " ".join(reasons[0].split())
        others = [line for line in self._lines if not line.startswith("error: failed to push")]
        named = named_failure(others) or ""
        # Where the host cut the output, its last line may be any scrap.
        return named if len(named.split()) > 1 else None

    def _ci(self, call: Call) -> tuple[str, str | None] | None:
        rows = [found.groups() for text in self._lines if (found := re.match(_CI_CHECK, text))]
        if failing := list(dict.fromkeys(name for name, state in rows if state == "fail")):
            return FAILED, f"{listed(failing, 3)} did not pass"
        states = {state for _, state in rows}
        if "pass" not in states or states & {"pending", "cancel"}:
            return None
        is_whole = self._line.shows_all(call) and self._line.lines_let_through(call) > self._printed
        return (PASSED, None) if is_whole or self._has_exited_zero(call) else None

    def _has_exited_zero(self, call: Call) -> bool:
        if self._exit_code != 0 or self._line.is_in_background(call):
            return False
        return self._line.status_place(call, [len(self._line.commands) - 1]) is not None

    def _matching(self, pattern: str) -> list[str]:
        return [line for line in self._lines if re.search(pattern, line)]
