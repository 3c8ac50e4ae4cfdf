"""The config as last validated. pydantic is loaded only when the file has changed."""

import os

from recovery.jsonio import Json
from recovery.redact import redact
from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.store.layout import Store

_LARGEST_CONFIG = 1_000_000


class Settings:
    """The values of `config.Config`, without pydantic. A test keeps the two lists equal."""

    stop_check: bool
    require_verified: bool
    brief_chars: int
    redact_patterns: list[str]
    specs_folder: str
    idea_threshold: int
    activity_days: int
    stop_check_every: int
    require_task: bool
    follow_task_files: list[str]

    def __init__(self, cached: Json) -> None:
        self.cached = cached
        self.error: str | None = cached["error"]
        self.warning: str | None = cached["warning"]
        vars(self).update(cached["values"])

    def redact(self, text: str, tally: dict[str, int] | None = None) -> str:
        return redact(text, self.redact_patterns, tally)


def redaction_only(checkpoint: Checkpoint | None) -> Settings:
    """Return settings that can do nothing but redact, for when the config cannot be loaded."""
    known = checkpoint.settings.get("values", {}).get("redact_patterns", []) if checkpoint else []
    return Settings({"values": {"redact_patterns": known}, "error": None, "warning": None})


def load_settings(store: Store, checkpoint: Checkpoint | None) -> Settings:
    cached = checkpoint.settings if checkpoint else {}
    path = store.config_path()
    raw = files.read(path, size=_LARGEST_CONFIG)
    checksum = files.checksum(raw) or ("link" if os.path.islink(path) else "missing")
    has_same_keys = cached.get("values", {}).keys() == Settings.__annotations__.keys()
    if cached.get("checksum") == checksum and has_same_keys:
        return Settings(cached)

    from recovery.config import read_config

    result = read_config(raw, cached.get("values", {}))
    cause = "it is a symbolic link" if checksum == "link" else result.error
    error = warning = None
    if cause:
        error = redact(f".recovery/config.toml cannot be used: {cause}. Correct that file.", [])
    if result.unknown_keys:
        keys = ", ".join(result.unknown_keys)
        warning = redact(f".recovery/config.toml has keys that mean nothing here: {keys}.", [])
    return Settings(
        {"checksum": checksum, "values": result.values, "error": error, "warning": warning}
    )
