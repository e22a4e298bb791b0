"""Grains that moving bodies run into: the twin of cpp/bodies/strays.cpp."""

from typing import Any

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.reference.core.cells import Cell, Cells, Spot, toward_zero
from pixelcore.reference.core.fixed_point import FRACTION_BITS, HALF
from pixelcore.reference.core.grains import Grain, grain_of
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays, Box, cell_box, is_fixed
from pixelcore.reference.systems.bodies.placement import Placement

Point = tuple[int, int]  # Of a body's own grid, in fixed point.


class Stray:
    """A grain in the reserve or in flight."""

    def __init__(self, grains: list[Grain], index: int) -> None:
        self._grains, self._index = grains, index
        self.key = id(grains), index

    @property
    def spot(self) -> Spot:
        grain = self._grains[self._index]
        return grain.x // SUBCELLS, grain.y // SUBCELLS

    def move(self, to: Spot) -> None:
        """It keeps its place within a cell."""
        grain = self._grains[self._index]
        self._grains[self._index] = grain._replace(
            x=to[0] * SUBCELLS + grain.x % SUBCELLS, y=to[1] * SUBCELLS + grain.y % SUBCELLS
        )


class Strays:
    """All matter that is outside the grid."""

    def __init__(self, held: list[Grain], thrown: list[Grain]) -> None:
        self.held, self.thrown = held, thrown

    def within(self, box: Box) -> list[Stray]:
        """The grains in a box."""
        every = (Stray(part, n) for part in (self.held, self.thrown) for n in range(len(part)))
        return [stray for stray in every if box.contains(*stray.spot)]

    def hold(self, cell: Cell, spot: Spot) -> None:
        self.held.append(grain_of(cell, *spot))

    def push_along(
        self, cells: Cells, arrays: BodyArrays, body: Any, before: Placement, after: Placement
    ) -> None:
        """Keeps the grains that one step of a body has run into on their own side of its walls."""
        walls = _Walls(arrays, body)
        for stray in self.within(before.box().joined(after.box())):
            stop = walls.stop(before.point_at(*stray.spot), after.point_at(*stray.spot))
            cell = _open_cell_at(cells, walls, after, stop) if stop else None
            if cell and not _is_barred(cells, arrays, body, stray.spot, cell):
                stray.move(cell)


def _is_barred(cells: Cells, arrays: BodyArrays, body: Any, start: Spot, end: Spot) -> bool:
    """Whether terrain or another body lies on the way, which goes a cell across or down at once."""
    x, y = start
    while (x, y) != end:
        if abs(end[0] - x) >= abs(end[1] - y):
            x += 1 if end[0] > x else -1
        else:
            y += 1 if end[1] > y else -1
        if is_fixed(cells, x, y) and not arrays.owns(body, x, y):
            return True
    return False


def _pixel_at(point: Point) -> Spot:
    return point[0] >> FRACTION_BITS, point[1] >> FRACTION_BITS


class _Walls:
    def __init__(self, arrays: BodyArrays, body: Any) -> None:
        self._grid = Box(0, 0, int(body["width"]), int(body["height"]))
        self._materials = arrays.pixels_of(body)["material"]

    def at(self, point: Point) -> bool:
        x, y = _pixel_at(point)
        return self._grid.contains(x, y) and bool(self._materials[y * self._grid.right + x])

    def stop(self, start: Point, end: Point) -> Point | None:
        """The last free point on the way, if it meets a wall. Strides of half a pixel skip none."""
        if self.at(start):
            return None
        du, dv = end[0] - start[0], end[1] - start[1]
        strides, last = max(abs(du), abs(dv)) // HALF + 1, start
        for n in range(1, strides + 1):
            point = start[0] + toward_zero(du * n, strides), start[1] + toward_zero(dv * n, strides)
            if self.at(point):
                return last
            last = point
        return None


def _open_cell_at(cells: Cells, walls: _Walls, place: Placement, point: Point) -> Spot | None:
    """The open cell nearest to a point, among those whose pixels touch its own."""
    own = _pixel_at(point)
    distances = {}
    for spot in cell_box(*place.cover(*own)).grown(1, 1).spots():
        there = place.point_at(*spot)
        touches = cell_box(*own).grown(1, 1).contains(*_pixel_at(there))
        if touches and cells.contains(*spot) and not is_fixed(cells, *spot) and not walls.at(there):
            distances[spot] = (there[0] - point[0]) ** 2 + (there[1] - point[1]) ** 2
    return min(distances, key=distances.__getitem__, default=None)
