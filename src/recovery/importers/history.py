"""Filing past prompts under their own dates, each once, with the work that came of them."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from recovery import clock
from recovery.core import rules
from recovery.core.actor import NOBODY, Actor, is_window, plain_id
from recovery.core.events import ERASED, Event, source_key
from recovery.core.observed import Prompt
from recovery.core.schema import PromptSent
from recovery.core.tasks import BY_AUTO, DROPPED
from recovery.errors import Busy, describe
from recovery.hosts.past_sessions import Candidate, candidates, outliving_prompts, readable_hosts
from recovery.hosts.transcripts import Reading, UnreadableSession
from recovery.store.history import LAYOUT
from recovery.store.lock import Lock
from recovery.store.reader import Log, Progress
from recovery.store.safe_event import SafeEvent, redact_event
from recovery.store.session_marks import was_turned_off
from recovery.store.settings import Settings
from recovery.text import storable
from recovery.workspace.auto_tasks import complete_committed
from recovery.workspace.replay import Step, StepMaker, finish, play
from recovery.workspace.transaction import read, transaction
from recovery.workspace.unhooked import has_had_hooks
from recovery.workspace.view import StoreView
from recovery.workspace.workspace import Workspace

# Small transactions, so that no live prompt waits for the import.
_BATCH, _ROW_WEIGHT = 200, 0.2
_LOOK_SECONDS = 1
# How far a hook's time and the host's own can be apart for one prompt.
_SAME_MOMENT = 10

# One turn of a session or, with no session, prompts alone.
_Piece = tuple[Actor | None, list[Step]]


@dataclass(frozen=True)
class UnreadableFile:
    host: str
    path: str
    reason: str


@dataclass
class ImportedHistory:
    files: int = 0
    added: int = 0
    already_there: int = 0
    unreadable_lines: int = 0
    unreadable_files: list[UnreadableFile] = field(default_factory=list)
    by_host: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


@dataclass
class _Found:
    """A prompt in a host's files: the `place`th in its session, or from a list of prompts only."""

    sender: Actor
    prompt: Prompt
    source: Candidate | None = None
    place: int = 0


def import_history(
    view: StoreView, hosts: list[str], progress: Progress | None = None
) -> ImportedHistory:
    """Import what the log lacks. It can be stopped at any point, and run again."""
    result, reading = ImportedHistory(), Reading(view.store.root)
    sources = candidates(view.store.root, hosts)[::-1]
    report = progress or (lambda _done, _total: None)
    found = _prompts_in(sources, reading, result, lambda done: report(done, 2 * len(sources)))
    found += _outliving(found, hosts, reading)
    result.unreadable_lines = reading.unreadable_lines
    found.sort(key=lambda one: one.prompt.moment or 0)

    # Two imports at once would each find the same prompts missing.
    with Lock(view.store.path("cache", "import.lock")):
        view = read(view.store)
        logged, drafts = _Logged(view.log), _drafts(view, found)
        unmatched = {event: one for event, one in drafts.items() if not logged.take_same(event)}
        fresh = {event: one for event, one in unmatched.items() if not logged.take_altered(event)}
        result.already_there = len(drafts) - len(fresh)
        added = _add_all(view, fresh, result, lambda done, total: report(total + done, 2 * total))
    result.added, result.by_host = added.total(), dict(added)
    return result


def _prompts_in(
    sources: list[Candidate],
    reading: Reading,
    result: ImportedHistory,
    report: Callable[[int], None],
) -> list[_Found]:
    """Return each prompt once, from the oldest file that has it."""
    found: dict[object, _Found] = {}
    for done, source in enumerate(sources, 1):
        try:
            actor = source.actor(reading)
            prompts = list(enumerate(_requests(source, reading))) if actor else []
        except (OSError, UnreadableSession) as error:
            prompts, reason = [], getattr(error, "strerror", None) or str(error)
            path = storable(str(source.file.path))
            result.unreadable_files.append(UnreadableFile(source.host, path, reason))
        own = [(place, one) for place, one in prompts if one.is_users and reading.is_here(one)]
        result.files += bool(own)
        for place, prompt in own:
            sender = Actor(
                source.host, plain_id(prompt.session) or (actor.session if actor else None)
            )
            identity = (source.host, prompt.row_id or (source.file, place))
            found.setdefault(identity, _Found(sender, prompt, source, place))
        report(done)
    return list(found.values())


def _outliving(found: list[_Found], hosts: list[str], reading: Reading) -> list[_Found]:
    """Return the prompts of the sessions whose files their host has deleted."""
    sessions = {one.sender.key for one in found}
    seconds = {(one.sender.host, int(one.prompt.moment or 0) // _SAME_MOMENT) for one in found}
    more = []
    for host, prompt in outliving_prompts(hosts, reading):
        sender = Actor(host, plain_id(prompt.session))
        slot = int(prompt.moment or 0) // _SAME_MOMENT
        is_near_another = any((host, slot + step) in seconds for step in (-1, 0, 1))
        if prompt.is_users and not (sender.key in sessions if sender.session else is_near_another):
            more.append(_Found(sender, prompt))
    return more


def hosts_with_past_prompts(root: str) -> list[str]:
    """Return the hosts for which a quick look finds a prompt."""
    reading, found = Reading(root), []
    for host in readable_hosts():
        deadline = time.monotonic() + _LOOK_SECONDS
        for source in candidates(root, [host]):
            with suppress(OSError, UnreadableSession):
                requests = _requests(source, reading) if source.actor(reading) else ()
                if any(prompt.is_users and reading.is_here(prompt) for prompt in requests):
                    found.append(host)
                    break
            if time.monotonic() > deadline:
                break
    return found


def _requests(source: Candidate, reading: Reading) -> Iterator[Prompt]:
    """Yield the prompts that begin a request, as `StepMaker.turns` counts them."""
    for seen in source.events(reading):
        if isinstance(seen, Prompt) and (seen.is_users or seen.is_plan):
            seen.moment = seen.moment or source.file.modified
            yield seen


def _drafts(view: StoreView, found: list[_Found]) -> dict[SafeEvent, _Found]:
    """Return an event for each prompt alone. A session with the hooks turned off has none."""
    settings: dict[str, Settings | None] = {}
    drafts = {}
    for one in found:
        actor, prompt = one.sender, one.prompt
        if actor.key not in settings:
            is_off = was_turned_off(view.store, actor)
            settings[actor.key] = None if is_off else view.settings.of_session(actor, learns=True)
        if own := settings[actor.key]:
            sent = PromptSent(text=prompt.text, origin="user", imported="history", layout=LAYOUT)
            event = Event.of(sent, clock.stamp(prompt.moment), actor.host, actor.session)
            drafts[redact_event(event, own)] = one
    return drafts


def _add_all(
    view: StoreView, fresh: dict[SafeEvent, _Found], result: ImportedHistory, report: Progress
) -> Counter[str]:
    """Return how many prompts of each host were added. A failure after some is only a warning."""
    added: Counter[str] = Counter()
    try:
        for batch in _in_batches(_pieces(view, fresh, report)):
            with transaction(view.store) as workspace:
                for actor, steps in batch:
                    _add_piece(workspace, actor, steps)
            prompts = (step for _, steps in batch for step in steps if _is_prompt(step))
            added.update(str(step.host) for step in prompts if isinstance(step, SafeEvent))
        with transaction(view.store) as workspace:
            _leave_one_task_open(workspace)
    except (Busy, OSError) as error:
        if not added:
            raise
        result.warnings.append(f"Run it again for the rest. {describe(error)}")
    return added


def _pieces(view: StoreView, fresh: dict[SafeEvent, _Found], report: Progress) -> Iterator[_Piece]:
    """Yield each turn of the sessions that had no hooks, and each other prompt alone."""
    sessions: dict[tuple[Candidate, str], list[_Found]] = defaultdict(list)
    alone: list[_Piece] = []
    for event, one in fresh.items():
        has_no_turn = one.prompt.was_found_late or one.prompt.was_taken_back
        can_replay = view.settings.activity_days and not has_no_turn
        if one.source and can_replay and not has_had_hooks(view, one.sender):
            sessions[one.source, one.sender.key].append(one)
        else:
            alone.append((None, [event]))
    for done, ((source, _), own) in enumerate(sessions.items(), 1):
        yield from _turns_of(view, source, own[0].sender, {one.place for one in own})
        report(done, len(sessions))
    yield from alone


def _turns_of(
    view: StoreView, source: Candidate, actor: Actor, places: set[int]
) -> Iterator[_Piece]:
    """Yield the turns of the prompts at those places, and of an accepted plan just before one."""
    counter = count()

    def is_wanted(prompt: Prompt) -> bool:
        place = next(counter)
        return place in places or (prompt.is_plan and place + 1 in places)

    maker = StepMaker(view.store, view.settings, actor, source.file.modified)
    with suppress(UnreadableSession):
        for steps in maker.turns(source.events(Reading(view.store.root)), is_wanted):
            yield actor, steps


def _in_batches(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    """Group the pieces, and join those of one session that follow each other."""
    batch: list[_Piece] = []
    size = 0.0
    for actor, steps in pieces:
        if batch and batch[-1][0] is actor:
            batch[-1][1].extend(steps)
        else:
            batch.append((actor, steps))
        size += sum(1 if isinstance(step, SafeEvent) else _ROW_WEIGHT for step in steps)
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    yield from [batch] if batch else []


def _add_piece(workspace: Workspace, actor: Actor | None, steps: list[Step]) -> None:
    if actor and not has_had_hooks(workspace.view(), actor):
        play(workspace, actor, steps)
        finish(workspace, actor, steps[-1].at)
        return
    for step in steps:
        if isinstance(step, SafeEvent) and _is_prompt(step):
            workspace.add(step)


def _is_prompt(step: Step) -> bool:
    return isinstance(step, SafeEvent) and isinstance(step.payload, PromptSent)


def _leave_one_task_open(workspace: Workspace) -> None:
    """Drop the imported tasks that were left unfinished, but for the newest."""
    state = workspace.state
    left = [
        task
        for task in state.tasks.values()
        if task.imported == "history" and task.is_automatic and not task.is_todo
        if state.sessions.keys().isdisjoint(task.sessions) and not rules.open_subtasks(state, task)
    ]
    left.sort(key=lambda task: clock.epoch(task.updated))
    for task in left[:-1]:
        with workspace.acting_as(NOBODY, BY_AUTO, task.updated):
            rules.move_task(workspace, task.id, DROPPED, "left unfinished")
    complete_committed(workspace, left[-1:])


class _Logged:
    """The prompts in the log. Each stands for one row, so `yes` typed twice stays twice."""

    def __init__(self, log: Log) -> None:
        self._times: dict[tuple[str | None, str | None], dict[str, list[float]]] = {}
        for event in log.of_types(("prompt",)):
            sent = event.payload
            if isinstance(sent, PromptSent) and not sent.gap:
                has_id = event.session and not is_window(event.session)
                texts = self._times.setdefault((event.host, event.session if has_id else None), {})
                # A host's prompt stands only for the very same text, as a schedule's tick does.
                moment = clock.epoch(event.at) if sent.origin == "user" else -math.inf
                texts.setdefault(_text_key(event), []).append(moment)

    def take_same(self, event: Event) -> bool:
        times = self._times.get((event.host, event.session), {}).get(_text_key(event))
        return bool(times and times.pop())

    def take_altered(self, event: Event) -> bool:
        """Return whether the log has this prompt in another form, and use that entry up.

        Without this, an import would bring back what `forget` erased.
        """
        moment = clock.epoch(event.at)
        candidates = [*self._times.get((event.host, event.session), {}).values()]
        candidates.append(self._times.get((event.host, None), {}).get(_text_key(event), []))
        for times in candidates:
            if near := [time for time in times if abs(time - moment) < _SAME_MOMENT]:
                times.remove(near[0])
                return True
        # A queued prompt is logged when it is typed, and stored by the host when its turn comes.
        erased = self._times.get((event.host, event.session), {}).get(ERASED)
        return bool(erased and 0 <= erased[0] <= moment and erased.pop(0))


def _text_key(event: Event) -> str:
    text = sent.text if isinstance(sent := event.payload, PromptSent) else ""
    return ERASED if ERASED in text else source_key(text.strip())
