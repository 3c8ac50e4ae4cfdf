"""A report arranged for reading: the summary, then each person's work in detail."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from recovery import clock
from recovery.audit import phrases, summary, words
from recovery.audit.collect import Audit
from recovery.audit.compile import usage_of
from recovery.audit.model import Entry, Report, Turn, TurnRun
from recovery.audit.summary import Line, Section
from recovery.audit.work import (
    Row,
    SessionKey,
    Work,
    count_handed_over_once,
    only_talked,
    session_of,
    without,
    work_in,
)
from recovery.core.actor import short_id
from recovery.core.checks import OBSERVED
from recovery.core.tasks import BLOCKED, COMPLETED, DROPPED, IN_PROGRESS, PLANNING
from recovery.text import counted, listed, one_line

_MOST_NOTES = 3
_ENTERED = {
    PLANNING: "Planned",
    IN_PROGRESS: "Started",
    BLOCKED: "Stuck",
    COMPLETED: "Done",
    DROPPED: "Dropped",
}


@dataclass
class Part:
    """One person's work on one project."""

    report: Report
    pieces: list[Work]

    @property
    def set_apart(self) -> list[tuple[str, list[Entry]]]:
        lists = (
            ("Edits to the task list that were refused", self.report.refused_edits),
            ("What was not recorded", self.report.gaps),
        )
        return [(title, entries) for title, entries in lists if entries]

    @property
    def notifications(self) -> str:
        number = counted(len(self.report.host_prompts), "notification")
        return f"{number} that the agent got, as from a subagent or a background job"

    def other_commits(self) -> list[Entry]:
        """Return the commits of no task or session, from the first prompt on."""
        # git gives a commit's time in whole seconds.
        began = min((clock.epoch(turn.at) + 1 for turn in self.report.turns[:1]), default=0)
        rest = (work for work in self.pieces[-1:] if work.task is None and not work.turns)
        return [
            commit for work in rest for commit in work.commits if clock.epoch(commit.at) > began
        ]

    def facts(self) -> Iterator[tuple[str, str]]:
        """Yield what someone needs who checks the record itself."""
        report = self.report
        yield "Author", words.author_in_full(report)
        if report.repository and report.repository.url:
            yield "Repository", report.repository.url
        yield "Period", words.period_of([report])
        yield "Usage", words.usage_in_words(report.overview.usage)
        if not report.overview.constraints:
            yield "Rules for the agent", "None was recorded, so none was checked."
        yield "Secrets hidden", words.tally(report.summary.redactions)
        yield "Not recorded", words.tally(report.summary.gaps)
        for log in report.logs:
            place = f" of worktree {log.worktree}" if log.worktree else ""
            yield f"Head hash{place}", f"{log.head}, at event {log.events}"
            if log.fault:
                yield "Fault", f"The chain is broken. {log.fault}"


@dataclass
class Person:
    name: str
    parts: list[Part]
    sections: list[Section]

    @property
    def anchor(self) -> str:
        return words.anchor_of(self.parts[0].report)

    @property
    def headline(self) -> list[str]:
        return summary.headline(self.sections)


class Page:
    def __init__(self, audit: Audit, is_summary: bool) -> None:
        self.audit, self.is_summary, self.is_team = audit, is_summary, bool(audit.sources)
        self.parts = [Part(report, work_in(report)) for report in audit.reports]
        self.period = words.period_of(audit.reports)
        pieces = [work for part in self.parts for work in part.pieces]
        if self.is_team:
            count_handed_over_once(pieces)
        unquoted = [only_talked(part.report) if is_summary else set() for part in self.parts]
        self._lines = list(map(self._lines_of, self.parts, unquoted))
        self.sections = summary.sections_of([line for lines in self._lines for line in lines])
        self.headline, self.notes = summary.headline(self.sections), audit.notes
        if is_summary:
            talk = sum(map(len, unquoted))
            self.notes = _first_notes(audit.notes) + ([phrases.talk_left_out(talk)] if talk else [])
            self.sections = summary.one_screen(self.sections, self.notes)

    @cached_property
    def people(self) -> list[Person]:
        places: dict[str, list[int]] = {}
        for place, part in enumerate(self.parts):
            places.setdefault(words.author_in_full(part.report), []).append(place)
        people = []
        for own in places.values():
            parts = [self.parts[place] for place in own]
            sections = summary.sections_of([line for place in own for line in self._lines[place]])
            people.append(Person(words.person_of(parts[0].report), parts, sections))
        return people

    @cached_property
    def projects(self) -> list[str]:
        return list(dict.fromkeys(map(words.project_of, self.audit.reports)))

    @property
    def title(self) -> str:
        projects = self.projects
        return ", ".join(projects) if len(projects) <= 3 else f"{len(projects)} projects"

    @property
    def byline(self) -> str:
        if not self.is_team:
            return words.author_in_full(self.audit.reports[0])
        people = listed([person.name for person in self.people], 8)
        return f"{people}, from {counted(len(self.audit.sources), 'report')}"

    @cached_property
    def totals(self) -> str:
        """One line of what the sections leave out."""
        reports = self.audit.reports
        prompts = counted(sum(report.summary.prompts for report in reports), "prompt")
        prompted = sum(len(set(map(session_of, report.turns))) for report in reports)
        sessions = counted(prompted, "session")
        said = [f"From {prompts} in {sessions}."]
        if commits := [commit for part in self.parts for commit in part.other_commits()]:
            subjects = listed([f"“{one_line(commit.text, 70)}”" for commit in commits[::-1]], 2)
            said.append(f"Also committed, with no agent's work seen in it: {subjects}.")
        if any(report.overview.usage.models or report.overview.usage.tokens for report in reports):
            said.append(words.usage_in_words(usage_of(t for r in reports for t in r.turns)))
        return " ".join(said)

    @property
    def alarms(self) -> list[str]:
        faulty = (log for report in self.audit.reports for log in report.logs if log.fault)
        return [
            f"The record{f' of {log.worktree}' if log.worktree else ''} was changed or damaged "
            "after it was written, so what follows may be wrong or incomplete."
            for log in faulty
        ]

    def _lines_of(self, part: Part, unquoted: set[SessionKey]) -> list[tuple[str, Line]]:
        """Return a part's lines. A team's say whose they are."""
        quoted = [without(unquoted, work) for work in part.pieces] if unquoted else part.pieces
        whose = words.person_of(part.report)
        if len(self.projects) > 1:
            whose += f", {words.project_of(part.report)}"
        lines = list(summary.lines_of(part.report, quoted))
        for work in part.pieces if unquoted else ():
            if work.last and session_of(work.last.turn) in unquoted:
                lines += summary.unquoted_line(work)
        return [(name, replace(one, whose=whose) if self.is_team else one) for name, one in lines]


def state_of(work: Work) -> str:
    """Return the few words that stand beside a title."""
    if summary.section_of_last(work) == "unfinished":
        return summary.TITLES["unfinished"]
    if work.task is None:
        is_talk = bool(work.turns) and not any(turn.has_work for turn in work.turns)
        return "Conversation" if is_talk and not work.commits else "Other work"
    if work.counts_under:
        return "Handed over"
    return summary.TITLES.get(summary.section_of(work) or "", "Closed")


def facts_of(work: Work) -> Iterator[tuple[str, str]]:
    """Yield what is known of a piece of work as a whole, each under a label."""
    if work.task and work.is_named_by_its_commit:
        yield "Asked for", work.task.title
    if stands := summary.standing_of(work):
        yield "Status", stands
    if work.done and work.done.result:
        yield "Result", work.done.result
    elif result := summary.result_of(work):
        yield "Result", result
    if work.files:
        yield "Files", listed(work.files, 30)
    for commit in work.commits:
        branch = f" (on {commit.branch})" if commit.branch else ""
        yield "Commit", f"{(commit.detail or '')[:7]} {commit.text}{branch}"
    for address in work.pull_requests:
        yield "Pull request", address
    for blocker in (blocker for blocker in work.blockers if blocker.until):
        reason = words.sentence(blocker.reason or "no reason was recorded")
        yield "Was stuck", f"For {clock.span(blocker.seconds)}, and is no longer: {reason}"
    yield from _circumstances(work)


def _circumstances(work: Work) -> Iterator[tuple[str, str]]:
    task, usage = work.task, usage_of(work.turns)
    if task and (spent := words.time_in_states(task)):
        yield "Time", spent
    if task and task.imported:
        yield "Origin", "Imported from another record"
    for turn in work.turns[:1] if task is None else ():
        taken = work.taken_over
        origin = f", which took the request over from {short_id(taken.session)}" if taken else ""
        yield "Session", f"{short_id(turn.session)} of {turn.host or 'an unknown tool'}{origin}"
    if worktree := next((about.worktree for about in (task, *work.turns[:1]) if about), None):
        yield "Worktree", worktree
    if usage.models or usage.tokens:
        shared = f" That includes {counted(usage.shared, 'turn')} shared with other tasks."
        yield "Usage", words.usage_in_words(usage) + (shared if usage.shared else "")


def history_of(work: Work) -> Iterator[Row]:
    """Yield its rows, without what its turns and its facts already say."""
    with_turn = {run.seq for turn in work.turns if turn.runs for run in observed_runs(turn)}
    # The hooks plan and start a task by themselves, at its first edit.
    opening = {PLANNING, IN_PROGRESS} if work.task and work.task.automatic else set()
    for entry, turn, shown_under in work.rows():
        if entry is None or entry.kind == "prompt":
            yield entry, turn, shown_under
        elif entry.status == COMPLETED and work.done:
            reason = entry.text.partition(work.done.evidence or "result")[0]
            yield replace(entry, text=reason.rstrip("; ")), None, None
        elif entry.status in opening:
            opening.remove(entry.status)
        elif not (entry.seq in with_turn and entry.kind == "check"):
            yield entry, None, None


def observed_runs(turn: Turn) -> list[TurnRun]:
    """Return the runs in the agent's own shell. Those of `recover run` have entries."""
    return [run for run in turn.runs if run.how == OBSERVED]


def label_of(entry: Entry) -> str:
    if entry.kind == "transition":
        return _ENTERED.get(entry.status or "", "Status")
    label = "Request" if entry.kind == "prompt" else entry.kind.capitalize()
    return f"{label} {entry.status}" if entry.status else label


def remark_on(entry: Entry) -> str:
    """Return the small print of an entry."""
    if entry.kind == "prompt":
        said = f"{entry.host}, session {short_id(entry.session)}"
        return f"{said}, {entry.detail}" if entry.detail else said
    return " on ".join(filter(None, [entry.detail, entry.branch]))


def _first_notes(notes: list[str]) -> list[str]:
    """Return the notes that one screen has room for, and a count of the rest."""
    if len(notes) <= _MOST_NOTES + 1:
        return notes
    rest = f"And {len(notes) - _MOST_NOTES:,} more notes, in the full report."
    return [*notes[:_MOST_NOTES], rest]
