"""The table of known test, lint and build tools, and finding their runs in a command line.

docs/activity.md lists the table, and a test keeps the two the same.
"""

from itertools import pairwise

from recovery.core.observed import BUILD, CHECK_KINDS, LINT, SCRIPT, TEST
from recovery.core.shell import CONTAINER_TOOLS
from recovery.quick_start import re

TOOLS = {
    TEST: "pytest, py.test, unittest, tox, nox, manage.py test, django test, hatch test, jest, "
    "vitest, mocha, ava, playwright test, cypress run, ng test, node --test, deno test, go test, "
    "gotestsum, cargo test, cargo nextest, rspec, rails test, phpunit, pest, artisan test, "
    "dotnet test, swift test, flutter test, dart test, mix test, ctest, meson test, bazel test, "
    "bun test, zig test, stack test, cabal test, bats, prove, Invoke-Pester",
    LINT: "ruff check, mypy, pyright, ty check, flake8, pylint, black --check, pre-commit run, "
    "eslint, biome check, biome lint, biome ci, oxlint, prettier --check, stylelint, tsc, vue-tsc, "
    "svelte-check, next lint, deno lint, deno check, go vet, golangci-lint run, staticcheck, "
    "cargo clippy, cargo check, rubocop, phpstan, shellcheck, swiftlint, ktlint, flutter analyze, "
    "dart analyze, terraform validate, actionlint",
    BUILD: "go build, cargo build, dotnet build, swift build, cmake --build, ninja, bazel build, "
    "zig build, mix compile, vite build, next build, ng build, webpack, docker build, xcodebuild, "
    "uv build, javac, gcc, g++, clang",
}
# These run a script or target of the project's, whose name says what it is.
RUNNERS = (
    "npm, pnpm, yarn, bun, deno, turbo, nx, composer, make, just, task, "
    "mise, rake, poe, mvn, mvnw, gradle, gradlew, sbt"
)
TARGETS = {
    TEST: "test, tests, spec, e2e, unit, integration",
    LINT: "lint, check, typecheck, types, tsc, vet, clippy, verify",
    BUILD: "build, compile, assemble, package",
}

_KIND_OF_TOOL = {tool.lower(): kind for kind, tools in TOOLS.items() for tool in tools.split(", ")}
_KIND_OF_TARGET = {name: kind for kind, names in TARGETS.items() for name in names.split(", ")}
_RUNNERS = RUNNERS.split(", ")
_WRAPPING_TOOLS = ("tox", "nox", "hatch test", "ng test", "pre-commit run")
_MANY_TARGETS = ("make", "just", "rake", "mvn", "mvnw", "gradle", "gradlew", "sbt", "turbo")
_CHORES = {
    *("setup", "clean", "reset", "seed", "install", "deps", "up", "down", "watch", "data", "db"),
    *("generate", "gen", "list"),
}
# These name a test target only as its first word, and not in `openapi-spec`.
_FIRST_ONLY = ("spec", "unit", "integration")
_INTERPRETERS = ("python", "py", "node", "tsx", "bash", "sh", "zsh", "ruby", "php", "perl")
# Words that only pass the rest of the line on.
_WRAPPERS = {
    *("time", "env", "nice", "timeout", "sudo", "exec", "xvfb-run", "npx", "bunx", "pnpx", "uvx"),
    *(
        "cross-env",
        "rtk",
        "rtk proxy",
        "then",
        "do",
        "else",
        "{",
        "uv run",
        "poetry run",
        "pipenv run",
    ),
    *("pdm run", "hatch run", "pipx run", "coverage run", "bundle exec", "rtk test", "conda run"),
}
FOLDER_OPTIONS = ("-C", "--prefix", "--cwd", "--dir", "--directory")
_TAKES_A_VALUE = {
    *FOLDER_OPTIONS,
    *("--filter", "-F", "-f", "--workspace", "workspace", "-pl", "--with", "--from", "--package"),
    *("--project", "--python", "--extra", "--group", "--task", "--exclude-task", "-x", "-X", "-W"),
    *("--env-file", "--signal"),
}
_TAKES_A_VALUE_IN = {
    "docker": {"-e", "-w", "-v", "-u", "-p", "--env", "--workdir", "--volume", "--user", "--name"},
    "npm": {"-w"},
    "timeout": {"-s"},
    "env": {"-u"},
    "conda": {"-n"},
}
_RUNS_NOTHING = {
    *("--help", "-h", "--version", "--dry-run", "--watch", "--watchAll", "--collect-only", "--co"),
    *("--no-run", "--list", "-list", "--listTests", "--fixtures", "--markers", "--setup-plan"),
    *("--clearCache", "--showConfig", "--list-tests", "--show-only", "--notest", "-DskipTests"),
}
# The same, for words that mean so to one tool only.
_RUNS_NOTHING_IN = {
    "pytest": {"-V"},
    "tox": {"-l", "-a", "list", "config"},
    "nox": {"-l"},
    "ctest": {"-N"},
    "vitest": {"list"},
    "cargo nextest": {"list", "archive"},
    "go test": {"-c"},
}
_DEEPEST = 8


class Check:
    """A test, lint or build, as a command line calls it.

    `tool` is one of TOOLS, one of RUNNERS with its `goals`, or a script's name.
    """

    def __init__(
        self, kind: str, tool: str, arguments: list[str], goals: list[str] | None = None
    ) -> None:
        self.kind = kind
        self.tool = tool
        self.arguments = arguments
        self.goals = goals or []

    @property
    def is_wrapper(self) -> bool:
        """Whether it starts a tool that its command line does not name."""
        return self.kind == SCRIPT or self.tool in _RUNNERS or self.tool in _WRAPPING_TOOLS


def check_in(words: list[str]) -> Check | None:
    """Return the check that one simple command runs, if it runs one."""
    if words[0] in ("!", "if", "while", "until"):
        words = words[1:]
    return _check_of(words, 0) if _RUNS_NOTHING.isdisjoint(words) else None


def program_of(word: str) -> str:
    """Return `python` from `.venv/bin/python3.12`, and `npm` from `npm.cmd`."""
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    return re.sub(r"(?<=python)[\d.]+|\.(?:exe|cmd|bat)$|(?<=\w)@[\w.]+$", "", name)


def _check_of(words: list[str], depth: int) -> Check | None:
    words = _from_first_operand(words)
    if not words or depth > _DEEPEST:
        return None
    program = program_of(words[0])
    rest = _from_first_operand(words[1:], program)
    with_operand = f"{program} {rest[0] if rest else ''}"
    names = [with_operand, *(f"{program} {word}" for word in words if word[:2] == "--"), program]
    if tool := next((name for name in names if name in _KIND_OF_TOOL), None):
        return _check_by_tool(tool, words[1:])
    if with_operand in _WRAPPERS:
        return _check_of(_from_first_operand(rest[1:], program), depth + 1)
    is_given_code = not {"-c", "-e", "-n"}.isdisjoint(words[1:2])
    if program in _WRAPPERS or (program in _INTERPRETERS and not is_given_code):
        return _check_of(rest, depth + 1)
    if program in CONTAINER_TOOLS:
        return _check_in_container(rest, depth)
    if program in _RUNNERS:
        return _check_by_target(program, words[1:], depth)
    is_script = "." in program and {"test", "tests", "e2e"} & {*re.split(r"[._-]", program)}
    return Check(SCRIPT, words[0].removeprefix("./"), words[1:]) if is_script else None


def _check_in_container(words: list[str], depth: int) -> Check | None:
    words = _from_first_operand(words[words[:1] == ["compose"] :], "docker")
    inside = _from_first_operand(words[1:], "docker")
    is_detached = not {"-d", "--detach"}.isdisjoint(words[: len(words) - len(inside)])
    is_run = words[:1] in (["exec"], ["run"])
    return _check_of(inside[1:], depth + 1) if is_run and not is_detached else None


def _check_by_tool(tool: str, arguments: list[str]) -> Check | None:
    if not _RUNS_NOTHING_IN.get(tool, set()).isdisjoint(arguments):
        return None
    kind = _KIND_OF_TOOL[tool]
    chosen = [name for option, name in pairwise(arguments) if option in ("-e", "-s")]
    if tool in ("tox", "nox") and chosen and not re.search(r"py|test|\d", chosen[0]):
        kind = _kind_of_name(chosen[0]) or SCRIPT
    return Check(kind, tool, _without(arguments, tool.split()[1:]))


def _kind_of_name(target: str) -> str | None:
    """Return the kind of a target such as `test:unit`, `:app:test` or `testDebugUnitTest`."""
    parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+", target)]
    if "." in target or not _CHORES.isdisjoint(parts):
        return None
    named = [*parts[:1], *(part for part in parts[1:] if part not in _FIRST_ONLY)]
    return (
        BUILD if "compile" in parts else next(filter(None, map(_KIND_OF_TARGET.get, named)), None)
    )


def _check_by_target(runner: str, arguments: list[str], depth: int) -> Check | None:
    if runner == "make" and "-n" in arguments:
        return None
    rest, verb = _from_first_operand(arguments, runner), []
    if rest[:1] in (["run"], ["run-script"], ["task"], ["exec"], ["x"], ["dlx"]):
        verb, rest = rest[:1], _from_first_operand(rest[1:], runner)
    if not rest:
        return Check(BUILD, runner, arguments) if runner == "make" else None
    targets, remaining = [], rest
    while remaining:
        targets.append(remaining[0])
        remaining = _from_first_operand(remaining[1:]) if runner in _MANY_TARGETS else []
    if runner not in _MANY_TARGETS and program_of(rest[0]) in _KIND_OF_TOOL:
        return _check_of(rest, depth + 1)
    goals = {target: kind for target in targets if (kind := _kind_of_name(target))}
    if not goals:
        return _check_of(rest, depth + 1)
    kind = min(goals.values(), key=CHECK_KINDS.index)
    return Check(kind, runner, _without(arguments, verb + targets), list(goals))


def _without(words: list[str], unwanted: list[str]) -> list[str]:
    """Return the words without the first of each that is unwanted."""
    kept = list(words)
    for word in unwanted:
        if word in kept:
            kept.remove(word)
    return kept


def _from_first_operand(words: list[str], program: str = "") -> list[str]:
    """Return the words from the first that is no option, assignment, number or duration."""
    takes_a_value = _TAKES_A_VALUE | _TAKES_A_VALUE_IN.get(program, set())
    for index, word in enumerate(words):
        is_value = index > 0 and words[index - 1] in takes_a_value
        if not (is_value or word in takes_a_value or re.match(r"[-+]|\w+=|[\d.]+[smh]?$", word)):
            return words[index:]
    return []
