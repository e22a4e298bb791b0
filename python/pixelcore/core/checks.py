"""Turns users' arguments into plain values, or raises an error that names the argument."""

import inspect
import math
import numbers
import os
import reprlib
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pixelcore.errors import BadTypeError, BadValueError, FileError, UnknownNameError, suggestion

MAX_COORDINATE = 2**30
MAX_SIDE = 16_384
MAX_CELLS = 64 * 2**20
# Larger than any impulse that has an effect, and small enough never to overflow.
MAX_IMPULSE = 1e100
# In characters. No usual file system takes more.
_LONGEST_NAME, _LONGEST_PATH = 255, 32_767
_SURELY_FINITE = 1e300

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # Left, top, right and bottom.
PathLike = str | os.PathLike[str]


def shown(value: object) -> str:
    """A value as a message quotes it: short, whatever its size."""
    if isinstance(value, int) and value.bit_length() > 256:
        return f"a number of {value.bit_length()} bits"
    return reprlib.repr(value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    # Games make thousands of calls a frame, nearly all with plain numbers.
    if type(value) in (float, int) and low <= value <= high and abs(value) < _SURELY_FINITE:
        return float(value)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise BadTypeError(f"{name} must be a number, not {shown(value)}")
    try:
        result = float(value)
    except OverflowError:
        result = math.inf
    if not math.isfinite(result):
        raise BadValueError(f"{name} must be finite, not {shown(value)}")
    if not low <= result <= high:
        raise BadValueError(f"{name} must be {_span(low, high)}, not {shown(value)}")
    return result


def integer(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> int:
    """Accepts 3.0 as well as 3, since sizes often come out of a division."""
    if not number(name, value, low, high).is_integer():
        raise BadValueError(f"{name} must be a whole number, not {shown(value)}")
    return int(value)


def coordinate(name: str, value: Any) -> float:
    return number(name, value, -MAX_COORDINATE, MAX_COORDINATE)


def point(name: str, value: Any, limit: float = MAX_COORDINATE) -> Point:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise BadTypeError(f"{name} must be a pair of numbers, not {shown(value)}") from None
    plain = type(x) in (float, int) and type(y) in (float, int)
    if plain and abs(x) <= limit and abs(y) <= limit < _SURELY_FINITE:
        return float(x), float(y)
    return number(f"{name}[0]", x, -limit, limit), number(f"{name}[1]", y, -limit, limit)


def direction(name: str, value: Any) -> Point:
    """Of any length but zero."""
    vector = point(name, value, math.inf)
    if not any(vector):
        raise BadValueError(f"{name} is a direction, and cannot be (0, 0)")
    return vector


def array(
    name: str, value: Any, kinds: str, wanted: str, dtype: DTypeLike | None = None
) -> NDArray[Any]:
    """Not a copy. `kinds` are NumPy's letters for the types allowed, and `wanted` names them."""
    try:
        values = np.asarray(value, dtype)
    except ValueError:
        raise BadValueError(
            f"{name} must be a rectangular array, not rows of different lengths"
        ) from None
    # NumPy makes floats of an empty list, whatever it was meant to hold.
    if values.size and values.dtype.kind not in kinds:
        found = f"an array of {values.dtype}" if values.ndim else shown(value)
        raise BadTypeError(f"{name} must be {wanted}, not {found}")
    return values


def is_many(value: Any) -> bool:
    """Whether it lists values. Text and an array with no dimensions only seem to."""
    is_single = isinstance(value, str) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_single


def flag(name: str, value: Any) -> bool:
    if type(value) is not bool and not isinstance(value, np.bool_):
        raise BadTypeError(f"{name} must be True or False, not {shown(value)}")
    return bool(value)


def choice(name: str, value: Any, allowed: Collection[str]) -> str:
    """One of `allowed`, which are lower case, given in any letter case."""
    if not isinstance(value, str):
        raise BadTypeError(f"{name} must be one of {', '.join(allowed)}, not {shown(value)}")
    word = value.casefold()
    if word not in allowed:
        raise UnknownNameError(f"unknown {name} {shown(value)}; {suggestion(word, allowed)}")
    return word


def path(name: str, value: Any) -> Path:
    if not isinstance(value, str | bytes | os.PathLike):
        raise BadTypeError(f"{name} must be a file path, not {shown(value)}")
    return _usable_path(name, os.fsdecode(value))


@lru_cache(maxsize=64)  # Parsing a path takes as long as the rest of a spawn.
def _usable_path(name: str, text: str) -> Path:
    if not text or "\0" in text:
        raise BadValueError(f"{name} is not a usable file path: {shown(text)}")
    if len(text) > _LONGEST_PATH or any(len(part) > _LONGEST_NAME for part in Path(text).parts):
        raise FileError(f"{name} is too long for a file path: {shown(text)}")
    return Path(text)


def keywords(function: Callable[..., Any], given: Collection[str], fixed: Collection[str]) -> None:
    """For options that are passed on to a function, besides those that are `fixed` already."""
    allowed = [name for name in inspect.signature(function).parameters if name not in fixed]
    for name in given:
        if name not in allowed:
            raise BadTypeError(f"unknown option {shown(name)}; {suggestion(name, allowed)}")


def area(name: str, width: int, height: int) -> None:
    """Refuses a window or an image past the limits, before any memory is taken for it."""
    if max(width, height) > MAX_SIDE or width * height > MAX_CELLS:
        raise BadValueError(
            f"{name} is {width}×{height}; the limit is {MAX_SIDE:,} cells a side"
            f" and {MAX_CELLS:,} cells in all"
        )


def _span(low: float, high: float) -> str:
    if high == math.inf:
        return f"at least {low:,.12g}"
    if low == -math.inf:
        return f"at most {high:,.12g}"
    return f"from {low:,.12g} to {high:,.12g}"
