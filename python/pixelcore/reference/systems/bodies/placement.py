"""The twin of cpp/bodies/placement.hpp."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from pixelcore.reference.core.cells import Spot
from pixelcore.reference.systems.bodies.body_arrays import Box, cell_box

ONE = 1 << 16


def fixed(value: float) -> int:
    return math.floor(value * ONE + 0.5)


def bounded(value: float, limit: float) -> float:
    return min(value, limit) if value > -limit else -limit


def bounded_pose(pose: Sequence[float]) -> list[float]:
    return [bounded(float(n), limit) for n, limit in zip(pose, (1e6, 1e6, 1, 1), strict=True)]


class Placement(NamedTuple):
    width: int
    height: int
    x: int
    y: int
    u: int
    v: int
    cos: int
    sin: int

    def sample(self, x: int, y: int) -> int:
        """The pixel under a cell's centre, or -1."""
        dx, dy = x - self.x, y - self.y
        column = self.u + dx * self.cos + dy * self.sin >> 16
        row = self.v + dy * self.cos - dx * self.sin >> 16
        inside = 0 <= column < self.width and 0 <= row < self.height
        return row * self.width + column if inside else -1

    def cover(self, column: int, row: int) -> Spot:
        """The cell under a pixel's centre."""
        du, dv = column * ONE + ONE // 2 - self.u, row * ONE + ONE // 2 - self.v
        return (
            self.x + (du * self.cos - dv * self.sin + 2**31 >> 32),
            self.y + (du * self.sin + dv * self.cos + 2**31 >> 32),
        )

    def cover_of(self, pixel: int) -> Spot:
        return self.cover(pixel % self.width, pixel // self.width)

    def box(self) -> Box:
        box = cell_box(self.x, self.y)
        for column in (0, self.width - 1):
            for row in (0, self.height - 1):
                box = box.joined(cell_box(*self.cover(column, row)))
        return box.grown(1, 1) if self.cos and self.sin else box


def placement(body: Any, pose: Sequence[float] | None = None) -> Placement:
    """At a pose, or else at the one that is shown."""
    width, height = int(body["width"]), int(body["height"])
    px, py, cos, sin = bounded_pose(body["shown"] if pose is None else pose)
    slack = 0.5 / max(width, height, 16)
    upright = min(abs(sin), abs(cos)) < slack
    if upright:
        cos, sin = (math.copysign(1, cos), 0) if abs(sin) < slack else (0, math.copysign(1, sin))
    if abs(cos * cos + sin * sin - 1) > 0.01:
        cos, sin = 1, 0
    x, y = math.floor(px), math.floor(py)
    dx, dy = x + (0.5 + 1 / 64) - px, y + (0.5 + 1 / 64) - py
    u, v = fixed(dx * cos + dy * sin + width / 2), fixed(dy * cos - dx * sin + height / 2)
    if upright:
        u, v = (u & -ONE) + ONE // 2, (v & -ONE) + ONE // 2
    return Placement(width, height, x, y, u, v, fixed(cos), fixed(sin))
