"""Reading Codex's session files."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from recovery.core.observed import (
    AgentReply,
    Answered,
    Command,
    Failure,
    Interrupted,
    Observed,
    Prompt,
    Usage,
)
from recovery.hosts.codex.tools import call_in, observe
from recovery.hosts.tool_calls import exit_code_at
from recovery.hosts.transcripts import (
    Reading,
    Session,
    SessionFile,
    Transcripts,
    UnreadableSession,
    count_at,
    joined_text,
    prompt_of,
)
from recovery.jsonio import Json, dig, first_text, parse_object
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.windows_paths import native_path

_NOT_TYPED = (
    *("<environment_context>", "<user_instructions>", "<user_shell_command>", "<user_action>"),
    *("<skill>", "# AGENTS.md instructions for "),
)
# The IDE extension and the app put the open or attached files before the user's words.
_PREAMBLE = re.compile(
    r"(?s)\A\s*# (?:Context from my IDE|Files mentioned by).*?\n## My request(?: for Codex)?:\s*"
)
_UUID_LENGTH = 36
_THREAD_IN_NAME = re.compile(r"rollout-[\dT-]{19}-([\da-f-]{36})")
# A header names its folder, parent and source within this many bytes. Long instructions follow.
_HEADER_OPENING = 4096
_PLAIN_FOLDER = re.compile(r'"cwd":"([^"\\]+)"')
_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec", "local_shell_call")
_SCRIPT_FLAGS = ("-lc", "-c", "-Command", "/c")
_PATCH_COMMAND = re.compile(r"\s*apply_?patch\s")
_HEADER = re.compile(r"(?:[A-Z][^\n]{0,80}\n){1,8}?Output:(?:\n|\Z)")
_EXIT_CODE = re.compile(r"(?m)^(?:Exit code:|Process exited with code) (-?\d{1,10})$")
_STILL_RUNNING = re.compile(r"(?m)^Process running with session ID (\d+)$")
_KILLED = -1
_PATCH_VERBS = {"add": "Add", "delete": "Delete"}


@lean_dataclass(frozen=True)
class _Rollout(SessionFile):
    """After a rewind, a session goes on in a new file, whose header says where the old one ends."""

    later_files: tuple[Path, ...] = ()


class CodexTranscripts(Transcripts):
    usage_mark = b'"token_count"'

    def patterns(self, root: str) -> list[str]:
        return ["sessions/**/rollout-*.json*", "archived_sessions/**/rollout-*.json*"]

    def files(self, home: Path, root: str) -> Iterator[SessionFile]:
        threads: dict[str, list[Path]] = {}
        for file in sorted(super().files(home, root), key=lambda one: one.path.name, reverse=True):
            later = threads.setdefault(_thread_of(file.path) or str(file.path), [])
            yield _Rollout(file.path, file.modified, later_files=tuple(later))
            later.append(file.path)

    def session_in(self, file: SessionFile, reading: Reading) -> str | None:
        if file.path.suffix != ".jsonl":
            raise UnreadableSession(f"{file.path.suffix} files are not read")
        folder = _PLAIN_FOLDER.search(_opening_of(file.path))
        if folder and not reading.is_this_project(folder[1]):
            return None
        if (first := reading.first_row(file.path)) is None:
            return None
        meta = first.get("payload")
        is_subagent = dig(meta, "source", "subagent") or dig(meta, "thread_source") == "subagent"
        if is_subagent or not reading.belongs_here(dig(meta, "cwd")):
            return None
        return first_text(meta, "id", "session_id") or file.path.stem[-_UUID_LENGTH:]

    def rows(self, file: SessionFile, reading: Reading, start: int, end: float) -> Iterator[Json]:
        """Leave out what a rewind took back."""
        taken_back = float("inf")
        for path in file.later_files if isinstance(file, _Rollout) else ():
            with suppress(OSError, UnreadableSession):
                base = dig(reading.first_row(path), "payload", "history_base")
                taken_back = min(taken_back, count_at(base, "end_ordinal_exclusive") or taken_back)
        for row in reading.rows(file.path, start, end):
            if count_at(row, "ordinal") >= taken_back:
                return
            yield row

    def usage_in(self, row: Json) -> Usage | None:
        """The running total stands for a call's id, since a row can be repeated."""
        if first_text(row.get("payload"), "type") != "token_count":
            return None
        info = dig(row, "payload", "info")
        last, total = dig(info, "last_token_usage"), dig(info, "total_token_usage")
        read, written, cached = (
            count_at(last, f"{k}_tokens") for k in ("input", "output", "cached_input")
        )
        return Usage(None, read, written, cached, str(count_at(total, "total_tokens")))

    def subagent_files(self, path: Path) -> list[Path]:
        """Each has a file like any session's, in the folder of the day on which it began."""
        thread = _thread_of(path)
        if thread is None or len(path.parents) < 4 or path.parents[3].name != "sessions":
            return []
        days = (day for day in path.parents[3].glob("*/*/*") if day >= path.parent)
        later = (file for day in days for file in day.glob("*.jsonl") if file > path)
        return [file for file in later if _is_subagent_of(thread, file)]


class _Session(Session):
    def __init__(self) -> None:
        super().__init__(observe)
        self._calls = _Calls()
        self._turn, self._prompts_in_turn = "", 0
        # The turn's prompts that have come in only one form, and the forms of its last reply.
        self._unpaired: list[tuple[object, str]] = []
        self._reply, self._reply_forms = "", set[object]()

    def unfinished(self) -> Iterator[Observed]:
        return self._calls.unfinished()

    def placed(self, seen: Observed) -> Observed:
        """Give an event its folder. A call may have named one, which can be relative."""
        seen.cwd = os.path.join(self.folder or "", seen.cwd) if seen.cwd else self.folder
        return seen

    def read(self, row: Json) -> Iterator[Observed]:
        event = row.get("payload")
        form = first_text(event, "type")
        if row.get("type") in ("session_meta", "turn_context"):
            self.folder = first_text(event, "cwd") or self.folder
        elif form == "task_started":
            yield from self.unfinished()
            self._turn = first_text(event, "turn_id") or ""
            self._prompts_in_turn, self._unpaired = 0, []
        elif form in ("task_complete", "turn_aborted"):
            yield from self.unfinished()
            yield _ending_in(event)
        elif (text := _typed_text(event)) is not None:
            yield from self._prompt(event, text)
        elif (text := _said_text(event)) is not None:
            yield from self._said(form, text)
        else:
            yield from self._calls.read(event)

    def _prompt(self, event: object, text: str) -> Iterator[Prompt]:
        """A prompt that is there in both forms is yielded once, with an id that a fork keeps."""
        form, words = dig(event, "type"), text.strip()
        if twins := [seen for seen in self._unpaired if seen[0] != form and seen[1] == words]:
            self._unpaired.remove(twins[0])
            return
        self._unpaired.append((form, words))
        self._prompts_in_turn += 1
        self._reply = ""
        row_id = first_text(dig(event, "item"), "id")
        # A fork copies rows under new times. Early versions count turns from 0 in each session.
        if len(self._turn) >= _UUID_LENGTH:
            row_id = f"{self._turn} {self._prompts_in_turn} {text}"
        yield prompt_of(_PREAMBLE.sub("", text), row_id, not words.startswith(_NOT_TYPED))

    def _said(self, form: object, text: str) -> Iterator[AgentReply]:
        """A reply is written for the model and for the screen. Only a new one repeats a form."""
        if text.strip() != self._reply or form in self._reply_forms:
            self._reply, self._reply_forms = text.strip(), set()
            yield AgentReply(text)
        self._reply_forms.add(form)


def _ending_in(event: object) -> Observed:
    if dig(event, "type") == "turn_aborted":
        return Interrupted()
    message = first_text(dig(event, "error"), "message")
    return Failure(message) if message else Answered()


def _said_text(event: object) -> str | None:
    if dig(event, "type") == "message" and dig(event, "role") == "assistant":
        return joined_text(dig(event, "content"))
    if dig(event, "type") == "agent_message":
        return first_text(event, "message")
    if dig(event, "item", "type") == "AgentMessage":
        return joined_text(dig(event, "item", "content"))
    return None


def _typed_text(event: object) -> str | None:
    """Return the text of a prompt's event. Rows with `role: user` hold the host's own words too."""
    if dig(event, "type") == "user_message":  # Up to 0.142 at least.
        return joined_text(dig(event, "message"))
    if dig(event, "type") == "item_completed" and dig(event, "item", "type") == "UserMessage":
        return joined_text(dig(event, "item", "content"))
    return None


def _thread_of(path: Path) -> str | None:
    found = _THREAD_IN_NAME.match(path.name)
    return found[1] if found else None


def _is_subagent_of(thread: str, path: Path) -> bool:
    opening = _opening_of(path)
    return '"subagent"' in opening and thread in opening


def _opening_of(path: Path) -> str:
    try:
        opening = files.read(str(path), size=_HEADER_OPENING) or b""
    except OSError:
        return ""
    return opening.partition(b"\n")[0].decode(errors="replace")


@dataclass
class _Call:
    """A call under the name that a hook has for its tool."""

    tool: str
    given: object
    folder: str | None = None
    output: str = ""
    # The number by which the agent asks for more of a command that is still running.
    process: str | None = None

    def events(self, exit_code: int | None) -> Iterator[Observed]:
        payload = {"tool_name": self.tool, "tool_input": self.given, "tool_response": self.output}
        for seen in call_in(payload, exit_code):
            seen.cwd = self.folder  # A hook has it as its own folder too.
            yield seen.unfinished_if(exit_code is None) if isinstance(seen, Command) else seen


class _Calls:
    """Pairs the tool calls in a session's rows with their results, as its hook would get them.

    Newer versions write an item when a command or a patch ends. Older ones only write the text that
    the model is shown, which has the status in it.
    """

    def __init__(self) -> None:
        self._open: dict[str | None, _Call] = {}

    def read(self, event: object) -> Iterator[Observed]:
        form, call_id = dig(event, "type"), first_text(event, "call_id")
        if form in ("function_call", "custom_tool_call", "local_shell_call"):
            self._open[call_id] = _call_of(event)
        elif form in ("function_call_output", "custom_tool_call_output"):
            yield from self._output(call_id, dig(event, "output"))
        elif form == "item_completed":
            yield from self._item(dig(event, "item"))

    def unfinished(self) -> Iterator[Observed]:
        """Yield the commands that have not ended, and forget every open call."""
        calls, self._open = self._open, {}
        for call in calls.values():
            if call.tool == "Bash":
                yield from call.events(None)

    def _item(self, item: object) -> Iterator[Observed]:
        """An item may have no call: the rows began after it, or a script of the agent's made it."""
        kind = dig(item, "type")
        if kind not in ("CommandExecution", "FileChange"):
            return
        call = self._open.pop(first_text(item, "id"), None)
        if dig(item, "status") == "declined" or dig(item, "source") == "user_shell":
            return
        if dig(item, "exit_code") == _KILLED:  # This can come many turns after the interrupt.
            yield from call.events(None) if call else ()
        elif kind == "CommandExecution":
            command = {"command": _command_line(dig(item, "command"))}
            output = first_text(item, "aggregated_output") or ""
            ran = _Call("Bash", command, _path_of(first_text(item, "cwd")), output)
            yield from ran.events(exit_code_at(item, "exit_code"))
        elif dig(item, "status") == "completed":
            if call is None or call.tool != "apply_patch":
                call = _Call("apply_patch", _patch_of(dig(item, "changes")))
            yield from call.events(0)

    def _output(self, call_id: str | None, output: object) -> Iterator[Observed]:
        if (call := self._open.get(call_id)) is None:
            return
        if call.tool == "write_stdin":
            del self._open[call_id]
            process = str(dig(call.given, "session_id"))
            running = (key for key, other in self._open.items() if other.process == process)
            if (call_id := next(running, None)) is not None:
                yield from self._output(call_id, output)
            return
        text, exit_code, call.process = _result_in(joined_text(output))
        call.output += text
        if call.process is None:
            del self._open[call_id]
            yield from [] if _did_nothing(call, exit_code) else call.events(exit_code)


def _did_nothing(call: _Call, exit_code: int | None) -> bool:
    """Return whether it failed or was refused, in which case Codex fires no hook."""
    if call.tool == "apply_patch":
        return exit_code != 0 and "Success. Updated" not in call.output
    if call.tool == "update_plan":
        return call.output != "Plan updated"
    return call.tool == "Bash" and exit_code is None and "aborted" not in call.output


def _call_of(event: object) -> _Call:
    tool = first_text(event, "name", "type") or ""
    given = parse_object(first_text(event, "arguments") or "") or dig(event, "action")
    if tool == "apply_patch":
        return _Call(tool, {"command": first_text(event, "input") or dig(given, "input")})
    if tool not in _SHELL_TOOLS:
        return _Call(tool, given)
    line = _command_line(dig(given, "cmd") or dig(given, "command"))
    folder = first_text(given, "workdir", "working_directory")
    return _Call("apply_patch" if _PATCH_COMMAND.match(line) else "Bash", {"command": line}, folder)


def _command_line(command: object) -> str:
    """Return the line that a shell was given, whether that is text or a program's arguments."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [word for word in command if isinstance(word, str)]
    has_script = len(words) > 2 and words[-2] in _SCRIPT_FLAGS
    if has_script and re.search(r"(?i)(?:sh|shell|cmd)(?:\.exe)?$", words[0]):
        return words[-1]
    return shlex.join(words)


def _result_in(text: str) -> tuple[str, int | None, str | None]:
    """Return the output, the exit code, and the number of a process that is still running."""
    whole = parse_object(text) if text.startswith('{"output"') else None
    if whole is not None:
        return joined_text(whole["output"]), exit_code_at(whole.get("metadata"), "exit_code"), None
    if (header := _HEADER.match(text)) is None:
        return text, None, None
    code, running = _EXIT_CODE.search(header[0]), _STILL_RUNNING.search(header[0])
    return text[header.end() :], int(code[1]) if code else None, running[1] if running else None


def _patch_of(changes: object) -> str:
    """Return an item's changes in the form of the patch that made them."""
    lines = ["*** Begin Patch"]
    for path, change in changes.items() if isinstance(changes, dict) else ():
        lines.append(f"*** {_PATCH_VERBS.get(str(dig(change, 'type')), 'Update')} File: {path}")
        if moved := first_text(change, "move_path"):
            lines.append(f"*** Move to: {moved}")
        lines.append(first_text(change, "unified_diff") or "")
    return "\n".join(lines)


def _path_of(folder: str | None) -> str | None:
    if folder and folder.startswith("file://"):
        return native_path(unquote(folder.removeprefix("file://")))
    return folder


TRANSCRIPTS = CodexTranscripts(_Session)
