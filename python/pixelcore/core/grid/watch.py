"""Tells any number of readers which tiles have changed since each last asked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TILE, Mark, Planes


def tiles_under(x: int, y: int, width: int, height: int) -> tuple[slice, slice]:
    """The index of the tiles under a box of cells. It may reach outside the window."""
    rows = slice(max(y, 0) // TILE, max(-(-(y + height) // TILE), 0))
    return rows, slice(max(x, 0) // TILE, max(-(-(x + width) // TILE), 0))


class ChangeLog:
    """All readers share one mark, so it is turned into a count of changes for each tile.

    It is no part of the state: a reader may use it only to skip work that would give nothing new.
    """

    def __init__(self, planes: Planes) -> None:
        self._tiles = planes.tiles
        self._counts: NDArray[np.uint32] | None = None

    @property
    def tally(self) -> NDArray[np.uint32]:
        """The counts themselves, for a kernel that brings them up to date as `counts` does."""
        if self._counts is None:
            self._counts = np.zeros(self._tiles.shape, np.uint32)
        return self._counts

    def counts(self, part: Any) -> NDArray[np.uint32]:
        """For some tiles, numbers that differ from any given before wherever a cell has changed."""
        marks, counts = self._tiles[part], self.tally[part]
        counts += marks & Mark.FOR_CHANGE_LOG != 0
        marks &= Mark.ALL ^ Mark.FOR_CHANGE_LOG
        copy: NDArray[np.uint32] = counts.copy()
        return copy
