import pytest

from tests.support.project import made_up_key, warning_of


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (("task", "add", " "), 1, "needs a title"),
        (("task", "block", "1"), 2, "--reason"),
        (("task", "add", "x", "--bogus"), 2, "recover task add --help"),
        (("nonsense",), 2, "No such command"),
        (("log", "--since", "soonish"), 2, "Use today"),
        (("audit", "--since", "2026-02-01", "--until", "2026-01-01"), 2, "before --until"),
        (("audit", "-o", "no/such/folder.md"), 1, "no/such/folder.md"),
        (("audit", "--task", "9"), 1, "no task 9"),
        (("import", "tasks", "missing.md"), 1, "missing.md"),
        (("import", "tasks", "src"), 1, "directory"),
        (("import", "handoff", "src/pay.py"), 1, "front matter"),
        (("verify", "src/pay.py"), 1, "not a JSON report"),
        (("show", "nothing"), 1, "recover search"),
        (("forget",), 2, "--match"),
        (("forget", "999"), 1, "no event 999"),
        (("idea", "add", "x", "--score", "market=9"), 2, "1 to 5"),
    ],
)
def test_error_is_short_and_names_the_way_out(project, arguments, code, words):
    message = project.refused(*arguments, code=code)
    assert words in message
    assert len(message.splitlines()) <= 2


def test_file_over_the_limit_is_not_imported(project):
    project.write("TODO.md", "- [ ] Pay\n".ljust(8_000_001))
    assert "is over 8 MB" in project.refused("import", "tasks", "TODO.md")
    assert project.json("task", "list") == []


def test_command_outside_a_store_says_how_to_make_one(repo):
    assert "recover init" in repo.refused("resume")


def test_error_does_not_repeat_a_secret(project):
    assert made_up_key() not in project.refused("task", "start", made_up_key())


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("stop_check = [", "Invalid"),
        ('stop_check = "no"', "stop_check"),
        ('redact_patterns = ["("]', "not a regular expression"),
        ('redact_patterns = ["(a+)+b"]', "can hang"),
        ('specs_folder = "../outside"', "inside the work tree"),
    ],
)
def test_broken_config_is_named_and_known_patterns_still_hold(project, config, cause):
    project.configure('redact_patterns = ["ACME-[0-9]+"]')
    project.run("status")
    project.configure(config)
    assert cause in project.refused("task", "add", "x")
    assert "config.toml" in warning_of(project.prompt("ticket ACME-1234"))
    assert "ticket [REDACTED:custom]" in project.history()


def test_misspelt_config_key_is_pointed_out(project):
    project.configure('redact_pattern = ["x"]')
    assert "redact_pattern" in project.attempt("status").stderr


def test_version_and_completion(project):
    assert project.run("--version").startswith("recover 0.")
    assert "_RECOVER_COMPLETE" in project.run("completion", "bash")
    project.run("task", "add", "Pay")
    asking = {
        "_RECOVER_COMPLETE": "bash_complete",
        "COMP_WORDS": "recover task start ",
        "COMP_CWORD": "3",
    }
    assert project.run(env=asking) == "plain,1\n"
