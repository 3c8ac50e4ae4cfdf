"""How a command line's steps of delivery ended: a commit, a push, and a look at CI."""

import re
from itertools import pairwise

from recovery.activity import stream
from recovery.activity.command_line import Call, CommandLine
from recovery.activity.failures import named_failure, plain_lines
from recovery.activity.stream import Row
from recovery.core.observed import CI, COMMIT, FAILED, PASSED, PUSH, Command
from recovery.text import listed

# What git, or the program that manages its hooks, says when it refuses.
_COMMIT_REFUSED = (
    r"^husky (?:-|>) \S*commit\S* .*failed|\.{3}Failed$|^error: gpg failed to sign"
    r"|^error: Committing is not possible|^Author identity unknown"
)
_PUSH_REFUSED = (
    r"^error: failed to push some refs|^! \[(?:remote )?rejected\]"
    r"|^fatal: The current branch \S+ has no upstream"
)
_COMMITTED = r"^\[[^\]]+ [0-9a-f]{7,}\] "
_NOTHING_TO_COMMIT = r"^(?:nothing (?:added )?to commit|no changes added to commit)"
# A fetch prints such a line too, but under `From`.
_REF_MOVED = r"(?:\* \[new \w+\]|(?:\+ )?\w+\.\.\.?\w+) +\S+ -> "
# git's own reason for a push that failed. With none, a hook refused it.
_REASON = r"^! \[|^remote: (?i:error)|^fatal: "
_TAKES_A_VALUE = ("-o", "--push-option", "-i", "--interval", "--json", "--jq", "--template")
# A row of `gh pr checks`, as it prints one to a pipe.
_CI_CHECK = r"([^\t]+)\t(pass|fail|pending|skipping|cancel)(?:\t|$)"


class Deliveries:
    """Reads a command that has ended. `output` is redacted.

    `commits_made` is how many commits the scans found, and None where there was no scan.
    """

    def __init__(
        self, line: CommandLine, command: Command, output: str, commits_made: int | None
    ) -> None:
        self._line, self._exit_code = line, command.exit_code
        self._last = len(line.commands) - 1
        self._lines = plain_lines(output)
        self._printed = output.count("\n") + 1
        made = max(commits_made or 0, len(self._matching(_COMMITTED)))
        # The same call twice is one commit, tried again after a hook has mended the files.
        self._has_committed = made >= len(
            {tuple(one.command.words) for one in line.git_calls(COMMIT)}
        )
        self._was_scanned = commits_made is not None

    def row_for(self, call: Call) -> Row | None:
        """Return the step's row; None if nothing is known, or if git has all there is to know."""
        readers = {COMMIT: self._commit, PUSH: self._push, CI: self._ci}
        return readers[call.check.tool](call)

    def _commit(self, call: Call) -> Row | None:
        if self._has_committed or self._matching(_NOTHING_TO_COMMIT):
            return None
        if not self._lines:  # With its output hidden, there may have been nothing to commit.
            return None
        if self._matching(_COMMIT_REFUSED):
            return _row(COMMIT, FAILED, self._hooks_reason())
        # Where a scan found no commit, nothing after it in the chain has run.
        last_suspect = call.place if self._was_scanned else self._last
        is_refused = self._has_failed(call, last_suspect, [])
        return _row(COMMIT, FAILED, self._hooks_reason()) if is_refused else None

    def _push(self, call: Call) -> Row | None:
        committed = self._line.git_calls(COMMIT) if self._has_committed else []
        # A program that wraps git may lose its status.
        ends_refused = re.search(_PUSH_REFUSED, "".join(self._lines[-1:]))
        if self._shows_a_push() or (self._has_exited_zero(call) and not ends_refused):
            row = _row(PUSH, PASSED)
        elif self._matching(_PUSH_REFUSED) or self._has_failed(call, self._last, committed):
            reasons = [" ".join(line.split()) for line in self._matching(_REASON)]
            row = _row(PUSH, FAILED, reasons[0] if reasons else self._hooks_reason())
        else:
            return None
        row.path = _pushed_ref(call.command.words)
        return row

    def _ci(self, call: Call) -> Row | None:
        words = call.command.words
        if any(word.startswith(("-R", "--repo", "http")) for word in words):
            return None  # It may be another project's.
        # With `--watch`, each check is printed again until it ends.
        found = (re.match(_CI_CHECK, text) for text in self._lines)
        states = {check[1]: check[2] for check in found if check}
        failing = [name for name, state in states.items() if state == "fail"]
        is_whole = self._line.shows_all(call) and self._line.lines_let_through(call) > self._printed
        if failing:
            row = _row(CI, FAILED, f"{listed(failing, 3)} did not pass")
        elif set(states.values()) - {"skipping"} != {"pass"}:
            return None
        elif is_whole or self._has_exited_zero(call):
            row = _row(CI, PASSED)
        else:
            return None
        for name in _operands(words, "checks")[:1]:
            row.id, row.path = (name, "") if name.isdecimal() else ("", name)
        return row

    def _has_failed(self, call: Call, last_suspect: int, cleared: list[Call]) -> bool:
        """Return whether the line failed, and no other command up to that place can be why."""
        if not self._exit_code or self._line.status_place(call, [self._last]) is None:
            return False
        return not self._line.other_suspects(
            call, last_suspect, cleared + self._line.git_calls("add")
        )

    def _has_exited_zero(self, call: Call) -> bool:
        if self._exit_code != 0 or self._line.is_in_background(call):
            return False
        return self._line.status_place(call, [self._last]) is not None

    def _shows_a_push(self) -> bool:
        """Return whether git's last word on a push is that it went through."""
        for before, line in reversed(list(pairwise(["", *self._lines]))):
            if re.search(_PUSH_REFUSED, line):
                return False
            is_moved = before.startswith("To ") and re.match(_REF_MOVED, line)
            if is_moved or line == "Everything up-to-date":
                return True
        return False

    def _hooks_reason(self) -> str | None:
        others = [line for line in self._lines if not line.startswith("error: failed to push")]
        named = named_failure(others) or ""
        # Where the host cut the output, its last line may be any scrap.
        return named if len(named.split()) > 1 else None

    def _matching(self, pattern: str) -> list[str]:
        return [line for line in self._lines if re.search(pattern, line)]


def _row(step: str, outcome: str, failure: str | None = None) -> Row:
    return Row(stream.DELIVERY, status=step, outcome=outcome, failure=failure)


def _operands(words: list[str], command: str) -> list[str]:
    pairs = pairwise(words[words.index(command) :])
    return [word for before, word in pairs if word[:1] != "-" and before not in _TAKES_A_VALUE]


def _pushed_ref(words: list[str]) -> str:
    """Return `main` for `git push origin +main:live`; nothing for the current branch."""
    operands = _operands(words, PUSH)
    if len(operands) < 2:
        return "tags" if "--tags" in words else ""
    name = operands[1].lstrip("+").partition(":")[0].removeprefix("refs/heads/")
    return "" if name in ("HEAD", "@") or "$" in name or "`" in name else name
