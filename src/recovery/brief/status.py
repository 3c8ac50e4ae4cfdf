"""The brief in at most ten lines."""

from collections import Counter

from recovery import clock
from recovery.brief.model import Brief, Next
from recovery.brief.next_step import observed_next
from recovery.brief.story import is_at_work
from recovery.brief.switching import switch_offer
from recovery.brief.wording import NOT_RECORDED, blocker, next_lines, stale_warning, unfinished
from recovery.core.tasks import BLOCKED, IN_PROGRESS, PLANNING
from recovery.jsonio import Json
from recovery.lean_dataclass import lean_dataclass
from recovery.text import one_line

_MOST_ATTENTION = 3
_URGENT_DRIFT = ("discarded", "constrained", "operation", "rewritten", "branch", "missing")


@lean_dataclass(frozen=True)
class Status:
    stale: bool
    phase: str
    goal: str | None
    counts: dict[str, int]
    attention: list[str]
    next: Next | None


def status_of(brief: Brief) -> Status:
    now = clock.epoch(brief.generated)
    open_tasks = Counter(task["status"] for task in brief.remaining if not _is_todo(task))
    counts = {
        "in_progress": open_tasks[IN_PROGRESS],
        "blocked": open_tasks[BLOCKED],
        "planning": open_tasks[PLANNING],
        "completed": brief.done_total,
    }
    newest = brief.pending_prompts[0] if brief.pending_prompts else None
    is_latest = newest is not None and brief.recent_prompts[:1] == [newest]
    attention = [
        *(drift.text for drift in brief.drift if drift.kind in _URGENT_DRIFT),
        *(
            f"task {task['id']}: `{one_line(check['command'], 60)}` {check['outcome']}"
            for task in brief.remaining
            if (check := task["check"]) and check["outcome"].startswith("failed")
        ),
        *(
            f"a {session.host} turn failed: {session.cause}"
            for session in brief.observed[:1]
            if session.ended == "failed"
        ),
        *(f"blocked: {blocker(task, 80)}" for task in brief.blockers),
        *(
            unfinished(s, now)
            for s in brief.unfinished_sessions[:1]
            if newest and is_latest and s.session == newest["session"]
        ),
        *(
            drift.text
            for drift in brief.drift
            if drift.kind not in (*_URGENT_DRIFT, "changed", "uncommitted")
        ),
        *(
            f"{len(drift.paths):,} uncommitted: {_first_three(drift.paths)}"
            for drift in brief.drift
            if drift.kind == "uncommitted"
        ),
    ]
    phase = next((state for state in (IN_PROGRESS, BLOCKED, PLANNING) if open_tasks[state]), "IDLE")
    if any(map(is_at_work, brief.observed)):
        phase = IN_PROGRESS
    return Status(brief.stale, phase, brief.goal["text"], counts, attention, brief.next)


def status_text(brief: Brief) -> str:
    status, now = status_of(brief), clock.epoch(brief.generated)
    counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in status.counts.items() if n)
    lines = [*stale_warning(brief, now), f"Phase: {status.phase} ({counts or 'no tasks'})"]
    lines += [f"Goal: {one_line(status.goal, 150)}"] if status.goal else []
    if status.attention:
        more = len(status.attention) - _MOST_ATTENTION
        lines.append("Needs attention:" + (f" ({more} more: recover resume)" if more > 0 else ""))
        lines += [f"- {one_line(text, 200)}" for text in status.attention[:_MOST_ATTENTION]]
    if offer := switch_offer(brief.observed):
        lines.append(f"To switch agent: {offer}")
    current = next_lines(status.next, now, 150)[:2]
    lines += [f"Current: {task}" for task in current[:1]]
    steps = [step.removeprefix("step: ") for step in current[1:] if not step.startswith("request")]
    if hint := observed_next(brief):
        at = status.next and status.next.at
        is_noted = status.next and status.next.has_noted_step
        steps = [*steps, hint] if is_noted else [f"at {one_line(at, 150)}: {hint}" if at else hint]
    return "\n".join([*lines, f"Next: {'; '.join(steps) or NOT_RECORDED}"])


def _first_three(paths: list[str]) -> str:
    more = f" and {len(paths) - 3:,} more" if len(paths) > 3 else ""
    return one_line(", ".join(paths[:3]), 100) + more


def _is_todo(task: Json) -> bool:
    return bool(task["automatic"] and task["parent"])
