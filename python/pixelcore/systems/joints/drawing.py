"""Ropes and springs, as props for the painter. It changes no state."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.props import Prop

_HEMP = np.array([(196, 160, 104, 255), (150, 116, 70, 255)], np.uint8)
_STEEL = np.array([(200, 206, 216, 255), (120, 128, 142, 255)], np.uint8)
_COIL_RADIUS, _CELLS_PER_COIL = 2.5, 4
_SAMPLES_PER_CELL = 2
_LONGEST_DRAWN = 1 << 16
# A long line is many small props, since one would cost the whole box round it.
_SAMPLES_PER_PROP = 96


# A line that has not moved gives the very same props, which saves a redraw.
@lru_cache(maxsize=1024)
def rope_props(start: Point, end: Point, length: float) -> list[Prop]:
    """A slack rope hangs in a parabola of about its length."""
    span = math.dist(start, end)
    slack = max(length - span, 0)
    sag = min(math.sqrt(3 * span * slack / 8 + slack * slack / 4), length / 2)
    along, points = _line(start, end, span + 4 * sag)
    points[:, 1] += 4 * sag * along * (1 - along)
    twists = (along * max(length, span) / 2).astype(np.intp)
    return _props(points, _HEMP[twists % 2])


@lru_cache(maxsize=1024)
def spring_props(start: Point, end: Point, length: float) -> list[Prop]:
    """A zigzag whose coils spread as it stretches."""
    span, coils = math.dist(start, end), max(round(length / _CELLS_PER_COIL), 3)
    along, points = _line(start, end, span + 4 * _COIL_RADIUS * coils)
    phase = (along * coils + 0.25) % 1
    across = np.array([start[1] - end[1], end[0] - start[0]]) / max(span, 1)
    points += np.outer(1 - 4 * abs(phase - 0.5), across * _COIL_RADIUS)
    return _props(points, _STEEL[(phase > 0.5).astype(np.intp)])


def _line(
    start: Point, end: Point, cells: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    along = np.linspace(0, 1, int(min(cells, _LONGEST_DRAWN) * _SAMPLES_PER_CELL) + 2)
    return along, start + np.outer(along, np.subtract(end, start))


def _props(points: NDArray[np.float64], colors: NDArray[np.uint8]) -> list[Prop]:
    cells = np.floor(points).astype(np.int64)
    props = []
    for first in range(0, len(cells), _SAMPLES_PER_PROP):
        part = slice(first, first + _SAMPLES_PER_PROP)
        corner = cells[part].min(axis=0)
        x, y = (cells[part] - corner).T.clip(0, _SAMPLES_PER_PROP)
        rgba = np.zeros((y.max() + 1, x.max() + 1, 4), np.uint8)
        rgba[y, x] = colors[part]
        props.append(Prop(int(corner[0]), int(corner[1]), rgba))
    return props
