"""Checking a JSON report with no repository: its chains, and that its sections follow from them."""

from collections.abc import Callable

from pydantic import TypeAdapter, ValidationError

from recovery.audit.compile import Compiler
from recovery.audit.model import Earlier, LogHead, ReportFile
from recovery.core.events import Event, event_from
from recovery.decoding import Undecodable, decode
from recovery.errors import Refusal
from recovery.jsonio import Json, compact, parse_object
from recovery.memory.journal import first_complaint
from recovery.redact import MARK
from recovery.store.chain import Chain
from recovery.text import listed
from recovery.workspace.verify import Verdict, verdict_for


def verify_report(name: str, content: bytes, head: str | None = None) -> Verdict:
    report = _parse(name, content)
    compiler = Compiler(report.scope, report.generated)
    problems, chains, withheld = [], [], []
    for log, items in zip(report.logs, report.chains, strict=True):
        chain = Chain(log.after, log.anchor, head)
        events = _follow(chain, items)
        chains.append(chain)
        withheld += [f"e{event.seq}" for event in events if not event.salt]
        problems += _chain_problems(log, chain)
        compiler.add_log(log.worktree, events, _stated_earlier(report, log))
    if report.head != report.logs[0].head:
        problems.append("The report's head is not its own log's.")
    problems += [] if problems else _section_problems(report, compiler)

    chain = next((chain for chain in chains if chain.found_head_at is not None), chains[0])
    if head and chain.found_head_at is None and (start := report.logs[0].after):
        chain.wanted_head = None
        problems.append(
            f"The head {head} is not in this report, which starts after event {start}. "
            "To tell whether the log still holds it, ask for a report that reaches back further."
        )
    verdict = verdict_for(chain, problems)
    verdict.head, verdict.events = chains[0].head, sum(map(len, report.chains))
    if withheld:
        verdict.notes.append(
            f"Not checked: the text of {listed(withheld, 20)}. It is marked as redacted on export, "
            "so any change to it would not show."
        )
    if verdict.ok:
        verdict.notes.append(
            "Commits, journal-only decisions and how tasks stood earlier are not in the chain."
        )
    return verdict


def _parse(name: str, content: bytes) -> ReportFile:
    advice = "Make one with: recover audit --format json -o FILE"
    try:
        fields = parse_object(decode(content))
        if fields is None:
            raise Refusal(f"{name} is not a JSON report, or is cut short. {advice}")
        report = TypeAdapter(ReportFile).validate_python(fields)
    except (Undecodable, ValidationError) as error:
        cause = first_complaint(error) if isinstance(error, ValidationError) else error
        raise Refusal(
            f"{name} is not a report that this recover can check ({cause}). {advice}"
        ) from error
    if not report.logs or len(report.logs) != len(report.chains):
        raise Refusal(f"{name} does not have one chain for each log. {advice}")
    return report


def _stated_earlier(report: ReportFile, log: LogHead) -> Callable[[str, int], Earlier | None]:
    stated = {task.id: task.earlier for task in report.tasks if task.worktree == log.worktree}
    return lambda task_id, _: stated.get(task_id)


def _follow(chain: Chain, items: list[Json | str]) -> list[Event]:
    events = []
    for item in items:
        if isinstance(item, str):
            chain.add_digest(item)
        elif event := event_from(item):
            chain.add(event, has_text=bool(event.salt) or MARK not in compact(event.data))
            events.append(event)
        else:
            chain.fault("is damaged and cannot be read")
    return events


def _chain_problems(log: LogHead, chain: Chain) -> list[str]:
    place = f"In worktree {log.worktree}: " if log.worktree else ""
    if fault := chain.first_fault():
        return [place + fault]
    if (chain.seq, chain.head) != (log.events, log.head):
        return [
            f"{place}The chain does not end at the report's head: events were removed or changed."
        ]
    return []


def _section_problems(report: ReportFile, compiler: Compiler) -> list[str]:
    for task in report.tasks:
        outside = [
            entry
            for entry in task.entries
            if entry.seq is None and entry.kind in ("commit", "decision")
        ]
        if task.earlier or (task.worktree, task.id) in compiler.tasks:
            compiler.task(task.worktree, task.id, task.earlier).entries += outside
    compiler.unassigned += [
        e for e in report.unassigned if e.seq is None and e.kind in ("commit", "decision")
    ]
    expected = {
        "summary": compiler.finish(),
        "tasks": list(compiler.tasks.values()),
        "unassigned": compiler.unassigned,
        "host_prompts": compiler.host_prompts,
        "refused_edits": compiler.refused_edits,
        "gaps": compiler.gaps,
    }
    differing = (name for name, section in expected.items() if getattr(report, name) != section)
    return [f"The report's `{name}` does not follow from its events." for name in differing]
