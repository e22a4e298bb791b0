"""The wind's field, and what users and blasts do to it. Places count from the window's corner."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.air import LAYERS, Area, Layer, cells_of
from pixelcore.core.grid.field import BLOCK, BLOCKS, Records
from pixelcore.core.grid.grains import Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.hooks import Blast
from pixelcore.core.materials.airborne import WIND_PACE
from pixelcore.core.materials.rules import GAS
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.systems.air.state import WIND_TILE

Mask = NDArray[np.bool_]


class Wind:
    """Its planes cover the window, but their pages take memory only where it has blown."""

    def __init__(self, grid: Grid, grains: Grains) -> None:
        self._grid, self._grains, self._traits = grid, grains, grid.materials._airborne
        self.load(np.zeros(0, WIND_TILE))
        # For each tile, its count of changes when the wind last looked for fans and rising gas.
        self._seen = grid.changes.tally.copy()

    @property
    def arrays(self) -> tuple[NDArray[np.float32], NDArray[np.uint16], NDArray[np.uint8]]:
        return self._layers, self._pieces, self.timers

    def load(self, tiles: Records) -> None:
        rows, columns = self._grid.planes.tiles.shape
        self._pieces = np.zeros((rows * BLOCKS + 2, columns * BLOCKS + 2), np.uint16)
        self._layers = np.zeros((LAYERS, *self._pieces.shape), np.float32)
        self.timers = np.zeros((rows, columns), np.uint8)
        self.timers[tiles["row"], tiles["column"]] = tiles["timer"]
        self._by_tile()[tiles["row"], tiles["column"]] = tiles["blocks"]
        self.blowing = bool(len(tiles))

    def look_afresh(self) -> None:
        """Makes every tile count as changed, for cells that have been replaced or moved."""
        self._seen = self._grid.changes.tally - np.uint32(1)

    def awake_tiles(self) -> Records:
        at = np.nonzero(self.timers)
        tiles = np.zeros(len(at[0]), WIND_TILE)
        tiles["row"], tiles["column"] = at
        tiles["timer"], tiles["blocks"] = self.timers[at], self._by_tile()[at]
        return tiles

    def blow(self, tick: int, movers: Records, owners: NDArray[np.uint32]) -> None:
        grid, grains = self._grid, self._grains
        changed = grid.kernels.air.find_changes(grid.cells, grid.changes.tally, self._seen)
        if self.blowing or len(changed) or len(movers):
            # The kernel changes the grains in place, and a snapshot may share their array.
            flying = grains.flying.copy() if len(grains.flying) else grains.flying
            self.blowing, lifted = grid.kernels.air.blow(
                grid.cells, tick, self._traits, *self.arrays, changed, movers, owners, flying
            )
            grains.flying = flying
            grains.throw(lifted)

    def read(self, x: int, y: int, flow: NDArray[np.float32]) -> None:
        """Writes the velocity of the gas in a part of the window, in cells a second."""
        if not self.blowing:
            return
        height, width, _ = flow.shape
        area = Area(x, y, width, height)
        reached = self._reached(area)
        ids = self._grid.planes.window("material")[y : y + height, x : x + width]
        gas = (self._grid.rules.materials["state"] == GAS)[ids] & reached[area.cells]
        onward = (np.arange(BLOCK, dtype=np.float32) + 0.5) / BLOCK
        for layer, shares in ((Layer.U, onward), (Layer.V, onward[:, None, None])):
            near = self._layers[layer][area.blocks()][:, None, :, None]
            far = self._layers[layer][area.blocks(1 - layer, layer)][:, None, :, None]
            speeds = (near + (far - near) * shares) * (TICKS_PER_SECOND / WIND_PACE)
            speeds = np.broadcast_to(speeds, (area.rows, BLOCK, area.columns, BLOCK))
            np.copyto(flow[..., layer], speeds.reshape(reached.shape)[area.cells], where=gas)

    def pressures(self, x: int, y: int, width: int, height: int) -> NDArray[np.float32]:
        """For each cell, in the units of the field."""
        area = Area(x, y, width, height)
        blocks = self._layers[Layer.PRESSURE][area.blocks()]
        cells: NDArray[np.float32] = blocks.repeat(BLOCK, 0).repeat(BLOCK, 1)[area.cells]
        return cells

    def push(self, x: int, y: int, mask: Mask, by: Point) -> None:
        cells, kernels = self._grid.cells, self._grid.kernels.air
        self.blowing |= kernels.push(cells, self._traits, *self.arrays, x, y, mask, by)

    def blast(self, blast: Blast) -> None:
        self.blowing |= self._grid.kernels.air.swell(self._grid.cells, *self.arrays, *blast)

    def _by_tile(self) -> NDArray[np.float32]:
        """A view of the state: `[row, column]` of tiles, the layer, `[row, column]` of blocks."""
        rows, columns = self.timers.shape
        state = self._layers[: len(Layer), 1:-1, 1:-1]
        return state.reshape(-1, rows, BLOCKS, columns, BLOCKS).transpose(1, 3, 0, 2, 4)

    def _reached(self, area: Area) -> Mask:
        """For each cell of the area's blocks, whether the wind reaches it."""
        pieces = self._grid.kernels.air.find_pieces(
            self._grid.cells, self._traits, area.column, area.row, area.columns, area.rows
        )
        return cells_of(pieces)
