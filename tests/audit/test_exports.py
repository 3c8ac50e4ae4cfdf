"""OTLP against its own protobuf definitions, and the commands that the docs give for exports."""

import base64
import json
import re
import shutil

import pytest

from tests.support.project import CHECKOUT

MANUAL = CHECKOUT / "docs/audit.md"


@pytest.fixture
def worked(project, agent):
    agent.prompt("build the marmalade cart")
    agent.recover("task", "add", "Marmalade cart", "--start")
    usage = {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 7}
    agent.write_row("assistant", [], message={"model": "large", "usage": usage})
    agent.recover("task", "done", "1")
    agent.stop("The marmalade cart is done.")
    project.prompt("now refunds", session="s2")
    project.as_agent("task", "add", "Refunds", "--start", session="s2")
    project.as_agent("task", "block", "2", "--reason", "no key", "--decides", "sales", session="s2")
    project.hook("turn-failed", session="s2", error="rate_limit")
    return project


def traces_in(text):
    """Parse each line strictly. OTLP's JSON differs from protobuf's only in its hex ids."""
    trace_pb2 = pytest.importorskip("opentelemetry.proto.trace.v1.trace_pb2")
    from google.protobuf import json_format

    def as_base64(found):
        return f'"{found[1]}":"{base64.b64encode(bytes.fromhex(found[2])).decode()}"'

    lines = re.sub(r'"(traceId|spanId|parentSpanId)":"(\w+)"', as_base64, text).split("\n")[:-1]
    return [json_format.Parse(line, trace_pb2.TracesData()).resource_spans[0] for line in lines]


def attributes(holder):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in holder.attributes}


def test_session_is_a_trace_and_a_turn_a_span(worked):
    worked.run("audit", "-o", "../week.jsonl")
    text = (worked.root.parent / "week.jsonl").read_text()
    first, second = traces_in(text)
    assert attributes(first.resource)["user.email"] == "dev@example.com"
    (session, turn), (_, failed) = (trace.scope_spans[0].spans for trace in (first, second))
    assert (len(turn.trace_id), len(turn.span_id), turn.name) == (16, 8, "invoke_agent claude")
    assert (turn.trace_id, turn.parent_span_id) == (session.trace_id, session.span_id)
    assert session.start_time_unix_nano == turn.start_time_unix_nano < turn.end_time_unix_nano
    assert {k: v for k, v in attributes(turn).items() if k.startswith("gen_ai.")} == {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.provider.name": "claude",
        "gen_ai.agent.name": "claude",
        "gen_ai.conversation.id": "s1",
        "gen_ai.request.model": "large",
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.cache_read.input_tokens": 60,
        "gen_ai.usage.output_tokens": 7,
    }
    assert failed.trace_id != turn.trace_id
    assert failed.status.code == failed.status.STATUS_CODE_ERROR
    assert "gen_ai.usage.input_tokens" not in attributes(failed)
    worked.run("audit", "-o", "../week.json")
    assert worked.run("audit", "--from", "../week.json", "--format", "otlp") == text


def test_words_are_left_out_unless_asked_for(worked):
    assert "marmalade" not in worked.run("audit", "--format", "otlp").lower()
    first, _ = traces_in(worked.run("audit", "--format", "otlp", "--with-prompts"))
    sent = attributes(first.scope_spans[0].spans[1])["gen_ai.input.messages"]
    parts = [{"type": "text", "content": "build the marmalade cart"}]
    assert json.loads(sent) == [{"role": "user", "parts": parts}]
    assert "no otlp form" in worked.refused("audit", "--format", "otlp", "--summary", code=2)


def test_queries_in_the_docs_run_and_count_overlapping_exports_once(worked, monkeypatch):
    duckdb = pytest.importorskip("duckdb")
    (worked.home / "exports").mkdir()
    for name in ("a.json", "b.json", "a.jsonl", "b.jsonl"):
        worked.run("audit", "-o", worked.home / "exports" / name)
    monkeypatch.chdir(worked.home)
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        queries = re.findall(r"(?s)```sql\n(.*?)```", MANUAL.read_text("utf-8"))
        assert [database.execute(query).fetchall() for query in queries] == [
            [("dev@example.com", "large", 1, 100, 7), ("dev@example.com", None, 1, None, None)],
            [("sales", "dev@example.com", "shop", "Refunds", "no key", 0)],
            [("shop", "unverified", 1)],
        ]


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_signing_as_the_docs_show_it_catches_a_changed_author(worked):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", MANUAL.read_text("utf-8"))
    sign, check = (block for block in blocks if "ssh-keygen -Y" in block)
    make_key = (
        "mkdir ~/.ssh && ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id_ed25519 && "
        'echo "dev@example.com $(cat ~/.ssh/id_ed25519.pub)" > allowed_signers'
    )
    done = worked.execute(["sh", "-ec", f"{make_key}\n{sign}{check}"])
    assert done.returncode == 0, done.stderr
    path = worked.root / "week.json"
    path.write_text(path.read_text().replace('"name":"Dev"', '"name":"Other"'))
    assert "Signature verification failed" in worked.execute(["sh", "-ec", check]).stderr


@pytest.mark.parametrize("is_notified", [False, True])
def test_turn_has_one_id_wherever_the_period_cuts_it(project, agent, is_notified):
    def ids(*options):
        (trace,) = traces_in(project.run("audit", "--format", "otlp", *options))
        return [span.span_id for span in trace.scope_spans[0].spans]

    project.clock_shift = -5 * 86_400
    agent.prompt("run the long job")
    project.clock_shift = 0
    if is_notified:
        agent.prompt("<task-notification>done</task-notification>")
    agent.stop()
    whole, late = project.home / "whole.json", project.home / "late.json"
    project.run("audit", "-o", whole)
    project.run("audit", "--since", "1h", "-o", late)
    expected = ids()
    assert len(expected) == 2
    for options in (
        ("--since", "1h"),
        ("--until", "1h"),
        ("--from", late),
        ("--from", whole, "--since", "1h"),
        ("--from", whole, "--from", late),
    ):
        assert ids(*options) == expected, options
