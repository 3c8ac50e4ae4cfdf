"""The quick ways through a long log give the answers of the plain ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recovery.core.events import GENESIS, Event, parse_event
from recovery.store.bulk import is_surely_intact, parse_quickly
from recovery.store.chain import Chain

AT = "2026-12-25T14:00:00.000+00:00"


def sealed(data, seq=1, prev=GENESIS):
    event = Event("prompt", AT, "claude", "s1", data)
    event.seal(seq, prev, False)
    return event


@given(
    st.text(), st.integers(0, 400), st.sampled_from([b"", b"\xff", b"\\ud800", b'"', b"[", b"1"])
)
def test_line_is_read_alike_whole_or_damaged(text, place, damage):
    line = sealed({"text": text, "origin": "user"}).line()
    line = line[:place] + damage + line[place:]
    quick, plain = parse_quickly(line), parse_event(line)
    assert (quick and quick.as_json()) == (plain and plain.as_json())


@given(st.text())
def test_sound_event_is_known_for_one(text):
    assert is_surely_intact(sealed({"text": text, "origin": "user"}))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({}, None),
        ({"text": "other"}, "Event 10050 was changed: its text does not match its digest."),
        ({"origin": "host"}, "Event 10050 was changed: it does not match its hash."),
    ],
)
def test_change_late_in_a_long_chain_is_found_and_another_spelling_is_none(change, fault):
    chain = Chain()
    for seq in range(1, 10_100):
        odd = {"later": {"b": 1e16, "a": 1}} if seq % 7 == 0 else {}
        event = sealed({"text": "hello", "origin": "user", **odd}, seq, chain.head)
        event.data |= change if seq == 10_050 else {}
        chain.add(event)
    assert chain.first_fault() == fault
