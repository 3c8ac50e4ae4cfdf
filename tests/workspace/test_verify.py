import hashlib
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recovery.core.events import STRUCTURAL
from recovery.store.layout import find_project
from recovery.workspace.verify import verify_store
from tests.support.project import CHECKOUT


@pytest.fixture
def used(project):
    project.prompt("first")
    project.as_agent("task", "add", "Pay", "--start")
    project.as_agent("run", "--", "true")
    project.as_agent("task", "done", "1")
    project.prompt("the code is tangerine")
    project.run("forget", "--match", stdin="tangerine")
    project.hook("stop")
    return project


def changed(value):
    if isinstance(value, bool):
        return not value
    return value - 1 if isinstance(value, int) else f"{value}x"


@settings(max_examples=150)
@given(st.data())
def test_changing_deleting_reordering_or_cutting_any_event_fails_verify(used, data):
    copy = used.root.parent / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(used.store, copy / ".recovery", ignore=shutil.ignore_patterns("cache"))
    (segment,) = copy.glob(".recovery/log/*/*.jsonl")
    events = [json.loads(line) for line in segment.read_text().splitlines()]
    head = events[-1]["hash"]
    how = data.draw(st.sampled_from(["field", "data", "delete", "swap", "cut"]))
    index = data.draw(st.integers(0, len(events) - 1))
    if how in ("field", "data"):
        holder = events[index] if how == "field" else events[index]["data"]
        key = data.draw(st.sampled_from(sorted(holder)))
        holder[key] = changed(holder[key])
    elif how == "swap":
        events[index], events[index - 1] = events[index - 1], events[index]
    else:
        del events[index : index + 1 if how == "delete" else None]
    segment.write_text("".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events))

    is_at_the_end = how == "cut" or (index == len(events) - (how != "delete") and how != "data")
    assert not verify_store(find_project(str(copy)).store(), head if is_at_the_end else None).ok


def test_verify_names_the_first_bad_event_and_rebuild_restores_it(used):
    segment = used.segment()
    segment.write_text(
        segment.read_text().replace('"first"', '"other"', 1).replace('"Pay"', '"Toy"')
    )
    assert "Event 3 was changed" in used.refused("verify")
    assert used.json("rebuild")["restored"] == 2
    assert used.prompts() == ["first", "the code is [ERASED]"]
    used.assert_sound()


@pytest.mark.parametrize("folder_name", ["history", "archive"])
def test_verify_names_a_changed_view_and_rebuild_keeps_the_foreign_text(used, folder_name):
    (view,) = used.store.glob(f"{folder_name}/*")
    view.write_text(view.read_text() + "my own words\n")
    assert f".recovery/{folder_name}/{view.name} does not match" in used.refused("verify")
    (kept,) = used.json("rebuild")["kept"]
    assert "my own words" in (used.root / kept).read_text()
    used.assert_sound()


def test_earlier_head_stays_in_the_chain_until_the_end_is_cut_off(used):
    head = used.json("verify")["head"]
    before = used.segment().read_bytes()
    used.prompt("later")
    assert "given head is event" in used.run("verify", "--head", head)
    later = used.json("verify")["head"]
    used.segment().write_bytes(before)
    assert "not in the chain" in used.refused("verify", "--head", later)


def test_hashes_follow_the_documented_bytes(used):
    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()

    def canonical(value):
        return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))

    page = (CHECKOUT / "docs/format.md").read_text()
    documented = page.partition("<!-- structural -->")[2].partition("\n\n")[0].split("`")[1::2]
    assert sorted(documented) == sorted(STRUCTURAL)
    prev = "0" * 64
    for event in used.events():
        structure = {key: value for key, value in event["data"].items() if key in documented}
        text = {key: value for key, value in event["data"].items() if key not in documented}
        fields = [event[name] for name in ("v", "seq", "at", "type", "host", "session", "more")]
        prev = digest(prev + digest(canonical([*fields, structure, event["digest"]])))
        assert event["hash"] == prev
        assert (digest(event["salt"] + canonical(text)) == event["digest"]) != (
            "[ERASED]" in str(text)
        )


@pytest.mark.parametrize("command", ["verify", "doctor"])
def test_checking_writes_nothing_and_names_what_is_pending(project, command):
    checkpoint = project.store / "cache/checkpoint"
    before_the_prompt = checkpoint.read_bytes()
    project.prompt("as if its hook was killed")
    checkpoint.write_bytes(before_the_prompt)
    (history,) = project.store.glob("history/*")
    history.write_bytes(history.read_bytes()[:-9])
    project.add_to_board("- [ ] By hand\n")
    before = project.snapshot()
    assert "an edit of the board and a write that was cut short" in project.run(command)
    assert project.snapshot() == before


def test_verify_does_not_restore_a_deleted_log(project):
    shutil.rmtree(project.store / "log")
    assert "recover rebuild" in project.refused("verify")
    assert not (project.store / "log").exists()
