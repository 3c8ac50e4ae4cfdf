"""The hook commands that `init` would store, as either operating system would pick them."""

import json

from recovery.hosts.wiring import Wiring
from recovery.install.commands import hooks_in
from recovery.install.merge import with_our_entries
from recovery.install.targets import all_targets

# OpenCode has a plugin in place of commands.
HOOKED = [name for name in all_targets() if name not in ("generic", "opencode")]
ODD_FOLDER = "my tools/it's \u2019 $HOME ${x} `a` (é) & hook b"


def stored_hooks(name, program=None, windows=False):
    """With no program, those of project scope."""
    target = all_targets()[name]
    scope, words = ("local", (str(program),)) if program else ("project", None)
    files = Wiring(target.host, scope, "", words, windows, target.variant).config_files()
    texts = [with_our_entries(file, None) for file in files if not file.path.endswith(".md")]
    return list(hooks_in([json.loads(text) for text in texts]))


def command_for(hooks, event, windows):
    keys = ("commandWindows", "powershell", "command") if windows else ("bash", "command")
    commands = (next(hook[key] for key in keys if key in hook) for hook in hooks)
    return next(command for command in commands if f" {event} --via" in command)


def stand_in(path):
    """A program that prints its arguments and its input, and exits with $CODE."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('#!/bin/sh\necho "$*"\ncat\nexit "${CODE:-0}"\n')
    path.chmod(0o755)
    return path
