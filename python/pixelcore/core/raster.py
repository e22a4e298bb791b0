"""Finds the cells whose centres lie in a shape, a row at a time.

All geometry is done in Python integers, in units of 2⁻⁶⁴ cells, so a shape covers the same cells
wherever it stands and however it is clipped. Floats would misjudge centres near the rim of a shape
a billion cells wide.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import floor, isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
_Point = Sequence[float]
_Limits = tuple[int, int, int, int]

_BITS = 64
_HALF = 1 << (_BITS - 1)


def _fixed(cells: float) -> int:
    return int(cells * (1 << _BITS))


def _centre(cell: int) -> int:
    return (cell << _BITS) + _HALF


def _first_from(position: int) -> int:
    """The first cell whose centre is at or past `position`."""
    return (position + _HALF - 1) >> _BITS


def _first_after(position: int) -> int:
    return (position + _HALF) >> _BITS


def boxes_of_rects(rects: NDArray[Any], width: int, height: int) -> NDArray[np.int32]:
    """As `Stencil.of_rect` for rows of x, y, width and height, in a window at the origin."""
    edges = rects.astype(np.float64, order="C").reshape(-1, 2, 2)
    corners, sizes = edges[:, 0], edges[:, 1]
    if rects.dtype.kind == "f":
        ends = corners + sizes
        # A sum that was rounded down onto a cell's centre truly lies past it.
        kept = ends - corners
        lost = (corners - (ends - kept)) + (sizes - kept)
        sizes[:] = np.where(lost > 0, np.nextafter(ends, np.inf), ends)
        whole = np.floor(edges)
        edges = whole + (edges > whole + 0.5)
    else:
        sizes += corners
    boxes: NDArray[np.int32] = np.minimum(np.maximum(edges, 0), (width, height)).astype(np.int32)
    boxes[:, 1] -= boxes[:, 0]
    return boxes.reshape(-1, 4)


class Stencil:
    """A mask over columns [left, right) and rows [top, bottom), clipped to (x, y, w, h) limits."""

    def __init__(self, left: int, top: int, right: int, bottom: int, limits: _Limits) -> None:
        x, y, width, height = limits
        self.left, self.top = max(left, x), max(top, y)
        self.right, self.bottom = min(right, x + width), min(bottom, y + height)
        if self.right <= self.left or self.bottom <= self.top:
            self.right, self.bottom = self.left, self.top
        self.mask: Mask = np.zeros((self.bottom - self.top, self.right - self.left), np.bool_)

    @classmethod
    def around(cls, points: Sequence[_Point], margin: float, limits: _Limits) -> "Stencil":
        """A blank stencil over the centres within `margin` of the points' bounding box."""
        xs, ys = zip(*points, strict=True)
        reach = _fixed(margin)
        # A stroke never takes a centre that lies exactly on its top or left side.
        first = _first_after if margin else _first_from
        return cls(
            first(_fixed(min(xs)) - reach),
            first(_fixed(min(ys)) - reach),
            first(_fixed(max(xs)) + reach),
            first(_fixed(max(ys)) + reach),
            limits,
        )

    @classmethod
    def of_rect(cls, x: float, y: float, width: float, height: float, limits: _Limits) -> "Stencil":
        left, top = _fixed(x), _fixed(y)
        right, bottom = left + _fixed(width), top + _fixed(height)
        stencil = cls(
            _first_from(left), _first_from(top), _first_from(right), _first_from(bottom), limits
        )
        stencil.mask.fill(True)
        return stencil

    @classmethod
    def of_disc(cls, x: float, y: float, radius: float, limits: _Limits) -> "Stencil":
        x, y, radius = _fixed(x), _fixed(y), _fixed(radius)
        left, top = _first_from(x - radius), _first_from(y - radius)
        stencil = cls(left, top, _first_after(x + radius), _first_after(y + radius), limits)
        stencil._disc(x, y, radius)
        return stencil

    def dot(self, x: float, y: float) -> None:
        column, row = floor(x), floor(y)
        if self.left <= column < self.right and self.top <= row < self.bottom:
            self.mask[row - self.top, column - self.left] = True

    def stroke(self, start: _Point, end: _Point, width: float) -> None:
        """Of width 1 or more, this has a cell at each step along its longer axis: no gaps."""
        self.dot(*start)
        self.dot(*end)
        # Moving one unit down and right settles every tie, the same way in both directions.
        x0, y0, x1, y1 = (_fixed(value) + 1 for value in (*start, *end))
        radius = _fixed(width) // 2
        self._disc(x0, y0, radius)
        if (x0, y0) == (x1, y1):
            return
        self._disc(x1, y1, radius)
        dx, dy = x1 - x0, y1 - y0
        length_squared = dx * dx + dy * dy
        reach = isqrt(radius * radius * length_squared)
        leftmost, rightmost = min(dx, 0) - radius, max(dx, 0) + radius
        for row in self._rows(min(y0, y1) - radius, max(y0, y1) + radius):
            y = _centre(row) - y0
            low, high = _narrow(leftmost, rightmost, dy, dx * y - reach, dx * y + reach)
            low, high = _narrow(low, high, dx, -dy * y, length_squared - dy * y)
            self._span(row, x0 + low, x0 + high)

    def polygon(self, rings: Sequence[Sequence[_Point]]) -> None:
        """Fills closed rings by the even-odd rule. Like a Rect, it owns its top and left sides."""
        height, width = self.mask.shape
        points = [point for ring in rings for point in ring]
        part = Stencil.around(points, 0, (self.left, self.top, width, height))
        for ring in rings:
            for (x0, y0), (x1, y1) in pairwise((_fixed(x), _fixed(y)) for x, y in ring):
                for row in part._rows(min(y0, y1), max(y0, y1) - 1):
                    crossing = x0 - (_centre(row) - y0) * (x0 - x1) // (y1 - y0)
                    column = max(_first_from(crossing), part.left)
                    if column < part.right:
                        part.mask[row - part.top, column - part.left] ^= True
        rows = slice(part.top - self.top, part.bottom - self.top)
        columns = slice(part.left - self.left, part.right - self.left)
        if part.mask.size:
            self.mask[rows, columns] |= np.logical_xor.accumulate(part.mask, axis=1)

    def _disc(self, x: int, y: int, radius: int) -> None:
        radius_squared = radius * radius
        for row in self._rows(y - radius, y + radius):
            reach = isqrt(radius_squared - (_centre(row) - y) ** 2)
            self._span(row, x - reach, x + reach)

    def _rows(self, low: int, high: int) -> range:
        return range(max(_first_from(low), self.top), min(_first_after(high), self.bottom))

    def _span(self, row: int, low: int, high: int) -> None:
        start, stop = _first_from(low) - self.left, _first_after(high) - self.left
        if stop > 0:
            self.mask[row - self.top, max(start, 0) : stop] = True


def _narrow(low: int, high: int, slope: int, least: int, most: int) -> tuple[int, int]:
    """The part of [low, high] in which least ≤ slope × x ≤ most."""
    if slope == 0:
        return (low, high) if least <= 0 <= most else (1, 0)
    if slope < 0:
        slope, least, most = -slope, -most, -least
    return max(low, -(-least // slope)), min(high, most // slope)
