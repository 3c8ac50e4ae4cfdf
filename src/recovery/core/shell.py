"""Splitting a shell command line into its simple commands, far enough to tell what ran.

Every shell call's hooks run this, so a line that only reads is split without importing `re`.
"""

from recovery.quick_start import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_HERE_DOCUMENT = r"""(?<!<)<<-?\s*\\?(['"]?)([A-Za-z_][\w.-]*)\1"""
_WORD, _REDIRECT, _OPERATOR, _BRACKET, _NOTHING = range(5)
_REDIRECTS = ("&>>", "&>", ">&", ">>", ">", "<<<", "<<", "<&", "<")
# The commands that change no file's content, whatever their arguments but for `_WRITING_OPTION`.
_READING_COMMANDS = (
    "ls, cat, head, tail, grep, egrep, rg, find, fd, wc, echo, printf, pwd, cd, pushd, popd, "
    "which, type, tree, sort, uniq, cut, tr, nl, column, awk, sed, jq, diff, cmp, stat, file, du, "
    "df, ps, date, whoami, basename, dirname, realpath, sleep, true, false, test, [, set, export, "
    "mkdir, for, done, fi, }, exit, Get-Content, Get-ChildItem, Select-String, Select-Object, "
    "git status, git diff, git log, git show, git branch, git grep, git rev-parse, git fetch, "
    "git blame, git ls-files, git remote, git add, git push, git tag, gh api, gh issue, "
    "gh run view, gh run list, gh run watch, gh pr view, gh pr diff, gh pr list, gh pr checks, "
    "gh pr create, gh pr comment, gh pr edit"
)
_ONLY_READING = frozenset(_READING_COMMANDS.split(", "))
# For each of those that can write: the letter of that short option, and the starts of long ones.
_WRITING_OPTION = {
    "sed": ("i", ("--in-place",)),
    "awk": ("", ("-i",)),
    "find": ("", ("-delete", "-exec", "-ok", "-fprint")),
    "fd": ("", ("-x", "-X", "--exec")),
    "sort": ("o", ("--output",)),
}
CONTAINER_TOOLS = ("docker", "docker-compose", "podman")
_DEEPEST = 8
_LONGEST_GROUP = 50
_KEYWORDS = ("do", "then", "else", "if", "while", "!", "{", "rtk")


class SimpleCommand:
    """One program with its arguments, and the operator after it: `&&`, `|`, `;` and so on."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.typed: list[str] = []
        self.operator = ""
        self.redirects: list[str] = []
        # A number for each pair of brackets that it stands in, the outermost first.
        self.subshells: tuple[int, ...] = ()

    @property
    def writes_a_file(self) -> bool:
        """Whether it sends output to a file that may be the project's."""
        return any(map(_is_to_a_file, self.redirects))

    @property
    def hides_output(self) -> bool:
        """Whether some of its output goes elsewhere than down the pipe or to the agent."""
        return any(">" in redirect and ">&" not in redirect for redirect in self.redirects)


def without_here_documents(command: str) -> str:
    """Return the command without the bodies of its here-documents, which are file contents."""
    if "<<" not in command:
        return command
    lines = command.split("\n")
    kept, awaited, whole_lines = [], "", set(map(str.strip, lines))
    for line in lines:
        if awaited:
            awaited = "" if line.strip() == awaited else awaited
            continue
        kept.append(line)
        if found := re.search(_HERE_DOCUMENT, line):
            # Inside quotes it may be a shift, as in `1<<n`, unless its closing line exists.
            is_quoted = any(line.count(quote, 0, found.start()) % 2 for quote in "'\"")
            awaited = found[2] if found[2] in whole_lines or not is_quoted else ""
    return "\n".join(kept)


def split_commands(command: str) -> list[SimpleCommand]:
    """Return the simple commands in order."""
    commands = [SimpleCommand()]
    subshells: list[int] = []
    closed: list[SimpleCommand] = []  # Those in the brackets that have just ended.
    for kind, start, token in _tokens(command):
        last = commands[-1]
        if kind == _WORD:
            last.subshells = tuple(subshells[:_DEEPEST])
            last.typed.append(token)
            last.words.append(token.replace('"', "").replace("'", ""))
        elif kind == _REDIRECT:
            for redirected in closed or [last]:
                redirected.redirects.append(token)
        elif token == "(":
            subshells.append(start)
        elif token == ")" and subshells:
            bracket = subshells.pop()
            closed = [one for one in commands[-_LONGEST_GROUP:] if bracket in one.subshells]
            if closed and not last.words:  # As in `(make; ) | tail`.
                commands.pop()
                commands[-1].operator = ""
        elif kind == _OPERATOR and last.words:
            last.operator = {"\n": ";", "|&": "|"}.get(token, token)
            commands.append(SimpleCommand())
            closed = []
    commands = [found for found in commands if found.words or found.writes_a_file]
    for found in commands:
        found.words = found.words or [":"]  # As in `> notes.txt`.
    if commands and commands[-1].operator == ";":
        commands[-1].operator = ""
    return commands


def only_reads(command: SimpleCommand) -> bool:
    """Return whether it is known to leave the content of the project's files as it is."""
    if command.writes_a_file or any(_runs_another(word) for word in command.typed):
        return False
    if inner := inner_commands(command):
        return all(map(only_reads, inner))
    words = command.words
    while words[1:] and words[0] in _KEYWORDS:
        if words[:2] == ["rtk", "test"]:  # That runs the rest, and is not the shell's `test`.
            return False
        words = words[1:]
    if words[0] == "recover":
        return words[1:2] not in (["run"], ["restore"], ["continue"])
    if words[0] in _WRITING_OPTION:
        return not any(_makes_it_write(words[0], word) for word in words[1:])
    return any(" ".join(words[:length]) in _ONLY_READING for length in (1, 2, 3))


def _makes_it_write(program: str, word: str) -> bool:
    letter, starts = _WRITING_OPTION[program]
    if word.startswith(starts) or (program == "awk" and ">" in word):
        return True
    before, has_letter, _ = word.partition(letter) if letter else ("", "", "")
    return bool(has_letter) and before[:1] == "-" and f"a{before[1:]}".isalnum()


def _is_to_a_file(redirect: str) -> bool:
    sign = redirect.lstrip("0123456789").removeprefix("&")
    target = sign.lstrip(">|&").strip().strip("'\"")
    is_a_descriptor = sign.startswith(">&") and (target == "-" or target.isdecimal())
    if not sign.startswith(">") or is_a_descriptor:
        return False
    return not (target.startswith(("/dev/", "/tmp/")) or target in ("", "$null", "NUL"))


def _runs_another(typed: str) -> bool:
    return not typed.startswith("'") and ("$(" in typed or "`" in typed)


def inner_commands(command: SimpleCommand) -> list[SimpleCommand]:
    """Return the commands in `bash -c "…"`, also where a container runs that."""
    words = command.words
    is_passed_on = words[0] in CONTAINER_TOOLS and "-d" not in words
    shell = words[-3:] if is_passed_on else words
    is_shell = len(shell) == 3 and shell[1] in ("-c", "-lc") and shell[0].endswith("sh")
    if not is_shell:
        return []
    script = command.typed[-1]
    return split_commands(script[1:-1] if script[0] in "'\"" else script)


def _tokens(line: str) -> list[tuple[int, int, str]]:
    """Return each token's kind, start and text. Spaces, comments and stray quotes are no tokens."""
    tokens, start = [], 0
    while start < len(line):
        kind, end = _token_at(line, start)
        if kind != _NOTHING:
            tokens.append((kind, start, line[start:end]))
        start = end
    return tokens


def _token_at(line: str, start: int) -> tuple[int, int]:
    """Return the kind of the token that starts there, and its end."""
    first, pair = line[start], line[start : start + 2]
    if pair == "\\\n":
        return _NOTHING, start + 2
    if first == "#":
        end = line.find("\n", start)
        return _NOTHING, len(line) if end < 0 else end
    if first in "()":
        return _BRACKET, start + 1
    if end := _end_of_redirect(line, start):
        return _REDIRECT, end
    if pair in ("&&", "||", "|&"):
        return _OPERATOR, start + 2
    if first in ";&|\n":
        return _OPERATOR, start + 1
    end = _end_of_word(line, start)
    return (_WORD, end) if end > start else (_NOTHING, start + 1)


def _end_of_redirect(line: str, start: int) -> int:
    """Return where a redirection such as `2>&1` or `> out.txt` ends; 0 if none starts there."""
    end = _past(line, start, str.isdecimal)
    sign = next((sign for sign in _REDIRECTS if line.startswith(sign, end)), None)
    if sign is None:
        return 0
    end += len(sign)
    end += line.startswith("-" if "<" in sign else "|", end)
    return _end_of_word(line, _past(line, end, " \t".__contains__))


def _end_of_word(line: str, start: int) -> int:
    while (further := _end_of_word_part(line, start)) > start:
        start = further
    return start


def _end_of_word_part(line: str, start: int) -> int:
    """Return the end of the quotation, substitution or character there; else `start`."""
    first = line[start : start + 1]
    if first == "$" and line.startswith("(", start + 1):
        end = _past(line, start + 2, lambda letter: letter not in "()")
        return end + 1 if line.startswith(")", end) else start + 1
    if first == "\\":
        return start + 2 if start + 1 < len(line) else start
    if first in ("'", "`"):
        return max(start, line.find(first, start + 1) + 1)
    if first == '"':
        end = start + 1
        while end < len(line) and line[end] != '"':
            end += 2 if line[end] == "\\" else 1
        return end + 1 if end < len(line) else start
    return start if first.isspace() or first in ";&|()<>" else start + 1


def _past(line: str, position: int, belongs: "Callable[[str], bool]") -> int:
    while position < len(line) and belongs(line[position]):
        position += 1
    return position
