"""The user's standing rules: which sentences are rules, and how long each lasts."""

import re

import pytest

from recovery.core import standing
from recovery.core.standing import Rule, not_lifted, standing_in
from tests.support.agent import Agent

DAY = 86_400


def rules(project):
    return [rule["text"] for rule in project.json("resume")["standing"]]


def talk(project, sessions):
    for number in range(sessions):
        asker = Agent(project, f"q{number}")
        asker.prompt(f"what is {number} squared?")
        asker.stop()


def test_standing_instruction_is_quoted_with_its_source_and_never_enforced(project, agent):
    agent.prompt("Add tax. Don't touch src/hash.py.")
    agent.prompt("now shipping")
    (rule,) = project.json("resume")["standing"]
    assert rule["text"] == "Don't touch src/hash.py."
    assert "Add tax." in project.run("show", rule["ref"])
    assert agent.hook("pre-tool", tool_name="Write", tool_input={"file_path": "src/hash.py"}) == ""


@pytest.mark.parametrize(
    "sentence",
    [
        "Never push to main.",
        "Don't commit.",
        "always run the linter before you commit",
        "Please don’t add new dependencies.",
        "From now on, answer in English.",
        "Never log card numbers.",
        "Keep every commit passing the tests.",
        "When the schema changes, never edit an old migration.",
        "Use pnpm, not npm.",
        "Ask me before deleting anything.",
        "Run the tests after every change.",
        "You must not edit generated files",
        "Никогда не трогай миграции.",
    ],
)
def test_order_that_lasts_is_a_standing_instruction(sentence):
    assert standing_in(f"Here is the job.\n{sentence}\nThanks.") == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "I don't know why it fails.",
        "Don't know why it fails.",
        "The job never finishes.",
        "It always returns null.",
        "Always fails on CI.",
        "fix lib/a.go:1:9: naming: avoid using short names (revive)",
        "We should not show a spinner there, but a bar.",
        "Never show the banner twice.",
        "Always round prices to cents.",
        "From now on the API returns dates.",
        "Add a test so that we notice this going forward.",
        "Do not run the linter for this one.",
        "Bump the version before push.",
        "Never mind, that works.",
        "Don't worry about it.",
        "Should we always retry?",
        "Don't commit yet.",
        "Stop the server.",
        "Going forward a page in the wizard loses the form.",
        "Don't do that.",
        "Don't stop, keep going.",
        'The log says "never use this in production".',
        "```\nNever edit this file.\n```",
        "> Do not reply to this mail.",
        "Warning: do not run as root.",
        '<pasted_content id="a">Always do X here.</pasted_content id="a">',
        "Implement this:\n\n## Steps\n\nDo not cache the result.\n\n## Tests\n\nRun them.",
        "The tests pass locally but don't pass in CI.",
    ],
)
def test_remark_question_or_pasted_text_is_none(text):
    assert standing_in(text) == []


@pytest.mark.parametrize(
    ("prompt", "rule"),
    [
        ("Fix the test, but do not change the public API.", "do not change the public API."),
        ("Ship it but make sure you don't push to main", "make sure you don't push to main"),
        ("- Never edit generated files", "Never edit generated files"),
    ],
)
def test_rule_is_quoted_without_the_request_beside_it(prompt, rule):
    assert standing_in(prompt) == [rule]


@pytest.mark.parametrize(
    ("rule", "later", "is_lifted"),
    [
        ("don't commit", "Good, commit it and push", True),
        ("don't commit", "What was in the last commit?", False),
        ("don't commit", "Add tax, and don't commit", False),
        ("Do not touch src/hash.py", "You can touch src/hash.py now", True),
        ("Do not touch src/hash.py", "Touch up the footer", False),
        ("Never push to main", "Push to main", False),
        ("Never push to main", "You can push to main this time", False),
        ("Never push to main", "From now on always push to main", True),
        ("Never push to main", "Forget the rule that you never push to main", True),
        ("Never push to main", "I told you, you can't push to main", False),
        ("Never push to main", "You are not allowed to push to main", False),
        ("Never push to main", "You can push to main just this once", False),
        ("Never push to main", "Go ahead and push to main", False),
        ("Never push to main", "Don't forget what I said about main", False),
        ("Never modify billing", "Billing no longer compiles after you modify it", False),
        ("Never add dependencies", "Forget what I said about dependencies", True),
        ("Always run the linter", "You can run the linter with make", False),
        ("Always run the linter", "You no longer have to run the linter", True),
    ],
)
def test_rule_is_lifted_by_a_permission_and_a_jobs_rule_by_an_order_too(rule, later, is_lifted):
    assert (not_lifted([Rule(rule, "", 1, "")], later) == []) == is_lifted


def test_jobs_rule_outlasts_talk_and_goes_when_other_work_follows(project, agent):
    agent.prompt("Add refunds. Do not touch src/hash.py.")
    agent.write("src/refunds.py")
    agent.stop()
    talk(project, 9)
    assert rules(project) == ["Do not touch src/hash.py."]
    later = Agent(project, "later")
    later.prompt("Fix the footer")
    later.write("footer.html")
    assert rules(project) == []


@pytest.mark.parametrize(
    "end",
    [
        lambda project, ref: project.run("dismiss", ref),
        lambda project, ref: project.run("dismiss"),
        lambda project, ref: project.prompt("You may push to main again", session="later"),
        lambda project, ref: project.run("forget", ref[1:]),
    ],
    ids=["dismissed", "all dismissed", "lifted", "erased"],
)
def test_lasting_rule_stays_until_the_user_ends_it(project, agent, end):
    project.clock_shift = -40 * DAY
    agent.prompt("From now on never push to main.")
    agent.stop()
    project.clock_shift = 0
    talk(project, 3)
    project.run("rebuild")
    (rule,) = project.json("resume")["standing"]
    assert rule["text"] in Agent(project, "next").start()
    end(project, rule["ref"])
    assert rules(project) == []


def test_constraint_outlives_its_worktree_until_it_is_lifted(project):
    tree = project.beside("feature")
    project.git("worktree", "add", "-q", "-b", "feature", str(tree.root))
    tree.run("constraint", "add", "Leave the hash", "--path", "src/hash.py")
    tree.run("constraint", "add", "An old one", "--path", "src/pay.py")
    tree.run("constraint", "lift", "C2")
    project.run("status")
    project.git("worktree", "remove", "--force", str(tree.root))

    def is_denied(path):
        return "deny" in project.hook("pre-tool", tool_name="Write", tool_input={"file_path": path})

    assert (is_denied("src/hash.py"), is_denied("src/pay.py")) == (True, False)
    project.run("constraint", "lift", "C1")
    project.run("rebuild")
    assert not is_denied("src/hash.py")


def test_rule_that_is_repeated_pushes_no_other_out(project, agent):
    agent.prompt("Never touch the production database.")
    for number in range(21):
        agent.prompt(f"Do part {number} now. Always run the tests.")
    assert rules(project) == ["Always run the tests.", "Never touch the production database."]


ONE_OF_EACH_FORM = (
    *("Never push.", "Do not push.", "Don’t push.", "Dont push.", "Always lint."),
    *("I don't want you to push.", "You are not allowed to push.", "Only edit src."),
    *("Before each commit, lint.", "After every edit, lint.", "Avoid using mocks.", "Stop asking."),
    *("Stick to pip.", "Prefer uv over pip.", "Use uv, not pip.", "Use uv, never pip."),
    *("No new files.", "No more mocks.", "Ask me first.", "Check with me first."),
    *("Whenever you push, lint.", "Each time you push, lint.", "Keep the API as is."),
    *("Leave db alone.", "Keep your answers short.", "Lint before pushing.", "Write tests first."),
    *("Stay on this branch.", "Use a worktree.", "Commit as you go.", "Make small commits."),
    *("Всегда запускай тесты.", "Не трогай миграции.", "Впредь пиши тесты."),
    *("From now on, lint.", "From here on, lint.", "Going forward, lint.", "As a rule, lint."),
    *("Use tabs in future.", "Hands off db."),
)


@pytest.mark.parametrize("sentence", ONE_OF_EACH_FORM)
def test_each_form_of_order_has_a_cue_that_lets_it_through(sentence):
    assert standing_in(sentence) == [sentence]


@pytest.mark.parametrize("form", standing._ORDERS)
def test_each_form_of_order_has_an_example(form):
    assert any(re.match(form, sentence, re.IGNORECASE) for sentence in ONE_OF_EACH_FORM)
