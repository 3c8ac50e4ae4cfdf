"""An observed session in words: the request, what was done since, and what the agent said last."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby

from recovery import clock
from recovery.activity.failures import failure_lines, plain_lines
from recovery.brief.model import (
    STILL_OPEN,
    Brief,
    Observed,
    ObservedAnswer,
    ObservedCommand,
    ObservedEdit,
    ObservedSubagent,
    Request,
)
from recovery.brief.plans import asks_for_more_of_a_plan, is_document, plan_excerpt, plan_title
from recovery.brief.section import Entry, Section, fixed
from recovery.brief.subagents import findings_in
from recovery.brief.wording import without_an_end
from recovery.core.carry_on import is_bare_carry_on
from recovery.core.observed import DONE, FAILED, PASSED, STARTED, UNKNOWN
from recovery.core.prompts import needs_context, picks_an_option, refers_back
from recovery.core.prose import own_sentences
from recovery.core.shell import only_reads, split_commands
from recovery.core.turns import question_in
from recovery.likeness import stems
from recovery.sentences import both_ends_of, end_of, reply_excerpt, start_of
from recovery.text import listed, one_line, quoted

_ENDINGS = {
    "answered": "answered its last request",
    "interrupted": "was interrupted by the user",
    "failed": "did not answer its last request",
}
_BEFORE_REQUEST = "The agent's words before the last request"
_USUAL_REQUESTS = 3
_REPORTS = 2
_ANSWERS = 8
_SHORT_REMARK, _BARE_REMARK = 200, 80
# Beside those that only read, these say nothing of where the work stands.
_LOOKING = ("python -c ", "python3 -c ", "node -e ", "xargs ", "gh run ", "recover ")
# These move the work on in a way that no edit shows, and should not be done twice.
_STEP = (
    r"git (?:commit|push|tag|merge|rebase|pull|checkout|switch|stash|reset|revert|cherry-pick) "
    r"|git worktree add "
    r"|gh (?:pr|issue|release) (?:create|comment|merge|close) "
    r"|(?:\S+ ){1,3}(?:publish|deploy|migrate)\b"
)
_HERE_DOCUMENT = r""""?\$\(cat <<-?['"]?\w+['"]?\s*\)"?"""
_TEST_NAME = r"(?<![/\w])(?:test_\w+|Test[A-Z_]\w*)(?![\w./]|::)"
_LAST_STEPS = 2
_CHECKS = 3


def stories(brief: Brief, now: float) -> list[Section]:
    """Return a section for each session: one in full, and the others in brief."""
    lead = lead_session(brief)
    return [
        Section(
            _title(session, brief, now),
            list(_full_story(session) if session is lead else _short_story(session)),
            "recover resume --json",
            is_story=True,
        )
        for session in sorted(brief.observed, key=lambda session: not session.own)
    ]


def is_at_work(session: Observed) -> bool:
    """Return whether it is another session, known to be in the middle of a turn right now."""
    return session.ended == "cut_off" and session.running is True and not session.own


def lead_session(brief: Brief) -> Observed | None:
    """Return the asker's own session, or else the latest that did more than answer a question."""
    ranked = sorted(
        brief.observed, key=lambda s: (not s.own, s.ended == "answered" and not s.edits)
    )
    return ranked[0] if ranked else None


def _title(session: Observed, brief: Brief, now: float) -> str:
    if session.own:
        return "This session so far"
    branches = [proof["branch"] for proof in brief.evidence if proof["kind"] == "commit"]
    facts = [session.host or "unknown host", clock.ago(session.at, now)]
    has_switched = any(drift.kind == "branch" for drift in brief.drift)
    if session.branch and branches and session.branch not in branches and not has_switched:
        facts.append(f"asked on branch {one_line(session.branch, 60)}")
    facts += ["begun by recover continue"] * session.continued
    which = "Last" if session is brief.observed[0] else "Earlier"
    ending = _ENDINGS.get(session.ended) or without_an_end(session.running)
    if session.ended == "answered" and any(one.report is None for one in session.subagents):
        ending = "was waiting for a subagent"
    return f"{which} session ({'; '.join(facts)}) {ending}"


def _full_story(session: Observed) -> Iterator[Entry]:
    yield from _earlier_requests(session)
    yield from _activity_entries(session, since_request=False)
    yield from _context(session)
    yield from _last_request(session)
    yield from _activity_entries(session, since_request=True)
    yield from _subagents(session)
    if summary := session.compaction:
        yield Entry(partial(_request, "The host's summary, at a compaction", summary), 300, 500)
    yield from _last_words(session)
    if open_todos(session):
        yield Entry(partial(_todos, session), 150, 400, rank=1)
    yield from _reopening(session)


def _context(session: Observed) -> Iterator[Entry]:
    """Yield the reply before the last request, unless that request is clear without it."""
    is_dependent = needs_context(session.request)
    has_gone_on = session.said and is_bare_carry_on(session.request)
    if not session.context or (has_gone_on and not question_in(session.context)):
        return
    word = partial(_reply, _BEFORE_REQUEST, session.context, is_dependent)
    if picks_an_option(session.request):
        yield Entry(word, 640, 900)
    elif not session.said:  # Nothing else says what the request is about.
        yield Entry(word, 480, 720)
    elif is_dependent:
        yield Entry(word, 200, 200)


def _subagents(session: Observed) -> Iterator[Entry]:
    for one in [one for one in session.subagents if findings_in(one.report or "")][-_REPORTS:]:
        yield Entry(partial(_report, one), 280, 500, rank=1)
    if out := [quoted(one_line(one.job, 60)) for one in session.subagents if one.report is None]:
        label = "No report yet from the subagent" + "s" * (len(out) > 1)
        yield fixed(f"{label} {listed(out, 4)}", rank=1)


def _report(subagent: ObservedSubagent, width: int) -> str:
    findings = one_line(findings_in(subagent.report or ""), width)
    return f"The subagent {quoted(one_line(subagent.job, 60))} reported: {quoted(findings)}"


def _reopening(session: Observed) -> Iterator[Entry]:
    is_left = session.ended != "answered" and not (session.running or session.own)
    if session.resume_command and is_left:
        yield replace(fixed(f"To reopen it: {session.resume_command}"), is_extra=True)


def _short_story(session: Observed) -> Iterator[Entry]:
    checks = ([check for check in session.checks if check.outcome == FAILED] or session.checks)[-1:]
    if session.context and needs_context(session.request):
        yield Entry(partial(_reply, _BEFORE_REQUEST, session.context, True), 120, 250, rank=3)
    for entry in _last_request(session):
        yield Entry(entry.word, 120, 300, rank=1)
    yield from (replace(entry, rank=3, is_vital=False) for entry in _edits("Edited", session.edits))
    yield from (
        Entry(partial(command_line, "Last check", [check]), 80, 200, rank=3) for check in checks
    )
    for entry in _last_words(session):
        yield Entry(entry.word, 120, 250, rank=3)
    yield from _reopening(session)


def _earlier_requests(session: Observed) -> Iterator[Entry]:
    if session.carries_on:
        yield Entry(partial(_request, "It carries on from", session.carries_on), 150, 400, rank=1)
    earlier = _worth_quoting(session)
    main, first = _main_requests(earlier, session.request), _first_request(earlier)
    usual, needs_steps = (
        [first, *main, *_news_in(earlier)],
        asks_for_more_of_a_plan(session.request),
    )
    for age, request in zip(range(len(earlier), 0, -1), earlier, strict=True):
        if request.context and age <= 2:
            offer = partial(_reply, "The agent had offered", request.context, True)
            yield Entry(offer, 200, 400, rank=2, is_extra=age > 1)
        is_main, is_first = request in main, request is session.earlier_requests[0]
        yield Entry(
            partial(_earlier_request, request, is_first, needs_steps),
            240 if is_main or request is first else 130,
            480 if is_main else 240,
            is_vital=request.outcome == STILL_OPEN and age == 1,
            rank=0 if is_main else 2 if request is first else 1 + age,
            is_extra=request not in usual,
        )


def _news_in(earlier: list[Request]) -> list[Request]:
    """Return those that failed, and the latest that are not settled."""
    failed = [one for one in earlier if (one.outcome or "").startswith(FAILED)]
    return failed + [one for one in earlier[-_USUAL_REQUESTS:] if not _is_settled(one)]


def _is_settled(request: Request) -> bool:
    """Return whether it is a bare assent, or a question that was answered with no work."""
    if request.task or request.outcome or request.context:
        return False
    return refers_back(request.text) or request.text.endswith("?")


def _first_request(earlier: list[Request]) -> Request | None:
    """Return the one that says what the session is about."""
    return next((one for one in earlier if one.text[0] == "/" or not needs_context(one.text)), None)


def _main_requests(earlier: list[Request], last: str) -> list[Request]:
    """Return those that are still open, and the one that a short last request is about."""
    standalone = [request for request in earlier if not needs_context(request.text)]
    of_open_tasks = [one for one in earlier if one.task and not one.evidence]
    unanswered = [request for request in earlier if request.outcome == STILL_OPEN]
    subject = standalone[-1:] if needs_context(last) else []
    return [*of_open_tasks[:1], *unanswered[:1], *unanswered[-1:], *subject]


def _earlier_request(request: Request, is_first: bool, needs_steps: bool, width: int) -> str:
    """Quote a request with what came of it. A pasted log or a finished plan is cut first."""
    fate = request.outcome and one_line(request.outcome, 150)
    if request.task:
        fate = "answered" if request.evidence else fate or f"task {request.task}"
    label = ("First request" if is_first else "Earlier request") + (f" ({fate})" if fate else "")
    if not is_document(request.text):
        own = " ".join(own_sentences(request.text)) if len(request.text) > width else ""
        is_mostly_pasted = 0 < 2 * len(own) < len(request.text) and width < len(request.text)
        return _request(label, f"{own} …" if is_mostly_pasted else request.text, width)
    if request.evidence and not needs_steps:
        return f"{label}: {quoted(plan_title(request.text, min(width, 200)))}"
    return _request(label, request.text, 2 * width)


def _worth_quoting(session: Observed) -> list[Request]:
    """Return the earlier requests without bare approvals and those that were sent again."""
    later, kept = [session.request], []
    for request in reversed(session.earlier_requests):
        is_bare = len(request.text.split()) <= 3 and needs_context(request.text)
        is_command = request.text.startswith("/") and " " in request.text
        says_something = request.outcome or request.context or is_command or not is_bare
        was_sent_again = any(
            text == request.text or (not is_bare and _is_reworded(request.text, text))
            for text in later
        )
        if request.text and says_something and not was_sent_again:
            kept.append(request)
        later.append(request.text)
    return kept[::-1]


def _is_reworded(request: str, later: str) -> bool:
    """Return whether the later request says all of it again, as one that was sent too soon does."""
    if later.startswith(request):
        return True
    if later[:20] != request[:20]:
        return False
    said = stems(request)
    return len(said) > 3 and len(said & stems(later)) >= 0.85 * len(said)


def _activity_entries(session: Observed, since_request: bool) -> Iterator[Entry]:
    """Yield what was settled, edited and run, either before the last request or since it."""
    answers = session.answers[-_ANSWERS:]
    for age, answer in zip(range(len(answers), 0, -1), answers, strict=True):
        if answer.since_request == since_request:
            yield Entry(partial(_answer, answer), 120, 240, rank=age // 2)
    if (plan := session.plan) and session.plan_since_request == since_request:
        yield Entry(
            lambda width: f"Approved plan: {quoted(plan_excerpt(plan, width))}", 250, 600, rank=1
        )
    edits = [edit for edit in session.edits if edit.since_request == since_request]
    yield from _edits("Edited since" if since_request else "Edited earlier", edits)

    label = "Ran" if since_request else "Ran earlier"
    others = [one for one in _other_checks(session) if one.since_request == since_request]
    for _, alike in groupby(others, lambda check: check.outcome):
        yield Entry(partial(command_line, label, list(alike)), 80, 120, rank=1)
    for check in failed_checks(session):
        if check.since_request == since_request:
            least, most = (150, 150) if check.stale else (200, 300)
            yield Entry(partial(command_line, label, [check]), least, most, is_vital=since_request)
    for action in _last_actions(session) if since_request else ():
        yield Entry(partial(command_line, label, [action]), 100, 160, rank=2)


def _last_request(session: Observed) -> Iterator[Entry]:
    def word(width: int) -> str:
        if not session.request:
            return f"Last request: {'none' if session.continued else 'the host withheld its text'}"
        line = _request("Last request", session.request, width)
        is_cut = len(one_line(session.request)) > width
        return f"{line} (whole: recover show {session.ref})" if is_cut and session.ref else line

    yield Entry(word, 240, 1200, is_vital=True, prefers_whole=True)
    if cause := session.cause:
        yield Entry(
            lambda width: f"Its turn failed: {quoted(one_line(cause, width))}",
            100,
            300,
            is_vital=True,
        )


def _last_words(session: Observed) -> Iterator[Entry]:
    if (said := session.said) is None:
        return
    if session.ended == "answered":
        label = "The agent replied"
        for first in session.said_before[:1]:
            if question_in(first) or (len(said) < _SHORT_REMARK and not session.subagents):
                yield Entry(partial(_reply, label, first, False), 240, 600)
                label = "After a notification, it said"
        yield Entry(partial(_reply, label, said, False), 480 if session.question else 320, 720)
    elif len(said) < _BARE_REMARK:
        yield Entry(partial(_remarks, [*session.said_before[-1:], said]), 240, 360)
    else:
        yield Entry(partial(_reply, "The agent said last", said, False), 320, 720)


def _remarks(remarks: list[str], width: int) -> str:
    """Quote the agent's last remarks, since one such as "Now the tests:" says little alone."""
    texts = [end_of(text, width) for text in reversed(remarks)]
    return f"The agent said last: {quoted(' […] '.join(reversed(_that_fit(texts, width))))}"


def _edits(label: str, edits: list[ObservedEdit]) -> Iterator[Entry]:
    places = [one_line(e.file, 150) + (f":{e.line}" if e.line else "") for e in reversed(edits)]

    def word(width: int) -> str:
        shown = _that_fit(places, width)
        more = f" and {len(places) - len(shown)} more" if shown != places else ""
        return f"{label}{', latest first' * (len(places) > 1)}: {', '.join(shown)}{more}"

    if edits:
        least, most = (120, 240) if edits[-1].since_request else (80, 120)
        yield Entry(word, least, most, is_vital=edits[-1].since_request)


def _request(label: str, text: str, width: int) -> str:
    excerpt = plan_excerpt(text, width) if is_document(text) else both_ends_of(text, width)
    return f"{label}: {quoted(excerpt)}"


def _reply(label: str, text: str, with_options: bool, width: int) -> str:
    plain = re.sub(r"(?m)^#{1,6} |(?<![\w/*])\*\*([^*\n/]{1,200})\*\*", r"\1", text)
    return f"{label}: {quoted(reply_excerpt(plain, width, with_options))}"


def _answer(answer: ObservedAnswer, width: int) -> str:
    words = quoted(one_line(answer.answer, 2 * width))
    if answer.refused:
        return f"The user refused {one_line(answer.question, 80)}, saying: {words}"
    return f"Asked {quoted(end_of(answer.question, width))}, the user answered {words}"


def open_todos(session: Observed) -> list[tuple[str, str]]:
    """Return the text and status of each, those in progress first."""
    todos = [(todo["text"], todo["status"]) for todo in session.todos if todo["status"] != DONE]
    return sorted(todos, key=lambda todo: todo[1] != STARTED)


def _todos(session: Observed, width: int) -> str:
    texts = [
        f"[{status.replace('_', ' ')}] {start_of(text, 150)}"
        for text, status in open_todos(session)
    ]
    shown = _that_fit(texts, width)
    more = f"; and {len(texts) - len(shown)} more" if shown != texts else ""
    return f"Its open todos: {'; '.join(shown)}{more}"


def _that_fit(texts: list[str], width: int) -> list[str]:
    """Return the leading texts that fit together, and always the first."""
    lengths = accumulate(len(text) + 2 for text in texts)
    return texts[: max(1, sum(length <= width for length in lengths))]


def _last_actions(session: Observed) -> list[ObservedCommand]:
    """Return the last steps since the request, and the last command if its turn ended with it."""
    since = [command for command in session.commands if command.since_request]
    steps = [command for command in since if not command.check and _is_a_step(command)]
    acting = [command for command in since if command.check or not _only_looks(command)]
    is_last_act = acting and not acting[-1].check and not acting[-1].stale
    last = acting[-1:] if is_last_act and session.ended != "answered" else []
    worked = [step for step in steps if step.outcome != FAILED or step is steps[-1]]
    return list(dict.fromkeys([*worked[-_LAST_STEPS:], *last]))


def has_run(session: Observed, *steps: str) -> bool:
    """Return whether its story tells of one of those commands, and not as a failure."""
    actions = (one.command for one in _last_actions(session) if one.outcome != FAILED)
    return any(step in action for action in actions for step in steps)


def failed_checks(session: Observed) -> list[ObservedCommand]:
    """Return the latest failures, but for those of finished work that has been changed since."""
    failures = [check for check in session.checks if check.outcome == FAILED]
    return [check for check in failures if not (check.of_finished_work and check.stale)][-_CHECKS:]


def _other_checks(session: Observed) -> list[ObservedCommand]:
    """Return the latest passes, and the very last run if nothing is known of it."""
    failing = {check.command for check in failed_checks(session)}
    passes = [check for check in session.checks[-_CHECKS:] if check.outcome == PASSED]
    unknown = [check for check in session.checks[-1:] if check.outcome not in (PASSED, FAILED)]
    return passes + [check for check in unknown if check.command not in failing]


def failing_test(check: ObservedCommand) -> str | None:
    """Return the name of the test that failed, if the output names just one."""
    lines = (check.failure or "").splitlines()
    names = {name for line in lines for name in re.findall(_TEST_NAME, line)[-1:]}
    return names.pop() if len(names) == 1 else None


def command_name(command: ObservedCommand, width: int) -> str:
    text = re.sub(_HERE_DOCUMENT, "…", command.check or command.command).removesuffix(" 2>&1")
    plain = one_line(text, width).replace("`", "'")
    return f"`{plain}`"


def command_line(label: str, commands: list[ObservedCommand], width: int) -> str:
    """Return commands and their outcomes as one line.

    Output is untrusted, so it gets no line of its own and cannot close its quotation.
    """
    parts, are_stale = [], all(command.check and command.stale for command in commands)
    for command in commands:
        outcome = _outcome(command, width)
        edited = " before the last edit" * bool(command.check and command.stale and not are_stale)
        parts.append(f"{command_name(command, min(width, 200))} {outcome}{edited}".rstrip())
    return f"{label}: {', '.join(parts)}{'; files edited since' * are_stale}"


def _outcome(command: ObservedCommand, width: int) -> str:
    if command.outcome == PASSED:
        # Only a check's output is judged. A wrapper can exit 0 though its command failed.
        return command.result or (PASSED if command.check else "")
    if command.outcome != FAILED:
        has_remark = command.result and UNKNOWN not in command.result
        return f"({command.result if has_remark else 'recover could not read its result'})"
    named = (command.failure or "").splitlines() or failure_lines(plain_lines(command.output or ""))
    details = named[: max(1, width // 100)]
    share = min(300, max(width * 2 // 3, width // max(1, len(details))))
    shown = " | ".join(one_line(detail, share) for detail in details).replace('"', "'")
    return f"failed: {quoted(shown)}" if shown else "failed"


def _lines_in(command: ObservedCommand) -> list[tuple[str, bool]]:
    """Return each simple command's words, and whether it only reads."""
    # What follows the cut in a long command is not known, and may be inside a quotation.
    known = split_commands(command.command)[: 2 if command.command.endswith("…") else None]
    return [(f"{' '.join(one.words)} ".removeprefix("rtk "), only_reads(one)) for one in known]


def _is_a_step(command: ObservedCommand) -> bool:
    lines = _lines_in(command)
    return any(
        re.match(_STEP, line)
        for line, reads in lines
        if line.startswith(("git ", "gh ")) or not reads
    )


def _only_looks(command: ObservedCommand) -> bool:
    looks = (reads or line.startswith(_LOOKING) for line, reads in _lines_in(command))
    return all(looks) and not _is_a_step(command)
