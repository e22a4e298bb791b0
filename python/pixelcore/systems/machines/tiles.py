"""Circuits and conveyors share one search of the tiles that change."""

from typing import TYPE_CHECKING

from pixelcore.core.grid.grid import Grid

if TYPE_CHECKING:
    from pixelcore._native.machines import MachineTiles


def machine_tiles_of(grid: Grid) -> "MachineTiles":
    """It does nothing, and holds nothing, until a reader asks."""
    tiles: MachineTiles = grid.kernels.machines.MachineTiles(grid.width, grid.height)
    return tiles
