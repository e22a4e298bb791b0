"""Every error raised on purpose. Each is also the built-in error that a Python user would catch."""

from collections.abc import Iterable
from difflib import get_close_matches

__all__ = ["PixelcoreError"]


class PixelcoreError(Exception):
    """The base of every error that pixelcore raises on purpose."""


class BadValueError(PixelcoreError, ValueError):
    """A value is out of range, malformed or past a limit."""


class BadTypeError(PixelcoreError, TypeError):
    """A value is of the wrong kind."""


class UnknownNameError(PixelcoreError, KeyError, ValueError):
    """A name is not among those allowed. It is both a failed look-up and a bad argument."""

    def __str__(self) -> str:
        # KeyError would wrap the message in quotes.
        return str(self.args[0])


class BadIndexError(BadValueError, IndexError):
    """An index is past the end. It is both a failed look-up and a bad argument."""


class DeadHandleError(BadValueError):
    """The thing behind a handle is gone."""


class MissingPackageError(PixelcoreError, ImportError):
    """An optional package is needed, and is not installed."""


class FileError(PixelcoreError, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class ExistingFileError(FileError, FileExistsError):
    """A file that must be new is there already."""


class DamagedFileError(FileError, ValueError):
    """A file exists, but does not hold what it should."""


class NoDisplayError(PixelcoreError, OSError):
    """No window can be opened."""


class DamageError(Exception):
    """What is wrong with stored state. Whoever knows the file's name makes it a public error."""


class UnknownStateError(DamageError):
    """Stored state has a part, field or plane that only a newer version can have written."""

    def __init__(self, name: str) -> None:
        super().__init__(f"it holds {name!r}, which this version does not know")


def suggestion(word: str, allowed: Iterable[str]) -> str:
    """The end of a message about a wrong word: the nearest right one, then what is allowed."""
    words = list(allowed)
    nearest = get_close_matches(word.casefold(), words, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]!r}? " if nearest else ""
    more = ", ..." if len(words) > 48 else ""
    return f"{hint}Allowed: {', '.join(words[:48])}{more}"
