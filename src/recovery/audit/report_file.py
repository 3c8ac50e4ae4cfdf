"""Reading a JSON report piece by piece, so that a long one is never in memory whole."""

import codecs
from collections.abc import Iterator
from json import detect_encoding
from sys import intern
from typing import Any, BinaryIO

import ijson

from recovery.decoding import NOT_UNICODE
from recovery.store.reader import Progress

_PIECE = 65_536
_DEEPEST = 100


class Unreadable(Exception):
    """The file is not one JSON object. The message says so as the rest of a sentence."""


class ReportReader:
    """Walks the top-level object. The caller takes each key's value before the next key."""

    def __init__(self, file: BinaryIO, progress: Progress | None = None) -> None:
        self._tokens: Iterator[tuple[str, Any]] = _tokens(file, progress)

    def top_keys(self) -> Iterator[str]:
        if next(self._tokens, ("", None))[0] != "start_map":
            raise Unreadable("is not a JSON report")
        seen = set()
        for kind, key in self._tokens:
            if kind == "map_key":
                # Which of two a reader takes is its own choice, and only one would be checked.
                if key in seen:
                    raise Unreadable(f"has the key `{key}` twice")
                seen.add(key)
                yield key

    def value(self) -> Any:
        return self._built(*next(self._tokens), 0)

    def items(self, key: str) -> Iterator[Any]:
        """Yield the items of the list that comes next."""
        self._expect_list(next(self._tokens)[0], key)
        return self._rest_of_list()

    def lists(self, key: str) -> Iterator[Iterator[Any]]:
        """Yield the items of each list in the list that comes next."""
        self._expect_list(next(self._tokens)[0], key)
        for kind, _ in self._tokens:
            if kind == "end_array":
                return
            self._expect_list(kind, key)
            yield self._rest_of_list()

    def skip(self) -> None:
        depth = 0
        for kind, _ in self._tokens:
            depth += kind.startswith("start_") - kind.startswith("end_")
            if not depth:
                return

    def _rest_of_list(self, depth: int = 0) -> Iterator[Any]:
        for kind, value in self._tokens:
            if kind == "end_array":
                return
            yield self._built(kind, value, depth)

    def _built(self, kind: str, value: Any, depth: int) -> Any:
        if depth > _DEEPEST:
            raise Unreadable("is nested too deeply to be a report")
        if kind == "start_array":
            return list(self._rest_of_list(depth + 1))
        if kind != "start_map":
            return value
        built, tokens = {}, self._tokens
        for kind, key in tokens:
            if kind == "end_map":
                break
            inner, value = next(tokens)
            built[intern(key)] = self._built(inner, value, depth + 1) if value is None else value
        return built

    @staticmethod
    def _expect_list(kind: str, key: str) -> None:
        if kind != "start_array":
            raise Unreadable(f"is not a report that this recover can check ({key}: not a list)")


def _tokens(file: BinaryIO, progress: Progress | None) -> Iterator[tuple[str, Any]]:
    """Yield the JSON tokens of a file in UTF-8, UTF-16 or UTF-32, from its start."""
    size = file.seek(0, 2)
    file.seek(0)
    piece = file.read(_PIECE)
    decoder = codecs.getincrementaldecoder(detect_encoding(piece))()
    found = ijson.sendable_list()
    parser = ijson.basic_parse_coro(found, use_float=True)
    try:
        while piece:
            if text := decoder.decode(piece):
                parser.send(text.encode())
            yield from found
            found.clear()
            if progress:
                progress(file.tell(), size)
            piece = file.read(_PIECE)
        decoder.decode(b"", final=True)
        parser.close()
    except ijson.JSONError as error:
        cause = str(error).removeprefix("b'").replace("\\n", "\n").partition("\n")[0].strip(" .")
        raise Unreadable(f"is not a JSON report, or is cut short ({cause})") from error
    except UnicodeError as error:
        raise Unreadable(NOT_UNICODE) from error
    yield from found
