"""Checking a JSON report with no repository: its chains, and that its sections follow from them."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from recovery.audit.compile import Compiler
from recovery.audit.model import REPORT_FORMAT, Earlier, LogHead, Report
from recovery.audit.report_file import NotOneStores, ReportReader, Stated, Unreadable, digest_of
from recovery.core.events import Event, event_from
from recovery.errors import Refusal
from recovery.jsonio import compact
from recovery.redact import MARK
from recovery.store.chain import Chain
from recovery.store.reader import Progress
from recovery.text import counted, listed
from recovery.workspace.verify import Verdict, verdict_for

# Called with each event of a report, and the place of its log among the report's.
OnEvent = Callable[[int, Event], None]


class HasNoEvents(Refusal):
    """The file is a summary or a team's page."""


@dataclass
class Checked:
    verdict: Verdict
    # The report without the log's entries.
    report: Report
    first_entries: dict[tuple[str | None, str], int]
    # How many events had their text redacted on export, so that it could not be checked.
    withheld: int


def check_report(
    name: str,
    file: BinaryIO,
    head: str | None = None,
    progress: Progress | None = None,
    on_event: OnEvent | None = None,
) -> Checked:
    """Read a file that can be sought in, and return what is wrong with the report in it."""
    try:
        stated, replay = _read(file, head, progress, on_event)
        report = stated.report()
    except Unreadable as error:
        kind = HasNoEvents if isinstance(error, NotOneStores) else Refusal
        advice = "Make one with: recover audit --format json -o FILE"
        raise kind(f"{name} {error}. {advice}") from error
    problems = [p for pair in zip(report.logs, replay.chains, strict=True) for p in _faults(*pair)]
    if report.head != report.logs[0].head:
        problems.append("The report's head is not its own log's.")
    if report.format > 1 and not any(vars(report.scope).values()):
        problems += [
            f"Task {task.id} is said to have begun before the report, which is of the whole record."
            for task in report.tasks
            if task.earlier
        ]
    is_current = report.format == REPORT_FORMAT
    if is_current and not problems:
        problems += _section_problems(report, stated, replay.compiler)
    verdict = _verdict(report, replay, problems, head)
    verdict.wording_checked = is_current
    if verdict.ok and not is_current:
        verdict.notes.insert(0, _events_alone(name, report.format, replay.compiler))
    return Checked(verdict, report, stated.first_entries, len(replay.withheld))


class _Replay:
    """Follows a report's chains, and compiles its events again."""

    def __init__(self, report: Report, head: str | None, on_event: OnEvent | None) -> None:
        self.report, self.head, self.on_event = report, head, on_event
        self.compiler = Compiler(report.scope, report.generated)
        self.chains: list[Chain] = []
        self.withheld: list[str] = []
        self.items = self.left_out = 0

    def read(self, reader: ReportReader) -> "_Replay":
        for constraint in self.report.overview.constraints:
            if constraint.earlier:
                self.compiler.overview.add_earlier_constraint(constraint)
        logs = iter(self.report.logs)
        for items in reader.lists("chains"):
            if (log := next(logs, None)) is None:
                raise Unreadable("does not have one chain for each log")
            self.chains.append(Chain(log.after, log.anchor, self.head))
            self.compiler.add_log(log.worktree, self._events(items), self._stated_earlier(log))
        if next(logs, None) or not self.chains:
            raise Unreadable("does not have one chain for each log")
        return self

    def _stated_earlier(self, log: LogHead) -> Callable[[str, int], Earlier | None]:
        stated = {t.id: t.earlier for t in self.report.tasks if t.worktree == log.worktree}
        return lambda task_id, _: stated.get(task_id)

    def _events(self, items: Iterable[object]) -> Iterator[Event]:
        chain = self.chains[-1]
        for item in items:
            self.items += 1
            if isinstance(item, str):
                chain.add_digest(item)
                self.left_out += 1
            elif isinstance(item, dict) and (event := event_from(item)):
                chain.add(event, has_text=bool(event.salt) or MARK not in compact(event.data))
                if not event.salt:
                    self.withheld.append(f"e{event.seq}")
                if self.on_event:
                    self.on_event(len(self.chains) - 1, event)
                yield event
            else:
                chain.fault("is damaged and cannot be read")


def _read(
    file: BinaryIO, head: str | None, progress: Progress | None, on_event: OnEvent | None
) -> tuple[Stated, _Replay]:
    stated, reader, replay = Stated(), ReportReader(file, progress), None
    for key in reader.top_keys():
        if key == "chains" and stated.can_compile():
            replay = _Replay(stated.report(is_whole=False), head, on_event).read(reader)
        else:
            stated.read(key, reader)
    if replay:
        return stated, replay
    # A tool that sorts keys has put the events first, so the file is read again for them.
    replay, reader = _Replay(stated.report(), head, on_event), ReportReader(file, progress)
    for key in reader.top_keys():
        if key == "chains":
            return stated, replay.read(reader)
        reader.skip()
    raise Unreadable("is not a report that this recover can check (it has no `chains`)")


def _verdict(report: Report, replay: _Replay, problems: list[str], head: str | None) -> Verdict:
    chains = replay.chains
    chain = next((chain for chain in chains if chain.found_head_at is not None), chains[0])
    if head and chain.found_head_at is None and (start := report.logs[0].after):
        chain.wanted_head = None
        problems.append(
            f"The head {head} is not in this report, which starts after event {start}. "
            "To tell whether the log still holds it, ask for a report that reaches back further."
        )
    verdict = verdict_for(chain, problems)
    verdict.head, verdict.events = chains[0].head, replay.items
    if replay.left_out:
        verdict.notes.append(
            f"It leaves out {counted(replay.left_out, 'event')}, and holds only the digests."
        )
    if replay.withheld:
        verdict.notes.append(
            f"Not checked: the text of {listed(replay.withheld, 20)}. It is marked as redacted on "
            "export, so any change to it would not show."
        )
    if verdict.ok:
        verdict.notes.append(
            "Its author, commits, journal-only decisions, and how turns, tasks and constraints "
            "stood outside it are not in the chain."
        )
    return verdict


def _events_alone(name: str, format: int, compiler: Compiler) -> str:
    """Return what an older report's events say, since its own sections may have been edited."""
    summary = compiler.finish()
    return (
        f"This report has format {format}. By its events, it has "
        f"{counted(summary.completed, 'completed task')} ({summary.verified} verified) and "
        f"{counted(summary.prompts, 'prompt')}. To read it as rebuilt from them: "
        f"recover audit --from {shlex.quote(name)}"
    )


def _faults(log: LogHead, chain: Chain) -> list[str]:
    place = f"In worktree {log.worktree}: " if log.worktree else ""
    if fault := chain.first_fault():
        return [place + fault]
    if (chain.seq, chain.head) != (log.events, log.head):
        return [
            f"{place}The chain does not end at the report's head: events were removed or changed."
        ]
    return []


def _section_problems(report: Report, stated: Stated, compiler: Compiler) -> list[str]:
    for task in report.tasks:
        if task.earlier or (task.worktree, task.id) in compiler.tasks:
            compiler.task(task.worktree, task.id, task.earlier).entries += task.entries
    compiler.unassigned += report.unassigned
    expected = compiler.sections()
    return [
        f"The report's `{name}` does not follow from its events."
        for name, section in expected.items()
        if (
            digest_of(section) != stated.digests.get(name, digest_of([]))
            if isinstance(section, list)
            else section != getattr(report, name)
        )
    ]
