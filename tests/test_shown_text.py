"""Users' text is shown as it was typed, does not act, and obeys patterns added later."""

from html import unescape

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recovery.audit.markdown import as_text
from tests.support.agent import Agent


@given(st.lists(st.sampled_from([*"_*`[]()<>&~\\|#!a1 .:-$", "__", "&amp;", "http://a.b"])))
def test_any_text_in_a_markdown_report_renders_as_it_was_typed(pieces):
    text = " ".join(f"a {''.join(pieces)} z".split())
    html = MarkdownIt("commonmark").enable("strikethrough").renderInline(as_text(text))
    assert "<" not in html
    assert unescape(html) == text


def test_report_names_a_dunder_file_as_it_is(project):
    project.run("task", "add", "Fix tabulate/__init__.py")
    assert "Fix tabulate/__init__.py" in MarkdownIt().render(project.run("audit"))


def test_branch_name_and_terminal_codes_are_inert_in_the_handoff_and_the_history(project):
    project.git("switch", "-qc", "a<script>x</script>\u202eb")
    project.prompt("red \x1b[31m\u202e\r text")
    for text in (project.run("handoff"), project.history()):
        assert not {"\x1b", "\u202e", "\r"} & set(text)
        assert "<script>" not in MarkdownIt().render(text)
    assert project.prompts() == ["red \x1b[31m\u202e\r text"]
    project.assert_sound()


def test_pattern_that_is_added_later_hides_the_text_and_points_to_forget(project, agent):
    agent.prompt("Bill acme-bank. Never mail acme-bank.")
    agent.recover("task", "add", "Invoice acme-bank", "--start")
    agent.shell("pytest -k acme-bank", "FAILED test_acme-bank", exit_code=1)
    agent.stop("Billed acme-bank. " * 40)
    project.configure('redact_patterns = ["acme-[a-z]+"]')
    for command in ("resume", "status", "log", "search Bill", "show 1", "show s1", "task list"):
        for flags in ([], ["--json"]):
            done = project.attempt(*command.split(), *flags)
            assert "acme-" not in done.stdout, command
            assert "recover forget --match" in done.stderr
    assert "acme-" not in Agent(project, "s2").start() + agent.prompt("go on")
    project.assert_sound()
