"""A lean dataclass behaves as the standard one does."""

from dataclasses import asdict, dataclass, field, replace

import pytest

from recovery.lean_dataclass import lean_dataclass


def observed(decorator):
    @decorator
    class Place:
        path: str
        lines: tuple = field(default_factory=tuple)

    @decorator
    class Other:
        path: str
        lines: tuple = ()

    one = Place("a.py")
    return (
        one == Place("a.py"),
        one == Place("a.py", (1,)),
        one == Other("a.py"),
        Place.__hash__ and len({one, Place("a.py"), Place("b.py")}),
        repr(one),
        asdict(replace(one, path="b.py")),
        hasattr(one, "__dict__"),
    )


@pytest.mark.parametrize("options", [{}, {"frozen": True}, {"eq": False}, {"slots": True}])
def test_it_compares_hashes_and_prints_like_a_dataclass(options):
    assert observed(lean_dataclass(**options)) == observed(dataclass(**options))
