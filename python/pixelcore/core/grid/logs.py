"""Tells any number of readers which tiles have changed since each last asked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import Mark, Planes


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


class WriteLog:
    """Shares the mark of any write, heat included, between saves and history."""

    _UNSAVED = Mark.UNSAVED | Mark.STILL_UNSAVED

    def __init__(self, planes: Planes) -> None:
        self._tiles = planes.tiles
        self._saved_since_taken = False

    def unsaved(self) -> NDArray[np.bool_]:
        return np.asarray(self._tiles & self._UNSAVED != 0)

    def note_save(self) -> None:
        self._tiles &= Mark.ALL ^ self._UNSAVED
        self._saved_since_taken = True

    def take(self) -> NDArray[np.bool_]:
        """The tiles that may have been written since the last call. It is history's alone."""
        written = self._tiles & Mark.UNSAVED != 0
        self._tiles[written] = self._tiles[written] ^ Mark.UNSAVED | Mark.STILL_UNSAVED
        written |= self._saved_since_taken
        self._saved_since_taken = False
        return np.asarray(written)
