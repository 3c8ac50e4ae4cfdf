"""The steps of a full transaction: loading the state, applying what is pending, committing."""

import math
import os

from recovery import clock
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.schema import PromptSent, TurnEnd
from recovery.core.state import State
from recovery.core.tasks import IN_PROGRESS
from recovery.decoding import rewrite_bytes
from recovery.errors import describe
from recovery.store import files, spool
from recovery.store.checkpoint import Checkpoint, load_checkpoint
from recovery.store.kept_files import keep_uncommitted_files
from recovery.store.layout import BACKLOG, BOARD, GITIGNORE, Store, removed_logs
from recovery.store.reader import find_end
from recovery.store.safe_event import redact_spooled
from recovery.store.segments import segment_numbers
from recovery.store.settings import load_settings
from recovery.store.state_cache import LoadedState, save_state
from recovery.store.views import Staging, Views, views_on_disk
from recovery.text import counted
from recovery.workspace.auto_tasks import complete_committed
from recovery.workspace.board_file import late_saves, read_board, replace_backlog, replace_board
from recovery.workspace.constraints import note_taken_in, take_in_constraints
from recovery.workspace.eraser import Erased
from recovery.workspace.ignored_files import start_watching
from recovery.workspace.reminder import guards, reminders, status_lines, task_at_prompt
from recovery.workspace.session_work import add_turn_end, record_observed_work
from recovery.workspace.shared_files import note_shared_files
from recovery.workspace.task_file_changes import apply_task_files
from recovery.workspace.transcript_events import record_transcript_events
from recovery.workspace.unticked import boxes_to_tick
from recovery.workspace.workspace import Workspace

_RACING_EDITS = 5
_MOST_REPLAYED = 40
# The rows that the hook of a turn's end adds have the time of that end.
_SAME_HOOK = 0.0005


class Transaction(Workspace):
    """Loads the state and keeps the board in step. `editor` is whom hand edits are put down to."""

    def __init__(self, store: Store, actor: Actor, editor: Actor) -> None:
        checkpoint = load_checkpoint(store) or Checkpoint()
        settings = load_settings(store, checkpoint)
        settings.refuse_if_unread()
        checkpoint.settings = settings.cached
        faults: list[str] = []
        self.restored_events, was_finished = 0, checkpoint.matches_both_copies(store)
        if not was_finished:
            from recovery.workspace.catch_up import catch_up

            faults, self.restored_events = catch_up(store, checkpoint, settings)
            settings = load_settings(store, checkpoint)  # A newer config may have come back.
            settings.refuse_if_unread()
            checkpoint.settings = settings.cached
        loaded = LoadedState(store, checkpoint.end)
        super().__init__(store, checkpoint, settings, loaded.state, actor)
        self.faults += faults
        if loaded.damaged_lines:
            self.faults.append(
                f"The log has {counted(loaded.damaged_lines, 'damaged line')}; "
                "the rest is in use. Run: recover verify"
            )
        self._editor = editor
        self._cached_seq = loaded.cached_seq
        self._rendered_rev = self.state.rev if was_finished and checkpoint.board else None
        self._board: bytes | None = None
        # What finishing a killed or requested `forget` erased.
        self.erased = Erased()

    def apply_pending(self) -> None:
        """Take in the hand edits and the spool, as a transaction of their own."""
        if files.read(self.store.path(".gitignore"), size=1000) != GITIGNORE:
            files.save(self.store.path(".gitignore"), GITIGNORE)
        self.faults += keep_uncommitted_files(self.store)
        waiting = spool.waiting(self.store)
        # Work goes to the turn that did it, so what followed a spooled prompt waits for that.
        record_observed_work(self, min((clock.epoch(e.at) for e in waiting), default=math.inf))
        self.apply_late_saves()
        self._board = read_board(self.store)
        if files.checksum(self._board) != self.checkpoint.board:
            self._apply_board_edit(self._board)
        apply_task_files(self, self._editor)
        for event in waiting:
            self._add_spooled(event)
        if waiting:
            record_observed_work(self)
        has_read_more = record_transcript_events(self)
        self._complete_committed_tasks()
        removed = removed_logs(self.store)
        take_in_constraints(self, removed)
        if waiting or has_read_more or self.writer.queue or self._rendered_rev != self.state.rev:
            self.writer.append()
            spool.discard(self.store, waiting)
            self.commit()
        note_taken_in(self.store, removed)

    def _complete_committed_tasks(self) -> None:
        """Look for them only when HEAD has moved, which its reflog shows without a call to git."""
        git_dir = self.store.git_dir
        moved = files.signature(os.path.join(git_dir, "logs", "HEAD")) if git_dir else None
        if moved != self.checkpoint.reflog and self.settings.has_auto_tasks:
            complete_committed(self, list(self.state.tasks.values()))
        self.checkpoint.reflog = moved

    def apply_late_saves(self, discard: bool = False) -> None:
        """Take in what editors wrote to a board that had just been replaced."""
        for content in late_saves(self.store, discard):
            self._apply_board_edit(content)
            self.writer.append()

    def commit(self) -> None:
        """Append what was recorded, then write the board, the state cache and the checkpoint."""
        for _ in range(_RACING_EDITS):
            self.writer.append()
            late = None if self._rendered_rev == self.state.rev else self._write_board()
            if late is None:
                break
            self._apply_board_edit(late)
            self._board = read_board(self.store)
            if self._board != late:
                self._apply_board_edit(self._board)
        else:
            # Editors keep saving. The next writer takes in whatever they leave.
            self.writer.append()
            self.checkpoint.board = None
        self.writer.copy(segment_numbers(self.store.log))
        # Replaying a few turns is quicker than saving the state after each.
        is_behind = self.checkpoint.end.seq - self._cached_seq > _MOST_REPLAYED
        if is_behind or self._cached_seq < max(1, self.state.rev):
            self._cached_seq = self.checkpoint.end.seq
            try:
                save_state(self.store, self.state, self.checkpoint.end)
            except OSError as error:
                self.faults.append(
                    f"The cache was not saved, so recover is slower. {describe(error)}"
                )
        for notice in boxes_to_tick(self.view(), self.just_closed.values()):
            self.notify(notice)
        self.checkpoint.reminders = reminders(self.state, self.settings)
        guarded, self.checkpoint.guards = len(self.checkpoint.guards), guards(self.state)
        if len(self.checkpoint.guards) > guarded:
            start_watching(self.view())
        note_shared_files(self.state, self.checkpoint)
        self.checkpoint.status_lines = status_lines(self.state, self.settings.redact_configured)
        active = self.state.with_status(IN_PROGRESS)
        self.checkpoint.has_recorded_task = any(not task.is_automatic for task in active)
        at_work = {key for task in active for key in task.sessions}
        self.checkpoint.at_work = [key for key in self.state.sessions if key in at_work]
        self.checkpoint.followed = self.state.followed_files()
        self.writer.commit()

    def replace_state(self, state: State) -> None:
        """Put a fresh replay in place of the cached state, and have the board rendered from it."""
        self.state, self._cached_seq, self._rendered_rev = state, -1, None

    def rewrite_views(self, keep_copies: bool) -> list[str]:
        """Write the history and archives again from the log, and return those that changed."""
        changed = []
        with Staging(self.store) as staging:
            views = Views()
            staging.add(views.entries(self.log.events()))
            for name in sorted(staging.names | views_on_disk(self.store).keys()):
                if not staging.is_in_place(name):
                    staging.publish(name, self.settings if keep_copies else None)
                    self.checkpoint.note_written(self.store, name)
                    changed.append(self.store.path(name))
        self.replace_state(views.state)
        return changed

    def log_was_rewritten(self) -> None:
        self.checkpoint.move_to(self.store, find_end(self.store.log))

    def _apply_board_edit(self, content: bytes | None) -> None:
        self._rendered_rev = None
        if not content:
            return
        from recovery.workspace.board_edit import apply_board_edit

        with self.acting_as(self._editor, "edit"):
            apply_board_edit(self, content)

    def _add_spooled(self, spooled: Event) -> None:
        event = redact_spooled(spooled, self.settings_for(spooled))
        task_id = task_at_prompt(self.state, Actor(event.host, event.session))
        if task_id and isinstance(sent := event.payload, PromptSent):
            sent.task = task_id
        if isinstance(event.payload, TurnEnd):
            record_observed_work(self, clock.epoch(event.at) + _SAME_HOOK)
            add_turn_end(self, event)
        else:
            self.add(event)

    def _write_board(self) -> bytes | None:
        """Write the board and the backlog. Return an edit that arrived meanwhile, if one did."""
        from recovery.board.render import render

        rendering = render(self.state)
        if kept := replace_backlog(self.store, self.checkpoint, self.settings, rendering.backlog):
            self.notify(
                f"{BACKLOG} is read-only, so its edits were not taken in; they are in {kept}. "
                f"Edit {BOARD} instead."
            )
        fresh = rendering.board.encode()
        # Agents' edit tools refuse a file that changed since they read it, so a new `rev` alone
        # is no reason to write.
        is_ours = files.checksum(self._board) == self.checkpoint.board
        is_same = (
            self._board is not None
            and self._board.partition(b"\n---\n")[2] == rendering.body.encode()
        )
        if self._board != fresh and not (is_ours and is_same):
            late = replace_board(self.store, self._board, fresh)
            if late is not None:
                return late
            old, self._board = self._board or b"", fresh
            # An old board that a secret was typed into is read once more, and not kept.
            has_secret = not is_ours and rewrite_bytes(old, self.redact) != old
            if has_secret and (saves := list(late_saves(self.store, discard=True))):
                return saves[-1]
        self.checkpoint.board, self._rendered_rev = files.checksum(self._board), self.state.rev
        return None
