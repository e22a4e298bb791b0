"""Rectangular blocks of material ids, on their way between users and the window."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pixelcore.core import checks
from pixelcore.core.grid.grid import Grid
from pixelcore.core.materials import Materials
from pixelcore.core.regions import Rect
from pixelcore.errors import BadTypeError, BadValueError

Value = TypeVar("Value", bound=np.generic)


def checked_ids(name: str, value: Any, materials: Materials) -> NDArray[np.uint8]:
    """A private, contiguous copy of a two-dimensional array of ids."""
    ids = checks.array(name, value, "biuf", "an array of material ids")
    if ids.ndim != 2:
        raise BadValueError(f"{name} must have two dimensions, [y, x], not the shape {ids.shape}")
    checks.area(name, ids.shape[1], ids.shape[0])
    valid = (ids >= 0) & (ids < len(materials))
    if ids.dtype.kind == "f":
        valid &= ids == np.floor(ids)
    if not valid.all():
        y, x = np.unravel_index(valid.argmin(), ids.shape)
        raise BadValueError(
            f"{name} holds {ids[y, x]} at x={x}, y={y}; material ids are whole numbers"
            f" from 0 to {len(materials) - 1}"
        )
    return np.array(ids, np.uint8, order="C")


def whole_cells(name: str, rect: Any, grid: Grid) -> tuple[int, int, int, int]:
    """The x, y, width and height of the cells in `rect`, from the window's corner and unclipped."""
    if rect is None:
        return 0, 0, grid.width, grid.height
    if not isinstance(rect, Rect):
        raise BadTypeError(f"{name} must be a Rect, not {checks.shown(rect)}")
    left, top = first_cell(rect.x), first_cell(rect.y)
    width, height = first_cell(rect.x + rect.width) - left, first_cell(rect.y + rect.height) - top
    checks.area(name, width, height)
    return left - grid.left, top - grid.top, width, height


def first_cell(edge: float) -> int:
    """The first cell whose centre is not before `edge`."""
    return math.ceil(edge - 0.5)


def overlap(grid: Grid, x: int, y: int, shape: tuple[int, ...]) -> tuple[int, int, Any]:
    """For a block at (x, y): the corner of its part inside the window, and that part's index."""
    left, top = min(max(x, 0), grid.width), min(max(y, 0), grid.height)
    right, bottom = min(x + shape[1], grid.width), min(y + shape[0], grid.height)
    if right <= left or bottom <= top:
        return 0, 0, np.s_[:0, :0]
    return left, top, np.s_[top - y : bottom - y, left - x : right - x]


def read(grid: Grid, rect: Any, outside: Value, values_in: Callable[[Any], Any]) -> NDArray[Value]:
    """A value for each cell of a rect. `values_in` gives those in a part of the window."""
    x, y, width, height = whole_cells("rect", rect, grid)
    values = np.full((height, width), outside)
    left, top, part = overlap(grid, x, y, values.shape)
    rows, columns = values[part].shape
    values[part] = values_in(np.s_[top : top + rows, left : left + columns])
    return values
