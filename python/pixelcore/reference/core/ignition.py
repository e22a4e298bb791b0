"""Lighting a fire: the twin of cpp/grid/ignite.cpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.grid.planes import TERRAIN
from pixelcore.core.materials.rules import Trait
from pixelcore.reference.core.body_cells import inert_cells
from pixelcore.reference.core.cells import SIDES, Cells, Spot, spots

_MAX_SEARCH = 1 << 16  # In cells.
# Surface cells this many steps beyond the nearest catch too, so that the fire takes hold.
_EXTRA_STEPS = 2


def ignite(cells: Cells, bodies: BodyCells, x: int, y: int, mask: NDArray[np.bool_]) -> None:
    """Lights the fuel in a mask whose corner is at (x, y).

    Only fuel that touches air burns, yet lighting the middle of a crate has to set it on fire. So
    if none of it can burn, a track is lit through the fuel to the nearest surface.
    """
    inert = inert_cells(cells, bodies)

    def is_fuel(x: int, y: int) -> bool:
        return bool(_traits(cells, x, y) & Trait.FUEL) and not inert[y, x]

    fuel = [spot for spot in spots(mask, x, y) if is_fuel(*spot)]
    for spot in fuel:
        _light(cells, spot)
    if any(_can_burn(cells, *spot) for spot in fuel):
        return
    queue = [(spot, 0) for spot in fuel[:_MAX_SEARCH]]
    came_from: dict[Spot, Spot | None] = {spot: None for spot, _ in queue}
    nearest = None
    for number, (spot, distance) in enumerate(queue):
        if number == _MAX_SEARCH or (nearest is not None and distance > nearest + _EXTRA_STEPS):
            return
        if _can_burn(cells, *spot):
            _light(cells, spot)
            if nearest is None:
                nearest, track = distance, came_from[spot]
                while track:
                    _light(cells, track)
                    track = came_from[track]
        for dx, dy in SIDES:
            beside = spot[0] + dx, spot[1] + dy
            if is_fuel(*beside) and beside not in came_from:
                came_from[beside] = spot
                queue.append((beside, distance + 1))


def _traits(cells: Cells, x: int, y: int) -> int:
    return int(cells.rule[cells.material[y, x]].traits) if cells.contains(x, y) else 0


def _can_burn(cells: Cells, x: int, y: int) -> bool:
    """Whether fuel here needs no air, or lies beside a loose cell that feeds fire."""
    return bool(_traits(cells, x, y) & Trait.BURNS_WITHOUT_AIR) or any(
        _traits(cells, x + dx, y + dy) & Trait.FEEDS_FIRE
        and cells.rank_at(x + dx, y + dy) < TERRAIN
        for dx, dy in SIDES
    )


def _light(cells: Cells, spot: Spot) -> None:
    cell = cells.get(*spot)
    cells.put(*spot, cell._replace(heat=max(cell.heat, cells.rule[cell.material].burn_heat)))
