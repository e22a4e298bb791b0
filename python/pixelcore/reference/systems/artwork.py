"""The twin of cpp/artwork/kernels.cpp, whose header explains a cell's word."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TERRAIN, TILE, Mark
from pixelcore.reference.core.cells import Cells

_MATERIAL_SHIFT = 24
_COLOUR = (1 << _MATERIAL_SHIFT) - 1


def prune(cells: Cells, plane: NDArray[np.uint32], tiles: NDArray[np.bool_], adopt: bool) -> None:
    """Takes the colour from each cell that is no longer the terrain that it was laid on."""
    words = kept = plane[cells.planes.inside]
    if adopt:
        adopted = words & _COLOUR | cells.material.astype(np.uint32) << _MATERIAL_SHIFT
        kept = np.where(words != 0, adopted, 0)
    kept = np.where(_belongs(cells, kept), kept, 0)
    for row, column in np.argwhere(tiles):
        tile = np.s_[row * TILE : (row + 1) * TILE, column * TILE : (column + 1) * TILE]
        if (words[tile] != kept[tile]).any():
            cells.planes.tiles[row, column] |= Mark.UNDRAWN | Mark.UNSAVED
        words[tile] = kept[tile]
        tiles[row, column] = kept[tile].any()


def show(
    cells: Cells,
    plane: NDArray[np.uint32],
    tiles: NDArray[np.bool_],
    x: int,
    y: int,
    image: NDArray[np.uint8],
) -> None:
    """Copies the colours that still belong to their cells, as opaque pixels."""
    words, part = plane[cells.planes.inside], np.s_[y : y + len(image), x : x + image.shape[1]]
    shown = _belongs(cells, words)[part] & tiles.repeat(TILE, axis=0).repeat(TILE, axis=1)[part]
    image[shown, :3] = words[part][shown][:, None] >> np.array([0, 8, 16]) & 0xFF
    image[shown, 3] = 255


def _belongs(cells: Cells, words: NDArray[np.uint32]) -> NDArray[np.bool_]:
    same = words >> _MATERIAL_SHIFT == cells.material
    belongs: NDArray[np.bool_] = same & (cells.rank == TERRAIN)
    return belongs
