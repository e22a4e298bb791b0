"""The wind's field, and what users and blasts do to it. Places count from the window's corner."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.air import LAYERS, LIVELY, MARGIN, MOST_PRESSURE, TOP_SPEED, Layer
from pixelcore.core.grid.field import BLOCK, BLOCKS, Records
from pixelcore.core.grid.grains import Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TERRAIN, TILE
from pixelcore.core.hooks import Blast
from pixelcore.core.materials.airborne import PACE
from pixelcore.core.materials.rules import GAS
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.systems.air.changes import Changes
from pixelcore.systems.air.state import WIND_TILE

Mask = NDArray[np.bool_]

_BLAST_SWELL = 5 * PACE // 4
_CELL_BITS = (1 << np.arange(BLOCK * BLOCK, dtype=np.uint16)).reshape(1, BLOCK, 1, BLOCK)


class Wind:
    """Its planes cover the window, but the system gives them memory only where it has blown."""

    def __init__(self, grid: Grid, grains: Grains) -> None:
        self._grid, self._grains, self._traits = grid, grains, grid.materials._airborne
        self.changes = Changes(grid)
        self.load(np.zeros(0, WIND_TILE))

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

    def awake_tiles(self) -> Records:
        at = np.nonzero(self.timers)
        tiles = np.zeros(len(at[0]), WIND_TILE)
        tiles["row"], tiles["column"] = at
        tiles["timer"], tiles["blocks"] = self.timers[at], self._by_tile()[at]
        return tiles

    def blow(self, tick: int, movers: Records, owners: NDArray[np.uint32]) -> None:
        grid, grains, changed = self._grid, self._grains, self.changes.take()
        if self.blowing or len(changed) or len(movers):
            # Others may still hold the old array.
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
        area = _Area(x, y, width, height)
        reached = self._reached(area)
        ids = self._grid.planes.window("material")[y : y + height, x : x + width]
        gas = (self._grid.rules.materials["state"] == GAS)[ids] & reached[area.cells]
        onward = (np.arange(BLOCK, dtype=np.float32) + 0.5) / BLOCK
        for layer, shares in ((Layer.U, onward), (Layer.V, onward[:, None, None])):
            near = self._layers[layer][area.blocks()][:, None, :, None]
            far = self._layers[layer][area.blocks(1 - layer, layer)][:, None, :, None]
            speeds = (near + (far - near) * shares) * (TICKS_PER_SECOND / PACE)
            speeds = np.broadcast_to(speeds, (area.rows, BLOCK, area.columns, BLOCK))
            np.copyto(flow[..., layer], speeds.reshape(reached.shape)[area.cells], where=gas)

    def pressures(self, x: int, y: int, width: int, height: int) -> NDArray[np.float32]:
        """For each cell, in the units of the field."""
        area = _Area(x, y, width, height)
        blocks = self._layers[Layer.PRESSURE][area.blocks()]
        cells: NDArray[np.float32] = blocks.repeat(BLOCK, 0).repeat(BLOCK, 1)[area.cells]
        return cells

    def push(self, x: int, y: int, mask: Mask, by: Point) -> None:
        """An open face gains in step with the share of its two blocks that the mask covers."""
        area = _Area(x, y, mask.shape[1], mask.shape[0], margin=1)
        reached = self._reached(area)
        pushed = np.zeros_like(reached)
        pushed[area.cells] = mask
        shares = _per_block(pushed & reached) / _per_block(reached).clip(1)
        self._wake(area, shares > 0)
        for layer, speed in zip((Layer.U, Layer.V), by, strict=True):
            # Both axes are dealt with as the first, by turning the arrays over.
            cells, covered, faces = (
                array if layer == Layer.V else array.T
                for array in (reached, shares, self._layers[layer][area.blocks()])
            )
            lanes = cells[BLOCK::BLOCK] & cells[BLOCK - 1 : -1 : BLOCK]
            is_open = lanes.reshape(len(lanes), cells.shape[1] // BLOCK, BLOCK).any(axis=2)
            gains = (covered[1:] + covered[:-1]) * is_open * (speed * PACE / TICKS_PER_SECOND / 2)
            faces[1:] = (faces[1:] + np.rint(gains)).clip(-TOP_SPEED, TOP_SPEED)

    def blast(self, blast: Blast) -> None:
        """The room that a blast has broken open swells with gas for some ticks."""
        grid, reach = self._grid, max(blast.radius * 0.75, BLOCK)
        x, y = math.floor(blast.x), math.floor(blast.y)
        if not (0 <= x < grid.width and 0 <= y < grid.height):
            return
        left, top = max(x - int(reach), 0), max(y - int(reach), 0)
        ranks = grid.planes.window("rank")[top : y + int(reach) + 1, left : x + int(reach) + 1]
        rows, columns = np.ogrid[: ranks.shape[0], : ranks.shape[1]]
        room = (ranks < TERRAIN) & ((columns + left - x) ** 2 + (rows + top - y) ** 2 <= reach**2)
        labels = grid.kernels.geometry.components(room.view(np.uint8))[0]
        joined = room & (labels == labels[y - top, x - left])
        area = _Area(left, top, *ranks.shape[::-1])
        inside = np.zeros((area.rows * BLOCK, area.columns * BLOCK), np.bool_)
        inside[area.cells] = joined
        # With more than half of a block's cells, the room is its largest piece.
        swelling = 2 * _per_block(inside) > BLOCK * BLOCK
        swell = self._layers[Layer.SWELL][area.blocks()]
        swell[:] = np.minimum(swell + swelling * _BLAST_SWELL, MOST_PRESSURE)
        self._wake(area, swelling)

    def _by_tile(self) -> NDArray[np.float32]:
        """A view of the state: `[row, column]` of tiles, the layer, `[row, column]` of blocks."""
        rows, columns = self.timers.shape
        state = self._layers[: len(Layer), 1:-1, 1:-1]
        return state.reshape(-1, rows, BLOCKS, columns, BLOCKS).transpose(1, 3, 0, 2, 4)

    def _reached(self, area: "_Area") -> Mask:
        """For each cell of the area's blocks, whether the wind reaches it."""
        pieces = self._grid.kernels.air.find_pieces(
            self._grid.cells, self._traits, area.column, area.row, area.columns, area.rows
        )
        reached: Mask = pieces[:, None, :, None] & _CELL_BITS != 0
        return reached.reshape(area.rows * BLOCK, area.columns * BLOCK)

    def _wake(self, area: "_Area", blocks: Mask) -> None:
        rows, columns = np.nonzero(blocks)
        rows, columns = (rows + area.row) * BLOCK // TILE, (columns + area.column) * BLOCK // TILE
        for row, column in set(zip(rows.tolist(), columns.tolist(), strict=True)):
            near = self.timers[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
            np.maximum(near, MARGIN, out=near)
            self.timers[row, column], self.blowing = LIVELY, True


class _Area:
    """The blocks under a part of the window, and `margin` more on each side where there are any."""

    def __init__(self, x: int, y: int, width: int, height: int, margin: int = 0) -> None:
        self.column, self.row = max(x // BLOCK - margin, 0), max(y // BLOCK - margin, 0)
        self.columns = (x + width - 1) // BLOCK + 1 + margin - self.column
        self.rows = (y + height - 1) // BLOCK + 1 + margin - self.row
        x, y = x - self.column * BLOCK, y - self.row * BLOCK
        self.cells = np.s_[y : y + height, x : x + width]

    def blocks(self, right: int = 0, down: int = 0) -> Any:
        """Their index in a plane, which has a border, or that of their neighbours."""
        column, row = self.column + 1 + right, self.row + 1 + down
        return np.s_[row : row + self.rows, column : column + self.columns]


def _per_block(cells: Mask) -> NDArray[np.int64]:
    counts: NDArray[np.int64] = cells.reshape(len(cells) // BLOCK, BLOCK, -1, BLOCK).sum((1, 3))
    return counts
