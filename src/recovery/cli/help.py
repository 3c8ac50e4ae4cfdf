"""`recover help`, and the suggestion for a mistyped command."""

import difflib
import re

import click

from recovery.cli.output import say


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
