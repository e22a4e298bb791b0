"""The twin of cpp/artwork/kernels.cpp, whose header explains a cell's word."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TERRAIN, TILE, Mark
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.core.words import prune_words

_MATERIAL_SHIFT = 24


def prune(cells: Cells, plane: NDArray[np.uint32], tiles: NDArray[np.bool_], adopt: bool) -> None:
    """Takes the colour from each cell that is no longer the terrain that it was laid on."""
    prune_words(cells, plane, tiles, adopt, Mark.UNDRAWN | Mark.UNSAVED)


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
