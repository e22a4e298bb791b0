"""The surfaces along a tile's chains: the twin of cpp/geometry/coating.cpp.

A smoothed edge runs over many cells. It is sampled once for each, a little way into the ground.
"""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .points import CELL, Mask, Point, minus
from .terrain import terrain_chains

# In cells behind an edge, in the order in which they are tried. A ramp can run above its cells.
_DEPTHS = (0.5, 1.25, -0.25)


def coated_chains(
    surfaces: Mask, margin: int
) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.uint8]]:
    """The chains, cut wherever the surface changes, and the surface from each vertex on."""
    vertices, starts = terrain_chains(surfaces, margin)
    points: list[Point] = [(int(x), int(y)) for x, y in (vertices * CELL).tolist()]
    current = next(filter(None, surfaces.max(axis=1).tolist()), 0)
    rows: list[tuple[float, ...]] = []  # x, y and the surface
    ends = [0]
    for first, end in pairwise(starts.tolist()):
        # Nothing touches the edges to the two ghosts.
        rows.append((*points[first], current))
        for start, stop in pairwise(points[first + 1 : end - 1]):
            dx, dy = way = minus(stop, start)
            parts = max(abs(dx) // CELL, abs(dy) // CELL, 1)
            for part in range(parts):
                found = _sample(surfaces, margin, start, way, (part + 0.5) / parts) or current
                if part == 0 or found != current:
                    rows.append((start[0] + dx * part / parts, start[1] + dy * part / parts, found))
                current = found
        rows += [(*point, current) for point in points[end - 2 : end]]
        ends.append(len(rows))
    table = np.array(rows, np.float64).reshape(-1, 3)
    coated = (table[:, :2] / CELL).astype(np.float32)
    return coated, np.array(ends, np.int32), table[:, 2].astype(np.uint8)


def _sample(surfaces: Mask, margin: int, start: Point, way: Point, share: float) -> int:
    """The surface behind a point of an edge, or 0 if there is no solid cell."""
    length = max(abs(way[0]), abs(way[1]), 1)
    for depth in _DEPTHS:
        column = math.floor((start[0] + way[0] * share) / CELL - depth * way[1] / length) + margin
        row = math.floor((start[1] + way[1] * share) / CELL + depth * way[0] / length) + margin
        if min(column, row) >= 0 and max(column, row) < len(surfaces) and surfaces[row, column]:
            return int(surfaces[row, column])
    return 0
