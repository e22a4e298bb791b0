"""A picture of the window that is kept up to date by redrawing only what changed."""

import numpy as np

from pixelcore.core.grid.planes import TILE, tiles_under
from pixelcore.rendering.changes import Follower
from pixelcore.rendering.lighting import Box
from pixelcore.rendering.painter import Ambience, Painter

__all__ = ["Box", "Canvas"]


class Canvas:
    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        grid = painter.grid
        self.rgba = np.zeros((grid.height, grid.width, 4), np.uint8)
        self._stale = np.ones(grid.planes.tiles.shape, np.bool_)
        self._follower = Follower(grid, painter.versions)

    def update(self, visible: Box) -> list[Box]:
        """Brings the visible part up to date, and gives the parts that were redrawn."""
        props = self._painter.props(self._painter.grid.window)
        self._stale |= self._follower.stale_tiles(self._painter.grains.flying, props)
        wanted = np.zeros_like(self._stale)
        left, top, right, bottom = visible
        part = tiles_under(left, top, right - left, bottom - top)
        wanted[part] = self._stale[part]
        rows = np.flatnonzero(wanted.any(axis=1))
        if not len(rows):
            return []
        self._painter.draw(self.rgba, 0, 0, wanted, props, Ambience())
        self._stale[part] = False
        height, width = self._painter.grid.height, self._painter.grid.width
        firsts = wanted[rows].argmax(axis=1)
        ends = len(wanted[0]) - wanted[rows, ::-1].argmax(axis=1)
        return [
            (first * TILE, row * TILE, min(end * TILE, width), min((row + 1) * TILE, height))
            for row, first, end in zip(rows.tolist(), firsts.tolist(), ends.tolist(), strict=True)
        ]
