"""Putting one session's story together from the log, its activity stream and its transcript."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from recovery import clock
from recovery.activity import stream
from recovery.activity.digest import current_todos, latest_checks, latest_edits
from recovery.activity.rows import cut_reply
from recovery.activity.stream import Row
from recovery.brief.model import (
    Observed,
    ObservedAnswer,
    ObservedEdit,
    Request,
    Standing,
)
from recovery.brief.observed_rows import observed_commands
from recovery.brief.session_events import MOST_EVENTS, session_events
from recovery.brief.standing import standing_in
from recovery.brief.switching import resume_command
from recovery.core import schema, sessions
from recovery.core.actor import Actor
from recovery.core.events import ERASED
from recovery.core.observed import FAILED
from recovery.core.prompts import STOP_CHECK, is_from_host, picks_an_option, request_in
from recovery.core.sessions import Prompt, Session
from recovery.hosts.transcript import AGENT, FAILURE, REJECTION
from recovery.store.long_text import redact_both_ends
from recovery.text import clip, excerpt
from recovery.workspace.transcript import SessionTranscript
from recovery.workspace.view import StoreView

_LONGEST_REQUEST = 20_000
_MOST_LISTED = 20
_SAID_BEFORE = 2
_ENDINGS = {
    sessions.ANSWERED: "answered",
    sessions.INTERRUPTED: "interrupted",
    sessions.FAILED: "failed",
}


@dataclass(frozen=True)
class _Reply:
    seq: int
    text: str
    answers_stop_check: bool


class SessionRecord:
    """What is known of a session since `oldest`. `hook_at` is the time of a prompt to leave out."""

    def __init__(
        self, view: StoreView, session: Session, oldest: float, hook_at: str | None = None
    ) -> None:
        self.view = view
        self.session = session
        self.actor = Actor(session.host, session.id)
        self._events = session_events(view, session)
        self.prompts = [
            Prompt(
                event.seq,
                event.at,
                event.host,
                event.session,
                excerpt(request_in(sent.text), _LONGEST_REQUEST),
            )
            for event in self._events
            if isinstance(sent := event.payload, schema.PromptSent)
            and (
                event.seq == session.continued_seq
                or (sent.origin == "user" and not is_from_host(sent.text))
            )
            and not (sent.imported or event.at == hook_at)
            and clock.epoch(event.at) >= oldest
        ]
        # True if `recover continue` began it. Its first prompt then has no text.
        self.is_continuation = any(p.seq == session.continued_seq for p in self.prompts[:1])
        self._all_rows = (
            stream.recent_rows(view.store, self.actor) if view.settings.activity_days else []
        )
        for row in self._all_rows if view.log.rewrite else ():
            row.rewrite_text(view.shown)
        # What came before a dismissal, or too long ago, is left out with its prompts.
        is_whole = len(self.prompts) == session.prompts or not self.prompts
        began = (
            oldest
            if is_whole or len(self._events) == MOST_EVENTS
            else clock.epoch(self.prompts[0].at)
        )
        self.rows = [
            row for row in self._all_rows if row.moment >= began and row.kind != stream.ERASURE
        ]

    @cached_property
    def last_heard(self) -> str:
        """When it last did any work. Closing or reopening it is none."""
        times = (
            self.session.turn_at,
            self.session.turn_ended_at,
            *(row.at for row in self.rows[-1:]),
        )
        return max(filter(None, times), key=clock.epoch, default=self.session.last_at)

    @cached_property
    def files(self) -> set[str]:
        """The files that its tools edited, or that changed during its turns."""
        ends = (event.payload for event in self._events)
        changed = (end.changed or [] for end in ends if isinstance(end, schema.TurnEnded))
        return {row.path for row in latest_edits(self.rows)}.union(
            *(map(str, paths) for paths in changed)
        )

    @property
    def has_failing_check(self) -> bool:
        return any(row.outcome == FAILED for row in latest_checks(self.rows)[-1:])

    @property
    def ends_in_question(self) -> bool:
        replies = [reply.text for reply in self._replies if not reply.answers_stop_check]
        return self.session.is_answered and "".join(replies[-1:]).rstrip(" \n*)").endswith("?")

    def standing(self) -> list[Standing]:
        """Return the user's lasting instructions, oldest first."""
        spoken = [(prompt.text, prompt.at, f"e{prompt.seq}") for prompt in self.prompts]
        spoken += [
            (row.text, row.at, self.session.id or "")
            for row in self.rows
            if row.kind == stream.REJECTION
        ]
        spoken.sort(key=lambda words: clock.epoch(words[1]))
        return [Standing(text, at, ref) for words, at, ref in spoken for text in standing_in(words)]

    def observed(
        self, is_own: bool, request: Prompt, earlier_rows: list[Row], changed_at: float
    ) -> Observed:
        """Return its story. `request` and `earlier_rows` may be of the sessions that it continues.

        A check from before `changed_at` is marked as stale.
        """
        rows = [*earlier_rows, *self.rows]
        transcript = SessionTranscript(self.session.host, self._all_rows)
        ended, cause = self._ending(transcript)
        context, said = self._words(transcript, ended)
        asked_at = clock.epoch(request.at)
        plans = [row for row in rows if row.kind == stream.PLAN]
        return Observed(
            host=self.session.host,
            session=self.session.id,
            ended=ended,
            cause=cause,
            at=self.last_heard,
            branch=self._branch(),
            own=is_own,
            continued=self.is_continuation,
            resume_command=resume_command(self.session),
            request=request.text,
            ref=f"e{request.seq}",
            earlier_requests=self._earlier_requests(transcript),
            context=context,
            said=said[-1] if said else None,
            said_before=said[-1 - _SAID_BEFORE : -1],
            plan=plans[-1].text if plans else None,
            plan_since_request=bool(plans) and plans[-1].moment >= asked_at,
            todos=[{"text": todo.text, "status": todo.status} for todo in current_todos(rows)],
            edits=[
                ObservedEdit(row.path, row.line or None, row.moment >= asked_at)
                for row in latest_edits(rows)[-_MOST_LISTED:]
            ],
            commands=observed_commands(rows, asked_at, changed_at),
            answers=self._answers(transcript, asked_at),
        )

    def _ending(self, transcript: SessionTranscript) -> tuple[str, str | None]:
        session = self.session
        if session.awaits_check_answer:  # The user has had their reply.
            return "answered", None
        if request := session.unanswered_request:
            return _ENDINGS[request.turn], request.cause
        ended = _ENDINGS.get(session.ending or "", "cut_off")
        if ended == "failed" and self.last_heard != session.turn_ended_at:
            ended = "cut_off"  # The host tried again, and the agent went on.
        if ended == "cut_off":
            since = transcript.split_at(self.prompts[-1], (AGENT, FAILURE))[1]
            if since and since[-1].kind == FAILURE:
                return "failed", clip(self._safe(since[-1].text), 300)
        return ended, session.cause if ended == "failed" else None

    def _words(self, transcript: SessionTranscript, ended: str) -> tuple[str | None, list[str]]:
        """Return what the agent said last before the request, and what it has said since."""
        request, context = self.prompts[-1], self._reply_before(len(self.prompts) - 1)
        real = [reply for reply in self._replies if reply.text and not reply.answers_stop_check]
        since_request = [reply.text for reply in real if reply.seq > request.seq]
        # Any but the first answers a host's notification.
        said = since_request[:1] + since_request[1:][-1:]
        has_reply, lacks_context = (
            said and ended == "answered",
            not context and len(self.prompts) > 1,
        )
        if has_reply and not lacks_context:
            return context, said

        logged = {reply.text[:100].strip() for reply in self._replies}

        def unlogged(texts: list[str]) -> list[str]:
            """Return the last texts that come after any logged reply, redacted."""
            newest_first = map(self._safe, reversed(texts[-_SAID_BEFORE - 1 :]))
            return list(takewhile(lambda text: text[:100].strip() not in logged, newest_first))[
                ::-1
            ]

        before, since = (
            [entry.text for entry in part] for part in transcript.split_at(request, (AGENT,))
        )
        if not has_reply:
            sent = [
                row.text for row in stream.since_last_end(self.rows) if row.kind == stream.REPLY
            ]
            said += unlogged(since or sent)
        if lacks_context:  # The turn before was interrupted, or the request was sent in mid-turn.
            context = "".join(unlogged(before)[-1:]) or None
        return context, said

    @cached_property
    def _replies(self) -> list[_Reply]:
        whole = {row.at: row.text for row in self._all_rows if row.kind == stream.END}
        replies, was_held = [], False
        for event in self._events:
            if isinstance(about := event.payload, schema.TurnEnded):
                text = whole.get(event.at) or about.closing or about.reply or ""
                replies.append(_Reply(event.seq, "" if text == ERASED else text, was_held))
                was_held = bool(about.asked)
            elif isinstance(about, schema.PromptSent) and STOP_CHECK not in about.text[:200]:
                was_held = False
        return replies

    def _earlier_requests(self, transcript: SessionTranscript) -> list[Request]:
        outcomes = {
            prompt.seq: ": ".join(filter(None, (prompt.turn, prompt.cause)))
            for prompt in self.session.pending
            if prompt.turn not in (sessions.ANSWERED, sessions.OPEN)
        }
        # Some hosts fire no hook for an API error.
        for prompt, following in pairwise(self.session.pending):
            is_unsettled = prompt.turn in (sessions.OPEN, sessions.CUT_OFF)
            if is_unsettled and (failure := transcript.failure_between(prompt, following)):
                outcomes[prompt.seq] = f"{sessions.FAILED}: {clip(self._safe(failure), 300)}"
        requests = [
            Request(
                prompt.text,
                f"e{prompt.seq}",
                outcomes.get(prompt.seq),
                self._reply_before(index) if picks_an_option(prompt.text) else None,
            )
            for index, prompt in enumerate(self.prompts[:-1])
            if prompt.seq != self.session.continued_seq
        ]
        return requests[:1] + requests[1:][-_MOST_LISTED:]

    def _reply_before(self, index: int) -> str | None:
        """Return the last reply to the user between a prompt and the one before it."""
        after, before = self.prompts[index - 1].seq if index else 0, self.prompts[index].seq
        between = (r for r in reversed(self._replies) if after < r.seq < before)
        return next((r.text for r in between if r.text and not r.answers_stop_check), None)

    def _answers(self, transcript: SessionTranscript, asked_at: float) -> list[ObservedAnswer]:
        rows = [
            row for row in self.rows if row.kind in (stream.ANSWER, stream.REJECTION) and row.text
        ]
        known = {row.text[:100] for row in self._all_rows}
        # Some hosts put the user's words in the transcript only.
        unseen = [
            ObservedAnswer("a tool call", text, True, is_since)
            for is_since, entries in zip(
                (False, True), transcript.split_at(self.prompts[-1], (REJECTION,)), strict=True
            )
            for text in (self._safe(entry.text) for entry in entries)
            if text[:100] not in known
        ]
        answers = [
            ObservedAnswer(
                row.question, row.text, row.kind == stream.REJECTION, row.moment >= asked_at
            )
            for row in rows
        ]
        return sorted(answers + unseen, key=lambda answer: answer.since_request)[-_MOST_LISTED:]

    def _branch(self) -> str | None:
        sent = (event.payload for event in reversed(self._events))
        return next(
            (prompt.branch for prompt in sent if isinstance(prompt, schema.PromptSent)), None
        )

    def _safe(self, text: str) -> str:
        return cut_reply(redact_both_ends(text, self.view.settings)).strip()
