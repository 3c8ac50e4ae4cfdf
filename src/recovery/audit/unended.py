"""What a turn with no recorded end had done. Only its session's activity stream has that."""

from collections.abc import Iterator
from dataclasses import replace

from recovery import clock
from recovery.activity import stream
from recovery.activity.digest import checks_summary, latest_edits
from recovery.activity.stream import Row
from recovery.audit.model import Turn
from recovery.audit.selection import Selection
from recovery.core.actor import Actor
from recovery.store.worktrees import stores_beside
from recovery.workspace.view import StoreView


def observed_turns(
    view: StoreView, selections: list[Selection], turns: list[Turn]
) -> Iterator[Turn]:
    """Yield a copy of each such turn that has edits or checks, with them."""
    if not view.settings.activity_days:
        return
    by_id = {store.id: store for store in (view.store, *stores_beside(view.store))}
    stores = {each.worktree: by_id.get(each.log.store_id) for each in selections}
    until = selections[0].period.until or float("inf")
    redact = view.settings.redact
    for opening, turn, following in _cut_off(turns):
        if store := stores[turn.worktree]:
            rows = stream.read_rows(store, Actor(turn.host, turn.session))
            # The stream does not mark a host's prompt, so the next turn's time is a bound too.
            rows = _rows_of(opening, turn, rows, clock.epoch(following.at) if following else until)
            files = tuple(redact(row.path) for row in latest_edits(rows))
            checks = tuple(map(redact, filter(None, (checks_summary(rows) or "").split("\n"))))
            if files or checks:
                yield replace(turn, files=files, checks=checks, from_activity=True)


def _cut_off(turns: list[Turn]) -> Iterator[tuple[Turn, Turn, Turn | None]]:
    """Yield each turn with no end, after the first that it joined and before its session's next."""
    first: dict[tuple[str | None, ...], Turn] = {}
    waiting: dict[tuple[str | None, ...], tuple[Turn, Turn]] = {}
    for turn in turns:
        session = (turn.worktree, turn.host, turn.session)
        if session in waiting:
            yield *waiting.pop(session), turn
        opening = (
            first.setdefault(session, turn) if turn.ended == "joined" else first.pop(session, turn)
        )
        if turn.ended == "cut_off":
            waiting[session] = (opening, turn)
    yield from ((opening, turn, None) for opening, turn in waiting.values())


def _rows_of(opening: Turn, last: Turn, rows: list[Row], until: float) -> list[Row]:
    """Return the rows from one prompt to the next prompt or end after another."""
    began, last_sent = clock.epoch(opening.at), clock.epoch(last.at)
    bounds = (row.moment for row in rows if row.kind in (stream.PROMPT, stream.END))
    ended = min([until, *(moment for moment in bounds if moment > last_sent)])
    return [row for row in rows if began <= row.moment < ended]
