"""The error boundary. Whatever happens inside, the host gets a harmless answer."""

from __future__ import annotations

import os
import sys
import time

from recovery.core.actor import Actor, plain_id
from recovery.errors import OutOfTime, SlowConfig, StoreUnusable, describe
from recovery.hook.context import HookContext
from recovery.hook.find_store import locate
from recovery.hosts import GENERIC, HOST_NAMES, host_named
from recovery.hosts.base import (
    END,
    EVENTS,
    POST_TOOL,
    PRE_TOOL,
    PROBE_ANSWER,
    PROMPT,
    START,
    STOP,
    TOOL_FAILED,
    TURN_FAILED,
    HookInput,
    Host,
    Output,
    Reply,
)
from recovery.stdin import read_stdin
from recovery.store import files
from recovery.store.faults import log_fault, note_fired, note_unshown, take_unshown
from recovery.store.layout import Store, find_project
from recovery.store.session_marks import note_turned_off
from recovery.text import one_line, storable
from recovery.time_limit import TimeLimit
from recovery.windows_paths import native_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.jsonio import Json

_HANDLERS = {
    START: "recovery.hook.session_start",
    PROMPT: "recovery.hook.prompt_submit",
    PRE_TOOL: "recovery.hook.pre_tool",
    POST_TOOL: "recovery.hook.post_tool",
    TOOL_FAILED: "recovery.hook.post_tool",
    STOP: "recovery.hook.stop",
    TURN_FAILED: "recovery.hook.turn_failed",
    END: "recovery.hook.session_end",
}
# A host that passes its payload in a variable may never write to stdin or close it.
_WAIT_WITH_VARIABLE = 0.25
_LONGEST_WARNING = 600
# Hosts are wired to kill a hook after 20 s.
_DEADLINE = 14
_TOO_SLOW = "The hook ran out of time. To finish its work: recover rebuild"
_NOT_RECORDED = "could NOT be recorded"


def run_hook(arguments: list[str]) -> int:
    if os.environ.get("RECOVER_PROBE"):
        output = Output(PROBE_ANSWER)
    else:
        try:
            with TimeLimit(_DEADLINE, OutOfTime(_TOO_SLOW), by_the_clock=True):
                output = _Hook(arguments).answer()
        except BaseException:  # Even a bug in the boundary must not block a prompt.
            return 0
    for descriptor, text in ((1, output.stdout), (2, output.stderr)):
        try:
            files.write_all(descriptor, f"{storable(text)}\n".encode() if text else b"")
        except OSError:
            return 0
    return output.code


class _Hook:
    def __init__(self, arguments: list[str]) -> None:
        self.moment = time.time()
        self.faults: list[str] = []
        self.is_malformed = False
        self.host, self.event, self.via = self._parse(arguments)

    def answer(self) -> Output:
        payload, hook_input = self._read()
        if os.environ.get("RECOVER_DISABLE", "0") not in ("", "0"):
            self._note_turned_off(hook_input)
            return Output()
        if hook_input.has_no_news:
            return Output()
        context = None
        try:
            location = locate(self.host, self.event, hook_input, self.faults)
            if location is None:
                return Output()
            context = self._context(location.store, payload, hook_input)
            context.visited = location.visited
            self._handle(context)
            for store in location.also:
                self._handle(other := self._context(store, payload, hook_input))
                context.reply.hold = context.reply.hold or other.reply.hold
                if other.reply.context:
                    context.say(other.reply.context)
        except StoreUnusable as refusal:
            lost = f" This prompt {_NOT_RECORDED}." if self.event == PROMPT else ""
            self.faults.append(f"{refusal} Nothing is being recorded.{lost}")
            context = None
        except Exception as error:
            is_lost = self.event == PROMPT and not (context and context.is_saved)
            is_said = _NOT_RECORDED in (cause := describe(error))
            self.faults.append(
                f"This prompt {_NOT_RECORDED}. {cause}" if is_lost and not is_said else cause
            )
        reply = context.reply if context else Reply()
        self._report(context, reply)
        return self.host.answer(self.event, reply, payload)

    def _parse(self, arguments: list[str]) -> tuple[Host, str, str]:
        words = [
            part
            for word in arguments
            for part in (word.split("=", 1) if word[:6] == "--via=" else [word])
        ]
        via = "local"
        if "--via" in words[:-1]:
            index = words.index("--via")
            via = words[index + 1]
            del words[index : index + 2]
        name = next((word for word in words if word in HOST_NAMES), GENERIC)
        event = next((word for word in words if word in EVENTS), "")
        if words != [name, event]:
            self.faults.append(
                f"The hook command was not understood: hook {' '.join(words)}. Run: recover init"
            )
        return (
            host_named(name),
            event,
            f"{name}/{''.join(c for c in via[:30] if c.isalnum() or c in '.-')}",
        )

    def _read(self) -> tuple[Json, HookInput]:
        variable = self.host.hooks.payload_variable
        has_variable = variable and os.environ.get(variable)
        raw, payload = read_stdin(_WAIT_WITH_VARIABLE) if has_variable else read_stdin()
        text = None
        if payload is None and raw.strip():
            from recovery.hook.salvage import salvage

            payload, text, flaw = salvage(raw)
            if flaw:
                self.faults.append(f"The host's payload {flaw}.")
                self.is_malformed = True
            else:
                text = None
        elif payload is None and not variable:
            self.faults.append("The host sent no payload.")
        payload = payload or {}
        self.host = host_named(self.host.detect_host(payload, os.environ))
        hook_input = self.host.read(self.event, payload, os.environ)
        hook_input.cwd = hook_input.cwd and native_path(hook_input.cwd)
        hook_input.paths = [native_path(path) for path in hook_input.paths]
        if hook_input.prompt is None:
            hook_input.prompt = text
        if not self.event and hook_input.prompt:  # A mistyped command must not cost the text.
            self.event = PROMPT
        return payload, hook_input

    def _note_turned_off(self, hook_input: HookInput) -> None:
        project = find_project(hook_input.cwd or os.getcwd())
        if hook_input.is_one_conversation and (project.has_consent() or project.store()):
            note_turned_off(project, Actor(self.host.name, plain_id(hook_input.session)))

    def _context(self, store: Store, payload: Json, hook_input: HookInput) -> HookContext:
        context = HookContext(store, self.host, self.event, self.via, hook_input, self.moment)
        context.payload = payload
        context.faults, context.is_malformed = self.faults, self.is_malformed
        return context

    def _handle(self, context: HookContext) -> None:
        if context.checkpoint is None or not context.checkpoint.matches_log(context.store):
            from contextlib import suppress

            from recovery.store.reader import find_end

            # This refuses a newer format before anything is written.
            with suppress(OSError):
                find_end(context.store.log)
        if self.event in (START, PROMPT):
            self.faults += filter(
                None,
                [context.settings.error, context.settings.warning if self.event == START else None],
            )
        if self.event and not (context.input.is_subagent and self.event in (STOP, TURN_FAILED)):
            if context.host.hooks.any_lacks_hook:
                from recovery.hook import transcript_events

                transcript_events.catch_up(context)
                if self.event == PROMPT and transcript_events.is_logged_already(context):
                    return
            is_cut_short = context.input.is_interrupt or context.input.failure
            module = _HANDLERS[TURN_FAILED if is_cut_short else self.event]
            __import__(module)
            sys.modules[module].handle(context)

    def _report(self, context: HookContext | None, reply: Reply) -> None:
        fault = _worded(context, self.faults)
        messages = [_worded(context, [text]) for text in context.messages] if context else []
        said = "\nrecover: ".join(filter(None, [fault, *messages]))
        reply.warning = said and f"recover: {said}"
        if context is None:
            return
        try:
            self._carry_warning(context, reply, said)
            if fault:
                log_fault(context.store, f"{self.host.name} {self.event}", fault)
            note_fired(context.store, self.host.name, self.event)
        except OSError:
            return  # The disk is the fault, and the user has been told.

    def _carry_warning(self, context: HookContext, reply: Reply, message: str) -> None:
        """Keep a warning that this event cannot show, or show one that was kept."""
        if (shown_at := self.host.hooks.warning_events) == EVENTS:
            return
        if self.event in shown_at and context.input.output_reaches_agent and not reply.deny:
            kept = take_unshown(context.store, self.host.name)
            if kept and kept != message:
                reply.warning = f"{reply.warning or 'recover:'} Earlier: {kept}"
        elif message:
            note_unshown(context.store, self.host.name, message)


def _worded(context: HookContext | None, texts: list[str]) -> str:
    """Return the texts as one redacted line."""
    line = " ".join(dict.fromkeys(texts))
    if not line:
        return ""
    from recovery.redact import redact

    try:
        safe = context.settings.redact(line) if context else redact(line, [])
    except SlowConfig:
        safe = redact(line, [])
    return one_line(storable(safe), _LONGEST_WARNING)
