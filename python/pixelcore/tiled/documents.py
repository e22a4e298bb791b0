"""Reads Tiled's files as XML trees, and says where in them an error lies.

`pytiled_parser` is given one element at a time. Given a whole map, it refuses what older versions
of Tiled wrote, gives templates the wrong tiles, and unpacks a map of any size.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from pixelcore.errors import (
    BadValueError,
    DamagedFileError,
    FileError,
    MissingFileError,
    PixelcoreError,
)
from pixelcore.tiled import from_json

_MAX_BYTES = 64 * 2**20
_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Starts an error's message with `place`. Nonsense in a file can trip the parser anywhere."""
    try:
        yield
    except PixelcoreError as error:
        raise type(error)(f"{place}: {error}") from error.__cause__
    except KeyError as error:
        raise DamagedFileError(f"{place}: it lacks {error}") from error
    except RecursionError:
        raise DamagedFileError(f"{place}: it is nested too deeply") from None
    except (
        ParseError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
    ) as error:
        raise DamagedFileError(f"{place}: it is damaged ({error})") from error


def read(path: Path, kind: str) -> Element:
    """`kind` is "map", "tileset" or "template". Call it `within` the file's name."""
    require_file(path, "it")
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > _MAX_BYTES:
                raise BadValueError(f"it is too large; the limit is {_MAX_BYTES >> 20} MiB")
            data = file.read()
    except OSError as error:
        raise FileError(error.strerror) from error
    if path.suffix.lower() in _JSON_SUFFIXES:
        document = json.loads(data)
        root = from_json.element(document.get("type", kind), document)
    else:
        root = fromstring(data)
    if root.tag != kind:
        raise DamagedFileError(f"it holds a {root.tag!r}, not a Tiled {kind}")
    return root


def require_file(path: Path, name: str) -> None:
    """Opening a pipe would wait for ever."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an overlong name)
        raise MissingFileError(f"{name} does not exist")
    if not path.is_file():
        raise FileError(f"{name} is not an ordinary file")
