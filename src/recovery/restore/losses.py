"""A work tree's list of lost work, and the notice that tells of it."""

import re
from collections.abc import Sequence

from recovery import clock
from recovery.fields import Fields
from recovery.jsonio import list_at, parse_object
from recovery.restore import limits
from recovery.restore.home import save_json
from recovery.restore.points import Series
from recovery.store import files
from recovery.text import listed, one_line, storable

_FILE = "losses.json"
_SHOWN_DAYS = 7
_LONGEST_COMMAND = 200


class Loss(Fields):
    """A version of a file that is gone. `blob` names its copy; `reason` says why it has none."""

    path: str
    point: int
    found_at: float
    blob: str = ""
    reason: str = ""
    # The ids of contents that are no newer work: git's own, and what the damage left.
    replaceable: Sequence[str] = ()
    is_by_command: bool = False
    is_told: bool = False
    # False once it is restored, dismissed or old. Its copy is still kept from pruning.
    is_open: bool = True


def load_losses(series: Series, now: float) -> list[Loss]:
    """Return the losses, the oldest first."""
    losses = []
    for fields in list_at(parse_object(files.read(series.path(_FILE)) or b""), "losses"):
        try:
            loss = Loss(**fields) if isinstance(fields, dict) else None
            if loss and now - loss.found_at < limits.KEPT_SECONDS:
                loss.is_open &= now - loss.found_at < _SHOWN_DAYS * clock.DAY
                losses.append(loss)
        except (TypeError, AttributeError):
            continue
    return losses


def save_losses(series: Series, losses: list[Loss]) -> None:
    if losses:
        save_json(series.path(_FILE), {"losses": list(map(vars, losses))})
    else:
        files.remove(series.path(_FILE))


def loss_text(lost: list[Loss]) -> str:
    """Return the notice. It ends on the command, so that the command is easy to copy."""
    copied = sorted({loss.path for loss in lost if loss.blob})
    uncopied = {loss.path: loss.reason for loss in lost if not loss.blob}
    text = f"uncommitted work was discarded in {_names(sorted({*copied, *uncopied}))}"
    if uncopied:
        reasons = set(uncopied.values())
        why = f": {'it' if len(uncopied) == 1 else 'each'} {min(reasons)}" * (len(reasons) == 1)
        text += f". There is no copy of {_names(sorted(uncopied))}{why}"
    if copied:
        command = restore_command("--lost", copied) or "recover restore --lost"
        text += f". To bring it back: {command}"
    return text


def restore_command(option: str, paths: list[str]) -> str | None:
    """Return the command for those files, if it is short and every shell reads it alike."""
    words = (f'"{path}"' if " " in path else path for path in paths)
    command = f"recover restore {' '.join(words)} {option}"
    is_plain = all(re.fullmatch(r"[\w.][\w./@+ -]*", path) for path in paths)
    return command if is_plain and len(command) <= _LONGEST_COMMAND else None


def _names(paths: list[str]) -> str:
    return one_line(listed(list(map(storable, paths)), 3), 150)
