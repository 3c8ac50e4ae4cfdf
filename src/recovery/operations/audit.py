"""Finding, checking and merging the report files that the user names."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import BinaryIO, cast

from recovery.audit.check import Checked, HasNoEvents, check_report
from recovery.audit.collect import Audit
from recovery.audit.event_pool import EventPool
from recovery.audit.period import Period
from recovery.audit.team import merge
from recovery.errors import Refusal
from recovery.store.reader import Progress
from recovery.text import counted, listed, storable

_MOST_NAMED = 8


def merge_report_files(paths: Iterable[str], period: Period, progress: Progress | None) -> Audit:
    """Refuse unless every report verifies, since a page that lacks someone would look whole."""
    sources: dict[str, Checked] = {}
    failures, notes = [], []
    with closing(EventPool()) as pool:
        for path, is_named in _report_files(paths):
            name = storable(path)
            try:
                with opened(path) as file:
                    keep = partial(pool.add, len(sources))
                    checked = check_report(name, file, None, progress, keep)
            except Refusal as error:
                pool.discard(len(sources))
                if isinstance(error, HasNoEvents) and not is_named:
                    notes.append(f"Left out {name}: it is a summary or a merged page.")
                else:
                    failures.append(str(error))
                continue
            if checked.verdict.ok:
                sources[name] = checked
            else:
                failures.append(f"{name} does not verify. {checked.verdict.problems[0]}")
        if failures or not sources:
            raise Refusal(_refusal(failures or notes))
        audit = merge(pool, sources, period, progress)
    audit.notes[:] = [*_unchecked(sources), *audit.notes, *notes]
    return audit


@contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    """Open a file so that it can be read twice. A pipe is copied to a private file first."""
    with open(path, "rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            yield cast(BinaryIO, copy)


def _report_files(paths: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yield each file once, and whether the user named it and not its folder."""
    seen = set()
    for path in paths:
        found = list(_json_files_under(path)) if os.path.isdir(path) else [path]
        if not found:
            raise Refusal(
                f"{path} holds no .json report. Make one with: recover audit --format json -o FILE"
            )
        for file in found:
            if (place := os.path.realpath(file)) not in seen:
                seen.add(place)
                yield file, file == path


def _json_files_under(folder: str) -> Iterator[str]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in (entry for entry in entries if not entry.name.startswith(".")):
        if entry.is_dir(follow_symlinks=False):
            yield from _json_files_under(entry.path)
        elif entry.name.lower().endswith(".json") and entry.is_file():
            yield entry.path


def _unchecked(sources: dict[str, Checked]) -> Iterator[str]:
    """Yield one note for all the reports that have text which no digest vouches for."""
    if names := [name for name, checked in sources.items() if checked.withheld]:
        events = counted(sum(checked.withheld for checked in sources.values()), "event")
        yield f"Not checked: the text of {events}, redacted on export, in {listed(names, 2)}."


def _refusal(reasons: list[str]) -> str:
    more = [f"And {len(reasons) - _MOST_NAMED:,} more."] if len(reasons) > _MOST_NAMED else []
    advice = "Nothing was merged. Ask for each of these again, or leave it out:"
    return "\n".join([advice, *reasons[:_MOST_NAMED], *more])
