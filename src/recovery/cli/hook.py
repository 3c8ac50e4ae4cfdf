"""The help of `recover hook`. The call itself goes round click, to `recovery.hook.main`."""

import click

from recovery.hosts import GENERIC, HOST_NAMES
from recovery.hosts.base import EVENTS

hook = click.Command(
    "hook",
    help=(
        "Answer a host's hook; init installs these calls.\n\n"
        f"It reads the host's payload on standard input. HOST is one of: {', '.join(HOST_NAMES)}. "
        f"EVENT is one of: {', '.join(EVENTS)}."
    ),
    params=[
        click.Argument(["host"]),
        click.Argument(["event"]),
        click.Option(
            ["--via"],
            metavar="ENTRY",
            help="The config entry that made the call: local, project, user or plugin.",
        ),
    ],
    epilog=f"""Example: echo '{{"prompt": "hi"}}' | recover hook {GENERIC} prompt-submit""",
)
