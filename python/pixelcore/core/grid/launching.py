"""Turns cells into particles."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.grains import GRAIN, SUBCELLS, GrainArray
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE, Mark
from pixelcore.core.units import TICKS_PER_SECOND

# Of a particle along each axis, in cells a second.
TOP_SPEED = 24 * TICKS_PER_SECOND


def launch(grid: Grid, x: int, y: int, mask: NDArray[np.bool_]) -> GrainArray:
    """Leaves air in the cells of a mask, and gives what they held, at rest. All must be loose."""
    rows, columns = np.nonzero(mask)
    at = rows, columns = rows + y, columns + x
    grains = np.zeros(len(rows), GRAIN)
    grains["x"], grains["y"] = (place * SUBCELLS + SUBCELLS // 2 for place in (columns, rows))
    for name in ("material", "look", "heat"):
        grains[name] = grid.planes.window(name)[at]
    for plane in grid.planes.in_use:
        grid.planes.window(plane.name)[at] = grid.of_air(plane)
    grid.planes.tiles[rows // TILE, columns // TILE] |= Mark.CHANGED
    return grains


def sped_up(grains: GrainArray, velocity: Point | NDArray[np.floating]) -> GrainArray:
    """A copy, with a velocity in cells a second added: one for all, or a row for each."""
    faster, limit = grains.copy(), TOP_SPEED * SUBCELLS // TICKS_PER_SECOND
    gains = np.rint(np.asarray(velocity, np.float64) * SUBCELLS / TICKS_PER_SECOND)
    for axis, name in enumerate(("vx", "vy")):
        faster[name] = (grains[name] + gains[..., axis]).clip(-limit, limit)
    return faster
