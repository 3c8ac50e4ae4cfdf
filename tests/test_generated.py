import json
import re

import pytest

from scripts.generate import commands, generated_files
from tests.support.project import CHECKOUT


@pytest.mark.parametrize("name", sorted(generated_files()))
def test_committed_file_is_what_the_source_makes(name):
    assert (CHECKOUT / name).read_text() == generated_files()[name], "run: make generate"


def test_init_writes_what_is_under_hooks(repo):
    hosts = ("claude", "kiro", "kiro-ide-0x", "kiro-cli-v2")
    repo.run("init", "--scope", "project", *(f"--host={name}" for name in hosts))
    assert repo.snapshot(repo.root / ".kiro") == repo.snapshot(CHECKOUT / "hooks/kiro")
    written, ready = repo.root / ".claude/settings.json", CHECKOUT / "hooks/claude/settings.json"
    assert json.loads(written.read_text()) == json.loads(ready.read_text())


def test_every_command_has_help_with_an_example():
    for context in commands():
        assert re.search(rf"Example: .*{context.command_path}", context.command.epilog)
        assert context.command.help
