"""Finds the tiles that no longer look as they did."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import NO_GRAINS, SUBCELLS, GrainArray
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE, Mark, tiles_under
from pixelcore.core.props import Prop

Tiles = NDArray[np.bool_]


class Versions:
    """Turns the one mark of undrawn tiles into numbers, which any count of readers can compare."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self._window = grid, grid.window
        self._versions: NDArray[np.uint32] = np.zeros((0, 0), np.uint32)

    def now(self) -> NDArray[np.uint32]:
        """The array is replaced when a tile changes, and never changed in place."""
        marks = self._grid.planes.tiles
        changed = marks & Mark.UNDRAWN != 0
        if self._grid.window != self._window:
            changed[:], self._window = True, self._grid.window
        if not self._versions.size:
            self._versions = np.ones(marks.shape, np.uint32)
        elif changed.any():
            self._versions = self._versions + changed
        marks &= np.uint16(Mark.ALL ^ Mark.UNDRAWN)
        return self._versions


class Follower:
    """A pixel depends only on its own tile and the eight around it. So a tile is stale once one of
    those nine has changed, or has a grain or a changed prop in it, now or when last asked.
    """

    def __init__(self, grid: Grid, versions: Versions) -> None:
        self._grid, self._versions = grid, versions
        self._seen: NDArray[np.uint32] | int = 0
        self._grains = NO_GRAINS
        # Holding a prop keeps its array alive, so that no other can take the same id.
        self._props: dict[tuple[int, int, int], Prop] = {}

    def stale_tiles(self, flying: GrainArray, props: list[Prop]) -> Tiles:
        """Those that have gone stale since the last call."""
        versions = self._versions.now()
        changed: Tiles = versions != self._seen
        self._seen = versions
        if flying is not self._grains:
            for grains in (self._grains, flying):
                changed[grains["y"] // (SUBCELLS * TILE), grains["x"] // (SUBCELLS * TILE)] = True
            self._grains = flying
        present = {(prop.x, prop.y, id(prop.rgba)): prop for prop in props}
        for key in present.keys() ^ self._props.keys():
            x, y, rgba = present.get(key) or self._props[key]
            height, width = rgba.shape[:2]
            changed[tiles_under(x - self._grid.left, y - self._grid.top, width, height)] = True
        self._props = present
        return with_neighbours(changed)


def with_neighbours(tiles: Tiles) -> Tiles:
    """Works in place."""
    for axis in (tiles, tiles.T):
        axis[1:] |= axis[:-1]
        axis[:-1] |= axis[1:]
    return tiles
