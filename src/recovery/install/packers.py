"""The tools that would publish or check our files, and the rule that each needs to skip them.

Flit, Poetry, PDM, uv_build, maturin, scikit-build-core, and setuptools and Cargo with their
default choice of files need none: they ask git, or take only the package.
"""

import glob
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from recovery.decoding import decode
from recovery.git import Git, GitUnavailable
from recovery.jsonio import list_at, parse_object
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.layout import FOLDER, INODE_FILE, PRIVATE_FOLDERS, ProjectRoot

_MANIFEST = "MANIFEST.in"
PRETTIER_IGNORE = ".prettierignore"
RULE_FILES = rf".*ignore|{_MANIFEST}"

# Named one by one, since a `!` line for config.toml and memory/ would undo the user's own rules.
_IN_STORE = (*PRIVATE_FOLDERS, "*.md", "*.json*", "*.tmp", ".*", "lock", INODE_FILE)
_TOP_STORE = tuple(f"{FOLDER}/{name}" for name in _IN_STORE)
# A work tree inside the project has a store of its own.
_STORE = tuple(f"**/{pattern}" for pattern in _TOP_STORE)
_IN_GIT = (".git/recover*", ".git/worktrees/*/recover*")
DATA_PATTERNS = frozenset((FOLDER, *_TOP_STORE, *_STORE, *_IN_GIT))

# What is looked for in subfolders. A build there may have the top as its context.
_BELOW_THE_TOP = ("*ockerfile*", "*Containerfile*", "*compose*.y*ml", "*ignore")
_GIT_SECONDS = 2


@lean_dataclass(frozen=True)
class Packer:
    """A tool, known by a file whose path matches a key of `signs`, and whose text the value.

    It reads the first of `reads` that exists; where none does, the last is made. A file that
    matches `overrides` may be read in its place.
    """

    title: str
    signs: dict[str, str]
    reads: tuple[str, ...]
    # What it would take, besides the wiring.
    takes: tuple[str, ...]
    overrides: str = ""
    is_linter: bool = False


# It obeys the store's own .gitignore, as pnpm and Yarn do.
_NPM = Packer("npm", {r"package\.json": ""}, (".npmignore", ".gitignore"), ())
# With a list of `files`, vsce refuses a .vscodeignore.
_EXTENSION = r'(?s)\A(?!.*"files"\s*:\s*\[).*"vscode"\s*:'
_BROAD_MANIFEST = (
    r"(?m)^\s*(global-include\s|(graft|recursive-include)\s+[.*]|include.*\s(\*+|\.\w*)/)"
)

PACKERS = (
    Packer("Hatch", {r"pyproject\.toml": "hatchling"}, (".gitignore",), _STORE),
    Packer("setuptools", {r"MANIFEST\.in": _BROAD_MANIFEST}, (_MANIFEST,), _STORE),
    _NPM,
    Packer(
        "Docker",
        {
            r"(.*[/.])?((Docker|Container)file([._-][^/]*)?|dockerfile)": "",
            r"(.*/)?(docker-)?compose[^/]*\.ya?ml": r"\bbuild\W?:",
            r"\.(docker|container)ignore": "",
        },
        (".dockerignore",),
        (*_STORE, *_IN_GIT),
        overrides=r"\.containerignore|.*[^/]\.dockerignore",
    ),
    Packer(
        "vsce", {r"package\.json": _EXTENSION, r"\.vscodeignore": ""}, (".vscodeignore",), _STORE
    ),
    Packer("Helm", {r"Chart\.yaml": ""}, (".helmignore",), (*_TOP_STORE, *_IN_GIT)),
    Packer(
        "gcloud",
        {r"app\.yaml": "runtime", r"cloudbuild\.(ya?ml|json)|\.gcloudignore": ""},
        (".gcloudignore", ".gitignore"),
        (*_STORE, *_IN_GIT),
    ),
    Packer("Vercel", {r"vercel\.json|\.vercel(ignore)?": ""}, (".vercelignore",), _STORE),
    Packer(
        "Prettier",
        {
            r"\.prettier(rc.*|ignore)|prettier\.config\..*": "",
            r"package\.json|\.pre-commit-config\.yaml": "prettier",
        },
        (PRETTIER_IGNORE,),
        (FOLDER,),
        is_linter=True,
    ),
)


@lean_dataclass(frozen=True)
class Setting:
    """A setting, in a file that matches `path`, under which a tool reads no ignore file."""

    title: str
    path: str
    sign: str
    # The list that the user must add to, and how an entry that leaves something out begins there.
    place: str
    prefix: str
    # What must follow a folder's name in such an entry.
    folder_suffix: str = ""
    is_linter: bool = False


SETTINGS = (
    Setting(
        "Hatch",
        r"(pyproject|hatch)\.toml",
        r"(?m)^\s*ignore-vcs\s*=\s*true",
        "its exclude list",
        "/",
    ),
    # A pattern that starts with a star matches at any depth.
    Setting(
        "Cargo",
        r"Cargo\.toml",
        r"""(?m)^\s*include\s*=\s*\[[^\]]*["']\*""",
        "its include list",
        "!/",
        "/**",
    ),
    Setting(
        "Biome",
        r"biome\.jsonc?",
        r'(?s)\A(?!.*"useIgnoreFile"\s*:\s*true)',
        'files.includes, which must start with "**"',
        "!",
        is_linter=True,
    ),
)

# These linters take their settings from the nearest folder, so ours can turn them off.
_LINTER_SETTINGS = {
    ".prettierrc": b"requirePragma: true\n",
    ".markdownlint.yaml": b"default: false\n",
}


@lean_dataclass(frozen=True)
class Rule:
    """The patterns that a tool needs in a file, which is named from the project's top."""

    packer: Packer
    name: str
    patterns: tuple[str, ...]

    @property
    def lines(self) -> list[str]:
        if self.name != _MANIFEST:
            return list(self.patterns)
        return [
            f"{'prune' if posixpath.basename(pattern) in PRIVATE_FOLDERS else 'exclude'} {pattern}"
            for pattern in self.patterns
        ]

    def last_word_in(self, text: str) -> str:
        """Return the end of the file's text, after every line that could take a file back in."""
        taking = r"graft|(?:global-|recursive-)?include" if self.name == _MANIFEST else "!"
        return re.split(rf"(?m)^[ \t]*(?:{taking}).*", text)[-1]


class Survey:
    """One look at which tools a project has."""

    def __init__(self, project: ProjectRoot) -> None:
        self._root = project.root
        self.names = sorted({*files.names_in(project.root), *_names_below(project)})

    def rules(self, hidden: list[str], written: list[str]) -> Iterator[Rule]:
        """Yield the rules. A packer must skip the hidden wiring, and a linter all that we wrote."""
        for packer in PACKERS:
            if not any(self.find(*sign) for sign in packer.signs.items()):
                continue
            if packer is _NPM and (entries := self._npm_files()):
                yield from self._rules_beside(hidden, entries)
                continue
            patterns = (*packer.takes, *(written if packer.is_linter else hidden))
            for name in (self._file_read_by(packer), *self.find(packer.overrides)):
                yield Rule(packer, name, patterns)

    def find(self, path: str, sign: str = "") -> list[str]:
        names = [name for name in self.names if re.fullmatch(path, name)]
        return [name for name in names if re.search(sign, self.text_of(name))] if sign else names

    def text_of(self, name: str) -> str:
        with suppress(OSError):
            if (path := Path(self._root, name)).is_file():
                return decode(path.read_bytes(), errors="replace")
        return ""

    def _file_read_by(self, packer: Packer) -> str:
        there = (name for name in packer.reads if os.path.exists(os.path.join(self._root, name)))
        return next(there, packer.reads[-1])

    def _npm_files(self) -> list[str]:
        entries = list_at(parse_object(self.text_of("package.json")), "files")
        return [posixpath.normpath(str(entry).lstrip("/")) for entry in entries]

    def _rules_beside(self, hidden: list[str], entries: list[str]) -> Iterator[Rule]:
        """With a list of `files`, npm reads the ignore files of subfolders, but not the top's."""
        patterns = [*entries, *(posixpath.normpath(f"{entry}/*") for entry in entries)]
        for path in hidden:
            if any(fnmatchcase(path, pattern) for pattern in patterns):
                folder, name = posixpath.split(path)
                there = replace(_NPM, reads=tuple(f"{folder}/{file}" for file in _NPM.reads))
                yield Rule(_NPM, self._file_read_by(there), (f"/{name}",))


def turn_off_linters_in_store(project: ProjectRoot) -> None:
    """Cover the linters that are run with no config, of which a project shows no sign."""
    for folder in filter(None, (project.path(), project.shared)):
        for name, content in _LINTER_SETTINGS.items():
            if not os.path.lexists(path := os.path.join(folder, name)):
                files.save(path, content)


def _names_below(project: ProjectRoot) -> list[str]:
    if project.git_dir:
        with suppress(GitUnavailable):
            seen = ("--cached", "--others", "--exclude-standard")
            git = Git(project.root, _GIT_SECONDS)
            return git.require("ls-files", "-z", *seen, "--", *_BELOW_THE_TOP).split("\0")[:-1]
    patterns = (f"{'*/' * depth}{name}" for depth in (1, 2) for name in _BELOW_THE_TOP)
    found = (name for pattern in patterns for name in glob.glob(pattern, root_dir=project.root))
    return [name.replace(os.sep, "/") for name in found]
