"""`recover status --watch`. While nothing changes, it only stats a few files."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

from rich.console import Console, Group
from rich.layout import Layout
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from recovery import clock
from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.board.render import entries_of, section_lines
from recovery.brief.build import build_brief
from recovery.brief.status import status_text
from recovery.cli.output import is_fancy, say, styled
from recovery.core.actor import NOBODY, short_id
from recovery.core.sessions import Session
from recovery.errors import Refusal
from recovery.store import files
from recovery.store.layout import BOARD, Store
from recovery.store.segments import segment_numbers, segment_path
from recovery.text import one_line
from recovery.workspace.display import for_display
from recovery.workspace.transaction import read
from recovery.workspace.view import StoreView

_TICK = 0.5
# Ages and git's state change without any file of ours changing.
_REFRESH = 30
_SIDE_BY_SIDE = 110
_MOST_ROWS = 30
_ROW_LABELS = {
    stream.REPLY: "said ",
    stream.END: "said ",
    stream.PLAN: "planned ",
    stream.ANSWER: "was told ",
    stream.REJECTION: "was refused: ",
}

Panels = dict[str, list[str]]


def watch_store(store: Store) -> None:
    with suppress(KeyboardInterrupt):
        if is_fancy():
            with Live(console=Console(), screen=True, auto_refresh=False) as live:
                for panels in _updates(store):
                    live.update(_layout(panels, *live.console.size), refresh=True)
            return
        shown = None
        for panels in _updates(store):
            if panels != shown:
                say(
                    "\n".join(f"== {title}\n" + "\n".join(lines) for title, lines in panels.items())
                    + "\n"
                )
                sys.stdout.flush()
                shown = panels


def _updates(store: Store) -> Iterator[Panels]:
    """Yield after each change, once the board has stood still for a tick, and on a resize."""
    panels, read_at = _panels(store), time.monotonic()
    shown = previous = _signature(store)
    size = shutil.get_terminal_size()
    yield panels
    while True:
        time.sleep(_TICK)
        now = _signature(store)
        if now[0] == previous[0] and (now != shown or time.monotonic() - read_at > _REFRESH):
            panels, read_at, shown = _panels(store), time.monotonic(), now
            yield panels
        elif size != (size := shutil.get_terminal_size()):
            yield panels
        previous = now


def _signature(store: Store) -> list[object]:
    log = [segment_path(store.log, number) for number in segment_numbers(store.log)[-1:]]
    watched = (store.path(BOARD), store.path("spool"), *log, *_latest_streams(store))
    return [files.signature(path) for path in watched]


def _latest_streams(store: Store) -> list[str]:
    """Return the activity file that was written last, if there is one."""
    paths = stream.all_stream_files(store)
    return [max(paths, key=lambda path: (files.signature(path) or [0, 0])[1])] if paths else []


def _activity(view: StoreView) -> list[str]:
    """Return what the agent that was last heard did, newest first."""
    lines = []
    for path in _latest_streams(view.store):
        for row in reversed(stream.rows_in(path)[-_MOST_ROWS:]):
            if text := _row_text(row):
                what = one_line(view.shown(text), 300)
                lines.append(f"{row.at[11:19]} {stream.actor_of(path).host}: {what}")
    return lines


def _row_text(row: Row) -> str:
    if row.kind == stream.EDIT:
        return f"edited {row.path}" + f":{row.line}" * bool(row.line)
    if row.kind == stream.COMMAND:
        return f"ran {one_line(row.text, 200)} ({row.outcome})"
    if row.kind == stream.TODO:
        return f"todo {row.text or row.id} ({row.status})"
    return row.text and _ROW_LABELS.get(row.kind, "") + row.text


def _panels(store: Store) -> Panels:
    if not segment_numbers(store.log):
        raise Refusal("The store was deleted. To bring it back: recover init")
    found, now = read(store), time.time()
    found = for_display(found, found.messages.append)
    state = found.state
    board = [
        line.removeprefix("## ") + ":" * line.startswith("## ")
        for line in section_lines(entries_of(state, mark_current=True))
        if line
    ]
    prompts = [
        f"{clock.to_minute(p.at)[5:]} {p.host}: {one_line(p.text, 300)}"
        for p in reversed(state.recent_prompts)
    ]
    return {
        "Status": [
            *status_text(build_brief(found, NOBODY, now)).split("\n"),
            *map(one_line, found.messages[:1]),
        ],
        "Board": board,
        "Latest activity": _activity(found) or ["none yet"],
        "Latest prompts": prompts or ["none yet"],
        "Sessions": [_session(session, now) for session in reversed(state.sessions.values())]
        or ["none yet"],
    }


def _session(session: Session, now: float) -> str:
    standing = "ended" if session.ended else "turn open" if session.turn_open else "between turns"
    return f"{session.host} {short_id(session.id)}: {standing}, {clock.ago(session.last_at, now)}"


def _layout(panels: Panels, width: int, height: int) -> Layout:
    def panel(title: str, rows: int, share: int = 1) -> Layout:
        lines, room = panels[title], max(1, rows - 2)
        if len(lines) > room > 1:
            lines = [*lines[: room - 1], f"({len(lines) - room + 1} more)"]
        body = Group(*(styled(line, wrap=False) for line in lines))
        return Layout(
            Panel(body, title=Text(title, "bold"), title_align="left", border_style="dim"),
            ratio=share,
        )

    top = len(panels["Status"]) + 2
    rest = height - top
    root, lower, side = Layout(), Layout(), Layout(ratio=2)
    if width >= _SIDE_BY_SIDE:
        side.split_column(
            panel("Latest activity", rest * 2 // 5, 2),
            panel("Latest prompts", rest * 2 // 5, 2),
            panel("Sessions", rest // 5),
        )
        lower.split_row(panel("Board", rest, 3), side)
    else:
        side.size = max(4, rest // 4)
        activity = panel("Latest activity", side.size)
        activity.size = side.size
        side.split_row(panel("Latest prompts", side.size), panel("Sessions", side.size))
        lower.split_column(panel("Board", rest - 2 * side.size), activity, side)
    status = panel("Status", top)
    status.size = top
    root.split_column(status, lower)
    return root
