"""Dispatch, and the one error boundary. A command's module is imported only when it is used."""

import importlib
import io
import os
import sys
from contextlib import suppress

import click

from recovery import __version__
from recovery.cli.context import access
from recovery.cli.output import warn
from recovery.errors import describe

# Heading, then each command with the module that defines it.
COMMANDS = {
    "Carry on": {
        "resume": "resume",
        "status": "resume",
        "projects": "projects",
        "continue": "continue_in",
        "dismiss": "resume",
        "diff": "restore",
        "restore": "restore",
        "handoff": "handoff",
        "import": "importing",
    },
    "Keep the board": {
        "goal": "goal",
        "task": "task",
        "run": "run",
        **dict.fromkeys(("constraint", "hypothesis", "issue", "hack", "note"), "items"),
    },
    "Remember": dict.fromkeys(("decision", "failure", "idea", "fact"), "memory"),
    "Read the record": {
        "log": "log",
        "search": "search",
        "show": "show",
        "audit": "audit",
        "commit-msg": "changes",
        "specs": "changes",
    },
    "Set up and look after": {
        "init": "setup",
        "uninstall": "setup",
        "doctor": "setup",
        "completion": "help",
        "hook": "help",
        "verify": "integrity",
        "rebuild": "integrity",
        "forget": "forget",
        "help": "help",
    },
}
# What `--help` leads with. The rest are only named.
_EVERYDAY = (
    *("init", "resume", "status", "continue", "projects", "task", "constraint"),
    *("diff", "restore", "search", "audit", "doctor"),
)
_MODULE_OF = {name: module for commands in COMMANDS.values() for name, module in commands.items()}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        defined = vars(importlib.import_module(f"recovery.cli.{_MODULE_OF[cmd_name]}")).values()
        return next(
            found
            for found in defined
            if isinstance(found, click.Command) and found.name == cmd_name
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = filter(None, (self.get_command(ctx, name) for name in _EVERYDAY))
        with formatter.section("Every day"):
            formatter.write_dl([(f"{c.name:<10}", c.get_short_help_str(64)) for c in commands])
        with formatter.section("More"):
            formatter.write_dl(
                [
                    (heading, ", ".join(name for name in names if name not in _EVERYDAY))
                    for heading, names in COMMANDS.items()
                ]
            )


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: recover help task",
)
@click.version_option(__version__, message="recover %(version)s")
def recover() -> None:
    """Keeps an AI coding session's state in files, so that the next session carries on."""


def run_cli(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    access.has_changed = False
    try:
        code = recover.main(arguments, "recover", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        from recovery.cli.help import with_suggestion

        warn(
            f"{with_suggestion(error)} See: {error.ctx.command_path if error.ctx else 'recover'} "
            "--help"
        )
        return 2
    except click.Abort:
        return 130
    except BrokenPipeError:
        _discard_output()
        return 0 if access.has_changed else 1
    except Exception as error:
        if os.environ.get("RECOVER_DEBUG"):
            raise
        if isinstance(error, OSError) and error.filename is None:
            _discard_output()
        if access.has_changed:  # A caller that saw a failure would repeat the change.
            warn(f"The change was made, but what follows it failed. {describe(error)}")
            return 0
        warn(describe(error))
        return 1
    return code if isinstance(code, int) else 0


def _discard_output() -> None:
    """Keep the flush at exit from failing again on what stdout could not take."""
    with suppress(OSError):
        sys.stdout.flush()
        return
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
