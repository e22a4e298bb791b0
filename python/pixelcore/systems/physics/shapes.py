"""Checks and measures the outlines that every adapter is given."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np

from pixelcore.core.checks import Box
from pixelcore.errors import BadValueError
from pixelcore.systems.physics.port import Solid, Starts, Vertices

_Record = TypeVar("_Record")


def lookup(bodies: dict[int, _Record], body: int) -> _Record:
    if body not in bodies:
        raise BadValueError(f"physics has no body {body}")
    return bodies[body]


def check_solid(solid: Solid) -> None:
    numbers = solid.mass, solid.inertia, solid.friction, solid.restitution
    if not math.isfinite(sum(numbers) + sum(solid.center)):
        raise BadValueError(f"a body's mass, centre and surface must be finite, not {solid[2:]}")
    if min(numbers[:2]) <= 0 or min(numbers[2:]) < 0:
        raise BadValueError(
            f"a body needs mass and inertia, and no negative friction or bounce, not {solid[2:]}"
        )


def check_outline(vertices: Vertices) -> None:
    if np.count_nonzero(np.isfinite(vertices)) < vertices.size:
        raise BadValueError("an outline holds a vertex that is not finite")


def extent(vertices: Vertices, around: Sequence[float]) -> Box:
    """The box that holds the vertices, or one cell about a point if there are none."""
    if len(vertices) == 0:
        return around[0] - 0.5, around[1] - 0.5, around[0] + 0.5, around[1] + 0.5
    # Outlines are short, and NumPy is slow to start a reduction.
    xs, ys = vertices.T.tolist()
    return min(xs), min(ys), max(xs), max(ys)


def placed(box: Box, pose: Sequence[float], margin: float = 0) -> Box:
    """The upright box around a local one, at a pose that starts with (x, y, cos, sin)."""
    left, top, right, bottom = box
    x, y, cos, sin = pose[:4]
    u, v = (left + right) / 2, (top + bottom) / 2
    x, y = x + u * cos - v * sin, y + u * sin + v * cos
    reach_x = (abs(cos) * (right - left) + abs(sin) * (bottom - top)) / 2 + margin
    reach_y = (abs(sin) * (right - left) + abs(cos) * (bottom - top)) / 2 + margin
    return x - reach_x, y - reach_y, x + reach_x, y + reach_y


def holds(outer: Box, inner: Box) -> bool:
    (left, top, right, bottom) = inner
    return outer[0] <= left and outer[1] <= top and outer[2] >= right and outer[3] >= bottom


def split(vertices: Vertices, starts: Starts, fewest: int, most: float) -> list[Vertices]:
    """The runs that have a usable number of vertices."""
    runs = pairwise(starts.tolist())
    return [vertices[start:stop] for start, stop in runs if fewest <= stop - start <= most]


def centred_pieces(solids: Sequence[Solid], scale: float) -> list[list[Vertices]]:
    """Checks each solid, and gives its usable pieces about its centre of mass."""
    for solid in solids:
        check_solid(solid)
    # All in one array, since NumPy takes far longer to start than to work.
    vertices = np.concatenate([solid.vertices for solid in solids])
    check_outline(vertices)
    counts = [len(solid.vertices) for solid in solids]
    centers = np.array([solid.center for solid in solids], np.float64).repeat(counts, axis=0)
    centred = ((vertices - centers) * scale).astype(np.float32, order="C")
    firsts = accumulate(counts, initial=0)
    return [
        split(centred[first:], solid.starts, 3, 8)
        for solid, first in zip(solids, firsts, strict=False)
    ]
