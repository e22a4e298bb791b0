"""How fire follows a line of fuel one cell wide: the twin of cpp/automaton/thin_fuel.cpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.grid.planes import TERRAIN
from pixelcore.core.materials.rules import Trait
from pixelcore.reference.core.body_cells import inert_cells, pixel_at
from pixelcore.reference.core.cells import LEFT, RIGHT, SIDES, UP, Cells, Spot

CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
# An ember with more neighbours of its own fuel than this is part of a block, not of a line.
_MOST_IN_A_LINE = 3
# Of the four cells behind the sides of a corner. A thin wall has at most two there.
_LEAST_BACKING = 3


def is_walled(cells: Cells, a: Spot, b: Spot) -> bool:
    """Whether two cells touch only at a corner, where two solid cells touch too."""
    (ax, ay), (bx, by) = a, b
    return ax != bx and ay != by and min(cells.rank_at(bx, ay), cells.rank_at(ax, by)) >= TERRAIN


def is_buried_fuse(cells: Cells, fuel: int, a: Spot, b: Spot) -> bool:
    """Whether the solids at the corner between two cells are the sides of a buried fuse's channel.

    The fuel needs no air, the solids are part of thick ground and not of a thin wall, and one of
    the cells has a third wall, so that they are not the corners of two rooms.
    """

    def walls(*places: Spot) -> int:
        inside = [cells.get(*spot) for spot in places if cells.contains(*spot)]
        return sum(cell.rank >= TERRAIN and cell.material != fuel for cell in inside)

    (ax, ay), (bx, by) = a, b
    dx, dy = bx - ax, by - ay
    return bool(
        cells.rule[fuel].traits & Trait.BURNS_WITHOUT_AIR
        and walls((bx + dx, ay), (bx, ay - dy), (ax - dx, by), (ax, by + dy)) >= _LEAST_BACKING
        and walls((ax - dx, ay), (ax, ay - dy), (bx + dx, by), (bx, by + dy))
    )


def pass_fire_on(cells: Cells, bodies: BodyCells, embers: dict[Spot, int]) -> None:
    """Each cell that has burnt out lights what is left of its fuel around it, if that is little.

    Each cell of a line has only one other to catch from, so by chance alone a long line would go
    out. The other cell of a pixel that is shown twice is an ember too.
    """
    inert = inert_cells(cells, bodies)
    for ember, fuel in embers.items():
        if not cells.rule[fuel].flammability:
            continue
        _light_the_line(cells, inert, ember, fuel)
        if pixel := pixel_at(bodies, ember):
            for other in _around(cells, ember, fuel):
                if cells.contains(*other) and pixel_at(bodies, other) == pixel:
                    _light_the_line(cells, inert, other, fuel)


def _around(cells: Cells, at: Spot, material: int) -> list[Spot]:
    neighbours = [(at[0] + dx, at[1] + dy) for dx, dy in SIDES + CORNERS]
    return [spot for spot in neighbours if cells.get(*spot).material == material]


def _light_the_line(cells: Cells, inert: NDArray[np.bool_], ember: Spot, fuel: int) -> None:
    def quenches(x: int, y: int) -> bool:
        traits = cells.rule[cells.get(x, y).material].traits
        return bool(traits & Trait.QUENCHES) and not (cells.contains(x, y) and inert[y, x])

    line = _around(cells, ember, fuel)
    if len(line) > _MOST_IN_A_LINE:
        return
    for x, y in line:
        if not cells.contains(x, y) or inert[y, x]:
            continue
        wet = any(quenches(x + dx, y + dy) for dx, dy in (UP, LEFT, RIGHT))
        barred = is_walled(cells, ember, (x, y)) and not is_buried_fuse(cells, fuel, ember, (x, y))
        if not wet and not barred:
            cell = cells.get(x, y)
            cells.put(x, y, cell._replace(heat=max(cell.heat, cells.rule[fuel].burn_heat)))
