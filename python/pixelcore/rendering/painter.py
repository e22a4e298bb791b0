"""Draws the window, with everything in it. Drawing changes no state."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid import blocks
from pixelcore.core.props import Prop
from pixelcore.core.regions import Rect
from pixelcore.media.frames import Frame
from pixelcore.rendering.palette import palette_of
from pixelcore.rendering.scenery import HORIZON, scenery_sheet


class Painter:
    def __init__(self, context: Context) -> None:
        self.grid, self.grains, self._hooks = context.grid, context.grains, context.hooks
        # The row of the world at which the far hills stand.
        self._horizon = 0 if context.settings.streamed else context.grid.height * 11 // 20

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
        props: list[Prop] = []
        self._hooks.gather_props(rect, props)
        return props

    def draw(
        self, picture: Frame, x: int, y: int, tiles: NDArray[np.bool_], props: Sequence[Prop]
    ) -> None:
        """Draws some tiles into a picture that lies inside the window, with its corner at x, y."""
        grid = self.grid
        behind = None
        if props:
            behind = np.zeros(picture.shape, np.uint8)
            _lay_props(behind, grid.left + x, grid.top + y, props)
        own = np.zeros(picture.shape, np.uint8)
        self._hooks.paint_colors(own, x, y)
        grid.kernels.rendering.draw(
            grid.cells,
            palette_of(grid.materials),
            scenery_sheet(grid.materials["air"].color),
            self._horizon - HORIZON,
            self.grains.flying,
            tiles,
            x,
            y,
            picture,
            behind,
            own,
        )


def _lay_props(layer: Frame, left: int, top: int, props: Sequence[Prop]) -> None:
    """Copies props to a layer whose corner is at the world's cell (left, top)."""
    height, width = layer.shape[:2]
    for prop in props:
        x, y = prop.x - left, prop.y - top
        part = prop.rgba[max(-y, 0) : max(height - y, 0), max(-x, 0) : max(width - x, 0)]
        target = layer[max(y, 0) :, max(x, 0) :][: part.shape[0], : part.shape[1]]
        np.copyto(target, part, where=part[..., 3:] > 0)


def enlarged(picture: Frame, scale: int) -> Frame:
    if scale == 1:
        return picture
    return picture.view(np.uint32).repeat(scale, axis=1).repeat(scale, axis=0).view(np.uint8)
