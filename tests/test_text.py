import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recovery import globs
from recovery.text import escape_markdown, fenced, unescape_markdown


@given(st.text("`~\n #a"))
def test_nothing_closes_a_fence(text):
    (block,) = MarkdownIt().parse(fenced(text))
    assert block.content == text + "\n"


@given(st.lists(st.sampled_from(["<img src=x>", "![a](u)", "\\", "`", " ", "a"])).map("".join))
def test_inert_line_has_no_live_markup_and_reads_back(line):
    assert "<img" not in MarkdownIt().render(f"x {escape_markdown(line)}")
    assert unescape_markdown(escape_markdown(line)) == line


@pytest.mark.parametrize(
    ("path", "pattern", "expected"),
    [
        ("src/hash.py", "src/hash.py", True),
        ("lib/src/hash.py", "src/hash.py", False),
        ("src/hash.pyc", "src/hash.py", False),
        ("vendor/a/b.py", "vendor", True),
        ("vendor/a/b.py", "./vendor/", True),
        ("deep/uv.lock", "*.lock", True),
        ("src/a/b.py", "src/*.py", False),
        ("src/b.py", "src/**/*.py", True),
        ("src/a/b/c.py", "src/**/*.py", True),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
    ],
)
def test_globs(path, pattern, expected):
    assert globs.matches(path, [pattern]) is expected
