"""Filing past prompts under their own dates, each once."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from recovery import clock
from recovery.core.actor import is_window, plain_id
from recovery.core.events import ERASED, Event, source_key
from recovery.core.schema import PromptSent
from recovery.errors import describe
from recovery.importers.transcripts import TranscriptPrompt, Transcripts
from recovery.store.lock import Lock
from recovery.store.reader import Log
from recovery.store.safe_event import SafeEvent, redact_event
from recovery.workspace.transaction import read, transaction
from recovery.workspace.view import StoreView

HOSTS = ("claude", "codex", "gemini", "copilot", "kiro")
# Small transactions, so that no live prompt waits for the import.
_BATCH = 200
# How far a hook's time and the host's own can be apart for one prompt.
_SAME_MOMENT = 10


@dataclass
class ImportedHistory:
    files: int = 0
    added: int = 0
    already_there: int = 0
    unreadable_lines: int = 0
    by_host: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def import_history(
    view: StoreView, hosts: list[str], progress: Callable[[int, int], None] | None = None
) -> ImportedHistory:
    result, transcripts = ImportedHistory(), Transcripts(view.store.root)
    sources = [source for host in hosts for source in transcripts.files(host)]
    found: dict[object, TranscriptPrompt] = {}
    for done, (path, reader) in enumerate(sources, 1):
        try:
            prompts = list(reader(path))
        except OSError as error:
            result.warnings.append(describe(error))
            continue
        result.files += bool(prompts)
        for index, said in enumerate(prompts):
            found.setdefault((said.host, said.row_id or (path, index)), said)
        if progress:
            progress(done, len(sources))
    result.unreadable_lines = transcripts.unreadable_lines

    # Two imports at once would each find the same prompts missing.
    with Lock(view.store.path("cache", "import.lock")):
        logged = _Logged(read(view.store).log)
        drafts = [
            _draft(view, said) for said in sorted(found.values(), key=lambda said: said.moment)
        ]
        unmatched = [event for event in drafts if not logged.take_same(event)]
        fresh = [event for event in unmatched if not logged.take_altered(event)]
        for start in range(0, len(fresh), _BATCH):
            with transaction(view.store) as workspace:
                for event in fresh[start : start + _BATCH]:
                    workspace.add(event)
    result.added, result.already_there = len(fresh), len(drafts) - len(fresh)
    result.by_host = dict(Counter(str(event.host) for event in fresh))
    return result


def _draft(view: StoreView, said: TranscriptPrompt) -> SafeEvent:
    sent = PromptSent(text=said.text, origin="user", imported="history")
    return redact_event(
        Event.of(sent, clock.stamp(said.moment), said.host, plain_id(said.session)),
        view.settings,
    )


class _Logged:
    """The prompts in the log. Each stands for one row, so `yes` typed twice stays twice."""

    def __init__(self, log: Log) -> None:
        self._times: dict[tuple[str | None, str | None], dict[str, list[float]]] = {}
        for event in log.of_types(("prompt",)):
            sent = event.payload
            if isinstance(sent, PromptSent) and sent.origin == "user" and not sent.gap:
                has_id = event.session and not is_window(event.session)
                texts = self._times.setdefault((event.host, event.session if has_id else None), {})
                texts.setdefault(_text_key(event), []).append(clock.epoch(event.at))

    def take_same(self, event: Event) -> bool:
        times = self._times.get((event.host, event.session), {}).get(_text_key(event))
        return bool(times and times.pop())

    def take_altered(self, event: Event) -> bool:
        """Matches by time what was erased or redacted otherwise, or logged with no session id.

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
        return bool(erased and erased[0] <= moment and erased.pop(0))


def _text_key(event: Event) -> str:
    text = sent.text if isinstance(sent := event.payload, PromptSent) else ""
    return ERASED if ERASED in text else source_key(text.strip())
