"""Hiding, in what is shown, the text that matches a pattern which was added after it was logged."""

import json
import re
from collections.abc import Callable
from dataclasses import replace

from recovery.core.schema import keys_holding
from recovery.core.state import State
from recovery.store.dataclass_json import decoder_for, encode
from recovery.workspace.view import StoreView

STILL_STORED = (
    "Text that matches redact_patterns is hidden here, but is still in the files from before the "
    "pattern was added. To erase it: recover forget --match"
)
# The state's fields that hold an event's words or paths, under the event's key or their own.
_WORDS = {*keys_holding("Text"), "goal", "cause", "file", "files", "path", "folder", "missed_files"}
_WORDS |= {"said", "hint", "ref"}
_TIMESTAMP = r"\d{4}-\d\d-\d\dT[\d:.+-]+"


def for_display(view: StoreView, warn: Callable[[str], None]) -> StoreView:
    """Return the view with its state and events redacted again. `warn` is called at most once."""
    if not view.settings.redact_patterns:
        return view
    warnings = [STILL_STORED]

    def hide(text: str) -> str:
        hidden = view.settings.redact_configured(text)
        if hidden != text and warnings:
            warn(warnings.pop())
        return hidden

    decode = decoder_for(State)
    state = decode(_rewritten(json.loads(encode(view.state)), hide)) if decode else view.state
    state.snapshot = view.state.snapshot  # It is compared with the files, and not shown.
    return replace(view, state=state, log=replace(view.log, rewrite=hide))


def _rewritten(value: object, hide: Callable[[str], str], is_words: bool = False) -> object:
    if isinstance(value, dict):
        return {key: _rewritten(inner, hide, key in _WORDS) for key, inner in value.items()}
    if isinstance(value, list):
        return [_rewritten(inner, hide, is_words) for inner in value]
    return (
        hide(value)
        if is_words and isinstance(value, str) and not re.fullmatch(_TIMESTAMP, value)
        else value
    )
