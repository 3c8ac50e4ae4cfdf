"""What is remembered about each recent session: its turn, and its prompts still pending."""

import math
from dataclasses import dataclass, field

OPEN = "open"
ANSWERED = "answered"
CUT_OFF = "cut off"
INTERRUPTED = "interrupted"
FAILED = "failed"
HANDED_OVER = "handed over"

# What the stop check did about a turn that changed files and no task.
HELD, NAMED = "held", "named"

KEPT_PROMPTS = 8


@dataclass
class Snapshot:
    """The work tree as it was last recorded."""

    at: str
    head: str | None
    branch: str | None
    files: dict[str, str]
    partial: bool


@dataclass
class Prompt:
    """A user's prompt. `text` is an excerpt; the whole is in the log under `seq`."""

    seq: int
    at: str
    host: str | None
    session: str | None
    text: str
    task: str | None = None
    turn: str = OPEN
    on_board: bool = False
    # Why its turn failed.
    cause: str | None = None


@dataclass
class Session:
    host: str | None
    id: str | None
    last_at: str
    ended: bool = False
    turn_at: str | None = None
    turn_seq: int = 0
    turn_ended_at: str | None = None
    # How the latest turn stands; None before the first.
    ending: str | None = None
    cause: str | None = None
    # What the running turn's changes are measured from.
    baseline: Snapshot | None = None
    reply: str | None = None
    # The `turn.ended` event that has the latest reply to the user.
    reply_seq: int = 0
    tasks: list[str] = field(default_factory=list)
    pending: list[Prompt] = field(default_factory=list)

    # The user's prompts: how many, the first that a brief may show, and the latest one's task.
    prompts: int = 0
    first_prompt_seq: int = 0
    prompt_task: str | None = None
    # The prompt with which `recover continue` began it. That stands for the request taken over.
    continued_seq: int = 0
    # The latest prompt that can be understood alone, then the latest if that is another.
    request_seqs: list[int] = field(default_factory=list)

    # Prompts that were queued in the last turn, each of which may yet get an end of its own.
    queued: int = 0
    # True if the latest turn ended and no prompt event had begun it.
    is_unprompted: bool = False

    # The stop check: whether it has fired since the user's prompt, and still awaits its answer.
    asked: bool = False
    awaits_check_answer: bool = False
    held_at_prompt: int | None = None
    missed_files: list[str] = field(default_factory=list)

    # When the last task that it worked on was closed, and whether someone else did that.
    tasks_closed_at: str | None = None
    closed_by_other: bool = False
    # Tasks completed in the running turn, whose archive entries wait for its closing words.
    unconcluded: list[str] = field(default_factory=list)

    @property
    def turn_open(self) -> bool:
        return self.ending == OPEN

    @property
    def is_working(self) -> bool:
        """True from a prompt until the reply to it. A failed call may be tried again."""
        return self.ending in (OPEN, FAILED) and not self.awaits_check_answer

    @property
    def unanswered_request(self) -> Prompt | None:
        """The user's last prompt, if it got no answer and the host has begun a turn since."""
        last = self.pending[-1] if self.pending else None
        is_overtaken = last and self.request_seqs[-1:] == [last.seq] and last.seq != self.turn_seq
        return last if last and is_overtaken and last.turn in (FAILED, INTERRUPTED) else None

    @property
    def is_answered(self) -> bool:
        return self.ending == ANSWERED and self.unanswered_request is None

    @property
    def expects_an_end(self) -> bool:
        return (
            self.ending in (OPEN, FAILED, INTERRUPTED)
            or self.awaits_check_answer
            or self.queued > 0
        )

    def add_prompt(self, prompt: Prompt, stands_alone: bool) -> None:
        self.pending = [*self.pending, prompt][-KEPT_PROMPTS:]
        self.prompts += 1
        self.first_prompt_seq = self.first_prompt_seq or prompt.seq
        self.prompt_task = prompt.task
        self.request_seqs = [*([] if stands_alone else self.request_seqs[:1]), prompt.seq]
        self.asked, self.reply, self.tasks_closed_at = False, None, None

    def end_turn(self, how: str, at: str, cause: str | None = None) -> None:
        if self.turn_open:
            self.ending, self.cause, self.turn_ended_at = how, cause, at
        if how != FAILED:
            self.baseline, self.unconcluded = None, []
        self.settle_prompts(how, cause)

    def settle_prompts(self, how: str, cause: str | None, last_seq: float = math.inf) -> None:
        """Say how the open prompts up to `last_seq` ended."""
        for prompt in self.pending:
            if prompt.turn == OPEN and prompt.seq <= last_seq:
                prompt.turn, prompt.cause = how, cause
        self.pending = [p for p in self.pending if not (p.on_board and p.turn == ANSWERED)]

    def reopen_failed_turn(self) -> None:
        """Undo a failure that the host then got past by trying again."""
        self.ending = OPEN
        for prompt in self.pending:
            if prompt.turn == FAILED and prompt.seq >= self.turn_seq:
                prompt.turn = OPEN

    def worked_on(self, task_id: str) -> bool:
        return task_id in self.tasks or task_id == self.prompt_task

    def changed_board(self) -> None:
        """Drop the pending prompts, but for the running turn's, which may yet be cut off."""
        self.pending = [prompt for prompt in self.pending if prompt.turn == OPEN]
        for prompt in self.pending:
            prompt.on_board = True
