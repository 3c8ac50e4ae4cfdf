"""Resolving `path#anchor` and `spec://module/DOC#anchor`."""

import os
import re

from recovery.decoding import Undecodable, decode
from recovery.store import files
from recovery.store.layout import relative_to
from recovery.workspace.view import StoreView

_LARGEST_SPEC = 2_000_000


def spec_path(view: StoreView, reference: str) -> str | None:
    """Return the spec's path in the work tree; None for a URL or a path that leads outside."""
    root, path = view.store.root, reference.partition("#")[0]
    if path.startswith("spec://"):
        path = f"{view.settings.specs_folder}/{path.removeprefix('spec://')}"
        if not os.path.isfile(os.path.join(root, path)) and not path.endswith(".md"):
            path += ".md"
    if "://" in path or "\0" in path:
        return None
    return relative_to(root, os.path.realpath(os.path.join(root, path)))


def dead_reference(view: StoreView, reference: str) -> str | None:
    """Return what is wrong with a reference, if anything. URLs are not checked."""
    if reference.startswith(("http://", "https://")):
        return None
    path = spec_path(view, reference)
    if path is None:
        return "that is outside the work tree"
    try:
        content = files.read(os.path.join(view.store.root, path), size=_LARGEST_SPEC)
        anchor = reference.partition("#")[2]
        if content is None:
            return f"{path} does not exist"
        return (
            None
            if not anchor or _has_anchor(decode(content), anchor)
            else f"{path} has no such anchor"
        )
    except (OSError, Undecodable):
        return f"{path} cannot be read"


def _has_anchor(text: str, anchor: str) -> bool:
    name = re.escape(anchor)
    if re.search(rf"""\{{#{name}[\s}}]|\b(?:id|name)=["']{name}["']""", text):
        return True
    if line := re.fullmatch(r"L([0-9]{1,9})(?:-L?[0-9]+)?", anchor):
        return int(line[1]) <= text.count("\n") + 1
    headings = re.findall(r"^ {0,3}#{1,6}[ \t](.*)$|^(.+)\n(?:===|---)", text, re.MULTILINE)
    slugs = {_slug(hashed or underlined) for hashed, underlined in headings}
    # A repeated heading's anchor ends in a number.
    return bool({_slug(anchor), _slug(re.sub(r"-\d+$", "", anchor))} & slugs)


def _slug(heading: str) -> str:
    return "-".join(re.sub(r"[^\w\s-]", "", heading.casefold()).replace("-", " ").split())
