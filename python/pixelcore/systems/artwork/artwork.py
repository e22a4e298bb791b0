"""Keeps an image's colour on each cell of terrain, for as long as that cell stays what it was.

No rule of the automaton knows of the colours. Each is stored with the material that it was laid on,
and is dropped as soon as a pass or an edit leaves anything else in its cell.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.grid.planes import TERRAIN, Plane, tiles_under
from pixelcore.core.part import Part
from pixelcore.core.state import State
from pixelcore.core.words import Words

# Its four bytes are red, green, blue and the material. It is zero where a cell has no colour.
PLANE = Plane("artwork", np.uint32)


class Artwork(Words, Part):
    """All its state is in the plane."""

    name = "artwork"

    def __init__(self, context: Context) -> None:
        super().__init__(context, PLANE, context.grid.kernels.artwork.prune)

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

    def restore(self, state: State) -> None:
        self.take_stock()

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self.take_stock()

    def _listen(self) -> None:
        super()._listen()
        self._hooks.paint_colors.add(self._show)
        self._hooks.terrain_colors.add(self._show)

    def _show(self, layer: NDArray[np.uint8], x: int, y: int) -> None:
        grid = self._grid
        grid.kernels.artwork.show(grid.cells, grid.planes[PLANE.name], self._in_use(), x, y, layer)
