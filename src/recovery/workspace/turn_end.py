"""What the event of a turn's end says: the reply, the tokens, and a summary of the work."""

from recovery.core.changes import latest_of_each
from recovery.core.observed import Usage
from recovery.core.replies import shortened
from recovery.core.schema import TurnEnd, TurnEnded
from recovery.core.sessions import Session
from recovery.core.turns import question_in, work_since_last_end
from recovery.sentences import end_of
from recovery.text import clip, one_line
from recovery.workspace.proof import checks_summary

LONGEST_CAUSE = 300
_KEPT_OF_START = 300
_KEPT_OF_CLOSING = 1000
_KEPT_OF_QUESTION = 400
_MOST_FILES = 20
_LONGEST_MODEL = 100


def ended_with(reply: str, keeps_more_than_its_start: bool = True) -> TurnEnded:
    """Return the end of a turn that was answered. The reply is already redacted."""
    ended = TurnEnded(reply=clip(reply, _KEPT_OF_START) or None, logged=True)
    if keeps_more_than_its_start and len(reply) > _KEPT_OF_START:
        ended.closing = shortened(reply, _KEPT_OF_CLOSING)
    if keeps_more_than_its_start and (asked := question_in(reply)):
        ended.question = end_of(asked, _KEPT_OF_QUESTION)
    return ended


def add_usage(ended: TurnEnd, usage: Usage | None, stated_model: str | None = None) -> None:
    model = (usage and usage.model) or stated_model
    # A longer one is no model's name, and cutting it could leave half a secret.
    if model and len(model) <= _LONGEST_MODEL:
        ended.model = model
    if usage:
        ended.tokens_in, ended.tokens_out = str(usage.input), str(usage.output)
        ended.tokens_cached = str(usage.cached)


def add_summary(ended: TurnEnd, session: Session | None) -> None:
    """Name the turn's files and checks in its end, for a reader of the log."""
    changes, runs = work_since_last_end(session.turns if session else [])
    paths = [one_line(change.path) for change in latest_of_each(changes)[-_MOST_FILES:]]
    ended.edited, ended.checks = "\n".join(paths) or None, checks_summary(runs)
