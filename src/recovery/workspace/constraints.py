"""The constraints that bind a work tree: its own, and those of the repository's others."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from recovery.core.items import Item
from recovery.errors import Refusal
from recovery.store.worktrees import stores_beside, worktree_name
from recovery.workspace.view import StoreView, read_without_lock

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
