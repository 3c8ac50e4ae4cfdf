"""Where a work tree's points are, and the note by which a hook knows whether one is due."""

import os

from recovery.jsonio import compact, parse_object
from recovery.store import files
from recovery.store.layout import ProjectRoot

_NOTE = "turn.json"


def points_home(project: ProjectRoot) -> str:
    """Return the private repository, which holds the copies of all the work trees."""
    return os.path.join(project.shared or "", "points")


def points_folder(project: ProjectRoot) -> str:
    """Return the folder that lists one work tree's points. A linked one's goes when it does."""
    if project.git_dir == project.common_dir:
        return os.path.join(points_home(project), "main")
    return os.path.join(project.git_dir or "", "recover-points")


class TurnNote:
    def __init__(self) -> None:
        # When the running turn first asked for a point, 0 between turns; and whose turn it is.
        self.began = 0.0
        self.session = ""
        # The point that the running turn's changes are measured from; 0 if there is none.
        self.start = 0
        # True after a command that can discard work, until the point that shows what it did.
        self.is_due = False
        # The latest point whose losses the user has been told of, or has dismissed.
        self.told = 0
        self.dismissed = 0
        # Numbers are never given out twice, even once their points are pruned.
        self.last_number = 0
        # Why the latest try made no point.
        self.skipped = ""

    def is_before_turn(self, prompted: float) -> bool:
        """Return whether the turn that began with a prompt at that time has had no point."""
        return not self.began or self.began < prompted

    def save(self, project: ProjectRoot) -> None:
        files.save(os.path.join(points_folder(project), _NOTE), compact(vars(self)).encode())


def load_note(project: ProjectRoot) -> TurnNote:
    note = TurnNote()
    fields = parse_object(files.read(os.path.join(points_folder(project), _NOTE)) or b"") or {}
    for name, default in vars(note).items():
        if type(fields.get(name)) is type(default):
            setattr(note, name, fields[name])
    return note
