"""Turns a path along cell edges into a few straight lines.

A line may replace a stretch of path only if it passes between the same pairs of solid and open
cell centres. So simplified outlines never touch or cross, and no wall or hole closes up.
"""

from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from .points import CELL, HALF_CELL, Point, cross, dot, in_quarters, minus, moved, squared

# Headings count quarter turns from +x. A path has solid cells towards its heading + 1.
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
HEADINGS = len(STEPS)
CONVEX, CONCAVE = 1, -1  # What a corner adds to the heading.
_CELLS_AHEAD = ((0, 0), (-1, 0), (-1, -1), (0, -1))

# What is left of a side between its ramps stays exactly in place if it is this long.
_FLAT_TREAD = 4 * CELL
_FLAT_SUMMIT = 2 * CELL
# Longer stretches are split in their middle half, which bounds the work at n log n.
_LONG_STRETCH = 64
_QUARTERS = 4
_NEIGHBOURS = 2  # The sides before and after a side that bear on its stations.


def cell_ahead(corner: Point, heading: int) -> Point:
    """The cell ahead of a cell corner, on the solid side of a path with this heading."""
    return moved(corner, _CELLS_AHEAD[heading % HEADINGS])


@dataclass
class Side:
    """A straight stretch of a path. Turns are CONVEX, CONCAVE, or 0 if unknown."""

    start: Point
    heading: int
    length: int
    turn_in: int
    turn_out: int
    ends_at_saddle: bool = False

    @property
    def is_step(self) -> bool:
        """Whether this is the one-cell riser of a stair."""
        return self.length == 1 and self.turn_in * self.turn_out < 0


class Role(IntEnum):
    """Whether the lines must pass near a station, may bend at it, or must bend at it."""

    GATE = 0
    OPTIONAL = 1
    PINNED = 2


class Station(NamedTuple):
    """A point of the path, at a `distance` along it."""

    point: Point
    distance: int
    heading: int
    role: Role


def place_stations(sides: list[Side], closed: bool, ramp: int) -> list[Station]:
    """A one-cell step becomes a ramp that reaches at most `ramp` cells to either side."""
    unknown = [Side((0, 0), heading=0, length=2 * ramp, turn_in=0, turn_out=0)] * _NEIGHBOURS
    padded = (
        [*sides[-_NEIGHBOURS:], *sides, *sides[:_NEIGHBOURS]]
        if closed
        else unknown + sides + unknown
    )
    stations = []
    distance = 0
    for i, side in enumerate(sides):
        for along, role in _stops(padded[i : i + 2 * _NEIGHBOURS + 1], ramp):
            point = moved(in_quarters(side.start), STEPS[side.heading], along)
            stations.append(Station(point, distance + along, side.heading, role))
        distance += side.length * CELL
    return stations


def _stops(neighbourhood: list[Side], ramp: int) -> list[tuple[int, Role]]:
    """How far along the middle one of five sides its stations lie."""
    earlier, before, side, after, later = neighbourhood
    if side.is_step:
        return [(HALF_CELL, Role.OPTIONAL)]

    def setback(saddle: bool, neighbour: Side, beyond: Side) -> int:
        """How far from its corner the outline leaves this side; 0 keeps the corner."""
        if saddle:
            return HALF_CELL
        return HALF_CELL * min(side.length, beyond.length, 2 * ramp) if neighbour.is_step else 0

    length = side.length * CELL
    first = setback(before.ends_at_saddle, before, earlier)
    last = length - setback(side.ends_at_saddle, after, later)
    flat = last - first >= (_FLAT_SUMMIT if side.turn_in == side.turn_out else _FLAT_TREAD)
    at_saddle = before.ends_at_saddle or side.ends_at_saddle
    if not flat and first > 0 and last < length and not at_saddle:
        first = last = length // 2
    role = Role.PINNED if flat else Role.OPTIONAL
    stops = [(HALF_CELL, Role.GATE)] if first > HALF_CELL else []
    stops.append((first, Role.PINNED if first == 0 else role))
    if first < last < length:
        stops.append((last, role))
    if last < length - HALF_CELL:
        stops.append((length - HALF_CELL, Role.GATE))
    return stops


def simplify_open(stations: list[Station]) -> list[Point]:
    """The vertices from the first station to the last, which is left out."""
    last = len(stations) - 1
    pins = [0, *(i for i in range(1, last) if stations[i].role == Role.PINNED), last]
    return [point for a, b in pairwise(pins) for point in _douglas_peucker(stations[a : b + 1])]


def simplify_closed(stations: list[Station]) -> list[Point]:
    """The vertices of a loop, starting from a station where it must bend if there is one."""
    anchor = max(range(len(stations)), key=lambda i: stations[i].role)
    return simplify_open(stations[anchor:] + stations[: anchor + 1])


def _douglas_peucker(stretch: list[Station]) -> list[Point]:
    """One line if that passes all gates; otherwise the stretch is split where it strays most."""
    split = 0 if _passes_gates(stretch) else _farthest(stretch)
    if split == 0:
        return [stretch[0].point]
    return _douglas_peucker(stretch[: split + 1]) + _douglas_peucker(stretch[split:])


def _passes_gates(stretch: list[Station]) -> bool:
    """Whether the chord passes between the solid and the open cell centre at every station."""
    start = stretch[0].point
    line = minus(stretch[-1].point, start)
    return all(
        abs(cross(line, minus(gate.point, start))) < HALF_CELL * dot(line, STEPS[gate.heading])
        for gate in stretch[1:-1]
    )


def _farthest(stretch: list[Station]) -> int:
    """The optional station farthest from the stretch's chord, or 0 if there is none."""
    start = stretch[0].point
    line = minus(stretch[-1].point, start)

    def distance(i: int) -> int:
        offset = minus(stretch[i].point, start)
        return squared(offset) if line == (0, 0) else abs(cross(line, offset))

    last = len(stretch) - 1
    skipped = last // _QUARTERS if last > _LONG_STRETCH else 1
    choices = (i for i in range(skipped, last - skipped + 1) if stretch[i].role != Role.GATE)
    return max(choices, key=distance, default=0)
