"""The tiles that have changed since one reader last asked."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid


class Changes:
    """It is no state: it only says where to look."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self._seen = grid, grid.changes.tally.copy()

    def forget(self) -> None:
        """Makes all tiles count as changed."""
        self._seen = self._grid.changes.tally - np.uint32(1)

    def take(self) -> NDArray[np.int32]:
        """Their columns and rows, in reading order."""
        grid = self._grid
        return np.asarray(grid.kernels.air.find_changes(grid.cells, grid.changes.tally, self._seen))
