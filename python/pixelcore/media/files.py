"""Writes a file whole or not at all."""

import os
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from pixelcore.core import checks
from pixelcore.errors import BadValueError, FileError, MissingFileError, PixelcoreError, suggestion


def check_destination(path: Path) -> None:
    """Fails before any long work is done, where the file could never be written."""
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        raise MissingFileError(f"cannot write {path}: the folder {path.parent} does not exist")
    if os.path.isdir(path):  # noqa: PTH112
        raise FileError(f"cannot write {path}: it is a folder")


def destination(path: checks.PathLike, suffixes: Collection[str]) -> Path:
    """A user's path for a file whose suffix chooses its format."""
    target = checks.path("path", path)
    suffix = target.suffix.lower()
    if suffix not in suffixes:
        problem = f"unknown suffix {target.suffix!r}" if suffix else "it has no suffix"
        raise BadValueError(f"cannot write {target}: {problem}; {suggestion(suffix, suffixes)}")
    check_destination(target)
    return target


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a scratch path beside `path`, which takes its place if the block succeeds."""
    check_destination(path)
    scratch = path.with_name(f".pixelcore-{secrets.token_hex(6)}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if isinstance(error, PixelcoreError):
            raise
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        scratch.unlink(missing_ok=True)
