"""Closing an item. A constraint is lifted in whichever work tree it was made."""

from recovery.core import rules
from recovery.core.typed_ids import item_id_in
from recovery.errors import Refusal
from recovery.operations.access import StoreAccess
from recovery.store.layout import stores_beside, worktree_name
from recovery.text import listed
from recovery.workspace.constraints import AT, binding_constraints


def close_item(access: StoreAccess, kind: str, typed: str, outcome: str) -> str:
    """Return the item's id, as a listing here gives it."""
    item_id, _, name = typed.partition(AT) if kind == "constraint" else (typed, "", "")
    if kind == "constraint" and not name:
        name = _worktree_that_has(access, item_id_in(item_id, "C"))
    store = access.store()
    if name:
        named = {worktree_name(one): one for one in (store, *stores_beside(store))}
        if name not in named:
            raise Refusal(f"No worktree {name} has a store. See the ids: recover constraint list")
        store = named[name]
    with access.write(store) as workspace:
        return rules.close_item(workspace, kind, item_id, outcome) + (name and AT + name)


def _worktree_that_has(access: StoreAccess, item_id: str) -> str:
    """Return the name of the other work tree with that constraint, if this one never had it."""
    if not stores_beside(access.store()):
        return ""
    view = access.read()
    if item_id in view.state.items or item_id in view.state.closed:
        return ""
    ids = [item.id for item in binding_constraints(view) if item.id.startswith(item_id + AT)]
    if len(ids) > 1:
        raise Refusal(f"{item_id} could be {listed(ids)}. Name one of those.")
    return "".join(ids).partition(AT)[2]
