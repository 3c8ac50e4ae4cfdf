"""What is remembered about each recent session: its turn, and its prompts still pending."""

from dataclasses import dataclass, field

OPEN = "open"
ANSWERED = "answered"
CUT_OFF = "cut off"
INTERRUPTED = "interrupted"
HANDED_OVER = "handed over"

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
    """`text` is an excerpt; the whole is in the log under `seq`."""

    seq: int
    at: str
    host: str | None
    session: str | None
    text: str
    task: str | None = None
    turn: str = OPEN
    on_board: bool = False


@dataclass
class Session:
    host: str | None
    id: str | None
    last_at: str
    ended: bool = False
    turn_at: str | None = None
    turn_seq: int = 0
    turn_open: bool = False
    # What the running turn's changes are measured from.
    baseline: Snapshot | None = None
    asked: bool = False
    reply: str | None = None
    tasks: list[str] = field(default_factory=list)
    pending: list[Prompt] = field(default_factory=list)

    def add_prompt(self, prompt: Prompt) -> None:
        self.pending = [*self.pending, prompt][-KEPT_PROMPTS:]
        self.asked = False
        self.reply = None

    def end_turn(self, how: str) -> None:
        self.turn_open, self.baseline = False, None
        for prompt in self.pending:
            if prompt.turn == OPEN:
                prompt.turn = how
        self.pending = [p for p in self.pending if not (p.on_board and p.turn == ANSWERED)]

    def changed_board(self) -> None:
        """The running turn's prompts stay until it ends, since it may yet be cut off."""
        self.pending = [prompt for prompt in self.pending if prompt.turn == OPEN]
        for prompt in self.pending:
            prompt.on_board = True
