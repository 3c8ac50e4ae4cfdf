"""The `-o FILE` option, and writing to it."""

import os
import re
import sys
from collections.abc import Iterable

import click

from recovery.cli.output import warn
from recovery.store import files

output_option = click.option(
    "-o", "--output", metavar="FILE", type=click.Path(dir_okay=False), help="Write to this file."
)


def write_out(pieces: Iterable[str], path: str | None) -> None:
    """Write to stdout, to a pipe or device, or else to a private file that appears only whole."""
    content = (piece.encode() for piece in pieces)
    if path is None or path == "-" or _is_stdout(path):
        sys.stdout.flush()
        sys.stdout.buffer.writelines(content)
        return
    try:
        is_descriptor = re.fullmatch(
            r"/dev/stderr|/(?:dev|proc/self)/fd/\d+", os.path.abspath(path)
        )
        if is_descriptor or (os.path.exists(path) and not os.path.isfile(path)):
            with open(path, "ab") as stream:
                stream.writelines(content)
        else:
            _replace_file(os.path.realpath(path), content)
    except OSError as error:
        error.filename = path
        raise
    warn(f"Wrote {path}.")


def _is_stdout(path: str) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


def _replace_file(path: str, content: Iterable[bytes]) -> None:
    staged = f"{path}.{os.getpid()}.tmp"
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with open(os.open(staged, flags, files.PRIVATE), "wb") as file:
            file.writelines(content)
        files.move(staged, path)
    finally:
        files.remove(staged)
