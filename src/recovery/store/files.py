"""Reading and writing the store's files. None of these follows a symbolic link."""

import errno
import os
import stat
import sys
import time
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

PRIVATE = 0o600
SHARED = 0o666

# Windows refuses to replace or remove a file that is open, and to open one that is being replaced.
_SHARING_WAIT = 1.0
# Far beyond any file's end, because a locked byte cannot be read.
_APPENDERS_BYTE = 2**31 - 2

if sys.platform == "win32":
    _FLAGS = os.O_BINARY
else:
    # Non-blocking, so that a FIFO in a file's place cannot hang a hook.
    _FLAGS = os.O_NOFOLLOW | os.O_NONBLOCK


def open_file(path: str, flags: int, mode: int = PRIVATE) -> int:
    if sys.platform == "win32" and os.path.islink(path):
        raise OSError(errno.ELOOP, "Is a symbolic link", path)
    try:
        return _retried(lambda: _open(path, flags, mode))
    except FileNotFoundError:
        if not flags & os.O_CREAT:
            raise
    # One level only: a store that was deleted meanwhile must not come back.
    make_folder(os.path.dirname(path))
    return _retried(lambda: _open(path, flags, mode))


def make_folder(path: str) -> None:
    try:
        os.mkdir(path, 0o700)
    except FileExistsError:
        return


def read(path: str, start: int = 0, size: int = -1) -> bytes | None:
    """Return `size` bytes from `start`; None if the file is missing or is no regular file."""
    try:
        descriptor = open_file(path, os.O_RDONLY)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ELOOP, errno.ENOTDIR, errno.EISDIR):
            return None
        raise
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        return None
    with open(descriptor, "rb") as file:
        file.seek(start)
        return file.read(size)


def append(path: str, content: bytes, *, sync: bool = False, mode: int = PRIVATE) -> None:
    """Add all of `content` or, short of a kill, none of it."""
    descriptor = open_file(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, mode)
    try:
        _lock_for_appending(descriptor)
        before = os.fstat(descriptor).st_size
        try:
            write_all(descriptor, content)
            if sync:
                os.fsync(descriptor)
        except OSError:
            os.ftruncate(descriptor, before)
            raise
    except OSError as error:
        error.filename = path
        raise
    finally:
        os.close(descriptor)
    if sync and not before:
        _sync_folder(os.path.dirname(path))


def save(path: str, content: bytes, *, sync: bool = False, mode: int = PRIVATE) -> None:
    """Replace a file whole. Only with `sync` does the new content survive a power cut."""
    move(stage(path, content, sync=sync, mode=mode), path)
    if sync:
        _sync_folder(os.path.dirname(path))


def stage(path: str, content: bytes, *, sync: bool = False, mode: int = PRIVATE) -> str:
    """Write `content` beside `path`, ready for `move`."""
    staged = f"{path}.{os.getpid()}.tmp"
    remove(staged)
    try:
        append(staged, content, sync=sync, mode=mode)
    except OSError as error:
        remove(staged)
        error.filename = path
        raise
    return staged


def move(source: str, target: str) -> None:
    """Put a staged file in the place of `target`, or else remove it."""
    try:
        rename(source, target)
    except OSError:
        remove(source)
        raise


def rename(source: str, target: str) -> None:
    """Put `source` in the place of `target`, or else leave it where it is."""
    _retried(lambda: os.replace(source, target))


def remove(path: str) -> None:
    try:
        _retried(lambda: os.unlink(path))
    except FileNotFoundError:
        return


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError:
        if os.path.isfile(folder):  # Wine has another error for this.
            return []
        raise


def signature(path: str) -> list[int] | None:
    """Return the size and modification time, which show that someone else wrote to a file."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def size_of(path: str) -> int:
    return (signature(path) or [0])[0]


def checksum(content: bytes | None) -> str | None:
    return None if content is None else f"{len(content)}:{zlib.crc32(content):08x}"


def unique_name() -> str:
    """Return a new file name that sorts by time."""
    return f"{time.time_ns():020}-{os.urandom(3).hex()}"


def write_all(descriptor: int, content: bytes) -> None:
    rest = memoryview(content)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def _open(path: str, flags: int, mode: int) -> int:
    try:
        return os.open(path, flags | _FLAGS, mode)
    except PermissionError:
        if sys.platform == "win32" and os.path.isdir(path):  # Waiting would not help.
            raise OSError(errno.EISDIR, "Is a directory", path) from None
        raise


def _retried(action: "Callable[[], Result]", refusal: type[OSError] = PermissionError) -> "Result":
    """Return what `action` does. On Windows, try again for a while if it is refused."""
    deadline = time.monotonic() + _SHARING_WAIT
    while True:
        try:
            return action()
        except refusal:
            if sys.platform != "win32" or time.monotonic() >= deadline:
                raise
            time.sleep(0.005)


def _lock_for_appending(descriptor: int) -> None:
    """Keep other appenders out until the file is closed.

    Windows appends by a seek and then a write, so two processes could write to the same place.
    """
    if sys.platform == "win32":
        import msvcrt

        os.lseek(descriptor, _APPENDERS_BYTE, os.SEEK_SET)
        _retried(lambda: msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1), OSError)


def _sync_folder(path: str) -> None:
    if sys.platform != "win32":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
