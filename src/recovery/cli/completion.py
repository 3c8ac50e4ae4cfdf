"""`recover completion`."""

import click
from click.shell_completion import get_completion_class

from recovery.cli.output import say


@click.command(epilog='Example: eval "$(recover completion bash)"')
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish")))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script."""
    if script := get_completion_class(shell):
        say(script(context.find_root().command, {}, "recover", "_RECOVER_COMPLETE").source())
