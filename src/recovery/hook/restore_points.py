"""When a hook makes a restore point. A call that needs none reads one small file."""

from __future__ import annotations

from recovery.hook.context import HookContext
from recovery.restore.turn_note import load_note
from recovery.store.layout import ProjectRoot, find_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.restore.upkeep import PointKeeper


def point_before_tool(context: HookContext) -> None:
    """Make one before a turn's first write or command, and around any that can discard work."""
    given = context.input
    if not context.settings.restore_points or not (given.paths or given.command):
        return
    can_discard = given.removes_files
    if given.command:
        from recovery.restore.discarding import can_discard as command_can_discard

        can_discard = command_can_discard(given.command)
    turn = context.checkpoint.turns.get(context.actor.key) if context.checkpoint else None
    prompted = turn[0] if turn else 0
    for tree in _work_trees(context)[-1:]:
        note = load_note(tree)
        if can_discard or note.is_due or note.is_before_turn(prompted):
            _keeper(context, tree).before_tool(prompted, can_discard)


def point_at_turn_end(context: HookContext, has_changed_files: bool) -> None:
    for tree in _work_trees(context):
        if context.settings.restore_points:
            _keeper(context, tree).at_turn_end(has_changed_files)
        else:
            _keeper(context, tree).prune_only()


def _work_trees(context: HookContext) -> list[ProjectRoot]:
    """Return the store's work tree, then the agent's if that is another that has consent."""
    trees = {tree.root: tree for tree in (context.store, find_project(context.folder))}
    return [tree for tree in trees.values() if tree.has_consent()]


def _keeper(context: HookContext, tree: ProjectRoot) -> PointKeeper:
    from recovery.restore.upkeep import PointKeeper

    def tell(message: str) -> None:
        context.messages.append(
            message if tree.root == context.store.root else f"in {tree.root}, {message}"
        )

    return PointKeeper(tree, context.store, context.settings.redact, tell)
