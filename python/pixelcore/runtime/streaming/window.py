"""Where the window goes, and how its cells slide along with it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core import checks
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import CHUNK
from pixelcore.core.grid.planes import BORDER_COLUMNS, BORDER_ROWS, TILE, Mark
from pixelcore.core.regions import Rect
from pixelcore.errors import BadTypeError

MIN_SIDE = 2 * CHUNK
_SLACK = CHUNK * 3 // 4
# Readers that keep something for each tile find it in the wrong place after a move.
_STALE = Mark.CHANGED ^ Mark.AWAKE ^ Mark.UNSAVED ^ Mark.STILL_UNSAVED


def checked_size(window: Any) -> tuple[int, int]:
    """Rounded up to whole chunks."""
    try:
        width, height = window
    except (TypeError, ValueError):
        shown = checks.shown(window)
        raise BadTypeError(f"window must be a width and a height, not {shown}") from None
    width, height = checks.integer("window[0]", width, 1), checks.integer("window[1]", height, 1)
    return max(-(-width // CHUNK) * CHUNK, MIN_SIDE), max(-(-height // CHUNK) * CHUNK, MIN_SIDE)


def following(window: Rect, x: float, y: float) -> Rect:
    """The window for a focus. It has some slack, so that a focus that wavers does not move it."""
    left, top = _edge(window.x, window.width, x), _edge(window.y, window.height, y)
    return Rect(left, top, window.width, window.height)


def _edge(start: float, length: float, focus: float) -> int:
    offset = focus - start - length / 2
    if abs(offset) <= _SLACK:
        return int(start)
    lowest = -((start + checks.MAX_COORDINATE) // CHUNK)
    highest = (checks.MAX_COORDINATE - start - length) // CHUNK + 1
    return int(start + min(max(round(offset / CHUNK), lowest), highest) * CHUNK)


def slide(grid: Grid, to: Rect) -> None:
    """Moves the window. The chunks that come into it hold stale cells, and must be written."""
    dx, dy = int(to.x) - grid.left, int(to.y) - grid.top
    planes = grid.planes
    marks = np.full_like(planes.tiles, Mark.ALL)
    if abs(dx) < grid.width and abs(dy) < grid.height:
        for plane in planes.in_use:
            _slide_plane(planes[plane.name], dx, dy, plane.wall)
        rows, columns = (_overlap(d // TILE, n) for d, n in zip((dy, dx), marks.shape, strict=True))
        marks[rows[0], columns[0]] = planes.tiles[rows[1], columns[1]] | _STALE
        # A wall now stands where the trailing chunks were.
        if dx:
            marks[:, 0 if dx > 0 else -1] |= Mark.CHANGED
        if dy:
            marks[0 if dy > 0 else -1] |= Mark.CHANGED
    planes.tiles[:] = marks
    grid.place(int(to.x), int(to.y))


def _overlap(shift: int, length: int) -> tuple[slice, slice]:
    """Where the items that stay go to, and where they come from."""
    count = length - abs(shift)
    to, start = max(-shift, 0), max(shift, 0)
    return slice(to, to + count), slice(start, start + count)


def _slide_plane(plane: NDArray[Any], dx: int, dy: int, wall: int) -> None:
    # As one run of bytes this is a memmove, where NumPy would copy the plane twice.
    run = plane[BORDER_ROWS:-BORDER_ROWS].data.cast("B")
    to, start = _overlap((dy * plane.shape[1] + dx) * plane.itemsize, len(run))
    run[to] = run[start]
    plane[:, :BORDER_COLUMNS] = plane[:, -BORDER_COLUMNS:] = wall
