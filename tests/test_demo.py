from scripts.demo import play


def test_demo_says_it_is_scripted_and_ends_with_the_brief(repo, capsys):
    play(repo)
    opening, _, ending = capsys.readouterr().out.partition("The next session is told")
    assert "scripted" in opening
    for text in ("src/pay.py:88: handle the timeout branch", '"Make failed payments retry"'):
        assert text in ending
