"""Gives particles their speed, for jets, sprays and the twin of `push`."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.grains import SUBCELLS, GrainArray
from pixelcore.core.units import TICKS_PER_SECOND

# Of a particle along each axis, in cells a second.
TOP_SPEED = 24 * TICKS_PER_SECOND


def sped_up(grains: GrainArray, velocity: Point | NDArray[np.floating]) -> GrainArray:
    """A copy, with a velocity in cells a second added: one for all, or a row for each."""
    faster, limit = grains.copy(), TOP_SPEED * SUBCELLS // TICKS_PER_SECOND
    gains = np.rint(np.asarray(velocity, np.float64) * SUBCELLS / TICKS_PER_SECOND)
    for axis, name in enumerate(("vx", "vy")):
        faster[name] = (grains[name] + gains[..., axis]).clip(-limit, limit)
    return faster
