"""Finding a line again after its file has changed, from short hashes of it and its neighbours."""

import zlib

MOVED, CHANGED, GONE = "moved", "changed", "gone"

_AROUND = (-3, -2, -1, 1, 2, 3)
_BLANK = "0"
# Too short to give a line's text away, and long enough to tell a file's lines apart.
_LINE_DIGITS, _NEIGHBOUR_DIGITS = 6, 3


def anchor_of(lines: list[bytes], number: int) -> str:
    hashes = _Hashes(lines)
    around = (hashes.of(number + step)[:_NEIGHBOUR_DIGITS] for step in _AROUND)
    return ".".join([hashes.of(number), *around])


def follow_anchor(lines: list[bytes], number: int, anchor: str) -> tuple[int, str | None]:
    """Return where the line is now, and what became of it if it is not as it was."""
    own, *around = anchor.split(".")
    hashes = _Hashes(lines)

    def agreeing(place: int) -> list[int]:
        return [
            step
            for step, known in zip(_AROUND, around, strict=False)
            if known != _BLANK and hashes.of(place + step)[:_NEIGHBOUR_DIGITS] == known
        ]

    def best(places: list[int]) -> int:
        return max(places, key=lambda place: (len(agreeing(place)), -abs(place - number)))

    every = range(1, len(lines) + 1)
    same = [place for place in every if hashes.of(place) == own]
    # A line such as `}` stands in many places, and is known only by what is around it.
    if same and (len(same) == 1 or len(agreeing(best(same))) > 1):
        return best(same), None if best(same) == number else MOVED
    between = [
        place
        for place in every
        if len(steps := agreeing(place)) > 2 and min(steps) < 0 < max(steps)
    ]
    return (best(between), CHANGED) if between else (number, GONE)


class _Hashes:
    """The hashes of a file's lines.

    Spacing is ignored, so that indenting a block or changing line ends loses nothing.
    """

    def __init__(self, lines: list[bytes]) -> None:
        texts = (b"".join(line.split()) for line in lines)
        self._all = [f"{zlib.crc32(text):08x}"[:_LINE_DIGITS] if text else _BLANK for text in texts]

    def of(self, number: int) -> str:
        return self._all[number - 1] if 1 <= number <= len(self._all) else _BLANK
