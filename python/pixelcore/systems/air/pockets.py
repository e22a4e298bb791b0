"""The gas that is sealed in, and the liquid that it holds up or down."""

from contextlib import AbstractContextManager

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.air import MASKS, MOST_GAS, POCKET, RUN, pressure_of
from pixelcore.core.grid.field import Records
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE, Mark
from pixelcore.core.hooks import Blast
from pixelcore.core.materials.airborne import CELL_OF_GAS
from pixelcore.systems.air.changes import Changes

_BLAST_GAS = 3 * CELL_OF_GAS  # Times the radius squared, it about fills the blast's circle.
_NO_SPOTS: NDArray[np.int32] = np.zeros((0, 2), np.int32)


class Pockets:
    """`records` and `runs` are state. All else follows from them and the cells."""

    def __init__(self, grid: Grid, *, endless: bool) -> None:
        self._grid, self._endless = grid, endless
        self._changes = Changes(grid)
        self.load(np.zeros(0, POCKET), np.zeros(0, RUN))
        # A new world is all gas, and need not be read.
        self._changes = Changes(grid)
        gas = np.arange(self._masks.shape[2] * TILE) < grid.width
        self._masks[0] = np.packbits(gas, bitorder="little").view("<u4")

    def load(self, records: Records, runs: Records) -> None:
        tiles = self._grid.planes.tiles
        self.records, self.runs = records, runs
        self._masks = np.zeros((MASKS, self._grid.height, tiles.shape[1]), np.uint32)
        self._film = _NO_SPOTS
        # A change in a watched tile can move liquid in or out of a pocket.
        self._watched, self._unbalanced = np.zeros(tiles.shape, np.bool_), True
        self._changes.forget()

    def follow(self, *, edited: bool = False) -> bool:
        """Brings the pockets up to date with the cells, and says whether any cell had changed."""
        grid, changed = self._grid, self._changes.take()
        if not len(changed):
            return False
        traits, known = grid.materials._airborne, (self.records, self.runs)
        found = grid.kernels.air.find_pockets(
            grid.cells, traits, self._masks, changed, *known, edited, self._endless
        )
        if found:
            self.records, self.runs = found
            self._unbalanced = True
        elif len(self.records) and not self._unbalanced:
            self._unbalanced = bool(self._watched[changed[:, 1], changed[:, 0]].any())
        return True

    def blast(self, blast: Blast) -> None:
        """An explosion leaves gas behind in the pocket at its centre."""
        self.follow()
        runs = self.runs
        at = (runs["y"] == blast.y // 1) & (runs["left"] <= blast.x) & (blast.x < runs["right"])
        for pocket in runs["pocket"][at].tolist():
            self.records, self._unbalanced = self.records.copy(), True
            record, gain = self.records[pocket], round(_BLAST_GAS * blast.radius * blast.radius)
            record["air"] = min(int(record["air"]) + gain, int(record["volume"]) * MOST_GAS)

    def balance(self) -> bool:
        """Moves liquid in or out of pockets, and says whether any changed."""
        if not self._unbalanced:
            return False
        grid, before = self._grid, self.records
        balance, self.records = grid.kernels.air.balance, before.copy()
        film, watched, moved = balance(grid.cells, self._masks, self.records, self.runs, True)
        changed = self._unbalanced = moved or self.records.tobytes() != before.tobytes()
        if moved:
            self.follow()
            film, watched, _ = balance(grid.cells, self._masks, self.records, self.runs, False)
        self._watched[:] = False
        self._watched[watched[:, 1], watched[:, 0]] = True
        if not np.array_equal(film, self._film):
            columns, rows = (np.concatenate((film, self._film)) // TILE).T
            grid.planes.tiles[rows, columns] |= Mark.AWAKE
            self._film = film
        return changed

    @property
    def holds_liquid(self) -> bool:
        return bool(len(self._film))

    def holding(self) -> AbstractContextManager[None]:
        """Shows the rules of liquids a wall in place of the gas that a pool must not push aside."""
        return self._grid.planes.walled(self._film)

    def paint_pressures(self, x: int, y: int, cells: NDArray[np.float32]) -> None:
        """Adds each pocket's pressure to its cells, in a part of the window."""
        pressures = pressure_of(self.records, self.records["volume"])
        first, end = self.runs["y"].searchsorted((y, y + len(cells)))
        for row, left, right, pocket in self.runs[first:end].tolist():
            cells[row - y, max(left - x, 0) : max(right - x, 0)] += pressures[pocket]
