"""What a check's command line selects, and whether one selection includes another."""

import posixpath
import re
from dataclasses import field
from fnmatch import fnmatchcase
from functools import lru_cache

from recovery.core.runners import FOLDER_OPTIONS, check_in
from recovery.core.shell import split_commands
from recovery.lean_dataclass import lean_dataclass

# Programs that run the same scripts or goals under another name.
_SAME_AS = {
    **dict.fromkeys(("pnpm", "yarn", "bun"), "npm"),
    "py.test": "pytest",
    "mvnw": "mvn",
    "gradlew": "gradle",
    "gotestsum": "go test",
    "cargo nextest": "cargo test",
    "django test": "manage.py test",
}
# What an option does to the selection. Any other option is taken to leave it alone.
_BY_NAME, _NARROWS, _WIDENS, _OTHER_SUITE, _TARGET, _WORKSPACE, _NEUTRAL = range(7)
_WITH_A_VALUE = {
    _BY_NAME: "-k -t -g -run --grep --fgrep --testNamePattern --test-name-pattern --example",
    _NARROWS: "-m -p -F -R -E -L -pl -skip -Dtest --deselect --ignore --ignore-glob --filter "
    "--exclude --skip --tests --test --bin --package --project --shard --tag --exclude-tag "
    "--select --only --group --grep-invert --testPathPattern --testPathPatterns "
    "--testPathIgnorePatterns --selectProjects --testsuite --pattern",
    _WIDENS: "-tags --features",
    _OTHER_SUITE: "-c -P --config --configuration --settings --ds --target --manifest-path",
    _NEUTRAL: "-n -j -r -W -count -timeout -parallel -coverprofile --tb --maxfail --timeout "
    "--reporter --test-reporter --format --output-format --color --cov-report --junitxml "
    "--junit-xml --durations --maxWorkers --workers --dist --capture --log-level --verbosity "
    f"--max-warnings --test-threads --outDir {' '.join(FOLDER_OPTIONS)}",
}
_FLAGS = {
    _NARROWS: "--lf --sw --stepwise --lib --bins --doc -short --findRelatedTests --staged",
    _WIDENS: "-race --all-features --all-targets --include-ignored --workspace --workspaces "
    "--all --recursive --strict --runslow --run-slow --all-files",
    _OTHER_SUITE: "--ignored --no-default-features",
    _NEUTRAL: "--skipLibCheck --isolated --no-fail-fast --failed-first",
}
# Where a tool gives an option a meaning of its own: what it does, and whether it takes a value.
_OF_TOOL = {
    "pytest": {"-p": (_NEUTRAL, True), "-o": (_NEUTRAL, True), "--cov": (_NEUTRAL, True)},
    "unittest": {"-s": (_TARGET, True), "-t": (_NEUTRAL, True)},
    "jest": {"-o": (_NARROWS, False), "-w": (_NEUTRAL, True)},
    "mocha": {"-R": (_NEUTRAL, True), "-t": (_NEUTRAL, True), "-f": (_BY_NAME, True)},
    "rspec": {"-e": (_BY_NAME, True), "-t": (_NARROWS, True), "-f": (_NEUTRAL, True)},
    "go test": {"-p": (_NEUTRAL, True)},
    "go build": {"-o": (_NEUTRAL, True)},
    "tox": {"-e": (_NARROWS, True)},
    "nox": {"-s": (_NARROWS, True)},
    "tsc": {"-p": (_OTHER_SUITE, True), "--project": (_OTHER_SUITE, True)},
    "npm": {
        "-r": (_WIDENS, False),
        **dict.fromkeys(("-w", "--workspace", "workspace", "-F", "--filter"), (_WORKSPACE, True)),
    },
    "gradle": {"-x": (_NARROWS, True)},
    "make": {"-f": (_OTHER_SUITE, True)},
    "mvn": {"-f": (_OTHER_SUITE, True)},
}
_OPTIONS = {
    option: (effect, takes_value)
    for table, takes_value in ((_WITH_A_VALUE, True), (_FLAGS, False))
    for effect, options in table.items()
    for option in options.split()
}
# An option that is in no table narrows a run if its name sounds so.
_SOUNDS_NARROWING = r"(?i)filter|grep|skip|exclude|ignore|only|select|pattern|shard|changed|failed"
# A variable that is about tests turns more on, as `RUN_E2E=1` does, unless it sounds otherwise.
_ABOUT_TESTS = r"(?:\w*_)?(?:TESTS?|E2E|INTEGRATION|SLOW|LIVE)(?:_\w*)?"
_SOUNDS_DISABLING = rf"{_SOUNDS_NARROWING}|disable|^no_"
# These name what to run or to leave out, unless they are only switched on.
_SELECTING_VARIABLES = ("TEST", "TESTS", "SPEC", "SKIP")
# These take `-ktax` for `-k tax`. To others, such as Go, `-cover` is one option.
_JOINING_VALUES = ("pytest", "unittest", "manage.py test", "rspec", "tox", "cargo test")
_ALL_WORKSPACES = ("-r=", "--recursive=", "--workspaces=")
_SUBCOMMANDS = {"vitest": "run", "cargo test": "run", "unittest": "discover"}
_DOTTED_TARGETS = ("unittest", "manage.py test")
# These take a target as a part of a file's name.
_PARTIAL_TARGETS = ("jest", "vitest", "bun test", "playwright test", "cargo test")
# Ends a Go package that is named without those below it.
_PACKAGE = "/<package>"


@lean_dataclass()
class Scope:
    """What one run took in. `targets` are paths from the top of the work tree; "" is the top."""

    tool: str
    folder: str
    goals: frozenset[str] = frozenset()
    targets: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    narrowed: set[str] = field(default_factory=set)
    widened: set[str] = field(default_factory=set)
    suite: set[str] = field(default_factory=set)
    # The packages whose script it ran, in place of its folder's own.
    workspaces: set[str] = field(default_factory=set)

    @property
    def has_all_workspaces(self) -> bool:
        return not self.widened.isdisjoint(_ALL_WORKSPACES)

    @property
    def is_filtered(self) -> bool:
        """Whether it surely leaves tests out. A folder that it names may hold them all."""
        has_file = any(re.search(r"\w\.\w+(?:$|:)", target) for target in self.targets)
        return bool(has_file or self.names or self.narrowed or self.workspaces)


@lru_cache(maxsize=2000)
def scope_of(command: str, folder: str) -> Scope | None:
    """Return what a command selects; None unless it is one whole call of a known tool."""
    commands = split_commands(command)
    is_whole = len(commands) == 1 and not command.endswith("…")
    check = check_in(commands[0].words) if is_whole else None
    if check is None:
        return None
    scope = Scope(_SAME_AS.get(check.tool, check.tool), folder, frozenset(check.goals))
    added = _read_variables(scope, commands[0].words)
    operands = _read_options(scope, [*added, *check.arguments])
    scope.targets = [_as_target(scope, word) for word in operands or ["."]]
    return scope


def includes(wide: Scope, narrow: Scope, tool: str) -> bool:
    """Return whether `wide` takes in all that `narrow` does, if both are runs of that tool."""
    if not selects_as_much(wide, narrow):
        return False
    return all(has_target(wide, target, tool) for target in narrow.targets)


def selects_as_much(wide: Scope, narrow: Scope) -> bool:
    """Return whether the options of `wide` leave out nothing that those of `narrow` take in."""
    if wide.suite != narrow.suite:
        return False
    if not _has_workspaces(wide, narrow):
        return False
    if not wide.narrowed <= narrow.narrowed:
        return False
    if not narrow.widened <= wide.widened:
        return False
    return all(any(_matches_more(one, other) for other in narrow.names) for one in wide.names)


def has_target(scope: Scope, target: str, tool: str) -> bool:
    """Return whether the path is one of the scope's targets, or lies inside one."""
    for own in scope.targets:
        if own in ("", target) or fnmatchcase(target, own):
            return True
        if target.startswith((f"{own}/", f"{own}::", f"{own}[", f"{own}:")):
            return True
        if tool in _PARTIAL_TARGETS and own != scope.folder and own in target:
            return True
    return False


def _has_workspaces(wide: Scope, narrow: Scope) -> bool:
    if not narrow.workspaces:
        return not wide.workspaces
    if not wide.workspaces:
        return wide.has_all_workspaces
    return narrow.workspaces <= wide.workspaces


def _read_variables(scope: Scope, words: list[str]) -> list[str]:
    """Note the variables that choose tests in the scope, and return the options that they add."""
    added = []
    for word in words:
        name, is_set, value = word.partition("=")
        if not is_set:
            continue
        if name == "PYTEST_ADDOPTS":
            added += value.split()
        elif name in _SELECTING_VARIABLES and value not in ("1", "true"):
            scope.narrowed.add(word)
        elif re.fullmatch(_ABOUT_TESTS, name):
            chosen = scope.narrowed if re.search(_SOUNDS_DISABLING, name) else scope.widened
            chosen.add(word)
    return added


def _read_options(scope: Scope, arguments: list[str]) -> list[str]:
    """Note the options in the scope, and return the operands."""
    known = _OPTIONS | _OF_TOOL.get(scope.tool, {})
    words, operands = arguments[::-1], []
    while words:
        word = words.pop()
        if word == "--" and scope.goals:  # The rest is for the script, and not for its runner.
            known = _OPTIONS
        option, has_value, value = word.partition("=")
        is_joined = option not in known and word[:2] in known
        if is_joined and scope.tool in _JOINING_VALUES:
            option, has_value, value = word[:2], "=", word[2:]
        if option not in known and not word.startswith("-"):
            operands.append(word)
            continue
        sounds_narrowing = re.search(_SOUNDS_NARROWING, option)
        effect, takes_value = known.get(option, (_NARROWS if sounds_narrowing else _NEUTRAL, False))
        if takes_value and not has_value and words and not words[-1].startswith("-"):
            value = words.pop()
        if effect == _TARGET:
            operands.append(value)
        elif effect == _BY_NAME:
            scope.names.append(value)
        elif effect == _WORKSPACE:
            scope.workspaces.add(value)
        elif effect != _NEUTRAL:
            sets = {_NARROWS: scope.narrowed, _WIDENS: scope.widened, _OTHER_SUITE: scope.suite}
            sets[effect].add(f"{option}={value}")
    subcommand = _SUBCOMMANDS.get(scope.tool)
    return [w for w in operands if w != subcommand and not re.fullmatch(r"\d[\d.]*[smh]?", w)]


def _as_target(scope: Scope, word: str) -> str:
    word, ending = word.replace("\\", "/"), ""
    if word.endswith("..."):
        word = word.removesuffix("...")
    elif scope.tool.startswith("go "):
        ending = _PACKAGE
    elif scope.tool in _DOTTED_TARGETS and word != ".":
        word = word.removesuffix(".py").replace(".", "/").lstrip("/")
    path = posixpath.normpath(posixpath.join(scope.folder, word))
    return f"{'' if path == '.' else path}{ending}".lstrip("/")


def _matches_more(wide: str, narrow: str) -> bool:
    """Return whether a pattern for tests' names matches all that another does."""
    if wide == narrow:
        return True
    if re.search(r"\bnot\b|\band\b|[!(]", f"{wide} {narrow}"):
        return False
    parts, others = (re.split(r"\|| or ", pattern) for pattern in (wide, narrow))
    return all(any(part in other for part in parts) for other in others)
