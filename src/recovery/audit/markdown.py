"""A report as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from recovery import __version__, clock
from recovery.audit import words
from recovery.audit.model import Entry, Turn
from recovery.audit.page import (
    Page,
    Part,
    facts_of,
    history_of,
    label_of,
    observed_runs,
    remark_on,
    state_of,
)
from recovery.audit.summary import Section
from recovery.audit.work import Work
from recovery.text import fenced, one_line, visible

_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$]|(?<!\w)[@#]|(?<![^\W_])_|_(?![^\W_])")
_MAY_BE_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$@#_]")
_MOST_LINES = 40


def as_markdown(page: Page) -> Iterator[str]:
    yield f"# Audit of {as_text(page.title)}\n{as_text(f'{page.byline} · {page.period}')}\n"
    yield from (f"\n**Warning.** {as_text(alarm)}\n" for alarm in page.alarms)
    yield f"\n**{' '.join(page.headline)}**\n"
    for section in page.sections:
        yield from _section(section, "in the full report" if page.is_summary else "below")
    yield "\n" + "".join(f"{as_text(note)}\n" for note in (page.totals, *page.notes))
    if page.is_summary:
        return
    for person in page.people:
        if page.is_team:
            yield f"\n## {as_text(person.name)}\n\n{' '.join(person.headline)}\n"
        for part in person.parts:
            place = f" on {as_text(words.project_of(part.report))}" if page.is_team else ""
            yield from _part(part, place, "###" if page.is_team else "##")
    yield f"\nMade by recover {__version__}.\n"


def as_text(text: str) -> str:
    """Return one line that renders as the text itself."""
    line = one_line(text)
    return _SYNTAX.sub(r"\\\g<0>", line) if _MAY_BE_SYNTAX.search(line) else line


_as_frequent_text = lru_cache(maxsize=64)(as_text)


def _section(section: Section, where_the_rest_is: str) -> Iterator[str]:
    yield f"\n## {section.title}\n"
    for line in section.lines[:_MOST_LINES]:
        subject = as_text(" · ".join(filter(None, [line.whose, line.subject])))
        task = f" (task {as_text(line.task)})" if line.task else ""
        yield f"- **{subject}**{task}{': ' if line.text else ''}{as_text(line.text)}\n"
        opened = (f"Pull request: {address}" for address in line.pull_requests)
        yield from (f"  - {as_text(detail)}\n" for detail in (*line.details, *opened))
    if more := section.more + len(section.lines[_MOST_LINES:]):
        yield f"- And {more} more, {where_the_rest_is}.\n"


def _part(part: Part, place: str, level: str) -> Iterator[str]:
    yield f"\n{level} The work in detail{place}\n"
    for work in part.pieces:
        yield from _work(work, f"{level}#")
    yield f"\n{level} About the record{place}\n\n"
    yield from (f"- {as_text(f'{label}: {text}')}\n" for label, text in part.facts())
    if part.report.host_prompts:
        yield f"- Left out here: {part.notifications}\n"
    for title, entries in part.set_apart:
        yield f"\n{level}# {title}\n\n"
        yield from map(_entry, entries)


def _work(work: Work, level: str) -> Iterator[str]:
    kind = f"Task {work.task.id}: " if work.task else "Request: " if work.turns else ""
    yield f"\n{level} {as_text(kind + work.title)}\n\n**{state_of(work)}**\n\n"
    yield from (f"- {label}: {as_text(text)}\n" for label, text in facts_of(work))
    yield "\nHistory:\n\n"
    for entry, turn, shown_under in history_of(work):
        if entry is None:
            yield f"- {clock.to_minute(turn.at)} **Reply**\n{_outcome(turn)}" if turn else ""
        elif shown_under:
            start = as_text(one_line(entry.text[:1000], 200))
            where = f"in full under task {as_text(shown_under)}"
            yield f"- {clock.to_minute(entry.at)} **Request** ({where}): {start}\n"
        else:
            yield _entry(entry) + _outcome(turn) if turn else _entry(entry)


def _entry(entry: Entry) -> str:
    start = f"- {clock.to_minute(entry.at)} **{_as_frequent_text(label_of(entry))}**"
    remark = remark_on(entry)
    remark = f" ({_as_frequent_text(remark)})" if remark and "\n" not in remark else remark
    if entry.kind == "prompt":
        return f"{start}{remark}\n{_block(entry.text, '  ')}"
    text = f": {as_text(entry.text)}" if entry.text else ""
    if "\n" in remark:  # Such as a plan.
        return f"{start}{text}\n{_block(remark, '  ')}"
    return f"{start}{text}{remark}\n"


def _outcome(turn: Turn) -> str:
    said = ""
    if turn.closing and "\n" in turn.closing:
        said = f"  - The agent said:\n{_block(turn.closing, '    ')}"
    elif turn.closing:
        said = f"  - The agent said: {as_text(turn.closing)}\n"
    for run in observed_runs(turn) if turn.runs else ():
        failure = f" ({run.what_failed})" if run.what_failed else ""
        fact = f"{words.outcome_of(run)}, observed in the agent's shell: {run.name}{failure}"
        said += f"  - {as_text(fact)}\n"
    for fact in words.turn_facts(turn):
        said += f"  - {as_text(fact)}\n"
    return said


def _block(text: str, indent: str) -> str:
    """Return the text as a code block inside a list's item."""
    lines = fenced(visible(text)).replace("\n", f"\n{indent}")
    return f"\n{indent}{lines}\n\n" if text else ""
