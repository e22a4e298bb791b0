"""Colliders for the terrain near bodies, a tile at a time."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE
from pixelcore.core.materials import Materials
from pixelcore.systems.bodies.table import Table
from pixelcore.systems.physics.port import Physics, Starts, Surfaces, Vertices

MARGIN = 2
SIDE = TILE + 2 * MARGIN
_BYTE = 255


class GroundColliders:
    def __init__(self, grid: Grid, table: Table) -> None:
        self._grid, self._table = grid, table
        self._watched: NDArray[np.uint8] = np.zeros(grid.planes.tiles.size, np.uint8)
        self._surface_of, self._surfaces = _number_surfaces(grid.materials)
        self.unsent: set[int] = set()
        self._outlines: dict[int, bytes] = {}  # of the tiles that physics has

    @cached_property
    def _cells(self) -> NDArray[np.uint8]:
        """For each watched tile and its margin: 0, or the number of the ground's surface."""
        return np.zeros((len(self._watched), SIDE, SIDE), np.uint8)

    def forget(self) -> None:
        """For when physics is cleared, or the cells are not those that were watched."""
        self._watched[:] = 0
        self.unsent.clear()
        self._outlines.clear()

    def watch(self, moved: bool) -> list[int]:
        """Notes the tiles that changed, and gives the rows of the sleepers beside the changes."""
        grid = self._grid
        changed, dropped, disturbed = grid.kernels.bodies.watch_ground(
            grid.cells, self._table.arrays, self._watched, self._surface_of, self._cells, moved
        )
        self.unsent.update(changed, dropped)
        return list(disturbed)

    def send(self, physics: Physics) -> None:
        tiles = sorted(self.unsent)
        # Most tiles near bodies have no ground, and never had any.
        grounded: Any = self._cells[tiles].any(axis=(1, 2))
        for tile, has_ground in zip(tiles, grounded.tolist(), strict=True):
            if not (has_ground and self._watched[tile]):
                if self._outlines.pop(tile, None):
                    physics.remove_terrain(tile)
                continue
            vertices, starts, numbers = self._chains(tile)
            outline = vertices.tobytes() + starts.tobytes() + numbers.tobytes()
            if self._outlines.get(tile) != outline:
                self._outlines[tile] = outline
                row, column = divmod(tile, self._grid.planes.tiles.shape[1])
                surfaces = self._surfaces.take(numbers, axis=0)
                physics.set_terrain(tile, vertices, starts, (column * TILE, row * TILE), surfaces)
        self.unsent.clear()

    def edges(self) -> NDArray[np.float64]:
        """Both ends of each edge that physics has, to be drawn."""
        edges = [np.zeros((0, 2, 2))]
        for tile in self._outlines:
            vertices, starts, _ = self._chains(tile)
            row, column = divmod(tile, self._grid.planes.tiles.shape[1])
            for chain in np.split(vertices + np.array((column, row)) * TILE, starts[1:-1]):
                edges.append(np.stack((chain[1:-2], chain[2:-1]), axis=1))
        return np.concatenate(edges)

    def _chains(self, tile: int) -> tuple[Vertices, Starts, NDArray[np.uint8]]:
        coat = self._grid.kernels.geometry.coated_chains
        vertices, starts, numbers = coat(self._cells[tile], MARGIN)
        return vertices, starts, numbers


@lru_cache(maxsize=8)
def _number_surfaces(materials: Materials) -> tuple[NDArray[np.uint8], Surfaces]:
    """A number from 1 for each material, which those that feel alike share, and what each means.

    The first row is for loose cells and the second for terrain, since rubble conveys nothing.
    """
    numbers: dict[tuple[float, float, float], int] = {}
    surface_of = np.ones((2, _BYTE + 1), np.uint8)
    for material in materials:
        for row, speed in enumerate((0.0, material.conveys * (material.state == "solid"))):
            surface = material.friction, material.bounce, speed
            surface_of[row, material.id] = numbers.setdefault(surface, min(len(numbers) + 1, _BYTE))
    return surface_of, np.array([(0, 0, 0), *numbers], np.float32)
