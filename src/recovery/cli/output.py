"""Printing. Users' text is shown and never acted on; rich is loaded only for a terminal."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import click

from recovery.redact import redact
from recovery.text import clip, storable, visible

if TYPE_CHECKING:
    from rich.text import Text

Function = TypeVar("Function", bound=Callable[..., object])

# JSON already escapes the C0 controls.
_UNSAFE_IN_JSON = "[\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_HIGHLIGHTS = {
    r"(?m)^[A-Z][\w ,]{2,30}:": "bold",
    r"(?m)^WARNING.*|^problem\b": "bold red",
    r"\bIN_PROGRESS\b": "cyan",
    r"(?m)\bBLOCKED\b|^note\b": "yellow",
    r"(?m)\bCOMPLETED\b|^ok\b": "green",
    r"\bPLANNING\b|\bDROPPED\b|not recorded|\(\d[\d,]* more: [^)]*\)": "dim",
}


def json_option(function: Function) -> Function:
    return click.option("--json", "as_json", is_flag=True, help="Print JSON.")(function)


def is_fancy() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def say(text: str) -> None:
    sys.stdout.write(f"{visible(text)}\n")


def warn(message: str) -> None:
    """Print a message to stderr, redacted, since it may quote what the user typed."""
    sys.stderr.write(f"{clip(visible(redact(storable(message), [])), 2000)}\n")


def safe_json(text: str) -> str:
    return (
        text
        if text.isascii() and "\x7f" not in text
        else re.sub(_UNSAFE_IN_JSON, lambda found: f"\\u{ord(found[0]):04x}", text)
    )


def show(as_json: bool, data: object, text: str) -> None:
    if not as_json:
        say(text)
        return
    from pydantic_core import to_json

    sys.stdout.write(safe_json(to_json(data, indent=2).decode()) + "\n")


def show_page(as_json: bool, data: object, text: str, wrap: bool = True) -> None:
    """Print as `show` does, with colour and hanging indents on a terminal."""
    if as_json or not is_fancy():
        show(as_json, data, text)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    for line in visible(text).split("\n"):
        row = styled(line, wrap)
        if wrap and row.cell_len > console.width:
            row = Text("\n  ").join(row.wrap(console, console.width - 2))
        console.print(row, no_wrap=not wrap, overflow=row.overflow or "fold")


def styled(line: str, wrap: bool) -> "Text":
    """Return the line with highlights. It is built as plain text, so rich reads no markup in it."""
    from rich.text import Text

    row = Text(line, no_wrap=not wrap, overflow="fold" if wrap else "ellipsis")
    for pattern, style in _HIGHLIGHTS.items():
        row.highlight_regex(pattern, style)
    return row


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total)
