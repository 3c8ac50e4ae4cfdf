"""A report as OTLP JSON lines: a session is a trace, and a turn a span.

The attributes follow OpenTelemetry's GenAI conventions, version 1.41. Ids are made from the record,
so an engine that is given a turn twice can tell.
"""

import hashlib
from collections.abc import Iterator

from recovery import __version__, clock
from recovery.audit.model import Report, Turn
from recovery.audit.words import project_of
from recovery.jsonio import Json, compact

_SCHEMA = "https://opentelemetry.io/schemas/1.41.0"
_INTERNAL, _ERROR = 1, 2
# A long session takes several lines, since readers limit a line's length.
_LONGEST_LINE = 200_000

Value = str | int | list[str] | None


def as_otlp(reports: list[Report], with_prompts: bool) -> Iterator[str]:
    for report in reports:
        stores = {log.worktree: log.store for log in report.logs}
        starts = {(c.worktree, c.seq): c.first_seq for c in report.turn_context if c.first_seq}
        prompts = _prompts_of(report) if with_prompts else None
        sessions: dict[tuple[str | None, ...], list[Turn]] = {}
        for turn in report.turns:
            sessions.setdefault((stores[turn.worktree], turn.host, turn.session), []).append(turn)
        for session, turns in sessions.items():
            yield from _lines(report, _spans(session, turns, starts, prompts))


def _prompts_of(report: Report) -> dict[tuple[str | None, int | None], str]:
    """Return each prompt's text. Of its copies under several tasks, the longest is whole."""
    texts: dict[tuple[str | None, int | None], str] = {}
    for entries in (report.unassigned, *(task.entries for task in report.tasks)):
        for entry in entries:
            key = (entry.worktree, entry.seq)
            if entry.kind == "prompt" and len(entry.text) > len(texts.get(key, "")):
                texts[key] = entry.text
    return texts


def _lines(report: Report, spans: Iterator[Json]) -> Iterator[str]:
    """Yield `TracesData` objects, one to a line."""
    author, repository = report.author, report.repository
    resource: dict[str, Value] = {
        "service.name": "recover",
        "service.version": __version__,
        "user.full_name": author.name if author else None,
        "user.email": author.email if author else None,
        "vcs.repository.name": project_of(report),
        "vcs.repository.url.full": repository.url if repository else None,
    }
    scope = {"scope": {"name": "recover", "version": __version__}, "schemaUrl": _SCHEMA}
    opening = (
        f'{{"resourceSpans":[{{"resource":{compact({"attributes": _attributes(resource)})},'
        f'"scopeSpans":[{compact(scope)[:-1]},"spans":['
    )
    batch: list[str] = []
    size = 0
    for span in map(compact, spans):
        if batch and size + len(span) > _LONGEST_LINE:
            yield f"{opening}{','.join(batch)}]}}]}}]}}\n"
            batch, size = [], 0
        batch.append(span)
        size += len(span)
    yield f"{opening}{','.join(batch)}]}}]}}]}}\n"


def _spans(
    session: tuple[str | None, ...],
    turns: list[Turn],
    starts: dict[tuple[str | None, int], int],
    prompts: dict[tuple[str | None, int | None], str] | None,
) -> Iterator[Json]:
    trace, root, host = _id(32, *session), _id(16, *session, "session"), turns[0].host or "unknown"
    times = [(start := _nanos(t.at), max(start, _nanos(t.ended_at or t.at))) for t in turns]
    about: dict[str, Value] = {
        "gen_ai.agent.name": host,
        "gen_ai.conversation.id": turns[0].session,
    }
    whole = (min(start for start, _ in times), max(end for _, end in times))
    yield _span(trace, root, f"session {host}", whole, about)
    for turn, lasted in zip(turns, times, strict=True):
        attributes = about | _turn_attributes(turn)
        if prompts is not None:
            attributes |= _messages(prompts.get((turn.worktree, turn.seq)), turn)
        span_id = _id(16, *session, starts.get((turn.worktree, turn.seq), turn.seq))
        span = _span(trace, span_id, f"invoke_agent {host}", lasted, attributes)
        status = {"status": {"code": _ERROR}} if turn.ended == "failed" else {}
        yield span | {"parentSpanId": root} | status


def _span(
    trace: str, span: str, name: str, lasted: tuple[int, int], attributes: dict[str, Value]
) -> Json:
    return {
        "traceId": trace,
        "spanId": span,
        "name": name,
        "kind": _INTERNAL,
        "startTimeUnixNano": str(lasted[0]),
        "endTimeUnixNano": str(lasted[1]),
        "attributes": _attributes(attributes),
    }


def _turn_attributes(turn: Turn) -> dict[str, Value]:
    """Return names and counts only. A title or a command can repeat the words of a prompt."""
    outcomes = [check.rpartition(": ")[2] for check in turn.checks]
    tokens = turn.tokens
    return {
        "gen_ai.operation.name": "invoke_agent",
        # It is required, and no host says which service ran the model.
        "gen_ai.provider.name": turn.host or "unknown",
        "gen_ai.request.model": turn.model,
        "gen_ai.usage.input_tokens": tokens.input if tokens else None,
        "gen_ai.usage.cache_read.input_tokens": tokens.cached if tokens else None,
        "gen_ai.usage.output_tokens": tokens.output if tokens else None,
        "error.type": "_OTHER" if turn.ended == "failed" else None,
        "vcs.ref.head.name": turn.branch,
        "recover.turn.ended": turn.ended,
        "recover.task.ids": list(turn.tasks) or None,
        "recover.files.changed": len(turn.files),
        "recover.checks.passed": outcomes.count("passed"),
        "recover.checks.failed": outcomes.count("failed"),
    }


def _messages(prompt: str | None, turn: Turn) -> dict[str, Value]:
    def message(role: str, text: str, **more: str) -> str:
        return compact([{"role": role, "parts": [{"type": "text", "content": text}], **more}])

    reply = message("assistant", turn.closing, finish_reason="stop") if turn.closing else None
    return {
        "gen_ai.input.messages": message("user", prompt) if prompt else None,
        "gen_ai.output.messages": reply,
    }


def _attributes(values: dict[str, Value]) -> list[Json]:
    return [{"key": key, "value": _value(v)} for key, v in values.items() if v is not None]


def _value(value: str | int | list[str]) -> Json:
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(_value, value))}}
    # OTLP's JSON writes a 64-bit number as a string.
    return {"stringValue": value} if isinstance(value, str) else {"intValue": str(value)}


def _id(digits: int, *parts: object) -> str:
    return hashlib.sha256(compact(parts).encode()).hexdigest()[:digits]


def _nanos(at: str) -> int:
    return max(0, round(clock.epoch(at) * 1000)) * 1_000_000
