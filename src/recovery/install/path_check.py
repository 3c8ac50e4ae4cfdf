"""Whether an agent that types `recover` gets this program."""

import os
import shutil
from collections.abc import Iterator

from recovery.install.findings import NOTE, Finding
from recovery.install.targets import own_program


def check_path() -> Iterator[Finding]:
    found, folder = shutil.which("recover"), os.path.dirname(own_program()[0])
    if found is None:
        text = "recover is not on PATH, so an agent cannot run it."
        yield Finding(NOTE, "hooks", text, f"Add {folder} to PATH.")
    elif os.path.basename(os.path.dirname(found)).lower() == "system32":
        text = f"`recover` on PATH is {found}, a disk tool of Windows, which an agent would get."
        yield Finding(NOTE, "hooks", text, f"Put {folder} before it in the system's PATH.")
