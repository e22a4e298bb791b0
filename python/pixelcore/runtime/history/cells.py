"""Packs the window's cells chunk by chunk, so that only those which were written take any work."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import CHUNK
from pixelcore.core.grid.planes import TILE, Plane
from pixelcore.runtime.history.packing import Shelf


class PackedCells(NamedTuple):
    planes: tuple[Plane, ...]
    # A band for each chunk of the window, with all of its planes. Equal chunks share one.
    chunks: NDArray[np.object_]


class CellPacker:
    def __init__(self, grid: Grid, shelf: Shelf) -> None:
        self._grid, self._shelf = grid, shelf
        self._shape = -(-grid.height // CHUNK), -(-grid.width // CHUNK)
        # What was last packed or unpacked, and where the window was then.
        self._known: PackedCells | None = None
        self._corner = 0, 0

    def pack(self) -> PackedCells:
        planes = tuple(self._grid.planes.in_use)
        chunks = self._unwritten(planes)
        windows = [self._grid.planes.window(plane.name) for plane in planes]
        for row, column in np.argwhere(~chunks.astype(np.bool_)).tolist():
            area = _area(row, column)
            raw = b"".join([window[area].tobytes() for window in windows])
            chunks[row, column] = self._shelf.band(raw)
        self.adopt(packed := PackedCells(planes, chunks))
        return packed

    def unpack(self, packed: PackedCells) -> None:
        """Writes the chunks that differ, and marks nothing. Restore the grid next, then `adopt`."""
        grid = self._grid
        for row, column in np.argwhere(packed.chunks != self._unwritten(packed.planes)).tolist():
            area, raw = _area(row, column), packed.chunks[row, column].unpacked()
            shape, block, start = grid.planes.window("material")[area].shape, {}, 0
            for plane in packed.planes:
                block[plane.name] = cells = np.ndarray(shape, plane.dtype, raw, start)
                start += cells.nbytes
            grid.write(area, block)

    def adopt(self, packed: PackedCells) -> None:
        """Notes that the window holds just these cells."""
        self._grid.writes.take()
        self._known, self._corner = packed, (self._grid.left, self._grid.top)

    def _unwritten(self, planes: tuple[Plane, ...]) -> NDArray[np.object_]:
        """The known bands in their present places, with `None` for each chunk that has changed."""
        grid, known, self._known = self._grid, self._known, None
        if not (known and known.planes == planes == tuple(grid.planes.in_use)):
            return np.full(self._shape, None)
        shift = (self._corner[1] - grid.top) // CHUNK, (self._corner[0] - grid.left) // CHUNK
        chunks = np.roll(known.chunks, shift, (0, 1))
        rows, columns = np.nonzero(grid.writes.take())
        chunks[rows * TILE // CHUNK, columns * TILE // CHUNK] = None
        return chunks


def _area(row: int, column: int) -> tuple[slice, slice]:
    return np.s_[row * CHUNK : (row + 1) * CHUNK, column * CHUNK : (column + 1) * CHUNK]
