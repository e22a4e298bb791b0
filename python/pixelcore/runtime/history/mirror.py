"""Packs the cells of the window chunk by chunk, so that only those which changed take any work.

It compares them with a copy. The marks of tiles would not do: each has one reader, and the change
log leaves out heat.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import CHUNK, Corner
from pixelcore.core.grid.planes import BORDER_COLUMNS, BORDER_ROWS, TILE, Plane
from pixelcore.runtime.history.packing import Shelf


class PackedCells(NamedTuple):
    corner: Corner
    planes: tuple[Plane, ...]
    # A band for each chunk of the window, with all of its planes.
    chunks: NDArray[np.object_]


class Mirror:
    """It holds the cells that it last packed or unpacked, in both forms."""

    def __init__(self, grid: Grid, shelf: Shelf) -> None:
        self._grid, self._shelf = grid, shelf
        self._shape = -(-grid.height // CHUNK), -(-grid.width // CHUNK)
        self._packed = PackedCells((0, 0), (), np.full(self._shape, None))
        self._copies: list[NDArray[Any]] = []

    def pack(self) -> PackedCells:
        grid = self._grid
        self._follow((grid.left, grid.top), tuple(grid.planes.in_use))
        chunks = self._packed.chunks.copy()
        changed = np.equal(chunks, np.array(None)) | self._catch_up()
        for row, column in np.argwhere(changed).tolist():
            raw = b"".join([cells.tobytes() for cells in self._chunk(row, column)])
            chunks[row, column] = self._shelf.band(raw)
        self._packed = self._packed._replace(chunks=chunks)
        return self._packed

    def unpack(self, packed: PackedCells) -> dict[str, NDArray[Any]]:
        """The planes by name. They are good until the next call."""
        self._follow(packed.corner, packed.planes)
        for row, column in np.argwhere(packed.chunks != self._packed.chunks).tolist():
            raw, start = packed.chunks[row, column].unpacked(), 0
            for cells in self._chunk(row, column):
                cells[:] = np.ndarray(cells.shape, cells.dtype, raw, start)
                start += cells.nbytes
        self._packed, window = packed, np.s_[: self._grid.height, : self._grid.width]
        return {p.name: copy[window] for p, copy in zip(packed.planes, self._copies, strict=True)}

    def _chunk(self, row: int, column: int) -> list[NDArray[Any]]:
        area = np.s_[row * CHUNK : (row + 1) * CHUNK, column * CHUNK : (column + 1) * CHUNK]
        return [copy[area] for copy in self._copies]

    def _catch_up(self) -> NDArray[np.bool_]:
        """Makes the copies equal the grid, and gives the chunks in which they did not."""
        grid, (rows, columns) = self._grid, self._shape
        changed = np.zeros(self._shape, np.bool_)
        # Whole tiles, so that the cells can be compared eight bytes at a time.
        height, width = grid.height, -(-grid.width // TILE) * TILE
        for plane, copy in zip(self._packed.planes, self._copies, strict=True):
            live = grid.planes[plane.name][BORDER_ROWS:, BORDER_COLUMNS:][:height, :width]
            new, old = live.view(np.uint64), copy[:height, :width].view(np.uint64)
            differs = np.zeros((rows * CHUNK, columns * CHUNK * copy.itemsize // 8), np.bool_)
            np.not_equal(new, old, out=differs[:height, : new.shape[1]])
            by_row = np.bitwise_or.reduce(differs.view(np.uint64).reshape(rows, CHUNK, -1), axis=1)
            changed |= by_row.reshape(rows, columns, -1).any(axis=2)
            for row in np.flatnonzero(by_row.any(axis=1)).tolist():
                old[row * CHUNK : (row + 1) * CHUNK] = new[row * CHUNK : (row + 1) * CHUNK]
        return changed

    def _follow(self, corner: Corner, planes: tuple[Plane, ...]) -> None:
        """Keeps what it can of the copies, for a window that has moved or gained a plane."""
        (left, top), known, chunks = self._packed
        if planes != known:
            size = self._shape[0] * CHUNK, self._shape[1] * CHUNK
            self._copies = [np.zeros(size, plane.dtype) for plane in planes]
            chunks = np.full(self._shape, None)
        elif corner != (left, top):
            rows, columns = (top - corner[1]) // CHUNK, (left - corner[0]) // CHUNK
            chunks = np.roll(chunks, (rows, columns), (0, 1))
            for n, copy in enumerate(self._copies):
                self._copies[n] = np.roll(copy, (rows * CHUNK, columns * CHUNK), (0, 1))
        self._packed = PackedCells(corner, planes, chunks)
