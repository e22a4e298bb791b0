"""Keeps other writers from a world's file.

SQLite's own lock is not enough. POSIX drops it when the process closes any descriptor of the file,
as a user's backup of it does. So a writer also locks an empty file beside it.
"""

import os
from contextlib import suppress
from pathlib import Path

from pixelcore.errors import FileError

IN_USE = "another world or program has it open for writing; close that one first"


class WriterLock:
    """It is taken at once or not at all, and ends with the process however that dies."""

    def __init__(self, path: Path, identity: os.stat_result) -> None:
        from filelock import FileLock, Timeout  # It takes as long to import as NumPy.

        # It goes by the file and not its name, so that a new file may replace a deleted one.
        self._path = path.with_name(f".pixelcore-{identity.st_ino}.lock")
        self._lock = FileLock(self._path, blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise FileError(f"cannot write {path}: {IN_USE}") from None
        except OSError as error:
            raise FileError(f"cannot lock {path}: {error.strerror or error}") from error

    def release(self) -> None:
        # It goes while it is still held, or it might be the next writer's by then.
        with suppress(OSError):
            self._path.unlink()
        self._lock.release()
