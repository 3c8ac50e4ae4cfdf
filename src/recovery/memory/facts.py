"""Facts do not age, so they are kept by topic: one Markdown list each."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from recovery.decoding import Undecodable, decode
from recovery.errors import Refusal
from recovery.memory.folders import MemoryFolder
from recovery.store import files
from recovery.text import escape_markdown, one_line, unescape_markdown

_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


@dataclass(frozen=True)
class Fact:
    topic: str
    text: str
    scope: str


def topic_name(topic: str) -> str:
    name = "-".join(topic.casefold().split())
    if not re.fullmatch(r"\w[\w-]{0,59}", name) or _WINDOWS_DEVICES.fullmatch(name):
        raise Refusal(
            f"{one_line(topic, 70)!r} is not a topic. A topic is a name of letters, "
            "digits and dashes, never a path."
        )
    return name


def add_fact(place: MemoryFolder, topic: str, redacted_text: str) -> Fact:
    fact = Fact(topic_name(topic), one_line(redacted_text), place.scope)
    if not fact.text:
        raise Refusal("A fact needs some text.")
    with place.writing("facts"):
        if fact not in read_facts([place])[0]:
            place.append_line(
                f"facts/{fact.topic}.md", f"- {escape_markdown(fact.text)}", f"# {fact.topic}\n\n"
            )
    return fact


def fact_files(place: MemoryFolder) -> list[str]:
    return [f"facts/{name}" for name in place.names("facts") if name.endswith(".md")]


def read_facts(
    places: list[MemoryFolder], redact: Callable[[str], str] = str
) -> tuple[list[Fact], list[str]]:
    """Return the facts, and the files or lines that could not be read."""
    facts, problems = [], []
    for place in places:
        for name in fact_files(place):
            try:
                lines = decode(files.read(place.file(name)) or b"").split("\n")
            except Undecodable as error:
                problems.append(f"{place.label(name)} was skipped: {error}.")
                continue
            texts: list[str] = []
            for number, line in enumerate(lines, 1):
                bullet = re.match(r"\s*(?:[-*+•]|\d+[.)])\s+", line)
                if re.match(r"[<=>|]{7}", line):
                    problems.append(
                        f"{place.label(name)} line {number} is a merge conflict marker."
                    )
                elif texts and not bullet and line[:1].isspace() and line.strip():
                    texts[-1] += f" {line.strip()}"
                elif line.strip() and not line.lstrip().startswith("#"):
                    texts.append(line[bullet.end() if bullet else 0 :].strip())
            facts += [
                Fact(name[len("facts/") : -3], redact(unescape_markdown(text)), place.scope)
                for text in dict.fromkeys(texts)
            ]
    return facts, problems
