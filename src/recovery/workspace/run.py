"""Running a command as evidence. No lock is held while it runs."""

import os
import shlex
import shutil
import signal
import subprocess
import threading
import time
from contextlib import suppress
from typing import IO

from recovery.activity.command_line import CommandLine
from recovery.activity.failures import named_failure
from recovery.activity.outcome import SIGNALLED, FinishedLine
from recovery.core import rules, schema
from recovery.core.actor import Actor
from recovery.core.checks import kind_of
from recovery.core.observed import FAILED, SCRIPT, TEST, UNKNOWN
from recovery.core.ownership import own_tasks, task_to_take_over
from recovery.core.state import is_anothers
from recovery.jsonio import Json
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.layout import Store, relative_to
from recovery.workspace.scan import difference, scan
from recovery.workspace.session_work import record_snapshot
from recovery.workspace.transaction import transaction
from recovery.workspace.workspace import Workspace
from recovery.worktree import Worktree

# Far more is held than recorded, so that a secret is redacted whole before the cut.
_HELD_BYTES = 64_000
_RECORDED_CHARACTERS = 2000
_FINGERPRINT_SECONDS = 30
# A server that the command left running may keep its output open for ever.
_LINGERING_OUTPUT = 2.0


@lean_dataclass(frozen=True)
class CheckResult:
    """How a `recover run` ended."""

    exit_code: int
    task: str | None
    changed_meanwhile: list[str]
    # Why it is no evidence, as when no test ran.
    remark: str | None
    messages: list[str]


def run_check(store: Store, actor: Actor, task_id: str | None, command: list[str]) -> CheckResult:
    worktree = Worktree(store.root, _FINGERPRINT_SECONDS)
    tree_status = worktree.status()
    before = scan(store, worktree, tree_status)
    line, folder = shlex.join(command), relative_to(store.root, os.path.realpath(os.getcwd()))
    with transaction(store, actor) as starting:
        tasks = _tasks_checked(starting, task_id)
        about: Json = {
            "check": os.urandom(4).hex(),
            "task": tasks[0] if tasks else None,
            "tasks": tasks if tasks[1:] else None,
            "command": line,
            "folder": None if folder == "." else folder,
        }
        record_snapshot(starting, tree_status, about["task"])
        starting.record(schema.CheckStarted(**about, kind=kind_of(line), head=tree_status.head))
    began = time.monotonic()
    exit_code, output = _stream(command)
    millis = int((time.monotonic() - began) * 1000)
    changes = difference(store, worktree, before, worktree.status()) if before else None
    # New files are the check's own output. A file that changed under it was not what it tested.
    moved = changes.rewritten if changes else []
    is_as_tested = changes is not None and not (moved or changes.has_switched)
    contents = worktree.contents() if is_as_tested else None
    tally: dict[str, int] = {}
    output = starting.settings.redact(output, tally)
    finished = schema.CheckFinished(
        **about | _result_of(line, exit_code, output),
        exit_code=exit_code,
        millis=millis,
        output=output[-_RECORDED_CHARACTERS:],
        redacted=tally or None,
    )
    with transaction(store, actor) as finishing:
        finished.tree = finishing.view().fingerprint(contents)
        finishing.record(finished)
    messages = starting.view().messages + finishing.view().messages
    return CheckResult(exit_code, about["task"], moved, finished.remark, messages)


def _tasks_checked(workspace: Workspace, task_id: str | None) -> list[str]:
    """Return the task that was named; or else the current one, and the session's other ones."""
    state, actor = workspace.state, workspace.actor
    first = rules.require_open_task(state, task_id) if task_id else state.current_task(actor)
    if first and not task_id and is_anothers(first, actor):
        first = task_to_take_over(state, actor, [], workspace.view().is_running)
    others = own_tasks(state, actor) if actor.host and not task_id else []
    return list(dict.fromkeys(task.id for task in (first, *others) if task))


def _result_of(line: str, exit_code: int, output: str) -> Json:
    """Return the keys of `check.finished` that say how it ended, by the rules for any run."""
    command_line = CommandLine(line)
    calls = command_line.calls() or command_line.as_one_check()
    finished = FinishedLine(command_line, exit_code, output)
    results = finished.outcomes(calls)
    tests = [result for result in results if result.is_test]
    failures = [result for result in results if result.outcome == FAILED]
    result = (failures or tests or results)[-1]
    if exit_code and not (result.remark or failures):  # Something else in the line failed.
        result.outcome = UNKNOWN if exit_code in SIGNALLED else FAILED
    summary = result.summary if result.outcome != UNKNOWN else None
    return {
        "kind": TEST if result.kind == SCRIPT else result.kind,
        "outcome": result.outcome,
        "remark": result.remark,
        "runner": summary.runner if summary else None,
        "passed": (summary.passed or None) if summary else None,
        "failed": (summary.failed or None) if summary else None,
        "failure": named_failure(finished.lines) if result.outcome == FAILED else None,
    }


def _stream(command: list[str]) -> tuple[int, str]:
    # Windows finds `npm.cmd` for `npm` only through `which`.
    program = (shutil.which(command[0]) if os.name == "nt" else None) or command[0]
    try:
        child = subprocess.Popen(
            [program, *command[1:]], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
    except OSError as error:
        complaint = f"recover: cannot run {command[0]!r}: {error.strerror}\n"
        files.write_all(2, os.fsencode(complaint))
        return (127 if isinstance(error, FileNotFoundError) else 126), complaint
    held = bytearray()
    copiers = [
        threading.Thread(target=_copy, args=(source, target, held), daemon=True)
        for source, target in ((child.stdout, 1), (child.stderr, 2))
    ]
    # Ctrl-C reaches the child through the terminal; staying alive lets its outcome be recorded.
    previous = {
        signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: None),
        signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: child.terminate()),
    }
    for copier in copiers:
        copier.start()
    code = child.wait()
    for copier in copiers:
        copier.join(_LINGERING_OUTPUT)
    for number, handler in previous.items():
        signal.signal(number, handler)
    return (code if code >= 0 else 128 - code), bytes(held).decode(errors="replace")


def _copy(source: IO[bytes], target: int, held: bytearray) -> None:
    while chunk := os.read(source.fileno(), 65536):
        held += chunk
        del held[:-_HELD_BYTES]
        # With `| head` the reader leaves early; the check still runs to its end.
        with suppress(OSError):
            files.write_all(target, chunk)
