"""Reading Claude Code's session files."""

import re
from collections.abc import Iterator
from pathlib import Path

from recovery.core.observed import (
    AgentReply,
    Answered,
    Compaction,
    Failure,
    Interrupted,
    Observed,
    Prompt,
    Usage,
)
from recovery.core.prompts import is_from_host, request_in
from recovery.hosts.claude.tools import observe, rejection_in
from recovery.hosts.transcripts import (
    UNKNOWN_FORM,
    Reading,
    Session,
    Transcripts,
    UnreadableSession,
    count_at,
    joined_text,
    moment_of,
    prompt_of,
)
from recovery.jsonio import Json, dig, first_text, list_at
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files

# What the host writes in the user's role. Older versions mark these rows in no other way.
_NOT_TYPED = re.compile(
    r"""(?x) \s* (?: <command-name> | <local-command- | <bash- | <system-reminder> | <tick>
    | <user-memory-input> | <[a-z-]+-hook> | <command-message>The\ "[^"]*"\ skill\ is
    | \[Request\ interrupted | Tool\ loaded\.\s*$ | Unknown\ (?:skill|slash\ command):\ \S+\s*$
    | Operation\ stopped\ by\ hook | [A-Z]\w+\ operation\ blocked\ by\ hook
    | (?:[A-Z][a-z]+){2,}\ hook\ feedback:
    | Caveat:\ The\ messages\ below\ were\ generated | Base\ directory\ for\ this\ skill:
    | This\ session\ is\ being\ continued\ from\ a\ previous\ conversation
    | Another\ Claude\ session\ sent\ a\ message )"""
)
_ADDED_BLOCKS = ("<system-reminder>", "<ide_opened_file>", "<ide_selection>", "<ide_diagnostics>")
# `planContent` marks the agent's own plan, sent on to a new session once it is accepted.
_HOSTS_MARKS = ("isMeta", "isVisibleInTranscriptOnly", "planContent")
_BOOKKEEPING = ("system", "attachment", "progress", "queue-operation")


class ClaudeTranscripts(Transcripts):
    """A session can move between projects, so each of its prompts names its folder."""

    usage_mark = b'"usage"'
    # An interrupt fires no hook, and only leaves a row with one of these.
    interrupt_marks = (
        b'"text":"[Request interrupted by user',
        b'"text": "[Request interrupted by user',
    )

    def patterns(self, root: str) -> list[str]:
        # The host counts in UTF-16, where a character such as an emoji is two.
        name = re.sub(r"[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", root)
        return [f"projects/{name[:200]}*/*.jsonl"]

    def outliving_prompts(self, home: Path, reading: Reading) -> Iterator[Prompt]:
        """A command is left out, since this list cannot tell which ones send a prompt."""
        path = home / "history.jsonl"
        for row in reading.rows(path) if path.is_file() else ():
            typed, moment = first_text(row, "display") or "", moment_of(row.get("timestamp"))
            is_command = re.match(r"!|/[\w:-]+(?:\s|$)", typed)
            if moment and typed and not is_command and reading.is_this_project(row.get("project")):
                prompt = prompt_of(_with_pastes(typed, row, home))
                prompt.moment, prompt.session = moment, first_text(row, "sessionId")
                yield prompt

    def usage_in(self, row: Json) -> Usage | None:
        """Each block of a reply has a row, which repeats the call's tokens."""
        message, usage = row.get("message"), dig(row, "message", "usage")
        if row.get("type") != "assistant" or not usage:
            return None
        cached = count_at(usage, "cache_read_input_tokens")
        read = cached + count_at(usage, "input_tokens", "cache_creation_input_tokens")
        model, call_id = first_text(message, "model"), first_text(message, "id")
        return Usage(model, read, count_at(usage, "output_tokens"), cached, call_id)

    def subagent_files(self, path: Path) -> list[Path]:
        return list(path.with_suffix("").glob("subagents/**/agent-*.jsonl"))


class _Session(Session):
    def __init__(self) -> None:
        super().__init__(observe)
        self.folder = ""  # Until a row names one, nothing is this project's.
        self._first_folder: str | None = None
        self._queue = _Queue()
        # What a schedule is about to send.
        self._scheduled: str | None = None
        # The user's prompts that stand, each under its session and the row that it follows.
        self._prompts: dict[tuple[str | None, str | None], Prompt] = {}
        self._has_conversation = self._has_known_row = False
        # Older versions do not mark a turn's end. Then words with no call after them are one.
        self._marks_ends = self._has_just_spoken = False

    def read(self, row: Json) -> Iterator[Observed]:
        self.folder = first_text(row, "cwd") or self.folder
        self._first_folder = self._first_folder or self.folder
        self._has_conversation = self._has_conversation or _is_conversation(row)
        if row.get("type") == "queue-operation":
            self._queue.note_operation(row, self.folder)
        elif row.get("type") == "system":
            yield from self._notice(row)
        elif row.get("type") == "assistant":
            self._queue.note_reply()
            yield from [] if row.get("isSidechain") else self._reply(row)
        elif (content := _content(row)) is not None:
            self._has_known_row = self._has_known_row or bool(self.folder)
            self._queue.note_delivered(_without_added_blocks(content), "attachment" in row)
            yield from [] if row.get("isSidechain") else self._in_users_role(row)

    def finish(self) -> Iterator[Observed]:
        """Yield how the last turn stands, and the queued prompts that got no row of their own."""
        yield from self._unmarked_end()
        yield from self.unfinished()
        queued = self._queue.without_a_row()
        if self._has_conversation and not (self._has_known_row or (queued and self.folder)):
            raise UnreadableSession(UNKNOWN_FORM)
        for message in queued:
            if not _NOT_TYPED.match(message.text) and _is_from_a_person(message.row):
                prompt = prompt_of(message.text, _id_of(message.row, message.text))
                prompt.session, prompt.was_found_late = first_text(message.row, "sessionId"), True
                prompt.moment = moment_of(message.row.get("timestamp"))
                prompt.cwd = message.folder or self._first_folder or ""
                yield prompt

    def _unmarked_end(self) -> Iterator[Observed]:
        if self._has_just_spoken and not self._marks_ends:
            yield Answered()
        self._has_just_spoken = False

    def _notice(self, row: Json) -> Iterator[Observed]:
        if row.get("subtype") == "scheduled_task_fire":
            self._scheduled = first_text(row, "prompt")
        elif row.get("subtype") in ("turn_duration", "stop_hook_summary"):
            self._has_just_spoken = False
            yield Answered()

    def _reply(self, row: Json) -> Iterator[Observed]:
        text = joined_text(dig(row, "message", "content"))
        yield Failure(text) if row.get("isApiErrorMessage") else AgentReply(text)
        calls = [p for p in list_at(row, "message", "content") if dig(p, "type") == "tool_use"]
        for call in calls:
            named = {"tool_name": dig(call, "name"), "tool_input": dig(call, "input")}
            self.calls[first_text(call, "id")] = named
        reason = first_text(row.get("message"), "stop_reason")
        is_words = bool(text.strip()) and not (calls or row.get("isApiErrorMessage"))
        self._marks_ends = self._marks_ends or reason == "end_turn"
        self._has_just_spoken = is_words and not (reason or text.rstrip().endswith(":"))
        if is_words and reason == "end_turn":
            yield Answered()

    def _in_users_role(self, row: Json) -> Iterator[Observed]:
        for part in list_at(row, "message", "content"):
            if dig(part, "type") == "tool_result":
                yield from self._result(part, row.get("toolUseResult"))
        if joined_text(_content(row)).startswith("[Request interrupted by user"):
            self._has_just_spoken = False
            yield Interrupted()
        elif row.get("isCompactSummary"):
            self._prompts.clear()  # No rewind reaches back past it.
            yield Compaction(_outlook_in(joined_text(_content(row))))
        elif (text := _prompt_text(row)) is not None:
            if "attachment" not in row:  # That is one which the running turn takes in.
                self.calls.clear()
                yield from self._unmarked_end()
            is_typed = _is_from_a_person(row) and text != self._scheduled
            prompt = prompt_of(text, _id_of(row, text), is_typed)
            # An accepted plan is the request of the session that it is sent on to.
            prompt.session = first_text(row, "sessionId")
            prompt.is_plan = bool(row.get("planContent"))
            self._scheduled = None
            if prompt.is_users and "parentUuid" in row and "attachment" not in row:
                self._note_rewind((prompt.session, first_text(row, "parentUuid")), prompt)
            yield prompt

    def _note_rewind(self, parent: tuple[str | None, str | None], prompt: Prompt) -> None:
        """After a rewind, a prompt follows the same row as the first one that was taken back."""
        if (earlier := self._prompts.get(parent)) and earlier.row_id != prompt.row_id:
            parents = list(self._prompts)
            for taken_back in parents[parents.index(parent) :]:
                self._prompts.pop(taken_back).was_taken_back = True
        self._prompts[parent] = prompt

    def _result(self, part: object, details: object) -> Iterator[Observed]:
        call = self.calls.pop(first_text(part, "tool_use_id"), {})
        text = joined_text(dig(part, "content"))
        tool, given = first_text(call, "tool_name"), call.get("tool_input")
        if refusals := list(rejection_in(tool, given, text)):
            yield from refusals
        elif dig(part, "is_error") is True:
            yield from self.observe(call | {"error": text or "failed"})
        else:
            result = details if isinstance(details, dict) else {"stdout": text}
            yield from self.observe(call | {"tool_response": result})


def _outlook_in(summary: str) -> str:
    """Return the sections of a compaction's summary that say what is left to do."""
    body = re.split(r"</summary>|If you need specific details from before", summary)[0]
    parts = re.split(
        r"(?m)^[#* ]{0,5}\d{1,2}\. [* ]{0,3}([A-Z][\w /]{3,40})[*:]{0,3}(?=\s*$)", body
    )
    sections = {
        title.lower(): text.strip() for title, text in zip(parts[1::2], parts[2::2], strict=True)
    }
    wanted = {"Next step": "optional next step", "Pending": "pending tasks"}
    return "\n".join(
        f"{label}: {sections[title]}" for label, title in wanted.items() if sections.get(title)
    )


def _with_pastes(typed: str, row: Json, home: Path) -> str:
    """Put each paste in its placeholder's place, where the host still has it."""

    def pasted(placeholder: re.Match[str]) -> str:
        paste = dig(row, "pastedContents", placeholder[1])
        name = first_text(paste, "contentHash") or ""
        kept = files.read(str(home / "paste-cache" / f"{name}.txt")) if name.isalnum() else None
        return (
            first_text(paste, "content") or (kept or b"").decode(errors="replace") or placeholder[0]
        )

    return re.sub(r"\[Pasted text #(\d+)(?: \+\d+ lines)?\]", pasted, typed)


def _id_of(row: Json, text: str) -> str | None:
    when = row.get("timestamp")
    return first_text(row, "uuid") or (f"{when} {text}" if when else None)


def _is_conversation(row: Json) -> bool:
    """A file may hold only titles, snapshots and the like, and is then not worth a warning."""
    has_words = "type" not in row or any(key in row for key in ("message", "content", "text"))
    return has_words and row.get("type") not in _BOOKKEEPING


def _is_from_a_person(row: Json) -> bool:
    return all(
        dig(part, "origin", "kind") in (None, "human")
        and dig(part, "commandMode") in (None, "prompt")
        and dig(part, "promptSource") != "system"
        and not any(dig(part, mark) for mark in _HOSTS_MARKS)
        for part in (row, row.get("attachment"))
    )


def _content(row: Json) -> object:
    """Return what a row says in the user's role; None for any other row."""
    if dig(row, "attachment", "type") == "queued_command":
        return dig(row, "attachment", "prompt")
    content = dig(row, "message", "content") if row.get("type") == "user" else None
    return content if isinstance(content, str | list) else None


def _prompt_text(row: Json) -> str | None:
    if row.get("isMeta") or row.get("isCompactSummary") or row.get("isSidechain"):
        return None
    if any(dig(part, "type") == "tool_result" for part in list_at(row, "message", "content")):
        return None
    text = _without_added_blocks(_content(row))
    if _NOT_TYPED.match(text):
        return None
    # A custom command is stored expanded into tags; the hook saw it as typed.
    if text.startswith("<command-message>"):
        return " ".join(
            filter(None, re.findall(r"<command-(?:name|args)>(.*?)</command-", text, re.DOTALL))
        )
    return text


def _without_added_blocks(content: object) -> str:
    if isinstance(content, list):
        content = [part for part in content if not joined_text([part]).startswith(_ADDED_BLOCKS)]
    text = joined_text(content)
    return request_in(text) if text.startswith(_ADDED_BLOCKS) else text


@lean_dataclass(eq=False)
class _Queued:
    """A message in the queue. Its row names no folder, so `folder` is that of the rows before."""

    row: Json
    text: str
    folder: str | None

    @property
    def is_prompt(self) -> bool:
        """A slash command is none: if it does send a prompt, that has a row."""
        return not (is_from_host(self.text) or re.match(r"/[\w:-]+(\s|$)", self.text))


class _Queue:
    """Follows the messages that were sent while a turn was running.

    A queued message usually gets a row of its own once it is delivered. Some versions write none
    for one that the running turn takes in, so there the queue's rows are its only record.
    """

    def __init__(self) -> None:
        self._waiting: list[_Queued] = []
        self._taken_in: list[_Queued] = []
        # Since the agent last wrote: what left the queue to start a turn, and whether any left.
        self._starting: list[_Queued] = []
        self._has_moved = False

    def note_operation(self, row: Json, folder: str | None) -> None:
        operation, text = row.get("operation"), joined_text(row.get("content"))
        if operation == "enqueue":
            self._waiting.append(_Queued(row, text, folder))
        elif operation == "popAll" and not text:  # All went back to the input box, unsent.
            self._waiting.clear()
        else:
            self._has_moved = True
            leaving = self._take_next(text)
            if operation == "dequeue":
                self._starting += leaving
            elif operation == "remove" and "absorbed" in (first_text(row, "reason") or "absorbed"):
                self._taken_in += leaving

    def note_reply(self) -> None:
        self._starting, self._has_moved = [], False

    def note_delivered(self, text: str, is_mid_turn: bool) -> None:
        """Drop the queued message that this row records. Several may be joined into one row.

        One that an earlier turn took in stays, for the same words may be typed again.
        """
        places = [self._taken_in, self._waiting] if is_mid_turn else [self._starting, self._waiting]
        lines = f"\n{text.strip()}\n"
        for place in places + [self._taken_in] * self._has_moved:
            if same := [queued for queued in place if f"\n{queued.text.strip()}\n" in lines]:
                place.remove(same[0])
                return

    def without_a_row(self) -> list[_Queued]:
        """Return the prompts that a turn took in, and those that waited when the file ended."""
        return [queued for queued in self._taken_in + self._waiting if queued.is_prompt]

    def _take_next(self, text: str) -> list[_Queued]:
        """Take out the message with that text. With no text, prompts go before the host's own."""
        candidates = [queued for queued in self._waiting if not text or queued.text == text]
        leaving = sorted(candidates, key=lambda queued: not queued.is_prompt)[:1]
        self._waiting = [queued for queued in self._waiting if queued not in leaving]
        return leaving


TRANSCRIPTS = ClaudeTranscripts(_Session)
