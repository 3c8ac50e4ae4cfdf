"""Choosing the user's rules that still stand."""

from recovery import clock
from recovery.activity import stream
from recovery.brief.model import Standing
from recovery.brief.record import SessionRecord
from recovery.core.carry_on import is_bare_carry_on
from recovery.core.standing import Rule, not_lifted, standing_in
from recovery.core.turns import Turn
from recovery.workspace.view import StoreView

_MOST = 20


def standing_rules(view: StoreView, records: list[SessionRecord]) -> list[Standing]:
    """Return the lasting rules and those of the latest job, newest first and each once."""
    taken_back = {seq for record in records for seq in record.taken_back}
    rules = [rule for rule in view.state.rules if rule.seq not in taken_back]
    worked = [(turn, record) for record in records for turn in record.turns if turn.changes]
    worked.sort(key=lambda pair: clock.epoch(pair[0].at))
    rules += [rule for rule in _for_a_job(records) if not _job_is_over(view, rule, worked)]
    found: dict[str, Standing] = {}
    for rule in sorted(rules, key=lambda rule: clock.epoch(rule.at))[::-1]:
        is_logged = 0 < rule.seq <= view.log.end.seq
        found.setdefault(rule.text.casefold(), Standing(rule.text, rule.at, rule.ref * is_logged))
    return list(found.values())[:_MOST]


def _for_a_job(records: list[SessionRecord]) -> list[Rule]:
    """Return the rules that the state does not keep. It has the lasting ones of every prompt."""
    spoken = [(words, record.actor.key) for record in records for words in _users_words(record)]
    rules: list[Rule] = []
    for (at, seq, said), key in sorted(spoken, key=lambda pair: clock.epoch(pair[0][0])):
        found = [Rule(text, at, seq, key) for text in standing_in(said)]
        rules = not_lifted(rules[-_MOST:], said)
        rules += [rule for rule in found if not (rule.is_lasting and rule.seq)]
    return rules


def _users_words(record: SessionRecord) -> list[tuple[str, int, str]]:
    """Return the time, `seq` and text of each prompt and refusal. A refusal's `seq` is 0."""
    prompts = [(prompt.at, prompt.seq, prompt.text) for prompt in record.prompts]
    refusals = (row for row in record.outline if row.kind == stream.REJECTION)
    return prompts + [(row.at, 0, row.text) for row in refusals]


def _job_is_over(view: StoreView, rule: Rule, worked: list[tuple[Turn, SessionRecord]]) -> bool:
    """Return whether the first work after the rule is finished, and other work has followed."""
    given = clock.epoch(rule.at)
    later = [(turn, record) for turn, record in worked if turn.changes[-1].ended >= given]
    if not later:
        return False
    job, its_record = later[0]
    if any(task_id in view.state.tasks for task_id in job.touched):
        return False
    for turn, record in later[1:]:
        is_same = any(task_id in turn.touched for task_id in job.touched)
        if not job.touched:  # With no task to go by, the job is the session.
            is_same = record is its_record or is_bare_carry_on(record.prompts[0].text)
        if not is_same:
            return True
    return False
