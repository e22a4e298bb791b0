"""A small language for what a piece of plain data must look like.

A type expects just that type, a dict just those keys, a list of one item any number of them, and a
tuple one item for each of its own. Anything else is a test that the value must pass.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pixelcore.errors import DamageError

Test = Callable[[Any], bool]


def check(where: str, value: Any, expected: Any) -> None:
    if isinstance(expected, dict):
        require(where, isinstance(value, dict) and value.keys() == expected.keys())
        for key, inner in expected.items():
            check(f"{where}.{key}", value[key], inner)
    elif isinstance(expected, list):
        require(where, isinstance(value, list))
        for item in value:
            check(where, item, expected[0])
    elif isinstance(expected, tuple):
        require(where, isinstance(value, list) and len(value) == len(expected))
        for item, inner in zip(value, expected, strict=True):
            check(where, item, inner)
    else:
        require(where, type(value) is expected if isinstance(expected, type) else expected(value))


def require(where: str, holds: object) -> None:
    if not holds:
        raise DamageError(f"{where} has an impossible value")


def like(example: Any) -> Any:
    """Expects what can be told from an example, which is nothing for `None` or a list's items."""
    if isinstance(example, dict):
        return {key: like(item) for key, item in example.items()} if example else dict
    if isinstance(example, np.ndarray):
        return array(example.dtype, example.ndim)
    if example is None:
        return anything
    return list if isinstance(example, tuple) else type(example)


def anything(_value: Any) -> bool:
    return True


def whole(low: int, high: int) -> Test:
    return lambda value: type(value) is int and low <= value <= high


def number(low: float, high: float) -> Test:
    return lambda value: type(value) in (int, float) and low <= value <= high


def array(dtype: DTypeLike, dimensions: int) -> Test:
    return lambda v: isinstance(v, np.ndarray) and v.dtype == dtype and v.ndim == dimensions


def optional(expected: Any) -> Test:
    def test(value: Any) -> bool:
        try:
            check("", value, expected)
        except DamageError:
            return value is None
        return True

    return test


COUNT = whole(0, 2**53)
FINITE = number(-sys.float_info.max, sys.float_info.max)
