"""Adding the packers' rules to a project's ignore files, checking them, and taking them out.

An ignore file is committed, and a teammate may have wired other hosts. So a rule only grows,
but for the lines about what is being unwired here.
"""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import field

from recovery.errors import Refusal, describe
from recovery.hosts.wiring import MarkedBlock
from recovery.install.findings import NOTE, OK, PROBLEM, Finding
from recovery.install.jsonc import Unparsable
from recovery.install.merge import block_lines
from recovery.install.packers import (
    DATA_PATTERNS,
    PRETTIER_IGNORE,
    RULE_FILES,
    SETTINGS,
    Packer,
    Rule,
    Setting,
    Survey,
    turn_off_linters_in_store,
)
from recovery.install.plan import Plan
from recovery.lean_dataclass import lean_dataclass
from recovery.store.layout import FOLDER, ProjectRoot, relative_to
from recovery.text import listed

_MARKERS = ("# recover:begin (files of the recover tool that stay here)", "# recover:end")
_SUBJECT = "ignore rules"


@lean_dataclass()
class PlannedRules:
    """The rules that a plan adds, those that are there already, and those left to the user."""

    added: list[Rule] = field(default_factory=list)
    in_place: list[Rule] = field(default_factory=list)
    by_hand: list[Finding] = field(default_factory=list)


def plan_rules(plan: Plan, follows_links: bool = True) -> PlannedRules:
    """Plan the rules that are missing. A file that cannot be edited stops nothing else."""
    survey, planned, hidden = Survey(plan.project), PlannedRules(), plan.hidden()
    _drop_lines(plan, survey, plan.no_longer_hidden(), but_in=PRETTIER_IGNORE)
    for rule in survey.rules(hidden, _wiring_among(plan.written())):
        try:
            if _add(plan, rule, follows_links):
                planned.added.append(rule)
            elif rule.lines:
                planned.in_place.append(rule)
        except (Refusal, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            text = f"{_risk(rule.packer)}, and {rule.name} cannot be edited: {cause}."
            fix = f"Correct that, or end the file with these lines: {'  '.join(rule.lines)}"
            planned.by_hand.append(_finding(rule.packer, text, fix))
    planned.by_hand += _check_settings(survey, hidden)
    return planned


def plan_removal(plan: Plan, has_data: bool) -> None:
    """Plan to take out the lines about the removed wiring, and about data that is gone."""
    gone = plan.no_longer_hidden()
    _drop_lines(plan, Survey(plan.project), gone if has_data else gone | DATA_PATTERNS)


def add_missing_rules(project: ProjectRoot) -> list[str]:
    """Cover the tools that came after `init`, and return what to tell the user."""
    try:
        turn_off_linters_in_store(project)
        planned = plan_rules(plan := Plan(project), follows_links=False)
        plan.apply()
    except (Refusal, OSError) as error:
        return [f"The project's ignore files could not be checked. {describe(error)}"]
    problems = [finding for finding in planned.by_hand if finding.level == PROBLEM]
    told = [f"{finding.text} For the fix, run: recover doctor" for finding in problems]
    return [*announce(planned.added), *told]


def check_rules(project: ProjectRoot) -> Iterator[Finding]:
    try:
        planned = plan_rules(Plan(project))
    except (Refusal, OSError) as error:
        yield Finding(PROBLEM, _SUBJECT, f"They could not be checked. {describe(error)}")
        return
    for rule in planned.added:
        text = f"{_risk(rule.packer)}: the rule in {rule.name} is missing, incomplete or overruled."
        yield _finding(rule.packer, text, "recover init")
    yield from planned.by_hand
    for title, name in dict.fromkeys((rule.packer.title, rule.name) for rule in planned.in_place):
        yield Finding(OK, _SUBJECT, f"{name} has the rule for {title}.")


def announce(added: list[Rule]) -> list[str]:
    lines = []
    for title in dict.fromkeys(rule.packer.title for rule in added):
        rules = [rule for rule in added if rule.packer.title == title]
        names = listed(list(dict.fromkeys(rule.name for rule in rules)))
        lines.append(
            f"Added a rule to {names}, so that {title} skips {_at_stake(rules[0].packer)}."
        )
    return lines


def _add(plan: Plan, rule: Rule, follows_links: bool) -> bool:
    """Plan the lines that the file lacks, and return whether it lacks any."""
    if not rule.lines:
        return False
    path = os.path.realpath(named := os.path.join(plan.project.root, rule.name))
    text = _text_of(plan, path)
    last_word = rule.last_word_in(text)
    if set(rule.lines) <= set(map(str.strip, last_word.splitlines())):
        return False
    # A branch that was checked out can bring a link to any file of the user's.
    if not follows_links and relative_to(plan.project.root, path) != plan.name_of(named):
        raise Refusal("it is a symbolic link, which only recover init follows")
    _require_writable(path)
    lines = dict.fromkeys([*block_lines(_block(path, []), text), *rule.lines])
    plan.set_block(_block(path, list(lines)), goes_last=_MARKERS[0] not in last_word)
    return True


def _drop_lines(plan: Plan, survey: Survey, gone: set[str], but_in: str = "") -> None:
    names = survey.find(RULE_FILES) if gone else []
    for name in (name for name in names if name != but_in):
        path = os.path.realpath(os.path.join(plan.project.root, name))
        with suppress(Refusal, OSError):  # A line too many keeps nothing from working.
            lines = block_lines(_block(path, []), _text_of(plan, path))
            kept = [line for line in lines if _pattern_in(line, name) not in gone]
            if kept != lines:
                _require_writable(path)
                plan.set_block(_block(path, kept))


def _wiring_among(names: list[str]) -> list[str]:
    """Return the files in hosts' folders. A file at the top is the user's, and stays checked."""
    inside = [name for name in names if re.match(r"\.(?!git/)\w+/", name)]
    return [name for name in inside if not re.fullmatch(RULE_FILES, name)]


def _pattern_in(line: str, name: str) -> str:
    """Return a line's pattern from the project's top. One with a leading slash is the folder's."""
    return posixpath.dirname(name) + line if line.startswith("/") else line.rpartition(" ")[2]


def _check_settings(survey: Survey, hidden: list[str]) -> Iterator[Finding]:
    for setting in SETTINGS:
        folders = [name + setting.folder_suffix for name in (FOLDER, ".git")]
        entries = [setting.prefix + pattern for pattern in (*folders, *hidden)]
        for name in survey.find(setting.path, setting.sign):
            if missing := [entry for entry in entries if entry not in survey.text_of(name)]:
                text = f"{_risk(setting)}, since {name} keeps it from reading .gitignore."
                fix = f"Add to the end of {setting.place}: {', '.join(map(json.dumps, missing))}"
                yield _finding(setting, text, fix)


def _text_of(plan: Plan, path: str) -> str:
    if os.path.exists(path) and not os.path.isfile(path):
        raise Unparsable("it is not a file")
    return plan.text_of(path)


def _require_writable(path: str) -> None:
    """A new version is staged beside the file, so its folder must be writable too."""
    if not all(os.access(p, os.W_OK) for p in (path, os.path.dirname(path)) if os.path.exists(p)):
        raise Refusal("it is not writable")


def _block(path: str, lines: list[str]) -> MarkedBlock:
    return MarkedBlock(path, "".join(f"{line}\n" for line in lines), _MARKERS)


def _at_stake(tool: Packer | Setting) -> str:
    if tool.is_linter:
        return "recover's files"
    if isinstance(tool, Packer) and not tool.takes:
        return "the hook files with this machine's paths"
    return "your recorded prompts"


def _risk(tool: Packer | Setting) -> str:
    return f"{tool.title} may {'complain about' if tool.is_linter else 'pack'} {_at_stake(tool)}"


def _finding(tool: Packer | Setting, text: str, fix: str) -> Finding:
    return Finding(NOTE if tool.is_linter else PROBLEM, _SUBJECT, text, fix)
