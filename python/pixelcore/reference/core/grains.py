"""Matter outside the grid: the twin of cpp/grid/grain.hpp."""

from typing import NamedTuple

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.reference.core.cells import Cell


class Grain(NamedTuple):
    """A row of `GRAIN`. The position is in subcells, and the velocity in subcells a tick."""

    x: int
    y: int
    vx: int
    vy: int
    heat: int
    material: int
    look: int


def grain_of(cell: Cell, x: int, y: int, vx: int = 0, vy: int = 0) -> Grain:
    """A cell's matter, at the centre of cell (x, y)."""
    x, y = x * SUBCELLS + SUBCELLS // 2, y * SUBCELLS + SUBCELLS // 2
    return Grain(x, y, vx, vy, heat=cell.heat, material=cell.material, look=cell.look)
