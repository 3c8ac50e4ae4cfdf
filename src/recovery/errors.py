"""Failures that are the user's to know about, as opposed to bugs."""


class Refusal(Exception):
    """Something cannot be done. The message says what, why and how to go on."""


class Busy(Refusal):
    """The store cannot be written now, as when its lock is held. A hook's event is spooled."""


class SlowConfig(Busy):
    """config.toml, or a pattern in it, takes too long, so no text can be redacted as it asks."""


class OutOfTime(Busy):
    """A hook has reached its deadline."""


class StoreUnusable(Refusal):
    """Nothing at all may be written to this store, not even a fault."""


def describe(error: BaseException) -> str:
    """Return one line for any failure, with no traceback."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, FileNotFoundError) and error.filename:
        return f"{error.strerror}: {error.filename}. Check the path."
    if isinstance(error, OSError):
        place = f": {error.filename}" if error.filename else ""
        return f"{error.strerror or error}{place}. Check the path, its permissions and free space."
    if isinstance(error, MemoryError):
        return "There is not enough memory for input of this size."
    if isinstance(error, RecursionError):
        return "An input file is nested too deeply to be read."
    return f"Internal error ({type(error).__name__}: {error}). Run: recover doctor"
