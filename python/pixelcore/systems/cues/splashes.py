"""Finds what is entering liquid."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box
from pixelcore.core.grid.grains import SUBCELLS, GrainArray
from pixelcore.core.grid.grid import Grid
from pixelcore.core.materials.rules import GAS, LIQUID, POWDER, SOLID
from pixelcore.core.units import GRAVITY, TICKS_PER_SECOND, TIME_STEP
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.cues.merging import Cues, cues_at

# In cells a second. A floater that bobs is slower.
LEAST_SPEED = 30.0
_MARGIN = 2  # The cells round a box in which liquid is looked for.
_NO_PIXELS, _NO_BOXES = np.zeros(0, np.int64), np.zeros(0)


def splash_beside(grid: Grid, box: Box, speed: float, **who: int) -> Cues:
    """At the liquid that is nearest to the middle of a box, if there is any."""
    left, top = (max(int(edge) - _MARGIN, 0) for edge in box[:2])
    right, bottom = (max(int(edge) + _MARGIN, 0) for edge in box[2:])
    ids = grid.planes.window("material")[top:bottom, left:right]
    rows, columns = np.nonzero(_states(grid, ids) == LIQUID)
    points = np.column_stack((columns + left + 0.5, rows + top + 0.5))
    offsets = points - ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
    nearest = (offsets * offsets).sum(axis=1).argsort(kind="stable")[:1]
    return cues_at(grid, points[nearest], ids[rows, columns][nearest], speed=speed, **who)


def splashes_of_particles(grid: Grid, bodies: Bodies, flying: GrainArray) -> Cues:
    """For those that this tick's flight will end in a pool."""
    starts = np.column_stack((flying["x"], flying["y"])) / SUBCELLS
    steps = np.column_stack((flying["vx"], flying["vy"])) / SUBCELLS
    steps[:, 1] += GRAVITY * TIME_STEP * TIME_STEP
    speeds = np.hypot(*steps.T) * TICKS_PER_SECOND
    states = 1 << SOLID | 1 << POWDER | 1 << LIQUID
    points, normals, materials, _, _ = grid.kernels.queries.cast_all(
        grid.cells, bodies.arrays, states, _NO_PIXELS, _NO_BOXES, starts, starts + steps
    )
    (wet,) = np.nonzero((materials >= 0) & (_states(grid, materials) == LIQUID))
    # A drop that is still falling has gas under it, and is no pool.
    x, y = (points[wet] - normals[wet] / 2).astype(np.intp).T
    under = grid.planes.window("material")[
        (y + 1).clip(0, grid.height - 1), x.clip(0, grid.width - 1)
    ]
    wet = wet[(_states(grid, under) != GAS) & (speeds[wet] >= LEAST_SPEED)]
    return cues_at(grid, points[wet], materials[wet], speed=speeds[wet])


def _states(grid: Grid, ids: NDArray[np.integer]) -> NDArray[np.int32]:
    states: NDArray[np.int32] = grid.rules.materials["state"][ids]
    return states
