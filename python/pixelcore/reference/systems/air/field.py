"""Reads the wind: the twin of `Wind` in cpp/air/state.hpp, and of the helpers in kernels.hpp."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid import field as liquids
from pixelcore.core.grid.air import Layer
from pixelcore.core.grid.field import BLOCK
from pixelcore.core.materials.airborne import WIND_PACE
from pixelcore.reference.core.cells import Spot, toward_zero
from pixelcore.reference.systems.fluids.movers import Mover, Velocity


class Wind(NamedTuple):
    """The planes of blocks have a border of one."""

    layers: NDArray[np.float32]
    pieces: NDArray[np.uint16]
    timers: NDArray[np.uint8]

    def reaches(self, x: int, y: int) -> bool:
        piece = self.pieces.item(y // BLOCK + 1, x // BLOCK + 1)
        return bool(piece >> y % BLOCK * BLOCK + x % BLOCK & 1)

    def at(self, x: int, y: int) -> Velocity:
        """Each component runs evenly from one face of the block to the other."""
        if not self.reaches(x, y):
            return 0, 0
        row, column = y // BLOCK + 1, x // BLOCK + 1
        left, right = self.layers[Layer.U, row, column : column + 2].tolist()
        top, bottom = self.layers[Layer.V, row : row + 2, column].tolist()
        return _between(left, right, x % BLOCK), _between(top, bottom, y % BLOCK)


def _between(first: float, second: float, cell: int) -> int:
    halves, onward = 2 * BLOCK, 2 * cell + 1
    return toward_zero(int(first) * (halves - onward) + int(second) * onward, halves)


def shortfall(wind: int, own: int) -> int:
    """The part of `wind - own` between zero and `wind`: still air slows nothing down."""
    return min(max(wind - own, min(wind, 0)), max(wind, 0))


def velocity_of(mover: Mover, at: Spot) -> Velocity:
    """Of a cell of a body, in the wind's units."""
    vx, vy = mover.velocity_at(*at)
    finer = liquids.PACE // WIND_PACE
    return toward_zero(vx, finer), toward_zero(vy, finer)


def staircase(dx: int, dy: int, length: int) -> list[Spot]:
    """Steps across or down, never both, that keep close to a direction."""
    steps, across, down = [], 0, 0
    for _ in range(length):
        if (2 * across + 1) * abs(dy) < (2 * down + 1) * abs(dx):
            across += 1
            steps.append((-1 if dx < 0 else 1, 0))
        else:
            down += 1
            steps.append((0, -1 if dy < 0 else 1))
    return steps
