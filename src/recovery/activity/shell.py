"""Splitting a shell command line into its simple commands, far enough to tell what ran."""

import re

_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?\s*\\?(['"]?)([A-Za-z_][\w.-]*)\1""")
_TOKEN = re.compile(
    r"""(?P<skipped>\\\n|\#[^\n]*|[()])
      | (?P<redirect>\d*(?:>&\d*-?|&?>>?\|?\s*[^\s;&|()]*|<{1,3}-?\s*[^\s;&|()]*))
      | (?P<operator>&&|\|\||\|&|[;&|\n])
      | (?P<word>(?:\$\([^()]*\)|[^\s'"\\;&|()<>`]|\\.|'[^']*'|"(?:[^"\\]|\\.)*+"|`[^`]*`)++)""",
    re.VERBOSE | re.DOTALL,
)


class SimpleCommand:
    """One program with its arguments, and the operator after it: `&&`, `|`, `;` and so on."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.typed: list[str] = []
        self.operator = ""


def without_here_documents(command: str) -> str:
    """Return the command without the bodies of its here-documents, which are file contents."""
    kept, awaited = [], ""
    for line in command.split("\n") if "<<" in command else [command]:
        if awaited:
            awaited = "" if line.strip() == awaited else awaited
        else:
            kept.append(line)
            awaited = found[2] if (found := _HERE_DOCUMENT.search(line)) else ""
    return "\n".join(kept)


def split_commands(command: str) -> list[SimpleCommand]:
    """Return the simple commands in order, without their redirections. Brackets are ignored."""
    commands = [SimpleCommand()]
    for token in _TOKEN.finditer(command):
        if token["word"]:
            commands[-1].typed.append(token[0])
            commands[-1].words.append(token[0].replace('"', "").replace("'", ""))
        elif token["operator"] and commands[-1].words:
            commands[-1].operator = {"\n": ";", "|&": "|"}.get(token[0], token[0])
            commands.append(SimpleCommand())
    commands = [found for found in commands if found.words]
    if commands and commands[-1].operator == ";":
        commands[-1].operator = ""
    return commands
