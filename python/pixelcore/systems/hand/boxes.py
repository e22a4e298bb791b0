"""Upright boxes with their edges included, and an index that finds them by place."""

from collections.abc import Iterator
from itertools import product

from pixelcore.core.checks import Box, Point
from pixelcore.systems.hand.vectors import length

_SMALLEST_BUCKET = 16


def around(point: Point, radius: float) -> Box:
    return grown((*point, *point), radius)


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def distance_to(box: Box, point: Point) -> float:
    x, y = point
    return length((max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3])))


def entry(box: Box, start: Point, end: Point) -> float | None:
    """How far along a segment, from 0 to 1, its first point in the box lies."""
    first, last = 0.0, 1.0
    for axis in (0, 1):
        low, high = box[axis] - start[axis], box[axis + 2] - start[axis]
        if span := end[axis] - start[axis]:
            near, far = sorted((low / span, high / span))
            first, last = max(first, near), min(last, far)
        elif not low <= 0 <= high:
            return None
    return first if first <= last else None


class BoxIndex:
    """Each box is filed once, by its corner, in a grid whose buckets are at least as large."""

    def __init__(self) -> None:
        self._grids: dict[int, dict[tuple[int, int], dict[int, Box]]] = {}

    def add(self, id_: int, box: Box) -> None:
        side, key = _bucket_of(box)
        self._grids.setdefault(side, {}).setdefault(key, {})[id_] = box

    def remove(self, id_: int, box: Box) -> None:
        side, key = _bucket_of(box)
        del self._grids[side][key][id_]
        if not self._grids[side][key]:
            del self._grids[side][key]

    def touching(self, box: Box) -> list[int]:
        """In order of id."""
        left, top, right, bottom = box
        return sorted(
            id_
            for bucket in self._buckets(box)
            for id_, (x0, y0, x1, y1) in bucket.items()
            if x0 <= right and left <= x1 and y0 <= bottom and top <= y1
        )

    def near(self, point: Point, radius: float) -> list[tuple[float, int]]:
        """The distance and id of each box within `radius`."""
        left, top, right, bottom = box = around(point, radius)
        return [
            (distance, id_)
            for bucket in self._buckets(box)
            for id_, other in bucket.items()
            if other[0] <= right and left <= other[2] and other[1] <= bottom and top <= other[3]
            if (distance := distance_to(other, point)) <= radius
        ]

    def _buckets(self, box: Box) -> Iterator[dict[int, Box]]:
        left, top, right, bottom = box
        for side, grid in self._grids.items():
            columns = range(int(left // side) - 1, int(right // side) + 1)
            rows = range(int(top // side) - 1, int(bottom // side) + 1)
            keys = product(columns, rows) if len(columns) * len(rows) < len(grid) else grid
            yield from (grid[key] for key in keys if key in grid)


def _bucket_of(box: Box) -> tuple[int, tuple[int, int]]:
    side = _SMALLEST_BUCKET
    while side < max(box[2] - box[0], box[3] - box[1]):
        side *= 4
    return side, (int(box[0] // side), int(box[1] // side))
