"""An optional plane that keeps something for cells of terrain, such as a colour or a memory.

A cell's *word* holds that value, and in its top byte the material that it was given to. The word is
stale, and is dropped, once the cell is anything but terrain of that material. Zero stands for none.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.planes import Plane

# A kernel that drops the stale words of some tiles, or else has them adopt their cells' materials.
Prune = Callable[[Any, NDArray[Any], NDArray[np.bool_], bool], None]


class Words:
    def __init__(self, context: Context, plane: Plane, prune: Prune) -> None:
        self._grid, self._hooks = context.grid, context.hooks
        self._plane, self._prune = plane, prune
        self._grid.add_plane(plane)
        # The tiles that may hold a word. It is None until the world has had any.
        self._tiles: NDArray[np.bool_] | None = None
        # For each tile, its count of changes when its stale words were last dropped.
        self._seen: NDArray[np.uint32]

    def strip(self, x: int, y: int, mask: NDArray[np.bool_]) -> None:
        """For cells that an edit has just replaced, perhaps with the same material."""
        if self._tiles is not None:
            height, width = mask.shape
            self._grid.writable(self._plane.name)[y : y + height, x : x + width][mask] = 0

    def take_stock(self) -> None:
        """The words adopt their cells' materials, since a file may have had other ids for them."""
        grid = self._grid
        if self._plane in grid.planes.in_use:
            tiles = self._in_use()
            tiles[:] = True
            self._prune(grid.cells, grid.planes[self._plane.name], tiles, True)

    def _in_use(self) -> NDArray[np.bool_]:
        """The tiles that may hold a word. Hooks are added only now, so other worlds pay nothing."""
        if self._tiles is None:
            self._tiles = np.zeros(self._grid.planes.tiles.shape, np.bool_)
            self._seen = self._grid.changes.counts(...)
            self._listen()
        return self._tiles

    def _listen(self) -> None:
        """This comes after the bodies among the listeners, so they can take words along."""
        self._hooks.cells_changed.add(self._drop_stale)

    def _drop_stale(self, tick: int, cuts: NDArray[np.int32]) -> None:
        grid, tiles, counts = self._grid, self._in_use(), self._grid.changes.counts(...)
        changed, self._seen = tiles & (counts != self._seen), counts
        if changed.any():
            tiles ^= changed
            self._prune(grid.cells, grid.planes[self._plane.name], changed, False)
            tiles |= changed
