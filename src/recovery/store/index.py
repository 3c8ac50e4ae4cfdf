"""A cached summary of each full segment, so that a look at one week reads no other."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from recovery.jsonio import compact
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.cache import load_cache, save_cache
from recovery.store.layout import Store
from recovery.store.segments import SEGMENT_SIZE

# Nearly all of a log is these, and they are left out of `indexed_offsets`.
EVERY_TURN = ("prompt", "turn.", "session.", "snapshot")

_DATE = re.compile(rb'"at": ?"(\d{4}-\d\d-\d\d)')
_INDEXED_TYPE = re.compile(
    f'"type": ?"(?!{"|".join(map(re.escape, EVERY_TURN))})([\\w.]*)'.encode()
)
_TASK = re.compile(rb'"task": ?"([\d.]+)"')
_CLOSES = re.compile(rb'"status": ?"(?:COMPLETED|DROPPED)"')


@lean_dataclass(frozen=True)
class Summary:
    """A segment's last day and index.

    `indexed_offsets` has an offset inside each line that is not of the every-turn types.
    """

    signature: list[int] | None
    latest_day: str
    indexed_offsets: list[int]
    indexed_types: list[str]
    # The ids of the tasks that it has events about, and of those that it closes.
    tasks: list[str]
    closed: list[str]


_SHAPE = repr((Summary.__annotations__, EVERY_TURN))


def summary_of(path: str, store: Store | None) -> Summary:
    """Return a segment's summary, from the cache if it can. It holds no text for `forget`."""
    signature = files.signature(path)
    folder, segment = os.path.split(path)
    name = f"index.{os.path.basename(folder)}.{segment[:6]}"
    cached = load_cache(store, name, _SHAPE) if store else None
    if cached and cached["signature"] == signature:
        return Summary(**cached)
    content = files.read(path) or b""
    latest_day = max(_DATE.findall(content), default=b"").decode()
    indexed = list(_INDEXED_TYPE.finditer(content))
    types = sorted({found[1].decode() for found in indexed})
    about = [_line_from(content, one.start()) for one in indexed if one[1].startswith(b"task.")]
    closing = filter(_CLOSES.search, about)
    offsets = [found.start() for found in indexed]
    summary = Summary(signature, latest_day, offsets, types, _task_ids(about), _task_ids(closing))
    if store and len(content) >= SEGMENT_SIZE:
        with suppress(OSError):
            save_cache(store, name, _SHAPE, compact(vars(summary)))
    return summary


def _line_from(content: bytes, start: int) -> bytes:
    return content[start : content.find(b"\n", start) + 1 or len(content)]


def _task_ids(lines: Iterable[bytes]) -> list[str]:
    return sorted({found[1].decode() for found in map(_TASK.search, lines) if found})
