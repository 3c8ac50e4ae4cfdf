"""Reducing a plan in Markdown to its steps."""

import re
from itertools import accumulate

from recovery.core.carry_on import is_bare_carry_on
from recovery.sentences import start_of
from recovery.text import one_line

_HEADING = r"(?m)^(#{1,6}) +(.+)"
_NUMBERED = r"(?i)\W*(?:(?:step|phase|task|part|change|stage|fix) +\w{1,3}\b|\d{1,2}[a-z]?[.):])"
_STEPS_TITLE = r"(?i)\b(?:steps?|implementation|changes?|approach|tasks?|fix|solution|to ?do)\b"
_BACKGROUND = r"(?i)\b(?:context|background|summary|overview|problem|verification|notes?)\b"
_ITEM = r"(?m)^(?:\d{1,2}[.)]|[-*+]) +\S.*"
_SHORTEST_STEP = 90


def is_document(text: str) -> bool:
    """Return whether a prompt is a pasted plan, as opposed to prose."""
    return sum(len(marks) > 1 for marks, _ in re.findall(_HEADING, _without_code(text))) > 1


def asks_for_more_of_a_plan(request: str) -> bool:
    """Return whether a request may lean on an earlier plan, as "now phase 2" and "go on" do."""
    names_a_part = re.search(r"(?i)\b(?:plan|phase|step|next|rest|remaining)\b", request[:100])
    return bool(names_a_part) or is_bare_carry_on(request)


def plan_title(text: str, limit: int) -> str:
    """Return a pasted plan up to its first section."""
    return start_of(text.partition("\n##")[0] or text, limit)


def plan_excerpt(text: str, limit: int) -> str:
    """Return the plan whole if it fits, and else its title and its steps."""
    steps = _steps(_without_code(text))
    if len(text) <= limit or not steps:
        return start_of(text, limit)
    opening, _, _ = text.partition("\n##")
    title = start_of(
        opening[: opening.find(steps[0])] if steps[0] in opening else opening, min(160, limit // 3)
    )
    room = limit - len(title) - len(" Steps: ")
    needs = accumulate(min(len(step), _SHORTEST_STEP) + 3 for step in steps)
    kept = steps[: max(1, sum(need <= room for need in needs))]
    more = f" | and {len(steps) - len(kept)} more" if len(kept) < len(steps) else ""
    lengths, room = sorted(len(one_line(step)) for step in kept), room - len(more) - 3 * len(kept)
    # Short steps leave their share to the long ones.
    share = max((room - sum(lengths[:n])) // (len(kept) - n) for n in range(len(kept)))
    listed = " | ".join(start_of(step, max(share, 10)) for step in kept)
    return f"{title} Steps: {listed}{more}".strip()


def _without_code(text: str) -> str:
    return re.sub(r"(?s)```.*?(?:```|\Z)", "", text)


def _steps(text: str) -> list[str]:
    headings = list(re.finditer(_HEADING, text))
    numbered = [heading for heading in headings if re.match(_NUMBERED, heading[2])]
    if len(numbered) > 1:
        top = min(len(heading[1]) for heading in numbered)
        return [heading[2] for heading in numbered if len(heading[1]) == top]
    for heading in headings:
        if len(heading[1]) > 1 and re.search(_STEPS_TITLE, heading[2]):
            body = re.split(rf"(?m)^#{{1,{len(heading[1])}}} ", text[heading.end() :])[0]
            titles = [title for _, title in re.findall(_HEADING, body)]
            if steps := titles or re.findall(_ITEM, body):
                return steps
    sections = [h[2] for h in headings if len(h[1]) > 1 and not re.search(_BACKGROUND, h[2])]
    return sections if len(sections) > 1 else re.findall(_ITEM, text)
