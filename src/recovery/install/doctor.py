"""The checks of `doctor`. Each finding names its fix, and nothing is changed here."""

import errno
import os
import re
import shlex
import shutil
from collections.abc import Iterator

from recovery import clock
from recovery.errors import Refusal, SlowConfig, describe
from recovery.git import Git
from recovery.hosts import HOST_NAMES
from recovery.hosts.base import PROMPT
from recovery.install.findings import NOTE, OK, PROBLEM, Finding
from recovery.install.host_check import check_host
from recovery.install.ignore_rules import check_rules
from recovery.install.targets import all_targets, own_program, spelled
from recovery.restore import limits
from recovery.restore.home import Home, find_home
from recovery.restore.points import series_of
from recovery.restore.prune import size_on_disk
from recovery.restore.trees import trouble_with_points
from recovery.store import files, spool
from recovery.store.checkpoint import load_checkpoint
from recovery.store.faults import last_fired, logged_faults
from recovery.store.kept_files import gone_files, gone_message
from recovery.store.layout import BOARD, CONFIG, FOLDER, ProjectRoot, Store
from recovery.store.lock import Lock
from recovery.store.safe_event import redact_spooled
from recovery.store.settings import Settings, load_settings
from recovery.text import counted, listed, one_line, storable
from recovery.workspace.create import missing_store, tracked_private_files
from recovery.workspace.verify import verify_store
from recovery.workspace.view import read_without_lock
from recovery.worktree import Worktree

_LOCK_WAIT = 2
_TRIED = 20
_RECENT = 7 * clock.DAY
_OLDEST_GIT = (2, 20)
_SHARED = (f"{FOLDER}/memory/decisions.jsonl", f"{FOLDER}/memory/facts/a.md", f"{FOLDER}/{CONFIG}")
_POINTS = "restore points"


def diagnose(project: ProjectRoot, now: float) -> list[Finding]:
    store = None
    try:
        store = project.store()
        if store:
            findings = list(_store_health(store, now))
        else:
            findings = [Finding(PROBLEM, "store", *missing_store(project))]
    except (Refusal, OSError) as error:
        findings = [Finding(PROBLEM, "store", describe(error))]
    findings += check_git(project)
    if store:
        findings += check_rules(project)
    if os.environ.get("RECOVER_DISABLE", "0") not in ("", "0"):
        text = "RECOVER_DISABLE is set, so hooks started from here do nothing."
        findings.append(Finding(PROBLEM, "hooks", text, "Unset it."))
    findings += check_path()
    hosts = [
        finding
        for target in all_targets().values()
        for finding in check_host(project, store, target, now)
    ]
    has_fired = store and any(last_fired(store, name, PROMPT) for name in HOST_NAMES)
    if all(finding.level == NOTE for finding in hosts):
        level = NOTE if has_fired else PROBLEM
        hosts.append(Finding(level, "hooks", "No host is wired by recover init.", "recover init"))
    return findings + hosts


def _config_health(store: Store, settings: Settings) -> Iterator[Finding]:
    if text := settings.error or settings.warning:
        level = PROBLEM if settings.error else NOTE
        yield Finding(level, "config", text, "Edit .recovery/config.toml.")
    try:
        for event in spool.waiting(store, set_aside=False)[:_TRIED]:
            redact_spooled(event, settings)
    except SlowConfig as error:
        if not settings.is_unread:
            yield Finding(PROBLEM, "config", f"Prompts wait in the spool. {error}")


def _unheard_prompts(store: Store, now: float) -> Iterator[Finding]:
    """Yield a problem for each host whose latest turn ended with no prompt hook before it."""
    sessions = read_without_lock(store).state.sessions.values()
    latest = {s.host: s for s in sessions if s.turn_at or s.is_unprompted}
    for host, session in latest.items():
        if session.is_unprompted and clock.epoch(session.last_at) >= now - _RECENT:
            yield Finding(
                PROBLEM,
                str(host),
                "Its latest turn ended with no prompt hook before it, so a prompt is missing.",
                "Start a new session and send a prompt. For the missing one: "
                "recover import history",
            )


def _store_health(store: Store, now: float) -> Iterator[Finding]:
    settings = load_settings(store, load_checkpoint(store))
    yield from _config_health(store, settings)
    if tracked := tracked_private_files(store):
        text = f"git tracks private files: {listed(tracked, 3)}."
        yield Finding(PROBLEM, "store", text, "git rm --cached those files.")
    verdict = verify_store(store, wait=_LOCK_WAIT)
    try:
        with Lock(store.path("lock"), _LOCK_WAIT):
            files.remove(files.stage(store.path("cache", "probe"), b"probe"))
            if os.path.isdir(board := store.path(BOARD)):
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), board)
    except (Refusal, OSError) as error:
        yield Finding(PROBLEM, "store", f"It cannot be written. {describe(error)}")
        return
    for problem in verdict.problems:
        yield Finding(PROBLEM, "store", problem, "recover rebuild")
    for fault_text in verdict.second_copy:
        yield Finding(PROBLEM, "store", fault_text)
    if gone := gone_files(store):
        yield Finding(NOTE, "store", gone_message(gone))
    for note in verdict.notes:
        yield Finding(NOTE, "store", note)
    if verdict.ok:
        yield Finding(
            OK, "store", f"{counted(verdict.events, 'event')}; the chain and the views are sound."
        )
    yield from _unheard_prompts(store, now)
    yield from _check_points(store, settings)
    faults = logged_faults(store)
    recent = [fault for fault in faults if clock.epoch_or_zero(str(fault["at"])) >= now - _RECENT]
    for fault in list({fault["message"]: fault for fault in recent}.values())[-5:]:
        when = clock.to_minute(str(fault["at"]))
        yield Finding(NOTE, "fault", f"{when}, {fault['where']}: {fault['message']}")


def check_git(project: ProjectRoot) -> Iterator[Finding]:
    if project.git_dir is None:
        return
    if (version := _git_version(project)) and version < _OLDEST_GIT:
        text = "is too old for restore points and for seeing what a shell changed."
        fix = f"Upgrade it to {spelled(_OLDEST_GIT)} or later."
        yield Finding(PROBLEM, "git", f"git {spelled(version)} {text}", fix)
    elif problem := Worktree(project.root).status().problem:
        text = f"Changes by a shell and by hand cannot be seen, since {problem.rstrip('.')}."
        fix = "Make `git status` work here, within 3 seconds."
        if "dubious ownership" in problem or "unsafe repository" in problem:
            text += " Another user owns the repository."
            root = shlex.quote(project.root)
            fix = f"If you trust it: git config --global --add safe.directory {root}"
        yield Finding(PROBLEM, "git", text, fix)
    elif ignored := _ignored_by(project):
        what, rule = ignored
        yield Finding(
            NOTE,
            "git",
            f"git does not see {what}, which is ignored by {one_line(rule, 200)}.",
            f"To share it, add !{FOLDER}/ after that rule, or narrow the rule.",
        )


def _git_version(project: ProjectRoot) -> tuple[int, int] | None:
    found = re.search(r"(\d+)\.(\d+)", Git(project.root, 3).try_ask("version"))
    return (int(found[1]), int(found[2])) if found else None


def _ignored_by(project: ProjectRoot) -> tuple[str, str] | None:
    """Return what git ignores of the files that may be committed, and the rule that does it."""
    rows = Git(project.root, 3).try_ask("check-ignore", "--verbose", "--", *_SHARED).splitlines()
    matches = (row.rpartition("\t") for row in rows)
    # A rule that starts with `!` matches a file in order to keep it.
    ignored = {path: rule for rule, _, path in matches if not re.search(r":\d+:!", rule)}
    names = dict.fromkeys(f"{FOLDER}/memory/" if "/memory/" in path else path for path in ignored)
    return (" or ".join(names), storable(next(iter(ignored.values())))) if ignored else None


def check_path() -> Iterator[Finding]:
    found, folder = shutil.which("recover"), os.path.dirname(own_program()[0])
    if found is None:
        text = "recover is not on PATH, so an agent cannot run it."
        yield Finding(NOTE, "hooks", text, f"Add {folder} to PATH.")
    elif os.path.basename(os.path.dirname(found)).lower() == "system32":
        text = f"`recover` on PATH is {found}, a disk tool of Windows, which an agent would get."
        yield Finding(NOTE, "hooks", text, f"Put {folder} before it in the system's PATH.")


def _check_points(store: Store, settings: Settings) -> Iterator[Finding]:
    if store.git_dir is None:
        yield Finding(NOTE, _POINTS, "Unavailable, since this is no git repository.")
        return
    held = "None yet."
    if folder := find_home(store):
        home = Home(folder)
        held = (
            f"{counted(len(series_of(home, store).numbers()), 'point')} in {folder}; they take "
            f"{size_on_disk(home) / 1e6:.1f} MB of at most {limits.LARGEST_STORE // 1_000_000} MB."
        )
    if not settings.restore_points:
        yield Finding(NOTE, _POINTS, f"Turned off in config.toml. {held}")
    elif skipped := trouble_with_points(store):
        yield Finding(NOTE, _POINTS, f"The last one was skipped: {skipped.rstrip('.')}. {held}")
    else:
        yield Finding(OK, _POINTS, held)
