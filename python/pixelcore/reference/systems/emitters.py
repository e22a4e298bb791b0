"""Puts an emitter's new matter into the free cells of its region: the twin of cpp/emitters."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import SPEED, TILE
from pixelcore.reference.core.cells import SPEED_PER_CELL, Cells, Spot, spots
from pixelcore.reference.core.dice import Purpose, mix

_EXTRA_SPEED = 3  # Makes up for what `fall` takes off a speed before it rounds to whole cells.


def sprinkle(
    cells: Cells,
    tick: int,
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    room: NDArray[np.int16],
    material: int,
    count: int,
) -> int:
    """Turns up to `count` air cells, picked at random, into the material. Gives how many.

    Each tile gets its share by how many free cells it has, and what is left over passes to the
    next. This counts them all afresh, and has no use for the counts that `room` keeps.
    """
    order, shades = cells.dice(tick, Purpose.EMIT), cells.dice(tick, Purpose.SHADE)
    by_tile: dict[Spot, list[Spot]] = defaultdict(list)
    for column, row in spots(mask, x, y):
        if cells.rank_at(column, row) == cells.air_rank:
            by_tile[row // TILE, column // TILE].append((column, row))
    total = sum(map(len, by_tile.values()))
    if not total:
        return 0
    rows = -(-count // mask.shape[1])
    # More than a row a tick has to leave faster than a cell starts to fall.
    speed = min(SPEED_PER_CELL * rows + _EXTRA_SPEED, SPEED) if rows > 1 else 0
    wanted, owed = min(count, total), mix(order.bits(x, y)) % total
    for _, free in sorted(by_tile.items()):
        share, owed = divmod(owed + wanted * len(free), total)
        for spot in sorted(free, key=lambda spot: order.bits(*spot))[:share]:
            cell = cells.released(material, *spot, shades)
            cells.put(*spot, cell._replace(motion=cell.motion | speed))
    return wanted
