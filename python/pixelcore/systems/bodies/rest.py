"""What holds a sleeper up, noted so that a move of the window wakes it only if that has gone.

Waking it to find out would not do: what it rests on may be outside the window for a while.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import (
    CELL,
    FINITE,
    Array,
    ById,
    ListOf,
    Maybe,
    Record,
    TupleOf,
    whole,
)
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import ground_mask
from pixelcore.core.regions import Rect
from pixelcore.systems.bodies.columns import Column
from pixelcore.systems.bodies.footprint import Footprint, grown
from pixelcore.systems.bodies.table import Table

# A body that is within so many cells of something may be resting on it.
TOUCHING = 2
# A rebuild of physics shifts a sleeper by less than this, in cells or in radians.
_SHIFT, _TURN = 0.25, 0.01
_SPOT = np.dtype([("x", np.int64), ("y", np.int64)])

Pose = tuple[float, ...]  # x, y, cos and sin.
Wall = tuple[int, int]  # Which side of a window, from 0 for the left on round, and where it lies.


class Rest(NamedTuple):
    """A sleeper's pose, and all that it touched then, in world coordinates."""

    pose: Pose
    ground: NDArray[np.void]
    bodies: dict[int, Pose]
    walls: list[Wall]


_POSE = TupleOf(FINITE, FINITE, FINITE, FINITE)
_WALLS = ListOf(TupleOf(whole(0, 3), CELL))
REST = Column(
    "rest", Maybe(Record(Rest, pose=_POSE, ground=Array(_SPOT), bodies=ById(_POSE), walls=_WALLS))
)


def walls_touched(box: tuple[int, ...], window: Rect) -> list[Wall]:
    walls = enumerate(_edges(window))
    return [(side, edge) for side, edge in walls if abs(box[side] - edge) <= TOUCHING]


class Rests:
    def __init__(self, grid: Grid, table: Table) -> None:
        self._grid, self._table = grid, table
        self.noted = table.add_column(REST)

    def of(self, body: int) -> Rest | None:
        """Its note, unless it has moved since."""
        rest: Rest | None = self.noted.get(body)
        return rest if rest and _is_close(rest.pose, self._pose(body)) else None

    def note(self, body: int, footprint: Footprint, walls: list[Wall]) -> None:
        """An older note that still holds stays: walls that have come up since hold nothing up."""
        if self.of(body):
            return
        grid, table, around = self._grid, self._table, grown(footprint, TOUCHING)
        rows, columns = np.nonzero(around.mask)
        inside, is_ground = self._ground(columns + around.left, rows + around.top)
        xs, ys = (columns + around.left)[inside], (rows + around.top)[inside]
        ground = np.zeros(np.count_nonzero(is_ground), _SPOT)
        ground["x"], ground["y"] = xs[is_ground] + grid.left, ys[is_ground] + grid.top
        near = table.rows["id"][table.rows_near(footprint.box, TOUCHING)].tolist()
        bodies = {other: self._pose(other) for other in near if other != body}
        table.set(body, REST.name, Rest(self._pose(body), ground, bodies, walls))

    def drop(self, body: int) -> None:
        self._table.set(body, REST.name, None)

    def holds(self, rest: Rest, is_away: Callable[[int], bool]) -> bool:
        """Whether all that a sleeper touched is still there, as far as the window shows."""
        grid, edges = self._grid, _edges(self._grid.window)
        return (
            all(edges[side] == edge for side, edge in rest.walls)
            and bool(
                self._ground(rest.ground["x"] - grid.left, rest.ground["y"] - grid.top)[1].all()
            )
            and all(
                _is_close(pose, self._pose(other)) if other in self._table else is_away(other)
                for other, pose in rest.bodies.items()
            )
        )

    def _ground(
        self, xs: NDArray[np.int64], ys: NDArray[np.int64]
    ) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which of some cells are in the window, and which of those are ground."""
        grid = self._grid
        inside = (xs >= 0) & (xs < grid.width) & (ys >= 0) & (ys < grid.height)
        at = ys[inside], xs[inside]
        return inside, ground_mask(grid.planes.window("rank")[at], grid.planes.window("motion")[at])

    def _pose(self, body: int) -> Pose:
        x, y, cos, sin = self._table.get(body, "motion")[:4]
        return *self._grid.in_world((x, y)), cos, sin


def _edges(window: Rect) -> tuple[int, ...]:
    left, top = int(window.x), int(window.y)
    return left, top, left + int(window.width), top + int(window.height)


def _is_close(first: Pose, second: Pose) -> bool:
    slacks = _SHIFT, _SHIFT, _TURN, _TURN
    return all(abs(a - b) < slack for a, b, slack in zip(first, second, slacks, strict=True))
