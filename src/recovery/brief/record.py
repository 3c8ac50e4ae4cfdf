"""What the log, the activity and the transcript hold of one session, less what was taken back."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

from recovery import clock
from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.core import schema, turns
from recovery.core.actor import Actor
from recovery.core.checks import Run, Standing, standing
from recovery.core.events import ERASED, Event
from recovery.core.observed import PASSED
from recovery.core.prompts import is_from_host, request_in
from recovery.core.sessions import Prompt, Session
from recovery.store.layout import Store
from recovery.store.settings import Settings
from recovery.text import excerpt
from recovery.workspace.transcript import SessionTranscript
from recovery.workspace.turns import MOST_EVENTS, session_events, turns_in
from recovery.workspace.view import StoreView

_LONGEST_REQUEST = 20_000


class SessionRecord:
    """What is known of a session since `oldest`. `hook_at` is the time of a prompt to leave out."""

    def __init__(
        self, view: StoreView, session: Session, oldest: float, hook_at: str | None = None
    ) -> None:
        self.view = view
        self.session = session
        self.actor = Actor(session.host, session.id)
        self.events = session_events(view, session)
        asked = (event for event in self.events if event.type == schema.PromptSent.event_type)
        self.prompts = [
            prompt
            for event in asked
            if event.at != hook_at and clock.epoch(event.at) >= oldest
            if (prompt := _request_in(event, session))
        ]
        # True if `recover continue` began it. Its first prompt then has no text.
        self.is_continuation = any(p.seq == session.continued_seq for p in self.prompts[:1])
        # Most sessions are only compared with others, which their edits and commands are not for.
        self._outline = self._read(stream.outline_rows)
        self.transcript = SessionTranscript(view.store, self.actor, self._outline)
        # What came before a dismissal, or too long ago, is left out with its prompts.
        is_whole = len(self.prompts) == session.prompts or not self.prompts
        began = (
            oldest
            if is_whole or len(self.events) == MOST_EVENTS
            else clock.epoch(self.prompts[0].at)
        )
        self.turns = [turn for turn in turns_in(self.events) if clock.epoch(turn.at) >= began]
        self.turns = [turn for turn in self.turns if turn.at != hook_at] or self.turns
        self._began = began
        self._spans_taken_back: list[tuple[float, float]] = []
        self.taken_back: set[int] = set()
        self.files_taken_back: set[str] = set()
        if len(self.prompts) > 1:
            self._leave_out(self.transcript.taken_back(self.prompts[:-1]))

    def _leave_out(self, taken_back: list[Prompt]) -> None:
        """Drop the prompts that a rewind took back, with their turns."""
        for prompt, following in pairwise(self.prompts):
            if prompt in taken_back:
                gone = [turn for turn in self.turns if prompt.seq <= turn.seq < following.seq]
                began, ended = clock.epoch(prompt.at), clock.epoch(following.at)
                self.taken_back.add(prompt.seq)
                self.files_taken_back.update(path for turn in gone for path in turn.files)
                self.turns = [turn for turn in self.turns if turn not in gone]
                self._spans_taken_back.append((began, ended))
        self.prompts = [prompt for prompt in self.prompts if prompt.seq not in self.taken_back]

    def _read(self, reader: Callable[[Store, Actor], list[Row]]) -> list[Row]:
        rows = self.view.past_rows.get(self.actor.key) or []
        if self.view.settings.activity_days and not self.session.is_past:
            rows = reader(self.view.store, self.actor)
        for row in rows if self.view.log.rewrite else ():
            row.rewrite_text(self.view.shown)
        return rows

    def _counts(self, row: Row) -> bool:
        moment = row.moment
        was_taken_back = any(began <= moment < ended for began, ended in self._spans_taken_back)
        return moment >= self._began and row.kind != stream.ERASURE and not was_taken_back

    @cached_property
    def outline(self) -> list[Row]:
        """Its rows, without any edit or command but the last few."""
        return list(filter(self._counts, self._outline))

    @cached_property
    def all_rows(self) -> list[Row]:
        return self._read(stream.recent_rows)

    @cached_property
    def rows(self) -> list[Row]:
        return list(filter(self._counts, self.all_rows))

    @cached_property
    def last_heard(self) -> str:
        """When it last did any work. Closing or reopening it is none."""
        times = (
            self.session.turn_at,
            *(turn.ended_at for turn in self.turns[-1:]),
            *(row.at for row in self.outline[-1:]),
        )
        return max(filter(None, times), key=clock.epoch, default=self.session.last_at)

    @cached_property
    def files(self) -> set[str]:
        return {path for turn in self.turns for path in turn.files}

    @cached_property
    def runs(self) -> list[Run]:
        return [run for turn in self.turns for run in turn.runs]

    @property
    def has_failing_check(self) -> bool:
        return bool(self.standing_of(self.runs).failures)

    @property
    def question(self) -> str | None:
        asking = turns.open_question(self.turns)
        return asking.question if asking else None

    @property
    def is_running(self) -> bool | None:
        return self.view.is_running(self.actor.key)

    @cached_property
    def replies(self) -> dict[int, str]:
        """Each turn's reply by the `seq` of its event, whole where the activity still has it."""
        whole = {row.at: row.text for row in self._outline if row.kind == stream.END}
        times = {event.seq: event.at for event in self.events}
        texts = {t.reply_seq: whole.get(times.get(t.reply_seq, "")) or t.reply for t in self.turns}
        return {seq: text for seq, text in texts.items() if text and text != ERASED}

    @cached_property
    def settings(self) -> Settings:
        """What redacts the text of its transcript."""
        return self.transcript.settings_for_text(self.view.settings)

    def standing_of(self, runs: list[Run]) -> Standing:
        """Return the runs that stand, given also what a person has run with `recover run`."""
        by_hand = [run for run in self.view.state.checks if run.is_by_a_person]
        passes = [run for run in by_hand if run.outcome == PASSED]
        return standing(sorted([*runs, *passes], key=lambda run: run.seq))


def _request_in(event: Event, session: Session) -> Prompt | None:
    """Return the user's prompt, or the one with which `recover continue` began the session."""
    sent = event.payload
    if not isinstance(sent, schema.PromptSent) or sent.lacks_its_turn:
        return None
    is_users = sent.origin == "user" and not is_from_host(sent.text)
    if not is_users and event.seq != session.continued_seq:
        return None
    text = excerpt(request_in(sent.text), _LONGEST_REQUEST)
    return Prompt(event.seq, event.at, event.host, event.session, text)
