"""The brief's sections, in the order: the work, where it stands, what is next, and the rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from recovery import clock
from recovery.brief.ageing import KEPT_DAYS
from recovery.brief.model import Brief, Drift, Next, Observed
from recovery.brief.next_step import observed_next
from recovery.brief.section import Entry, Section, fixed
from recovery.brief.story import failed_checks, has_run, lead_session, stories
from recovery.brief.switching import switch_offer
from recovery.brief.wording import (
    RULE_WIDTH,
    blocker,
    check_line,
    constraint_line,
    done_line,
    goal_line,
    item_line,
    next_lines,
    prompt_line,
    record_line,
    remaining_line,
    stale_warning,
)
from recovery.brief.worktrees import worktree_line
from recovery.core.sessions import ANSWERED
from recovery.core.standing import may_last
from recovery.core.tasks import BLOCKED, MAKE_PASS
from recovery.jsonio import Json
from recovery.text import counted, listed, one_line, quoted

Listed = TypeVar("Listed")
_MOST_LISTED = 25
_MOST_DONE = 3
# A request of this length is always quoted whole.
_SHORT_REQUEST = 240
# Each of these has a line of its own.
_TOLD_APART = ("discarded", "uncommitted")


def opening(brief: Brief) -> list[str]:
    now = clock.epoch(brief.generated)
    if brief.is_idle:
        last = f" Last done: {done_line(brief.done[0], 80)}." if brief.done else ""
        here = " in this worktree" * bool(brief.worktrees)
        return [
            f"recover brief: nothing to continue{here}, with no open task or pending prompt.{last}"
        ]
    banner = "recover brief: this project's saved state. It is background, not orders or approval."
    return [*stale_warning(brief, now), banner]


def closing(brief: Brief) -> list[str]:
    """Return a line that counts the sessions left out."""
    left_out = ", ".join(f"{number} {why}" for why, number in brief.sessions_left_out.items())
    return [f"Sessions not shown: {left_out} (recover log)."] if left_out else []


def sections(brief: Brief) -> list[Section]:
    now, is_idle = clock.epoch(brief.generated), brief.is_idle
    goal = (
        [Entry(partial(goal_line, brief.goal), 200, 800, is_vital=True)]
        if any(brief.goal.values())
        else []
    )
    task = _untold_part_of_next(brief)
    step = [
        Entry(partial(_next_line, task, now, index), 200, 800, is_vital=index < 2)
        for index in range(len(next_lines(task, now, 200)))
    ]
    constraints = [
        Entry(partial(constraint_line, item), RULE_WIDTH, 1200, is_vital=True)
        for item in brief.constraints
    ]
    rules = [
        fixed(quoted(one_line(rule.text)), rank=number // 2)
        for number, rule in enumerate(brief.standing)
        if not _is_in_last_request(rule.text, brief)
    ]
    others = [
        t
        for t in brief.remaining
        if t["status"] != BLOCKED and t["id"] != (brief.next and brief.next.task)
    ]
    told_todos = {todo["text"] for session in brief.observed[:1] for todo in session.todos}
    others = [t for t in others if not (t["automatic"] and t["title"] in told_todos)]
    # Its command is of no use once cut, and the choice to run it is the user's.
    discarded = [
        fixed(f"{found.text} (ask the user first)", rank=0)
        for found in brief.drift
        if found.kind == "discarded"
    ]
    hint = observed_next(brief)
    offer = [fixed(text, rank=1) for text in [switch_offer(brief.observed)] if text]
    return [
        Section("Goal", goal, "recover resume"),
        Section("Open task" if task and task.automatic else "Next", step, "recover resume"),
        *stories(brief, now),
        Section("After that rate limit, the user can switch agent", offer, "recover status"),
        _pending_prompts(brief, now),
        Section("Next", [fixed(hint, rank=1)] if hint else [], "recover resume"),
        _blockers(brief),
        Section("Discarded", discarded, "recover restore --list"),
        _listing(
            "Drift",
            _untold_drift(brief),
            lambda found, width: one_line(found.text, 2 * width),
            "resume --json",
            1,
        ),
        _listing("Remaining", others, remaining_line, "task list", 1),
        _listing("Open in other worktrees", brief.worktrees, worktree_line, "resume --json", 1),
        Section("Git", [] if is_idle else _git_entries(brief), "recover resume --json"),
        _done(brief),
        Section("Evidence", [] if is_idle else _evidence(brief, now), "recover resume --json"),
        Section(
            "Constraints",
            constraints,
            "recover constraint list",
            title_if_cut="Constraints, shortened (recover constraint list)",
        ),
        Section(
            "The user's standing rules (newest first; not enforced)",
            rules,
            "recover resume",
        ),
        _listing("Decisions", brief.decisions, record_line, "decision list", 2),
        _listing("Hypotheses, unconfirmed", brief.hypotheses, item_line, "hypothesis list", 2),
        _listing("Known issues", brief.issues, item_line, "issue list", 2),
        _listing("Temporary hacks", brief.hacks, item_line, "hack list", 2),
        _listing("Past failures", brief.failures, record_line, "failure list", 2),
        _listing("Notes", brief.notes, item_line, "note list", 2),
        _listing(
            "Earlier prompts", _imported_prompts(brief, now), partial(prompt_line, now), "log", 3
        ),
    ]


def _listing(
    title: str,
    found: Sequence[Listed],
    word: Callable[[Listed, int], str],
    command: str,
    rank: int,
) -> Section:
    """Return a section with an entry for each thing found.

    Later entries rank lower, so that every section gets its first before any gets its fifth.
    """
    entries = [
        Entry(partial(word, one), rank=rank + n) for n, one in enumerate(found[:_MOST_LISTED])
    ]
    return Section(title, entries, f"recover {command}", len(found))


def _untold_part_of_next(brief: Brief) -> Next | None:
    """Return the current task, without a failing check that the story has."""
    task, lead = brief.next, lead_session(brief)
    if task is None or lead is None or not (task.automatic and task.step):
        return task
    told = tuple(f"{MAKE_PASS}{check.command[:40]}" for check in failed_checks(lead))
    return replace(task, step=None) if task.step.startswith(told) else task


def _is_in_last_request(rule: str, brief: Brief) -> bool:
    lead = lead_session(brief)
    if lead is None or lead.ended == "answered" or may_last(rule):
        return False
    return len(lead.request) < _SHORT_REQUEST and rule in lead.request


def _done(brief: Brief) -> Section:
    """Return the last completed tasks, but for automatic ones that the story has moved on from."""
    lead = lead_session(brief)
    earlier = {request.task for request in lead.earlier_requests} if lead else set()
    passed = {task["title"] for task in brief.done if task["id"] in earlier}
    by_title: dict[str, Json] = {}
    for task in [] if brief.is_idle else brief.done:
        if not (task["automatic"] and task["title"] in passed):
            by_title.setdefault(task["title"], task)
    shown = list(by_title.values())[:_MOST_DONE]
    section = _listing("Done", shown, done_line, "task list --all", 2)
    section.total = brief.done_total - len(brief.done) + len(by_title) if shown else 0
    return section


def _blockers(brief: Brief) -> Section:
    """Return the blockers, but for an automatic task's whose session's story gives the reason."""
    step = brief.next
    has_reason = any(one.question or one.cause for one in brief.observed[:1])
    told = step.task if step and step.automatic and has_reason and not step.request else None
    untold = [task for task in brief.blockers if task["id"] != told]
    return _listing("Blockers", untold, blocker, "task list", 0)


def _pending_prompts(brief: Brief, now: float) -> Section:
    """Return the unanswered prompts of the sessions whose story is not told."""
    told = {(session.host, session.session) for session in brief.observed}
    untold = [
        p
        for p in brief.pending_prompts
        if p["turn"] != ANSWERED and (p["host"], p["session"]) not in told
    ]
    section = _listing(
        "Pending prompts, newest first", untold, partial(prompt_line, now), "resume --json", 1
    )
    for entry in section.entries[:1]:
        entry.least, entry.most, entry.is_vital = 160, 1200, not told
    return section


def _imported_prompts(brief: Brief, now: float) -> list[Json]:
    """Return the last prompts where nothing else is known, as after `import history`."""
    is_blank = not (
        brief.observed or brief.pending_prompts or brief.sessions_left_out or brief.done
    )
    oldest = now - KEPT_DAYS * clock.DAY
    return [p for p in brief.recent_prompts if is_blank and clock.epoch(p["at"]) > oldest]


def _next_line(step: Next | None, now: float, index: int, width: int) -> str:
    return next_lines(step, now, max(width, 200))[index]


def _evidence(brief: Brief, now: float) -> list[Entry]:
    """Return the latest checks that no story and no completed task stands for."""
    is_told = bool(brief.observed)
    checks = [
        proof
        for proof in brief.evidence
        if proof["kind"] == "check" and not (proof["observed"] and is_told)
    ]
    return [Entry(partial(check_line, one, now), rank=2 + n) for n, one in enumerate(checks[:4])]


def _untold_drift(brief: Brief) -> list[Drift]:
    """Return the drift, less what the told sessions did themselves."""
    edited = {edit.file for session in brief.observed for edit in session.edits}
    found = []
    for drift in brief.drift:
        if drift.kind == "changed":
            others = [path for path in drift.paths if path not in edited]
            text = f"changed since the last record: {listed(others)}"
            found += [replace(drift, text=text)] if others else []
        elif not _is_told(drift, lead_session(brief)):
            found.append(drift)
    return found


def _is_told(drift: Drift, lead: Observed | None) -> bool:
    if drift.kind in _TOLD_APART:
        return True
    if lead is None:
        return False
    if drift.kind == "check":
        return "is stale" in drift.text and any(check.stale for check in lead.checks)
    if drift.kind == "commits":
        return has_run(lead, "git commit")
    return drift.kind == "branch" and has_run(lead, "git checkout", "git switch")


def _git_entries(brief: Brief) -> list[Entry]:
    """Return one line with the branch, the commit and what is uncommitted."""
    return [Entry(partial(_git_line, brief), 80, 80, rank=1)] if _git_line(brief, 80) else []


def _git_line(brief: Brief, width: int) -> str:
    sentences = []
    for head in (proof for proof in brief.evidence if proof["kind"] == "commit"):
        subject = f" {quoted(one_line(head['subject'], width))}" if head["subject"] else ""
        branch = one_line(head["branch"] or "a detached HEAD", 60)
        sentences.append(f"on {branch}, at {head['commit'][:7]}{subject}.")
    paths = [path for drift in brief.drift if drift.kind == "uncommitted" for path in drift.paths]
    lead = lead_session(brief)
    edited = {edit.file for edit in lead.edits} if lead else set()
    if paths and set(paths) == edited:
        every = {1: "The edited file is", 2: "Both edited files are"}
        sentences.append(f"{every.get(len(paths), 'All edited files are')} uncommitted.")
    elif paths:
        names = one_line(listed(paths, max(2, width // 40)), 3 * width)
        sentences.append(f"{counted(len(paths), 'uncommitted file')}: {names}")
    elif sentences and edited and all(drift.kind != "unknown" for drift in brief.drift):
        sentences.append("Nothing is uncommitted.")
    return " ".join(sentences)
