"""What a host reports that its agent did, in kinds that are the same for every host."""

# How a command ended, and how a todo stands.
PASSED, FAILED, UNKNOWN = "passed", "failed", "unknown"
# Why a run says nothing about the code, though its command ended.
NO_TEST_RAN, NOT_STARTED = "no test ran", "did not start"
# The kinds of check, the strongest first. SCRIPT is shown like the others, and is no evidence.
TEST, LINT, BUILD, SCRIPT = CHECK_KINDS = ("test", "lint", "build", "script")
# The steps by which work is delivered. The first two are git's own names.
COMMIT, PUSH, CI = DELIVERY_STEPS = ("commit", "push", "ci")
PENDING, STARTED, DONE, REMOVED = "pending", "in_progress", "completed", "removed"
_TODO_STATUSES = {
    **dict.fromkeys(("in_progress", "in-progress", "active"), STARTED),
    **dict.fromkeys(("completed", "done"), DONE),
    **dict.fromkeys(("deleted", "cancelled", REMOVED), REMOVED),
}


def pull_request_number(address: str) -> str | None:
    """Return `78` for `https://HOST/acme/shop/pull/78`; None for what is no such address."""
    start, _, number = address.rpartition("/")
    is_address = start.startswith("https://") and start.isprintable() and " " not in start
    is_of_one = start.endswith(("/pull", "/merge_requests")) and number.isdecimal()
    return number if is_address and is_of_one else None


class Observed:
    """One thing that happened. It is the same whether a hook or a transcript reports it."""

    # These are set only from a transcript: when, in which folder, and where in the file.
    moment: float | None = None
    cwd: str | None = None
    offset = 0


class Edit(Observed):
    """A written file. Without `line`, the place is found by looking for `new` in the file."""

    # True where the host may have reported the same write already, and with more detail.
    may_be_repeat = False

    def __init__(self, path: str, line: int | None = None, old: str = "", new: str = "") -> None:
        self.path = path
        self.line = line
        self.old = old
        self.new = new


class Command(Observed):
    """A shell command. `exit_code` is None if the host gave none."""

    # True if it went on in the background or was stopped, so that its output is only a part.
    is_unfinished = False

    def __init__(
        self, text: str, output: str, exit_code: int | None, folder: str | None = None
    ) -> None:
        self.text = text
        self.output = output
        self.exit_code = exit_code
        self.folder = folder

    def unfinished_if(self, is_unfinished: bool) -> "Command":
        if is_unfinished:
            self.is_unfinished, self.exit_code = True, None
        return self


class Todo:
    """One of the agent's own todos. What is None stays as it was."""

    def __init__(self, id: str, text: str | None, status: str | None) -> None:
        self.id = id
        self.text = text
        self.status = status and _TODO_STATUSES.get(status.lower(), PENDING)


class Todos(Observed):
    """Changes to the agent's todos or, if `is_whole`, the list that replaces them."""

    def __init__(self, items: list[Todo], is_whole: bool) -> None:
        self.items = items
        self.is_whole = is_whole


class Plan(Observed):
    """A plan that the user approved."""

    def __init__(self, text: str) -> None:
        self.text = text


class Answer(Observed):
    """The agent's question, and what the user chose or typed."""

    def __init__(self, question: str, answer: str) -> None:
        self.question = question
        self.answer = answer


class Rejection(Observed):
    """A tool call that the user refused, and what they said to do instead."""

    def __init__(self, what: str, text: str) -> None:
        self.what = what
        self.text = text


class AgentReply(Observed):
    """What the agent said, in mid-turn or at its end."""

    def __init__(self, text: str) -> None:
        self.text = text


class Subagent(Observed):
    """A subagent that was started or, with a `report`, has ended. `job` may be empty then."""

    def __init__(self, id: str, job: str, report: str | None = None) -> None:
        self.id = id
        self.job = job
        self.report = report


class Compaction(Observed):
    """What the host's summary gave as pending and next, when it shortened the conversation."""

    def __init__(self, text: str) -> None:
        self.text = text


class Prompt(Observed):
    """A message in the user's role. Forked sessions repeat `row_id`, so it marks a copy."""

    # True for one that was typed in mid-turn, where the host fires no hook for that.
    may_lack_hook = False
    # True for the agent's own plan, which the user accepted and the host sent to a new session.
    is_plan = False
    # True for one that is known only at the file's end, and so comes out of its order.
    was_found_late = False
    # Set once a later row shows that the user took it back with the host's rewind.
    was_taken_back = False
    # The session in which it was sent, where a file can hold rows that it copied from another.
    session: str | None = None

    def __init__(self, text: str, is_users: bool = True, row_id: str | None = None) -> None:
        self.text = text
        self.is_users = is_users
        self.row_id = row_id


class Answered(Observed):
    """The end of a turn that went well. Its reply is what the agent said last."""


class Interrupted(Observed):
    """The end of a turn that the user stopped."""


class Failure(Observed):
    """An error that ends the turn, unless the host tries again."""

    def __init__(self, text: str) -> None:
        self.text = text


class Usage(Observed):
    """Tokens of one call or of several. `cached` is the part of `input` read from a cache."""

    def __init__(
        self, model: str | None, input: int, output: int, cached: int, call_id: str | None = None
    ) -> None:
        # A host may write a call's row again, and this tells that it is the same call.
        self.call_id = call_id
        self.model = model
        self.input = input
        self.output = output
        self.cached = cached
