"""Seeded mixes of writes, edits, scripts, git commands, kills and restores, against a plain record.

Each loss is told and comes back byte for byte, nothing else is told, and no offered command
destroys newer work.
"""

import random

from tests.support.points import killed_at_rename, offered_command
from tests.support.project import context_of
from tests.support.turn import Turn

PATHS = ("src/pay.py", "src/hash.py", "src/new.py")
SCRIPTS = (
    *("git checkout -q .", "git checkout -q HEAD -- {path}", "git reset -q --hard", "rm {path}"),
    *("git clean -fdq src", "echo broken > {path}", ": > {path}", "git add src", "git add {path}"),
    *("git add src && git commit -qm Work", "git commit -qm Staged; git checkout -q ."),
    *("git stash -qu -- src", "git stash pop -q --index", "git stash drop -q", "git reset -q"),
    "git checkout -q HEAD~1 -- {path}",
)


class Mix:
    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        # Each version that was ever written, with its path.
        self.versions = {}
        self.lost = set()
        # The paths that may be told besides, since content left their file in some other way.
        self.doubtful = set()
        self.is_command_open = False
        self.steps = []

    def new_version(self, path):
        words = (f"w{self.random.getrandbits(40):x}" for _ in range(12))
        content = self.random.choice(("\n", "\r\n")).join(words).encode()
        self.versions[content] = path
        return content

    def story(self):
        return " | ".join(self.steps)

    def in_files(self):
        found = (self.project.root / "src").glob("*")
        return {path.name: path.read_bytes() for path in found}

    def alive(self):
        """Return the versions that a file, the index, a stash or a commit has."""
        stashes = self.project.git("stash", "list", "--format=%H").split()
        listed = self.project.git("rev-list", "--objects", "--all", "--indexed-objects", *stashes)
        ids = "".join(f"{line[:40]}\n" for line in listed.splitlines())
        held = self.project.execute(
            ["sh", "-c", "git cat-file --batch | tr -cd 'a-z0-9\\r\\n'"], stdin=ids
        ).stdout.encode()
        held += b"".join(self.in_files().values())
        return {content for content in self.versions if content in held}

    def script(self, turn):
        script = self.random.choice(SCRIPTS).format(path=self.random.choice(PATHS))
        if "pop" in script and self.project.git("status", "--short", "src"):
            return  # A conflict would make versions that the record does not have.
        self.steps.append(script)
        self.project.write("../script.sh", f"{script}\ntrue\n")
        before, staged = self.alive(), self.staged()
        files = self.in_files()
        turn.shell("sh ../script.sh")
        self.is_command_open = not turn.reports_ends
        # What a script wrote is uncommitted too, and the index is no safe place.
        left = files.items() - self.in_files().items()
        self.doubtful |= {f"src/{name}" for name, held in left if held in (b"broken\n", *staged)}
        self.doubtful |= set(PATHS) if "broken" in self.story() and "drop" in script else set()
        gone = before - self.alive()
        # Staging a file again replaces its staged version on purpose.
        self.lost |= gone - staged if script.startswith("git add") else gone

    def staged(self):
        shown = (self.project.execute(["git", "show", f":{path}"]).stdout for path in PATHS)
        return {content.encode() for content in shown}

    def turn(self, session):
        if self.random.random() < 0.4:
            self.edit_by_hand()
        turn, is_killed = Turn(self.project, session=session), self.random.random() < 0.25
        for _ in range(self.random.randint(1, 5)):
            if self.random.random() < 0.45:
                self.steps.append(f"write {(path := self.random.choice(PATHS))}")
                turn.write(path, self.new_version(path))
            else:
                self.script(turn)
        self.steps.append(f"end; killed: {is_killed}")
        if not is_killed:
            return turn.end()
        turn.reports_ends = False
        self.script(turn)
        return context_of(self.project.hook("session-start", session=f"after-{session}"))

    def edit_by_hand(self):
        self.steps.append(f"by hand {(path := self.random.choice(PATHS))}")
        self.project.write(path, self.new_version(path))
        if self.is_command_open:  # Nothing shows whose change this is.
            self.doubtful.add(path)

    def check_and_restore(self, told):
        notice = told.partition("work was discarded in ")[2].partition(". To bring")[0]
        named = set(filter(None, notice.split(", ")))
        lost_paths = {self.versions[content] for content in self.lost}
        assert lost_paths <= named <= lost_paths | self.doubtful, self.story()
        if not named:
            return
        if self.random.random() < 0.4:
            self.edit_by_hand()
        newer = {name: held for name, held in self.in_files().items() if held in self.versions}
        committed = self.staged()
        if self.random.random() < 0.15:
            self.project.patches = [killed_at_rename(self.random.randint(1, 8))]
            self.project.attempt(*offered_command(told))
            self.project.patches = []
        self.project.attempt(*offered_command(told))
        self.steps.append("restore")
        now = self.in_files()
        assert self.lost <= set(now.values()), self.story()
        for name, held in newer.items():
            assert now[name] == held or held in committed & self.alive(), self.story()
        assert set(self.project.drift().get("discarded", {}).get("paths", [])) <= self.doubtful
        self.lost, self.doubtful, self.is_command_open = set(), set(), False
        for beside in (self.project.root / "src").glob("*.recovered-*"):
            beside.unlink()
        Turn(self.project).end()
        self.project.run("dismiss")


def test_each_loss_is_told_and_comes_back_and_no_newer_work_goes(project, seed):
    mix = Mix(project, seed)
    for number in range(5):
        mix.check_and_restore(mix.turn(f"s{number}"))
