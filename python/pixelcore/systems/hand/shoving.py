"""How far a body that a hand moves can get among other bodies.

Physics lets nothing stop such a body. So its move is cut short beforehand, at bodies that cannot be
pushed, and at those that would jam against the ground or each other.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.grid import Grid
from pixelcore.core.units import TIME_STEP
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.hand.vectors import ZERO, length, minus, plus, scaled, towards
from pixelcore.systems.joints.joints import Joints
from pixelcore.systems.physics.port import BodyKind

# In cells a tick. A faster body first stops at what it is to push, or it would be inside that
# before physics saw them touch.
_GENTLE_PUSH = 1.0
_LONGEST_PUSH = 8.0
_TOUCHING = 0.45  # cells
_MOST_PUSHED = 24  # Any more bodies count as fixed for this tick.
_ONE = 1 << 16
_FAR = 1 << 15

Spot = tuple[int, int]
Placed = tuple[NDArray[np.bool_], Spot, Spot]  # A mask, its rotation and its centre, for `slide`.


def slide(
    grid: Grid,
    mask: NDArray[np.bool_],
    rotation: Point,
    start: Point,
    goal: Point,
    obstacles: Sequence[Placed] = (),
) -> tuple[Point | None, list[int]]:
    """Where a shape stops, or None if it is stuck in the ground, and the obstacles that it met."""
    target = _subcells(grid, goal)
    end, met = grid.kernels.hand.slide(
        grid.cells, mask, _fixed(rotation), _subcells(grid, start), target, obstacles
    )
    if end is None:
        return None, met
    return goal if end == target else grid.in_world(scaled(end, 1 / SUBCELLS)), met


class Shove:
    """One move of one body, in world coordinates."""

    def __init__(self, grid: Grid, bodies: Bodies, joints: Joints, body: int) -> None:
        self._grid, self._bodies, self._joints, self._body = grid, bodies, joints, body
        self._pushed: dict[int, Point] = {}  # Where each could get to.

    def reach(self, goal: Point) -> Point:
        body, start = self._body, self._position(self._body)
        end, met = self._slide(body, goal, self._near(body, goal))
        if not any(map(self._is_loose, met)):
            return end
        goal = towards(start, goal, _LONGEST_PUSH)
        pushing = self._push(body, goal, minus(goal, start))
        return pushing if self._pushed else end

    def _push(self, body: int, goal: Point, way: Point) -> Point:
        """Moves a body, after pushing each loose one that it meets as far along `way` as can be."""
        near = within_reach = self._near(body, goal)
        if length(way) > _GENTLE_PUSH:
            _, within_reach = self._slide(
                body, towards(self._position(body), goal, _TOUCHING), near
            )
        while True:
            end, met = self._slide(body, goal, near)
            fresh = (other for other in met if other in within_reach and other not in self._pushed)
            loose = list(filter(self._is_loose, fresh))
            if not loose or len(self._pushed) >= _MOST_PUSHED:
                return end
            for other in loose:
                if other not in self._pushed:
                    self._give_way(other, way)

    def _give_way(self, body: int, way: Point) -> None:
        self._pushed[body] = start = self._position(body)
        if self._joints.is_tethered(body):
            way = towards(ZERO, way, _GENTLE_PUSH)  # Its joints may not let it go at all.
        goal = plus(start, way)
        end = self._push(body, goal, way)
        if abs(end[0] - goal[0]) > abs(way[0]) / 2:
            # It may ride up a slope or over a bump.
            over = self._push(body, (goal[0], start[1] - abs(way[0]) - 1), way)
            end = min(end, over, key=lambda place: abs(place[0] - goal[0]))
        self._pushed[body] = end

    def _slide(self, body: int, goal: Point, near: list[int]) -> tuple[Point, list[int]]:
        places = [(other, place) for other in near for place in self._places(other)]
        obstacles = [
            (self._bodies[other].mask, _fixed(self._rotation(other)), _subcells(self._grid, place))
            for other, place in places
        ]
        mask, start = self._bodies[body].mask, self._position(body)
        end, met = slide(self._grid, mask, self._rotation(body), start, goal, obstacles)
        return end or start, [places[index][0] for index in met]

    def _places(self, body: int) -> list[Point]:
        """One that nothing can push is also in the way where it is about to be."""
        place, motion = self._position(body), self._bodies[body].motion
        if self._is_loose(body):
            return [self._pushed.get(body, place)]
        move = scaled((motion.vx, motion.vy), TIME_STEP)
        return [place] if move == ZERO else [place, plus(place, move)]

    def _near(self, body: int, goal: Point) -> list[int]:
        """The bodies that it could touch on its way."""
        grid, loaded = self._grid, self._bodies[body]
        (x, y), (to_x, to_y) = loaded.motion[:2], grid.in_window(goal)
        margin = math.ceil(length((loaded["width"], loaded["height"])) / 2 + _LONGEST_PUSH)
        box = min(x, to_x), min(y, to_y), max(x, to_x), max(y, to_y)
        near = loaded.colliding_near(box, margin)
        passed = {self._body, *self._joints.passed_by(body)} if near else ()
        return [other for other in near if other not in passed]

    def _is_loose(self, body: int) -> bool:
        """A tethered body that did not give way to the last push is held fast by its joints."""
        loaded = self._bodies[body]
        if loaded["kind"] != BodyKind.DYNAMIC or loaded["buried"]:
            return False
        return not (self._joints.is_tethered(body) and self._is_dented(body))

    def _is_dented(self, body: int) -> bool:
        """Whether the centre of a pixel of the moved body lies in this one."""
        mover, other = self._bodies[self._body], self._bodies[body]
        (x, y, cos, sin), mask = mover.motion[:4], mover.mask
        v, u = (np.argwhere(mask) + 0.5 - np.divide(mask.shape, 2)).T
        (left, top, turn_cos, turn_sin), mask = other.motion[:4], other.mask
        dx, dy = x + u * cos - v * sin - left, y + u * sin + v * cos - top
        spots = np.column_stack((dy * turn_cos - dx * turn_sin, dx * turn_cos + dy * turn_sin))
        spots += np.divide(mask.shape, 2)
        rows, columns = spots[((spots >= 0) & (spots < mask.shape)).all(axis=1)].astype(np.intp).T
        return bool(mask[rows, columns].any())

    def _position(self, body: int) -> Point:
        motion = self._bodies[body].motion
        return self._grid.in_world((motion.x, motion.y))

    def _rotation(self, body: int) -> Point:
        motion = self._bodies[body].motion
        return motion.cos, motion.sin


def _fixed(rotation: Point) -> Spot:
    cos, sin = (min(max(int(part * _ONE), -_ONE), _ONE) for part in rotation)
    return cos, sin


def _subcells(grid: Grid, point: Point) -> Spot:
    x, y = (round(min(max(v, -_FAR), _FAR) * SUBCELLS) for v in grid.in_window(point))
    return x, y
