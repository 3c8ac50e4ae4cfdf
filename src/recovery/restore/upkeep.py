"""A hook's try at a point, which never fails the hook, and what the user is told of it."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from recovery.errors import OutOfTime, Refusal, describe
from recovery.restore import limits
from recovery.restore.discarded import loss_text, losses_after
from recovery.restore.make import make_point
from recovery.restore.objects import locked
from recovery.restore.points import AFTER_DISCARD, BEFORE_DISCARD, TURN_END, TURN_START, Point
from recovery.restore.prune import prune
from recovery.restore.turn_note import TurnNote, load_note, points_home
from recovery.store import files
from recovery.store.faults import log_fault
from recovery.store.layout import ProjectRoot, Store

_FIRST_POINT = (
    "uncommitted files are now copied to restore points in git's folder, not redacted, for "
    f"{limits.KEPT_DAYS} days. See: recover restore --list. To stop that: restore_points = false "
    "in .recovery/config.toml."
)
# After this much new content, the limits are checked without waiting for the turn's end.
_MUCH = 1_000_000


@dataclass
class PointKeeper:
    """Makes one work tree's points. `store` logs the faults, and `tell` speaks to the user."""

    tree: ProjectRoot
    store: Store
    redact: Callable[[str], str]
    tell: Callable[[str], None]

    def before_tool(self, session: str, prompted: float, can_discard: bool) -> None:
        self._with_note(lambda note: self._before_tool(note, session, prompted, can_discard))

    def at_turn_end(self, has_changed_files: bool) -> None:
        self._with_note(lambda note: self._at_turn_end(note, has_changed_files))

    def prune_only(self) -> None:
        """Let old points expire although no new ones are made."""
        if os.path.isdir(points_home(self.tree)):
            self._with_note(lambda _: prune(self.tree, time.time()))

    def _before_tool(
        self, note: TurnNote, session: str, prompted: float, can_discard: bool
    ) -> None:
        is_first = note.is_before_turn(prompted)
        if not (is_first or can_discard or note.is_due):
            return  # A hook beside this one has just made it.
        if is_first:
            note.began, note.session, note.start = time.time(), session, 0
        note.is_due = can_discard
        reason = BEFORE_DISCARD if can_discard else TURN_START if is_first else AFTER_DISCARD
        point = self._make(note, reason)
        note.start = note.start or (point.number if point else 0)
        if point and sum(copy.size for copy in point.copies.values()) > _MUCH:
            prune(self.tree, time.time())

    def _at_turn_end(self, note: TurnNote, has_changed_files: bool) -> None:
        # Where no hook came before the tools, the last point is the best start there is.
        note.start = note.start or (note.last_number if has_changed_files else 0)
        try:
            self._make(note, TURN_END)
        finally:
            note.began, note.start, note.is_due = 0.0, 0, False
        if lost := losses_after(self.tree, note.told, time.time(), limits.HOOK_SECONDS):
            self.tell(loss_text(lost))
        note.told = note.last_number
        prune(self.tree, time.time())

    def _make(self, note: TurnNote, reason: str) -> Point | None:
        point = make_point(self.tree, note, reason, limits.HOOK_SECONDS)
        note.skipped, marker = "", os.path.join(points_home(self.tree), "announced")
        if point and point.copies and not os.path.lexists(marker):
            files.append(marker, b"")
            self.tell(_FIRST_POINT)
        return point

    def _with_note(self, act: Callable[[TurnNote], None]) -> None:
        """Act under the lock, and save the note. A failure is kept for `doctor`, and no more."""
        try:
            with locked(self.tree, limits.HOOK_SECONDS):
                note = load_note(self.tree)
                try:
                    act(note)
                except (Refusal, OSError) as error:
                    note.skipped = self.redact(describe(error))
                    raise
                finally:
                    note.save(self.tree)
        except OutOfTime:
            raise
        except (Refusal, OSError) as error:
            with suppress(OSError):
                message = self.redact(f"A restore point was skipped. {describe(error)}")
                log_fault(self.store, "restore point", message)
