"""The memories of terrain.

Only reactions know of them. So each is stored with the material that it was given to, and is
dropped as soon as a pass or an edit leaves anything else in its cell.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.planes import TILE, Plane

# A word has the material over the memory. It is zero where a cell has the memory of a new one.
PLANE = Plane("memory", np.uint16)


class TerrainMemory:
    def __init__(self, context: Context) -> None:
        self._grid, self._hooks = context.grid, context.hooks
        self._grid.add_plane(PLANE)
        # The tiles that may hold a word. It is None until the world has had any.
        self._tiles: NDArray[np.bool_] | None = None
        # For each tile, its count of changes when its stale words were last dropped.
        self._seen: NDArray[np.uint32]

    def read(self, x: NDArray[np.int32], y: NDArray[np.int32]) -> NDArray[np.uint16]:
        if self._tiles is None:
            return np.zeros(len(x), np.uint16)
        words: NDArray[np.uint16] = self._grid.writable(PLANE.name)[y, x]
        return words

    def write(self, x: NDArray[np.int32], y: NDArray[np.int32], words: NDArray[np.int32]) -> None:
        """For cells that a reaction has just changed, and so marked."""
        self._grid.writable(PLANE.name)[y, x] = words
        self._in_use()[y // TILE, x // TILE] = True

    def strip(self, x: int, y: int, mask: NDArray[np.bool_]) -> None:
        """For cells that an edit has just replaced, perhaps with the same material."""
        if self._tiles is not None:
            height, width = mask.shape
            self._grid.writable(PLANE.name)[y : y + height, x : x + width][mask] = 0

    def take_stock(self) -> None:
        """The words adopt their cells' materials, since a file may have had other ids for them."""
        grid = self._grid
        if PLANE in grid.planes.in_use:
            tiles = self._in_use()
            tiles[:] = True
            grid.kernels.recipes.forget(grid.cells, grid.planes[PLANE.name], tiles, True)

    def _in_use(self) -> NDArray[np.bool_]:
        """Gives the tiles. It listens only from the first call, so other worlds pay nothing.

        That also puts it after the bodies among the listeners, so they can take words along.
        """
        if self._tiles is None:
            self._tiles = np.zeros(self._grid.planes.tiles.shape, np.bool_)
            self._seen = self._grid.changes.counts(...)
            self._hooks.cells_changed.add(self._drop_stale)
        return self._tiles

    def _drop_stale(self, tick: int, cuts: NDArray[np.int32]) -> None:
        grid, tiles, counts = self._grid, self._in_use(), self._grid.changes.counts(...)
        changed, self._seen = tiles & (counts != self._seen), counts
        if changed.any():
            tiles ^= changed
            grid.kernels.recipes.forget(grid.cells, grid.planes[PLANE.name], changed, False)
            tiles |= changed
