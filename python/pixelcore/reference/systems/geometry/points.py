"""Points are whole numbers of quarter cells, so every predicate is exact."""

import numpy as np
from numpy.typing import NDArray

CELL = 4
HALF_CELL = CELL // 2
LARGEST_MASK = 4096  # Keeps the products that C++ forms within 64 bits.

Point = tuple[int, int]
Mask = NDArray[np.uint8]
Paths = tuple[NDArray[np.float32], NDArray[np.int32]]


def check_mask(mask: Mask) -> None:
    if mask.ndim != 2:
        raise ValueError("expected a two-dimensional array")
    if max(mask.shape) > LARGEST_MASK:
        raise ValueError(f"a mask may be at most {LARGEST_MASK} cells wide and high")


def moved(point: Point, step: Point, times: int = 1) -> Point:
    return point[0] + step[0] * times, point[1] + step[1] * times


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def in_quarters(corner: Point) -> Point:
    return corner[0] * CELL, corner[1] * CELL


def dot(a: Point, b: Point) -> int:
    return a[0] * b[0] + a[1] * b[1]


def squared(a: Point) -> int:
    return dot(a, a)


def cross(a: Point, b: Point) -> int:
    return a[0] * b[1] - a[1] * b[0]


def turn(a: Point, b: Point, c: Point) -> int:
    """Twice the signed area of a triangle: positive at an outline's convex corners."""
    return cross(minus(b, a), minus(c, a))


def in_cells(paths: list[list[Point]]) -> Paths:
    """The vertices of all paths end to end, in cells, and the index at which each path starts."""
    vertices = np.array([point for path in paths for point in path], np.float32).reshape(-1, 2)
    vertices /= CELL
    return vertices, np.cumsum([0, *map(len, paths)], dtype=np.int32)
