"""Removing the copies that hold a text, for `forget --match`."""

import shutil
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from recovery.restore import limits
from recovery.restore.home import COPYING, Home
from recovery.restore.losses import load_losses, save_losses
from recovery.restore.points import UNKNOWN, Point, Series, all_series
from recovery.restore.prune import object_ids, remove_unused
from recovery.workspace.eraser import Erased, Eraser

_MOST_REMEMBERED = 100
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "cp1252", "cp1251")


def erase_from_points(home: Home, eraser: Eraser, result: Erased) -> None:
    """Take out each copy that has the text in its content or its name. The lock is held."""
    shutil.rmtree(home.path(COPYING), ignore_errors=True)
    blobs, spellings = object_ids(home), _encoded(eraser.spellings)
    holding = {blob for blob in blobs if _may_hold(home.content(blob), spellings)}
    for series in all_series(home):
        for point in series.points():
            if _erase_from(point, holding, eraser):
                series.save(point)
                result.files.append(series.point_path(point.number))
        _erase_from_notes(series, holding, eraser)
    home.ledger.erased = [*home.ledger.erased, *sorted(holding)][-_MOST_REMEMBERED:]
    remove_unused(home, blobs, Counter(), set())


def _erase_from(point: Point, holding: set[str], eraser: Eraser) -> bool:
    erased = [path for path, copy in point.copies.items() if copy.blob in holding]
    for path in erased:
        del point.copies[path]
        point.skipped[path] = limits.IS_ERASED
    names = (*point.paths, *point.heads, *(path for path, _, _ in point.set_aside))
    telling = {path for path in names if _tells(path, eraser)}
    for path in telling:
        point.drop(path)
        point.heads.pop(path, None)
    point.set_aside = [row for row in point.set_aside if row[0] not in telling]
    return bool(erased or telling)


def _erase_from_notes(series: Series, holding: set[str], eraser: Eraser) -> None:
    losses = load_losses(series, time.time())
    save_losses(series, [x for x in losses if not (x.blob in holding or _tells(x.path, eraser))])
    note = series.read_note()
    note.written = {path: UNKNOWN for path in note.written if not _tells(path, eraser)}
    series.save_note()


def _tells(path: str, eraser: Eraser) -> bool:
    return any(spelling in path for spelling in eraser.spellings)


def _may_hold(content: bytes | None, spellings: set[bytes]) -> bool:
    return content is None or any(text in content for text in spellings)


def _encoded(spellings: Iterable[str]) -> set[bytes]:
    encoded = set()
    for spelling in spellings:
        for encoding in _ENCODINGS:
            with suppress(UnicodeEncodeError):
                encoded.add(spelling.encode(encoding))
    return encoded
