"""How many cells of each material the window holds, at the cost of the tiles that changed."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

CountTiles = Callable[[NDArray[np.int64]], NDArray[np.uint16]]


class Tally:
    """It is no part of the state. It leaves out air, so a tile that never changed counts 0."""

    def __init__(self, tiles: int, materials: int) -> None:
        self._changes = np.zeros(tiles, np.uint32)
        self._by_tile = np.zeros((tiles, materials - 1), np.uint16)
        self._totals = np.zeros(materials, np.int64)

    def totals(self, changes: NDArray[np.uint32], count_tiles: CountTiles) -> NDArray[np.int64]:
        """`changes` has the change log's count for each tile."""
        before, self._changes = self._changes, changes
        if len(stale := np.flatnonzero(before != changes)):
            counts = count_tiles(stale)[:, 1:]
            self._totals[1:] -= self._by_tile[stale].sum(axis=0, dtype=np.int64)
            self._totals[1:] += counts.sum(axis=0, dtype=np.int64)
            self._by_tile[stale] = counts
        return self._totals
