"""The outline of a session's activity, which a brief reads in place of all its rows."""

import pytest

from recovery import clock
from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.core.actor import Actor
from recovery.store.layout import find_project


@pytest.mark.parametrize("calls", [0, 3, 100])
def test_outline_has_every_other_row_and_only_the_last_calls(project, calls):
    store, actor = find_project(str(project.root)).store(), Actor("claude", "s1")
    work = [stream.EDIT, stream.COMMAND, stream.UNSEEN] * calls
    kinds = [stream.PROMPT, *work, stream.REJECTION, stream.END, *work]
    rows = [Row(kind, clock.stamp(), line=number) for number, kind in enumerate(kinds, 1)]
    stream.append_rows(store, actor, rows)
    numbers = [row.line for row in stream.outline_rows(store, actor)]
    others = [row.line for row in rows if row.kind not in work]
    assert numbers == sorted({*others, *(row.line for row in rows[-15:])})
