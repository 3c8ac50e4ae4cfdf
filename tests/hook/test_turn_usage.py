"""The tokens of a turn that had no stop are not charged to the next."""

import json
import time

import pytest


def call(agent, number, tokens):
    message = {"id": f"m{number}", "usage": {"input_tokens": tokens, "output_tokens": 1}}
    now = time.time() + agent.project.clock_shift
    row = {"type": "assistant", "message": message, "timestamp": now}
    with agent.transcript.open("a") as file:
        file.write(json.dumps(row) + "\n")


@pytest.mark.parametrize(
    ("between", "counted"), [("interrupt", "100"), ("kill", "100"), ("nothing", "9100")]
)
def test_earlier_calls_count_only_if_the_prompt_joined_their_turn(project, agent, between, counted):
    agent.prompt("hello")
    call(agent, 0, 10)
    agent.stop()
    agent.prompt("a large job")
    call(agent, 1, 9000)
    if between == "interrupt":
        agent.write_row("user", [{"type": "text", "text": "[Request interrupted by user]"}])
    elif between == "kill":
        project.hook("session-start", source="resume")
    agent.prompt("a small job")
    call(agent, 2, 100)
    agent.stop()
    assert [event["data"]["tokens_in"] for event in project.events("turn.ended")] == ["10", counted]


@pytest.mark.parametrize("order", [1, -1])
def test_killed_turn_is_not_counted_if_a_notification_began_it_or_the_next(project, agent, order):
    killed, following = ["a job", "<task-notification>done</task-notification>"][::order]
    agent.prompt("hello")
    call(agent, 0, 10)
    agent.stop()
    agent.prompt(killed)
    call(agent, 1, 9000)
    project.clock_shift = 60
    project.hook("session-start", source="resume")
    agent.prompt(following)
    call(agent, 2, 100)
    agent.stop()
    assert [event["data"]["tokens_in"] for event in project.events("turn.ended")] == ["10", "100"]
