import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recovery.core.replies import gist, shortened

FILLER = "".join(f"- Renamed helper number {number} in the cart module\n" for number in range(40))


@pytest.mark.parametrize(
    ("undone", "kept"),
    [
        ("**Not yet implemented:**\n- going back with Esc", "going back with Esc"),
        ("## Remaining\n\n1. the refund path", "the refund path"),
        ("I did not run the tests.", "did not run the tests"),
        ("I couldn’t reach the sandbox.", "reach the sandbox"),
        ("Two tests still fail on Windows.", "still fail"),
        ("The retry path isn't covered.", "isn't covered"),
        ("- [ ] migrate old carts", "migrate old carts"),
        (f"{'It all looks fine. ' * 30}Refunds are untested. {'Good. ' * 30}", "are untested"),
    ],
)
def test_what_is_not_done_survives_both_cuts(undone, kept):
    short = shortened(f"The cart is done.\n\n{FILLER}\n{undone}\n\nAlso:\n{FILLER}\nBye.", 600)
    assert short.startswith("The cart is done.\n\n- Renamed") and short.endswith("Bye.")
    assert gist(short, 120).startswith("The cart is done. ") and " … " in gist(short, 120)
    assert kept in gist(short, 120)


def test_code_is_kept_whole_or_left_out():
    small, large = "```py\nx = 1\n\ny = 2\n```", "```\n" + "not yet = 1\n" * 99 + "```"
    short = shortened(f"Use it:\n\n{small}\n\n{large}\n\n- one\n- two\n\nDone.", 300)
    assert short == f"Use it:\n\n{small}\n\n…\n\n- one\n- two\n\nDone."
    assert MarkdownIt().render(short).count("<li>") == 2


def test_gist_leaves_out_headings_lead_ins_tables_and_marks():
    reply = "## Summary\n**Tax** is in. Here's what changed:\n- `a.py`\n- b.py\n\nRates:\n| x |\n"
    assert gist(reply, 100) == "Tax is in. a.py; b.py"


@given(st.lists(st.sampled_from(["```", "\n", "- ", "not yet ", "Word. ", ":", "x" * 300, "# "])))
def test_any_reply_ends_within_the_limit_and_keeps_something(pieces):
    reply = "".join(pieces)
    short = shortened(reply, 400)
    assert len(short) <= 400
    assert bool(short.strip()) == bool(reply.strip())
    assert len(gist(reply, 100)) <= 160
