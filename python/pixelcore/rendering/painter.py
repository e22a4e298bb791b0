"""Draws the window, with everything in it. Drawing changes no state."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid import blocks
from pixelcore.core.grid.grains import Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.regions import Rect
from pixelcore.media.frames import Frame
from pixelcore.rendering.palette import palette_of
from pixelcore.rendering.props import Prop, PropSource, lay_props
from pixelcore.rendering.scenery import HORIZON, scenery_sheet


class Painter:
    def __init__(self, grid: Grid, grains: Grains) -> None:
        self.grid, self.grains = grid, grains
        self.prop_sources: list[PropSource] = []
        # Writes bodies' own colours to a layer whose corner is at a cell (x, y) of the window.
        self.paint_bodies: Callable[[Frame, int, int], None] | None = None
        # The row of the world at which the far hills stand.
        self.horizon = grid.height * 11 // 20

    def picture(self, x: int, y: int, width: int, height: int) -> Frame:
        """A block of cells, from the window's corner. What lies outside it is transparent."""
        left, top, inside = blocks.overlap(self.grid, x, y, (height, width))
        picture = np.zeros((height, width, 4), np.uint8)
        part = np.ascontiguousarray(picture[inside])
        if part.size:
            grid = self.grid
            props = self.props(Rect(grid.left + left, grid.top + top, *part.shape[1::-1]))
            self.draw(part, left, top, np.ones(grid.planes.tiles.shape, np.bool_), props)
            if part.shape != picture.shape:
                picture[inside] = part
        return picture

    def props(self, rect: Rect) -> list[Prop]:
        return [prop for source in self.prop_sources for prop in source(rect)]

    def draw(
        self, picture: Frame, x: int, y: int, tiles: NDArray[np.bool_], props: Sequence[Prop]
    ) -> None:
        """Draws some tiles into a picture that lies inside the window, with its corner at x, y."""
        grid = self.grid
        behind = own = None
        if props:
            behind = np.zeros(picture.shape, np.uint8)
            lay_props(behind, grid.left + x, grid.top + y, props)
        if self.paint_bodies:
            own = np.zeros(picture.shape, np.uint8)
            self.paint_bodies(own, x, y)
        grid.kernels.rendering.draw(
            grid.cells,
            palette_of(grid.materials),
            scenery_sheet(grid.materials["air"].color),
            self.horizon - HORIZON,
            self.grains.flying,
            tiles,
            x,
            y,
            picture,
            behind,
            own,
        )


def enlarged(picture: Frame, scale: int) -> Frame:
    if scale == 1:
        return picture
    return picture.view(np.uint32).repeat(scale, axis=1).repeat(scale, axis=0).view(np.uint8)
