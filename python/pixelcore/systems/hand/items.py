"""Bodies as hands see them: in world coordinates, and never moved into the ground."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.forms import Maybe
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import ground_mask
from pixelcore.core.resources import LOAD, Load
from pixelcore.core.units import GRAVITY, TICKS_PER_SECOND, TIME_STEP
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.bodies.body import LoadedBody
from pixelcore.systems.bodies.columns import Column
from pixelcore.systems.hand.boxes import around
from pixelcore.systems.hand.shoving import Shove, slide
from pixelcore.systems.hand.vectors import ZERO, length, minus, plus, scaled, towards
from pixelcore.systems.joints.joints import Joints
from pixelcore.systems.physics.port import BodyKind, Motion

PAYLOAD = Column("payload", Maybe(LOAD))

# Physics rounds to float32, so a body this near its place has arrived.
_ARRIVED = 0.02
# A tethered body is steered at this many times its distance from its place a second, up to a cap.
_TUG_RATE, _FASTEST_TUG = 20.0, 300.0
_SPIN_KEPT = 0.5


class Items:
    def __init__(self, grid: Grid, bodies: Bodies, joints: Joints) -> None:
        self.grid, self.bodies, self._joints = grid, bodies, joints
        # The load that each loaded payload stands for.
        self.payloads: Mapping[int, Load] = bodies.add_column(PAYLOAD)

    def __contains__(self, body: int) -> bool:
        """Whether it is alive and loaded."""
        return body in self.bodies

    def position(self, body: int) -> Point:
        motion = self.bodies[body].motion
        return self.grid.in_world((motion.x, motion.y))

    def center(self, body: int) -> Point:
        return self.grid.in_world(self.bodies[body].center)

    def velocity(self, body: int) -> Point:
        motion = self.bodies[body].motion
        return motion.vx, motion.vy

    def mass(self, body: int) -> float:
        return self.bodies[body].mass

    def radius(self, body: int) -> float:
        """Of a circle about its position that holds it."""
        loaded = self.bodies[body]
        return length((loaded["width"], loaded["height"])) / 2

    def is_pickable(self, body: int) -> bool:
        return bool(self.bodies[body]["pickable"])

    def distance(self, body: int, point: Point) -> float:
        """To its nearest pixel."""
        x, y, cos, sin = self.bodies[body].motion[:4]
        dx, dy = minus(self.grid.in_window(point), (x, y))
        mask = self.bodies[body].mask
        rows, columns = mask.nonzero()
        across = np.maximum(abs(columns + (0.5 - mask.shape[1] / 2 - dx * cos - dy * sin)) - 0.5, 0)
        down = np.maximum(abs(rows + (0.5 - mask.shape[0] / 2 - dy * cos + dx * sin)) - 0.5, 0)
        return math.sqrt((across * across + down * down).min())

    def around(self, point: Point, radius: float) -> list[int]:
        """From the broadphase: all within `radius`, and some that are a little further."""
        return self.bodies.near(around(self.grid.in_window(point), radius + 1))

    def reachable(self, body: int, goal: Point | None = None) -> Point | None:
        """How near to `goal` it can slide, or None if it is stuck in the ground."""
        x, y, cos, sin = self.bodies[body].motion[:4]
        start = self.grid.in_world((x, y))
        mask = self.bodies[body].mask
        return self.slide(mask, start, goal or start, (cos, sin))

    def slide(
        self, mask: NDArray[np.bool_], start: Point, goal: Point, rotation: Point = (1, 0)
    ) -> Point | None:
        return slide(self.grid, mask, rotation, start, goal)[0]

    def keep(self, tick: int, body: int, kind: BodyKind, goal: Point | None) -> bool:
        """Has a body make for `goal` in this tick, or stay put. Gives whether it was there."""
        loaded = self.bodies[body]
        if loaded["paused"]:
            return False
        if goal and self._joints.is_tethered(body):
            self._tug(loaded, goal)
            return False
        loaded.impose_kind(kind)
        x, y, cos, sin, *speeds = loaded.motion
        start = self.grid.in_world((x, y))
        end = goal or start
        arrived = length(minus(end, start)) < _ARRIVED
        if not arrived and kind == BodyKind.KINEMATIC and self.bodies.simulated:
            end = Shove(self.grid, self.bodies, self._joints, body).reach(end)
        elif not arrived:
            end = self.reachable(body, end) or start
        way = minus(end, start)
        if length(way) < _ARRIVED:
            if any(speeds):
                place = (x, y) if goal is None else self.grid.in_window(end)
                loaded.set_motion(Motion(*place, cos, sin))
        elif (
            self.bodies.simulated and length(way) * TICKS_PER_SECOND < self.bodies.limits.max_speed
        ):
            # With a velocity, it pushes what it meets.
            loaded.set_motion(Motion(x, y, cos, sin, *scaled(way, TICKS_PER_SECOND)))
        else:
            self.put(tick, body, end)
        return arrived

    def put(self, tick: int, body: int, at: Point) -> None:
        """Moves it at once, and stops it."""
        loaded, (x, y) = self.bodies[body], self.grid.in_window(at)
        loaded.set_motion(loaded.motion._replace(vx=0, vy=0, spin=0))
        loaded.place(tick, x=x, y=y)

    def let_go(self, tick: int, body: int, velocity: Point = ZERO, spin: float = 0) -> None:
        at = self.reachable(body)
        if at is not None and at != self.position(body):
            self.put(tick, body, at)
        self.free(body, velocity, spin)

    def free(self, body: int, velocity: Point, spin: float = 0) -> None:
        loaded = self.bodies[body]
        loaded.reshape()
        loaded.impose_kind(None)
        loaded.change_speeds(vx=velocity[0], vy=velocity[1], spin=spin)

    def is_on_ground(self, body: int) -> bool:
        x, y = start = self.position(body)
        end = self.reachable(body, plus(start, (0, 1)))
        return end != (x, y + 1)

    def ground(self, columns: Any, rows: Any) -> NDArray[np.bool_]:
        """Whether cells of the window are terrain, or powder that rests on it."""
        planes = self.grid.planes
        rank, motion = planes.window("rank")[rows, columns], planes.window("motion")[rows, columns]
        return ground_mask(rank, motion)

    def ground_below(self, point: Point) -> Point:
        """Where something at `point` would land. Outside the window, that is the point itself."""
        x, y = self.grid.in_window(point)
        if not (0 <= x < self.grid.width and 0 <= y < self.grid.height):
            return point
        found = np.flatnonzero(self.ground(int(x), np.s_[int(y) :]))
        return point[0], float(
            self.grid.top + (int(y) + found[0] if len(found) else self.grid.height)
        )

    def _tug(self, loaded: LoadedBody, goal: Point) -> None:
        """Steers a body that stays dynamic, so that its joints have the last word."""
        loaded.impose_kind(None)
        wanted = scaled(minus(goal, self.position(loaded.id)), _TUG_RATE)
        vx, vy = towards(ZERO, wanted, _FASTEST_TUG)
        loaded.change_speeds(
            vx=vx, vy=vy - GRAVITY * TIME_STEP / 2, spin=loaded.motion.spin * _SPIN_KEPT
        )
