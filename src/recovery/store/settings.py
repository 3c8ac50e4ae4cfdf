"""The config as last validated. pydantic is loaded only when the file has changed."""

import os

from recovery.jsonio import Json
from recovery.redact import redact
from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.store.layout import Store

_LARGEST_CONFIG = 1_000_000


class Settings:
    def __init__(self, cached: Json) -> None:
        self.cached = cached
        self.error: str | None = cached["error"]
        self.warning: str | None = cached["warning"]
        values = cached["values"]
        self.stop_check: bool = values["stop_check"]
        self.require_verified: bool = values["require_verified"]
        self.brief_chars: int = values["brief_chars"]
        self.redact_patterns: list[str] = values["redact_patterns"]
        self.specs_folder: str = values["specs_folder"]
        self.idea_threshold: int = values["idea_threshold"]

    def redact(self, text: str, tally: dict[str, int] | None = None) -> str:
        return redact(text, self.redact_patterns, tally)


def load_settings(store: Store, checkpoint: Checkpoint | None) -> Settings:
    cached = checkpoint.settings if checkpoint else {}
    path = store.config_path()
    raw = files.read(path, size=_LARGEST_CONFIG)
    checksum = files.checksum(raw) or ("link" if os.path.islink(path) else "missing")
    if cached.get("checksum") == checksum:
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
