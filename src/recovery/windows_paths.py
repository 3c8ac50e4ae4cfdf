"""Reading paths as programs on Windows spell them. Elsewhere a path is left as it is."""

import os
import sys

from recovery.quick_start import re


def native_path(path: str) -> str:
    r"""Return `C:/a` for a URL's `/C:/a`, Git Bash's `/c/a` and the extended `\\?\C:/a`."""
    # A path that starts with its drive is the usual case, and spares a hook the import of `re`.
    if sys.platform == "win32" and path.startswith(("/", "\\")):
        return re.sub(r"^(?:\\\\\?\\(?=\w:)|/)([A-Za-z])(?::[\\/]|/)", r"\1:/", path)
    return path


def with_slashes(path: str) -> str:
    return path.replace(os.sep, "/")


def is_same_path(one: str, other: str) -> bool:
    """Return whether two resolved paths are equal but for what Windows ignores."""
    return os.path.normcase(one) == os.path.normcase(other)
