"""Finding the log and view files that something other than recover changed during a turn."""

from recovery import clock
from recovery.store import files
from recovery.store.archive import archive_name
from recovery.store.chain import check_log
from recovery.store.checkpoint import MENDED_LOG
from recovery.store.history import history_name
from recovery.store.layout import FOLDER
from recovery.store.segments import segment_numbers, segment_path
from recovery.store.views import differing, entries_for, view_signatures
from recovery.workspace.workspace import Workspace


def altered_since(workspace: Workspace, at: str) -> list[str]:
    """Return the log and view files that someone else changed since `at`."""
    store, checkpoint, state = workspace.store, workspace.checkpoint, workspace.state
    since_ns = clock.epoch(at) * 1e9

    def is_recent(path: str) -> bool:
        return (files.signature(path) or [0, 0])[1] >= since_ns

    signatures = view_signatures(store)
    suspects = set(checkpoint.changed_externally)
    if is_recent(store.path("history")) or is_recent(store.path("archive")) or not signatures:
        expected = {*map(history_name, state.prompt_days), *map(archive_name, state.archive_days)}
        suspects |= expected ^ signatures.keys()
    suspects |= {
        name
        for name, signature in signatures.items()
        if signature[1] >= since_ns and signature != checkpoint.written.get(name)
    }
    numbers = segment_numbers(store.log)
    if len(numbers) != checkpoint.end.segment or any(
        is_recent(segment_path(store.log, n)) for n in numbers[:-2]
    ):
        suspects.add("log")
    checkpoint.changed_externally = []
    views = suspects - {"log", MENDED_LOG}
    sizes = {name: signatures.get(name, [0])[0] for name in views}
    altered = differing(store, entries_for(workspace.log, views), sizes) if views else []
    for name in views:
        checkpoint.note_written(store, name)
    if "log" in suspects and check_log(workspace.log):
        altered.insert(0, "log")
    altered += [MENDED_LOG] if MENDED_LOG in suspects else []
    return [f"{FOLDER}/{name}" for name in altered]
