"""The log's second copy, in git's common folder, where `git clean` does not reach."""

import os

from recovery.store import files
from recovery.store.layout import Store
from recovery.store.segments import segment_path

# The end of a line holds its hash, which stands for everything before it.
_COMPARED_BYTES = 160


def copy_new_bytes(store: Store, segments: list[int]) -> None:
    """Append to the second copy what it lacks of these segments.

    Best effort: a sandboxed shell cannot write to .git, and the next hook catches up.
    """
    if store.mirror is None:
        return
    try:
        for number in segments:
            _copy_segment(segment_path(store.log, number), segment_path(store.mirror, number))
    except OSError:
        return


def _copy_segment(original: str, copy: str) -> None:
    copied = files.size_of(copy)
    if copied == files.size_of(original):
        return
    start = max(0, copied - _COMPARED_BYTES)
    overlap = files.read(copy, start) or b""
    fresh = files.read(original, start) or b""
    if fresh.startswith(overlap):
        files.append(copy, fresh[len(overlap) :])
    else:
        # The log was altered, so this may be the only good copy; `rebuild` draws on it.
        os.rename(copy, f"{copy}.{files.unique_name()}.diverged")
        files.append(copy, files.read(original) or b"")
