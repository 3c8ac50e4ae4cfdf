"""Building the brief's data, for `resume`, `status`, `handoff` and the start hook."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from recovery import clock
from recovery.brief.ageing import ONLY_TALKED, RecentWork, recent_work
from recovery.brief.drift import find_drift
from recovery.brief.model import Brief, Next, Observed, Unfinished
from recovery.brief.position import position_now
from recovery.brief.story import has_run
from recovery.brief.switching import resume_command
from recovery.brief.worktrees import open_work_elsewhere, other_views
from recovery.core.actor import Actor
from recovery.core.checks import IMPORTED
from recovery.core.json_output import check_json, item_json, task_json
from recovery.core.sessions import CUT_OFF, OPEN, Prompt, Session, prompt_outcome
from recovery.core.state import State, is_anothers
from recovery.core.tasks import BLOCKED, COMPLETED, IN_PROGRESS, PLANNING, Task, file_of, line_of
from recovery.core.turns import ANSWERED, INTERRUPTED
from recovery.git import Git, GitUnavailable
from recovery.jsonio import Json
from recovery.memory.summaries import RecordSummaries
from recovery.workspace.constraints import binding_constraints
from recovery.workspace.proof import request_of
from recovery.workspace.view import StoreView
from recovery.worktree import WorktreeStatus

_MOST_RECORDS = 5
_GIT_SECONDS = 2
_URGENCY = {IN_PROGRESS: 0, BLOCKED: 1, PLANNING: 2}


def build_brief(
    view: StoreView,
    actor: Actor,
    now: float,
    hook_at: str | None = None,
    shareable: bool = False,
) -> Brief:
    """Return the brief as data.

    `hook_at` is the time of the hook that asks, whose prompt the agent has in front of it anyway.

    A `shareable` brief leaves out the user's global memory, other work trees' work, and sessions
    that only talked.
    """
    talk = _only_talked(view.state) if shareable else []
    view = _without_sessions(view, talk)
    state = view.state
    tasks = sorted(
        (task for task, _ in state.in_outline_order()), key=lambda task: _URGENCY[task.status]
    )
    waiting = [t for t in tasks if t.status == PLANNING or t.is_automatic]
    waiting.sort(key=lambda task: (task.is_todo, -task.focus_seq if task.is_automatic else 0))
    current = state.current_task(actor) or next(iter(waiting), None)
    summaries = RecordSummaries(view.store, view.settings)
    about = " ".join(filter(None, (current.title, current.at, current.next))) if current else ""
    task_id = current.id if current else None
    tree_status, elsewhere = view.worktree().status(), other_views(view)
    constraints = binding_constraints(view, elsewhere)
    subject = cache(partial(_subject, view))

    def quoted(prompts: list[Prompt]) -> list[Json]:
        others = [p for p in prompts if (p.at, p.session) != (hook_at, actor.session)]
        return [_prompt_json(prompt, state) for prompt in others]

    def items(kind: str) -> list[Json]:
        return [item_json(item) for item in state.items_of(kind)]

    changed_at = max(map(view.worktree().touched_at, tree_status.files), default=0)
    work = recent_work(view, actor, now, hook_at, changed_at)
    work.left_out[ONLY_TALKED] = len(talk)
    # A failure that only the transcript shows leaves the turn open in the log.
    failed = {Actor(s.host, s.session).key for s in work.observed if s.ended == "failed"}
    live = {key: session for key, session in state.sessions.items() if key not in work.retired}
    pending = [prompt for session in live.values() for prompt in session.pending]
    pending = [prompt for prompt in pending if prompt.seq not in work.taken_back]
    done = [task for task in reversed(state.recently_done) if not _was_taken_back(task, work)]
    recent = [
        prompt
        for prompt in reversed(state.recent_prompts)
        if Actor(prompt.host, prompt.session).key not in work.retired
        and prompt.seq not in work.taken_back
    ]
    return Brief(
        stale=_is_stale(state.updated, now),
        updated=state.updated,
        generated=clock.stamp(now),
        goal={"text": state.goal, "out_of_scope": state.out_of_scope},
        next=_next(current, view, actor, now, work.observed) if current else None,
        constraints=list(map(item_json, constraints)),
        pending_prompts=quoted(sorted(pending, key=lambda prompt: -prompt.seq)),
        unfinished_sessions=_unfinished(view, live, {actor.key, *failed}),
        blockers=[task_json(task) for task in tasks if task.status == BLOCKED],
        remaining=[task_json(task) for task in tasks],
        done=list(map(task_json, done)),
        done_total=state.archived.get(COMPLETED, 0) - len(state.recently_done) + len(done),
        evidence=_evidence(view, tree_status, work.observed, subject),
        decisions=summaries.latest("decision", task_id, about, _MOST_RECORDS, shareable),
        hypotheses=items("hypothesis"),
        issues=items("issue"),
        hacks=items("hack"),
        notes=items("note")[::-1],
        failures=summaries.latest("failure", task_id, about, _MOST_RECORDS, shareable),
        recent_prompts=quoted(recent)[:3],
        drift=find_drift(
            view, tree_status, summaries.citing_specs(), constraints, work.files_taken_back, subject
        ),
        observed=work.observed,
        standing=work.standing,
        sessions_left_out=dict(+work.left_out),
        worktrees=[] if shareable else open_work_elsewhere(view, elsewhere, now),
    )


def _was_taken_back(task: Task, work: RecentWork) -> bool:
    return bool(task.request_seqs) and work.taken_back.issuperset(task.request_seqs)


def _only_talked(state: State) -> list[str]:
    """Return the keys of the sessions that did no work, but for one whose request is still open."""
    return [
        key
        for key, session in state.sessions.items()
        if session.prompts and not session.has_worked and not _was_cut_off_at_its_start(session)
    ]


def _was_cut_off_at_its_start(session: Session) -> bool:
    has_had_an_answer = any(turn.ending in (ANSWERED, INTERRUPTED) for turn in session.turns)
    return not has_had_an_answer and session.prompts <= len(session.pending)


def _without_sessions(view: StoreView, keys: list[str]) -> StoreView:
    state = view.state
    sessions = {key: session for key, session in state.sessions.items() if key not in keys}
    prompts = [p for p in state.recent_prompts if Actor(p.host, p.session).key not in keys]
    rules = [rule for rule in state.rules if rule.session not in keys]
    return replace(
        view, state=replace(state, sessions=sessions, recent_prompts=prompts, rules=rules)
    )


def _is_stale(updated: str | None, now: float) -> bool:
    return updated is not None and now - clock.epoch(updated) > clock.DAY


def _next(task: Task, view: StoreView, actor: Actor, now: float, told: list[Observed]) -> Next:
    state, (at, line_status) = view.state, position_now(view, task)
    is_told = any(Actor(session.host, session.session).key in task.sessions for session in told)
    return Next(
        task=task.id,
        title=task.title,
        status=task.status,
        updated=task.updated,
        stale=_is_stale(task.updated, now),
        another_session=is_anothers(task, actor),
        at=at,
        file=file_of(at) if at else None,
        line=line_of(at) if at else None,
        line_status=line_status,
        running_elsewhere=is_anothers(task, actor) and any(map(view.is_running, task.sessions)),
        step=task.next,
        note=task.note,
        done_when=task.done_when,
        returns_to=task.interrupts if task.interrupts in state.tasks else None,
        automatic=task.is_automatic,
        request=request_of(task, view.log.event) if task.is_automatic and not is_told else None,
    )


def _prompt_json(prompt: Prompt, state: State) -> Json:
    session = state.sessions.get(Actor(prompt.host, prompt.session).key)
    pending = session.pending if session else []
    turn = session.turn if session and session.turn_seq == prompt.seq else None
    return {
        name: getattr(prompt, name) for name in ("seq", "at", "host", "session", "task", "text")
    } | {
        "turn": next((p.turn for p in pending if p.seq == prompt.seq), None),
        "reply": turn.reply if turn else None,
    }


def _unfinished(
    view: StoreView, sessions: dict[str, Session], left_out: set[str]
) -> list[Unfinished]:
    return [
        Unfinished(
            session.host,
            session.id,
            session.last_at,
            session.ended,
            resume_command(session),
            view.is_running(key),
        )
        for key, session in reversed(sessions.items())
        if key not in left_out and _last_turn(session) in (OPEN, CUT_OFF)
    ]


def _last_turn(session: Session) -> str | None:
    """Return how the turn of its last pending prompt, or else of `recover continue`, stands."""
    if session.pending:
        return session.pending[-1].turn
    is_continuation = session.first_prompt_seq and not session.prompts
    return prompt_outcome(session.turn) if is_continuation and session.turn else None


def _evidence(
    view: StoreView,
    tree_status: WorktreeStatus,
    told: list[Observed],
    subject_of: Callable[[str], str | None],
) -> list[Json]:
    state, redact = view.state, view.settings.redact
    latest = {(*check.tasks[:1], check.name): check for check in state.checks}
    checks = sorted(latest.values(), key=lambda check: check.seq, reverse=True)
    checks += [
        task.check for task in state.tasks.values() if task.check and task.check.how == IMPORTED
    ]
    evidence: list[Json] = [{"kind": "check", **check_json(check)} for check in checks]
    if tree_status.head:
        branch = tree_status.branch and redact(tree_status.branch)
        has_committed = any(has_run(session, "git commit") for session in told)
        subject = subject_of(tree_status.head) if has_committed else None
        head = {"commit": tree_status.head, "branch": branch, "subject": subject}
        evidence.append({"kind": "commit", **head})
    cited = (task for task in (*state.tasks.values(), *state.recently_done) if task.at)
    return evidence + [{"kind": "file", "at": task.at, "task": task.id} for task in cited]


def _subject(view: StoreView, commit: str) -> str | None:
    with suppress(GitUnavailable):
        for found in Git(view.store.root, _GIT_SECONDS).commits("-1", commit):
            return view.settings.redact(found.subject)
    return None
