"""Running git, with a deadline and without ever writing to the user's repository."""

import os
import subprocess
import time

from recovery.errors import Refusal
from recovery.fields import Fields
from recovery.nested_repositories import GIT_REDIRECTS
from recovery.text import storable


class GitUnavailable(Refusal):
    """git is missing, too slow, or will not read this repository."""


class Commit(Fields):
    hash: str
    parent: str | None
    email: str
    authored: int
    subject: str


class Git:
    """Runs git in one folder. All questions to one instance share one deadline."""

    def __init__(self, root: str, seconds: float = 20, options: tuple[str, ...] = ()) -> None:
        self.root = root
        self.options = options
        # Config keys to override.
        self.settings: dict[str, str] = {}
        self.deadline = time.monotonic() + seconds

    def ask(self, *args: str) -> str | None:
        """Return the output, or None if git said no."""
        done = self._run(args)
        return os.fsdecode(done.stdout) if done.returncode == 0 else None

    def try_ask(self, *args: str) -> str:
        """Return the output; an empty one if git said no, or is unavailable."""
        try:
            return self.ask(*args) or ""
        except GitUnavailable:
            return ""

    def require(self, *args: str) -> str:
        return os.fsdecode(self.feed(b"", *args))

    def feed(self, stdin: bytes, *args: str, may_say_no: bool = False) -> bytes:
        """Return the output as bytes. `may_say_no` takes exit code 1 for an answer."""
        done = self._run(args, stdin)
        if done.returncode not in (0, may_say_no):
            complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitUnavailable(f"git {args[0]} failed: {complaint}")
        return done.stdout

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
            Commit(
                hash=name,
                parent=parents.partition(" ")[0] or None,
                email=email,
                authored=int(made),
                subject=storable(subject),
            )
            for name, parents, email, made, subject in rows
        ]

    def command(self, *args: str) -> list[str]:
        settings = {"core.fsmonitor": "false", "log.follow": "false"} | self.settings
        overrides = (word for pair in settings.items() for word in ("-c", "=".join(pair)))
        return ["git", "--no-optional-locks", *overrides, *self.options, *args]

    def _run(self, args: tuple[str, ...], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(
                self.command(*args),
                cwd=self.root,
                env=git_environment(),
                input=stdin,
                capture_output=True,
                timeout=max(0.01, self.deadline - time.monotonic()),
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise GitUnavailable("git did not answer in time") from error
        except OSError as error:
            raise GitUnavailable(f"git could not be run ({error.strerror})") from error


def filterless_git(root: str, seconds: float) -> Git:
    """Return a git in which every filter is turned off. `git status` would run them otherwise."""
    git = Git(root, seconds)
    keys = (git.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or "").split("\0")
    for driver in {key.rpartition(".")[0] for key in keys if key}:
        git.settings |= {f"{driver}.{name}": "" for name in ("clean", "smudge", "process")}
        git.settings[f"{driver}.required"] = "false"
    return git


def git_environment() -> dict[str, str]:
    """Return the environment for git."""
    environment = {k: v for k, v in os.environ.items() if k not in GIT_REDIRECTS}
    # Some of its complaints are recognised by their words, and a partial clone must not fetch.
    # Before 2.45, only allowing no protocol keeps it from that.
    return environment | {"LANGUAGE": "C", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
