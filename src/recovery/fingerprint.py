"""Ids for content: of one file, and of a whole work tree, by which a check goes stale."""

import fnmatch
import os
import re

from recovery import globs
from recovery.quick_start import sha1_hex, sha256_hex


def content_fingerprints(
    contents: dict[str, str] | None, task_patterns: list[str], followed: list[str]
) -> list[str]:
    """Return the fingerprint to record, and then the one that release 0.1.0 would have recorded.

    The first leaves task files out, so that ticking a box does not make its check stale.
    """
    if contents is None:
        return []
    # Matching every path in full would take longer than hashing them.
    names = {pattern.rpartition("/")[2] for pattern in (*task_patterns, *followed)}
    has_the_name = re.compile("|".join(map(fnmatch.translate, names)) or "$^", re.IGNORECASE)
    work = {
        path: content
        for path, content in contents.items()
        if not (
            has_the_name.match(path.rpartition("/")[2])
            and globs.is_task_file(path, task_patterns, followed)
        )
    }
    return [fingerprint(work), *([fingerprint(contents)] if len(work) < len(contents) else [])]


def fingerprint(contents: dict[str, str]) -> str:
    listing = "".join(f"{content} {path}\0" for path, content in sorted(contents.items()))
    return sha256_hex(os.fsencode(listing))[:32]


def blob_id(content: bytes, is_sha256: bool = False) -> str:
    """Return the id that git gives a file with that content."""
    blob = b"blob %d\0%b" % (len(content), content)
    return sha256_hex(blob) if is_sha256 else sha1_hex(blob)
