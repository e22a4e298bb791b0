"""Chains for a terrain tile.

Each edge between a solid and an open cell belongs to the tile of the open one. Where a surface
passes from one tile to another, both work out the joint from the 4×4 cells round that corner.
"""

from typing import NamedTuple

from .points import (
    CELL,
    HALF_CELL,
    Mask,
    Paths,
    Point,
    check_mask,
    in_cells,
    in_quarters,
    minus,
    moved,
)
from .smoothing import (
    CONCAVE,
    CONVEX,
    HEADINGS,
    STEPS,
    Role,
    Side,
    Station,
    cell_ahead,
    place_stations,
    simplify_closed,
    simplify_open,
)

TERRAIN_MARGIN = 2
_TILE = 32
_RAMP = 8  # The cells to either side over which a one-cell step is smoothed.
_LOOP_OVERLAP = 3  # A loop repeats its first vertex to close, and two more for the ghosts.


def terrain_chains(solid: Mask, margin: int) -> Paths:
    """The surfaces that face a tile's open cells, as chains with a ghost vertex at each end."""
    check_mask(solid)
    if margin < TERRAIN_MARGIN:
        raise ValueError("the margin must be at least TERRAIN_MARGIN")
    if solid.shape != (_TILE + 2 * margin,) * 2:
        raise ValueError("expected a 32×32 tile with its margin on every side")
    return in_cells(_Tile(solid, margin).chains())


class _Edge(NamedTuple):
    """One cell's length of surface."""

    start: Point
    heading: int

    @property
    def end(self) -> Point:
        return moved(self.start, STEPS[self.heading])

    @property
    def middle(self) -> Point:
        return moved(in_quarters(self.start), STEPS[self.heading], HALF_CELL)

    @property
    def is_owned(self) -> bool:
        """Whether the open cell beside this edge lies in the tile."""
        x, y = cell_ahead(self.start, self.heading - 1)
        return 0 <= x < _TILE and 0 <= y < _TILE


class _Joint(NamedTuple):
    """Where the chains of two tiles meet. Ghosts tell Box2D how the surface goes on from there."""

    point: Point
    shift: int  # along the path, from the corner where the tiles' edges meet
    ghost_before: Point
    ghost_after: Point


class _Tile:
    """Traces the surfaces of one tile."""

    def __init__(self, solid: Mask, margin: int) -> None:
        self._rows: list[list[int]] = solid.tolist()
        self._margin = margin
        self._traced: set[_Edge] = set()

    def chains(self) -> list[list[Point]]:
        """First the chains that enter from another tile, then the loops that lie wholly inside."""
        edges = [
            _Edge(minus((x, y), cell_ahead((0, 0), heading - 1)), heading)
            for y in range(_TILE)
            for x in range(_TILE)
            if not self._is_solid((x, y))
            for heading in range(HEADINGS)
            if self._is_solid(moved((x, y), STEPS[(heading + 1) % HEADINGS]))
        ]
        chains = [self._open_chain(edge) for edge in edges if not self._previous(edge).is_owned]
        chains += [self._loop(e) for e in edges if e not in self._traced and self._turn_in(e)]
        return [chain for chain in chains if chain]

    def _is_solid(self, cell: Point) -> bool:
        return self._rows[cell[1] + self._margin][cell[0] + self._margin] != 0

    def _turn_between(self, outer: Point, inner: Point) -> int:
        """Concave turns come first, so that cells which share only a corner form one wall."""
        return CONCAVE if self._is_solid(outer) else 0 if self._is_solid(inner) else CONVEX

    def _turn_out(self, edge: _Edge) -> int:
        corner, heading = edge.end, edge.heading
        return self._turn_between(cell_ahead(corner, heading - 1), cell_ahead(corner, heading))

    def _turn_in(self, edge: _Edge) -> int:
        corner, heading = edge
        return self._turn_between(cell_ahead(corner, heading + 2), cell_ahead(corner, heading + 1))

    def _next(self, edge: _Edge) -> _Edge:
        return _Edge(edge.end, (edge.heading + self._turn_out(edge)) % HEADINGS)

    def _previous(self, edge: _Edge) -> _Edge:
        heading = (edge.heading - self._turn_in(edge)) % HEADINGS
        return _Edge(minus(edge.start, STEPS[heading]), heading)

    def _is_step(self, edge: _Edge) -> bool:
        return self._turn_in(edge) * self._turn_out(edge) < 0

    def _joint(self, into: _Edge, out: _Edge) -> _Joint:
        """The joint between two edges. Beside a one-cell step, it lies on the ramp."""
        before, after = self._previous(into), self._next(out)
        point = in_quarters(out.start)
        if into.heading == out.heading:
            # A ramp to a step one cell away has already left the cell edge here.
            bends = (self._turn_in(into), before), (self._turn_out(out), after)
            lean = sum(turn for turn, edge in bends if turn and self._is_step(edge))
            if abs(lean) == 1:
                point = moved(point, STEPS[(into.heading + lean) % HEADINGS])
            step = STEPS[into.heading]
            return _Joint(point, 0, moved(point, step, -CELL), moved(point, step, CELL))
        if self._is_step(into):
            return _Joint(into.middle, -HALF_CELL, before.middle, out.middle)
        if self._is_step(out):
            return _Joint(out.middle, HALF_CELL, into.middle, after.middle)
        return _Joint(point, 0, in_quarters(into.start), in_quarters(out.end))

    def _follow(self, edge: _Edge) -> list[_Edge]:
        """The edges from this one on, until the surface leaves the tile or closes."""
        path = []
        while edge.is_owned and edge not in self._traced:
            self._traced.add(edge)
            path.append(edge)
            edge = self._next(edge)
        return path

    def _sides(self, path: list[_Edge]) -> list[Side]:
        """Joins the edges that run straight on."""
        sides: list[Side] = []
        for edge in path:
            if not sides or sides[-1].heading != edge.heading:
                sides.append(
                    Side(
                        edge.start, edge.heading, length=0, turn_in=self._turn_in(edge), turn_out=0
                    )
                )
            sides[-1].length += 1
            sides[-1].turn_out = self._turn_out(edge)
        return sides

    def _open_chain(self, first: _Edge) -> list[Point]:
        """The smoothed chain from the joint before `first` to that where it leaves the tile."""
        path = self._follow(first)
        before, beyond = self._previous(first), self._next(path[-1])
        sides = self._sides([before, *path, beyond])
        # A side that runs out of sight is taken to be long.
        lead = 2 * _RAMP if sides[0].turn_in == 0 else 0
        sides[0].start = moved(sides[0].start, STEPS[sides[0].heading], -lead)
        sides[0].length += lead
        if sides[-1].turn_out == 0:
            sides[-1].length += 2 * _RAMP

        head, tail = self._joint(before, first), self._joint(path[-1], beyond)
        begin = (lead + 1) * CELL + head.shift
        end = (lead + 1 + len(path)) * CELL + tail.shift
        if begin >= end:
            return []
        stations = [
            Station(head.point, begin, heading=0, role=Role.PINNED),
            *(
                s
                for s in place_stations(sides, closed=False, ramp=_RAMP)
                if begin < s.distance < end
            ),
            Station(tail.point, end, heading=0, role=Role.PINNED),
        ]
        return [head.ghost_before, *simplify_open(stations), tail.point, tail.ghost_after]

    def _loop(self, first: _Edge) -> list[Point]:
        sides = self._sides(self._follow(first))
        loop = simplify_closed(place_stations(sides, closed=True, ramp=_RAMP))
        return loop + loop[:_LOOP_OVERLAP]
