"""The Agent Skill, against https://agentskills.io/specification and the commands that it names."""

import re
import shlex

import frontmatter

from tests.support.project import CHECKOUT

FOLDER = CHECKOUT / "hooks/claude/skills/session-recovery"
SKILL = frontmatter.loads((FOLDER / "SKILL.md").read_text("utf-8"))
FIELDS = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}


def examples():
    lines = "".join(re.findall(r"(?s)```sh\n(.*?)```", SKILL.content)).splitlines()
    return [shlex.split(line, comments=True) for line in lines]


def test_skill_meets_the_specification():
    assert SKILL.metadata.keys() <= FIELDS
    assert SKILL["name"] == FOLDER.name
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", SKILL["name"])
    for field, longest in {"name": 64, "description": 1024, "compatibility": 500}.items():
        assert 0 < len(SKILL[field]) <= longest
    assert SKILL.content.count("\n") < 500


def test_each_example_does_what_the_skill_says(project, agent):
    agent.prompt("Make the webhook retry on a timeout")
    agent.write("src/pay.py", "retry\n")
    agent.write("src/new.py", "back off\n")
    agent.really("git checkout -- src/pay.py && rm src/new.py")
    project.write("src/pay.py", "newer work\n")
    reference = f"e{project.events('prompt')[0]['seq']}"
    expected = {
        "recover resume": "Make the webhook retry",
        "recover search webhook retry": reference,
        "recover show e412": "Make the webhook retry on a timeout",
        "recover restore --list src/pay.py": "src/pay.py",
        "recover restore src/pay.py --lost": "src/pay.py.recovered-",
        "recover restore --lost": "src/new.py",
    }
    assert [shlex.join(words) for words in examples()] == list(expected)
    for command, text in expected.items():
        assert text in project.run(*command.replace("e412", reference).split()[1:])
    assert (project.root / "src/pay.py").read_text() == "newer work\n"
    assert (project.root / "src/new.py").read_text() == "back off\n"
    assert {path.read_text() for path in project.root.glob("src/pay.py.recovered-*")} == {"retry\n"}
