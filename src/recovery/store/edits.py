"""Copies of hand-edited files that are about to be replaced."""

import os
import time
from collections.abc import Callable

from recovery.decoding import unicode_encoding
from recovery.store import files
from recovery.store.layout import FOLDER, Store
from recovery.store.settings import Settings

_LEGACY_ENCODINGS = ("cp1251", "latin-1")


def keep_copy(store: Store, settings: Settings, name: str, content: bytes) -> str:
    """Saves `content`, redacted but in its own encoding, and returns the path to show."""
    copy = f"{time.strftime('%Y_%m_%d_%H%M%S')}_{os.urandom(2).hex()}__{os.path.basename(name)}"
    files.save(store.path("edits", copy), rewrite_bytes(content, settings.redact), sync=True)
    return f"{FOLDER}/edits/{copy}"


def rewrite_bytes(content: bytes, rewrite: Callable[[str], str]) -> bytes:
    """Applies a text change to a file of unknown encoding. Latin-1 takes any bytes."""
    for encoding in (unicode_encoding(content), *_LEGACY_ENCODINGS):
        try:
            text = content.decode(encoding)
        except UnicodeError:
            continue
        changed = rewrite(text)
        return content if changed == text else changed.encode(encoding)
    return content
