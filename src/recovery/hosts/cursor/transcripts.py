"""Reading Cursor's session files. They have no times and no tool results."""

import re
from collections.abc import Iterator

from recovery.core.observed import AgentReply, Answered, Command, Failure, Interrupted, Observed
from recovery.hosts.base import NO_CAUSE
from recovery.hosts.cursor import tools
from recovery.hosts.transcripts import Session, Transcripts, joined_text, prompt_of
from recovery.jsonio import Json, dig, first_text, list_at

# Where a tool's name here is not the one that hooks get.
_HOOKS_NAMES = {"StrReplace": "Edit", "ApplyPatch": "Edit"}


class CursorTranscripts(Transcripts):
    def patterns(self, root: str) -> list[str]:
        """Only a folder's name tells the project, and a subfolder's could be a sibling's."""
        name = re.sub(r"[^A-Za-z0-9]+", "-", root).strip("-")
        return [f"projects/{name}/agent-transcripts/{file}" for file in ("*/*.jsonl", "*.jsonl")]


class _Session(Session):
    def __init__(self) -> None:
        super().__init__(tools.observe)
        # What the last row's calls did. Only a later row shows that they have ended.
        self._done: list[Observed] = []

    def read(self, row: Json) -> Iterator[Observed]:
        yield from self._done
        self._done = []
        text = joined_text(dig(row, "message", "content"))
        if row.get("type") == "turn_ended":
            yield _end(row)
        elif row.get("role") == "user":
            yield _prompt(text)
        elif row.get("role") == "assistant":
            # This word stands for reasoning that was left out.
            if said := text.rstrip().removesuffix("[REDACTED]").rstrip():
                yield AgentReply(said)
            self._done = [seen for call in _calls_in(row) for seen in self.observe(call)]

    def finish(self) -> Iterator[Observed]:
        for seen in self._done:
            yield seen.unfinished_if(True) if isinstance(seen, Command) else seen


def _prompt(text: str) -> Observed:
    _, tag, rest = text.partition("<user_query>")
    if tag:
        return prompt_of(rest.rsplit("</user_query>", 1)[0].strip())
    return prompt_of(text, is_typed=not text.lstrip().startswith("<"))


def _calls_in(row: Json) -> Iterator[Json]:
    for part in list_at(row, "message", "content"):
        if dig(part, "type") == "tool_use":
            name = first_text(part, "name") or ""
            yield {"tool_name": _HOOKS_NAMES.get(name, name), "tool_input": dig(part, "input")}


def _end(row: Json) -> Observed:
    status, error = row.get("status"), first_text(row, "error") or NO_CAUSE
    if status == "aborted" or error.startswith("User aborted"):
        return Interrupted()
    return Failure(error) if status == "error" else Answered()


TRANSCRIPTS = CursorTranscripts(_Session)
