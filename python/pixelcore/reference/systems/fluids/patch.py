"""Awake tiles that touch, laid out for one tick: the twin of cpp/fluids/patch.cpp.

Here a patch always spans the window, and a block all round it. All but its own tiles is wall.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import BLOCK, FULL, is_runny
from pixelcore.core.grid.planes import BODY, FLUID, RESTING, TERRAIN, TILE
from pixelcore.reference.core.cells import SIDES, UP, Cells, Spot, spots, toward_zero
from pixelcore.reference.systems.fluids.field import Field
from pixelcore.reference.systems.fluids.movers import Velocity
from pixelcore.reference.systems.fluids.runs import groups_of

WALL, DRY, WET = range(3)  # What is wet is runny liquid, or silt or a bubble in it.
HELD_DISTANCE = 2  # The field moves the wet cells this many blocks from a liquid one.
AT_REST = FLUID | RESTING
# More gas than this is open space. Under a ceiling it takes less.
_LARGEST_BUBBLE, _LARGEST_UNDER_CEILING = 256, 48
_EIGHTHS = 2 * BLOCK

Mask = NDArray[np.bool_]


@cache
def square_groups(open_cells: bytes) -> NDArray[np.int64]:
    """The connected pieces of a square of 4 by 4 cells, from the bytes of its mask."""
    return groups_of(np.frombuffer(open_cells, np.uint8).reshape(BLOCK, BLOCK))


class Patch:
    def __init__(self, cells: Cells, tiles: list[Spot]) -> None:
        self.cells, self.tiles = cells, tiles
        self.runny = is_runny(cells.rules.materials)
        rows, columns = (count * TILE + 2 * BLOCK for count in cells.planes.tiles.shape)
        self.inside = np.s_[BLOCK : BLOCK + cells.height, BLOCK : BLOCK + cells.width]
        self.kinds = np.zeros((rows, columns), np.uint8)
        self.kinds[self.inside] = self._sorted_cells()
        self._wet_bubbles()
        self.levels = FULL * (self.kinds == WET)
        self.pools = groups_of(self.kinds == WET)
        self.deep_pools = set[int]()  # Those that reach into a liquid block.
        self.field = Field(columns // BLOCK, rows // BLOCK)
        # A wall may cut a block in pieces. Only the largest is part of the field.
        self.pieces = np.zeros((rows, columns), np.bool_)
        self.blocks = spots(self.kinds.reshape(-1, BLOCK, columns // BLOCK, BLOCK).max((1, 3)) > 0)
        self._find_pieces()

    def kind(self, x: int, y: int) -> int:
        return int(self.kinds.item(y + BLOCK, x + BLOCK))

    def set_kind(self, x: int, y: int, kind: int) -> None:
        self.kinds[y + BLOCK, x + BLOCK] = kind
        self.levels[y + BLOCK, x + BLOCK] = FULL * (kind == WET)

    def pool_of(self, x: int, y: int) -> int:
        """Of a cell that was wet when the patch was made."""
        return self.pools.item(y + BLOCK, x + BLOCK)

    def block_at(self, x: int, y: int) -> int:
        return (y // BLOCK + 1) * self.field.pitch + x // BLOCK + 1

    def cells_of(self, block: int) -> tuple[slice, slice]:
        """Its place in the patch's own arrays of cells."""
        row, column = divmod(block, self.field.pitch)
        return np.s_[row * BLOCK : (row + 1) * BLOCK, column * BLOCK : (column + 1) * BLOCK]

    def deep_cells(self) -> Mask:
        """Over the window: the cells of deep pools, as they were when the patch was made."""
        return np.isin(self.pools[self.inside], list(self.deep_pools))

    def home_of(self, x: int, y: int) -> Spot | None:
        """The cell whose block it follows: itself, unless a wall cuts it off from its own."""
        if self.pieces[y + BLOCK, x + BLOCK]:
            return x, y
        for dx, dy in SIDES:
            for steps in range(1, BLOCK):
                column, row = x + steps * dx, y + steps * dy
                if self.kind(column, row) == WALL:
                    break
                if self.pieces[row + BLOCK, column + BLOCK]:
                    return column, row
        return None

    def velocity_at(self, x: int, y: int) -> Velocity:
        """Between its block's faces, and those of the nearest block beside it that is joined."""
        if not (home := self.home_of(x, y)):
            return 0, 0
        block, places, velocity = self.block_at(*home), [2 * (at % BLOCK) + 1 for at in home], []
        for axis, own in enumerate(self.field.faces):
            aside = places[1 - axis] - BLOCK
            joined = self.field.faces[1 - axis].lanes[block + own.across * (aside > 0)]
            share = abs(aside) if joined else 0
            beside = block + (own.across if aside > 0 else -own.across)
            total = sum(
                int(own.velocity.item(start + face)) * along * across
                for start, across in ((block, _EIGHTHS - share), (beside, share))
                if across
                for face, along in ((0, _EIGHTHS - places[axis]), (own.along, places[axis]))
            )
            velocity.append(toward_zero(total, _EIGHTHS * _EIGHTHS))
        return velocity[0], velocity[1]

    def is_near(self, x: int, y: int) -> bool:
        home = self.home_of(x, y)
        return home is not None and self.field.distance[self.block_at(*home)] <= HELD_DISTANCE

    def holds(self, x: int, y: int) -> bool:
        return self.is_near(x, y) and self.pool_of(x, y) in self.deep_pools

    def skin(self) -> list[Spot]:
        """The wet cells beside a dry one."""
        beside = np.any([np.roll(self.kinds == DRY, side, (1, 0)) for side in SIDES], axis=0)
        return spots((self.kinds == WET) & beside, -BLOCK, -BLOCK)

    def _sorted_cells(self) -> NDArray[np.int64]:
        cells = self.cells
        awake = np.zeros(cells.planes.tiles.shape, np.bool_)
        awake[tuple(np.array(self.tiles).T[::-1])] = True
        loose = (cells.rank < TERRAIN) & (cells.motion & AT_REST == 0)
        in_liquid = np.any([self.runny[cells.shifted("material", *side)] for side in SIDES], axis=0)
        wet = self.runny[cells.material] | loose & in_liquid
        kinds = np.select([cells.rank <= cells.top_gas_rank, wet], [DRY, WET], WALL)
        return np.where(
            awake.repeat(TILE, 0).repeat(TILE, 1)[: cells.height, : cells.width], kinds, WALL
        )

    def _wet_bubbles(self) -> None:
        """A small pocket of gas in the liquid counts as wet, unless a body has just left it."""
        pockets, bubbles = groups_of(self.kinds == DRY), []
        for pocket, size in enumerate(np.bincount(pockets[pockets >= 0]).tolist()):
            if size > _LARGEST_BUBBLE:
                continue
            around = [
                (
                    side,
                    self.kind(x + side[0], y + side[1]),
                    self.cells.rank_at(x + side[0], y + side[1]),
                )
                for x, y in spots(pockets == pocket, -BLOCK, -BLOCK)
                for side in SIDES
            ]
            is_open = any(
                rank <= self.cells.top_gas_rank
                or rank == BODY
                or (side == UP and size > _LARGEST_UNDER_CEILING)
                for side, kind, rank in around
                if kind == WALL
            )
            if not is_open and any(kind == WET for _, kind, _ in around):
                bubbles.append(pocket)
        self.kinds[np.isin(pockets, bubbles)] = WET

    def _find_pieces(self) -> None:
        pieces = self.pieces
        for column, row in self.blocks:
            part = self.cells_of(row * self.field.pitch + column)
            groups = square_groups((self.kinds[part] != WALL).tobytes())
            pieces[part] = groups == np.bincount(groups[groups >= 0]).argmax()
        rows = (pieces & np.roll(pieces, 1, axis=1))[:, ::BLOCK]
        columns = (pieces & np.roll(pieces, 1, axis=0))[::BLOCK]
        self.field.faces[0].lanes[:] = rows.reshape(-1, BLOCK, self.field.pitch).sum(1).ravel()
        self.field.faces[1].lanes[:] = columns.reshape(-1, BLOCK).sum(1)
