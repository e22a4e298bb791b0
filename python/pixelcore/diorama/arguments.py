"""Checks for the arguments that only dioramas take."""

import math
from typing import Any

from pixelcore.core import checks
from pixelcore.errors import BadTypeError, BadValueError

MAX_SIDE = 1024
MAX_CELLS = 256 * 2**20

Size = tuple[int, int, int]
Point3 = tuple[float, float, float]


def size(value: Any) -> Size:
    x, y, z = (
        checks.integer(f"size[{axis}]", side, 1, MAX_SIDE)
        for axis, side in enumerate(_three("size", value))
    )
    if math.prod((x, y, z)) > MAX_CELLS:
        raise BadValueError(f"size is {x}×{y}×{z}; the limit is {MAX_CELLS:,} cells in all")
    return x, y, z


def point(name: str, value: Any) -> Point3:
    x, y, z = (
        checks.coordinate(f"{name}[{axis}]", part) for axis, part in enumerate(_three(name, value))
    )
    return x, y, z


def picture_size(value: Any, scale: int) -> tuple[int, int]:
    width, height = (
        checks.integer(f"size[{axis}]", side, 1)
        for axis, side in enumerate(checks.point("size", value))
    )
    checks.area("the picture", width * scale, height * scale)
    return width, height


def _three(name: str, value: Any) -> tuple[Any, Any, Any]:
    message = f"{name} must be three numbers (x, y, z), not {checks.shown(value)}"
    try:
        x, y, z = value
    except TypeError:
        raise BadTypeError(message) from None
    except ValueError:
        raise BadValueError(message) from None
    return x, y, z
