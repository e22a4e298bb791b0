"""A picture of the window that is kept up to date by redrawing only what changed.

A pixel depends only on its own tile and the eight around it. So a tile is stale once one of those
nine has changed, or has a grain or a changed prop in it, now or when it was last drawn.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import NO_GRAINS, SUBCELLS
from pixelcore.core.grid.planes import TILE, Mark
from pixelcore.core.props import Prop
from pixelcore.rendering.painter import Painter

# Left, top, right and bottom, from the window's corner.
Box = tuple[int, int, int, int]


class Canvas:
    """It clears the marks that it reads, so only one canvas at a time can follow a world."""

    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        grid = painter.grid
        self.rgba = np.zeros((grid.height, grid.width, 4), np.uint8)
        self._stale = np.ones(grid.planes.tiles.shape, np.bool_)
        self._window = grid.window
        self._grains = NO_GRAINS
        # Holding a prop keeps its array alive, so that no other can take the same id.
        self._props: dict[tuple[int, int, int], Prop] = {}

    def update(self, visible: Box) -> list[Box]:
        """Brings the visible part up to date, and gives the parts that were redrawn."""
        props = self._painter.props(self._painter.grid.window)
        self._stale |= _with_neighbours(self._changed_tiles(props))
        wanted = np.zeros_like(self._stale)
        part = _tiles_of(visible)
        wanted[part] = self._stale[part]
        rows = np.flatnonzero(wanted.any(axis=1))
        if not len(rows):
            return []
        self._painter.draw(self.rgba, 0, 0, wanted, props)
        self._stale[part] = False
        height, width = self._painter.grid.height, self._painter.grid.width
        firsts = wanted[rows].argmax(axis=1)
        ends = len(wanted[0]) - wanted[rows, ::-1].argmax(axis=1)
        return [
            (first * TILE, row * TILE, min(end * TILE, width), min((row + 1) * TILE, height))
            for row, first, end in zip(rows.tolist(), firsts.tolist(), ends.tolist(), strict=True)
        ]

    def _changed_tiles(self, props: list[Prop]) -> NDArray[np.bool_]:
        grid, flying = self._painter.grid, self._painter.grains.flying
        changed: NDArray[np.bool_] = grid.planes.tiles & Mark.UNDRAWN != 0
        grid.planes.tiles[:] &= np.uint16(Mark.ALL ^ Mark.UNDRAWN)
        if grid.window != self._window:
            changed[:], self._window = True, grid.window
        if flying is not self._grains:
            for grains in (self._grains, flying):
                changed[grains["y"] // (SUBCELLS * TILE), grains["x"] // (SUBCELLS * TILE)] = True
            self._grains = flying
        present = {(prop.x, prop.y, id(prop.rgba)): prop for prop in props}
        for key in present.keys() ^ self._props.keys():
            x, y, rgba = present.get(key) or self._props[key]
            x, y = x - grid.left, y - grid.top
            changed[_tiles_of((x, y, x + rgba.shape[1], y + rgba.shape[0]))] = True
        self._props = present
        return changed


def _tiles_of(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(edge, 0) for edge in box)
    return np.s_[top // TILE : -(-bottom // TILE), left // TILE : -(-right // TILE)]


def _with_neighbours(tiles: NDArray[np.bool_]) -> NDArray[np.bool_]:
    for axis in (tiles, tiles.T):
        axis[1:] |= axis[:-1]
        axis[:-1] |= axis[1:]
    return tiles
