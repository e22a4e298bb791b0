"""From cells to blocks: the twin of cpp/air/survey.cpp."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import BLOCK, Records
from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN, TILE
from pixelcore.reference.core.cells import SINKING_SPEED, Cells, spot_array, spots
from pixelcore.reference.systems.geometry import components

_CELL_BITS = 1 << np.arange(BLOCK * BLOCK).reshape(BLOCK, BLOCK)


def find_changes(
    cells: Cells, counts: NDArray[np.uint32], seen: NDArray[np.uint32]
) -> NDArray[np.int32]:
    """The twins never sleep, so every tile counts as changed."""
    return spot_array(spots(np.ones(counts.shape, np.bool_)))


def find_pieces(
    cells: Cells, traits: Records, column: int, row: int, columns: int, rows: int
) -> NDArray[np.uint16]:
    """For each of some blocks, a bit for each cell that the wind reaches."""
    padded = np.pad(pieces_of(cells, traits), ((0, rows), (0, columns)))
    return padded[row : row + rows, column : column + columns]


def by_block(cells: NDArray[Any]) -> NDArray[Any]:
    """`[row, column]` of blocks and then of their cells, filled out to whole tiles with zeros."""
    padded = np.pad(cells, [(0, -side % TILE) for side in cells.shape])
    return padded.reshape(len(padded) // BLOCK, BLOCK, -1, BLOCK).swapaxes(1, 2)


def fans(cells: Cells, traits: Records) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = (traits["blows_x"] | traits["blows_y"] != 0)[cells.material]
    return found


def open_cells(cells: Cells, traits: Records) -> NDArray[np.uint16]:
    """For each block, a bit for each cell of gas, of falling powder or of a fan."""
    falls = (cells.motion & (FLUID | RESTING) == 0) & (cells.motion & SPEED > SINKING_SPEED)
    passes = (cells.rank <= cells.top_gas_rank) | falls & (cells.rank < TERRAIN)
    return _bits(passes | fans(cells, traits))


def pieces_of(cells: Cells, traits: Records) -> NDArray[np.uint16]:
    """Only walls decide which side a block is on, or a wave could move its pressure across."""
    side = _largest_pieces(_bits((cells.rank < TERRAIN) | fans(cells, traits)))
    return _largest_pieces(open_cells(cells, traits) & side)


def _bits(cells: NDArray[np.bool_]) -> NDArray[np.uint16]:
    bits: NDArray[np.uint16] = (by_block(cells) * _CELL_BITS).sum(axis=(2, 3), dtype=np.uint16)
    return bits


def _largest_pieces(blocks: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """A wall may cut a block in pieces. The wind has the largest, or the first of equal ones."""
    kinds, places = np.unique(blocks.ravel(), return_inverse=True)
    pieces = np.array([_largest_piece(bits) for bits in kinds.tolist()], np.uint16)
    return pieces[places].reshape(blocks.shape)


@cache
def _largest_piece(bits: int) -> int:
    is_open = bits & _CELL_BITS != 0
    labels = components(is_open.view(np.uint8))[0]
    pieces = [labels == label for label in labels[is_open]]
    return int(_CELL_BITS[max(pieces, key=np.count_nonzero)].sum()) if pieces else 0


def lifts(cells: Cells, traits: Records) -> NDArray[np.int32]:
    """Of each cell. A lasting gas has any only while it has air to move into, within its tile."""
    way, row = cells.column("slope"), np.arange(cells.height)[:, None] % TILE
    free = way == 0
    for side, last_row in ((-1, 0), (1, TILE - 1)):
        ahead = cells.shifted("rank", 0, side)
        free |= (way == side) & (ahead == cells.air_rank) & (row != last_row)
    result: NDArray[np.int32] = traits["lift"][cells.material] * free
    return result
