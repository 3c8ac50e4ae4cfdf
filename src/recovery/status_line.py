"""`recover status --line`. Prompts and status bars run it often, so it goes round click."""

import os

from recovery.errors import SlowConfig
from recovery.store.checkpoint import load_checkpoint
from recovery.store.layout import Store, find_project
from recovery.store.settings import load_settings


def current_line() -> str:
    """Return the line with its end; nothing outside a project, or where anything is wrong."""
    try:
        store = find_project(os.getcwd()).store()
        return f"{_line_of(store)}\n" if store else ""
    except Exception:  # An error would be printed at every prompt of the user's shell.
        return ""


def _line_of(store: Store) -> str:
    """It takes no lock and writes nothing, since the user may be in the middle of an edit."""
    seen = load_checkpoint(store)
    settings = load_settings(store, seen)
    if seen and seen.settings == settings.cached and seen.matches_log(store):
        return seen.status_line + " | board edited" * (not seen.matches_board(store))
    from recovery.workspace.reminder import status_line
    from recovery.workspace.view import read_without_lock

    try:
        settings.refuse_if_unread()
        return status_line(read_without_lock(store).state, settings.redact_configured)
    except SlowConfig:
        return "recover: config.toml is too slow; run recover doctor"
