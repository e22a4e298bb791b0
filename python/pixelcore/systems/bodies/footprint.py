"""Which cells a body's pixels lie over, whether or not they show there."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.systems.bodies.table import Table

Mask = NDArray[np.bool_]
_NUDGE = 1 / 64


class Footprint(NamedTuple):
    """A mask with no empty margin, and its corner in cells from the window's. It may reach out."""

    left: int
    top: int
    mask: Mask

    @property
    def box(self) -> tuple[int, int, int, int]:
        height, width = self.mask.shape
        return self.left, self.top, self.left + width, self.top + height

    def within(self, box: tuple[int, ...]) -> Mask:
        """The mask over another box of cells."""
        left, top, right, bottom = box
        framed = np.zeros((bottom - top, right - left), np.bool_)
        x, y = self.left - left, self.top - top
        part = self.mask[
            max(-y, 0) : max(bottom - self.top, 0), max(-x, 0) : max(right - self.left, 0)
        ]
        framed[max(y, 0) :, max(x, 0) :][: part.shape[0], : part.shape[1]] = part
        return framed


def overlap(first: Footprint, second: Footprint) -> int:
    return int(np.count_nonzero(first.mask & second.within(first.box)))


def cropped(left: int, top: int, mask: Mask) -> Footprint:
    """The mask must not be empty."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    tight = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return Footprint(left + int(columns[0]), top + int(rows[0]), tight)


def footprint_of(table: Table, body: int) -> Footprint:
    """The cells whose centres lie in a pixel, and those that a pixel's centre lies in."""
    x, y, cos, sin = table.get(body, "motion")[:4]
    solid = np.pad(table.pixels(body)["material"] != 0, 1)
    half_height, half_width = solid.shape[0] / 2, solid.shape[1] / 2
    rows, columns = np.nonzero(solid)
    u, v = columns + (0.5 - half_width), rows + (0.5 - half_height)
    # The nudge is the blit's, for a body that sits on a boundary between cells.
    x, y = x - _NUDGE, y - _NUDGE
    across = np.floor(x + u * cos - v * sin).astype(np.intp)
    down = np.floor(y + u * sin + v * cos).astype(np.intp)
    left, top = int(across.min()), int(down.min())
    dx = np.arange(left, across.max() + 1) + (0.5 - x)
    dy = np.arange(top, down.max() + 1)[:, None] + (0.5 - y)
    u = (dx * cos + dy * sin + half_width).clip(0, solid.shape[1] - 1).astype(np.intp)
    v = (dy * cos - dx * sin + half_height).clip(0, solid.shape[0] - 1).astype(np.intp)
    mask = solid[v, u]
    mask[down - top, across - left] = True
    return Footprint(left, top, mask)


def grown(footprint: Footprint, cells: int) -> Footprint:
    """With all that is at most so many cells away, across, down or both."""
    height, width = footprint.mask.shape
    wide = np.zeros((height, width + 2 * cells), np.bool_)
    mask = np.zeros((height + 2 * cells, width + 2 * cells), np.bool_)
    for shift in range(2 * cells + 1):
        wide[:, shift : shift + width] |= footprint.mask
    for shift in range(2 * cells + 1):
        mask[shift : shift + height] |= wide
    return Footprint(footprint.left - cells, footprint.top - cells, mask)
