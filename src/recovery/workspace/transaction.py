"""The one writer: lock, take in hand edits, check the rule, append, update the views, unlock."""

from collections.abc import Iterator
from contextlib import contextmanager

from recovery import clock
from recovery.board.render import Rendering, render
from recovery.core.actor import NOBODY, Actor
from recovery.core.events import Event
from recovery.core.fold import apply
from recovery.core.schema import Payload, PromptSent
from recovery.core.state import State
from recovery.core.tasks import Task
from recovery.errors import Busy, describe
from recovery.store import files, spool, writer
from recovery.store.archive import archive_entry, archive_header, archive_name
from recovery.store.checkpoint import Checkpoint, load_checkpoint
from recovery.store.layout import BACKLOG, BOARD, GITIGNORE, Store
from recovery.store.lock import COMMAND_WAIT, Lock
from recovery.store.mirror import copy_new_bytes
from recovery.store.reader import Log, find_end
from recovery.store.segments import segment_numbers
from recovery.store.settings import load_settings
from recovery.store.state_cache import LoadedState, save_state
from recovery.text import counted
from recovery.workspace.board_file import read_board, replace_backlog, replace_board
from recovery.workspace.reminder import guards, reminders
from recovery.workspace.view import StoreView, peek
from recovery.worktree import Worktree, fingerprint

_READER_WAIT = 2.0
_RACING_EDITS = 5


class Workspace:
    """Use `transaction`, which holds the lock. `editor` is whom hand edits are put down to."""

    def __init__(self, store: Store, actor: Actor, editor: Actor) -> None:
        self.store = store
        self.actor = actor
        self.editor = editor
        self.messages: list[str] = []
        self.faults: list[str] = []
        self.just_closed: dict[str, Task] = {}
        self.known_tree: str | None = None
        self._queue: list[tuple[Event, Task | None]] = []
        self._by: str | None = None

        self.checkpoint = load_checkpoint(store) or Checkpoint()
        self.settings = load_settings(store, self.checkpoint)
        self.checkpoint.settings = self.settings.cached
        was_finished = self.checkpoint.matches_log(store)
        if not was_finished:
            from recovery.workspace.catch_up import catch_up

            self.faults += catch_up(store, self.checkpoint, self.settings)
        loaded = LoadedState(store, self.checkpoint.end)
        self.state, self._cached_seq = loaded.state, loaded.cached_seq
        self._rendered_rev = self.state.rev if was_finished and self.checkpoint.board else None
        if loaded.damaged_lines:
            self.faults.append(
                f"The log has {counted(loaded.damaged_lines, 'damaged line')}; "
                "the rest is in use. Run: recover verify"
            )
        self._board: bytes | None = None

    @property
    def require_verified(self) -> bool:
        return self.settings.require_verified

    @property
    def log(self) -> Log:
        return Log(self.store.log, self.checkpoint.end, self.store)

    def view(self) -> StoreView:
        return StoreView(
            self.store, self.state, self.log, self.settings, self.faults + self.messages
        )

    def redact(self, text: str) -> str:
        return self.settings.redact(text)

    def tree(self) -> str | None:
        if (
            self.known_tree is None
            and (contents := Worktree(self.store.root).contents()) is not None
        ):
            self.known_tree = fingerprint(contents)
        return self.known_tree

    def record(self, payload: Payload) -> None:
        event = Event.of(payload, clock.stamp(), self.actor.host, self.actor.session)
        if self._by:
            event.payload.by = self._by
        self.add(writer.redact_event(event, self.settings))

    def add(self, event: Event) -> None:
        """Queues an event that is already redacted."""
        event.seq = self.checkpoint.end.seq + len(self._queue) + 1
        closed = apply(self.state, event)
        self._queue.append((event, closed))
        if closed:
            self.just_closed[closed.id] = closed

    def notify(self, message: str) -> None:
        """For the caller, and for the agent at the next event that can carry it."""
        self.messages.append(message)
        self.checkpoint.notify(message)

    def apply_pending(self) -> None:
        """Takes in what arrived since the last writer, as a transaction of its own."""
        if files.read(self.store.path(".gitignore"), size=1000) != GITIGNORE:
            files.save(self.store.path(".gitignore"), GITIGNORE)
        self._board = read_board(self.store)
        if files.checksum(self._board) != self.checkpoint.board:
            self._apply_board_edit(self._board)
        waiting = spool.waiting(self.store)
        for event in waiting:
            self._add_spooled(event)
        if waiting or self._rendered_rev != self.state.rev:
            self._append()
            spool.discard(self.store, waiting)
            self.commit()

    def commit(self) -> None:
        for _ in range(_RACING_EDITS):
            self._append()
            if (
                self._rendered_rev == self.state.rev
                or (late := self._write_board(render(self.state))) is None
            ):
                break
            self._apply_board_edit(late)
            self._board = read_board(self.store)
            if self._board != late:
                self._apply_board_edit(self._board)
        else:
            # Editors keep saving. The next writer takes in whatever they leave.
            self._append()
            self.checkpoint.board = None
        copy_new_bytes(self.store, segment_numbers(self.store.log))
        if self._cached_seq != self.checkpoint.end.seq:
            save_state(self.store, self.state, self.checkpoint.end)
            self._cached_seq = self.checkpoint.end.seq
        self.checkpoint.reminders, self.checkpoint.guards = (
            reminders(self.state),
            guards(self.state),
        )
        self.checkpoint.save(self.store)

    def replace_state(self, state: State) -> None:
        """Takes a fresh replay in place of the cached state, and renders the board from it."""
        self.state, self._cached_seq, self._rendered_rev = state, -1, None

    def log_was_rewritten(self) -> None:
        self.checkpoint.move_to(self.store, find_end(self.store.log))

    def _apply_board_edit(self, content: bytes | None) -> None:
        self._rendered_rev = None
        if not content:
            return
        from recovery.workspace.intake import apply_board_edit

        actor, self.actor, self._by = self.actor, self.editor, "edit"
        try:
            apply_board_edit(self, content)
        finally:
            self.actor, self._by = actor, None

    def _add_spooled(self, event: Event) -> None:
        if self.checkpoint.is_duplicate_delivery(
            writer.delivery_key(event), event.payload.via or "", clock.epoch(event.at)
        ):
            return
        if isinstance(sent := event.payload, PromptSent) and (
            task := self.state.current_task(Actor(event.host, event.session))
        ):
            sent.task = task.id
        self.add(event)

    def _append(self) -> None:
        queue, self._queue = self._queue, []
        if not queue:
            return
        writer.commit_events(self.store, self.checkpoint, [event for event, _ in queue])
        for event, closed in queue:
            day = event.at[:10]
            if closed:
                writer.append_view(
                    self.store,
                    self.checkpoint,
                    archive_name(day),
                    archive_header(day),
                    archive_entry(closed),
                )
            elif event.type == "prompt":
                writer.append_history(self.store, self.checkpoint, event)

    def _write_board(self, rendering: Rendering) -> bytes | None:
        """Returns an edit that arrived meanwhile, if one did."""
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
            self._board = fresh
        self.checkpoint.board, self._rendered_rev = files.checksum(self._board), self.state.rev
        return None


@contextmanager
def transaction(
    store: Store, actor: Actor = NOBODY, editor: Actor | None = None, wait: float = COMMAND_WAIT
) -> Iterator[Workspace]:
    """What the body records counts whole or, if it raises, not at all."""
    with Lock(store.path("lock"), wait):
        workspace = Workspace(store, actor, editor or actor)
        workspace.apply_pending()
        yield workspace
        workspace.commit()


def read(store: Store, actor: Actor = NOBODY) -> StoreView:
    """Takes in edits first if it can. A locked or read-only store can still be read."""
    try:
        with transaction(store, actor, wait=_READER_WAIT) as workspace:
            pass
    except (Busy, OSError) as error:
        view = peek(store)
        view.messages.append(f"Recent edits and spooled prompts may be missing. {describe(error)}")
        return view
    return workspace.view()
