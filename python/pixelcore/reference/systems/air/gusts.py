"""What users and blasts do to the wind: the twin of cpp/air/gusts.cpp."""

import math

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.air import MOST_PRESSURE, TOP_SPEED, Area, Layer, cells_of
from pixelcore.core.grid.field import BLOCK, BLOCKS, Records
from pixelcore.core.grid.planes import TERRAIN
from pixelcore.core.materials.airborne import WIND_PACE
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.air.survey import find_pieces
from pixelcore.reference.systems.air.wind import wake
from pixelcore.reference.systems.fluids.push import Mask, per_block
from pixelcore.reference.systems.geometry import components

_BLAST_SWELL = 5 * WIND_PACE // 4
_SWELLING_SHARE = 0.75  # Of a blast's radius.


def push(
    cells: Cells,
    traits: Records,
    layers: NDArray[np.float32],
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    x: int,
    y: int,
    mask: Mask,
    by: Point,
) -> bool:
    """An open face gains in step with the share of its two blocks that the mask covers."""
    area = Area(x, y, mask.shape[1], mask.shape[0], margin=1)
    reached = cells_of(find_pieces(cells, traits, area.column, area.row, area.columns, area.rows))
    pushed = np.zeros_like(reached)
    pushed[area.cells] = mask
    shares = per_block(pushed & reached) / per_block(reached).clip(1)
    for layer, speed in zip((Layer.U, Layer.V), by, strict=True):
        # The code below is for faces between rows, so those between columns are transposed.
        room, covered, faces = (
            array if layer == Layer.V else array.T
            for array in (reached, shares, layers[layer][area.blocks()])
        )
        lanes = room[BLOCK::BLOCK] & room[BLOCK - 1 : -1 : BLOCK]
        is_open = lanes.reshape(len(lanes), room.shape[1] // BLOCK, BLOCK).any(axis=2)
        gains = (covered[1:] + covered[:-1]) * is_open * (speed * WIND_PACE / TICKS_PER_SECOND / 2)
        faces[1:] = (faces[1:] + np.rint(gains)).clip(-TOP_SPEED, TOP_SPEED)
    return _wake(timers, area, shares > 0)


def swell(
    cells: Cells,
    layers: NDArray[np.float32],
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    x: float,
    y: float,
    radius: float,
) -> bool:
    """The room that a blast has broken open swells with gas for some ticks."""
    x, y, reach = math.floor(x), math.floor(y), max(radius * _SWELLING_SHARE, BLOCK)
    if not cells.contains(x, y):
        return False
    left, top = max(x - int(reach), 0), max(y - int(reach), 0)
    ranks = cells.rank[top : y + int(reach) + 1, left : x + int(reach) + 1]
    rows, columns = np.ogrid[: ranks.shape[0], : ranks.shape[1]]
    room = (ranks < TERRAIN) & ((columns + left - x) ** 2 + (rows + top - y) ** 2 <= reach**2)
    labels = components(room.view(np.uint8))[0]
    area = Area(left, top, *ranks.shape[::-1])
    joined = np.zeros((area.rows * BLOCK, area.columns * BLOCK), np.bool_)
    joined[area.cells] = room & (labels == labels[y - top, x - left])
    # With more than half of a block's cells, the room is its largest piece.
    swelling = 2 * per_block(joined) > BLOCK * BLOCK
    gas = layers[Layer.SWELL][area.blocks()]
    gas[:] = np.minimum(gas + swelling * _BLAST_SWELL, MOST_PRESSURE)
    return _wake(timers, area, swelling)


def _wake(timers: NDArray[np.uint8], area: Area, blocks: Mask) -> bool:
    """Makes the tiles of some blocks lively, and says whether there were any."""
    rows, columns = np.nonzero(blocks)
    lively = np.zeros(timers.shape, np.bool_)
    lively[(rows + area.row) // BLOCKS, (columns + area.column) // BLOCKS] = True
    wake(timers, lively)
    return bool(lively.any())
