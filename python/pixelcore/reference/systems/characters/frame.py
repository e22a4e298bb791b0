"""A character's box, and how it moves among cells: the twin of cpp/characters/frame.hpp.

A move tests only the cells that the box enters, a line at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from pixelcore.core.checks import Point
from pixelcore.core.grid.characters import CELL
from pixelcore.reference.systems.bodies.body_arrays import Box

X, Y = AXES = 0, 1
Test = Callable[[int, int], bool]


class Way(NamedTuple):
    axis: int
    sign: int


UP, DOWN, LEFT, RIGHT = Way(Y, -1), Way(Y, 1), Way(X, -1), Way(X, 1)


def sign_of(value: int) -> int:
    return (value > 0) - (value < 0)


def clamp(value: int, limit: int) -> int:
    return min(max(value, -limit), limit)


def middle_of(box: Box) -> Point:
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2


def any_in(box: Box, test: Test) -> bool:
    return any(test(x, y) for x, y in box.spots())


@dataclass
class Frame:
    corner: list[int]  # From the window's.
    size: list[int]  # In cells.

    def copy(self) -> "Frame":
        return Frame(self.corner.copy(), self.size)

    def end(self, axis: int) -> int:
        return self.corner[axis] + self.size[axis] * CELL

    def cells(self) -> Box:
        """Every cell that it overlaps at all."""
        left, top = (first // CELL for first in self.corner)
        return Box(left, top, -(-self.end(X) // CELL), -(-self.end(Y) // CELL))

    def ahead(self, way: Way) -> Box:
        """The line of cells that it would enter next."""
        left, top, right, bottom = self.cells()
        return {
            UP: Box(left, top - 1, right, top),
            DOWN: Box(left, bottom, right, bottom + 1),
            LEFT: Box(left - 1, top, left, bottom),
            RIGHT: Box(right, top, right + 1, bottom),
        }[way]

    def to_next_line(self, way: Way) -> int:
        """How far it is to the next place where its sides lie between cells."""
        return -way.sign * self.corner[way.axis] % CELL or CELL

    def advance(self, way: Way) -> None:
        self.corner[way.axis] += way.sign * self.to_next_line(way)

    def touches(self, way: Way, blocks: Test) -> bool:
        return self.corner[way.axis] % CELL == 0 and any_in(self.ahead(way), blocks)

    def slide(self, axis: int, distance: int, blocks: Test) -> int:
        """Gives the part of the distance that is left when it is stopped."""
        way = Way(axis, sign_of(distance))
        while distance and not self.touches(way, blocks):
            move = way.sign * min(self.to_next_line(way), abs(distance))
            self.corner[axis] += move
            distance -= move
        return distance

    def sidestep(self, way: Way, aside: Way, reach: int, blocks: Test) -> bool:
        """Goes `aside` by at most `reach` cells, to where `way` is clear, or else stays."""
        moved = self.copy()
        while not moved.touches(aside, blocks):
            moved.advance(aside)
            if abs(moved.corner[aside.axis] - self.corner[aside.axis]) > reach * CELL:
                break
            if not moved.touches(way, blocks):
                self.corner = moved.corner
                return True
        return False
