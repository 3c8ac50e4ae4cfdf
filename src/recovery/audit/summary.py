"""What a lead reads first, as plain text: a headline, and sections with a line for each task."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from math import ceil

from recovery import clock
from recovery.audit import words
from recovery.audit.deliveries import open_failures
from recovery.audit.model import Blocker, Completion, Constraint, Entry, Report, TaskReport, Turn
from recovery.audit.words import ENDINGS, sentence
from recovery.audit.work import (
    GIST,
    LastExchange,
    Work,
    start_of_recent,
    title_of,
    title_of_last,
    typed_in,
)
from recovery.core.checks import STALE, VERIFIED, Run, covers, kind_of, standing
from recovery.core.observed import CI, COMMIT, FAILED, PASSED, PUSH, TEST, pull_request_number
from recovery.core.replies import gist
from recovery.core.tasks import (
    BLOCKED,
    CLOSED,
    COMPLETED,
    DROPPED,
    IN_PROGRESS,
    LEFT_UNDONE,
    PLANNING,
)
from recovery.core.turns import Delivery
from recovery.sentences import both_ends_of
from recovery.text import counted, listed, one_line

# Each section's name in JSON and CSV, and its title.
TITLES = {
    "blocked": "Stuck",
    "held_up": "Stuck on a commit, a push or CI",
    "constraints": "Rules broken",
    "questions": "Asked by the agent, with no answer yet",
    "finished": "Done and tested",
    "claimed": "Done, but unproven",
    "unfinished": "Not finished",
    "latest": "Where the session stands",
    "without_task": "Conversations and other work",
    "planned": "Planned, not started",
    "dropped": "Dropped",
    "constraints_kept": "Other rules set for the agent",
}
_BY_STATUS = {
    BLOCKED: "blocked",
    IN_PROGRESS: "unfinished",
    PLANNING: "planned",
    DROPPED: "dropped",
}
_TITLE, _QUOTE, _REQUEST = 100, 340, 480
# How many of a session's last runs are looked at for one that was wider.
_COMPARED_RUNS = 60
_UNSEEN = " Subagents or scripts may have made edits that were not seen."
_SINCE = {
    COMMIT: "No commit was seen since.",
    PUSH: "No push of those commits was seen since.",
    CI: "No push or later result was seen since.",
}
_DOCUMENTS = (".md", ".mdx", ".rst", ".adoc")
# A section with fewer lines than this is shown whole.
FEW = 5
# A screen's rows for the lines themselves, and its width.
_ROWS, _COLUMNS = 30, 120
# The characters that Markdown adds to a line, with a few escapes.
_MARKUP = 20


@dataclass
class Line:
    """`details` are shown where there is room. Lines with a lower `rank` come first."""

    subject: str
    text: str
    details: list[str] = field(default_factory=list)
    whose: str | None = None
    task: str | None = None
    pull_requests: list[str] = field(default_factory=list)
    anchor: str | None = None
    rank: tuple[float, ...] = ()
    is_failing: bool = False
    # True also where the code has changed since.
    has_open_failure: bool = False
    last_active: float = 0


@dataclass
class Section:
    """`more` is how many lines were left out."""

    name: str
    title: str
    lines: list[Line]
    more: int = 0


def lines_of(report: Report, pieces: list[Work]) -> Iterator[tuple[str, Line]]:
    """Yield a report's lines, each with the name of its section."""
    for work in pieces:
        if work.task is None and work.turns:
            yield from _outside_tasks(work)
        elif name := section_of(work):
            yield name, _line(work, work.title, standing_of(work))
    for failure in open_failures(report, start_of_recent(report)):
        holders = (one for one in pieces if any(turn is failure.turn for turn in one.turns))
        if holder := next(holders, None):
            yield "held_up", _held_up(failure.delivery, failure.turn, holder)
    yield from (("questions", line) for line in _questions(report, pieces))
    for item in report.overview.constraints:
        subject = one_line(item.text, _TITLE) or f"Rule {item.id}, whose words are not here"
        line = Line(subject, _breaches(item, pieces), rank=(bool(item.lifted),))
        yield "constraints" if item.breaches else "constraints_kept", line


def unquoted_line(work: Work) -> Iterator[tuple[str, Line]]:
    """Yield a line with none of its words, if a session that only talked has a request open."""
    if work.last and section_of_last(work) == "unfinished":
        ending = ENDINGS[work.last.turn.ended]
        yield "unfinished", Line("A request that has changed no file", ending, rank=(2,))


def sections_of(lines: list[tuple[str, Line]]) -> list[Section]:
    sections = {name: Section(name, title, []) for name, title in TITLES.items()}
    for name, line in sorted(lines, key=lambda pair: pair[1].rank):
        sections[name].lines.append(line)
    for done in (sections["finished"], sections["claimed"]):
        if len(done.lines) < FEW:  # Later work often corrects earlier work.
            done.lines.sort(key=lambda line: line.last_active)
    return [section for section in sections.values() if section.lines]


def section_of(work: Work) -> str | None:
    """Return the name of a task's section; None if it counts in none."""
    if work.task is None or work.counts_under:
        return None
    if work.done:
        return "finished" if work.done.evidence == VERIFIED else "claimed"
    if work.task.automatic and work.task.status == PLANNING:  # An agent has taken it up.
        return "unfinished"
    return _BY_STATUS.get(work.task.status)


def section_of_last(work: Work) -> str | None:
    """Return the section that tells where a session with no open task stands, if one does."""
    last = work.last
    if last is None or work.task or last.turn.ended == "unknown":
        return None
    if last.is_open and (last.requests or work.taken_over):
        return "unfinished"
    has_news = last.replied or last.reported or last.turn.seq in last.turn.requests
    return "latest" if has_news and not work.is_all_of_its_session else None


def headline(sections: list[Section]) -> list[str]:
    """Return a sentence on what is done, then those on what is not."""
    count = Counter({section.name: len(section.lines) for section in sections})
    said = [_done_in_words(count)]
    if number := count["unfinished"]:
        said.append(f"{counted(number, 'task')} {_is(number)} not finished.")
    if troubles := _troubles(sections):
        said += troubles
    elif count["latest"] or count["unfinished"]:
        said.append("Nothing is known to be stuck.")
    else:
        said.append("Nothing is stuck.")
    failures = [line for section in sections for line in section.lines if line.has_open_failure]
    if failures and not any(line.is_failing for line in failures):
        said.append("A check failed on earlier code, and was not seen to pass since.")
    if number := count["questions"]:
        said.append(f"The agent waits for an answer to {counted(number, 'question')}.")
    if number := count["constraints"]:
        verb = "was" if number == 1 else "were"
        said.append(f"{counted(number, 'rule')} set for the agent {verb} broken.")
    elif count["constraints_kept"]:
        said.append("No rule set for the agent was seen to be broken.")
    return said


def _troubles(sections: list[Section]) -> list[str]:
    """Return a sentence for each kind of thing that stops work now."""
    lines = {section.name: section.lines for section in sections}
    said = []
    if number := len(lines.get("blocked", ())):
        said.append(f"{counted(number, 'task')} {_is(number)} stuck.")
    said += dict.fromkeys(f"{line.subject}." for line in lines.get("held_up", ()))
    if failing := sum(line.is_failing for section in sections for line in section.lines):
        said.append(
            "A check is failing." if failing == 1 else f"Checks fail in {failing:,} places."
        )
    return said


def standing_of(work: Work) -> str:
    """Return how a piece of work stands: what proves it, what it waits for, or how far it got."""
    task = work.task
    if work.counts_under:
        return f"It was handed over, and counts under {work.counts_under}."
    if work.done:
        return f"{_undone(work)} {_evidence(work, work.done)}".lstrip()
    if task and task.status == DROPPED:
        reasons = [entry.text for entry in work.entries if entry.status == DROPPED and entry.text]
        return sentence(_capitalized([*reasons, "No reason was recorded"][0]))
    waits = [_waiting(work, blocker) for blocker in work.blockers if blocker.until is None]
    untested = "No test run was seen." if work.files else ""
    if task and task.automatic and task.status == PLANNING:
        untested = "It is planned, and no edit was seen yet."
    return " ".join(waits) or words.checks_in_words(work.runs, work.session_runs) or untested


def result_of(work: Work) -> str:
    """Return the result that was recorded, or else the agent's last words on it."""
    if work.done and work.done.result:
        return f"Result: {gist(work.done.result, GIST)}"
    said = "said at the time" if work.done else "last said"
    return f"The agent {said}: “{work.last_words}”" if work.last_words else ""


def one_screen(sections: list[Section], notes: list[str]) -> list[Section]:
    """Return what fits beside the notes.

    The sections take turns, blockers three at a time; details come last.
    """
    fitted = [replace(section, lines=[], more=len(section.lines)) for section in sections]
    room = _ROWS - sum(map(_rows_for, notes)) - 2 * max(0, len(sections) - 4)
    for round_number in range(_ROWS):
        for whole, part in zip(sections, fitted, strict=True):
            for line in whole.lines[len(part.lines) :][: 3 if whole.name == "blocked" else 1]:
                text = f"{line.whose or ''}{line.subject} (task {line.task}){line.text}"
                rows = _rows_for(text) + len(line.pull_requests)
                if rows > room and round_number:
                    break
                part.lines.append(replace(line, details=[]))
                part.more, room = part.more - 1, room - rows
    for depth in range(_ROWS):
        for whole, part in zip(sections, fitted, strict=True):
            for line, shown in zip(whole.lines, part.lines, strict=False):
                for detail in line.details[depth : depth + 1]:
                    if _rows_for(detail) <= room:
                        shown.details.append(detail)
                        room -= _rows_for(detail)
    return fitted


def _line(work: Work, subject: str, text: str) -> Line:
    """Return a line for the work. What waits longest or fails comes first, then the largest."""
    task, waits = work.task, [blocker for blocker in work.blockers if blocker.until is None]
    line = Line(one_line(subject, _TITLE), text.rstrip(), anchor=work.anchor)
    if task:
        line.task = f"{task.id} in {task.worktree}" if task.worktree else task.id
    waited = sum(blocker.seconds for blocker in waits)
    line.is_failing, line.has_open_failure = work.is_failing, work.has_open_failure
    line.last_active = work.last_active
    line.rank = (-waited, not line.has_open_failure, -len(work.files), -line.last_active)
    checks = words.checks_in_words(work.runs, work.session_runs) if waits else ""
    asked, said, background = "", [result_of(work)], []
    if work.last and not (task and task.status in CLOSED):
        asked, said = _request("Latest request", work.last.requests, subject), _said(work.last)
        background = _background(work.last)
    elif task and task.status not in CLOSED:
        # A turn that only talked while the task was open may have been about anything.
        prompts = filter(None, (work.prompt_of(turn) for turn in work.turns if turn.has_work))
        asked = _request("Request", list(islice(prompts, 1)), subject)
    elif [turn.ended for turn in work.turns[-2:]] == ["joined", "answered"]:
        # The closing words may be about what was typed in mid-turn.
        asked = _request(
            "Also asked", list(filter(None, [work.prompt_of(work.turns[-1])])), subject
        )
    details = [checks, asked, *said, _todos(task), _made(work), *background, _last_request(work)]
    line.details = list(filter(None, details))
    line.pull_requests = list(filter(pull_request_number, work.pull_requests))
    return line


def _outside_tasks(work: Work) -> Iterator[tuple[str, Line]]:
    """Yield a line for where the session stands, and one for anything but talk between tasks."""
    last, name = work.last, section_of_last(work)
    if last and name:
        yield name, _where_it_stands(work, last)
        if len(work.turns) == 1:
            return
        work = replace(work, last=None)
    is_imported = all(turn.ended == "unknown" for turn in work.turns)
    if any((work.files, work.commits, work.pull_requests, work.has_open_failure)):
        yield "without_task", _line(work, work.title, standing_of(work))
    elif work.is_all_of_its_session and not (is_imported or name):
        yield "without_task", _line(work, work.title, standing_of(work) or "No edit was seen.")


def _where_it_stands(work: Work, last: LastExchange) -> Line:
    subject = title_of_last(last.requests or list(filter(None, [work.taken_over]))) or work.title
    ending = ENDINGS.get(last.turn.ended, "")
    if len(work.turns) == 1:
        line = _line(work, subject, f"{ending} {standing_of(work)}".lstrip())
    else:
        text = f"{ending} {words.checks_in_words(last.turn.runs)}".strip()
        details = [_request("Latest request", last.requests, subject), *_said(last)]
        details += _background(last)
        line = Line(subject, text, list(filter(None, details)), anchor=work.anchor)
    seen = ""
    if last.is_open and not last.turn.files:
        seen = f" No edit was seen.{_UNSEEN if work.may_lack_work else ''}"
    line.details.append(f"Last active on {words.moment(last.turn.ended_at or last.turn.at)}.{seen}")
    line.rank = (1, -clock.epoch(last.turn.at))
    return line


def _said(last: LastExchange) -> list[str]:
    """Return the agent's last words on the request, and a subagent's."""
    said = []
    reply = last.replied.closing if last.replied and last.has_reply else None
    if own := last.turn.said or reply:
        said.append(f"The agent last said: “{gist(own, _QUOTE)}”")
    if last.reported:
        # A long report comes to its verdict under its last heading.
        ending = re.split(r"(?m)^#{1,4} .*", last.reported)[-1].strip() or last.reported
        said.append(f"A subagent reported: “{gist(ending, GIST)}”")
    return said


def _background(last: LastExchange) -> list[str]:
    """Return what led up to a request that says little alone, or that has no words on it yet."""
    stands_alone = any(title_of(entry.text) for entry in last.requests)
    if stands_alone and (last.has_reply or last.turn.said):
        return []
    told = []
    quotes = (both_ends_of(typed_in([entry]), GIST) for entry in last.earlier_requests)
    if quoted := ", then ".join(f"“{quote}”" for quote in quotes if quote):
        told.append(f"Asked earlier: {quoted}")
    if last.replied and not last.has_reply:
        told.append(f"The agent said earlier: “{gist(last.replied.closing or '', _QUOTE)}”")
    return told


def _held_up(delivery: Delivery, turn: Turn, work: Work) -> Line:
    reason = words.reason_of(delivery)
    unsettled = _SINCE.get(delivery.step, "")
    # The words of a session's last turn stand on its own line.
    said = None if turn.is_last else turn.closing or turn.said
    details = [f"The agent then said: “{gist(said, _QUOTE)}”"] if said else []
    during = f"during “{one_line(work.title, _TITLE)}”"
    details.append(f"That was on {words.moment(delivery.at)}, {during}. {unsettled}")
    text = sentence(reason, 240) if reason else "The output that was seen gives no reason."
    if delivery.number:
        text = f"On pull request {delivery.number}: {text}"
    rank = (clock.epoch(delivery.at),)
    return Line(words.delivery_in_words(delivery), text, details, anchor=work.anchor, rank=rank)


def _undone(work: Work) -> str:
    undone = list(dict.fromkeys(work.task.undone)) if work.task else []
    if not undone:
        return ""
    names = listed([path.rpartition("/")[2] for path in undone], 2)
    is_all = len(undone) == len(work.files) and not work.commits
    return f"Later work undid or stashed its {'changes' if is_all else f'last changes to {names}'}."


def _request(label: str, prompts: list[Entry], subject: str) -> str:
    """Return the prompts in the user's own words, unless the line's subject says it all."""
    typed = both_ends_of(typed_in(prompts), _REQUEST)
    is_repeat = typed.casefold().rstrip(".!?") in subject.casefold()
    return "" if is_repeat else f"{label}: “{typed}”"


def _questions(report: Report, pieces: list[Work]) -> Iterator[Line]:
    """Yield the questions that a session's last reply ends on, and that no blocker repeats."""
    recent = start_of_recent(report)
    seen = {(c.worktree, c.seq) for c in report.turn_context if c.followed_at}
    for work in (work for work in pieces if work.task is None or _may_await_answer(work.task)):
        for turn in (turn for turn in work.turns if turn.question):
            if clock.epoch(turn.at) > recent and (turn.worktree, turn.seq) not in seen:
                seen.add((turn.worktree, turn.seq))
                yield _question(work, turn)


def _question(work: Work, turn: Turn) -> Line:
    asked = f"“{one_line(gist(turn.question or '', 2 * GIST))}”"
    text = f"Put to {words.person_of(work.report)} on {words.moment(turn.at)}."
    about = [f"About: {one_line(work.title, _TITLE)}"]
    return Line(asked, text, about, anchor=work.anchor, rank=(-clock.epoch(turn.at),))


def _may_await_answer(task: TaskReport) -> bool:
    """A recorded task that was closed or blocked has had its answer, or names its question."""
    return task.status != BLOCKED if task.automatic else task.status == IN_PROGRESS


def _evidence(work: Work, done: Completion) -> str:
    """Return the completion's label in words, with the run that it rests on."""
    if work.was_imported_as_done:
        return "It was imported as done, so any proof is in the record that it came from."
    outcome = FAILED if done.evidence == FAILED else PASSED
    command = done.check or "an earlier check"
    kind = kind_of(command) if done.check else TEST
    stated = Run(command, outcome, done.at, kind, passed=done.passed, failed=done.failed)
    own = [run for run in work.runs if command in (run.name, run.command)]
    deciding = [stated, *(run for run in own if run.outcome == outcome)][-1]
    if done.evidence == VERIFIED:
        return _proof(work, deciding)
    run = words.run_in_words(deciding)
    if done.evidence == STALE:
        return f"{run}, but files changed after that."
    if done.evidence == FAILED:
        if not work.has_open_failure:
            return f"{sentence(run, 240)} A later run passed."
        return words.failures_in_words([deciding], work.session_runs if deciding.seq else ())
    stands = standing(work.runs)
    if stands.passes:
        return f"{words.run_in_words(stands.passes[-1])}, but it is not known on which code."
    if tests := [run for run in stands.runs if run.kind == TEST]:
        return words.checks_in_words(tests)
    said = [
        _untested(work),
        words.checks_in_words(run for run in stands.runs if not words.is_stale(run)),
        words.tests_since(work.turns[-1].seq, work.session_runs) if work.turns else "",
    ]
    return " ".join(filter(None, said))


def _proof(work: Work, deciding: Run) -> str:
    """Return the widest run that passed on a verified task's final content."""
    passes = (run for run in standing(work.runs).passes if run.tree and run.tree == deciding.tree)
    widest = max([deciding, *passes], key=words.breadth_of)
    larger = (run for run in work.session_runs[-_COMPARED_RUNS:] if run.passed > widest.passed > 0)
    had_wider = any(covers(run, widest) and not covers(widest, run) for run in larger)
    caveat = " That run left the other tests out." if had_wider or words.is_filtered(widest) else ""
    return f"{words.run_in_words(widest)} on the final code.{caveat}"


def _untested(work: Work) -> str:
    if not (work.task and work.task.automatic) or work.may_lack_work:
        return "No test run was seen."
    if work.files and all(path.lower().endswith(_DOCUMENTS) for path in work.files):
        return "It changed only documents, and no test was run."
    return "No test suite was run for it."


def _waiting(work: Work, blocker: Blocker) -> str:
    who = words.person_of(work.report) if blocker.decides == "the user" else blocker.decides
    span = clock.span(blocker.seconds)
    wait = f"Waiting on {one_line(who, 60)} for {span}." if who else f"Stuck for {span}."
    reason = sentence(_capitalized(blocker.reason or "no reason was recorded"), 2 * GIST)
    return f"{wait} {reason}" if who else f"{wait} {reason} Nobody is named to decide."


def _last_request(work: Work) -> str:
    """Return how an open task was left: in mid-turn, or with a note."""
    if work.done and work.last and work.last.turn.ended in ("cut_off", "failed"):
        return ENDINGS[work.last.turn.ended]
    if work.task is None or work.task.status not in (PLANNING, IN_PROGRESS):
        return ""
    if work.turns and work.turns[-1].ended in ("cut_off", "failed", "interrupted"):
        last = work.turns[-1]
        return f"Last prompted on {words.moment(last.at)}. {ENDINGS[last.ended]}"
    notes = [] if work.task.automatic else [e.text for e in work.entries if e.kind == "note"]
    return "".join(f"Last note: {one_line(note, GIST)}" for note in notes[-1:])


def _todos(task: TaskReport | None) -> str:
    """Return what is left of the agent's own list."""
    if task is None:
        return ""
    done = sum(todo.status == COMPLETED for todo in task.todos)
    left = [todo.title for todo in task.todos if todo.status in (PLANNING, IN_PROGRESS, BLOCKED)]
    if task.status == COMPLETED:
        undone = [todo.title for todo in task.todos if todo.status == LEFT_UNDONE]
        return f"Left undone: {_some_of(undone)}." if undone else ""
    progress = f"{done} of {counted(done + len(left), 'step')} done."
    return f"{progress} Left: {_some_of(left)}." if left else ""


def _some_of(titles: list[str]) -> str:
    more = [f"and {len(titles) - 2:,} more"] if titles[2:] else []
    return "; ".join([*(one_line(title, 80) for title in titles[:2]), *more])


def _made(work: Work) -> str:
    """Return the files and the commits. The first commit is most often the main one."""
    names = [path.rpartition("/")[2] for path in work.files]
    facts = []
    if names:
        facts.append(f"Changed {listed(names) if len(names) < 3 else counted(len(names), 'file')}.")
    if work.is_uncommitted:
        facts.append("The last edits are not committed." if work.commits else "Not committed.")
    for commit in work.commits[:1]:
        later = f" and {len(work.commits) - 1:,} more" if work.commits[1:] else ""
        short_hash = (commit.detail or "")[:7]
        subject = "" if commit.text == work.title else f" “{one_line(commit.text, 90)}”"
        facts.insert(0, f"Commit {short_hash}{subject}{later}.")
    if work.is_pushed:
        facts.insert(1, "Pushed.")
    return " ".join(facts) + (_UNSEEN if names and work.may_lack_work else "")


def _breaches(item: Constraint, pieces: list[Work]) -> str:
    lifted = f" Lifted on {words.moment(item.lifted)}." if item.lifted else ""
    if not item.breaches:
        kept = "No breach seen." if item.paths else "It names no file, so it is not checked."
        return kept + lifted
    paths = listed(list(dict.fromkeys(breach.path for breach in item.breaches)), 3)
    places = {(breach.worktree, breach.task) for breach in item.breaches}
    tasks = (work for work in pieces if work.task and (work.task.worktree, work.task.id) in places)
    titles = [f"“{one_line(work.title, 70)}”" for work in tasks]
    during = f" during {listed(titles, 2)}" if titles else ""
    return f"{paths} changed{during}, last on {words.moment(item.breaches[-1].at)}.{lifted}"


def _done_in_words(count: Counter[str]) -> str:
    tested, unproven = count["finished"], count["claimed"]
    done = f"{counted(tested + unproven, 'task')} {_is(tested + unproven)} done"
    if tested and unproven:
        return f"{done}: {tested:,} tested, {unproven:,} unproven."
    if tested:
        return f"{done} and tested."
    return f"{done}, but unproven." if unproven else "No finished task is on record."


def _is(number: int) -> str:
    return "is" if number == 1 else "are"


def _capitalized(text: str) -> str:
    """Return the text with a capital, unless its first word may be a name from the code."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


def _rows_for(text: str) -> int:
    return ceil((len(text) + _MARKUP) / _COLUMNS)
