"""Spelling one call of `recover hook` for each shell. Every form exits 0 unless it denies.

A stored form must stay recognised: before changing one, copy it to `install/commands.py`.
"""

import re
import shlex

from recovery.hosts.base import CMD, POWERSHELL, SH
from recovery.lean_dataclass import lean_dataclass

# The keys under which hosts hold a hook's command, in the order that each system prefers.
COMMAND_KEYS_ON_WINDOWS = ("commandWindows", "powershell", "command")
COMMAND_KEYS_ELSEWHERE = ("bash", "command")

# An IDE opened from the dock lacks the PATH entry where uv and pipx put programs.
WIDER_PATH = 'PATH="$PATH:$HOME/.local/bin"'
# Windows has a recover.exe of its own, a disk tool, early on PATH. So PATH is not used there.
_IN_GIT_BASH_OR_ON_PATH = '"${WINDIR:+$HOME/.local/bin/}recover"'
_IN_HOME_FOR_POWERSHELL = "~/.local/bin/recover.exe"
_IN_HOME_FOR_CMD = r"%USERPROFILE%\.local\bin\recover.exe"

# Some hosts fill in $NAME and ${NAME} before any shell sees the quotes around them.
_VARIABLE = re.compile(r"\$(?=[\w{])")
SH_HALF = "<#`; recover_hook() "


@lean_dataclass(frozen=True)
class Call:
    """`program` is None where no path of this machine may be stored."""

    program: tuple[str, ...] | None
    arguments: str
    # True where exit code 2 must get through, because that is how the host hears a denial.
    denies: bool = False

    def for_shells(self, shells: set[str], is_spliced: bool = False) -> str:
        """Return one command that is valid in all the shells: one of them, or sh and another.

        With `is_spliced`, it also gets a payload that the host writes into the command line:
        as a here-document after it in sh, or as a pipeline before it in PowerShell.
        """
        if POWERSHELL in shells and (SH in shells or is_spliced):
            return self._sh_and_powershell(is_spliced)
        if POWERSHELL in shells:
            return f"try {{ {self._powershell()} }} catch {{ }}; exit 0"
        if CMD in shells:
            return self._sh_and_cmd() if SH in shells else self._cmd()
        return f"{{ {self._sh()}; }}" if is_spliced else self._sh()

    def _sh(self, name: str = "recover") -> str:
        program = f"{WIDER_PATH} {name}"
        if self.program:
            program = _VARIABLE.sub("$''", shlex.join(self.program))
        if self.denies:
            return f"{program} {self.arguments}; test $? -ne 2 || exit 2"
        return f"{program} {self.arguments} 2>/dev/null || exit 0"

    def _powershell(self) -> str:
        words = map(_powershell_word, self.program or (_IN_HOME_FOR_POWERSHELL,))
        denial = "; if ($LASTEXITCODE -eq 2) { exit 2 }" if self.denies else ""
        return f"& {' '.join(words)} {self.arguments}{denial}"

    def _cmd(self) -> str:
        # Quotes only where needed: a host that escapes them as for a C program spoils them.
        words = [
            word if re.fullmatch(r"[\w:\\.-]+", word) else f'"{word}"'
            for word in self.program or (_IN_HOME_FOR_CMD,)
        ]
        call = " ".join([*words, self.arguments])
        if self.denies:
            return f"{call} & (if errorlevel 2 if not errorlevel 3 exit 2) & exit 0"
        return f"{call} 2>NUL & exit 0"

    def _sh_and_powershell(self, is_spliced: bool) -> str:
        """Return a line of which each shell takes the other's half for a comment.

        sh skips `#...` and PowerShell skips <#...#>. `set` is quiet in both, and in PowerShell
        keeps what is piped in. The line must not end in a comment: that would swallow the start
        of a here-document, and sh would run the payload.
        """
        call = self._powershell()
        if is_spliced:
            call = f"if ($payload) {{ $payload | {call} }} else {{ {call} }}"
        return (
            f"set payload -Description `#; try {{ {call} }} catch {{ }}; exit 0; "
            f"{SH_HALF}{{ {self._sh(_IN_GIT_BASH_OR_ON_PATH)}; }}; `#>` recover_hook"
        )

    def _sh_and_cmd(self) -> str:
        """Return a line whose sh half is a quoted text to cmd.exe, and the rest a comment to sh."""
        return f'echo \\" >/dev/null; {self._sh()}; exit 0 #" >NUL & {self._cmd()}'


def _powershell_word(word: str) -> str:
    # PowerShell takes the curly single quotes for quotes too.
    quoted = "'{}'".format(re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word))
    # A backtick would end the part that sh skips.
    joined = _VARIABLE.sub("$'+'", quoted).replace("`", "'+[char]96+'")
    return quoted if joined == quoted else f"({joined})"
