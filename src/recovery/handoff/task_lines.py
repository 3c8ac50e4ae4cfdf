"""What a handoff says of a task, beyond what a board would."""

import re

from recovery import clock
from recovery.board.outline import split_field
from recovery.board.parse import TaskLine
from recovery.board.render import shown
from recovery.core.tasks import (
    BLOCKER,
    SIDE,
    Task,
)
from recovery.jsonio import Json


def differences(line: TaskLine, task: Task) -> Json:
    stated = {"title": line.title, **line.details}
    return {
        name: text
        for name, text in stated.items()
        if text and name not in BLOCKER and shown(text) != shown(getattr(task, name))
    }


def id_order(line: TaskLine) -> tuple[bool, list[int]]:
    """Order lines so that an empty clone gives tasks the ids they had, with side tasks last."""
    numbers = [int(part) for part in (line.number or SIDE).split(".")]
    return numbers[0] == 0, numbers


def facts_of(line: TaskLine) -> dict[str, str]:
    return dict(map(split_field, line.remarks))


def stated_uid(line: TaskLine) -> str | None:
    stated = facts_of(line).get("uid", "")
    return stated if re.fullmatch("[0-9a-f]{16}", stated) else None


def stated_update(facts: dict[str, str]) -> str | None:
    moment = clock.epoch_or_zero(facts.get("ref", "").partition("updated ")[2])
    return clock.stamp(moment) if moment else None
