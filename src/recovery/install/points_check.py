"""What `doctor` says of the restore points: their size, and a point that was skipped."""

from collections.abc import Iterator

from recovery.install.findings import NOTE, OK, Finding
from recovery.restore import limits
from recovery.restore.objects import Objects
from recovery.restore.points import numbers_in
from recovery.restore.turn_note import load_note, points_folder
from recovery.store.layout import Store
from recovery.store.settings import Settings
from recovery.text import counted

_SUBJECT = "restore points"


def check_points(store: Store, settings: Settings) -> Iterator[Finding]:
    if store.git_dir is None:
        yield Finding(NOTE, _SUBJECT, "Unavailable, since this is no git repository.")
        return
    size = sum(Objects(store).sizes().values())
    held = (
        f"{counted(len(numbers_in(points_folder(store))), 'point')}; the copies take "
        f"{size / 1e6:.1f} MB of at most {limits.LARGEST_STORE // 1_000_000} MB."
    )
    if not settings.restore_points:
        yield Finding(NOTE, _SUBJECT, f"Turned off in config.toml. {held}")
    elif skipped := load_note(store).skipped:
        yield Finding(NOTE, _SUBJECT, f"The last one was skipped: {skipped.rstrip('.')}. {held}")
    else:
        yield Finding(OK, _SUBJECT, held)
