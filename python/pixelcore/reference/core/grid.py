"""The twins of the edits in cpp/grid."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import BODY, SPEED, TERRAIN, Mark
from pixelcore.core.materials.rules import MAX_HEAT, MIN_HEAT, Trait
from pixelcore.reference.core.cells import SIDES, Cells, Spot, spot_array, spots
from pixelcore.reference.core.dice import Purpose

__all__ = ["Cells", "census", "ignite", "paint", "set_heat", "sprinkle"]

Mask = NDArray[np.bool_]
_MAX_SEARCH = 1 << 16
_EXTRA_STEPS = 2


def paint(
    cells: Cells, tick: int, x: int, y: int, mask: Mask, ids: NDArray[np.uint8]
) -> NDArray[np.int32]:
    shades = cells.dice(tick, Purpose.SHADE)
    cuts = []
    materials = np.broadcast_to(ids, mask.shape)[mask].tolist()
    for spot, material in zip(spots(mask, x, y), materials, strict=True):
        cell = cells.fresh(material, *spot, shades)
        if cells.rank_at(*spot) == TERRAIN and cell.rank != TERRAIN:
            cuts.append(spot)
        cells.put(*spot, cell)
    return cuts_beside_terrain(cells, cuts)


def cuts_beside_terrain(cells: Cells, cuts: list[Spot]) -> NDArray[np.int32]:
    def beside_terrain(x: int, y: int) -> bool:
        return TERRAIN in cells.rank[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]

    return spot_array([cut for cut in cuts if beside_terrain(*cut)])


def set_heat(cells: Cells, x: int, y: int, mask: Mask, heat: int) -> None:
    box = np.s_[y : y + mask.shape[0], x : x + mask.shape[1]]
    stored = heat - cells.column("heat_bias")[box][mask]
    cells.heat[box][mask] = stored.clip(MIN_HEAT, MAX_HEAT)
    cells.planes.mark(x, y, mask.shape[1], mask.shape[0], Mark.ALL)


def sprinkle(cells: Cells, tick: int, x: int, y: int, mask: Mask, material: int, count: int) -> int:
    order, shades = cells.dice(tick, Purpose.EMIT), cells.dice(tick, Purpose.SHADE)
    free = [spot for spot in spots(mask, x, y) if cells.rank_at(*spot) == cells.air_rank]
    chosen = sorted(free, key=lambda spot: order.bits(*spot))[:count]
    rows = -(-count // max(mask.shape[1], 1))
    speed = min(8 * rows + 3, SPEED) if rows > 1 else 0
    for spot in chosen:
        cell = cells.released(material, *spot, shades)
        cells.put(*spot, cell._replace(motion=cell.motion | speed))
    return len(chosen)


def census(cells: Cells) -> NDArray[np.int64]:
    return np.bincount(cells.material[cells.rank != BODY], minlength=len(cells.rule))


def ignite(cells: Cells, x: int, y: int, mask: Mask) -> None:
    fuel = [spot for spot in spots(mask, x, y) if _traits(cells, *spot) & Trait.FUEL]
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
            if _traits(cells, *beside) & Trait.FUEL and beside not in came_from:
                came_from[beside] = spot
                queue.append((beside, distance + 1))


def _traits(cells: Cells, x: int, y: int) -> int:
    return int(cells.rule[cells.material[y, x]].traits) if cells.contains(x, y) else 0


def _can_burn(cells: Cells, x: int, y: int) -> bool:
    return bool(_traits(cells, x, y) & Trait.BURNS_WITHOUT_AIR) or any(
        _traits(cells, x + dx, y + dy) & Trait.FEEDS_FIRE
        and cells.rank_at(x + dx, y + dy) < TERRAIN
        for dx, dy in SIDES
    )


def _light(cells: Cells, spot: Spot) -> None:
    cell = cells.get(*spot)
    cells.put(*spot, cell._replace(heat=max(cell.heat, cells.rule[cell.material].burn_heat)))
