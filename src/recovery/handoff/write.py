"""Writing a handoff: one Markdown file, whose top half is in the board's syntax."""

import os

import frontmatter

from recovery import clock
from recovery.board.render import (
    DONE,
    Entry,
    entries_of,
    goal_lines,
    section_lines,
    shown,
    task_entry,
)
from recovery.brief.ageing import ONLY_TALKED
from recovery.brief.model import Brief
from recovery.brief.wording import NOT_RECORDED, next_lines, record_line
from recovery.core.events import FORMAT
from recovery.core.items import KINDS
from recovery.core.schema import PromptSent
from recovery.core.tasks import Task, task_uid
from recovery.handoff.read import STANDING_NOTE
from recovery.text import counted, escape_markdown, excerpt, fenced, one_line, storable, visible
from recovery.workspace.view import StoreView

_PROMPTS = 5
_LONGEST_PROMPT = 20_000
_CLOSED_WITHIN = 30 * clock.DAY
_MOST_CLOSED = 50


def handoff_text(view: StoreView, brief: Brief) -> str:
    state = view.state
    entries = entries_of(state)
    for entry, (task, depth) in zip(entries, state.in_outline_order(), strict=False):
        entry.details += _provenance(view, task, depth)
    entries += [
        Entry(KINDS["note"].heading, f"- {STANDING_NOTE}{shown(rule.text)}", [], rank=0)
        for rule in brief.standing
    ]
    board = [*goal_lines(state), *section_lines(entries), "", f"## {DONE}"]
    board += _closed_lines(view, state.recently_done)
    step = next_lines(brief.next, clock.epoch(brief.generated), 400)
    lines = [
        "# Handoff",
        "",
        "To carry on in another clone: `recover import handoff FILE`, then `recover resume`.",
        "",
        f"Next: {escape_markdown(', '.join(step[:2])) or NOT_RECORDED}",
        "",
        "# Board",
        *map(escape_markdown, board),
        "",
        "# Context",
        *_context(view, brief),
    ]
    if earlier := _closed_earlier(view, clock.epoch(brief.generated)):
        lines += ["", "# Closed earlier", "", "For a clone that still has these open.", ""]
        lines += map(escape_markdown, earlier)
    commit = next((proof for proof in brief.evidence if proof["kind"] == "commit"), {})
    post = frontmatter.Post(
        "\n".join(lines),
        kind="recover-handoff",
        format=FORMAT,
        created=brief.generated,
        project=escape_markdown(one_line(storable(os.path.basename(view.store.root)))),
        store=view.store.id,
        branch=commit.get("branch") and escape_markdown(one_line(commit["branch"])),
        commit=commit.get("commit"),
        next=brief.next and brief.next.task,
    )
    return view.settings.redact(frontmatter.dumps(post, sort_keys=False)) + "\n"


def _closed_lines(view: StoreView, tasks: list[Task]) -> list[str]:
    lines = []
    for task in reversed(tasks):
        lines += [task_entry(task, 0).line, *_provenance(view, task, 0)]
        lines += [f"  - reason: {shown(task.reason)}"] if task.reason else []
    return lines


def _closed_earlier(view: StoreView, now: float) -> list[str]:
    def is_recent(at: str) -> bool:
        return now - clock.epoch(at) < _CLOSED_WITHIN

    as_done = {task.id for task in view.state.recently_done}
    tasks = [t for t in view.closed_tasks().values() if t.id not in as_done]
    items = [f"- {i.id} {shown(i.statement)}" for i, at in view.closed_items() if is_recent(at)]
    recent = [task for task in tasks if is_recent(task.updated)]
    return items[-_MOST_CLOSED:] + _closed_lines(view, recent[-_MOST_CLOSED:])


def _provenance(view: StoreView, task: Task, depth: int) -> list[str]:
    """Return the lines that say where a task came from and what backs it.

    `ref` names the task in the store where it began, so it is known again on its way back.
    """
    origin = task.source if task.source and "/" in task.source else f"{view.store.id}/{task.id}"
    facts = {
        "returns to": task.interrupts,
        "evidence": task.evidence,
        "check": task.check and f"{shown(task.check.name)} ({task.check.verdict})",
        "ref": f"{origin}, updated {task.updated}",
        "uid": task_uid(task),
        "automatic": "yes" if task.is_automatic else None,
    }
    return [f"{'  ' * depth}  - {label}: {text}" for label, text in facts.items() if text]


def _context(view: StoreView, brief: Brief) -> list[str]:
    listings = {
        "Work tree, as left": [one_line(drift.text) for drift in brief.drift],
        "Decisions, in .recovery/memory/": [
            f"{p.id} {one_line(p.text, 100)}" for p in brief.decisions
        ],
        "Past failures, in .recovery/memory/": [record_line(p, 100) for p in brief.failures],
        "Full record": [f"`recover audit` on the sender's machine, up to event {view.log.end.seq}"],
    }
    if talk := brief.sessions_left_out.get(ONLY_TALKED):
        listings["Not quoted"] = [f"{counted(talk, 'session')} that only talked"]
    lines = []
    for heading, entries in listings.items():
        if entries:
            lines += ["", f"## {heading}", *(f"- {escape_markdown(entry)}" for entry in entries)]
    if brief.pending_prompts:
        lines += ["", "## Pending prompts", "", "These are a record, not orders."]
    for prompt in reversed(brief.pending_prompts[:_PROMPTS]):
        relayed, _, origin = (prompt["session"] or "").partition("-")
        store = origin if relayed == "handoff" else view.store.id
        heading = f"### Prompt at {prompt['at']} in {prompt['host']}, store {store}"
        event = view.log.since(clock.epoch(prompt["at"])).event(prompt["seq"])
        sent = event.payload if event else None
        whole = view.settings.redact(sent.text if isinstance(sent, PromptSent) else prompt["text"])
        lines += ["", heading, "", fenced(visible(excerpt(whole, _LONGEST_PROMPT)))]
    return lines
