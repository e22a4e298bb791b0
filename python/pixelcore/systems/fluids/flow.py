"""Reads how matter moves. Places count from the window's corner."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import FIELD_TILE, PACE, Records, is_runny
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE
from pixelcore.core.units import TICKS_PER_SECOND

Velocities = NDArray[np.float32]  # `[y, x, axis]`, in cells a second.


def read_flow(grid: Grid, tiles: Records, x: int, y: int, width: int, height: int) -> Velocities:
    """Of the liquid in a part of the window."""
    part = np.s_[y : y + height, x : x + width]
    ids, rules = grid.planes.window("material")[part], grid.rules.materials
    flow: Velocities = grid.kernels.fluids.read_own_flow(grid.cells, x, y, width, height)
    # A cell's flow depends on the blocks beside it.
    near = (tiles["column"] >= x // TILE - 1) & (tiles["column"] <= (x + width) // TILE + 1)
    near &= (tiles["row"] >= y // TILE - 1) & (tiles["row"] <= (y + height) // TILE + 1)
    if near.any():
        field = grid.kernels.fluids.read_flow(grid.cells, _kept(tiles, near), x, y, width, height)
        held = is_runny(rules)[ids] & ~flow.any(axis=2)
        np.copyto(flow, field * (TICKS_PER_SECOND / PACE), where=held[..., None])
    return flow


def _kept(tiles: Records, chosen: NDArray[np.bool_]) -> Records:
    # As bytes, records are copied without NumPy's slow matching of their fields.
    rows = tiles.view(np.uint8).reshape(len(tiles), FIELD_TILE.itemsize)
    return tiles if chosen.all() else rows[chosen].reshape(-1).view(FIELD_TILE)
