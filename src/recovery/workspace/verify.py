"""Checking that the log is whole and that the views match it. Nothing is mended here."""

from contextlib import ExitStack, suppress
from dataclasses import field

from recovery.errors import Busy
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.chain import Chain
from recovery.store.checkpoint import Checkpoint, load_checkpoint
from recovery.store.layout import FOLDER, Store, relative_to
from recovery.store.lock import COMMAND_WAIT, Lock
from recovery.store.reader import Log, Progress, find_end
from recovery.store.segments import bytes_not_copied, unlike_segments
from recovery.store.set_aside import set_aside_files, stray_events
from recovery.store.unfinished import unfinished_job
from recovery.store.views import Views, differing, entries_for, views_on_disk, views_touched_by
from recovery.text import counted, one_line
from recovery.workspace.catch_up import stray_message, unfinished_events

_MOST_NAMED = 5


@lean_dataclass()
class Verdict:
    """What `verify` found."""

    ok: bool
    events: int
    head: str
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What is wrong with the second copy. The log itself is sound without it.
    second_copy: list[str] = field(default_factory=list)
    # False for a report of an older format, whose events are checked and whose sections are not.
    wording_checked: bool = True


def verify_store(
    store: Store,
    head: str | None = None,
    progress: Progress | None = None,
    wait: float = COMMAND_WAIT,
) -> Verdict:
    """Check the chain and the views. What the next writer will take in or finish is only noted."""
    # The lock keeps a writer from moving the log's end while the views are measured.
    with ExitStack() as held:
        with suppress(Busy, OSError):  # A locked or read-only store is checked as it stands.
            held.enter_context(Lock(store.path("lock"), wait))
        # Read before the log's end, so that a writer at work cannot look like a loss.
        checkpoint = load_checkpoint(store) or Checkpoint()
        known = max(checkpoint.end.seq, find_end(store.mirror).seq if store.mirror else 0)
        log, sizes = Log(store.log, find_end(store.log)), views_on_disk(store)
        lagging = set() if checkpoint.matches_log(store) else _lagging_views(store, log, checkpoint)
        notes = _pending_notes(store, checkpoint, lagging)
        copy_faults, strays = _second_copy_faults(store, checkpoint), stray_events(store, log)
    chain = Chain(wanted_head=head)
    wrong = differing(store, Views().entries(chain.checking(log.rows(progress=progress))), sizes)
    problems = [*filter(None, [chain.first_fault()])]
    if known > log.end.seq:
        problems.append(
            f"Event {log.end.seq + 1} is missing: the log has lost its last "
            f"{counted(known - log.end.seq, 'event')}."
        )
    elif strays and not problems:
        problems.append(stray_message(len(strays)))
    if unfinished_job(store) is not None:
        wrong, notes = [], [*notes, "The next hook or command will finish a `forget` or a restore."]
    problems += [
        f"{FOLDER}/{name} does not match the log." for name in wrong if name not in lagging
    ]
    verdict = verdict_for(chain, problems)
    verdict.notes += notes + _set_aside_notes(store)
    verdict.second_copy = [] if problems else copy_faults
    return verdict


def _second_copy_faults(store: Store, checkpoint: Checkpoint) -> list[str]:
    if unlike_segments(store):
        return ["The log's second copy is damaged. To write it again: recover rebuild"]
    if checkpoint.mirror_fault and (lacking := bytes_not_copied(store)):
        return [
            f"The log's second copy lacks {counted(lacking, 'byte')}. {checkpoint.mirror_fault}"
        ]
    return []


def _set_aside_notes(store: Store) -> list[str]:
    names = [relative_to(store.root, path) or path for path in set_aside_files(store)]
    shown = ", ".join(map(one_line, names[-_MOST_NAMED:]))
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return [f"Set aside from the log, after a kill or damage: {shown}{more}."] if names else []


def _lagging_views(store: Store, log: Log, checkpoint: Checkpoint) -> set[str]:
    """Return the views that lack nothing but the end of what a killed writer was adding."""
    names = views_touched_by(unfinished_events(log, checkpoint))
    pieces: dict[str, list[bytes]] = {name: [] for name in names}
    for name, text in entries_for(log, pieces):
        pieces[name].append(text)
    found = {
        name: (b"".join(parts), files.read(store.path(name)) or b"")
        for name, parts in pieces.items()
    }
    return {name for name, (whole, own) in found.items() if whole != own and whole.startswith(own)}


def _pending_notes(store: Store, checkpoint: Checkpoint, lagging: set[str]) -> list[str]:
    pending = {
        "an edit of the board": checkpoint.board and not checkpoint.matches_board(store),
        "events in the spool": files.names_in(store.path("spool")),
        "a write that was cut short": lagging,
    }
    found = " and ".join(what for what, is_pending in pending.items() if is_pending)
    return [f"The next hook or command will take in {found}."] if found else []


def verdict_for(chain: Chain, problems: list[str]) -> Verdict:
    notes = []
    if chain.found_head_at is not None:
        notes.append(f"The given head is event {chain.found_head_at} of this chain.")
    elif chain.wanted_head:
        problems.append(
            f"The head {chain.wanted_head} is not in the chain: "
            "the log was cut short or rewritten since, or it is another store's."
        )
    return Verdict(not problems, chain.seq, chain.head, problems, notes)
