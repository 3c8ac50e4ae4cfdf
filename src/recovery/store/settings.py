"""The config as last validated. pydantic is loaded only when the file has changed."""

import os

from recovery.core.actor import Actor
from recovery.errors import SlowConfig
from recovery.jsonio import Json
from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.store.layout import Store
from recovery.store.session_marks import HiddenTexts
from recovery.text import home_parts, without_home
from recovery.time_limit import TimeLimit

_LARGEST_CONFIG = 1_000_000
_READING_SECONDS = 1


_NO_CONFIG = ("missing", files.checksum(b""))


class Settings:
    """The values of `config.Config`, without pydantic. A test keeps the two lists equal."""

    auto_tasks: bool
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
    restore_points: bool

    def __init__(self, cached: Json, store: Store | None = None) -> None:
        self.cached = cached
        self._store = store
        # What was hidden in prompts, and is hidden again; whether to add what is redacted now.
        self.hidden = HiddenTexts(store, None) if store else None
        self.learns = False
        # Set for text that leaves the machine, in which the home folder is written `~`.
        self._home: list[str] = []
        self.error: str | None = cached["error"]
        self.warning: str | None = cached["warning"]
        # True if the file was too large or too slow to read, so that its patterns are unknown.
        self.is_unread: bool = cached.get("unread", False)
        vars(self).update(cached["values"])

    @property
    def has_auto_tasks(self) -> bool:
        return self.auto_tasks and self.activity_days > 0

    def of_session(self, actor: Actor | None, learns: bool = False) -> "Settings":
        """Return settings that hide the repeats of only that session's hidden text, or of none."""
        settings = self._copy()
        settings.hidden = HiddenTexts(self._store, actor) if self._store and actor else None
        settings.learns = learns
        return settings

    def with_no_auto_tasks(self) -> "Settings":
        settings = self._copy()
        settings.auto_tasks = False
        return settings

    def for_export(self) -> "Settings":
        settings = self._copy()
        settings._home = home_parts()
        return settings

    def redact(self, text: str, tally: dict[str, int] | None = None) -> str:
        """Return the text redacted. Raise SlowConfig if the configured patterns cannot finish."""
        secrets: list[str] | None = [] if self.learns else None
        return self.hide_repeats(self._apply_rules(text, tally, secrets), secrets)

    def hide_repeats(self, safe: str, secrets: list[str] | None) -> str:
        """Learn the secrets that the rules found, and hide all that the session has hidden."""
        if self.hidden and secrets:
            self.hidden.learn(secrets)
        safe = self.hidden.hide(safe) if self.hidden else safe
        return without_home(safe, self._home)

    def _apply_rules(
        self, text: str, tally: dict[str, int] | None, secrets: list[str] | None
    ) -> str:
        import recovery.redact as rules  # Unlike `from`, this costs next to nothing a second time.

        try:
            return rules.redact(text, self.redact_patterns, tally, secrets)
        except SlowConfig:
            if self.cached.get("checksum") not in _NO_CONFIG:
                raise
        # The pattern is only remembered, and removing the file was the user's way to mend it.
        self.redact_patterns.clear()  # The list is shared with `cached` and with each copy.
        return rules.redact(text, [], tally, secrets)

    def _copy(self) -> "Settings":
        settings = Settings(self.cached)
        vars(settings).update(vars(self))
        return settings

    def redact_configured(self, text: str) -> str:
        from recovery.redact import redact_configured

        return redact_configured(text, self.redact_patterns)

    def refuse_if_unread(self) -> None:
        if self.is_unread:
            raise SlowConfig(self.error)


def redaction_only(checkpoint: Checkpoint | None) -> Settings:
    """Return settings that can do nothing but redact, for when the config cannot be loaded."""
    known = checkpoint.settings.get("values", {}).get("redact_patterns", []) if checkpoint else []
    return Settings({"values": {"redact_patterns": known}, "error": None, "warning": None})


def load_settings(store: Store, checkpoint: Checkpoint | None) -> Settings:
    cached = checkpoint.settings if checkpoint else {}
    path = store.config_path()
    raw = files.read(path, size=_LARGEST_CONFIG + 1)
    checksum = files.checksum(raw) or ("link" if os.path.islink(path) else "missing")
    has_same_keys = cached.get("values", {}).keys() == Settings.__annotations__.keys()
    if cached.get("checksum") == checksum and has_same_keys:
        return Settings(cached, store)

    from recovery.config import read_config, unusable_config
    from recovery.redact import redact

    last_good, is_unread = cached.get("values", {}), False
    try:
        if len(raw or b"") > _LARGEST_CONFIG:
            raise SlowConfig("it is over 1 MB")
        with TimeLimit(_READING_SECONDS, SlowConfig("it takes too long to read")):
            result = read_config(raw, last_good)
    except SlowConfig as refusal:
        result, is_unread = unusable_config(str(refusal), last_good), True
    cause = "it is a symbolic link" if checksum == "link" else result.error
    error = warning = None
    if cause:
        error = redact(f".recovery/config.toml cannot be used: {cause}. Correct that file.", [])
    if result.unknown_keys:
        keys = ", ".join(result.unknown_keys)
        warning = redact(f".recovery/config.toml has keys that mean nothing here: {keys}.", [])
    return Settings(
        {"checksum": checksum, "values": result.values, "error": error, "warning": warning}
        | ({"unread": True} if is_unread else {}),
        store,
    )
