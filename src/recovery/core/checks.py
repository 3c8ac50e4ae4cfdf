"""Runs of checks: which failures stand, and what the runs prove about some content."""

import re
from collections.abc import Iterable
from dataclasses import field

from recovery.core import schema
from recovery.core.check_scope import Scope, has_target, includes, scope_of, selects_as_much
from recovery.core.events import Event
from recovery.core.observed import FAILED, PASSED, SCRIPT, TEST, UNKNOWN
from recovery.core.runners import check_in
from recovery.core.shell import split_commands
from recovery.lean_dataclass import lean_dataclass

VERIFIED, STALE, UNVERIFIED = "verified", "stale", "unverified"
# Who ran it: an agent in its own shell, `recover run`, or someone on another machine.
OBSERVED, RECORDED, IMPORTED = "observed", "recorded", "imported"

_KEPT = 60
_A_COUNT = r"\b\d+ fail(?:ed|ing|ures?)?\b|\((?:failures|errors)=\d"


@lean_dataclass(slots=True)
class Run:
    """One run of one check. `tree` fingerprints the content that it ran on."""

    command: str
    outcome: str
    at: str
    kind: str = TEST
    folder: str = ""
    how: str = OBSERVED
    # The tool whose summary was read, its counts, and the lines that name what failed.
    runner: str | None = None
    passed: int = 0
    failed: int = 0
    failure: str | None = None
    # Why the outcome is unknown although the command ended.
    remark: str | None = None
    # For an unknown outcome, a line of its output that a person may be able to judge by.
    hint: str | None = None
    tree: str | None = None
    # The `seq` of its event, and the tasks that it counts for.
    seq: int = 0
    tasks: list[str] = field(default_factory=list)
    # True if it is known from a host's file. What content it ran on is then not known.
    is_reported: bool = False
    # These are of `recover run` only.
    id: str | None = None
    head: str | None = None
    exit_code: int | None = None
    is_by_a_person: bool = False

    @property
    def name(self) -> str:
        return f"{self.command} (in {self.folder})" if self.folder else self.command

    @property
    def is_unfinished(self) -> bool:
        return self.how == RECORDED and self.exit_code is None

    @property
    def counts(self) -> str:
        """Such as `1 failed, 40 passed`; empty if its runner gave none."""
        numbers = ((self.failed, FAILED), (self.passed, PASSED))
        return ", ".join(f"{number} {word}" for number, word in numbers if number)

    @property
    def result(self) -> str:
        """How it ended, as `41 passed`, `failed` or `no test ran`."""
        if self.outcome == UNKNOWN:
            return self.remark or "outcome unknown"
        return self.counts if self.outcome == PASSED and self.passed else self.outcome

    @property
    def what_failed(self) -> str:
        """The first lines that name its failure, without those that only count."""
        lines = (self.failure or "").splitlines()
        return " | ".join([line for line in lines if not re.search(_A_COUNT, line)][:2])

    @property
    def verdict(self) -> str:
        """Its outcome and how that is known. Archives hold these words, so they cannot change."""
        if self.how == IMPORTED:
            return "another machine's"
        if self.how == OBSERVED:
            return (
                f"{self.remark or self.outcome}, {'reported' if self.is_reported else 'observed'}"
            )
        if self.is_unfinished:
            return "started, outcome unknown"
        if self.outcome == FAILED and self.exit_code:
            return f"failed with exit {self.exit_code}"
        return self.remark or self.outcome


@lean_dataclass(frozen=True)
class Standing:
    """The runs that no later one has replaced, oldest first."""

    runs: list[Run]

    @property
    def failures(self) -> list[Run]:
        return [run for run in self.runs if run.outcome == FAILED and run.kind != SCRIPT]

    @property
    def passes(self) -> list[Run]:
        """The tests that passed. A lint or a build proves nothing by passing."""
        return [run for run in self.runs if run.outcome == PASSED and run.kind == TEST]

    def deciding(self, tree: str | None = None) -> Run | None:
        """Return the run that the label rests on, or else the latest that could have been it."""
        failures = self.failures
        failed_tests = [run for run in failures if run.kind == TEST]
        on_content = [run for run in self.passes if tree and run.tree == tree]
        tests = [run for run in self.runs if run.kind == TEST]
        ranked = [*tests, *self.passes, *on_content, *failures, *failed_tests]
        return ranked[-1] if ranked else None


def standing(runs: Iterable[Run]) -> Standing:
    kept: list[Run] = []
    for run in runs:
        kept = with_run(kept, run)
    return Standing(kept)


def with_run(runs: list[Run], new: Run) -> list[Run]:
    """Return the standing runs after one more. Past a limit, the oldest that did not fail goes."""
    kept = [run for run in runs if not _replaces(new, run)]
    if len(kept) >= _KEPT:
        kept.remove(next((run for run in kept if run.outcome != FAILED), kept[0]))
    return [*kept, new]


def label(stands: Standing, tree: str | None) -> str:
    """Return what the runs prove about the content with this fingerprint."""
    if stands.failures:
        return FAILED
    if tree is None or all(run.is_reported for run in stands.passes):
        return UNVERIFIED
    return VERIFIED if any(run.tree == tree for run in stands.passes) else STALE


def covers(later: Run, earlier: Run) -> bool:
    """Return whether the later run checked all that the earlier one did."""
    if (later.kind == SCRIPT) != (earlier.kind == SCRIPT):
        return False
    if later.name == earlier.name:
        return True
    wide, narrow = (scope_of(run.command, run.folder) for run in (later, earlier))
    if wide is None or narrow is None:
        return False
    tool = _shared_tool(later, wide, earlier, narrow)
    if tool is None:
        return False
    return includes(wide, narrow, tool) or _ran_as_many(later, wide, earlier, narrow)


def run_in(event: Event, about: schema.CheckEvent) -> Run:
    """Return the run that an event records, or whose start it records."""
    run = Run(about.command, UNKNOWN, event.made_at, seq=event.seq, tasks=event.tasks)
    run.folder, run.is_reported = about.folder or "", bool(about.replayed)
    if isinstance(about, schema.CheckObserved):
        run.hint = about.output
        if about.kind is None:  # Release 0.2.0 logged the folder in the command.
            run.command, run.folder = split_name(about.command)
    else:
        run.how, run.id, run.head = RECORDED, about.check, event.head
        run.is_by_a_person = event.host is None
    run.kind = about.kind or kind_of(run.command)
    if isinstance(about, schema.CheckFinished):
        run.exit_code, run.outcome = about.exit_code, FAILED if about.exit_code else PASSED
    if isinstance(about, schema.CheckResult):
        run.outcome, run.remark, run.tree = about.outcome or run.outcome, about.remark, about.tree
        run.runner, run.failure = about.runner, about.failure
        run.passed, run.failed = about.passed or 0, about.failed or 0
    return run


def runs_in_summary(summary: str | None, at: str, seq: int) -> list[Run]:
    """Return the runs in lines of `COMMAND: OUTCOME`, which is all that release 0.2.0 logged."""
    runs = []
    for line in summary.split("\n") if summary else ():
        name, _, outcome = line.rpartition(": ")
        if name and outcome in (PASSED, FAILED, UNKNOWN):
            command, folder = split_name(name)
            runs.append(Run(command, outcome, at, kind_of(command), folder, seq=seq))
    return runs


def summary_lines(runs: Iterable[Run]) -> list[str]:
    """Return `COMMAND: OUTCOME` for each standing run that was observed."""
    return [f"{run.name}: {run.outcome}" for run in standing(runs).runs if run.how == OBSERVED]


def split_name(name: str) -> tuple[str, str]:
    """Return the command and the folder in `npm test (in web)`."""
    command, has_folder, folder = name.rpartition(" (in ")
    return (command, folder[:-1]) if has_folder and folder.endswith(")") else (name, "")


def kind_of(command: str) -> str:
    """Return the kind of a command that is known to be a check. Outside the table, it is a test."""
    kinds = [check.kind for one in split_commands(command) if (check := check_in(one.words))]
    return TEST if TEST in kinds or SCRIPT in kinds or not kinds else kinds[0]


def _replaces(new: Run, old: Run) -> bool:
    if new.id and new.id == old.id:  # It is the end of that run.
        return True
    if old.how == IMPORTED:
        return new.outcome != UNKNOWN
    if new.outcome == UNKNOWN:
        return old.outcome == UNKNOWN and new.name == old.name
    if old.remark and new.kind == old.kind:  # It was a false start.
        return True
    return covers(new, old)


def _shared_tool(later: Run, wide: Scope, earlier: Run, narrow: Scope) -> str | None:
    """Return the tool that both are runs of, if there is one."""
    if not (wide.goals or narrow.goals):
        return wide.tool if wide.tool == narrow.tool else None
    # A script in another folder is another package's, unless the later run went through them all.
    is_in_reach = wide.folder == narrow.folder or wide.has_all_workspaces
    if wide.goals and narrow.goals:
        is_same = wide.tool == narrow.tool and narrow.goals <= wide.goals
        return (later.runner or wide.tool) if is_same and is_in_reach else None
    # A project's plain `test` script stands for the tool whose summary it printed.
    wrapped, script, direct = (later, wide, narrow) if wide.goals else (earlier, narrow, wide)
    is_same = script.goals == {"test"} and wrapped.runner == direct.tool
    return direct.tool if is_same and is_in_reach else None


def _ran_as_many(later: Run, wide: Scope, earlier: Run, narrow: Scope) -> bool:
    """Return whether a run that names its folder was as wide as a failed one that named none.

    `pytest tests` and `pytest` are often one and the same, and only their counts show it.
    """
    if not earlier.failed or later.passed < earlier.passed + earlier.failed:
        return False
    if narrow.targets != [narrow.folder] or wide.folder != narrow.folder:
        return False
    named = re.findall(r"[\w.-]+(?:/[\w.-]+)+\.\w+", earlier.failure or "")
    paths = [f"{narrow.folder}/{path}".lstrip("/") for path in named]
    has_failed_tests = bool(paths) and all(has_target(wide, path, "") for path in paths)
    return has_failed_tests and selects_as_much(wide, narrow)
