"""What is remembered about each recent session: its turns, and its prompts still pending."""

from dataclasses import field

from recovery.core import schema, turns
from recovery.core.checks import Run
from recovery.core.events import Event
from recovery.core.turns import Turn
from recovery.lean_dataclass import lean_dataclass

# What came of a prompt, as `resume --json` words it.
OPEN = "open"
ANSWERED = "answered"
CUT_OFF = "cut off"
INTERRUPTED = "interrupted"
FAILED = "failed"
HANDED_OVER = "handed over"

# What the stop check did about a turn that changed files and no task.
HELD, NAMED = "held", "named"

KEPT_PROMPTS = 8

_PROMPT_OUTCOMES = {turns.ANSWERED: ANSWERED, turns.INTERRUPTED: INTERRUPTED, turns.FAILED: FAILED}


@lean_dataclass()
class Snapshot:
    """The work tree as it was last recorded."""

    at: str
    head: str | None
    branch: str | None
    files: dict[str, str]
    partial: bool


@lean_dataclass()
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


@lean_dataclass()
class Session:
    host: str | None
    id: str | None
    last_at: str
    # When it was first heard from, or was last opened.
    started_at: str
    ended: bool = False
    # Its latest turns, and the standing runs of all of them.
    turns: list[Turn] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    # What the running turn's changes are measured from.
    baseline: Snapshot | None = None
    # True if it is read from its host's file, and had no hooks.
    is_past: bool = False
    # False while it has only talked.
    has_worked: bool = False
    # The tasks that it started or noted, the latest last.
    tasks: list[str] = field(default_factory=list)
    pending: list[Prompt] = field(default_factory=list)
    # The user's prompts: how many, the first that a brief may show, and the latest one's task.
    prompts: int = 0
    first_prompt_seq: int = 0
    prompt_task: str | None = None
    # The prompt with which `recover continue` began it. That stands for the request taken over.
    continued_seq: int = 0
    # The stems of what it was last told to go on with. Empty for a bare "continue".
    carries_on: list[str] | None = None
    # Prompts that were queued in the last turn, each of which may yet get an end of its own.
    queued: int = 0
    # True if the latest turn ended and no prompt event had begun it.
    is_unprompted: bool = False
    # The stop check: whether it has fired since the user's prompt, and at which prompt it held.
    asked: bool = False
    held_at_prompt: int | None = None
    missed_files: list[str] = field(default_factory=list)
    # When the last task that it worked on was closed, and whether someone else did that.
    tasks_closed_at: str | None = None
    closed_by_other: bool = False
    # Tasks completed in the running turn, whose archive entries wait for its closing words.
    unconcluded: list[str] = field(default_factory=list)

    @property
    def turn(self) -> Turn | None:
        """Its latest turn that a prompt began."""
        return turns.last_prompted(self.turns)

    @property
    def turn_at(self) -> str | None:
        return turn.at if (turn := self.turn) else None

    @property
    def turn_seq(self) -> int:
        return turn.seq if (turn := self.turn) else 0

    @property
    def phase(self) -> str:
        return turn.phase if (turn := self.turn) else turns.OVER

    @property
    def turn_open(self) -> bool:
        return self.phase == turns.RUNNING

    @property
    def is_working(self) -> bool:
        """True from a prompt until the reply to it. A failed call may be tried again."""
        return self.phase in (turns.RUNNING, turns.PAUSED)

    @property
    def is_answered(self) -> bool:
        outcome = turns.last_outcome(self.turns)
        return outcome is not None and outcome.ending == turns.ANSWERED

    @property
    def expects_an_end(self) -> bool:
        was_interrupted = bool(self.turns) and self.turns[-1].ending == turns.INTERRUPTED
        return self.phase != turns.OVER or was_interrupted or self.queued > 0

    def add_event(self, event: Event, about: schema.Payload) -> Turn | None:
        """Apply one of its events to its turns, and bring its pending prompts into line."""
        turn = turns.add_event(self.turns, event, about)
        self.has_worked |= bool(turn and turn.has_work) or isinstance(about, schema.BoardChange)
        for prompt in self.pending:
            if outcome := turns.outcome_of(self.turns, prompt.seq):
                prompt.turn, prompt.cause = prompt_outcome(outcome), outcome.cause
        self.pending = [p for p in self.pending if not (p.on_board and p.turn == ANSWERED)]
        self.turns = turns.recent(self.turns)
        if not self.is_working:
            self.baseline, self.unconcluded = None, []
        return turn

    def add_prompt(self, prompt: Prompt) -> None:
        self.pending = [*self.pending, prompt][-KEPT_PROMPTS:]
        self.prompts += 1
        self.first_prompt_seq = self.first_prompt_seq or prompt.seq
        self.prompt_task = prompt.task
        self.asked, self.tasks_closed_at = False, None

    def worked_on(self, task_id: str) -> bool:
        return task_id in self.tasks or task_id == self.prompt_task

    def changed_board(self, keeps_unanswered: bool) -> None:
        """Drop the pending prompts, but for the running turn's, which may yet be cut off."""
        kept = (OPEN, CUT_OFF, INTERRUPTED, FAILED) if keeps_unanswered else (OPEN,)
        self.pending = [prompt for prompt in self.pending if prompt.turn in kept]
        for prompt in self.pending:
            prompt.on_board = True


def prompt_outcome(turn: Turn) -> str:
    """Return how a turn stands, in the words of a pending prompt."""
    return OPEN if turn.phase == turns.RUNNING else _PROMPT_OUTCOMES.get(turn.ending, CUT_OFF)
