"""Finding what a session was asked, in order to name its automatic task."""

from collections.abc import Iterable
from itertools import islice

from recovery import clock
from recovery.activity import stream
from recovery.activity.digest import current_todos
from recovery.activity.stream import Row
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.observed import DONE
from recovery.core.prompts import request_in
from recovery.core.tasks import CLOSED
from recovery.core.titles import Exchange, as_title, title_of_plan, title_of_requests
from recovery.core.turns import question_in
from recovery.lean_dataclass import lean_dataclass
from recovery.text import listed
from recovery.workspace.workspace import Workspace

_MOST_EXCHANGES = 8
_MOST_EVENTS = 400


@lean_dataclass(frozen=True)
class Naming:
    """`requests` are the prompts that the work answers. `title_from` is None with no title."""

    title: str | None
    requests: list[int]
    title_from: str | None = None


def name_task(workspace: Workspace, actor: Actor, at: str) -> Naming:
    """Return a title for work that a session did at that time: the plan's, or the request's."""
    exchanges = exchanges_before(workspace, actor, at)
    rows = workspace.rows_of(actor)
    _put_in_whole_replies(exchanges, rows)
    found = title_of_requests(exchanges)
    latest = [exchange.seq for exchange in exchanges[:1]]
    requests = sorted({found[1].seq, *latest}) if found else latest
    began = clock.epoch(exchanges[0].at) if exchanges else 0
    own_rows = [row for row in rows if row.moment >= began]
    plans = [row.text for row in own_rows if row.kind == stream.PLAN]
    sources = " ".join(map(str, requests)) or "0"
    if plans and (title := title_of_plan(plans[-1])):
        return Naming(title, requests, sources)
    if found:
        title, exchange = found
        return Naming(title, requests, f"{sources} {exchange.reply_seq}")
    todos = [todo.text for todo in current_todos(own_rows) if todo.text and todo.status != DONE]
    return Naming(as_title(todos[0]), requests, sources) if todos else Naming(None, requests)


def title_of_files(paths: list[str]) -> str:
    names = list(dict.fromkeys(path.rpartition("/")[2] for path in paths))
    return (
        f"Change {listed(paths if len(paths) == 1 else names, 3)}" if paths else "Carry out a plan"
    )


def exchanges_before(
    workspace: Workspace, actor: Actor, at: str, most: int = _MOST_EXCHANGES
) -> list[Exchange]:
    """Return the session's last requests, newest first, back to the last task that it closed."""
    exchanges: list[Exchange] = []
    is_past_a_task = False
    for event in _events_newest_first(workspace, actor):
        about = event.payload
        if isinstance(about, schema.PromptSent) and about.origin == "user":
            if len(exchanges) == most or is_past_a_task:
                break
            if clock.epoch(event.at) > clock.epoch(at):
                continue
            if about.gap:  # What came before a request that is not known may be about anything.
                break
            exchanges.append(Exchange(event.seq, event.at, request_in(about.text)))
        elif exchanges and isinstance(about, schema.TurnEnded):
            last = exchanges[-1]
            # A reply to a host's notification may lie between a question and its answer.
            if last.reply_seq and (question_in(last.reply) or not about.question):
                continue
            last.reply, last.reply_seq = about.closing or about.reply or "", event.seq
            last.replied_at = event.at
        elif exchanges and isinstance(about, schema.TaskMoved) and "." not in about.task:
            is_past_a_task = is_past_a_task or about.status in CLOSED
    return exchanges


def _events_newest_first(workspace: Workspace, actor: Actor) -> Iterable[Event]:
    session = workspace.state.sessions.get(actor.key)
    if session is None or not session.first_prompt_seq:
        return []
    events = workspace.log.of_session(actor.host, actor.session, session.first_prompt_seq)
    return islice(events, _MOST_EVENTS)


def _put_in_whole_replies(exchanges: list[Exchange], rows: list[Row]) -> None:
    """The log has only a reply's ends, and an option that the user picks may lie between them."""
    whole = {row.at: row.text for row in rows if row.kind == stream.END}
    for exchange in exchanges:
        exchange.reply = whole.get(exchange.replied_at) or exchange.reply
