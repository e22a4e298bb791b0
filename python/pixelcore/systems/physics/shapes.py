"""Checks and measures outlines, for the adapters that do their work in Python."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pixelcore.core.checks import Box
from pixelcore.errors import BadValueError
from pixelcore.systems.physics.port import BodyKind, Collider, Entries, Starts, Surfaces, Vertices

_FARTHEST = 2**24
# These are the ranges of `cpp/physics/checks.cpp`.
_LIGHTEST, _HEAVIEST, _ROUGHEST = 1e-9, 1e18, 1e9

_Record = TypeVar("_Record")


def lookup(bodies: dict[int, _Record], body: int) -> _Record:
    if body not in bodies:
        raise BadValueError(f"physics has no body {body}")
    return bodies[body]


def require(condition: np.bool_ | bool, message: str) -> None:
    if not condition:
        raise BadValueError(message)


def check_bodies(entries: Entries, colliders: Sequence[Collider]) -> None:
    require(len(entries) == len(colliders), "each body needs one collider")
    for body, motion, center, mass, inertia, friction, bounce, _, _, kind, *_ in entries.tolist():
        require(body >= 0 and kind <= max(BodyKind), "a body needs an id from 0, and a known kind")
        require(
            _LIGHTEST <= mass <= _HEAVIEST and _LIGHTEST <= inertia <= _HEAVIEST,
            "a body needs a finite mass and inertia above zero",
        )
        check_places((*center, *motion[:2]))
        _check_surface(friction, bounce)
    for collider in colliders:
        _check_outlines(*collider)


def check_terrain(
    vertices: Vertices, starts: Starts, corner: tuple[float, float], surfaces: Surfaces
) -> None:
    check_places(corner)
    _check_outlines(vertices, starts)
    require(surfaces.shape == (len(vertices), 3), "each vertex needs one surface")
    check_places(surfaces[:, 2])
    for friction, bounce, _ in surfaces.tolist():
        _check_surface(friction, bounce)


def check_places(coordinates: ArrayLike) -> None:
    require(
        (np.abs(coordinates) <= _FARTHEST).all(),
        f"a place must be finite, and within {_FARTHEST:,} cells of the window",
    )


def _check_surface(friction: float, bounce: float) -> None:
    require(
        0 <= friction <= _ROUGHEST and 0 <= bounce <= 1,
        "friction must be finite and not negative, and bounce from 0 to 1",
    )


def _check_outlines(vertices: Vertices, starts: Starts) -> None:
    bounds = [0, *starts.tolist(), len(vertices)]
    require(len(starts) > 0 and bounds == sorted(bounds), "an outline starts outside its vertices")
    check_places(vertices)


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
