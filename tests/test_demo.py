import re

from scripts.demo import REQUEST, play
from tests.support import failing_test
from tests.support.project import CHECKOUT


def test_demo_says_it_is_scripted_and_ends_with_the_brief_in_the_readme(repo, capsys):
    play(repo)
    opening, _, brief = capsys.readouterr().out.partition("The next session is told")
    assert "scripted" in opening
    for text in (REQUEST, "src/pay.py:88", failing_test.NAME):
        assert text in brief
    assert repo.tasks() == {}
    shown = re.search(r"(?s)```text\n(.*?)\n```", (CHECKOUT / "README.md").read_text())[1]
    assert shown in brief
