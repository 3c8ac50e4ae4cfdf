"""What `recover show REF` finds: data for --json, and text."""

import re
from dataclasses import asdict

from recovery import clock
from recovery.activity.stream import END, read_rows
from recovery.board.render import task_entry
from recovery.changes.commits import work_behind
from recovery.core import schema
from recovery.core.actor import Actor, plain_id
from recovery.core.events import Event, rewrite_strings
from recovery.core.public import task_json
from recovery.errors import Refusal
from recovery.git import Git
from recovery.jsonio import Json, compact
from recovery.memory.facts import read_facts
from recovery.memory.places import JOURNALS, every_memory
from recovery.search.summary import event_line
from recovery.store.archive import proof_lines
from recovery.store.reader import every_log
from recovery.text import excerpt, one_line
from recovery.workspace.view import StoreView

Found = tuple[Json, str] | None


def look_up(view: StoreView, ref: str) -> tuple[Json, str]:
    for finder in (_task, _event, _item, _facts, _record, _commit, _session):
        if found := finder(view, ref):
            return found
    raise Refusal(
        f"{one_line(ref, 80)!r} names no task, event, session, record or commit. Find one with: "
        "recover search TEXT"
    )


def _task(view: StoreView, ref: str) -> Found:
    if not ref[:1].isdecimal() or view.state.status_of(ref) is None:
        return None
    task = view.state.tasks.get(ref) or view.closed_tasks()[ref]
    lines = [line.removeprefix("- ") for line in task_entry(task, 0).lines]
    facts = {"evidence": task.evidence, **proof_lines(task.proof)}
    lines += [f"  - {name}: {one_line(text)}" for name, text in facts.items() if text]
    lines += [
        "Timeline:",
        *(
            f"  {clock.to_minute(s.at)} {': '.join(filter(None, (s.status, one_line(s.text))))}"
            for s in task.timeline
        ),
    ]
    return {
        "kind": "task",
        **task_json(task),
        "timeline": [asdict(step) for step in task.timeline],
    }, "\n".join(lines)


def _event(view: StoreView, ref: str) -> Found:
    named = re.fullmatch(r"[e#]?([0-9]{1,12})(?:@(\w+))?", ref)
    logs = every_log(view.store, view.log) if named and named[2] else [view.log]
    for log in logs if named else ():
        if named and named[2] in (None, log.store_id) and (event := log.event(int(named[1]))):
            heading = (
                f"Event {event.seq}: {event.type} at {clock.to_second(event.at)}, "
                f"host {event.host or 'none'}, session {event.session or 'none'}"
            )
            whole = _whole_reply(view, event) if log is view.log else {}
            lines = [heading, *_fields(event.data | whole)]
            return {"kind": "event", **event.as_json(), **whole}, "\n".join(lines)
    return None


def _whole_reply(view: StoreView, event: Event) -> Json:
    """Return a turn's reply from its activity stream, where that has more than the log."""
    ended = event.payload
    if not isinstance(ended, schema.TurnEnded) or not ended.closing:
        return {}
    rows = read_rows(view.store, Actor(event.host, event.session), {"at": event.at})
    return next(({"reply": row.text} for row in rows if row.kind == END and row.text), {})


def _item(view: StoreView, ref: str) -> Found:
    if not re.fullmatch(r"[A-Z][0-9]+", ref.upper()):
        return None
    events = [
        event for event, about in view.log.of_kind(schema.ItemEvent) if about.id == ref.upper()
    ]
    fields = {
        name: value for event in events for name, value in event.data.items() if name != "source"
    }
    return (fields, "\n".join(_fields(fields))) if events else None


def _facts(view: StoreView, ref: str) -> Found:
    if not ref.startswith("fact:"):
        return None
    facts = read_facts(every_memory(view.store), view.settings.redact)[0]
    texts = [fact.text for fact in facts if fact.topic == ref[5:]]
    return (
        ({"kind": "facts", "topic": ref[5:], "facts": texts}, "\n".join(texts)) if texts else None
    )


def _record(view: StoreView, ref: str) -> Found:
    from recovery.memory.journal import read_journal

    for kind in JOURNALS:
        if entry := read_journal(kind, every_memory(view.store)).find(ref):
            fields = {"kind": kind} | {
                k: rewrite_strings(v, view.settings.redact) for k, v in entry.as_json().items()
            }
            return fields, "\n".join(
                _fields({name: value for name, value in fields.items() if name != "check"})
            )
    return None


def _commit(view: StoreView, ref: str) -> Found:
    if view.store.git_dir is None or "\0" in ref:
        return None
    git = Git(view.store.root)
    name = git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    for commit in git.commits("-1", name.strip()) if name else ():
        work, subject = work_behind(view, commit), view.settings.redact(commit.subject)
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
            "Checks": [
                f"`{one_line(c['command'] or '', 200)}` "
                + (c.get("observed") or f"exited {c['exit_code']}")
                for c in work.checks
            ],
            "Decisions": [f"{d['id']} {one_line(d['text'] or '', 200)}" for d in work.decisions],
        }
        lines = [f"Commit {commit.hash[:12]} {one_line(subject)}"]
        for title, entries in sections.items():
            lines += (
                [f"{title}:", *(f"- {entry}" for entry in entries)]
                if entries
                else [f"{title}: not recorded"]
            )
        return {
            "kind": "commit",
            "commit": commit.hash,
            "subject": subject,
            **asdict(work),
        }, "\n".join(lines)
    return None


def _session(view: StoreView, ref: str) -> Found:
    start = (plain_id(ref) or "").encode()
    events = list(view.log.matching(b'"session":"' + re.escape(start))) if start else []
    sessions = {event.session for event in events}
    if ref in sessions:
        events = [event for event in events if event.session == ref]
    elif len(sessions) > 1:
        raise Refusal(f"{len(sessions)} sessions start with {ref}. Give more of the id.")
    if not events:
        return None
    about = {"kind": "session", "session": events[0].session, "host": events[0].host}
    lines = [f"Session {events[0].session} ({events[0].host})", *map(event_line, events)]
    return about | {"events": [event.as_json() for event in events]}, "\n".join(lines)


def _fields(fields: Json) -> list[str]:
    """Long text goes last, on lines of its own."""
    stated = {
        name: value if isinstance(value, str) else compact(value)
        for name, value in fields.items()
        if value not in (None, [])
    }
    ordered = sorted(stated.items(), key=lambda pair: "\n" in pair[1] or pair[0] == "text")
    return [f"{name}:\n{text}" if "\n" in text else f"{name}: {text}" for name, text in ordered]
