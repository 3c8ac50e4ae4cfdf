"""Constraints, hypotheses, known issues, hacks and notes: one shape of command for all five."""

import click

from recovery.board.render import item_text
from recovery.cli.context import access
from recovery.cli.output import json_option, show
from recovery.core import rules
from recovery.core.items import KINDS
from recovery.core.json_output import item_json
from recovery.core.typed_ids import item_id_in
from recovery.errors import Refusal
from recovery.globs import expand
from recovery.operations.user_files import project_path
from recovery.store.layout import stores_beside, worktree_name
from recovery.text import listed
from recovery.workspace.constraints import AT, binding_constraints

_WHY = click.option("--why", metavar="TEXT", help="The reason.")
_SPEC = click.option("--spec", metavar="URI", help="path#anchor, or spec://module/DOC#anchor.")


def _item_group(
    kind: str, summary: str, example: str, closers: dict[str, str], path_help: str | None = None
) -> click.Group:
    """Return one kind's commands. `closers` maps each closing command to its outcome."""
    adding = f"Example: recover {kind} add {example}"
    group = click.Group(kind, help=summary, epilog=adding)

    @group.command(help=f"Add a {kind} to the board.".replace("a issue", "an issue"), epilog=adding)
    @click.argument("text")
    @json_option
    def add(text: str, as_json: bool, paths: tuple[str, ...] = (), **details: str | None) -> None:
        with access.write() as workspace:
            patterns = [
                project_path(workspace.store, path)
                for glob in paths
                for path in expand(glob)
                if path.strip()
            ]
            item = rules.add_item(workspace, kind, text, patterns, **details)
        show(as_json, item_json(item), f"Added {item.id} {item_text(item)}")

    if path_help:
        for option in (
            _WHY,
            click.option("--path", "paths", metavar="GLOB", multiple=True, help=path_help),
            _SPEC,
        ):
            option(add)

    @group.command(
        "list", help="List the open ones.", epilog=f"Example: recover {kind} list --json"
    )
    @json_option
    def list_items(as_json: bool) -> None:
        view = access.read_for_display()
        items = binding_constraints(view) if kind == "constraint" else view.state.items_of(kind)
        text = "\n".join(f"{item.id} {item_text(item)}" for item in items)
        show(
            as_json,
            [item_json(item) for item in items],
            text or f"No {KINDS[kind].heading.lower()}.",
        )

    for verb, outcome in closers.items():
        group.add_command(_closer(kind, verb, outcome))
    return group


def _closer(kind: str, verb: str, outcome: str) -> click.Command:
    @click.command(
        verb,
        help=f"Take it off the board as {outcome}.",
        epilog=f"Example: recover {kind} {verb} {KINDS[kind].letter}1",
    )
    @click.argument("item_id", metavar="ID")
    @json_option
    def close(item_id: str, as_json: bool) -> None:
        item_id = _close_item(kind, item_id, outcome)
        show(as_json, {"id": item_id, "outcome": outcome}, f"{item_id} is {outcome}.")

    return close


def _close_item(kind: str, typed: str, outcome: str) -> str:
    """Close it in whichever work tree it was made. Return its id, as a listing here gives it."""
    item_id, _, name = typed.partition(AT) if kind == "constraint" else (typed, "", "")
    if kind == "constraint" and not name:
        name = _worktree_that_has(item_id_in(item_id, "C"))
    store = access.store()
    if name:
        named = {worktree_name(one): one for one in (store, *stores_beside(store))}
        if name not in named:
            raise Refusal(f"No worktree {name} has a store. See the ids: recover constraint list")
        store = named[name]
    with access.write(store) as workspace:
        return rules.close_item(workspace, kind, item_id, outcome) + (name and AT + name)


def _worktree_that_has(item_id: str) -> str:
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


constraint = _item_group(
    "constraint",
    "Rules that every session must keep.",
    '"Do not touch src/hash.py" --why "the reconnect logic is fragile" --path src/hash.py',
    {"lift": "lifted"},
    "Deny agents' file tools this path. May be repeated.",
)
hypothesis = _item_group(
    "hypothesis",
    "What is believed but not confirmed.",
    '"The double charge comes from the webhook retry"',
    {"confirm": "confirmed", "refute": "refuted"},
)
issue = _item_group(
    "issue",
    "Known faults that are not tasks yet.",
    '"Totals round wrongly in JPY"',
    {"close": "closed"},
)
hack = _item_group(
    "hack",
    "Temporary changes that no spec should follow.",
    '"Fixed exchange rate for the demo" --path src/rates.py',
    {"clear": "cleared"},
    "A path that `recover specs` leaves out. May be repeated.",
)
note = _item_group(
    "note", "Free text on the board.", '"Staging is down until Monday"', {"clear": "cleared"}
)
