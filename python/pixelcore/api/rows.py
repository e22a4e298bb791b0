"""Checks the arguments of a batch, which have a row for each world chosen, or one for all.

Each function gives a contiguous array with one row, or with `count` of them.
"""

from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pixelcore.core import checks
from pixelcore.core.grid import blocks
from pixelcore.core.grid.launching import TOP_SPEED
from pixelcore.core.materials import Material, Materials
from pixelcore.core.raster import boxes_of_rects
from pixelcore.core.regions import Rect
from pixelcore.core.settings import Settings, checked_seed
from pixelcore.errors import BadIndexError, BadTypeError, BadValueError
from pixelcore.runtime.batch.worlds import Chosen, Worlds
from pixelcore.runtime.history.snapshot import Snapshot

_FAR = checks.MAX_COORDINATE


def index(worlds: Worlds, number: int) -> int:
    if not -worlds.count <= number < worlds.count:
        raise BadIndexError(
            f"there is no world {checks.shown(number)} in a batch of {worlds.count:,}"
        )
    return number


def chosen(worlds: Worlds, where: Any, *, repeats: bool = False) -> Chosen:
    """Indices count from the end if they are negative."""
    if where is None:
        return worlds.all
    count = worlds.count
    given = checks.array("where", where, "biu", "a boolean mask or indices")
    if given.dtype.kind == "b":
        if given.shape != (count,):
            raise BadValueError(f"where must have the shape ({count},), not {given.shape}")
        return np.compress(given, worlds.all)
    if given.ndim > 1:
        raise BadValueError(f"where must have one dimension, not the shape {given.shape}")
    for end in (given.min(), given.max()) if given.size else ():
        index(worlds, int(end))
    numbers: Chosen = worlds.all[given.reshape(-1).astype(np.intp)]
    if not repeats and len(numbers) > 1:
        ordered = np.sort(numbers)
        if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
            raise BadValueError(f"where chooses world {twice[0]} more than once")
    return numbers


def ids(value: Any, count: int, settings: Settings) -> NDArray[np.uint8]:
    given = checks.array("ids", value, "biuf", "an array of material ids")
    given = _rows("ids", given, count, (settings.height, settings.width))
    kind, known = given.dtype.kind, len(settings.materials)
    if given.size and not (
        given.max() < known
        and (kind in "bu" or given.min() >= 0)
        and (kind != "f" or (given == np.floor(given)).all())
    ):
        for n, block in enumerate(given):
            blocks.checked_ids(f"ids[{n}]" if len(given) > 1 else "ids", block, settings.materials)
    return np.ascontiguousarray(given, np.uint8)


def seeds(value: Any, count: int) -> NDArray[np.uint64] | None:
    if value is None:
        return None
    if not (isinstance(value, np.ndarray) and value.dtype.kind in "iu"):
        # NumPy would make floats of a list with both small numbers and those past 2**63.
        items = _rows(
            "seeds", checks.array("seeds", value, "O", "whole numbers", object), count, ()
        )
        value = np.array(list(map(checked_seed, items)), np.uint64)
    return np.ascontiguousarray(_rows("seeds", value, count, ()).astype(np.uint64))


def materials(name: str, value: Any, count: int, known: Materials) -> NDArray[np.uint8]:
    if isinstance(value, str | int | Material):
        return np.array([known[value].id], np.uint8)
    if not (isinstance(value, np.ndarray) and value.dtype.kind in "iu"):
        items = _rows(name, checks.array(name, value, "O", "ids or names", object), count, ())
        return np.array([known[item].id for item in items], np.uint8)
    given = _rows(name, value, count, ())
    for id_ in (given.min(), given.max()) if given.size else ():
        known[int(id_)]
    return np.ascontiguousarray(given, np.uint8)


def boxes(value: Any, count: int, settings: Settings) -> NDArray[np.int32]:
    """The cells of each rect that are in the window: x, y, width and height."""
    if isinstance(value, Rect):
        value = astuple(value)
    elif isinstance(value, list | tuple) and value and isinstance(value[0], Rect):
        value = [astuple(rect) if isinstance(rect, Rect) else rect for rect in value]
    given = checks.array("rects", value, "iuf", "rows of x, y, width and height")
    rects = _rows("rects", given, count, (4,))
    if rects.size and not (rects.min() >= 0 and rects.max() <= _FAR):
        _require_within("rects", "x and y", rects[:, :2], -_FAR, _FAR)
        _require_within("rects", "width and height", rects[:, 2:], 0, 2 * _FAR)
    return boxes_of_rects(rects, settings.width, settings.height)


def velocities(value: Any, count: int) -> NDArray[np.float64]:
    given = _rows(
        "velocities", checks.array("velocities", value, "iuf", "rows of x and y"), count, (2,)
    )
    _require_within("velocities", "speeds", given, -TOP_SPEED, TOP_SPEED)
    return np.ascontiguousarray(given, np.float64)


def snapshots(value: Any, count: int) -> list[Snapshot]:
    states = list(value) if isinstance(value, list | tuple | np.ndarray) else [value]
    for state in states:
        if not isinstance(state, Snapshot):
            raise BadTypeError(f"states must be what snapshot() gives, not {checks.shown(state)}")
    if len(states) not in (1, count):
        raise BadValueError(
            f"states must have one state, or one for each of the {count:,} worlds chosen,"
            f" not {len(states):,}"
        )
    return states


def out(value: Any, worlds: Worlds, dtype: DTypeLike) -> NDArray[Any]:
    """An array for a value of each cell of each world."""
    shape = worlds.count, worlds.settings.height, worlds.settings.width
    if value is None:
        return np.empty(shape, dtype)
    if not isinstance(value, np.ndarray):
        raise BadTypeError(f"out must be a NumPy array, not {checks.shown(value)}")
    if value.shape != shape or value.dtype != dtype:
        raise BadValueError(
            f"out must be of {np.dtype(dtype)} with the shape {shape},"
            f" not of {value.dtype} with {value.shape}"
        )
    if not (value.flags.c_contiguous and value.flags.writeable and value.flags.aligned):
        raise BadValueError("out must be contiguous and writable")
    return value


def _rows(name: str, array: NDArray[Any], count: int, row: tuple[int, ...]) -> NDArray[Any]:
    if array.shape == row:
        return array[None]
    if array.shape in ((count, *row), (1, *row)):
        return array
    if not count and array.shape == (0,):
        return array.reshape(0, *row)
    raise BadValueError(
        f"{name} must have the shape {(count, *row)}, with a row for each world chosen,"
        f" or {row} for all, not {array.shape}"
    )


def _require_within(name: str, what: str, values: NDArray[Any], low: int, high: int) -> None:
    """It is written so that NaN fails."""
    if values.size and not (float(values.min()) >= low and float(values.max()) <= high):
        exact = values.astype(np.float64)
        row, column = np.argwhere(~((exact >= low) & (exact <= high)))[0]
        raise BadValueError(
            f"{name} holds {values[row, column]} in row {row};"
            f" {what} must be from {low:,} to {high:,}"
        )
