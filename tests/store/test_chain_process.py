"""A long log's chain is checked in a second process, with the same result."""

import shutil
import sys

import pytest

from recovery.store import chain_process
from recovery.store.chain import check_log
from recovery.store.layout import find_project
from recovery.store.reader import Log, find_end


@pytest.fixture(params=["intact", "edited"])
def log(request, folder):
    folder.run("init", "--host", "claude")
    folder.prompt("Add tax to the cart")
    folder.prompt("And fees")
    if request.param == "edited":
        folder.segment().write_bytes(folder.segment().read_bytes().replace(b"tax", b"fax"))
    place = find_project(str(folder.root)).store().log
    log = Log(place, find_end(place))
    assert (check_log(log) is None) == (request.param == "intact")
    return log


def test_audit_has_the_second_process_fault(folder, log, monkeypatch):
    expected = check_log(log)
    monkeypatch.setattr(chain_process, "is_worth_a_process", lambda _: True)
    monkeypatch.setattr(chain_process, "check_log", None)
    assert folder.json("audit")["logs"][0]["fault"] == expected


@pytest.mark.skipif(not shutil.which("false"), reason="needs a program that fails")
def test_process_that_fails_is_not_taken_for_a_sound_chain(log, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with chain_process.checking(log) as first_fault:
        assert first_fault() == check_log(log)
