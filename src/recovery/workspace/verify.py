"""Checking that the log is whole and that the views match it. Nothing is mended here."""

from dataclasses import dataclass, field

from recovery import clock
from recovery.errors import Busy
from recovery.store import files
from recovery.store.archive import archive_name
from recovery.store.chain import Chain, check_log
from recovery.store.checkpoint import load_checkpoint
from recovery.store.history import history_name
from recovery.store.layout import FOLDER, Store
from recovery.store.lock import COMMAND_WAIT
from recovery.store.reader import Log, Progress, find_end
from recovery.store.segments import segment_numbers, segment_path
from recovery.store.views import Views, differing, entries_for, views_on_disk
from recovery.text import counted
from recovery.workspace.transaction import transaction
from recovery.workspace.workspace import Workspace


@dataclass
class Verdict:
    ok: bool
    events: int
    head: str
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def verify_store(
    store: Store,
    head: str | None = None,
    progress: Progress | None = None,
    wait: float = COMMAND_WAIT,
) -> Verdict:
    problems = []
    # Read before the log's end, so that a writer at work cannot look like a loss.
    checkpoint = load_checkpoint(store)
    known = max(
        checkpoint.end.seq if checkpoint else 0, find_end(store.mirror).seq if store.mirror else 0
    )
    log, sizes = Log(store.log, find_end(store.log)), views_on_disk(store)
    if known > log.end.seq:
        problems.append(
            f"Event {log.end.seq + 1} is missing: the log has lost its last "
            f"{counted(known - log.end.seq, 'event')}."
        )
    else:
        try:
            with transaction(store, wait=wait) as workspace:
                log, sizes = workspace.log, views_on_disk(store)
        except (Busy, OSError):
            pass  # A locked or read-only store is checked as it stands.
    chain = Chain(wanted_head=head)
    wrong = differing(store, Views().entries(chain.checking(log.rows(progress=progress))), sizes)
    problems = [*filter(None, [chain.first_fault()]), *problems]
    problems += [f"{FOLDER}/{name} does not match the log." for name in wrong]
    return conclude(chain, problems)


def conclude(chain: Chain, problems: list[str]) -> Verdict:
    notes = []
    if chain.found_head_at is not None:
        notes.append(f"The given head is event {chain.found_head_at} of this chain.")
    elif chain.wanted_head:
        problems.append(
            f"The head {chain.wanted_head} is not in the chain: "
            "the log was cut short or rewritten since, or it is another store's."
        )
    return Verdict(not problems, chain.seq, chain.head, problems, notes)


def altered_since(workspace: Workspace, at: str) -> list[str]:
    """The log and view files that someone else changed. Only files touched since `at` are read."""
    store, checkpoint, state = workspace.store, workspace.checkpoint, workspace.state
    since_ns = clock.epoch(at) * 1e9

    def is_recent(path: str) -> bool:
        return (files.signature(path) or [0, 0])[1] >= since_ns

    sizes = views_on_disk(store)
    expected = {*map(history_name, state.prompt_days), *map(archive_name, state.archive_days)}
    suspects = set(checkpoint.changed_externally) | (
        expected ^ sizes.keys()
        if is_recent(store.path("history")) or is_recent(store.path("archive")) or not sizes
        else set()
    )
    suspects |= {
        name
        for name in sizes
        if is_recent(store.path(name))
        and files.signature(store.path(name)) != checkpoint.written.get(name)
    }
    numbers = segment_numbers(store.log)
    if len(numbers) != checkpoint.end.segment or any(
        is_recent(segment_path(store.log, n)) for n in numbers[:-2]
    ):
        suspects.add("log")
    checkpoint.changed_externally = []
    views = suspects - {"log"}
    altered = differing(
        store, entries_for(workspace.log, views), {n: sizes.get(n, 0) for n in views}
    )
    for name in views:
        checkpoint.note_written(store, name)
    if "log" in suspects and check_log(workspace.log):
        altered.insert(0, "log")
    return [f"{FOLDER}/{name}" for name in altered]
