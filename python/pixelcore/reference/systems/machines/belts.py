"""Conveyors carry what is stacked on them: the twin of cpp/machines/belts.cpp."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import BODY, FLUID, TERRAIN, TILE
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.reference.core.cells import Cells, Spot, spot_array, spots

_CELL_PER_TICK = 256 * TICKS_PER_SECOND  # A speed counts 256ths of a cell a second.
_TALLEST_LOAD = TILE
_RIDER_REACH = 2  # A body's cell this near above a belt may be resting on it.
_RIGHT, _LEFT = 1, -1


class Belts:
    def __init__(self, tiles: object, speeds: Sequence[int]) -> None:
        self._speeds = np.array(speeds, np.int64)

    def convey(self, cells: Cells, tick: int) -> NDArray[np.int32] | None:
        """Moves each load by its belt's steps of this tick. Gives the cells of bodies on belts."""
        is_surface = (cells.rank == TERRAIN) & (cells.shifted("rank", 0, -1) != TERRAIN)
        speeds = self._speeds[cells.material] * is_surface
        phase, pace = tick % _CELL_PER_TICK, abs(speeds)
        steps = (phase + 1) * pace // _CELL_PER_TICK - phase * pace // _CELL_PER_TICK
        for step in range(steps.max()):
            for way in (_RIGHT, _LEFT):
                for belt in _front_first(spots((speeds * way > 0) & (steps > step)), way):
                    _shift_stack(cells, belt, way)
        above = [(x, y - up) for x, y in spots(speeds != 0) for up in range(1, _RIDER_REACH + 1)]
        riders = [spot for spot in above if cells.rank_at(*spot) == BODY]
        return spot_array(riders) if riders else None


def _front_first(belts: list[Spot], way: int) -> list[Spot]:
    """Tile by tile, in the order in which each stack makes room for the one behind it."""
    return sorted(belts, key=lambda s: (-way * (s[0] // TILE), s[1] // TILE, -way * s[0], s[1]))


def _shift_stack(cells: Cells, belt: Spot, way: int) -> None:
    """From the bottom up, loose grains trade places with the fluid ahead, until one cannot."""
    x, floor = belt
    for y in range(floor - 1, floor - 1 - _TALLEST_LOAD, -1):
        grain, ahead = cells.get(x, y), cells.get(x + way, y)
        if grain.rank >= TERRAIN or grain.motion & FLUID or not ahead.motion & FLUID:
            return
        cells.swap((x, y), (x + way, y))
