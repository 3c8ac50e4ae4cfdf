"""Edits to the goal, and to the lines that are not tasks."""

from recovery.board.parse import ItemLine
from recovery.board.proposal import Proposal
from recovery.board.render import shown
from recovery.core import rules, schema
from recovery.core.items import KINDS, Item, split_statement
from recovery.core.tasks import CLOSED
from recovery.errors import Refusal


def apply_goal_and_items(proposal: Proposal) -> None:
    for name, (number, text) in proposal.edited.goal.items():
        with proposal.at(number):
            _apply_goal(proposal, name, text)
    for item in proposal.edited.items:
        with proposal.at(item.line):
            _apply_item(proposal, item)


def _apply_goal(proposal: Proposal, name: str, text: str) -> None:
    field = "goal" if name == "text" else name
    now = getattr(proposal.state, field)
    rendered = proposal.base.board.goal.get(name, (0, ""))[1] if proposal.base else ""
    if not text or shown(text) in (shown(rendered), shown(now)):
        return
    then = getattr(proposal.base.state, field) if proposal.base else None
    proposal.check_unchanged("The goal", then, now, 'recover goal "TEXT"')
    rules.set_goal(proposal.recorder, *((text, None) if name == "text" else (None, text)))


def _apply_item(proposal: Proposal, line: ItemLine) -> None:
    known = proposal.base.state if proposal.base else proposal.state
    item = known.items.get(line.id or "")
    if item is None:
        if line.id in known.closed and proposal.base is None:
            raise Refusal(
                f"{line.id} is {known.closed[line.id]}, so it was not brought back. "
                "If this line is new, write it without an id."
            )
        _add_item(proposal, line)
        return
    shown_items = proposal.base.board.items if proposal.base else []
    rendered = next((other for other in shown_items if other.id == item.id), None)
    wordings = (shown(item.statement), shown(rendered.text if rendered else None))
    is_reworded = shown(line.text) not in wordings
    if is_reworded and (
        line.kind != item.kind
        or (proposal.base and not rendered)
        or any(o.id == item.id and shown(o.text) in wordings for o in proposal.edited.items)
    ):
        _add_item(proposal, line)  # Its id is a guess, or just its first word.
        return
    _change_item(proposal, line, item, is_reworded, rendered)


def _change_item(
    proposal: Proposal, line: ItemLine, item: Item, is_reworded: bool, rendered: ItemLine | None
) -> None:
    paths = rendered.paths if rendered else item.paths
    if item.kind == "constraint":
        if is_reworded or line.status in CLOSED or line.why or line.paths not in ([], paths):
            raise Refusal(
                f"An edit cannot reword or remove constraint {item.id}. "
                f"That is the user's to approve: recover constraint lift {item.id}"
            )
    elif line.status in CLOSED and item.id in proposal.state.items:
        if item.kind == "hypothesis" and line.status != "DROPPED":
            raise Refusal(
                f"A tick does not say how {item.id} turned out. Use: "
                f"recover hypothesis confirm {item.id} (or refute)"
            )
        rules.close_item(proposal.recorder, item.kind, item.id, KINDS[item.kind].outcomes[-1])
    elif is_reworded:
        now = proposal.state.items.get(item.id)
        if now is None or shown(now.statement) != shown(line.text):
            command = f'recover {item.kind} add "TEXT"'
            proposal.check_unchanged(
                item.id, item.statement, now.statement if now else None, command
            )
            if line.text:
                proposal.recorder.record(schema.ItemEdited(id=item.id, text=line.text))


def _add_item(proposal: Proposal, line: ItemLine) -> None:
    # `H2` is the editor's guess at an id; `K8 upgrade` among the notes is text.
    is_guess = line.id is None or line.id[0] == KINDS[line.kind].letter
    text, why = (line.text if is_guess else f"{line.id} {line.text}"), line.why
    source = proposal.source(line.kind, text)
    if (
        source in proposal.state.sources
        or not text
        or (line.kind, shown(text)) in proposal.item_texts
    ):
        return
    if why is None:
        text, why = split_statement(line.kind, text)
    item = rules.add_item(
        proposal.recorder, line.kind, text, line.paths, why=why, spec=line.spec, source=source
    )
    proposal.item_texts.add((item.kind, shown(item.statement)))
