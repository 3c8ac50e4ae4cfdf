"""What comes next, by what the sessions left open."""

from recovery.brief.model import STILL_OPEN, Brief, Observed
from recovery.brief.story import (
    command_name,
    failed_checks,
    failing_test,
    is_at_work,
    lead_session,
    open_todos,
)
from recovery.core.prompts import needs_context, refers_back
from recovery.core.turns import FAILED
from recovery.likeness import is_alike
from recovery.text import one_line, quoted


def observed_next(brief: Brief) -> str | None:
    """Return a sentence, unless a task's own note says what comes next."""
    session, task = lead_session(brief), brief.next
    if session is None or (task and not task.automatic):
        return None
    if is_at_work(session):
        return "nothing here. Another session is still working on this request."
    if session.ended == "interrupted":
        return "ask the user before going on with the interrupted request."
    steps = [] if task and task.has_noted_step else _unfinished_work(session)[:1]
    if session.ended == "answered" and session.question:
        steps.insert(0, "wait for the user's answer to the agent's question")
    if session.ended != "answered":
        has_more = any(one.outcome == STILL_OPEN for one in session.earlier_requests)
        steps.append("finish the open requests" if has_more else "finish this request")
    if steps:
        return f"{', then '.join(steps)}."
    if _lost_a_request(session):
        return "ask the user whether they still want the request that failed."
    if task:
        return None
    if any(other.ended != "answered" for other in brief.observed):
        return "another session's request is still open."
    return "nothing left to do."


def _unfinished_work(session: Observed) -> list[str]:
    """Return what the agent was in the middle of, the most pressing first."""
    steps = []
    # A failure that the agent has since replied about is told in the story, and is no next step.
    is_recent = needs_context(session.request)
    for check in [one for one in failed_checks(session) if one.since_request or is_recent][-1:]:
        name, test = command_name(check, 70), failing_test(check)
        mend = f"fix `{one_line(test, 70)}`" if test else f"make {name} pass"
        steps.append(f"run {name} again" if check.stale else mend)
    steps += [f"do the todo {quoted(one_line(text, 80))}" for text, _ in open_todos(session)[:1]]
    if any(subagent.report is None for subagent in session.subagents):
        steps.append("get the subagents' missing reports")
    return steps


def _lost_a_request(session: Observed) -> bool:
    """Return whether the request before the last failed, and the last did not take it up."""
    for before in session.earlier_requests[-1:]:
        is_taken_up = refers_back(session.request) or is_alike(before.text, session.request)
        return (before.outcome or "").startswith(FAILED) and not is_taken_up
    return False
