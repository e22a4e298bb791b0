"""Drops what a plane keeps for cells that have changed: the twin of cpp/grid/words.hpp."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TERRAIN, TILE
from pixelcore.reference.core.cells import Cells, spots
from pixelcore.reference.core.dice import BYTE_BITS


def prune_words(
    cells: Cells, plane: NDArray[Any], tiles: NDArray[np.bool_], adopt: bool, marks: int
) -> None:
    """In each flagged tile, zeroes the words whose cells are no longer terrain of their material.

    The flag stays only if a word does. With `adopt`, words first take their cells' materials.
    """
    value_bits = BYTE_BITS * (plane.itemsize - 1)
    for column, row in spots(tiles):
        part = np.s_[row * TILE : (row + 1) * TILE, column * TILE : (column + 1) * TILE]
        words = plane[cells.planes.inside][part]
        own = cells.material[part].astype(plane.dtype) << value_bits | words % (1 << value_bits)
        kept = own * ((cells.rank[part] == TERRAIN) & (words != 0 if adopt else words == own))
        if (kept != words).any():
            cells.planes.tiles[row, column] |= marks
        words[:], tiles[row, column] = kept, kept.any()
