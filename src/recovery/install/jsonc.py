"""Splicing JSON that may have comments and trailing commas, leaving every other byte alone.

No maintained Python library does that. Each `remove` undoes an `add` exactly.
"""

import json
import re
from dataclasses import field

from recovery.errors import Refusal
from recovery.lean_dataclass import lean_dataclass

_BLANK = re.compile(r"(?:[ \t\r\n\ufeff]+|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]*/\*[^\n]*?\*/)*(?:[ \t]*//[^\r\n]*|[ \t]+(?=\r?\n))?")
_LINE_ENDS = re.compile(r",?[ \t]*\r?\n")
_DEEPEST = 100
_SCALARS = json.JSONDecoder()


class Unparsable(Refusal):
    """Not JSON, even allowing for comments and trailing commas."""


@lean_dataclass(eq=False)
class Node:
    """A value's span. `head` is where its key starts, if it has one, and `comma` its comma."""

    start: int
    end: int
    value: object
    children: "list[Node]" = field(default_factory=list)
    key: str | None = None
    head: int = 0
    comma: int | None = None

    def child(self, key: str) -> "Node | None":
        return next((child for child in reversed(self.children) if child.key == key), None)


class Document:
    """JSON text that can be changed in place."""

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'\n([ \t]+)"', text)
        self._indent = indented[1] if indented else "  "
        self._load(text)

    def find(self, keys: tuple[str, ...]) -> Node | None:
        node: Node | None = self.root
        for key in keys:
            node = node and node.child(key)
        return node

    def add(self, container: Node, value: object, key: str | None = None) -> None:
        """Add a last element to an array or, with `key`, a last member to an object."""
        margin = self._margin(container.start)
        last = container.children[-1] if container.children else None
        is_inline = last is not None and "\n" not in self.text[container.start : last.head]
        inner = self._margin(last.head) if last and not is_inline else margin + self._indent
        member = ("" if key is None else f"{json.dumps(key)}: ") + self._spell(
            value, None if is_inline else inner
        )
        lead = " " if is_inline else self._newline + inner
        if last is None:
            has_break = "\n" in self.text[container.start : container.end]
            place = container.start + 1
            self._splice(
                (place, place, lead + member + ("" if has_break else self._newline + margin))
            )
        elif last.comma is not None:
            place = last.comma + 1 if is_inline else self._end_of_line(last.comma + 1)
            self._splice((place, place, f"{lead}{member},"))
        else:
            place = last.end if is_inline else self._end_of_line(last.end)
            self._splice((last.end, last.end, ","), (place, place, lead + member))

    def remove(self, container: Node, node: Node) -> None:
        index = container.children.index(node)
        comma_before = container.children[index - 1].comma if index else None
        gap_start = (container.start if comma_before is None else comma_before) + 1
        gap = self.text[gap_start : node.head].rstrip(" \t")
        kept = gap.removesuffix("\n").removesuffix("\r")
        # A line break that ends a comment has to stay if more follows on this line.
        if "//" in kept.rpartition("\n")[2] and not _LINE_ENDS.match(self.text, node.end):
            kept = gap
        comma = comma_before if node.comma is None else node.comma
        commas = [] if comma is None else [(comma, comma + 1, "")]
        self._splice((gap_start + len(kept), node.end, ""), *commas)

    def replace(self, node: Node, value: object) -> None:
        self.respell(node, self._spell(value, self._margin(node.head)))

    def respell(self, node: Node, text: str) -> None:
        self._splice((node.start, node.end, text))

    def _spell(self, value: object, margin: str | None) -> str:
        if margin is None:
            return json.dumps(value)
        return json.dumps(value, indent=self._indent).replace("\n", self._newline + margin)

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _end_of_line(self, position: int) -> int:
        """Return the position after any comment there, so that it stays beside what it is about."""
        return _end_of(_REST_OF_LINE, self.text, position)

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text, in_order = self.text, sorted(edits, key=lambda edit: edit[0])
        for start, end, inserted in reversed(in_order):
            text = text[:start] + inserted + text[end:]
        self._load(text)

    def _load(self, text: str) -> None:
        self.text = text
        self.root = self._value(self._skip(0), 0)
        if (end := self._skip(self.root.end)) < len(text):
            raise self._fault(end)

    def _value(self, start: int, depth: int) -> Node:
        opener = self.text[start : start + 1]
        if opener not in ("{", "["):
            try:
                value, end = _SCALARS.raw_decode(self.text, start)
            except ValueError as error:
                raise self._fault(start) from error
            return Node(start, end, value)
        closer = "}" if opener == "{" else "]"
        children: list[Node] = []
        position = self._skip(start + 1)
        while not self.text.startswith(closer, position):
            if depth > _DEEPEST or (children and children[-1].comma is None):
                raise self._fault(position)
            children.append(self._member(position, depth + 1, has_key=opener == "{"))
            position = self._skip(children[-1].end)
            if self.text.startswith(",", position):
                children[-1].comma, position = position, self._skip(position + 1)
        whole = {c.key: c.value for c in children} if opener == "{" else [c.value for c in children]
        return Node(start, position + 1, whole, children)

    def _member(self, head: int, depth: int, has_key: bool) -> Node:
        key, position = None, head
        if has_key:
            name = self._value(head, depth)
            position = self._skip(name.end)
            if not isinstance(name.value, str) or not self.text.startswith(":", position):
                raise self._fault(position)
            key, position = name.value, self._skip(position + 1)
        node = self._value(position, depth)
        node.key, node.head = key, head
        return node

    def _skip(self, position: int) -> int:
        return _end_of(_BLANK, self.text, position)

    def _fault(self, position: int) -> Unparsable:
        if position >= len(self.text):
            return Unparsable("it is cut short")
        return Unparsable(
            f"it is not valid JSON at line {self.text.count(chr(10), 0, position) + 1}"
        )


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
