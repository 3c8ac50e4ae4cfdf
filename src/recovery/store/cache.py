"""Reading and writing the files in cache/, each headed by a line that says who can use it."""

from recovery import __version__
from recovery.jsonio import Json, parse_object
from recovery.store import files
from recovery.store.layout import Store


def save_cache(store: Store, name: str, shape: str, json_text: str) -> None:
    """Replace a cache file. `shape` names its fields, so that other code does not trust it."""
    body = json_text.encode()
    header = f"{_shape_key(shape)} {store.id} {files.checksum(body)}\n"
    files.save(store.path("cache", name), header.encode() + body)


def load_cache(store: Store, name: str, shape: str) -> Json | None:
    """Return a cache file's fields; None if it is missing, corrupt or of another shape."""
    fields, has_shape = load_any_shape(store, name, shape)
    return fields if has_shape else None


def load_any_shape(store: Store, name: str, shape: str) -> tuple[Json | None, bool]:
    """Return the fields of this store's intact cache file, and whether it has that shape."""
    header, _, body = (files.read(store.path("cache", name)) or b"").partition(b"\n")
    key, _, rest = header.partition(b" ")
    if rest != f"{store.id} {files.checksum(body)}".encode():
        return None, False
    return parse_object(body), key == _shape_key(shape).encode()


def _shape_key(shape: str) -> str:
    return f"{__version__}+{files.checksum(shape.encode())}"
