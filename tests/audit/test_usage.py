"""Model and token counts, from each host's transcript to a turn's end."""

import json

import pytest

from recovery import clock


def claude(number):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30}
    message = {"id": f"m{number}", "model": "large", "usage": usage | {"output_tokens": 5}}
    return {"type": "assistant", "message": message}


def codex(number):
    last = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 5}
    info = {"total_token_usage": {"total_tokens": 105 * number}, "last_token_usage": last}
    return {"type": "event_msg", "payload": {"type": "token_count", "info": info}}


def gemini(number):
    tokens = {"input": 100, "output": 3, "thoughts": 2, "cached": 60}
    return {"id": f"m{number}", "type": "gemini", "model": "large", "tokens": tokens}


def copilot(number):
    usage = {"model": "large", "inputTokens": 100, "outputTokens": 5, "cacheReadTokens": 60}
    return {"id": f"m{number}", "type": "session.usage_record", "data": {"usage": usage}}


def append(path, *rows):
    with path.open("a") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def counts(project):
    keys = ("model", "tokens_in", "tokens_out", "tokens_cached")
    return [tuple(map(event["data"].get, keys)) for event in project.events("turn.ended")]


@pytest.mark.parametrize("call", [claude, codex, gemini, copilot])
def test_each_call_counts_once_and_in_its_own_turn(repo, call):
    repo.run("init", "--host", call.__name__)
    path = repo.home / "transcript.jsonl"
    given = {"host": call.__name__, "transcript_path": str(path)}
    given |= {"model": "large"} if call is codex else {}
    append(path, call(1))
    for calls in ((2, 2, 3), (3, 4)):
        repo.prompt(f"make calls {calls}", **given)
        append(path, *map(call, calls))
        repo.hook("stop", **given)
    assert counts(repo) == [("large", "200", "10", "120"), ("large", "100", "5", "60")]


def test_calls_are_told_by_their_time_when_the_prompt_named_no_transcript(project):
    path = project.home / "transcript.jsonl"
    append(path, claude(1) | {"timestamp": "2020-01-01T00:00:00Z"})
    project.prompt("add tax")
    append(path, claude(2) | {"timestamp": clock.stamp()})
    project.hook("stop", transcript_path=str(path))
    assert counts(project) == [("large", "100", "5", "60")]


def test_counts_of_another_shape_are_not_reported(project, agent):
    agent.prompt("add tax")
    odd = {"input_tokens": "many", "output_tokens": -1, "cache_read_input_tokens": True}
    append(agent.transcript, *({"type": "assistant", "message": {"usage": u}} for u in (odd, [1])))
    agent.stop(model="large")
    assert counts(project) == [("large", None, None, None)]


def test_nothing_is_read_when_activity_is_off(project, agent):
    project.configure("activity_days = 0")
    agent.prompt("add tax")
    append(agent.transcript, claude(1))
    agent.stop(model="large")
    assert counts(project) == [(None, None, None, None)]
