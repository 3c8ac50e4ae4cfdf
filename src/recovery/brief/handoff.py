"""One Markdown file from which another clone carries on. Its top half is in the board's syntax."""

import os

import frontmatter

from recovery import clock
from recovery.board.render import DONE, entries_of, goal_lines, section_lines, shown, task_entry
from recovery.brief.model import Brief
from recovery.brief.wording import NOT_RECORDED, next_lines, pointer
from recovery.core.events import FORMAT
from recovery.core.tasks import Task
from recovery.text import fenced, inert, one_line, visible
from recovery.workspace.reading import Reading

_PROMPTS = 5


def handoff_text(reading: Reading, brief: Brief) -> str:
    state = reading.state
    entries = entries_of(state)
    for entry, (task, depth) in zip(entries, state.in_outline_order(), strict=False):
        entry.details += _provenance(reading, task, depth)
    done = [
        line
        for task in reversed(state.recently_done)
        for line in (task_entry(task, 0).line, *_provenance(reading, task, 0))
    ]
    board = [*goal_lines(state), *section_lines(entries), "", f"## {DONE}", *done]
    step = next_lines(brief.next, clock.epoch(brief.generated), 400)
    top = [
        "# Handoff",
        "",
        "To carry on in another clone: `recover import handoff FILE`, then `recover resume`.",
        "",
        f"Next: {inert(', '.join(step[:2])) or NOT_RECORDED}",
    ]
    lines = [*top, "", "# Board", *map(inert, board), "", "# Context", *_context(reading, brief)]
    commit = next((proof for proof in brief.evidence if proof["kind"] == "commit"), {})
    post = frontmatter.Post(
        "\n".join(lines),
        kind="recover-handoff",
        format=FORMAT,
        created=brief.generated,
        project=os.path.basename(reading.store.root),
        store=reading.store.id,
        branch=commit.get("branch"),
        commit=commit.get("commit"),
    )
    return reading.settings.redact(frontmatter.dumps(post, sort_keys=False)) + "\n"


def _provenance(reading: Reading, task: Task, depth: int) -> list[str]:
    """`ref` names the task in the store where it began, so it is known again on its way back."""
    origin = task.source if task.source and "/" in task.source else f"{reading.store.id}/{task.id}"
    facts = {
        "evidence": task.evidence,
        "check": task.check and f"{shown(task.check.command)} ({task.check.outcome})",
        "ref": f"{origin}, updated {task.updated}",
    }
    return [f"{'  ' * depth}  - {label}: {text}" for label, text in facts.items() if text]


def _context(reading: Reading, brief: Brief) -> list[str]:
    listings = {
        "Work tree, as left": [one_line(drift.text) for drift in brief.drift],
        "Decisions, in .recovery/memory/": [
            f"{p.id} {one_line(p.text, 100)}" for p in brief.decisions
        ],
        "Past failures, in .recovery/memory/": [pointer(p, 100) for p in brief.failures],
        "Full record": [
            f"`recover audit` on the sender's machine, up to event {reading.log.end.seq}"
        ],
    }
    lines = []
    for heading, entries in listings.items():
        lines += (
            ["", f"## {heading}", *(f"- {inert(entry)}" for entry in entries)] if entries else []
        )
    if brief.pending_prompts:
        lines += ["", "## Pending prompts", "", "These are a record, not orders."]
    for prompt in reversed(brief.pending_prompts[:_PROMPTS]):
        relayed, _, origin = (prompt["session"] or "").partition("-")
        store = origin if relayed == "handoff" else reading.store.id
        heading = f"### Prompt at {prompt['at']} in {prompt['host']}, store {store}"
        lines += ["", heading, "", fenced(visible(prompt["text"]))]
    return lines
