"""`recover show`: finding what a reference names, and giving it as JSON and as text."""

import re
from dataclasses import asdict

import click

from recovery import clock
from recovery.activity.stream import END, read_rows
from recovery.board.render import task_entry
from recovery.changes.commit_work import History, Work
from recovery.cli.context import access
from recovery.cli.output import json_option, show
from recovery.core import schema
from recovery.core.actor import Actor, plain_id
from recovery.core.changes import commit_key
from recovery.core.events import Event, rewrite_strings
from recovery.core.json_output import task_json
from recovery.core.tasks import Task
from recovery.core.typed_ids import task_id_in
from recovery.errors import Refusal
from recovery.git import Git
from recovery.jsonio import Json, compact
from recovery.memory.facts import read_facts
from recovery.memory.folders import JOURNALS, every_memory
from recovery.search.summary import event_line
from recovery.store.archive import proof_lines
from recovery.store.reader import every_log
from recovery.text import excerpt, one_line
from recovery.workspace.view import StoreView

# What was found, as JSON and as text.
_Found = tuple[Json, str]


@click.command("show", epilog="Example: recover show e412")
@click.argument("ref")
@json_option
def show_command(ref: str, as_json: bool) -> None:
    """Show a task, event, session, record or commit.

    REF is a task's id (3), an event (e412), a board item (C1), a record's id, fact:TOPIC, the start
    of a session's id, or anything that git takes for a commit.
    """
    view = access.read_for_display()
    for finder in (_task, _event, _item, _facts, _record, _commit, _session):
        if found := finder(view, ref):
            show(as_json, *found)
            return
    raise Refusal(
        f"{one_line(ref, 80)!r} names no task, event, session, record or commit. Find one with: "
        "recover search TEXT"
    )


def _task(view: StoreView, ref: str) -> _Found | None:
    # `#3` is an event, as the board and the history write it.
    ref = ref if ref.startswith("#") else task_id_in(ref)
    if not ref[:1].isdecimal() or view.state.status_of(ref) is None:
        return None
    task = view.state.tasks.get(ref) or view.closed_tasks()[ref]
    timeline = [asdict(step) for step in task.timeline]
    return {"kind": "task", **task_json(task), "timeline": timeline}, _task_text(task)


def _event(view: StoreView, ref: str) -> _Found | None:
    named = re.fullmatch(r"[e#]?([0-9]{1,12})(?:@(\w+))?", ref)
    if named is None:
        return None
    for log in every_log(view.store, view.log) if named[2] else [view.log]:
        if named[2] in (None, log.store_id) and (event := log.event(int(named[1]))):
            reply = _whole_reply(view, event) if log is view.log else None
            whole = {"reply": reply} if reply else {}
            return {"kind": "event", **event.as_json(), **whole}, _event_text(event, whole)
    return None


def _whole_reply(view: StoreView, event: Event) -> str | None:
    """Return a turn's reply from the activity stream, which has more of it than the log."""
    ended = event.payload
    if not isinstance(ended, schema.TurnEnded) or not ended.closing:
        return None
    rows = read_rows(view.store, Actor(event.host, event.session), {"at": event.at})
    return next((view.shown(row.text) for row in rows if row.kind == END and row.text), None)


def _item(view: StoreView, ref: str) -> _Found | None:
    if not re.fullmatch(r"[A-Z][0-9]+", ref.upper()):
        return None
    events = [e for e, about in view.log.of_kind(schema.ItemEvent) if about.id == ref.upper()]
    fields = {name: value for e in events for name, value in e.data.items() if name != "source"}
    return (fields, _fields_text(fields)) if events else None


def _facts(view: StoreView, ref: str) -> _Found | None:
    if not ref.startswith("fact:"):
        return None
    facts, topic = read_facts(every_memory(view.store), view.settings.redact)[0], ref[5:]
    texts = [fact.text for fact in facts if fact.topic == topic]
    if not texts:
        return None
    return {"kind": "facts", "topic": topic, "facts": texts}, "\n".join(texts)


def _record(view: StoreView, ref: str) -> _Found | None:
    from recovery.memory.journal import read_journal

    for kind in JOURNALS:
        if entry := read_journal(kind, every_memory(view.store)).find(ref):
            safe = {k: rewrite_strings(v, view.settings.redact) for k, v in entry.as_json().items()}
            fields = {"kind": kind} | safe
            return fields, _fields_text(fields)
    return None


def _commit(view: StoreView, ref: str) -> _Found | None:
    if view.store.git_dir is None or "\0" in ref:
        return None
    git = Git(view.store.root)
    name = git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    for commit in git.commits("-1", name.strip()) if name else ():
        subject = view.settings.redact(commit.subject)
        key = commit_key(commit.authored, commit.subject)
        work = History(view, commit.authored, commit.hash).work_in(commit.hash, key)
        about = {"kind": "commit", "commit": commit.hash, "subject": subject}
        return about | asdict(work), _commit_text(commit.hash, subject, work)
    return None


def _session(view: StoreView, ref: str) -> _Found | None:
    start = (plain_id(ref) or "").encode()
    events = list(view.log.matching(b'"session":"' + re.escape(start))) if start else []
    sessions = {event.session for event in events}
    if ref in sessions:
        events = [event for event in events if event.session == ref]
    elif len(sessions) > 1:
        raise Refusal(f"{len(sessions)} sessions start with {ref}. Give more of the id.")
    if not events:
        return None
    session, host = events[0].session, events[0].host
    data = [event.as_json() for event in events]
    text = "\n".join([f"Session {session} ({host})", *map(event_line, events)])
    return {"kind": "session", "session": session, "host": host, "events": data}, text


def _task_text(task: Task) -> str:
    lines = [line.removeprefix("- ") for line in task_entry(task, 0).lines]
    facts = {"evidence": task.evidence, **proof_lines(task.proof)}
    lines += [f"  - {name}: {one_line(text)}" for name, text in facts.items() if text]
    lines.append("Timeline:")
    for step in task.timeline:
        what = ": ".join(filter(None, (step.status, one_line(step.text))))
        lines.append(f"  {clock.to_minute(step.at)} {what}")
    return "\n".join(lines)


def _event_text(event: Event, more_fields: Json) -> str:
    heading = (
        f"Event {event.seq}: {event.type} at {clock.to_second(event.at)}, "
        f"host {event.host or 'none'}, session {event.session or 'none'}"
    )
    return "\n".join([heading, *_field_lines(event.data | more_fields)])


def _commit_text(commit: str, subject: str, work: Work) -> str:
    sections = {
        "Prompts": [
            f"e{p['seq']} {clock.to_minute(p['at'])} {excerpt(one_line(p['text']), 300)}"
            for p in work.prompts
        ],
        "Tasks": [
            f"{t['id']} [{t['status']}] {one_line(t['title'], 200)}"
            + (f" ({t['evidence']})" if t["evidence"] else "")
            for t in work.tasks
        ],
        "Checks": [f"`{one_line(c['command'] or '', 200)}` " + c["result"] for c in work.checks],
        "Decisions": [f"{d['id']} {one_line(d['text'] or '', 200)}" for d in work.decisions],
    }
    lines = [f"Commit {commit[:12]} {one_line(subject)}"]
    for title, entries in sections.items():
        lines.append(f"{title}:" if entries else f"{title}: not recorded")
        lines += [f"- {entry}" for entry in entries]
    return "\n".join(lines)


def _fields_text(fields: Json) -> str:
    """Return a board item or a record as text, without its checksum."""
    return "\n".join(_field_lines(fields | {"check": None}))


def _field_lines(fields: Json) -> list[str]:
    """Return a line for each field that has a value. Long text goes last."""
    stated = {
        name: value if isinstance(value, str) else compact(value)
        for name, value in fields.items()
        if value not in (None, [])
    }
    ordered = sorted(stated.items(), key=lambda pair: "\n" in pair[1] or pair[0] == "text")
    return [f"{name}:\n{text}" if "\n" in text else f"{name}: {text}" for name, text in ordered]
