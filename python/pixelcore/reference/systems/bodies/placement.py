"""Where a body's pixels fall on the grid: the twin of cpp/bodies/placement.hpp."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from pixelcore.reference.core.cells import Spot
from pixelcore.reference.core.fixed_point import FRACTION_BITS, HALF, ONE, fixed
from pixelcore.reference.systems.bodies.body_arrays import Box, cell_box
from pixelcore.reference.systems.bodies.poses import (
    bounded_pose,
)

NOT_A_PIXEL = -1
# A body is shown upright if its turn moves no pixel by this much, so a resting one has no seam.
_UPRIGHT_SLACK = 0.5
_LEAST_SLACK_SIZE = 16  # A smaller body gets the slack of one this large.
_MOST_STRETCH = 0.01  # A cosine and sine further than this from a rotation are not trusted.
# The nudge keeps a body that sits on a cell boundary from flickering across it.
_NUDGED_CENTRE = 0.5 + 1 / 64
# A product of two numbers in fixed point has twice the fraction.
_PRODUCT_BITS, _HALF_PRODUCT = 2 * FRACTION_BITS, HALF * ONE


class Placement(NamedTuple):
    """(x, y) is a cell near the body's centre, and (u, v) is where its centre lies in the body.

    `u`, `v`, `cos` and `sin` are in fixed point.
    """

    width: int
    height: int
    x: int
    y: int
    u: int
    v: int
    cos: int
    sin: int

    def point_at(self, x: int, y: int) -> tuple[int, int]:
        """Where a cell's centre lies in the body, in fixed point."""
        dx, dy = x - self.x, y - self.y
        return self.u + dx * self.cos + dy * self.sin, self.v + dy * self.cos - dx * self.sin

    def sample(self, x: int, y: int) -> int:
        """The pixel under a cell's centre, or NOT_A_PIXEL."""
        u, v = self.point_at(x, y)
        column, row = u >> FRACTION_BITS, v >> FRACTION_BITS
        inside = 0 <= column < self.width and 0 <= row < self.height
        return row * self.width + column if inside else NOT_A_PIXEL

    def cover(self, column: int, row: int) -> Spot:
        """The cell under a pixel's centre."""
        du, dv = column * ONE + HALF - self.u, row * ONE + HALF - self.v
        return (
            self.x + (du * self.cos - dv * self.sin + _HALF_PRODUCT >> _PRODUCT_BITS),
            self.y + (du * self.sin + dv * self.cos + _HALF_PRODUCT >> _PRODUCT_BITS),
        )

    def cover_of(self, pixel: int) -> Spot:
        return self.cover(pixel % self.width, pixel // self.width)

    def box(self) -> Box:
        """Holds every cell that samples the body or covers one of its pixels."""
        box = cell_box(self.x, self.y)
        for column in (0, self.width - 1):
            for row in (0, self.height - 1):
                box = box.joined(cell_box(*self.cover(column, row)))
        return box.grown(1, 1) if self.cos and self.sin else box


def placement(body: Any, pose: Sequence[float] | None = None) -> Placement:
    """A body's placement at a pose, or else at the one that is shown."""
    width, height = int(body["width"]), int(body["height"])
    px, py, cos, sin = bounded_pose(body["shown"] if pose is None else pose)
    slack = _UPRIGHT_SLACK / max(width, height, _LEAST_SLACK_SIZE)
    upright = min(abs(sin), abs(cos)) < slack
    if upright:
        cos, sin = (math.copysign(1, cos), 0) if abs(sin) < slack else (0, math.copysign(1, sin))
    if abs(cos * cos + sin * sin - 1) > _MOST_STRETCH:
        cos, sin = 1, 0
    x, y = math.floor(px), math.floor(py)
    dx, dy = x + _NUDGED_CENTRE - px, y + _NUDGED_CENTRE - py
    u, v = fixed(dx * cos + dy * sin + width / 2), fixed(dy * cos - dx * sin + height / 2)
    if upright:
        u, v = u - u % ONE + HALF, v - v % ONE + HALF
    return Placement(width=width, height=height, x=x, y=y, u=u, v=v, cos=fixed(cos), sin=fixed(sin))
