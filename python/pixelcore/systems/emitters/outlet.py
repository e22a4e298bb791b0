"""The part of an emitter's region that is in the window, and how much room it has."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.blocks import overlap
from pixelcore.core.grid.grains import GRAIN, SUBCELLS, GrainArray
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import PLANES, TILE, Mark, tiles_under

_UNCOUNTED = -1
# So few tiles are counted as quickly as they are checked for changes.
_FEW_TILES = 8


class Outlet:
    """It is no part of the state, and is good until the window moves or is restored."""

    def __init__(self, grid: Grid, x: int, y: int, mask: NDArray[np.bool_]) -> None:
        self._grid = grid
        self._x, self._y, part = overlap(grid, x - grid.left, y - grid.top, mask.shape)
        self._mask = np.ascontiguousarray(mask[part])
        height, width = self._mask.shape
        self._tiles = tiles_under(self._x, self._y, width, height)
        self._changes = grid.changes.counts(self._tiles)
        # The free cells in each tile, as the kernel last counted them.
        self._room = np.full(self._changes.shape, _UNCOUNTED, np.int16)

    def sprinkle(self, tick: int, material: int, count: int) -> None:
        grid, mask, room = self._grid, self._mask, self._room
        if not mask.size:
            return
        if room.size <= _FEW_TILES:
            room.fill(_UNCOUNTED)
        else:
            before, self._changes = self._changes, grid.changes.counts(self._tiles)
            room[before != self._changes] = _UNCOUNTED
        count = min(count, mask.size)
        grid.kernels.emitters.sprinkle(
            grid.cells, tick, self._x, self._y, mask, room, material, count
        )

    def spray(self, tick: int, material: int, count: int) -> GrainArray:
        """As `sprinkle`, but gives the new matter as particles, at rest."""
        height, width = self._mask.shape
        part = np.s_[self._y : self._y + height, self._x : self._x + width]
        ids = self._grid.planes.window("material")[part]
        before = ids.copy()
        self.sprinkle(tick, material, count)
        return _as_particles(self._grid, self._x, self._y, ids != before)


def _as_particles(grid: Grid, x: int, y: int, mask: NDArray[np.bool_]) -> GrainArray:
    """Leaves air in the cells of a mask, and gives what they held, at rest. All must be loose."""
    rows, columns = np.nonzero(mask)
    at = rows, columns = rows + y, columns + x
    grains = np.zeros(len(rows), GRAIN)
    grains["x"], grains["y"] = (place * SUBCELLS + SUBCELLS // 2 for place in (columns, rows))
    for name in ("material", "look", "heat"):
        grains[name] = grid.planes.window(name)[at]
    # Charge stays behind, since that is how a circuit finds that it has lost a cell.
    for plane in PLANES:
        grid.planes.window(plane.name)[at] = grid.of_air(plane)
    grid.planes.tiles[rows // TILE, columns // TILE] |= Mark.CHANGED
    return grains
