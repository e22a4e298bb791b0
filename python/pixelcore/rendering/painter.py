"""Draws the window, with everything in it. Drawing changes no state."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pixelcore.core.context import Context
from pixelcore.core.grid.planes import TILE, tiles_under
from pixelcore.core.props import Prop
from pixelcore.core.regions import Rect
from pixelcore.media.frames import Frame
from pixelcore.rendering.changes import Tiles, Versions
from pixelcore.rendering.lighting import LightField
from pixelcore.rendering.looks import DAYLIGHT
from pixelcore.rendering.palette import palette_of
from pixelcore.rendering.scenery import HORIZON, scenery_sheet
from pixelcore.rendering.scratch import Scratch


class Ambience(NamedTuple):
    """With no sky, colours come out multiplied by their alpha. With no field, it is daylight."""

    has_sky: bool = True
    field: LightField | None = None
    ambient: int = DAYLIGHT


class Painter:
    def __init__(self, context: Context) -> None:
        self.grid, self.grains, self._hooks = context.grid, context.grains, context.hooks
        self.versions = Versions(context.grid)
        # The row of the world at which the far hills stand.
        self._horizon = 0 if context.settings.streamed else context.grid.height * 11 // 20
        self._behind, self._own = Scratch(np.uint8), Scratch(np.uint8)

    def props(self, rect: Rect) -> list[Prop]:
        props: list[Prop] = []
        self._hooks.gather_props(rect, props)
        return props

    def draw(
        self,
        picture: Frame,
        x: int,
        y: int,
        tiles: Tiles,
        props: Sequence[Prop],
        ambience: Ambience,
    ) -> None:
        """Draws some tiles into a picture that lies inside the window, with its corner at x, y."""
        grid = self.grid
        picture, x, y = _part_under(tiles, picture, x, y)
        if not picture.size:
            return
        behind = own = None
        if props:
            behind = self._behind.zeros(*picture.shape)
            _lay_props(behind, grid.left + x, grid.top + y, props)
        if self._hooks.paint_colors.is_heard():
            own = self._own.zeros(*picture.shape)
            self._hooks.paint_colors(own, x, y)
        grid.kernels.rendering.draw(
            grid.cells,
            palette_of(grid.materials),
            scenery_sheet(grid.materials["air"].color) if ambience.has_sky else None,
            self._horizon - HORIZON,
            self.grains.flying,
            tiles,
            x,
            y,
            picture,
            behind,
            own,
            ambience.field,
            ambience.ambient,
        )


def _part_under(tiles: Tiles, picture: Frame, x: int, y: int) -> tuple[Frame, int, int]:
    """The least part of a picture that holds all of it that the tiles cover, and its corner."""
    wanted = tiles[tiles_under(x, y, picture.shape[1], picture.shape[0])]
    rows, columns = (np.flatnonzero(wanted.any(axis=axis)).tolist() for axis in (1, 0))
    if not rows:
        return picture[:0], x, y
    left, top = max(columns[0] * TILE - x % TILE, 0), max(rows[0] * TILE - y % TILE, 0)
    right, bottom = (columns[-1] + 1) * TILE - x % TILE, (rows[-1] + 1) * TILE - y % TILE
    return picture[top:bottom, left:right], x + left, y + top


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
