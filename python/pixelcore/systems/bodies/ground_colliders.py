"""Colliders for the terrain near bodies, a tile at a time."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE
from pixelcore.systems.bodies.table import Table
from pixelcore.systems.physics.port import Physics, Starts, Vertices

MARGIN = 2
SIDE = TILE + 2 * MARGIN
_SURFACE = np.array([[0.6, 0]], np.float32)  # The friction and bounce of all terrain.


class GroundColliders:
    def __init__(self, grid: Grid, table: Table) -> None:
        self._grid, self._table = grid, table
        self._watched: NDArray[np.uint8] = np.zeros(grid.planes.tiles.size, np.uint8)
        self._bits: NDArray[np.uint64] = np.zeros((grid.planes.tiles.size, SIDE), np.uint64)
        self.unsent: set[int] = set()
        self._outlines: dict[int, bytes] = {}  # of the tiles that physics has

    def forget(self) -> None:
        """For when physics is cleared, or the cells are not those that were watched."""
        self._watched[:] = 0
        self.unsent.clear()
        self._outlines.clear()

    def watch(self, moved: bool) -> list[int]:
        """Notes the tiles that changed, and gives the rows of the sleepers beside the changes."""
        grid = self._grid
        changed, dropped, disturbed = grid.kernels.bodies.watch_ground(
            grid.cells, self._table.arrays, self._watched, self._bits, moved
        )
        self.unsent.update(changed, dropped)
        return list(disturbed)

    def send(self, physics: Physics) -> None:
        tiles = sorted(self.unsent)
        for tile, solid in zip(tiles, self._solid_cells(tiles), strict=True):
            if not self._watched[tile]:
                self._outlines.pop(tile, None)
                physics.remove_terrain(tile)
                continue
            vertices, starts = self._chains(solid)
            outline = vertices.tobytes() + starts.tobytes()
            if self._outlines.get(tile) != outline:
                self._outlines[tile] = outline
                row, column = divmod(tile, self._grid.planes.tiles.shape[1])
                surfaces = _SURFACE.repeat(len(vertices), axis=0)
                physics.set_terrain(tile, vertices, starts, (column * TILE, row * TILE), surfaces)
        self.unsent.clear()

    def edges(self) -> NDArray[np.float64]:
        """Both ends of each edge that physics has, to be drawn."""
        edges = [np.zeros((0, 2, 2))]
        tiles = list(self._outlines)
        for tile, solid in zip(tiles, self._solid_cells(tiles), strict=True):
            vertices, starts = self._chains(solid)
            row, column = divmod(tile, self._grid.planes.tiles.shape[1])
            for chain in np.split(vertices + np.array((column, row)) * TILE, starts[1:-1]):
                edges.append(np.stack((chain[1:-2], chain[2:-1]), axis=1))
        return np.concatenate(edges)

    def _solid_cells(self, tiles: list[int]) -> NDArray[np.uint8]:
        lines = self._bits[tiles].astype("<u8", copy=False).view(np.uint8).reshape(-1, SIDE, 8)
        return np.unpackbits(lines, axis=2, count=SIDE, bitorder="little")

    def _chains(self, solid: NDArray[np.uint8]) -> tuple[Vertices, Starts]:
        vertices, starts = self._grid.kernels.geometry.terrain_chains(solid, MARGIN)
        return vertices, starts
