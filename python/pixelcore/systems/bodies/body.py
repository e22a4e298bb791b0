"""One loaded body, as other systems and handles see it. Places count from the window's corner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box, Point
from pixelcore.systems.bodies.cycle import Cycle
from pixelcore.systems.bodies.dynamics import point_at, velocity_at
from pixelcore.systems.bodies.table import Pixels
from pixelcore.systems.physics.port import BodyKind, Motion, Starts, Vertices


class LoadedBody:
    """It holds only an id, so it is good for as long as the body is in the window."""

    __slots__ = ("_cycle", "id")

    def __init__(self, cycle: Cycle, body: int) -> None:
        self._cycle, self.id = cycle, body

    def __getitem__(self, column: str) -> Any:
        return self._cycle.table.get(self.id, column)

    def __setitem__(self, column: str, value: Any) -> None:
        """For a column that physics does not read."""
        self._cycle.table.set(self.id, column, value)

    @property
    def motion(self) -> Motion:
        return Motion._make(self["motion"])

    @property
    def mass(self) -> float:
        return self._cycle.dynamics.weigh(self.id).mass

    @property
    def center(self) -> Point:
        """Of mass."""
        return point_at(self._record, self._cycle.dynamics.weigh(self.id).center)

    @property
    def velocity(self) -> Point:
        """Of the centre of mass."""
        return velocity_at(self._record, self._cycle.dynamics.weigh(self.id).center)

    @property
    def pixels(self) -> Pixels:
        """A view, `[y, x]`."""
        return self._cycle.table.pixels(self.id)

    @property
    def mask(self) -> NDArray[np.bool_]:
        return self.pixels["material"].astype(np.bool_)

    @property
    def pieces(self) -> tuple[Vertices, Starts]:
        """The collider's vertices, from the pixel grid's centre, and where each piece starts."""
        return self._cycle.dynamics.pieces(self.id)

    def colliding_near(self, box: Box, margin: int) -> list[int]:
        """The bodies about a box that it would not pass through, by their kinds and groups."""
        return self._cycle.dynamics.colliding_near(self.id, box, margin)

    def set_motion(self, motion: Motion) -> None:
        """Its cells follow with the next tick."""
        self._cycle.dynamics.set_motion(self.id, motion)

    def change_speeds(self, **speeds: float) -> None:
        """Takes any of `vx`, `vy` and `spin`, which are of the centre of mass as it is now."""
        self._cycle.reshape(self.id)
        if waiting := self["paused"]:
            self["paused"] = self._cycle.dynamics.port.limits.capped(
                Motion(0, 0, 1, 0, *waiting)._replace(**speeds)
            )[4:]
        else:
            self.set_motion(self.motion._replace(**speeds))

    def place(self, tick: int, **pose: float) -> None:
        """Moves it at once. A short move sweeps loose matter along, as a tick's would."""
        self._cycle.dynamics.wake_around(self.id)
        self.set_motion(self.motion._replace(**pose))
        self._cycle.blit(tick, exact=self.id)

    def apply_impulse(self, impulse: Point, point: Point | None = None) -> None:
        self._cycle.apply_impulse(self.id, impulse, point)

    def take_blow(self, tick: int, point: Point, speed: float) -> None:
        """For an impact that physics does not know of. A brittle body shatters."""
        if (limit := self["shatters_at"]) is not None and speed > limit:
            self._cycle.shatter(tick, self.id, point)

    def impose_kind(self, kind: BodyKind | None, *, wake: bool = True) -> None:
        """Overrides its own kind, until it is given `None` or the body leaves the window."""
        self["imposed_kind"] = None if kind is None else int(kind)
        self._cycle.dynamics.follow_kind(self.id, wake=wake)

    def set_own_kind(self, kind: BodyKind) -> None:
        self["own_kind"] = int(kind)
        self._cycle.dynamics.follow_kind(self.id)

    def pause(self) -> None:
        """Holds it still, whatever its kind, and keeps its velocity for `resume`."""
        if not self["paused"]:
            motion, was_awake = self.motion, self["awake"]
            self["paused"] = motion[4:]
            self._cycle.dynamics.follow_kind(self.id, wake=False)
            if was_awake:
                self.set_motion(Motion(*motion[:4]))

    def resume(self) -> None:
        if waiting := self["paused"]:
            self["paused"] = None
            self._cycle.dynamics.follow_kind(self.id, wake=False)
            self.set_motion(Motion._make((*self.motion[:4], *waiting)))

    def wake(self) -> None:
        self._cycle.dynamics.wake([self.id])

    def reshape(self) -> None:
        """Brings the mass and centre that physics has up to date with its pixels."""
        self._cycle.reshape(self.id)

    def remove(self) -> None:
        self._cycle.remove(self.id)

    @property
    def _record(self) -> Any:
        return self._cycle.table.record(self.id)
