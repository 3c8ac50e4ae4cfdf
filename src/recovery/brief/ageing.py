"""Choosing the sessions that a brief tells of. Finished and old work shrinks to a count."""

from collections import Counter
from dataclasses import field

from recovery import clock
from recovery.brief.model import Observed, Standing
from recovery.brief.observed import story_of
from recovery.brief.record import SessionRecord
from recovery.brief.rules import standing_rules
from recovery.core.actor import Actor
from recovery.core.carry_on import is_bare_carry_on, subject_to_carry_on
from recovery.core.prompts import needs_context
from recovery.core.sessions import Session
from recovery.lean_dataclass import lean_dataclass
from recovery.likeness import stems
from recovery.workspace.view import StoreView

KEPT_DAYS = 7
OLD, CARRIED_ON, EARLIER = "over seven days old", "finished or carried on", "earlier"
ONLY_TALKED = "only talked"

_TOLD = 3
_READ = 8


@lean_dataclass()
class RecentWork:
    observed: list[Observed] = field(default_factory=list)
    standing: list[Standing] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    # The keys of the sessions whose prompts no longer count as pending.
    retired: set[str] = field(default_factory=set)
    # The prompts that the user took back with the host's rewind, and what their turns changed.
    taken_back: set[int] = field(default_factory=set)
    files_taken_back: set[str] = field(default_factory=set)


def recent_work(
    view: StoreView, actor: Actor, now: float, hook_at: str | None, changed_at: float
) -> RecentWork:
    """Return the sessions to tell of, their standing instructions, and a count of the rest.

    `hook_at` is the time of the hook that asks, whose prompt the agent has in front of it anyway.
    `changed_at` is when an uncommitted file last changed.
    """
    work, oldest = RecentWork(), now - KEPT_DAYS * clock.DAY
    records: list[SessionRecord] = []
    for key, session in sorted(view.state.sessions.items(), key=lambda pair: -pair[1].turn_seq):
        is_own = key == actor.key
        if not session.first_prompt_seq or (
            is_own
            and session.prompts + bool(session.continued_seq) == 1
            and session.turn_at == hook_at
        ):
            continue
        since = 0 if session.is_past else oldest  # Such a session was chosen as it was read.
        if clock.epoch(session.turn_at or session.last_at) < since and not is_own:
            work.left_out[OLD] += 1
            work.retired.add(key)
        elif not is_own and _can_go_unread(session, records):
            work.left_out[EARLIER] += 1
        elif session.turn_at:  # A handoff's prompts have no turn, and are listed as pending.
            record = SessionRecord(view, session, since, hook_at if is_own else None)
            records += [record] if record.prompts else []
            work.retired.update([] if record.prompts else [key])
    records.sort(key=lambda record: clock.epoch(record.last_heard), reverse=True)

    current: list[SessionRecord] = []
    taken_up: dict[str, SessionRecord] = {}
    for index, record in enumerate(records):
        successor = _successor_of(record, records[:index])
        if successor:
            taken_up.setdefault(successor.actor.key, record)
        # After a compaction, a session always gets its own work back.
        is_at_work = record.actor.key == actor.key and (record.session.turn_open or hook_at)
        if (successor or _is_finished(record)) and not is_at_work:
            work.left_out[CARRIED_ON] += 1
            work.retired.add(record.actor.key)
        else:
            current.append(record)

    def urgency(record: SessionRecord) -> tuple[bool, bool, bool]:
        """Rank a session, so that short questions do not push out one that was cut off."""
        return (
            record.actor.key != actor.key,
            record is not current[0],
            record.session.is_answered,
        )

    told = sorted(current, key=urgency)[:_TOLD]
    work.left_out[EARLIER] += len(current) - len(told)
    chains = {record: _continued_by(record, taken_up) for record in current if record in told}
    work.observed = [_told(record, chain, actor, changed_at) for record, chain in chains.items()]
    work.standing = standing_rules(view, records)
    work.taken_back = {seq for record in records for seq in record.taken_back}
    work.files_taken_back = {path for record in records for path in record.files_taken_back}
    return work


def _can_go_unread(session: Session, read: list[SessionRecord]) -> bool:
    """Return whether enough has been read. Talk never pushes out the last session that worked."""
    is_latest_work = session.has_worked and not any(one.session.has_worked for one in read)
    return len(read) >= _READ and session.is_answered and not is_latest_work


def _continued_by(record: SessionRecord, taken_up: dict[str, SessionRecord]) -> list[SessionRecord]:
    """Return the sessions whose unfinished work a bare "continue" took up, the oldest first."""
    chain: list[SessionRecord] = []
    later = record
    while (earlier := taken_up.get(later.actor.key)) and _subject_taken_up(later) == set():
        chain.insert(0, later := earlier)
    has_open_task = any(old.session.worked_on(i) for old in chain for i in record.view.state.tasks)
    is_left_open = (
        not record.session.is_answered
        or _has_no_request(record)
        or has_open_task
        or record.has_failing_check
        or record.question
    )
    return chain if is_left_open else []


def _told(
    record: SessionRecord, chain: list[SessionRecord], actor: Actor, changed_at: float
) -> Observed:
    asked = next((r for r in reversed([*chain, record]) if not _has_no_request(r)), record)
    is_own = record.actor.key == actor.key
    observed = story_of(record, is_own, asked.prompts[-1], chain, changed_at)
    if asked is not record:
        _take_over(observed, _told(chain[-1], chain[:-1], actor, changed_at))
    elif chain:
        texts = (prompt.text for old in chain for prompt in old.prompts)
        requests = [text for text in texts if text and not is_bare_carry_on(text)]
        standalone = [text for text in requests if not needs_context(text)]
        observed.carries_on = [None, *requests, *standalone][-1]
    return observed


def _has_no_request(record: SessionRecord) -> bool:
    return record.is_continuation and len(record.prompts) == 1


def _take_over(observed: Observed, before: Observed) -> None:
    """Give a session that has no request of its own what led up to the one that it took over."""
    observed.earlier_requests, observed.context = before.earlier_requests, before.context
    observed.carries_on, observed.answers = before.carries_on, before.answers + observed.answers
    if observed.said is None and observed.ended != "answered":
        observed.said, observed.said_before = before.said, before.said_before


def _is_finished(record: SessionRecord) -> bool:
    """Return whether its tasks are closed, and it left nothing else open."""
    session = record.session
    if session.tasks_closed_at is None:
        return False
    was_idle = clock.epoch(record.last_heard) <= clock.epoch(session.tasks_closed_at)
    if session.closed_by_other and was_idle:
        return True
    # A task that was closed to satisfy the stop check says nothing of the reply before it.
    is_open = session.asked or record.has_failing_check or record.question
    return session.is_answered and not is_open


def _successor_of(record: SessionRecord, newer: list[SessionRecord]) -> SessionRecord | None:
    """Return a session that began after this one stopped, and took its work up."""
    if record.is_running and record.session.is_working:
        return None
    stopped = clock.epoch(record.last_heard)
    for later in reversed(newer):
        if clock.epoch(later.prompts[0].at) < stopped:
            continue
        has_worked = later.files or later.session.is_answered or _subject_taken_up(later) == set()
        if later.is_continuation:
            is_asked_to = _was_told_of(later, record, newer[newer.index(later) + 1 :])
        else:  # "Carry on" means the session just before, as the brief told it.
            is_asked_to = later is newer[-1] and _is_asked_to_carry_on(later, record)
        # An edit of the same file, with no check run, leaves a failing one standing.
        shares_work = record.files & later.files and (not record.has_failing_check or later.runs)
        if shares_work or (has_worked and (is_asked_to or _repeats(later, record))):
            return later
    return None


def _was_told_of(later: SessionRecord, record: SessionRecord, between: list[SessionRecord]) -> bool:
    """Return whether the later session's brief led with this one: the latest with work to go on."""
    began = clock.epoch(later.prompts[0].at)

    def had_work(one: SessionRecord) -> bool:
        if _is_finished(one) and clock.epoch_or_zero(one.session.tasks_closed_at or "") < began:
            return False
        return bool(one.files) or one.is_continuation or not one.session.is_answered

    return had_work(record) and not any(map(had_work, between))


def _subject_taken_up(record: SessionRecord) -> set[str] | None:
    return set() if record.is_continuation else subject_to_carry_on(record.prompts[0].text)


def _is_asked_to_carry_on(later: SessionRecord, record: SessionRecord) -> bool:
    subject = _subject_taken_up(later)
    if not subject:
        return subject is not None
    return any(subject.intersection(stems(prompt.text)) for prompt in record.prompts)


def _repeats(later: SessionRecord, record: SessionRecord) -> bool:
    """Return whether the user sent the unanswered request again, in much the same words."""
    asked, again = stems(record.prompts[-1].text), stems(later.prompts[0].text)
    is_same = len(asked & again) > 0.8 * len(asked | again)
    return is_same and not record.session.is_answered
