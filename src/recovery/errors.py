"""Failures that are the user's to know about, as opposed to bugs."""


class Refusal(Exception):
    """Something cannot be done. The message says what, why and how to go on."""


class Busy(Refusal):
    """Another process held the store's lock past the deadline."""


class StoreUnusable(Refusal):
    """Nothing at all may be written to this store, not even a fault."""


def describe(error: BaseException) -> str:
    """Return one line for any failure, with no traceback."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError):
        place = f": {error.filename}" if error.filename else ""
        return f"{error.strerror or error}{place}. Check the path, its permissions and free space."
    return f"Internal error ({type(error).__name__}: {error}). Run: recover doctor"
