"""Generates chunks in the ticks before the window moves, so that the move itself is quick."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.moves import CHUNK, Corner, corners
from pixelcore.core.regions import Rect
from pixelcore.runtime.streaming.generators import ChunkSource
from pixelcore.runtime.streaming.window import following

_CHUNKS_PER_CALL = 5


class Lookahead:
    """Only for a source that is a pure function, since much of what it makes may go unused."""

    def __init__(self, source: ChunkSource) -> None:
        self._source = source
        self._ready: dict[Corner, NDArray[np.uint8]] = {}
        self._focus = 0.0, 0.0

    def __call__(self, corner: Corner) -> NDArray[np.uint8]:
        return self._ready.pop(corner) if corner in self._ready else self._source(corner)

    def prepare(self, window: Rect, x: float, y: float) -> None:
        """Makes a few of the chunks that the focus will need if it keeps its heading."""
        dx, dy, self._focus = x - self._focus[0], y - self._focus[1], (x, y)
        if not (pace := max(abs(dx), abs(dy))):
            return
        expected = following(window, x + dx / pace * CHUNK, y + dy / pace * CHUNK)
        wanted = corners(expected, apart_from=window)
        self._ready = {corner: self._ready[corner] for corner in wanted if corner in self._ready}
        for corner in [corner for corner in wanted if corner not in self._ready][:_CHUNKS_PER_CALL]:
            self._ready[corner] = self._source(corner)
