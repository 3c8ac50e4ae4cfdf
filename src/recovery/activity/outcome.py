"""Whether a command failed, by its status or its output, and the lines that say how."""

import re

from recovery.activity.check_tools import CheckRun
from recovery.activity.shell import SimpleCommand
from recovery.core.observed import FAILED, PASSED, UNKNOWN

# Each is tried on one stripped line, and compiled only when a check has run.
_FAILED_TEST = (
    r"^(?:--- |\[\s*)?FAIL(?:ED)?\b[\s:\]]+[^\s(]|\sFAILED(?: +\[ *\d+%\])?$"
    r"|^ERROR:? \S*test\S*"
    r"|^\(fail\) |^not ok\b(?!.*# (?:TODO|SKIP))|^[✗✕✖✘×] \S|^● (?!Console)|^_{3,} .*test.* _{3,}$"
    r"|^rspec \./|^Failed \S+ \[\d"
)
# Mocha and RSpec number their failures. Any list looks like this, so it proves no failure.
_NUMBERED_FAILURE = r"^\d+\) \S"
_FAILURE_COUNT = (
    r"(?<![\w.:/-])[1-9]\d* (?:tests? |specs? |examples? )?"
    r"(?:failed|failing|failures?|fail|errors?|issues?)"
    r"(?=$|[,.:;)]| [(|=]| in | out of | and | found| generated)"
    r"|\b(?:Failures|Errors|Failed|failures|errors)(?:: +|=)[1-9]|^[#ℹ] fail [1-9]|^FAIL(?:ED)?$"
    r"|^FAILED \(|\bBUILD FAIL|test result: FAILED"
)
_ERROR = (
    r"^(?:error|fatal|panic)(?:\[\w+\])?[: ]|^\[?ERROR\b|\berror(?: [A-Z]+\d+)?: |^\d+:\d+ +error "
    r"|^[\w.]*(?:Error|Exception)\b[:(]|^E {2,}\S|^Traceback \("
    r"|^npm (?:ERR!|error)|ELIFECYCLE|ERR_PNPM"
    r"|^g?make.*\*\*\*|\btask failed|\b[Ff]ailed to compile"
    r"|command not found|: not found$|No module named"
    r"|\b(?i:exit(?:ed with)?(?: code| status)?)(?::? |=)[1-9]\d*\)?\.?$"
    r"|^[\w./\\@-]+\.\w+:\d+:\d+:? (?!.*\b(?i:warning|note|info)\b)\S"
)
_PASSED_TEST = (
    r"^(?:[✓✔√]|\(pass\)|(?:--- )?PASS\b|ok\b|=== RUN)|\s(?:PASSED|XFAIL|SKIPPED)\b|\.\.\. ok$"
)
_PASS_SUMMARY = (
    r"\b\d+ (?:passed|passing|pass)\b|^ok\s|^OK\b|^PASS$|\b0 (?:issues|failures)\b"
    r"|^All checks passed"
)
_TERMINAL_CODES = r"\x1b\[[0-9;?]{0,40}[A-Za-z]"

_LONGEST_LINE = 300
_NAMED = 3
_LAST_LINES = 5


def plain_output(output: str) -> str:
    """Return the output without colours, and with a line for each redraw of a progress bar."""
    return re.sub(_TERMINAL_CODES, "", output).replace("\r\n", "\n").replace("\r", "\n")


def outcome_of(
    commands: list[SimpleCommand], checks: list[CheckRun], exit_code: int | None, output: str
) -> str:
    """Return FAILED, PASSED or UNKNOWN. Only a check is judged by its output."""
    lines = _lines_of(output) if checks else []
    if checks:
        has_own_status = all(check.has_own_status for check in checks)
    else:
        has_own_status = all(command.operator in ("&&", "") for command in commands)
    if exit_code == 0 and has_own_status:
        # Passing tests print errors too, so only the closing count outweighs the status.
        return (
            FAILED if _matching(_FAILURE_COUNT, _after_last_pass(lines)[-_LAST_LINES:]) else PASSED
        )
    if _shows_failure(lines):
        return FAILED
    found_no_match = (
        exit_code == 1 and bool(commands) and commands[-1].words[0] in ("grep", "rg", "egrep")
    )
    return FAILED if exit_code and not found_no_match else UNKNOWN


def failure_lines(output: str) -> list[str]:
    """Return the first failing tests or else errors, then their count; failing all, one line."""
    lines = _lines_of(output)
    named = _matching(_FAILED_TEST, lines)
    # pytest names a test above its traceback, and again with the reason in its summary.
    named = [line for line in named if not line.startswith("___")] or named
    named = named or _matching(_NUMBERED_FAILURE, lines)
    errors = [line for line in _matching(_ERROR, lines) if not line.startswith("Traceback")]
    counts = [line for line in _matching(_FAILURE_COUNT, lines) if line not in ("FAIL", "FAILED")]
    found = list(dict.fromkeys((named or errors)[:_NAMED] + counts[-1:]))
    return found or (_matching(r"(?i)fail|error|denied|cannot", lines) or lines)[-1:]


def names_a_failing_test(output: str) -> bool:
    # Linters mark their findings with this cross too.
    return any(line[0] != "×" for line in _matching(_FAILED_TEST, _lines_of(output)))


def _shows_failure(lines: list[str]) -> bool:
    return bool(
        _matching(f"{_FAILED_TEST}|{_FAILURE_COUNT}", lines)
        or _matching(_ERROR, _after_last_pass(lines)[1:] if _has_passed(lines) else lines)
    )


def _has_passed(lines: list[str]) -> bool:
    return any(re.search(_PASS_SUMMARY, line) for line in lines)


def _after_last_pass(lines: list[str]) -> list[str]:
    """Return the lines from the last one that counts passes; all of them if none does."""
    last = max((i for i, line in enumerate(lines) if re.search(_PASS_SUMMARY, line)), default=0)
    return lines[last:]


def _matching(pattern: str, lines: list[str]) -> list[str]:
    """Return the lines that match, but not a passing test whose name speaks of failure."""
    found = (
        line for line in lines if re.search(pattern, line) and not re.search(_PASSED_TEST, line)
    )
    return list(dict.fromkeys(found))


def _lines_of(output: str) -> list[str]:
    return [line[:_LONGEST_LINE] for line in map(str.strip, output.split("\n")) if line]
