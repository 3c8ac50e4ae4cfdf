"""The checks in a shell command line: where each ran, and how much the line shows of it."""

from __future__ import annotations

import os
from itertools import pairwise

from recovery.core.observed import CI, COMMIT, PUSH, SCRIPT
from recovery.core.runners import FOLDER_OPTIONS, Check, check_in
from recovery.core.shell import (
    CONTAINER_TOOLS,
    SimpleCommand,
    inner_commands,
    only_reads,
    split_commands,
    without_here_documents,
)
from recovery.quick_start import re
from recovery.store.layout import find_project, relative_to
from recovery.text import can_be_a_path
from recovery.windows_paths import is_same_path, native_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

_LONGEST_PARSED = 20_000
_MOST_CHECKS = _MOST_MOVES = 20
_DEEPEST = 4
_SWITCHING = (["stash"], ["checkout"], ["switch"])
_NO_PUSH = {"--dry-run", "-n", "--delete", "-d", "--help", "-h"}
_BLOCK_STARTS = ("if", "for", "while", "until", "case", "{")
_BLOCK_ENDS = ("fi", "done", "esac", "}")
_STATUS = r"\$\?|\$\{PIPESTATUS\[0\]\}"
_PRINT_FILES = ("cat", "head", "tail", "grep", "egrep", "rg", "sed", "type", "Get-Content")
# These fail too seldom, and too loudly, to be taken for the cause of a line's failure.
_RELIABLE = ("cd", "pushd", "popd", "echo", "printf", "export", "set", "source", ".", "true")


class Call:
    """One check in a line. `place` is its index among the line's commands."""

    def __init__(self, check: Check, command: SimpleCommand, place: int) -> None:
        self.check = check
        self.command = command
        self.place = place

    @property
    def may_time_out(self) -> bool:
        return "timeout" in self.command.words


class CommandLine:
    """A line's simple commands, with those inside `sh -c` in its place."""

    def __init__(self, text: str) -> None:
        self.text = without_here_documents(text)
        self.is_whole = len(self.text) <= _LONGEST_PARSED
        self.commands = _flattened(split_commands(self.text[:_LONGEST_PARSED]), 0)

    @property
    def only_reads(self) -> bool:
        return self.is_whole and all(map(only_reads, self.commands))

    @property
    def prints_files(self) -> bool:
        return any(command.words[0] in _PRINT_FILES for command in self.commands)

    @property
    def may_commit(self) -> bool:
        """Whether it runs anything but checks and commands that only read."""
        return not all(check_in(one.words) or only_reads(one) for one in self.commands)

    def sets_work_aside(self, call: Call) -> bool:
        """Return whether the check runs on other content, as in `git stash && pytest && …`."""
        before = (command.words for command in self.commands[: call.place])
        switches = any(words[0] == "git" and words[1:2] in _SWITCHING for words in before)
        return switches and self.may_write(call.place + 1, len(self.commands))

    def calls(self) -> list[Call]:
        if self.only_reads:
            return []
        checks = ((check_in(one.words), one, place) for place, one in enumerate(self.commands))
        return [Call(check, one, place) for check, one, place in checks if check][:_MOST_CHECKS]

    def deliveries(self) -> list[Call]:
        """Return its last commit, push and look at CI. Each one's `tool` is the step."""
        commits = [one for one in self.git_calls(COMMIT) if "--dry-run" not in one.command.words]
        pushes = [one for one in self.git_calls(PUSH) if _NO_PUSH.isdisjoint(one.command.words)]
        looks = [
            Call(Check(SCRIPT, CI, []), command, place)
            for place, command in enumerate(self.commands)
            if _without_proxy(command.words)[:3] == ["gh", "pr", "checks"]
        ]
        return [*commits[-1:], *pushes[-1:], *looks[-1:]]

    def git_calls(self, name: str) -> list[Call]:
        """Return the calls of one of git's commands, such as `add`."""
        return [
            Call(Check(SCRIPT, name, []), command, place)
            for place, command in enumerate(self.commands)
            if _git_command(command.words) == name
        ]

    def as_one_check(self) -> list[Call]:
        """Return a line with no known check in it as one, for a user who says that it is."""
        whole = SimpleCommand()
        whole.words = whole.typed = [self.text]
        self.commands, self.is_whole = [whole], True
        return [Call(Check(SCRIPT, self.text, []), whole, 0)]

    def status_place(self, call: Call, known: Container[int]) -> int | None:
        """Return the place of the first known status that is 0 only if the check's was."""
        if not self.is_whole or self._may_be_skipped(call):
            return None
        is_masked = self._is_piped(call) and not self._has_pipefail(call.place)
        for place in range(call.place, len(self.commands)):
            if place in known:
                return place
            if is_masked or self.commands[place].operator not in ("&&", "|"):
                break
        return None

    def echoes(self) -> dict[str, list[int]]:
        """Return a pattern for each line that an `echo` prints, with the places of those echoes."""
        places: dict[str, list[int]] = {}
        for place, command in enumerate(self.commands):
            is_shown = command.operator != "|" and not command.hides_output
            if command.words[0] == "echo" and is_shown:
                parts = re.split(_STATUS, " ".join(command.words[1:]).strip(), maxsplit=1)
                places.setdefault(r"(\d{1,3})".join(map(re.escape, parts)), []).append(place)
        return places

    def status_told_by(self, echo: int, numbers: tuple[str, ...]) -> dict[int, int]:
        """Return the status, by its command's place, that an `echo` shows by what it printed."""
        operator = self.commands[echo - 1].operator if echo else ""
        if operator == "||" and not numbers:
            return {} if "timeout " in self.text else {echo - 1: 1}  # Stopped is not failed.
        if not numbers or operator not in (";", "||"):
            return {}
        place = echo - 1
        while "PIPESTATUS" in " ".join(self.commands[echo].words) and self._is_filter(place):
            place -= 1
        return {place: int(numbers[0])}

    def is_in_background(self, call: Call) -> bool:
        rest = (command.operator for command in self.commands[call.place :])
        return next((one for one in rest if one not in ("&&", "||", "|")), "") == "&"

    def is_repeated(self, call: Call) -> bool:
        return any(command.words[0] == "done" for command in self._block_ends(call))

    def is_reached(self, call: Call) -> bool:
        """Return whether a line that exits 0 has surely run the check."""
        if self._may_be_skipped(call):
            return False
        before = self.commands[self._start_of_chain(call) : call.place]
        is_conditional = any(command.words[0] not in _RELIABLE for command in before)
        rest = self.commands[call.place :]
        return not is_conditional or all(one.operator in ("&&", "|", "") for one in rest)

    def runs_only_after(self, call: Call) -> list[SimpleCommand]:
        """Return the commands that run only if the check has succeeded."""
        if self._is_piped(call) or self._may_be_skipped(call):
            return []
        following = []
        for before, command in zip(
            self.commands[call.place :], self.commands[call.place + 1 :], strict=False
        ):
            if before.operator not in ("&&", "|"):
                break
            following.append(command)
        return following

    def other_suspects(self, call: Call, last: int, cleared: list[Call]) -> bool:
        """Return whether the failure of the chain that ends at `last` may be another command's."""
        known = {call.place, *(other.place for other in cleared)}
        chain = range(self._start_of_chain(call), last + 1)
        return any(place not in known and not self._is_reliable(place) for place in chain)

    def shows_end(self, call: Call, printed: float, failure: str) -> bool:
        """Return whether the output has the end of the check's, or else its words of `failure`."""
        pipes = self._pipes(call)
        if self._is_redirected(call) and not any(pipes):
            return False
        return all(_keeps_end(pipe, printed, failure) for pipe in pipes)

    def shows_all(self, call: Call) -> bool:
        """Return whether anything that the check printed would leave a trace in the output."""
        filters = self._filters(call)
        is_kept = all(one.words[0] in ("head", "tail", "cat", "tee") for one in filters)
        return is_kept and not self._is_redirected(call)

    def lines_let_through(self, call: Call) -> float:
        """Return how many lines of the check's output `head` and `tail` pass on."""
        commands = (command for pipe in self._pipes(call) for command in pipe)
        cuts = (one.words for one in commands if one.words[0] in ("head", "tail"))
        return min(map(_lines_kept_by, cuts), default=float("inf"))

    def prints_other_files(self, call: Call) -> bool:
        """Return whether it prints a file that is not the check's log, and may hold a summary."""
        own = self._readers_of_log(call)
        return any(
            command.words[0] in _PRINT_FILES and command not in own and not self._is_filter(place)
            for place, command in enumerate(self.commands)
        )

    def may_write(self, start: int, end: int) -> bool:
        """Return whether one of those commands is meant to change files."""
        return any(map(_may_write, self.commands[start:end]))

    def folder_of(self, call: Call, root: str, start: str, is_after: bool) -> str | None:
        """Return the check's folder from the top of the work tree; None if it is another's.

        `start` is the shell's folder. With `is_after`, it may be as the line left it.
        """
        words = call.command.words
        pairs = list(pairwise(words))
        moves = self._moves(call.place, call.command.subshells)
        moves += [value for option, value in pairs if option in FOLDER_OPTIONS]
        if len(moves) > _MOST_MOVES or not can_be_a_path("".join([start, *moves, *words])):
            return None
        folder = self._folder_before(start) if is_after else start
        for move in moves:
            folder = os.path.normpath(os.path.join(folder, native_path(os.path.expanduser(move))))
        operands = [word for before, word in pairs if before[:1] != "-" or len(before) == 2]
        is_in_container = words[0] in CONTAINER_TOOLS  # Its paths are not this machine's.
        if not is_in_container and any(
            _is_outside(root, folder, native_path(word)) for word in operands
        ):
            return None
        is_ours = is_same_path(find_project(folder).root, root)
        return relative_to(root, os.path.realpath(folder)) if is_ours else None

    def _folder_before(self, reported: str) -> str:
        """Return where the line began. Some hosts report the folder that its `cd`s led to."""
        moves = self._moves(len(self.commands), ())[:_MOST_MOVES]
        if not moves or not can_be_a_path("".join(moves)):
            return reported
        way = os.path.normpath(os.path.join(*map(native_path, moves)))
        has_arrived = reported.endswith(os.sep + way)
        if has_arrived and not os.path.isdir(os.path.join(reported, way)):
            return reported.removesuffix(os.sep + way)
        return reported

    def _moves(self, end: int, subshells: tuple[int, ...]) -> list[str]:
        """Return the folders of the `cd`s that hold for a command there, inside those brackets."""
        return [
            (command.words[1:] or ["~"])[0]
            for command in self.commands[:end]
            if command.words[0] in ("cd", "pushd")
            and command.subshells == subshells[: len(command.subshells)]
        ]

    def _start_of_chain(self, call: Call) -> int:
        first = call.place
        while first and self.commands[first - 1].operator in ("&&", "|"):
            first -= 1
        return first

    def _has_pipefail(self, place: int) -> bool:
        settings = (" ".join(command.words) for command in self.commands[:place])
        return any(re.match(r"set .*-\w*o pipefail", setting) for setting in settings)

    def _block_ends(self, call: Call) -> list[SimpleCommand]:
        """Return the `fi`, `done` or `}` of each block that the check stands in."""
        ends, depth = [], 0
        for command in self.commands[call.place + 1 :]:
            if command.words[0] in _BLOCK_STARTS:
                depth += 1
            elif command.words[0] in _BLOCK_ENDS and depth:
                depth -= 1
            elif command.words[0] in _BLOCK_ENDS:
                ends.append(command)
        return ends

    def _is_redirected(self, call: Call) -> bool:
        passed_through = (call.command, *self._block_ends(call), *self._filters(call))
        return any(command.hides_output for command in passed_through)

    def _may_be_skipped(self, call: Call) -> bool:
        words = call.command.words
        if words[0] == "!" or "--if-present" in words or self._block_ends(call):
            return True
        for command in reversed(self.commands[: call.place]):
            if command.operator in ("||", ";"):
                return command.operator == "||"
        return False

    def _is_piped(self, call: Call) -> bool:
        return bool(self._filters(call))

    def _is_filter(self, place: int) -> bool:
        return place > 0 and self.commands[place - 1].operator == "|"

    def _is_reliable(self, place: int) -> bool:
        command = self.commands[place]
        if self._has_pipefail(place):  # `head` then fails the command whose pipe it closes.
            return command.words[0] in (*_RELIABLE, "tail", "tee")
        return command.operator == "|" or command.words[0] in (*_RELIABLE, "tail", "head", "tee")

    def _pipes(self, call: Call) -> list[list[SimpleCommand]]:
        """Return each way by which the check's output is shown: its own pipe, or from its log."""
        readers = self._readers_of_log(call) if self._is_redirected(call) else []
        return [self._filters(call), *map(self._pipe_from, readers)]

    def _pipe_from(self, first: SimpleCommand) -> list[SimpleCommand]:
        start = end = self.commands.index(first)
        while end + 1 < len(self.commands) and self._is_filter(end + 1):
            end += 1
        return self.commands[start : end + 1]

    def _filters(self, call: Call) -> list[SimpleCommand]:
        """Return the commands that the check's output is piped through, also from its brackets."""
        filters: list[SimpleCommand] = []
        brackets = call.command.subshells
        sources = {call.command, *self._block_ends(call)}
        for place in range(call.place + 1, len(self.commands)):
            before, command = self.commands[place - 1], self.commands[place]
            is_own = before in sources or filters[-1:] == [before]
            closes = (
                bool(brackets) and before.subshells[:1] == brackets[:1] != command.subshells[:1]
            )
            if before.operator == "|" and (is_own or closes):
                filters.append(command)
        return filters

    def _readers_of_log(self, call: Call) -> list[SimpleCommand]:
        """Return the commands that print the file which the check's output went to."""
        fresh = (redirect for redirect in call.command.redirects if ">>" not in redirect)
        logs = {redirect.rpartition(">")[2].strip(" '\"") for redirect in fresh}
        for command in self._filters(call):
            logs.update(command.words[1:] if command.words[0] == "tee" else ())
        later = self.commands[call.place + 1 :]
        return [c for c in later if c.words[0] in _PRINT_FILES and logs.intersection(c.words[1:])]


def _flattened(commands: list[SimpleCommand], depth: int) -> list[SimpleCommand]:
    flat = []
    for place, command in enumerate(commands):
        inner = _flattened(inner_commands(command), depth + 1) if depth < _DEEPEST else []
        for one in inner:
            one.subshells = (*command.subshells, -1 - place, *one.subshells)
            one.redirects += command.redirects
        if inner:
            inner[-1].operator = command.operator
        flat += inner or [command]
    return flat


def _without_proxy(words: list[str]) -> list[str]:
    """Return the words after any variables that are set, and after rtk, which passes them on."""
    while words and (words[0] == "rtk" or "=" in words[0]):
        words = words[1:]
    return words


def _git_command(words: list[str]) -> str | None:
    """Return `push` for `git -c a=b push origin`."""
    program, *arguments = _without_proxy(words) or [""]
    if program != "git":
        return None
    pairs = pairwise([program, *arguments])
    operands = (word for before, word in pairs if before not in ("-c", "-C") and word[:1] != "-")
    return next(operands, None)


def _keeps_end(pipe: list[SimpleCommand], printed: float, failure: str) -> bool:
    for command in pipe:
        words = command.words
        if words[0] == "head":
            # A host may have trimmed the blank lines that `head` counted.
            is_kept = command is pipe[-1] and printed + 2 < _lines_kept_by(words)
        elif words[0] in ("grep", "egrep", "rg", "Select-String"):
            is_kept = _lets_through(words, failure)
        else:
            is_kept = words[0] in ("tail", "tee", "cat", "Select-Object")
        if not is_kept:
            return False
    return True


def _lets_through(search: list[str], text: str) -> bool:
    """Return whether a `grep` keeps a line with that text, going by the plain words it seeks."""
    options = "".join(word for word in search if re.fullmatch(r"-[A-Za-z]+", word))
    sought = "|".join(word for word in search[1:] if not re.match(r"--?\w|\d+$", word))
    if "i" in options or search[0] == "Select-String":
        sought, text = sought.lower(), text.lower()
    choices = (choice.strip("\\^$() ") for choice in sought.split("|"))
    return any(choice in text for choice in choices if len(choice) > 2) != ("v" in options)


def _lines_kept_by(words: list[str]) -> int:
    given = " ".join(words[1:])
    if re.search(r"-c|\+\d|-n ?-\d", given):  # These count bytes, or the lines to leave out.
        return 0
    number = re.search(r"\d{1,9}", given)
    return int(number[0]) if number else 10


def _may_write(command: SimpleCommand) -> bool:
    if check_in(command.words):
        return any("fix" in word or "write" in word for word in command.words)
    is_harmless = command.words[0] in (*_RELIABLE, "tee") or command.words[:2] == ["git", "commit"]
    return command.writes_a_file or not (is_harmless or only_reads(command))


def _is_outside(root: str, folder: str, word: str) -> bool:
    """Return whether the word names tests outside the work tree. A program there is no test."""
    if not (os.path.isabs(word) or word.startswith("..")):
        return False
    path = os.path.realpath(os.path.join(folder, word.partition("::")[0]))
    is_program = os.path.isfile(path) and os.access(path, os.X_OK)
    return not is_program and relative_to(root, path) is None
