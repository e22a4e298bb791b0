"""What characters know of bodies and do to them in a tick: the twin of cpp/characters/crowd.cpp."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.characters import FASTEST, LOAD, SPEED_UNIT, STRIKE
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.reference.systems.bodies.body_arrays import DYNAMIC, BodyArrays, Box
from pixelcore.reference.systems.characters.frame import AXES, X, Y

GHOST = 2  # The kind of a body that touches nothing.
IMPACT_SPEED = 30 * SPEED_UNIT  # A gentler touch is not reported.
_FAST_BODY = TICKS_PER_SECOND  # In cells a second.
_TURNING = 2  # The place of the torque or spin, after the two axes.


def whole(value: float) -> int:
    """The nearest whole number within the limit on speed."""
    return math.floor(min(max(value, -FASTEST), FASTEST) + 0.5)


class Body(NamedTuple):
    """The columns of a body that characters read."""

    id: int
    motion: list[float]
    center: list[float]
    mass: float
    inertia: float
    box: list[int]
    offset: int
    width: int
    height: int
    kind: int
    awake: int
    buried: int

    @property
    def bounds(self) -> Box:
        return Box(*self.box)

    @property
    def is_free(self) -> bool:
        return self.kind == DYNAMIC and not self.buried

    @property
    def velocity(self) -> list[int]:
        return [whole(speed * SPEED_UNIT) for speed in self.motion[4:6]]

    def owns(self, owner: int) -> bool:
        return 0 <= owner - self.offset < self.width * self.height

    def lever_at(self, point: Point, axis: int) -> float:
        """The speed of a point along an axis for each unit of spin."""
        (x, y, cos, sin), (u, v) = self.motion[:4], self.center
        return y + u * sin + v * cos - point[Y] if axis == X else point[X] - (x + u * cos - v * sin)

    def velocity_at(self, point: Point) -> list[int]:
        *_, vx, vy, spin = self.motion if self.awake else (0, 0, 0)
        return [whole(((vx, vy)[a] + spin * self.lever_at(point, a)) * SPEED_UNIT) for a in AXES]

    def yield_at(self, point: Point, axis: int) -> float:
        """The speed that a point gains along an axis from a unit of impulse there."""
        lever = self.lever_at(point, axis)
        return 1 / self.mass + lever * lever / self.inertia


class _Load(NamedTuple):
    force: list[float]
    kick: list[float]


class Crowd:
    def __init__(self, arrays: BodyArrays, carriers: list[int]) -> None:
        self.owner = arrays.owner
        columns = (arrays.rows[name].tolist() for name in Body._fields)
        self.by_id = {body.id: body for body in map(Body._make, zip(*columns, strict=True))}
        # Those that could cross a small character between two ticks.
        self.fast = [
            body
            for body in self.by_id.values()
            if body.awake and body.kind != GHOST and max(map(abs, body.motion[4:6])) > _FAST_BODY
        ]
        self.riders = Counter(carriers)
        self.strikes: list[tuple[int, int, float, float, float]] = []
        self._loads: dict[int, _Load] = {}

    def shown_at(self, x: int, y: int) -> Body:
        return next(body for body in self.by_id.values() if body.owns(int(self.owner[y, x])))

    def speed_to_come(self, body: Body, point: Point, axis: int) -> int:
        """With what other characters have done to it in this tick, so many do not overshoot."""
        speed = body.velocity_at(point)[axis]
        if body.id not in self._loads:
            return speed
        force, kick = self._loads[body.id]
        gain = kick[axis] + kick[_TURNING] * body.lever_at(point, axis)
        if axis == X:  # Whatever holds the body up takes the weight on it.
            gain += force[X] / body.mass / TICKS_PER_SECOND
        return speed + whole(gain * SPEED_UNIT)

    def press(self, body: Body, point: Point, axis: int, force: float) -> None:
        total = self._load_on(body).force
        total[axis] += force
        total[_TURNING] += force * body.lever_at(point, axis)

    def kick(self, body: Body, point: Point, axis: int, impulse: float) -> None:
        total = self._load_on(body).kick
        total[axis] += impulse / body.mass
        total[_TURNING] += impulse * body.lever_at(point, axis) / body.inertia

    def outcome(self) -> tuple[NDArray[Any], NDArray[Any]] | None:
        if not (self._loads or self.strikes):
            return None
        loads = [(body, *self._loads[body]) for body in sorted(self._loads)]
        return np.array(loads, LOAD), np.array(self.strikes, STRIKE)

    def _load_on(self, body: Body) -> _Load:
        return self._loads.setdefault(body.id, _Load([0.0] * 3, [0.0] * 3))
