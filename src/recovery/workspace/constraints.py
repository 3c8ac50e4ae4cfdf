"""The constraints that bind a work tree: its own, and those of others, even once removed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from recovery.core import rules
from recovery.core.actor import NOBODY
from recovery.core.fold import apply
from recovery.core.items import Item
from recovery.core.schema import ItemEvent
from recovery.core.state import State
from recovery.core.tasks import BY_AUTO
from recovery.errors import Refusal
from recovery.store import files
from recovery.store.layout import TAKEN_IN, Store, stores_beside, worktree_name
from recovery.store.reader import Log, find_end
from recovery.text import one_line
from recovery.workspace.view import StoreView, read_without_lock
from recovery.workspace.workspace import Workspace

# Joins a constraint's id to the name of the work tree that it was made in: `C1@main`.
AT = "@"


def binding_constraints(view: StoreView, others: list[StoreView] | None = None) -> list[Item]:
    """Return the store's own constraints, then the others' under ids such as `C1@main`."""
    found = view.state.items_of("constraint")
    known = {(item.text, *item.paths) for item in found}
    for other in views_beside(view) if others is None else others:
        for item in other.state.items_of("constraint"):
            if (item.text, *item.paths) not in known:
                known.add((item.text, *item.paths))
                found.append(
                    replace(
                        item,
                        id=f"{item.id}{AT}{view.settings.redact(worktree_name(other.store))}",
                        text=view.shown(item.text),
                        why=item.why and view.shown(item.why),
                        breached={},
                    )
                )
    return found


def views_beside(view: StoreView) -> Iterator[StoreView]:
    """Yield the other work trees' stores. No lock is taken, so the caller may hold its own."""
    for store in stores_beside(view.store):
        with suppress(Refusal, OSError):
            yield read_without_lock(store)


def take_in_constraints(workspace: Workspace, logs: list[str]) -> None:
    """Add each log's open constraints that the store lacks. A log that is refused has none."""
    for folder in logs:
        theirs = State()
        with suppress(Refusal, OSError):
            for event, _ in Log(folder, find_end(folder), workspace.store).of_kind(ItemEvent):
                apply(theirs, event)
        known = [(item.text, item.paths) for item in workspace.state.items_of("constraint")]
        for item in theirs.items_of("constraint"):
            if (item.text, item.paths) not in known:
                with workspace.acting_as(NOBODY, BY_AUTO), suppress(Refusal):
                    own = rules.add_item(
                        workspace, "constraint", item.text, item.paths, why=item.why, spec=item.spec
                    )
                    workspace.messages.append(
                        f"A removed worktree's constraint is now {own.id}: {one_line(own.text, 80)}"
                    )


def note_taken_in(store: Store, logs: list[str]) -> None:
    if store.mirror:  # This one may have been taken for removed while it was only moved.
        with suppress(OSError):
            files.remove(os.path.join(store.mirror, TAKEN_IN))
    for folder in logs:
        with suppress(OSError):  # A sandboxed shell cannot write there, and the next hook does.
            files.save(os.path.join(folder, TAKEN_IN), b"")
