"""A report cut into pieces of work: each task, and each session's turns that had no task."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from heapq import merge
from itertools import chain, islice, takewhile

from recovery import clock
from recovery.audit import phrases
from recovery.audit.model import PUSHED, Blocker, Completion, Entry, Report, TaskReport, Turn
from recovery.audit.words import anchor_of, end_of, is_stale, person_of
from recovery.core.actor import short_id
from recovery.core.checks import Run, standing
from recovery.core.observed import FAILED, PASSED
from recovery.core.prompts import needs_context, refers_back, request_in
from recovery.core.prose import own_sentences
from recovery.core.replies import gist
from recovery.core.subagents import report_in
from recovery.core.tasks import CLOSED, COMPLETED, DROPPED
from recovery.core.titles import Exchange, as_title, title_of_plan, title_of_requests
from recovery.text import one_line

SessionKey = tuple[str | None, str | None, str | None]
# An entry, the turn whose outcome goes with it, and the task under which that is shown in full.
Row = tuple[Entry | None, Turn | None, str | None]

GIST = 170
_REQUESTS_TRIED, _LONGEST_TYPED = 5, 1000
# A question or a request that is older than this at the period's end is taken to have been left.
RECENT = 7 * clock.DAY


@dataclass
class LastExchange:
    """Where a session stands. What a done task's own line tells is not in it."""

    turn: Turn
    requests: list[Entry]
    earlier_requests: list[Entry]
    replied: Turn | None
    # What a subagent last reported since the request.
    reported: str | None
    # True if the request's turn did not get to its end.
    is_open: bool

    @property
    def has_reply(self) -> bool:
        """Whether the agent's last reply came after the request."""
        return self.replied is not None and self.replied.seq >= max(self.turn.requests, default=0)


@dataclass
class Work:
    """A task. Or, with no `task`, what one session or nobody's did outside any task."""

    report: Report
    entries: list[Entry] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    task: TaskReport | None = None
    done: Completion | None = None
    blockers: list[Blocker] = field(default_factory=list)
    # The runs that no later one has replaced.
    runs: list[Run] = field(default_factory=list)
    # Those of the session that last worked on it, for any task.
    session_runs: list[Run] = field(default_factory=list)
    # True while a check that failed for it has not been seen to pass.
    has_open_failure: bool = False
    # It is set if a recent session's last turn is one of its own, and nobody has carried that on.
    last: LastExchange | None = None
    # Its last turn, where the reply to that is about a later prompt and is quoted there.
    joined_turn: Turn | None = None
    is_named_by_its_commit: bool = False
    pull_requests: list[str] = field(default_factory=list)
    # The person under whom a task counts, where a handoff gave it to several.
    counts_under: str | None = None
    # The rest is of a session's work. `taken_over` is the request that `recover continue` took up.
    taken_over: Entry | None = None
    is_all_of_its_session: bool = False

    @cached_property
    def title(self) -> str:
        if self.is_named_by_its_commit:
            return self.commits[0].text
        if self.task:
            is_sequel = self.task.automatic and self.task.continues
            return f"Follow-up: {self.task.title}" if is_sequel else self.task.title
        if not self.turns:
            return "Other commits and notes"
        if self.last and self.last.is_open and (open_title := title_of_last(self.last.requests)):
            return open_title
        if self.commits and not self.is_all_of_its_session:  # Its prompts lie between tasks.
            return self.commits[0].text
        prompts = [entry for entry in self.entries if entry.kind == "prompt"]
        requests = [self.taken_over, *prompts[:_REQUESTS_TRIED]]
        texts = [request_in(entry.text) for entry in requests if entry]
        titles = chain(
            map(title_of, texts),
            (commit.text for commit in self.commits),
            (_as_whole_title(own) for text in texts for own in own_sentences(text)),
        )
        return next(filter(None, titles), f"Session {short_id(self.turns[0].session)}")

    @property
    def is_pushed(self) -> bool:
        return bool(self.commits) and all(commit.status == PUSHED for commit in self.commits)

    @cached_property
    def last_words(self) -> str:
        """What the agent said as it completed the task, or else last, in one line."""
        if self.joined_turn:
            return gist(self.joined_turn.said or "", GIST)
        # A turn that only talked, during a task or between two, may have been about anything.
        is_whole = self.is_all_of_its_session
        own = (turn for turn in reversed(self.turns) if turn.has_work or is_whole)
        replies = (turn.closing for turn in own if turn.ended == "answered")
        reply = self.done.closing if self.done else next(replies, None)
        return gist(reply, GIST) if reply else ""

    @cached_property
    def anchor(self) -> str:
        if self.task:
            return anchor_of(self.report, self.task.worktree, self.task.id)
        return anchor_of(self.report, "no task", *map(session_of, self.turns[:1]))

    @cached_property
    def commits(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == "commit"]

    @property
    def files(self) -> list[str]:
        if self.task:
            return self.task.files
        return list(dict.fromkeys(path for turn in self.turns for path in turn.files))

    @property
    def is_failing(self) -> bool:
        """Whether a check fails on the code as its session left it."""
        if not self.has_open_failure:
            return False
        failures = standing(self.runs).failures
        return not (failures and all(map(is_stale, failures)))

    @property
    def may_lack_work(self) -> bool:
        return any(turn.may_lack_work for turn in self.turns)

    @property
    def is_uncommitted(self) -> bool:
        """A filter may hide a commit, and with no branch there may be no repository."""
        if not (self.task and self.task.was_left_uncommitted) or self.report.scope.is_filtered:
            return False
        changing = [turn for turn in self.turns if turn.files and turn.branch]
        committed = max((clock.epoch(commit.at) for commit in self.commits), default=0)
        return bool(changing) and clock.epoch(changing[-1].at) > committed

    @property
    def began(self) -> float:
        moments = [entry.at for entry in self.entries[:1]] + [turn.at for turn in self.turns[:1]]
        return min(map(clock.epoch, moments), default=0)

    @property
    def last_active(self) -> float:
        moments = [entry.at for entry in self.entries[-1:]] + [turn.at for turn in self.turns[-1:]]
        moments += [span.start for span in self.task.spans[-1:]] if self.task else []
        return max(map(clock.epoch, moments), default=0)

    @property
    def was_imported_as_done(self) -> bool:
        endings = (entry.text for entry in self.entries if entry.status == COMPLETED)
        return any(phrases.IMPORTED in text.split("; ") for text in endings)

    def prompt_of(self, turn: Turn) -> Entry | None:
        own = (entry for entry in reversed(self.entries) if entry.seq == turn.seq)
        return next((entry for entry in own if entry.kind == "prompt"), None)

    def rows(self) -> Iterator[Row]:
        """Yield the rows in order of time. A turn of several tasks is whole under the first."""
        turns = {turn.seq: turn for turn in self.turns}
        rows: list[Row] = []
        for entry in self.entries:
            turn = turns.pop(entry.seq or 0, None) if entry.kind == "prompt" else None
            is_repeat = turn and self.task and turn.tasks[0] != self.task.id
            rows.append((entry, turn, turn.tasks[0] if turn and is_repeat else None))
        alone: list[Row] = [(None, turn, None) for turn in turns.values() if _says_more(turn)]
        return merge(rows, alone, key=_moment_of) if alone else iter(rows)


def work_in(report: Report) -> list[Work]:
    """Return the tasks in their order, each session before the first task that came after it."""
    by_session: dict[SessionKey, list[Turn]] = defaultdict(list)
    for turn in report.turns:
        by_session[turn.worktree, turn.host, turn.session].append(turn)
    tasks, sessions = _tasks_of(report), _sessions_of(report, by_session)
    runs: dict[SessionKey, list[Run]] = {
        key: [run for turn in turns for run in turn.runs] for key, turns in by_session.items()
    }
    for work in (*tasks, *sessions.values()):
        work.session_runs = runs[session_of(work.turns[-1])] if work.turns else []
        work.has_open_failure = _has_open_failure(work)
    homeless = Work(report)
    for entry in report.unassigned:
        sessions.get(session_of(entry), homeless).entries.append(entry)
    _add_last_exchanges(report, [*tasks, *sessions.values()], by_session)
    _link_continuations(report, sessions)
    by_age = sorted(sessions.values(), key=lambda work: work.began)
    pieces = list(merge(tasks, by_age, key=lambda work: work.began))
    _place_pull_requests(pieces)
    return [*pieces, homeless] if homeless.entries else pieces


def count_handed_over_once(pieces: list[Work]) -> None:
    """Count a task that handoffs copied under whoever closed it, or else had it last."""

    def claim(work: Work) -> tuple[bool, bool, float]:
        is_closed = work.task is not None and work.task.status in CLOSED
        return is_closed, not work.was_imported_as_done, work.last_active

    copies: dict[str, list[Work]] = defaultdict(list)
    for work in pieces:
        if work.task and work.task.uid:
            copies[work.task.uid].append(work)
    for same in copies.values():
        *others, holder = sorted(same, key=claim) if len(same) > 1 else same
        for work in others:
            work.counts_under = person_of(holder.report)


def only_talked(report: Report) -> set[SessionKey]:
    """Return the sessions that did no work. A report on one session is about it all the same."""
    if report.scope.session:
        return set()
    continued = {(turn.worktree, turn.continues) for turn in report.turns}
    working = {session_of(entry) for entry in report.unassigned if entry.kind == "commit"}
    for turn in report.turns:
        if turn.has_work or (turn.worktree, turn.seq) in continued:
            working.add(session_of(turn))
    return set(map(session_of, report.turns)) - working


def without(sessions: set[SessionKey], work: Work) -> Work:
    """Return the work without the turns of those sessions."""
    turns = [turn for turn in work.turns if session_of(turn) not in sessions]
    if len(turns) == len(work.turns):
        return work
    is_quoted = work.last and session_of(work.last.turn) not in sessions
    return replace(work, turns=turns, last=work.last if is_quoted else None)


def title_of(prompt: str) -> str | None:
    """Return what a prompt asks for; None if it means nothing alone."""
    request = request_in(prompt)
    found = None if needs_context(request) else title_of_requests([Exchange(0, "", request)])
    return found[0] if found else None


def title_of_last(prompts: list[Entry]) -> str | None:
    """Return what the latest of them asks for, or else their words in quotation marks."""
    words = one_line(typed_in(prompts), 98)
    titles = (title_of(entry.text) for entry in reversed(prompts))
    return next(filter(None, titles), f"“{words}”" if words else None)


def typed_in(prompts: list[Entry]) -> str:
    """Return them in one line, without what was pasted. A pasted plan is known by its title."""
    sentences = []
    for request in (request_in(entry.text) for entry in prompts[-3:]):
        title = title_of_plan(request) if len(request) > _LONGEST_TYPED else None
        sentences += [title] if title else own_sentences(request)
    *earlier, last = list(dict.fromkeys(sentences)) or [""]
    return " ".join([*(one if one[-1:] in ".!?:…" else f"{one}." for one in earlier), last])


def start_of_recent(report: Report) -> float:
    return clock.epoch(end_of(report)) - RECENT


def _as_whole_title(sentence: str) -> str:
    """Return it as a title, unless that would keep only its opening, such as "yes"."""
    title = as_title(sentence)
    return one_line(sentence, 100) if refers_back(title) else title


def session_of(about: Turn | Entry) -> SessionKey:
    return about.worktree, about.host, about.session


def _tasks_of(report: Report) -> list[Work]:
    tasks = {
        (task.worktree, task.id): Work(report, task.entries, task=task, runs=list(task.runs))
        for task in report.tasks
    }
    for turn in report.turns:
        for task_id in turn.tasks:
            tasks[turn.worktree, task_id].turns.append(turn)
    for done in (*report.overview.finished, *report.overview.claimed):
        tasks[done.worktree, done.task].done = done
    for blocker in report.overview.blockers:
        tasks[blocker.worktree, blocker.task].blockers.append(blocker)
    holders = Counter(commit.detail for work in tasks.values() for commit in work.commits)
    for work in tasks.values():
        work.is_named_by_its_commit = _is_named_by_its_commit(work, holders)
    return list(tasks.values())


def _is_named_by_its_commit(work: Work, holders: Counter[str | None]) -> bool:
    """Return whether one commit is the whole of a done task whose title was taken from a request.

    Its subject was written afterwards to say what the work was, and a request is often chatty.
    """
    if not (work.done and work.task and work.task.automatic) or work.task.has_given_title:
        return False
    if len(work.commits) != 1:
        return False
    return holders[work.commits[0].detail] == 1 and len(work.commits[0].text.split()) > 2


def _has_open_failure(work: Work) -> bool:
    failures = standing(work.runs).failures
    if work.done is None:
        return bool(failures) and not (work.task and work.task.status == DROPPED)
    if work.done.evidence != FAILED or not (failures and work.turns):
        return work.done.evidence == FAILED
    # Its label stays, but its session may have mended the failure since.
    since = (run for run in work.session_runs if run.seq > failures[-1].seq)
    passes = [run for run in since if run.outcome == PASSED]
    return bool(standing([*failures, *passes]).failures)


def _sessions_of(
    report: Report, by_session: dict[SessionKey, list[Turn]]
) -> dict[SessionKey, Work]:
    sessions = {}
    for key, turns in by_session.items():
        if own := [turn for turn in turns if not turn.tasks]:
            work = sessions[key] = Work(report, turns=own)
            work.is_all_of_its_session = len(own) == len(turns)
            # A run for one of the session's tasks can settle a failure from outside them.
            own_runs = {run.seq for turn in own for run in turn.runs}
            stands = standing(run for turn in turns for run in turn.runs if own_runs)
            work.runs = [run for run in stands.runs if run.seq in own_runs]
    return sessions


def _add_last_exchanges(
    report: Report, pieces: list[Work], by_session: dict[SessionKey, list[Turn]]
) -> None:
    recent = start_of_recent(report)
    lasts = [turn for turn in report.turns if turn.is_last and clock.epoch(turn.at) > recent]
    tasks = {(work.task.worktree, work.task.id): work for work in pieces if work.task}
    sessions = {session_of(work.turns[0]): work for work in pieces if work.task is None}
    notified: dict[SessionKey, list[Entry]] = defaultdict(list)
    for entry in report.host_prompts:
        notified[session_of(entry)].append(entry)

    def work_of(turn: Turn) -> Work:
        return tasks[turn.worktree, turn.tasks[-1]] if turn.tasks else sessions[session_of(turn)]

    def prompts_of(turns: Iterable[Turn]) -> Iterator[Entry]:
        return filter(None, (work_of(turn).prompt_of(turn) for turn in turns))

    for last in lasts:
        own, asked = by_session[session_of(last)], max(last.requests, default=last.seq)
        since_done = list(takewhile(lambda turn: not work_of(turn).done, reversed(own)))
        earlier = (turn for turn in since_done if turn.seq not in last.requests)
        told = (report_in(e.text) for e in notified[session_of(last)] if (e.seq or 0) >= asked)
        reports = [one.report for one in told if one and one.report]
        is_done = any(turn.seq == asked and work_of(turn).done for turn in own)
        if last.closing and not last.tasks and len(own) > 1 and own[-2].ended == "joined":
            work_of(own[-2]).joined_turn = own[-2]
        work_of(last).last = LastExchange(
            last,
            requests=list(prompts_of(turn for turn in own if turn.seq in last.requests)),
            earlier_requests=list(islice(prompts_of(earlier), 2))[::-1],
            replied=next((turn for turn in since_done if turn.closing), None),
            reported=reports[-1] if reports else None,
            is_open=last.ended in ("cut_off", "failed") and not is_done,
        )


def _link_continuations(report: Report, sessions: dict[SessionKey, Work]) -> None:
    takers = {(turn.worktree, turn.continues): turn for turn in report.turns if turn.continues}
    for entry in report.unassigned if takers else ():
        taker = takers.get((entry.worktree, entry.seq or 0))
        if taker and (left := sessions.get(session_of(entry))):
            left.last, left.is_all_of_its_session = None, False
        if taker and not taker.tasks:
            sessions[session_of(taker)].taken_over = entry


def _place_pull_requests(pieces: list[Work]) -> None:
    """Give each to the work of its turn, and to its session's work with a commit on its branch.

    Its branch is that of the last commit which the session had made by the turn's end.
    """
    opening = [(work, turn) for work in pieces for turn in work.turns if turn.pull_requests]
    commits: dict[SessionKey, list[tuple[Entry, Work]]] = defaultdict(list)
    for work in pieces if opening else ():
        for commit in work.commits:
            commits[session_of(commit)].append((commit, work))
    for own, turn in opening:
        end = clock.epoch(turn.ended_at or own.report.generated)
        made = sorted(commits[session_of(turn)], key=lambda pair: clock.epoch(pair[0].at))
        branches = [commit.branch for commit, _ in made if clock.epoch(commit.at) <= end]
        holders = [work for commit, work in made if [commit.branch] == branches[-1:]]
        for work in [*holders, own] if own.task or not holders else holders:
            work.pull_requests = list(dict.fromkeys([*work.pull_requests, *turn.pull_requests]))


def _says_more(turn: Turn) -> bool:
    return any((turn.closing, turn.files, turn.checks, turn.tokens, turn.pull_requests))


def _moment_of(row: Row) -> float:
    about = row[0] or row[1]
    return clock.epoch(about.at) if about else 0
