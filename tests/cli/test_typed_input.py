"""Ids, places and dates as people type them."""

from datetime import datetime

import pytest

from recovery.audit.period import parse_moment
from recovery.errors import Refusal

NOW = datetime(2026, 12, 25, 15).timestamp()


@pytest.fixture
def started(project):
    project.run("task", "add", "Pay", "--start")
    return project


def test_task_id_may_be_decorated(started):
    for typed in ("#1", "T1", "t1", "1.", "task 1", "01"):
        assert started.json("task", "note", typed, "so far")["id"] == "1"
    assert started.json("task", "add", "Part", "--parent", "#1")["id"] == "1.1"
    assert started.json("show", "T1.1")["title"] == "Part"
    assert started.json("audit", "--task", "#1")["scope"]["task"] == "1"
    started.run("constraint", "add", "Keep out")
    assert started.json("constraint", "lift", "#c1.")["id"] == "C1"


def test_place_is_resolved(started):
    for typed in (
        *("src\\pay.py:88", "pay.py:88", "@src/pay.py:88", "src/pay.py(88)", "`src/pay.py:88`"),
        *("C:\\x\\shop\\src\\pay.py:88", 'File "src/pay.py", line 88', "src/pay.py#L88"),
    ):
        done = started.attempt("task", "note", "1", "--at", typed)
        assert (done.stderr, started.tasks()["1"]["at"]) == ("", "src/pay.py:88"), typed
    assert "missing" not in started.drift()


@pytest.mark.parametrize(
    ("typed", "warning"),
    [
        ("C:\\x\\pay.py:88", "C:/x/pay.py does not exist"),
        ("hash.py:1", "hash.py could be lib/hash.py, src/hash.py"),
        ("the checkout form", ""),
    ],
)
def test_place_that_is_no_one_file_is_warned_of_at_once(started, typed, warning):
    started.write("lib/hash.py", "x")
    assert (
        started.attempt("task", "note", "1", "--at", typed).stderr.partition(". It")[0] == warning
    )


@pytest.mark.parametrize(
    ("typed", "since", "until"),
    [
        ("2026/12/01", "2026-12-01", "2026-12-02"),
        ("1 Dec 2026", "2026-12-01", "2026-12-02"),
        ("24.12.2026", "2026-12-24", "2026-12-25"),
        ("12/24/2026", "2026-12-24", "2026-12-25"),
        ("November", "2026-11-01", "2026-12-01"),
        ("dec", "2026-12-01", "2027-01-01"),
        ("this year", "2026-01-01", "2026-12-25T15:00"),
        ("last monday", "2026-12-21", "2026-12-22"),
        ("3 days ago", "2026-12-22T15:00", "2026-12-22T15:00"),
        ("3 months ago", "2026-09-25T15:00", "2026-09-25T15:00"),
        ("last week", "2026-12-18T15:00", "2026-12-18T15:00"),
        ("yesterday 14:00", "2026-12-24T14:00", "2026-12-24T14:00"),
    ],
)
def test_date_is_understood(typed, since, until):
    found = [parse_moment(typed, NOW, end_of_day) for end_of_day in (False, True)]
    assert found == [datetime.fromisoformat(text).timestamp() for text in (since, until)]


@pytest.mark.parametrize("typed", ["soon", "7", "2026-13-01", "2026/02/30", ""])
def test_what_is_no_date_is_refused(typed):
    with pytest.raises(Refusal, match="is not a time"):
        parse_moment(typed, NOW)


def test_ambiguous_date_is_refused_with_both_readings(project):
    refusal = project.refused("log", "--since", "12/1/2026", code=2)
    assert "is ambiguous: it could be 2026-01-12 or 2026-12-01" in refusal
    assert "is ambiguous" in project.refused("log", "--since", "26/12/01", code=2)
