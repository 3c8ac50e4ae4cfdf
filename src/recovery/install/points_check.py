"""What `doctor` says of the restore points: their size, and a point that was skipped."""

from collections.abc import Iterator

from recovery.install.findings import NOTE, OK, Finding
from recovery.restore import limits
from recovery.restore.home import Home, find_home
from recovery.restore.points import series_of
from recovery.restore.prune import size_on_disk
from recovery.restore.trees import trouble_with_points
from recovery.store.layout import Store
from recovery.store.settings import Settings
from recovery.text import counted

_SUBJECT = "restore points"


def check_points(store: Store, settings: Settings) -> Iterator[Finding]:
    if store.git_dir is None:
        yield Finding(NOTE, _SUBJECT, "Unavailable, since this is no git repository.")
        return
    held = "None yet."
    if folder := find_home(store):
        home = Home(folder)
        held = (
            f"{counted(len(series_of(home, store).numbers()), 'point')} in {folder}; they take "
            f"{size_on_disk(home) / 1e6:.1f} MB of at most {limits.LARGEST_STORE // 1_000_000} MB."
        )
    if not settings.restore_points:
        yield Finding(NOTE, _SUBJECT, f"Turned off in config.toml. {held}")
    elif skipped := trouble_with_points(store):
        yield Finding(NOTE, _SUBJECT, f"The last one was skipped: {skipped.rstrip('.')}. {held}")
    else:
        yield Finding(OK, _SUBJECT, held)
