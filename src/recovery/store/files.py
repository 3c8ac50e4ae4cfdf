"""Reading and writing the store's files. None of these follows a symbolic link."""

import errno
import os
import stat
import sys
import time
import zlib

PRIVATE = 0o600
SHARED = 0o666

if sys.platform == "win32":
    _FLAGS = os.O_BINARY
else:
    # Non-blocking, so that a FIFO in a file's place cannot hang a hook.
    _FLAGS = os.O_NOFOLLOW | os.O_NONBLOCK


def open_file(path: str, flags: int, mode: int = PRIVATE) -> int:
    if sys.platform == "win32" and os.path.islink(path):
        raise OSError(errno.ELOOP, "Is a symbolic link", path)
    try:
        return os.open(path, flags | _FLAGS, mode)
    except FileNotFoundError:
        if not flags & os.O_CREAT:
            raise
    # One level only: a store that was deleted meanwhile must not come back.
    make_folder(os.path.dirname(path))
    return os.open(path, flags | _FLAGS, mode)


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
        if error.errno in (errno.ENOENT, errno.ELOOP, errno.ENOTDIR):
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
    before = os.fstat(descriptor).st_size
    try:
        write_all(descriptor, content)
        if sync:
            os.fsync(descriptor)
    except OSError as error:
        os.ftruncate(descriptor, before)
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
    """Put `source` in the place of `target`.

    Windows refuses to replace a file that a reader has open, so it is tried for a second.
    """
    deadline = time.monotonic() + (1 if sys.platform == "win32" else 0)
    while True:
        try:
            return os.replace(source, target)
        except OSError as error:
            if not isinstance(error, PermissionError) or time.monotonic() >= deadline:
                remove(source)
                raise
            time.sleep(0.02)


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        return


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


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


def _sync_folder(path: str) -> None:
    if sys.platform != "win32":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
