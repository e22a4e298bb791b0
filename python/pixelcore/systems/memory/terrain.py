"""The memories of terrain.

Only reactions know of them. So each is stored with the material that it was given to, and is
dropped as soon as a pass or an edit leaves anything else in its cell.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.planes import TILE, Plane
from pixelcore.core.words import Words

# A word's top byte is the material, and its low byte the memory. Zero stands for a new cell's.
PLANE = Plane("memory", np.uint16)


class TerrainMemory(Words):
    def __init__(self, context: Context) -> None:
        super().__init__(context, PLANE, context.grid.kernels.recipes.forget)

    def read(self, x: NDArray[np.int32], y: NDArray[np.int32]) -> NDArray[np.uint16]:
        if self._tiles is None:
            return np.zeros(len(x), np.uint16)
        words: NDArray[np.uint16] = self._grid.writable(PLANE.name)[y, x]
        return words

    def write(self, x: NDArray[np.int32], y: NDArray[np.int32], words: NDArray[np.int32]) -> None:
        """For cells that a reaction has just changed, and so marked."""
        self._grid.writable(PLANE.name)[y, x] = words
        self._in_use()[y // TILE, x // TILE] = True
