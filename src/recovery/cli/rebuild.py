"""`recover rebuild`."""

import click

from recovery.cli.context import access
from recovery.cli.output import json_option, progress_bar, show, warn
from recovery.operations.integrity import rebuild_project
from recovery.text import counted, listed


@click.command("rebuild", epilog="Example: recover rebuild")
@json_option
def rebuild_command(as_json: bool) -> int:
    """Write the board, history, archives and cache again from the log.

    Events that are missing or damaged come back from the second copy in git's folder, and those
    that diverged from the log are merged into it.
    """
    with progress_bar("Replaying the log") as progress:
        result = rebuild_project(access, progress)
    lines = [
        f"Replayed {counted(result.events, 'event')}; "
        f"{counted(len(result.rewritten), 'history or archive file')} needed writing."
    ]
    if result.restored:
        lines.append(f"Restored {counted(result.restored, 'event')} from the second copy.")
    if result.merged:
        lines.append(
            f"Merged {counted(result.merged, 'event')} that had diverged. Tasks may have new ids."
        )
    if result.kept:
        lines.append(f"Text that was not in the log is kept in {listed(result.kept)}.")
    show(as_json, result, "\n".join(lines))
    if result.fault:
        warn(f"{result.fault} No good copy of it was found; the rest of the record is in use.")
    return 1 if result.fault else 0
