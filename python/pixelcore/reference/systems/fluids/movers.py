"""Bodies as moving walls: the twin of the helpers in cpp/fluids/kernels.hpp."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import SPIN_UNITS, TOP_SPEED
from pixelcore.reference.core.cells import SIDES, Cells, Spot, spots, toward_zero

Velocity = tuple[int, int]


def capped(speed: int) -> int:
    return min(max(speed, -TOP_SPEED), TOP_SPEED)


class Mover(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    first_pixel: int
    end_pixel: int
    x: int
    y: int
    vx: int
    vy: int
    spin: int

    def edges(self, cells: Cells, owners: NDArray[np.uint32]) -> Iterator[tuple[Spot, Spot]]:
        """Each cell beside the body, with the side of the body on which it lies."""
        owned = (owners >= self.first_pixel) & (owners < self.end_pixel)
        for x, y in spots(
            owned[self.top : self.bottom, self.left : self.right], self.left, self.top
        ):
            for dx, dy in SIDES:
                if cells.contains(x + dx, y + dy) and not owned[y + dy, x + dx]:
                    yield (x + dx, y + dy), (dx, dy)

    def velocity_at(self, x: int, y: int) -> Velocity:
        return (
            capped(self.vx - toward_zero(self.spin * (y - self.y), SPIN_UNITS)),
            capped(self.vy + toward_zero(self.spin * (x - self.x), SPIN_UNITS)),
        )
