"""Asking git questions, with a deadline and without ever writing to the repository."""

import os
import subprocess
import time
from dataclasses import dataclass

from recovery.errors import Refusal
from recovery.text import storable

# Set while git runs its own hooks; they would point our questions at another index or tree.
_REDIRECTING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class GitUnavailable(Refusal):
    """git is missing, too slow, or will not read this repository."""


@dataclass(frozen=True)
class Commit:
    hash: str
    parent: str | None
    email: str
    authored: int
    subject: str


class Git:
    """Runs git in one folder. All questions to one instance share one deadline."""

    def __init__(self, root: str, seconds: float = 20) -> None:
        self.root = root
        self.deadline = time.monotonic() + seconds

    def ask(self, *args: str) -> str | None:
        """Return the output, or None if git said no."""
        done = self._run(args)
        return os.fsdecode(done.stdout) if done.returncode == 0 else None

    def require(self, *args: str) -> str:
        done = self._run(args)
        if done.returncode != 0:
            complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitUnavailable(f"git {args[0]} failed: {complaint}")
        return os.fsdecode(done.stdout)

    def line(self, *args: str) -> str | None:
        """Return a one-line answer, fit to be stored."""
        return storable((self.ask(*args) or "").strip()) or None

    def setting(self, name: str) -> str | None:
        return self.line("config", "--get", name)

    def by_user(self) -> list[str]:
        """Return the `git log` options that select the user's commits, if git knows the user."""
        email = self.setting("user.email")
        return ["--no-use-mailmap", "--fixed-strings", f"--author=<{email}>"] if email else []

    def commits(self, *selection: str) -> list[Commit]:
        """Return the commits that the `git log` arguments select, newest first."""
        layout = "--format=%H%x00%P%x00%ae%x00%at%x00%s"
        output = self.ask(
            "log", "--no-show-signature", "--encoding=UTF-8", layout, *selection, "--"
        )
        rows = (line.split("\0") for line in (output or "").split("\n") if line)
        return [
            Commit(name, parents.partition(" ")[0] or None, email, int(made), storable(subject))
            for name, parents, email, made, subject in rows
        ]

    def _run(self, args: tuple[str, ...]) -> subprocess.CompletedProcess[bytes]:
        environment = {k: v for k, v in os.environ.items() if k not in _REDIRECTING_VARIABLES}
        environment["LANGUAGE"] = "C"  # Some of git's complaints are recognised by their words.
        try:
            return subprocess.run(
                ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *args],
                cwd=self.root,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=max(0.01, self.deadline - time.monotonic()),
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise GitUnavailable("git did not answer in time") from error
        except OSError as error:
            raise GitUnavailable(f"git could not be run ({error.strerror})") from error
