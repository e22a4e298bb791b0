"""Keeps an image's colour on each cell of terrain, for as long as that cell stays what it was.

No rule of the automaton knows of the colours. Each is stored with the material that it was laid on,
and is dropped as soon as a pass or an edit leaves anything else in its cell.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.grid.planes import TERRAIN, Plane
from pixelcore.core.grid.watch import tiles_under
from pixelcore.core.part import Part
from pixelcore.core.state import State

# Its four bytes are red, green, blue and the material. It is zero where a cell has no colour.
PLANE = Plane("artwork", np.uint32)


class Artwork(Part):
    """All its state is in the plane."""

    name = "artwork"

    def __init__(self, context: Context) -> None:
        self._grid, self._hooks = context.grid, context.hooks
        self._grid.add_plane(PLANE)
        # The tiles that may hold a colour. It is None until the world has had any.
        self._tiles: NDArray[np.bool_] | None = None
        # For each tile, its count of changes when it was last pruned.
        self._seen: NDArray[np.uint32]

    def lay(self, x: int, y: int, mask: NDArray[np.bool_], rgba: NDArray[np.uint8]) -> None:
        """Colours the terrain in a mask, which an edit has just placed."""
        grid, (height, width) = self._grid, mask.shape
        box = np.s_[y : y + height, x : x + width]
        solid = mask & (grid.planes.window("rank")[box] == TERRAIN)
        if solid.any():
            words = rgba.copy()
            words[..., 3] = grid.planes.window("material")[box]
            np.copyto(grid.writable(PLANE.name)[box], words.view(np.uint32)[..., 0], where=solid)
            self._in_use()[tiles_under(x, y, width, height)] = True

    def strip(self, x: int, y: int, mask: NDArray[np.bool_]) -> None:
        """For cells that an edit has just replaced, perhaps with the same material."""
        if self._tiles is not None:
            height, width = mask.shape
            self._grid.writable(PLANE.name)[y : y + height, x : x + width][mask] = 0

    def restore(self, state: State) -> None:
        self._take_stock()

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self._take_stock()

    def _take_stock(self) -> None:
        """The words adopt their cells' materials, since a file may have had other ids for them."""
        grid = self._grid
        if PLANE in grid.planes.in_use:
            tiles = self._in_use()
            tiles[:] = True
            grid.kernels.artwork.prune(grid.cells, grid.planes[PLANE.name], tiles, True)

    def _in_use(self) -> NDArray[np.bool_]:
        """Gives the tiles. It listens only from the first call, so other worlds pay nothing.

        That also puts it after the bodies among the listeners, so it sees what they break off.
        """
        if self._tiles is None:
            self._tiles = np.zeros(self._grid.planes.tiles.shape, np.bool_)
            self._seen = self._grid.changes.counts(...)
            self._hooks.cells_changed.add(self._prune)
            self._hooks.paint_colors.add(self._show)
            self._hooks.terrain_colors.add(self._show)
        return self._tiles

    def _prune(self, tick: int, cuts: NDArray[np.int32]) -> None:
        grid, tiles, counts = self._grid, self._in_use(), self._grid.changes.counts(...)
        changed, self._seen = tiles & (counts != self._seen), counts
        if changed.any():
            tiles ^= changed
            grid.kernels.artwork.prune(grid.cells, grid.planes[PLANE.name], changed, False)
            tiles |= changed

    def _show(self, layer: NDArray[np.uint8], x: int, y: int) -> None:
        grid = self._grid
        grid.kernels.artwork.show(grid.cells, grid.planes[PLANE.name], self._in_use(), x, y, layer)
