"""Events into a report's sections. It is pure, so `verify` can do it again from a report."""

from collections import Counter
from collections.abc import Callable, Iterable
from sys import intern

from recovery import clock
from recovery.audit.model import Earlier, Entry, Kind, Scope, Span, Summary, TaskReport
from recovery.core.events import Event
from recovery.core.tasks import (
    BLOCKED,
    CLOSED,
    COMPLETED,
    DETAILS,
    DROPPED,
    IN_PROGRESS,
    PLANNING,
    VERIFIED,
    in_words,
)
from recovery.text import counted, listed

WITHHELD, CUT_OFF, UNFINISHED, INCOMPLETE, ERASURE = (
    "prompt text withheld by the host",
    "turn with no recorded end",
    "check with unknown outcome",
    "prompt clipped or malformed",
    "erasure",
)


class Owners:
    """A prompt belongs to the task that its turn starts first, else to the one then current."""

    def __init__(self) -> None:
        self._unclaimed: dict[str, int] = {}

    def claim(self, event: Event) -> int | None:
        """The `seq` of the prompt that this event takes for its task."""
        if event.session is None or event.type == "task.added":
            return None
        if event.type == "prompt" and event.data.get("origin") == "user":
            self._unclaimed[event.session] = event.seq
        elif event.type.startswith(("task.", "turn.", "session.ended")):
            seq = self._unclaimed.pop(event.session, None)
            return seq if event.data.get("status") == IN_PROGRESS else None
        return None


class Compiler:
    def __init__(self, scope: Scope, generated: str) -> None:
        self.scope = scope
        self.end = min(scope.until or generated, generated, key=clock.epoch)
        self.tasks: dict[tuple[str | None, str], TaskReport] = {}
        self.unassigned: list[Entry] = []
        self.host_prompts: list[Entry] = []
        self.refused_edits: list[Entry] = []
        self.gaps: list[Entry] = []
        self._prompts = 0
        self._decisions: dict[str, Entry] = {}
        self._sessions: set[tuple[str | None, str | None]] = set()
        self._redactions: Counter[str] = Counter()

    def add_log(
        self,
        worktree: str | None,
        events: Iterable[Event],
        earlier: Callable[[str, int], Earlier | None],
    ) -> None:
        """`earlier` gives a task's standing just before the event with that `seq`."""
        self._worktree, self._earlier = worktree, earlier
        self._open_turns: dict[tuple[str | None, str | None], Entry] = {}
        self._open_checks: dict[str, Entry] = {}
        self._latest_prompt: dict[str | None, tuple[Entry, list[Entry]]] = {}
        owners = Owners()
        for event in events:
            self._redactions.update(
                {k: n for k, n in event.data.get("redacted", {}).items() if isinstance(n, int)}
            )
            if event.host and event.type != "erasure":
                self._sessions.add((event.host, event.session))
            if owners.claim(event) is not None:
                prompt, home = self._latest_prompt[event.session]
                del home[next(i for i in range(len(home) - 1, -1, -1) if home[i] is prompt)]
                self._home_of(event).append(prompt)
            self._add(event)
        for turn in self._open_turns.values():
            self._gap(turn, CUT_OFF)
        for check in self._open_checks.values():
            self._gap(check, UNFINISHED)

    def task(self, worktree: str | None, task_id: str, earlier: Earlier | None) -> TaskReport:
        task = TaskReport(
            task_id,
            worktree,
            earlier.title if earlier else "",
            earlier.status if earlier else PLANNING,
            earlier,
        )
        if earlier:
            task.spans.append(Span(earlier.status, earlier.since, earlier.since, 0))
        return self.tasks.setdefault((worktree, task_id), task)

    def finish(self) -> Summary:
        for task in self.tasks.values():
            if task.status not in CLOSED:
                self._close_span(task, self.end)
            task.entries.sort(key=_in_order)
        self.unassigned.sort(key=_in_order)
        self.gaps.sort(key=_in_order)
        self.tasks = dict(sorted(self.tasks.items(), key=lambda pair: _task_order(pair[1])))
        statuses = Counter(task.status for task in self.tasks.values())
        verified = sum(task.evidence == VERIFIED for task in self.tasks.values())
        return Summary(
            completed=statuses[COMPLETED],
            verified=verified,
            not_verified=statuses[COMPLETED] - verified,
            blocked=statuses[BLOCKED],
            dropped=statuses[DROPPED],
            in_progress=statuses[IN_PROGRESS],
            planning=statuses[PLANNING],
            prompts=self._prompts,
            host_prompts=len(self.host_prompts),
            sessions=len(self._sessions),
            refused_edits=len(self.refused_edits),
            redactions=dict(self._redactions.most_common()),
            gaps=dict(Counter(gap.text for gap in self.gaps).most_common()),
        )

    def _add(self, event: Event) -> None:
        data, session = event.data, (event.host, event.session)
        if event.type == "prompt":
            self._prompt(event)
        elif event.type in ("turn.ended", "turn.interrupted"):
            self._open_turns.pop(session, None)
        elif (
            event.type.startswith("session.")
            and "mid_turn" not in data
            and session in self._open_turns
        ):
            self._gap(self._open_turns.pop(session), CUT_OFF)
        elif event.type.startswith("task.") and "task" in data:
            self._task_event(event)
        elif event.type.startswith("check."):
            self._check(event)
        elif event.type == "memory.added" and data.get("kind") == "decision":
            self._decision(event)
        elif "breached" in data:
            paths = listed([f"{path} ({item_id})" for item_id, path in data["breached"]])
            self._home_of(event).append(
                self._entry(event, "note", f"Changed despite a constraint: {paths}")
            )
        elif event.type == "edit.refused":
            line = f"line {data['line']}" if "line" in data else None
            self.refused_edits.append(self._entry(event, "refused", data.get("reason", ""), line))
        elif event.type == "erasure":
            self.gaps.append(
                self._entry(
                    event,
                    "gap",
                    ERASURE,
                    f"text in {counted(len(data.get('erased', {})), 'event')}",
                )
            )

    def _prompt(self, event: Event) -> None:
        data = event.data
        entry = self._entry(
            event, "prompt", data.get("text", ""), "imported" if "imported" in data else None
        )
        if data.get("origin") != "user":
            self.host_prompts.append(entry)
            return
        self._prompts += 1
        home = self._home_of(event)
        home.append(entry)
        self._latest_prompt[event.session] = (entry, home)
        if "gap" in data:
            entry.detail = WITHHELD
            self._gap(entry, WITHHELD)
        if "clipped" in data or "malformed" in data:
            self._gap(entry, INCOMPLETE)
        # A turn's end names no task, so a report on one task cannot tell whether there was one.
        if "imported" not in data and self.scope.task is None:
            self._open_turns[event.host, event.session] = entry

    def _task_event(self, event: Event) -> None:
        data, task = event.data, self._task_of(event)
        task.title = data.get("title", task.title)
        if event.type not in ("task.added", "task.moved"):
            changes = [
                f"{name.replace('_', ' ')}: {data[name]}" for name in DETAILS if data.get(name)
            ]
            if text := "; ".join(filter(None, [data.get("note"), *changes])):
                task.entries.append(self._entry(event, "note", text))
            return
        self._close_span(task, event.at)
        spent = task.spans and f"after {clock.span(task.spans[-1].seconds)} {in_words(task.status)}"
        task.status, task.evidence = data.get("status", PLANNING), data.get("evidence")
        task.imported = task.imported or "imported" in data
        decides = data.get("decides") and f"decides: {data['decides']}"
        text = "; ".join(
            filter(
                None,
                (
                    data.get("reason"),
                    decides,
                    task.evidence,
                    "imported" if "imported" in data else None,
                ),
            )
        )
        entry = self._entry(event, "transition", text, spent or None)
        entry.status = task.status
        task.entries.append(entry)
        if task.status not in CLOSED:
            task.spans.append(Span(task.status, event.at, event.at, 0))

    def _decision(self, event: Event) -> None:
        data = event.data
        detail = decision_detail(data.get("why", ""), data.get("rejected", []))
        entry = self._entry(event, "decision", data.get("text", ""), detail)
        self._home_of(event).append(entry)
        self._decisions[data.get("id", "")] = entry
        if replaced := self._decisions.get(data.get("supersedes", "")):
            replaced.detail = f"superseded; {replaced.detail}"

    def _check(self, event: Event) -> None:
        data = event.data
        entry = self._open_checks.pop(data.get("check", ""), None)
        if entry is None:
            entry = self._entry(event, "check", data.get("command", ""), "started, outcome unknown")
            self._home_of(event).append(entry)
        if event.type == "check.started":
            self._open_checks[data.get("check", "")] = entry
        else:
            entry.status = "passed" if data.get("exit_code") == 0 else "failed"
            entry.detail = (
                f"exit {data.get('exit_code')} after {clock.span(data.get('millis', 0) / 1000)}"
            )

    def _task_of(self, event: Event) -> TaskReport:
        task_id = event.data["task"]
        known = self.tasks.get((self._worktree, task_id))
        return known or self.task(self._worktree, task_id, self._earlier(task_id, event.seq))

    def _home_of(self, event: Event) -> list[Entry]:
        return self._task_of(event).entries if "task" in event.data else self.unassigned

    def _entry(self, event: Event, kind: Kind, text: str, detail: str | None = None) -> Entry:
        host, session = event.host and intern(event.host), event.session and intern(event.session)
        return Entry(event.seq, event.at, kind, text, detail, None, host, session, self._worktree)

    def _gap(self, about: Entry, what: str) -> None:
        self.gaps.append(
            Entry(
                about.seq,
                about.at,
                "gap",
                what,
                None,
                None,
                about.host,
                about.session,
                about.worktree,
            )
        )

    @staticmethod
    def _close_span(task: TaskReport, at: str) -> None:
        if task.spans:
            span = task.spans[-1]
            span.end, span.seconds = at, max(0, int(clock.epoch(at) - clock.epoch(span.start)))


def decision_detail(why: str, rejected: Iterable[object]) -> str:
    options = ", ".join(map(str, rejected))
    return f"why: {why}" + (f"; rejected: {options}" if options else "")


def _in_order(entry: Entry) -> tuple[float, int, str]:
    return clock.epoch(entry.at), entry.seq or 0, entry.text


def _task_order(task: TaskReport) -> tuple[str, bool, list[str]]:
    return (
        task.worktree or "",
        task.id.startswith("0."),
        [part.zfill(9) for part in task.id.split(".")],
    )
