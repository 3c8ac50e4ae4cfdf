"""Which of a session's commands its story tells of, and in what words."""

import re

from recovery.activity.failures import failure_lines, plain_lines
from recovery.brief.model import Observed, ObservedCommand
from recovery.core.observed import FAILED, PASSED, UNKNOWN
from recovery.core.shell import only_reads, split_commands
from recovery.text import one_line, quoted

# Beside those that only read, these say nothing of where the work stands.
_LOOKING = ("python -c ", "python3 -c ", "node -e ", "xargs ", "gh run ", "recover ")
# These move the work on in a way that no edit shows, and should not be done twice.
_STEP = (
    r"git (?:commit|push|tag|merge|rebase|pull|checkout|switch|stash|reset|revert|cherry-pick) "
    r"|git worktree add "
    r"|gh (?:pr|issue|release) (?:create|comment|merge|close) "
    r"|(?:\S+ ){1,3}(?:publish|deploy|migrate)\b"
)
_HERE_DOCUMENT = r""""?\$\(cat <<-?['"]?\w+['"]?\s*\)"?"""
_TEST_NAME = r"(?<![/\w])(?:test_\w+|Test[A-Z_]\w*)(?![\w./]|::)"
_LAST_STEPS = 2
_CHECKS = 3


def last_actions(session: Observed) -> list[ObservedCommand]:
    """Return the last steps since the request, and the last command if its turn ended with it."""
    since = [command for command in session.commands if command.since_request]
    steps = [command for command in since if not command.check and _is_a_step(command)]
    acting = [command for command in since if command.check or not _only_looks(command)]
    is_last_act = acting and not acting[-1].check and not acting[-1].stale
    last = acting[-1:] if is_last_act and session.ended != "answered" else []
    worked = [step for step in steps if step.outcome != FAILED or step is steps[-1]]
    return list(dict.fromkeys([*worked[-_LAST_STEPS:], *last]))


def has_run(session: Observed, *steps: str) -> bool:
    """Return whether its story tells of one of those commands, and not as a failure."""
    actions = (one.command for one in last_actions(session) if one.outcome != FAILED)
    return any(step in action for action in actions for step in steps)


def failed_checks(session: Observed) -> list[ObservedCommand]:
    """Return the latest failures, but for those of finished work that has been changed since."""
    failures = [check for check in session.checks if check.outcome == FAILED]
    return [check for check in failures if not (check.of_finished_work and check.stale)][-_CHECKS:]


def other_checks(session: Observed) -> list[ObservedCommand]:
    """Return the latest passes, and the very last run if nothing is known of it."""
    failing = {check.command for check in failed_checks(session)}
    passes = [check for check in session.checks[-_CHECKS:] if check.outcome == PASSED]
    unknown = [check for check in session.checks[-1:] if check.outcome not in (PASSED, FAILED)]
    return passes + [check for check in unknown if check.command not in failing]


def failing_test(check: ObservedCommand) -> str | None:
    """Return the name of the test that failed, if the output names just one."""
    lines = (check.failure or "").splitlines()
    names = {name for line in lines for name in re.findall(_TEST_NAME, line)[-1:]}
    return names.pop() if len(names) == 1 else None


def command_name(command: ObservedCommand, width: int) -> str:
    text = re.sub(_HERE_DOCUMENT, "…", command.check or command.command).removesuffix(" 2>&1")
    plain = one_line(text, width).replace("`", "'")
    return f"`{plain}`"


def command_line(label: str, commands: list[ObservedCommand], width: int) -> str:
    """Return commands and their outcomes as one line.

    Output is untrusted, so it gets no line of its own and cannot close its quotation.
    """
    parts, are_stale = [], all(command.check and command.stale for command in commands)
    for command in commands:
        outcome = _outcome(command, width)
        edited = " before the last edit" * bool(command.check and command.stale and not are_stale)
        parts.append(f"{command_name(command, min(width, 200))} {outcome}{edited}".rstrip())
    return f"{label}: {', '.join(parts)}{'; files edited since' * are_stale}"


def _outcome(command: ObservedCommand, width: int) -> str:
    if command.outcome == PASSED:
        # Only a check's output is judged. A wrapper can exit 0 though its command failed.
        return command.result or (PASSED if command.check else "")
    if command.outcome != FAILED:
        has_remark = command.result and UNKNOWN not in command.result
        return f"({command.result if has_remark else 'recover could not read its result'})"
    named = (command.failure or "").splitlines() or failure_lines(plain_lines(command.output or ""))
    details = named[: max(1, width // 100)]
    share = min(300, max(width * 2 // 3, width // max(1, len(details))))
    shown = " | ".join(one_line(detail, share) for detail in details).replace('"', "'")
    return f"failed: {quoted(shown)}" if shown else "failed"


def _lines_in(command: ObservedCommand) -> list[tuple[str, bool]]:
    """Return each simple command's words, and whether it only reads."""
    # What follows the cut in a long command is not known, and may be inside a quotation.
    known = split_commands(command.command)[: 2 if command.command.endswith("…") else None]
    return [(f"{' '.join(one.words)} ".removeprefix("rtk "), only_reads(one)) for one in known]


def _is_a_step(command: ObservedCommand) -> bool:
    lines = _lines_in(command)
    return any(
        re.match(_STEP, line)
        for line, reads in lines
        if line.startswith(("git ", "gh ")) or not reads
    )


def _only_looks(command: ObservedCommand) -> bool:
    looks = (reads or line.startswith(_LOOKING) for line, reads in _lines_in(command))
    return all(looks) and not _is_a_step(command)
