"""Copies of hand-edited files that are about to be replaced."""

import os
import time

from recovery.decoding import rewrite_bytes
from recovery.store import files
from recovery.store.layout import FOLDER, Store
from recovery.store.settings import Settings


def keep_copy(store: Store, settings: Settings, name: str, content: bytes) -> str:
    """Save `content`, redacted but in its own encoding, and return the path to show."""
    copy = f"{time.strftime('%Y_%m_%d_%H%M%S')}_{os.urandom(2).hex()}__{os.path.basename(name)}"
    files.save(store.path("edits", copy), rewrite_bytes(content, settings.redact), sync=True)
    return f"{FOLDER}/edits/{copy}"
