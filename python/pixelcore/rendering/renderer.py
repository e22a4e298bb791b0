"""Makes the pictures that users ask for.

It keeps the last one, as it was before any background or enlarging. If the same view is asked for
again, only the tiles that have gone stale are drawn.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from pixelcore.core.grid import blocks
from pixelcore.core.grid.planes import tiles_under
from pixelcore.core.regions import Rect
from pixelcore.media.frames import Frame
from pixelcore.rendering.changes import Follower, Tiles
from pixelcore.rendering.lighting import Box, Lighting
from pixelcore.rendering.looks import Looks
from pixelcore.rendering.painter import Ambience, Painter
from pixelcore.rendering.scratch import Scratch

# Copying a kept picture is slower than drawing afresh, if more than this share of it is stale.
_MOST_STALE = 0.75


class _Subject(NamedTuple):
    """A kept picture serves only for another of the same subject."""

    view: Box
    has_sky: bool
    is_lit: bool
    ambient: int


class Renderer:
    def __init__(self, painter: Painter) -> None:
        self._painter, self._grid = painter, painter.grid
        self._follower = Follower(painter.grid, painter.versions)
        self._kept, self._staging = Scratch(np.uint8), Scratch(np.uint8)
        # What the last picture was of, and whether the kept one is that picture.
        self._subject: _Subject | None = None
        self._is_kept = False

    @cached_property
    def _lighting(self) -> Lighting:
        return Lighting(self._grid, self._painter.versions)

    def render(self, picture: Frame, x: int, y: int, scale: int, looks: Looks) -> None:
        """Fills a picture whose corner is at the cell (x, y), counted from the window's corner."""
        if not picture.size:
            return
        if not picture.flags.c_contiguous or _overlaps(picture, looks.background):
            staged = self._staging.array(*picture.shape)
            self.render(staged, x, y, scale, looks)
            picture[...] = staged
            return
        shape = picture.shape[0] // scale, picture.shape[1] // scale
        left, top, (rows, columns) = blocks.overlap(self._grid, x, y, shape)
        column, row = columns.start or 0, rows.start or 0
        width, height = columns.stop - column, rows.stop - row
        drawn = np.zeros((0, 0, 4), np.uint8)
        if width and height:
            needs_no_more = (height, width) == picture.shape[:2] and looks.background is None
            view = left, top, left + width, top + height
            drawn = self._drawn(view, looks, picture if needs_no_more else None)
        if drawn is not picture:
            self._grid.kernels.rendering.compose(
                self._grid.cells, drawn, column, row, scale, looks.background, picture
            )

    def _drawn(self, view: Box, looks: Looks, shortcut: Frame | None) -> Frame:
        """The cells in `view`: in the kept picture, or in `shortcut` if keeping would not pay."""
        grid, flying = self._grid, self._painter.grains.flying
        left, top, right, bottom = view
        width, height = right - left, bottom - top
        subject = _Subject(view, looks.background is None, looks.is_lit, looks.ambient)
        # Until this one is finished nothing counts as kept, in case it is interrupted.
        is_repeat, self._subject = subject == self._subject, None
        props = self._painter.props(Rect(grid.left + left, grid.top + top, width, height))
        stale = self._follower.stale_tiles(flying, props)
        ambience = Ambience(has_sky=subject.has_sky)
        if looks.is_lit:
            field, relit = self._lighting.update(view, looks, flying)
            ambience = ambience._replace(field=field, ambient=looks.ambient)
            stale |= relit

        # The memory is set aside even if it is not used yet, so that no later call allocates.
        kept = self._kept.array(height, width, 4)
        can_keep = self._kept.keeps(height, width, 4)
        # A view in daylight is kept only once it is asked for again, since many never are.
        pays = (
            not _mostly(stale[tiles_under(left, top, width, height)]) if is_repeat else looks.is_lit
        )
        target = kept if shortcut is None or (pays and can_keep) else shortcut
        if not (is_repeat and self._is_kept and target is kept):
            stale[:] = True
        self._painter.draw(target, left, top, stale, props, ambience)
        self._subject, self._is_kept = subject, can_keep and target is kept
        return target


def _mostly(stale: Tiles) -> bool:
    return bool(np.count_nonzero(stale) > _MOST_STALE * stale.size)


def _overlaps(picture: Frame, background: Frame | None) -> bool:
    """A background that is the picture itself is no trouble, since each pixel is read first."""
    if background is None or not np.may_share_memory(picture, background):
        return False
    return (picture.ctypes.data, picture.shape) != (background.ctypes.data, background.shape)
