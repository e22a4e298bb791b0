"""New particles, which leave one point in a cone."""

import numpy as np

from pixelcore.core.checks import Point
from pixelcore.core.grid.grains import GRAIN, SUBCELLS, GrainArray
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.launching import sped_up
from pixelcore.core.grid.planes import SHADE

MOST_SPRAYED = 1_000_000


def sprayed(
    grid: Grid, dice: list[int], at: Point, material: int, count: int, aim: Point, spread: float
) -> GrainArray:
    """`dice` seeds their shades and directions. `at` counts from the window's corner."""
    grains = np.zeros(count, GRAIN)
    grains["x"], grains["y"] = (int(place * SUBCELLS) for place in at)
    grains["material"], grains["heat"] = material, grid.rules.materials["start_heat"][material]
    # NumPy promises these raw bits for good, and not what its distributions make of them.
    bits = np.random.PCG64([*dice, int(grains["x"][0]), int(grains["y"][0])]).random_raw(count)
    grains["look"] = bits & SHADE
    turns = ((bits >> 32) / 2**32 - 0.5) * spread
    cos, sin = np.cos(turns), np.sin(turns)
    velocities = np.column_stack((aim[0] * cos - aim[1] * sin, aim[0] * sin + aim[1] * cos))
    return sped_up(grains, velocities)
