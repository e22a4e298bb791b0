"""Circuits and conveyors share one search of the tiles that change."""

from typing import TYPE_CHECKING

from pixelcore.core.grid.grid import Grid

if TYPE_CHECKING:
    from pixelcore._native.machines import Watch


def watch_of(grid: Grid) -> "Watch":
    """It does nothing, and holds nothing, until a reader asks."""
    watch: Watch = grid.kernels.machines.Watch(grid.width, grid.height)
    return watch
