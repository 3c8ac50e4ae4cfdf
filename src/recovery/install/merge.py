"""Putting our entries into someone's file and taking them out again, as text in and text out."""

import json
from copy import deepcopy
from dataclasses import replace

from recovery.hosts.protocol import OWN_FILE_NOTICE
from recovery.hosts.wiring import ConfigFile, MarkedBlock, OwnFile, SharedJson
from recovery.install.commands import HOOK_COMMAND, events_in, hooks_in, is_as_installed
from recovery.install.jsonc import Document, Node, Unparsable
from recovery.install.receipts import Receipt
from recovery.jsonio import dig, first_text


def has_our_entries(file: ConfigFile, text: str) -> bool:
    if isinstance(file, MarkedBlock):
        return file.markers[0] in text
    if isinstance(file, OwnFile) and file.path.endswith(".md"):
        return OWN_FILE_NOTICE in text
    return HOOK_COMMAND.search(text.replace('\\"', '"')) is not None


def fitted(file: SharedJson, settings: object) -> SharedJson:
    """Return the file's entries in the shape that its `hooks` has now."""
    if file.array_entries and isinstance(dig(settings, "hooks"), list):
        return replace(file, entries=[(("hooks",), entry) for entry in file.array_entries])
    return file


def receipt_for(file: ConfigFile, text: str | None) -> Receipt:
    receipt = Receipt(existed=text is not None)
    if text is not None and not text.strip("\ufeff \t\r\n"):
        receipt.blank = text
    elif text is not None and isinstance(file, SharedJson):
        document = _document(text)
        receipt.had = [key for key in file.required if document.root.child(key)]
        for keys, value in fitted(file, document.root.value).entries:
            for depth in range(len(keys) + 1):
                node = document.find(keys[:depth])
                if node and not node.children:
                    receipt.empty["/".join(keys[:depth])] = text[node.start : node.end]
            if node and any(child.value == value for child in node.children):
                receipt.had.append(json.dumps(value))
    return receipt


def with_our_entries(file: ConfigFile, text: str | None) -> str:
    if isinstance(file, OwnFile):
        if text and text.strip() and not has_our_entries(file, text):
            raise Unparsable("it exists and was not written by recover")
        return file.text
    if isinstance(file, MarkedBlock):
        return _with_block(file, text or "")
    document = _document(text if text and text.strip("\ufeff \t\r\n") else "{}\n")
    for key, value in file.required.items():
        if document.root.child(key) is None:
            document.add(document.root, value, key)
    for keys, value in fitted(file, document.root.value).entries:
        _put(document, keys, value)
    for name in file.withheld:
        _take_out(document, ("hooks", name), [], Receipt())
    return document.text


def without_our_entries(file: ConfigFile, text: str, receipt: Receipt) -> str | None:
    """Return the text without recover's entries; None if the file should be removed."""
    if isinstance(file, OwnFile):
        return receipt.blank
    if isinstance(file, MarkedBlock):
        rest = without_block(file, text)
        return rest if rest or receipt.existed else None
    document = _document(text)
    file, hooks = fitted(file, document.root.value), document.find(("hooks",))
    places = [("hooks", str(child.key)) for child in hooks.children] if hooks else []
    added = [
        value
        for _, value in file.entries
        if isinstance(value, str) and json.dumps(value) not in receipt.had
    ]
    for keys in dict.fromkeys([*places, *(keys for keys, _ in file.entries)]):
        _take_out(document, keys, added, receipt)
    return _without_required(file, document, receipt)


def _take_out(
    document: Document, keys: tuple[str, ...], strings: list[str], receipt: Receipt
) -> None:
    before = document.text
    while (array := document.find(keys)) and (
        found := _first_of_ours(array.children, array, strings)
    ):
        document.remove(*found)
    if document.text != before:
        _prune(document, keys, receipt)


def _document(text: str) -> Document:
    document = Document(text)
    if not isinstance(document.root.value, dict):
        raise Unparsable("its top level is not a JSON object")
    return document


def _put(document: Document, keys: tuple[str, ...], value: object) -> None:
    container = document.root
    for depth, key in enumerate(keys, 1):
        kind = list if depth == len(keys) else dict
        if container.child(key) is None:
            document.add(container, kind(), key)
        found = document.find(keys[:depth])
        if found is None or not isinstance(found.value, kind):
            raise Unparsable(
                f"`{'.'.join(keys[:depth])}` is not a JSON {'array' if kind is list else 'object'}"
            )
        container = found
    if any(child.value == value for child in container.children):
        return
    # One array may hold the hooks of every event.
    is_mixed = dig(value, "trigger") is not None
    peers = [
        c for c in container.children if not is_mixed or events_in(c.value) == events_in(value)
    ]
    outdated = None if isinstance(value, str) else _first_of_ours(peers, container, [])
    if outdated is None and any(events_in(peer.value) for peer in peers):
        return  # The user's own call stands in for ours; both would log each event twice.
    if outdated is not None:
        value = _with_timeout_of(outdated[1].value, value)
    # In its old place, because a host may tie its approval of a hook to that hook's index.
    if outdated is None:
        document.add(container, value)
    elif outdated[0] is container:
        _update(document, outdated[1], value)
    elif isinstance(value, dict) and _matcher_over(container, outdated[0]) != value.get("matcher"):
        # The group is shared with the user's hooks, so its matcher is not ours to widen.
        document.remove(*outdated)
        _put(document, keys, value)
    elif isinstance(value, dict) and outdated[1].value != value["hooks"][0]:
        document.replace(outdated[1], value["hooks"][0])


def _with_timeout_of(installed: object, value: object) -> object:
    """Return our entry with the time-out of the one that it replaces, which is the user's."""
    chosen = [hook["timeout"] for hook in hooks_in(installed) if "timeout" in hook]
    if not chosen:
        return value
    value = deepcopy(value)
    for hook in hooks_in(value):
        hook["timeout"] = chosen[0]
    return value


def _update(document: Document, entry: Node, value: object) -> None:
    """Replace an entry, but keep the name and the trigger that the host's upgrade gave it."""
    if isinstance(value, dict) and "trigger" in value:
        value = value | {
            key: first_text(entry.value, key) or value[key] for key in ("name", "trigger")
        }
    if entry.value != value:
        document.replace(entry, value)


def _matcher_over(groups: Node, hooks: Node) -> object:
    return next(
        dig(group.value, "matcher") for group in groups.children if group.child("hooks") is hooks
    )


def _first_of_ours(
    entries: list[Node], array: Node, strings: list[str]
) -> tuple[Node, Node] | None:
    """Return the first of these entries of the array that is ours, with its container.

    In a group shared with others' hooks, only our hook is ours.
    """
    for child in entries:
        inner = child.child("hooks")
        ours = [hook for hook in inner.children if _is_our_hook(hook)] if inner else []
        is_our_group = inner and ours and ours == inner.children
        if child.value in strings or _is_our_hook(child) or is_our_group:
            return array, child
        if inner and ours:
            return inner, ours[0]
    return None


def _is_our_hook(node: Node) -> bool:
    command = first_text(dig(node.value, "action") or node.value, "command")
    return command is not None and is_as_installed(command)


def _prune(document: Document, keys: tuple[str, ...], receipt: Receipt) -> None:
    """Remove the containers that we made and have emptied, from the inside out."""
    for depth in range(len(keys), 0, -1):
        node, parent = document.find(keys[:depth]), document.find(keys[: depth - 1])
        if node is None or parent is None or node.children:
            return
        if not _restore_empty(document, node, receipt.empty.get("/".join(keys[:depth]))):
            return
        document.remove(parent, node)


def _restore_empty(document: Document, node: Node, original: str | None) -> bool:
    """Respell an emptied container as it was. Return True if it was not there before `init`."""
    inside = document.text[node.start + 1 : node.end - 1].strip()
    if original is not None and inside == original[1:-1].strip():
        document.respell(node, original)
    return original is None and not inside


def _without_required(file: SharedJson, document: Document, receipt: Receipt) -> str | None:
    """Remove keys such as `version` that `init` added, unless others now rely on them."""
    needless = [key for key in file.required if key not in receipt.had]
    has_other_hooks = document.find(("hooks",)) is not None and not receipt.existed
    for key in [] if has_other_hooks else needless:
        if (node := document.root.child(key)) and node.value == file.required[key]:
            document.remove(document.root, node)
    if not document.root.children and _restore_empty(
        document, document.root, receipt.empty.get("")
    ):
        return receipt.blank
    return document.text


def _block_span(file: MarkedBlock, text: str) -> tuple[int, int] | None:
    start = text.find(file.markers[0])
    if start < 0:
        return None
    end = text.find(file.markers[1], start)
    if end < 0:
        raise Unparsable(f"it has {file.markers[0]} but no {file.markers[1]}")
    return start, end + len(file.markers[1])


def block_lines(file: MarkedBlock, text: str) -> list[str]:
    span = _block_span(file, text)
    return text[span[0] : span[1]].splitlines()[1:-1] if span else []


def _newline_for(file: MarkedBlock, text: str) -> str:
    """Return the line end of the block or, if there is none yet, of the file."""
    start, end = _block_span(file, text) or (0, len(text))
    return "\r\n" if "\r\n" in text[start:end] else "\n"


def _with_block(file: MarkedBlock, text: str) -> str:
    newline = _newline_for(file, text)
    block = f"{file.markers[0]}\n{file.text}{file.markers[1]}".replace("\n", newline)
    if span := _block_span(file, text):
        return text[: span[0]] + block + text[span[1] :]
    if not text:
        return block + newline
    # A file with no final newline keeps having none, so that removal can tell the two apart.
    return text + newline + (block + newline if text.endswith("\n") else newline + block)


def without_block(file: MarkedBlock, text: str) -> str:
    span = _block_span(file, text)
    if span is None:
        return text
    newline = _newline_for(file, text)
    before, after = text[: span[0]], text[span[1] :]
    if not after:
        return before.removesuffix(newline).removesuffix(newline)
    if before.endswith(f"\n{newline}") or before == newline:
        before = before.removesuffix(newline)
    return before + after.removeprefix(newline)
