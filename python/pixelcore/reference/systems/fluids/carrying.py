"""Oil, warm water, bubbles and silt inside a pool: the twin of cpp/fluids/carrying.cpp."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from pixelcore.core.grid.field import PACE
from pixelcore.core.grid.planes import FLUID, TERRAIN
from pixelcore.reference.core.cells import Cell, Spot, spots
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.systems.fluids.patch import DRY, WALL, WET, Patch

_LIKE_HEAT = 24  # Temperatures this close, in eighths of a degree, count as the same.
_SAMPLE_COLUMNS, _SAMPLE_ROWS = 8, 4  # The lattice of cells from which a carrier is judged.
_DITHERS, _DITHER_STRIDE = 256, 159  # Their ratio is golden, which spreads fractions evenly.
_LONGEST_RIDE = 128
_LOPSIDED = 3  # A gap this many times shorter than a line of riders is a drop inside them.


class Carrier(NamedTuple):
    """A pool's commonest liquid, at its median temperature."""

    material: int
    heat: int

    def is_like(self, cell: Cell) -> bool:
        return cell.material == self.material and abs(cell.heat - self.heat) <= _LIKE_HEAT


def find_carriers(patch: Patch) -> dict[int, Carrier]:
    """By pool. One that the lattice misses has none."""
    cells, samples = patch.cells, defaultdict[int, list[Cell]](list)
    lattice = np.zeros(cells.material.shape, np.bool_)
    lattice[::_SAMPLE_ROWS, ::_SAMPLE_COLUMNS] = True
    for x, y in spots(lattice & patch.deep_cells() & patch.runny[cells.material]):
        samples[patch.pool_of(x, y)].append(cells.get(x, y))
    carriers = {}
    for pool, found in samples.items():
        commonest = int(np.bincount([cell.material for cell in found]).argmax())
        heats = sorted(cell.heat for cell in found if cell.material == commonest)
        carriers[pool] = Carrier(commonest, heats[len(heats) // 2])
    return carriers


def carry_unlike(patch: Patch, carriers: dict[int, Carrier], tick: int) -> None:
    """The axes take turns. The foremost rider goes first, to clear the way."""
    cells, pools = patch.cells, patch.pools[patch.inside]
    unlike = np.zeros(pools.shape, np.bool_)
    for pool, (material, heat) in carriers.items():
        differs = (cells.material != material) | (abs(cells.heat.astype(int) - heat) > _LIKE_HEAT)
        unlike |= (pools == pool) & differs
    dither = tick // 2 * _DITHER_STRIDE % _DITHERS * PACE // _DITHERS
    for side in (1, -1):
        way = (0, side) if tick % 2 else (side, 0)
        for rider in spots(unlike)[::-side]:
            _carry(patch, rider, carriers[patch.pool_of(*rider)], way, dither)


def _carry(patch: Patch, rider: Spot, carrier: Carrier, way: Spot, dither: int) -> None:
    """If a rider heads a line of them, moves that line as far as the flow goes in two ticks."""

    def cell(steps: int) -> Spot:
        return rider[0] + steps * way[0], rider[1] + steps * way[1]

    def carries(steps: int) -> bool:
        return patch.kind(*cell(steps)) == WET and carrier.is_like(patch.cells.get(*cell(steps)))

    def rides(steps: int) -> bool:
        return patch.kind(*cell(steps)) == WET and not carries(steps)

    if not (carries(1) and rides(0)):
        return
    length = room = 1
    while length < _LONGEST_RIDE and rides(-length):
        length += 1
    # A layer rises and sinks with the surface, and only drifts away from a wall.
    if not (carries(-length) or (way[0] and patch.kind(*cell(-length)) == WALL)):
        return
    vx, vy = patch.velocity_at(*cell(-(length // 2)))
    reach = (2 * (vx * way[0] + vy * way[1]) + dither) // PACE
    while room < max(reach, length) and carries(room + 1):
        room += 1
    if reach >= 1 and not (room < length // _LOPSIDED and rides(room + 1)):
        for back in range(length):
            patch.cells.swap(cell(-back), cell(min(reach, room) - back))


def sink_through(patch: Patch, tick: int, skin: list[Spot]) -> list[Spot]:
    """Lets things sink and rise through the skin, raises bubbles, and gives where those now are."""
    cells = patch.cells
    dice = cells.dice(tick, Purpose.SINK)

    def sinks(x: int, y: int) -> bool:
        upper, lower = cells.get(x, y), cells.get(x, y + 1)
        chance = min(cells.rule[cell.material].flow for cell in (upper, lower))
        # A gas's own `flow` is cut down for the wind's sake, and says nothing of a bubble.
        if lower.rank <= cells.top_gas_rank:
            chance = cells.rule[upper.material].flow // 2
        able = lower.rank < upper.rank < TERRAIN and (upper.motion | lower.motion) >= FLUID
        if goes := able and dice.byte(x, y) < chance:
            cells.swap((x, y), (x, y + 1))
        return bool(goes)

    for x, y in skin:
        if not (patch.kind(x, y + 1) == WET and sinks(x, y)) and patch.kind(x, y - 1) != DRY:
            sinks(x, y - 1)
    wet = patch.deep_cells() & (patch.kinds[patch.inside] == WET)
    return [
        (x, y - (patch.kind(x, y - 1) != DRY and sinks(x, y - 1)))
        for x, y in spots(wet & (cells.rank <= cells.top_gas_rank))
    ]
