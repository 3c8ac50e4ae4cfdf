"""The option type behind --since and --until."""

import time
from collections.abc import Callable

import click

from recovery.audit.period import parse_moment
from recovery.cli.output import Function
from recovery.errors import Refusal


def moment_option(name: str, summary: str) -> Callable[[Function], Function]:
    def convert(
        _context: click.Context, _parameter: click.Parameter, text: str | None
    ) -> float | None:
        if text is None:
            return None
        try:
            return parse_moment(text, time.time(), end_of_day=name == "--until")
        except Refusal as refusal:
            raise click.BadParameter(str(refusal)) from refusal

    return click.option(
        name,
        metavar="WHEN",
        callback=convert,
        help=f"{summary} WHEN is today, 12h, 7d, 3 days ago or a date.",
    )
