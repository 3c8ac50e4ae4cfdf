"""The entry point. Hooks and the status line go round click, which is slow to start."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Under LC_ALL=C Python could not even name a non-ASCII folder from a payload.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Start-up makes many objects and next to no garbage, so collecting then is only delay.
    gc.set_threshold(100_000)
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] != ["--help"]:
        from recovery.hook.main import run_hook

        # Everything is written unbuffered, so the interpreter's teardown is only delay.
        os._exit(run_hook(sys.argv[2:]))

    if sys.argv[1:] == ["status", "--line"]:
        from recovery.status_line import current_line

        try:
            os.write(1, current_line().encode())
        finally:
            os._exit(0)

    from recovery.cli.main import run_cli

    code = run_cli(sys.argv[1:])
    gc.freeze()  # The same goes for the collection at exit.
    sys.exit(code)


if __name__ == "__main__":
    main()
