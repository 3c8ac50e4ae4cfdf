"""What a lead reads first, as plain text: a headline, and sections with a line for each task."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import ceil

from recovery import clock
from recovery.audit import words
from recovery.audit.model import Blocker, Completion, Constraint, Report, TaskReport, Turn, TurnRun
from recovery.audit.words import ENDINGS, sentence
from recovery.audit.work import GIST, Work, title_of
from recovery.core.checks import STALE, VERIFIED, Run, kind_of, standing
from recovery.core.observed import FAILED, PASSED, TEST, pull_request_number
from recovery.core.prompts import request_in
from recovery.core.prose import own_sentences
from recovery.core.replies import gist
from recovery.core.tasks import BLOCKED, COMPLETED, DROPPED, IN_PROGRESS, LEFT_UNDONE, PLANNING
from recovery.text import counted, listed, one_line

# Each section's name in JSON and CSV, and its title.
TITLES = {
    "blocked": "Stuck",
    "constraints": "Rules broken",
    "questions": "Asked by the agent, with no answer yet",
    "finished": "Done and tested",
    "claimed": "Done, but unproven",
    "unfinished": "Not finished",
    "without_task": "Outside any task",
    "planned": "Planned, not started",
    "dropped": "Dropped",
    "constraints_kept": "Other rules",
}
_BY_STATUS = {
    BLOCKED: "blocked",
    IN_PROGRESS: "unfinished",
    PLANNING: "planned",
    DROPPED: "dropped",
}
_TITLE = 100
# A question or a request that is older than this at the period's end is taken to have been left.
_RECENT = 7 * clock.DAY
# A screen's rows for the lines themselves, and its width.
_ROWS, _COLUMNS = 30, 120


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


@dataclass
class Section:
    """`more` is how many lines were left out."""

    name: str
    title: str
    lines: list[Line]
    more: int = 0


def lines_of(report: Report, pieces: list[Work]) -> Iterator[tuple[str, Line]]:
    """Yield a report's lines, each with the name of its section."""
    recent = clock.epoch(words.end_of(report)) - _RECENT
    for work in pieces:
        if work.task is None and work.turns:
            yield from _outside_tasks(work, recent)
        elif name := section_of(work):
            yield name, _line(work, work.title, standing_of(work))
    yield from (("questions", line) for line in _questions(report, pieces, recent))
    for item in report.overview.constraints:
        subject = one_line(item.text, _TITLE) or f"Rule {item.id}, whose words are not here"
        line = Line(subject, _breaches(item, pieces), rank=(bool(item.lifted),))
        yield "constraints" if item.breaches else "constraints_kept", line


def sections_of(lines: list[tuple[str, Line]]) -> list[Section]:
    sections = {name: Section(name, title, []) for name, title in TITLES.items()}
    for name, line in sorted(lines, key=lambda pair: pair[1].rank):
        sections[name].lines.append(line)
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


def headline(sections: list[Section]) -> list[str]:
    """Return a sentence on what is done, then those on what is not."""
    count = Counter({section.name: len(section.lines) for section in sections})
    failing = sum(line.is_failing for section in sections for line in section.lines)
    said = [_done_in_words(count)]
    if number := count["unfinished"]:
        said.append(f"{number:,} {_is(number)} not finished.")
    if number := count["blocked"]:
        said.append(f"{number:,} {_is(number)} stuck.")
    else:
        said.append("Nothing is stuck.")
    if failing:
        said.append(
            "A check is failing." if failing == 1 else f"Checks fail in {failing:,} places."
        )
    if number := count["questions"]:
        said.append(f"The agent waits for an answer to {counted(number, 'question')}.")
    if number := count["constraints"]:
        said.append(f"{counted(number, 'rule')} {'was' if number == 1 else 'were'} broken.")
    elif count["constraints_kept"]:
        said.append("No rule was seen to be broken.")
    return said


def standing_of(work: Work) -> str:
    """Return how a piece of work stands: what proves it, what it waits for, or how far it got."""
    task, checks = work.task, words.checks_in_words(work.runs)
    if work.counts_under:
        return f"It was handed over, and counts under {work.counts_under}."
    if work.done:
        return _evidence(work, work.done)
    if task and task.status == DROPPED:
        reasons = [entry.text for entry in work.entries if entry.status == DROPPED and entry.text]
        return sentence(_capitalized([*reasons, "No reason was recorded"][0]))
    waits = [_waiting(work, blocker) for blocker in work.blockers if blocker.until is None]
    untested = "No test run was seen." if work.files else ""
    if task and task.automatic and task.status == PLANNING:
        untested = "It is planned, and no edit was seen yet."
    return " ".join(waits) or checks or untested


def result_of(work: Work) -> str:
    """Return the result that was recorded, or else the agent's last words on it."""
    if work.done and work.done.result:
        return f"Result: {gist(work.done.result, GIST)}"
    said = "said" if work.done else "last said"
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
    line.is_failing = work.is_failing
    line.rank = (-waited, not line.is_failing, -len(work.files), -work.last_active)
    checks = words.checks_in_words(work.runs) if waits else ""
    details = [checks, _last_request(work), _todos(task), _made(work), result_of(work)]
    line.details = list(filter(None, details))
    line.pull_requests = list(filter(pull_request_number, work.pull_requests))
    return line


def _outside_tasks(work: Work, recent: float) -> Iterator[tuple[str, Line]]:
    """Yield a line for a request with no reply, and one for anything but talk between tasks."""
    last = work.last_of_session
    if last and last.ended in ("cut_off", "failed") and clock.epoch(last.at) > recent:
        if asked := work.prompt_of(last) or work.taken_over:
            yield "unfinished", _unanswered(work, last, asked.text)
        if asked and len(work.turns) == 1:
            return
    is_imported = all(turn.ended == "unknown" for turn in work.turns)
    if any((work.files, work.commits, work.pull_requests, work.is_failing)):
        yield "without_task", _line(work, work.title, standing_of(work))
    elif work.is_all_of_its_session and not is_imported:
        talk = f"No edit was seen in {counted(len(work.turns), 'turn')}."
        yield "without_task", _line(work, work.title, standing_of(work) or talk)


def _unanswered(work: Work, last: Turn, prompt: str) -> Line:
    title = title_of(prompt)
    typed = one_line(" ".join(own_sentences(request_in(prompt))), _TITLE - 2)
    subject = title or (f"“{typed}”" if typed else "A request with only pasted text")
    line = Line(subject, ENDINGS[last.ended], anchor=work.anchor, rank=(1,))
    if len(work.turns) == 1:
        line = _line(work, subject, f"{line.text} {standing_of(work)}")
    seen = "" if last.files else " No edit was seen."
    line.details.append(f"Asked on {words.moment(last.at)}.{seen}")
    prompts = (entry.text for entry in reversed(work.entries) if entry.kind == "prompt")
    if title is None and (earlier := next(filter(None, map(title_of, prompts)), None)):
        line.details.append(f"An earlier request: {sentence(earlier)}")
    return line


def _questions(report: Report, pieces: list[Work], recent: float) -> Iterator[Line]:
    """Yield the questions that a session's last reply ends on, and that no blocker repeats."""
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
    stated = Run(
        command, outcome, done.at, kind_of(command), passed=done.passed, failed=done.failed
    )
    own = [run for run in work.runs if command in (run.name, run.command)]
    run = words.run_in_words([stated, *(run for run in own if run.outcome == outcome)][-1])
    if done.evidence == VERIFIED:
        return f"{run} on the final code."
    if done.evidence == STALE:
        return f"{run}, but files changed after that."
    if done.evidence == FAILED:
        return sentence(run, 240) + ("" if work.is_failing else " A later run passed.")
    stands = standing(work.runs)
    if stands.passes:
        return f"{words.run_in_words(stands.passes[-1])}, but it is not known on which code."
    if tests := [run for run in stands.runs if run.kind == TEST]:
        return words.checks_in_words(tests)
    current = [run for run in stands.runs if not (isinstance(run, TurnRun) and run.stale)]
    return f"No passing test was seen. {words.checks_in_words(current)}".rstrip()


def _waiting(work: Work, blocker: Blocker) -> str:
    who = words.person_of(work.report) if blocker.decides == "the user" else blocker.decides
    span = clock.span(blocker.seconds)
    wait = f"Waiting on {one_line(who, 60)} for {span}." if who else f"Stuck for {span}."
    reason = sentence(_capitalized(blocker.reason or "no reason was recorded"), 2 * GIST)
    return f"{wait} {reason}" if who else f"{wait} {reason} Nobody is named to decide."


def _last_request(work: Work) -> str:
    """Return how an open task was left: in mid-turn, or with a note."""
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
    for commit in work.commits[:1]:
        later = f" and {len(work.commits) - 1:,} more" if work.commits[1:] else ""
        short_hash = (commit.detail or "")[:7]
        subject = "" if work.is_named_by_its_commit else f" “{one_line(commit.text, 90)}”"
        facts.insert(0, f"Commit {short_hash}{subject}{later}.")
    return " ".join(facts)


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
    return f"{done}, but unproven." if unproven else "No task is done."


def _is(number: int) -> str:
    return "is" if number == 1 else "are"


def _capitalized(text: str) -> str:
    """Return the text with a capital, unless its first word may be a name from the code."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


def _rows_for(text: str) -> int:
    return ceil((len(text) + 10) / _COLUMNS)
