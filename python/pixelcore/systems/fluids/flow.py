"""Reads and changes how matter moves. Places count from the window's corner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.field import BLOCK, BLOCKS, PACE, TOP_SPEED, Records, is_runny
from pixelcore.core.grid.grains import Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.launching import launch, sped_up
from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN, TILE
from pixelcore.core.materials.rules import GAS, LIQUID
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.systems.fluids.fluids import Fluids
from pixelcore.systems.fluids.tiles import kept

Mask = NDArray[np.bool_]
Velocities = NDArray[np.float32]  # `[y, x, axis]`, in cells a second.

# A motion byte counts eighths of a cell a tick, and 1 only marks a cell that sinks or is about to.
_SPEED_UNIT, _SINKING = TICKS_PER_SECOND / 8, 1
_HEADS_RIGHT = 1  # The bit of a running liquid's look that holds its way.


def read_flow(grid: Grid, tiles: Records, x: int, y: int, width: int, height: int) -> Velocities:
    """Of the liquid in a part of the window."""
    part = np.s_[y : y + height, x : x + width]
    ids, rules = grid.planes.window("material")[part], grid.rules.materials
    flow = _own_velocities(grid, part)
    flow[(rules["state"] != LIQUID)[ids]] = 0
    # A cell's flow depends on the blocks beside it.
    near = (tiles["column"] >= x // TILE - 1) & (tiles["column"] <= (x + width) // TILE + 1)
    near &= (tiles["row"] >= y // TILE - 1) & (tiles["row"] <= (y + height) // TILE + 1)
    if near.any():
        field = grid.kernels.fluids.read_flow(grid.cells, kept(tiles, near), x, y, width, height)
        held = is_runny(rules)[ids] & ~flow.any(axis=2)
        np.copyto(flow, field * (TICKS_PER_SECOND / PACE), where=held[..., None])
    return flow


def push(grid: Grid, grains: Grains, fluids: Fluids, x: int, y: int, mask: Mask, by: Point) -> None:
    """The field takes the push where it can. All other loose matter but gas becomes particles."""
    flying = grains.take_flying(x, y, mask)
    grains.throw(sped_up(flying, by))
    part = np.s_[y : y + mask.shape[0], x : x + mask.shape[1]]
    ids, ranks = (grid.planes.window(name)[part] for name in ("material", "rank"))
    loose = mask & (ranks < TERRAIN) & (grid.rules.materials["state"] != GAS)[ids]
    if fluids.dynamic and loose.any():
        loose &= ~_Area(grid, x, y, *mask.shape[::-1]).push(fluids, mask, by)
    own = _own_velocities(grid, part)[loose]
    grains.throw(sped_up(launch(grid, x, y, loose), own + by))


def _own_velocities(grid: Grid, part: Any) -> Velocities:
    """By the simple rules a cell falls, or else a liquid runs sideways."""
    motion, look = (grid.planes.window(name)[part] for name in ("motion", "look"))
    speed = (motion & SPEED).astype(np.float32)
    speed *= (speed > _SINKING) * _SPEED_UNIT
    runs = motion >= FLUID | RESTING
    across = np.where(look & _HEADS_RIGHT, speed, 0 - speed)
    return np.stack((np.where(runs, across, 0), np.where(runs, 0, speed)), axis=-1)


class _Area:
    """The whole tiles under a part of the window, and one more each way for their far faces."""

    def __init__(self, grid: Grid, x: int, y: int, width: int, height: int) -> None:
        self._grid, self._column, self._row = grid, x // TILE, y // TILE
        self._columns = (x + width - 1) // TILE - self._column + 2
        self._rows = (y + height - 1) // TILE - self._row + 2
        self._part = np.s_[y % TILE : y % TILE + height, x % TILE : x % TILE + width]

    def push(self, fluids: Fluids, mask: Mask, by: Point) -> Mask:
        """Adds to the blocks that are at least half liquid, and gives the cells that took it."""
        grid = self._grid
        shape = self._rows * TILE, self._columns * TILE
        top, left = self._row * TILE, self._column * TILE
        part = np.s_[top : top + shape[0], left : left + shape[1]]
        ids, ranks = (grid.planes.window(name)[part] for name in ("material", "rank"))
        inside = np.s_[: ids.shape[0], : ids.shape[1]]
        runny, free, pushed = np.zeros((3, *shape), np.bool_)
        runny[inside], free[inside] = is_runny(grid.rules.materials)[ids], ranks < TERRAIN
        pushed[self._part] = mask
        pushed &= runny
        wet, room, moved = (_per_block(cells) for cells in (runny, free, pushed))
        liquid = ((wet > 0) & (2 * wet >= room)).astype(np.int64)
        deep = (moved > 0) & (liquid > 0)
        # A block with a wall in it may hold two pools, so it is pushed whole or not at all.
        share = deep * ((room == BLOCK * BLOCK) | (moved == wet)) * moved / np.maximum(wet, 1)
        rows, columns = np.nonzero(self._by_tile(share).any(axis=2))
        fluids.wake(np.column_stack((columns + self._column, rows + self._row)))
        chosen, at = self._among(fluids.tiles)
        for name, axis, speed in (("u", 1, by[0]), ("v", 0, by[1])):
            faces = (share + np.roll(share, 1, axis)) / (liquid + np.roll(liquid, 1, axis)).clip(1)
            gain = np.rint(self._by_tile(faces)[at] * (speed * PACE / TICKS_PER_SECOND))
            speeds = fluids.tiles[name]
            speeds[chosen] = (speeds[chosen] + gain).clip(-TOP_SPEED, TOP_SPEED)
        taken: Mask = (pushed & deep.repeat(BLOCK, 0).repeat(BLOCK, 1))[self._part]
        return taken

    def _among(self, tiles: Records) -> tuple[Mask, tuple[Any, Any]]:
        """Which of the tiles are awake and in the area, and their rows and columns there."""
        rows, columns = tiles["row"] - self._row, tiles["column"] - self._column
        chosen = (rows >= 0) & (rows < self._rows) & (columns >= 0) & (columns < self._columns)
        chosen &= tiles["timer"] > 0
        return chosen, (rows[chosen], columns[chosen])

    def _by_tile(self, blocks: NDArray[Any]) -> NDArray[Any]:
        tiled = blocks.reshape(self._rows, BLOCKS, self._columns, BLOCKS).swapaxes(1, 2)
        return tiled.reshape(self._rows, self._columns, -1)


def _per_block(cells: Mask) -> NDArray[np.int64]:
    counts: NDArray[np.int64] = cells.reshape(len(cells) // BLOCK, BLOCK, -1, BLOCK).sum((1, 3))
    return counts
