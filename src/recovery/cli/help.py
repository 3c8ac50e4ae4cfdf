"""The commands that describe the others, and the suggestion for a mistyped one."""

import difflib
import re

import click
from click.shell_completion import get_completion_class

from recovery.cli.output import say
from recovery.hosts import GENERIC, HOST_NAMES
from recovery.hosts.base import EVENTS


@click.command("help", epilog="Example: recover help task note")
@click.argument("words", metavar="[COMMAND]...", nargs=-1)
@click.pass_context
def help_command(own: click.Context, words: tuple[str, ...]) -> None:
    """Print the help of a command, or list the commands."""
    context = own.find_root()
    for word in words:
        group = context.command
        command = group.get_command(context, word) if isinstance(group, click.Group) else None
        if command is None:
            raise click.UsageError(f"No such command {word!r}.", context)
        context = click.Context(command, context, word)
    say(context.get_help())


def with_suggestion(error: click.UsageError) -> str:
    """Return the error's message, with the commands that an unknown one may have meant."""
    message, context = " ".join(error.format_message().split()), error.ctx
    unknown = re.match(r"No such command ['\"](.*?)['\"]\.", message)
    if not (unknown and context and isinstance(group := context.command, click.Group)):
        return message
    word, names = unknown[1].lower(), group.list_commands(context)
    # As in `recover done`, for `recover task done`.
    inside = [
        f"{name} {word}"
        for name in names
        if isinstance(inner := group.get_command(context, name), click.Group)
        and word in inner.commands
    ]
    begun = [name for name in names if len(word) > 1 and name.startswith(word)]
    respelled = [name for name in names if sorted(name) == sorted(word) or f"{name}s" == word]
    near = difflib.get_close_matches(word, names, 2, 0.65)
    meant = respelled or inside[:1] or begun[:3] or near
    options = " or ".join(f"`{context.command_path} {name}`" for name in meant)
    return unknown[0] + f" Did you mean {options}?" * bool(meant)


@click.command(epilog='Example: eval "$(recover completion bash)"')
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish")))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script."""
    if script := get_completion_class(shell):
        say(script(context.find_root().command, {}, "recover", "_RECOVER_COMPLETE").source())


# This is only its help. The call itself goes round click, to `recovery.hook.main`.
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
