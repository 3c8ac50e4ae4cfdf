"""What a test can need that Windows may lack. Only there is a test ever skipped for it."""

import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

IS_WINDOWS = sys.platform == "win32"
# Looked up before the fixtures empty the environment.
GIT = shutil.which("git")
SYSTEM_ROOT = os.environ.get("SYSTEMROOT", "")
POWERSHELL_FOLDER = Path(SYSTEM_ROOT, "System32/WindowsPowerShell/v1.0")
# Wine has a program of that name, which does nothing, and no modules beside it.
HAS_POWERSHELL = IS_WINDOWS and (POWERSHELL_FOLDER / "Modules").is_dir()

GIT_PROGRAM, SHELL, POSIX, LINKS = "git", "a POSIX shell", "POSIX", "symbolic links"
_NOT_STARTED = ", which runs its command, could not be started"


def has(need):
    if not IS_WINDOWS:
        return True
    found = {GIT_PROGRAM: GIT, SHELL: False, POSIX: False, LINKS: _makes_links()}
    return bool(found[need])


def require(need):
    """Skip the running test if this system lacks what it needs."""
    if not has(need):
        _skip_for_want_of(need)


def require_program(argv):
    """Skip the running test if it is about to start git or a shell that this system lacks."""
    name = argv[3] if len(argv) > 3 and list(argv[1:3]) == ["run", "--"] else argv[0]
    if need := {"git": GIT_PROGRAM, "sh": SHELL, "/bin/sh": SHELL, "bash": SHELL}.get(name):
        require(need)


def require_doctors_shell(output):
    """Skip the running test if `doctor` wanted to try a hook in a shell that this system lacks."""
    if IS_WINDOWS and not HAS_POWERSHELL and f"PowerShell{_NOT_STARTED}" in output:
        _skip_for_want_of("PowerShell")
    if f" sh{_NOT_STARTED}" in output:
        require(SHELL)


def _skip_for_want_of(need):
    import pytest  # `make demo` loads this module, and does not install pytest.

    pytest.skip(f"needs {need}")


@cache
def _makes_links():
    """Windows asks for a privilege, and Wine reports success but makes nothing."""
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "link")
        try:
            link.symlink_to("anything")
        except OSError:
            return False
        return link.is_symlink()
