"""How a blast throws characters."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import BODY, TERRAIN
from pixelcore.core.hooks import Blast
from pixelcore.systems.bodies.blasts import BLAST_REACH
from pixelcore.systems.characters.state import Records

# In cells a second, at the centre, for a character as dense as water.
_LEAST_SPEED, _SPEED_PER_RADIUS, _MOST_SPEED = 120.0, 10.0, 600.0
_MOST_LIGHTNESS = 2.0
# The ground turns this share of a sideways throw upward.
_LOFT = 0.6
# The heights in its box, as shares, that a blast must see.
_TARGETS = 0.1, 0.5, 0.9


def throws(
    grid: Grid, rows: Records, ids: NDArray[np.int64], boxes: NDArray[np.float64], blast: Blast
) -> Iterator[tuple[int, Point, float]]:
    """Each character that it reaches, the velocity that it gains, and the size of that."""
    x, y, radius = blast
    boxes = boxes - np.tile((grid.left, grid.top), 2)
    gaps = np.maximum(np.maximum(boxes[:, :2] - (x, y), (x, y) - boxes[:, 2:]), 0)
    strengths = 1 - np.sqrt((gaps * gaps).sum(axis=1)) / (BLAST_REACH * radius)
    peak = min(_LEAST_SPEED + _SPEED_PER_RADIUS * radius, _MOST_SPEED)
    for n in np.flatnonzero(strengths > 0).tolist():
        left, top, right, bottom = boxes[n].tolist()
        middle, row = (left + right) / 2, rows[rows["id"].searchsorted(ids[n])]
        seen = sum(_sees(grid, blast, (middle, top + (bottom - top) * at)) for at in _TARGETS)
        if not seen:
            continue
        lightness = min(float(row["size"].prod() / row["mass"]), _MOST_LIGHTNESS)
        speed = peak * float(strengths[n]) * lightness * seen / len(_TARGETS)
        across, down = middle - x, (top + bottom) / 2 - y
        if row["on_ground"]:
            down -= _LOFT * abs(across)
        if not (length := math.sqrt(across * across + down * down)):
            down, length = -1.0, 1.0
        yield int(ids[n]), (across / length * speed, down / length * speed), speed


def _sees(grid: Grid, blast: Blast, end: Point) -> bool:
    """Whether no terrain or body lies between. The cell of the blast itself may be one."""
    start, radius = blast[:2], blast[2]
    steps = int(max(abs(end[0] - start[0]), abs(end[1] - start[1]))) + 1
    steps = min(steps, 2 * max(grid.width, grid.height))
    shares = np.arange(steps + 1) / steps
    columns, rows = (
        np.floor(first + (last - first) * shares).clip(0, size - 1).astype(np.intp)
        for first, last, size in zip(start, end, (grid.width, grid.height), strict=True)
    )
    # Each row is read at the column before too, so that a diagonal wall casts a shadow.
    columns, rows = columns.repeat(2)[:-1], rows.repeat(2)[1:]
    beyond = (columns != math.floor(start[0])) | (rows != math.floor(start[1]))
    ranks = grid.planes.window("rank")[rows, columns]
    # A body that the blast goes off in is the bomb, and its casing may outlast the blast.
    within = np.maximum(abs(columns - columns[0]), abs(rows - rows[0])) <= radius
    casing = np.logical_and.accumulate((ranks == BODY) & within)
    return not (ranks[beyond & ~casing] >= TERRAIN).any()
