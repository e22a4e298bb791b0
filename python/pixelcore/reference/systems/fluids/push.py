"""How loose matter moves, and how a user adds to that: the twin of cpp/fluids/push.cpp."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.field import BLOCK, BLOCKS, PACE, TOP_SPEED, Records, is_runny
from pixelcore.core.grid.grains import GRAIN, Grains
from pixelcore.core.grid.launching import sped_up
from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN, TILE
from pixelcore.core.materials.rules import GAS, LIQUID
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.reference.core.cells import (
    LEFT,
    SINKING_SPEED,
    SPEED_PER_CELL,
    UP,
    Cells,
    beside,
    spots,
)
from pixelcore.reference.core.grains import grain_of
from pixelcore.reference.systems.automaton.running import HEADS_RIGHT
from pixelcore.reference.systems.fluids.tiles import woken

Mask = NDArray[np.bool_]
Velocities = NDArray[np.float32]  # `[y, x, axis]`, in cells a second.


def read_own_flow(cells: Cells, x: int, y: int, width: int, height: int) -> Velocities:
    """What the simple rules give each cell of liquid, and zero for other cells."""
    part = np.s_[y : y + height, x : x + width]
    flow = _own_velocities(cells, part)
    flow[cells.column("state")[part] != LIQUID] = 0
    return flow


def push(
    cells: Cells,
    x: int,
    y: int,
    mask: Mask,
    by: Point,
    grains: Records,
    tiles: Records,
    dynamic: bool,
) -> tuple[Records, Records]:
    """The field takes the push where it can. All other loose matter but gas becomes particles."""
    thrown = Grains()
    thrown.throw(grains)
    over_mask, _ = thrown.take(x, y, mask)
    thrown.throw(sped_up(over_mask, by))
    part = np.s_[y : y + mask.shape[0], x : x + mask.shape[1]]
    loose = mask & (cells.rank[part] < TERRAIN) & (cells.column("state")[part] != GAS)
    if dynamic and loose.any():
        tiles, taken = _Area(cells, x, y, *mask.shape[::-1]).push(tiles, mask, by)
        loose &= ~taken
    own, launched = _own_velocities(cells, part)[loose], []
    for spot in spots(loose, x, y):
        launched.append(grain_of(cells.get(*spot), *spot))
        cells.put(*spot, cells.air)
    thrown.throw(sped_up(np.array(launched, GRAIN), own + by))
    return thrown.flying, tiles


def _own_velocities(cells: Cells, part: Any) -> Velocities:
    """By the simple rules a cell falls, or else a liquid runs sideways."""
    motion, look = (cells.planes.window(name)[part] for name in ("motion", "look"))
    speed = (motion & SPEED).astype(np.float32)
    speed *= (speed > SINKING_SPEED) * (TICKS_PER_SECOND / SPEED_PER_CELL)
    runs = motion >= FLUID | RESTING
    across = np.where(look & HEADS_RIGHT, speed, 0 - speed)
    return np.stack((np.where(runs, across, 0), np.where(runs, 0, speed)), axis=-1)


class _Area:
    """The whole tiles under a part of the window, and those round them that share their faces."""

    def __init__(self, cells: Cells, x: int, y: int, width: int, height: int) -> None:
        self._cells = cells
        self._column, self._row = max(x // TILE - 1, 0), max(y // TILE - 1, 0)
        self._columns = (x + width - 1) // TILE - self._column + 2
        self._rows = (y + height - 1) // TILE - self._row + 2
        x, y = x - self._column * TILE, y - self._row * TILE
        self._part = np.s_[y : y + height, x : x + width]

    def push(self, tiles: Records, mask: Mask, by: Point) -> tuple[Records, Mask]:
        """Adds to the blocks that are half liquid or more. It also gives the cells that took it."""
        cells = self._cells
        shape = self._rows * TILE, self._columns * TILE
        top, left = self._row * TILE, self._column * TILE
        part = np.s_[top : top + shape[0], left : left + shape[1]]
        ids, ranks = (cells.planes.window(name)[part] for name in ("material", "rank"))
        inside = np.s_[: ids.shape[0], : ids.shape[1]]
        runny, free, pushed = np.zeros((3, *shape), np.bool_)
        runny[inside], free[inside] = is_runny(cells.rules.materials)[ids], ranks < TERRAIN
        pushed[self._part] = mask
        pushed &= runny
        wet, room, moved = (per_block(kind) for kind in (runny, free, pushed))
        liquid = ((wet > 0) & (2 * wet >= room)).astype(np.int64)
        deep = (moved > 0) & (liquid > 0)
        # A block with a wall in it may hold two pools, so it is pushed whole or not at all.
        share = deep * ((room == BLOCK * BLOCK) | (moved == wet)) * moved / np.maximum(wet, 1)
        rows, columns = np.nonzero(self._by_tile(share).any(axis=2))
        places = np.column_stack((columns + self._column, rows + self._row))
        tiles = woken(tiles, places, cells.planes.tiles.shape).copy()
        chosen, at = self._among(tiles)
        for name, side, speed in (("u", LEFT, by[0]), ("v", UP, by[1])):
            # A face gains by the mean share of those of its two blocks that are liquid.
            faces = (share + beside(share, *side)) / (liquid + beside(liquid, *side)).clip(1)
            gain = np.rint(self._by_tile(faces)[at] * (speed * PACE / TICKS_PER_SECOND))
            speeds = tiles[name]
            speeds[chosen] = (speeds[chosen] + gain).clip(-TOP_SPEED, TOP_SPEED)
        taken: Mask = (pushed & deep.repeat(BLOCK, 0).repeat(BLOCK, 1))[self._part]
        return tiles, taken

    def _among(self, tiles: Records) -> tuple[Mask, tuple[Any, Any]]:
        """Which of the tiles are awake and in the area, and their rows and columns there."""
        rows, columns = tiles["row"] - self._row, tiles["column"] - self._column
        chosen = (rows >= 0) & (rows < self._rows) & (columns >= 0) & (columns < self._columns)
        chosen &= tiles["timer"] > 0
        return chosen, (rows[chosen], columns[chosen])

    def _by_tile(self, blocks: NDArray[Any]) -> NDArray[Any]:
        tiled = blocks.reshape(self._rows, BLOCKS, self._columns, BLOCKS).swapaxes(1, 2)
        return tiled.reshape(self._rows, self._columns, -1)


def per_block(cells: Mask) -> NDArray[np.int64]:
    counts: NDArray[np.int64] = cells.reshape(len(cells) // BLOCK, BLOCK, -1, BLOCK).sum((1, 3))
    return counts
