"""The entry point. Hooks go round click, which would double their start-up time."""

import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Under LC_ALL=C Python could not even name a non-ASCII folder from a payload.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] != ["--help"]:
        from recovery.hook.main import run_hook

        # Everything is written unbuffered, so the interpreter's teardown is only delay.
        os._exit(run_hook(sys.argv[2:]))

    from recovery.cli.main import run_cli

    sys.exit(run_cli(sys.argv[1:]))


if __name__ == "__main__":
    main()
