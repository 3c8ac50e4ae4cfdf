"""Showing changes through `git diff`, in a scratch repository that holds only the two sides."""

import os
import re
import stat
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from recovery.git import Git, git_environment
from recovery.restore.versions import Version
from recovery.store.layout import ProjectRoot

Sides = dict[str, tuple[Version | None, Version | None]]

# The repository's own choices of how a diff looks. The user's global ones apply by themselves.
_LOOKS = r"^(color\.|core\.(pager|quotepath)$|pager\.diff$|diff\.[^.]+$)"
# A terminal would act on these. git prints them as they are.
_CONTROLS = (
    rb"[\x00-\x08\x0b\x0e-\x1f\x7f]|\r(?!\n)|\xc2[\x80-\x9f]"
    rb"|\xe2\x80[\xaa-\xae]|\xe2\x81[\xa6-\xa9]"
)


def diff_bytes(project: ProjectRoot, sides: Sides, is_stat: bool) -> bytes:
    """Return the diff exactly, fit for `git apply`."""
    with _scratch_repository(project, sides) as git:
        return git.feed(b"", *_arguments(is_stat))


def page_diff(project: ProjectRoot, sides: Sides, is_stat: bool) -> None:
    """Let git write to the terminal, with its pager and colours. Control codes are spelled out."""
    shown = {path: (_inert(old), _inert(new)) for path, (old, new) in sides.items()}
    with _scratch_repository(project, shown) as git:
        command = git.command(*_arguments(is_stat))
        process = subprocess.Popen(command, cwd=project.root, env=git_environment())
        while process.returncode is None:
            with suppress(KeyboardInterrupt):  # Ctrl-C is the pager's.
                process.wait()


def _arguments(is_stat: bool) -> tuple[str, ...]:
    return ("diff", "--no-ext-diff", "--no-textconv", *["--stat"] * is_stat, "old", "new", "--")


@contextmanager
def _scratch_repository(project: ProjectRoot, sides: Sides) -> Iterator[Git]:
    looks = (Git(project.root).ask("config", "-z", "--get-regexp", _LOOKS) or "").split("\0")[:-1]
    with tempfile.TemporaryDirectory() as scratch:
        git = Git(scratch, 600, (f"--git-dir={scratch}",))
        git.settings["core.hooksPath"] = os.path.join(scratch, "no hooks")
        git.require("init", "--quiet", "--bare", "--template=")
        git.feed(b"".join(_import_stream(sides)), "fast-import", "--quiet")
        for key, has_value, value in (row.partition("\n") for row in looks):
            git.settings[key] = value if has_value else "true"
        git.settings.pop("diff.orderfile", None)
        yield git


def _import_stream(sides: Sides) -> Iterator[bytes]:
    for side, name in enumerate((b"old", b"new")):
        yield b"commit refs/heads/%b\ncommitter recover <> 0 +0000\ndata 0\n" % name
        for path, pair in sides.items():
            if version := pair[side]:
                yield b"M %o inline %b\n" % (git_mode(version), _quoted(path))
                yield b"data %d\n%b\n" % (len(version.content), version.content)


def git_mode(version: Version) -> int:
    """Return the mode as git knows it: a link, a program or a plain file."""
    if version.is_link:
        return stat.S_IFLNK
    return 0o100755 if version.mode & stat.S_IXUSR and os.name != "nt" else 0o100644


def _inert(version: Version | None) -> Version | None:
    if version is None or b"\0" in version.content[:8000]:  # git prints no binary file.
        return version
    spelled = re.sub(
        _CONTROLS, lambda found: ascii(found[0].decode())[1:-1].encode(), version.content
    )
    return Version(spelled, version.mode)


def _quoted(path: str) -> bytes:
    """Return a path as git reads it from a line of input."""
    escaped = os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    return b'"%b"' % escaped.replace(b"\n", b"\\n").replace(b"\r", b"\\r")
