import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.api.handles.handle import Handle
from pixelcore.core import checks
from pixelcore.core.checks import Point
from pixelcore.core.grid.planes import AIR
from pixelcore.core.resources import Lot
from pixelcore.rendering.palette import palette_of
from pixelcore.runtime.commands import bodies
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.physics.port import BodyKind, Motion

if TYPE_CHECKING:
    from shapely import Geometry


class Body(Handle):
    """A rigid body made of pixels, from `World.spawn`."""

    __slots__ = ()
    _part = "bodies"

    @property
    def awake(self) -> bool:
        return bool(self._field("awake"))

    @property
    def loaded(self) -> bool:
        """Whether it is in the window. Only then can it be read or changed."""
        with self._session as sim:
            if not self.alive:
                self._refuse_dead()
            return self._exists(sim)

    @property
    def kinematic(self) -> bool:
        """Whether it keeps its velocity whatever hits it. It then passes through terrain."""
        return bool(self._field("own_kind") == BodyKind.KINEMATIC)

    @kinematic.setter
    def kinematic(self, value: bool) -> None:
        kind = BodyKind.KINEMATIC if checks.flag("kinematic", value) else BodyKind.DYNAMIC
        with self._living():
            self._session.submit(bodies.set_own_kind, self._id, kind)

    @property
    def pickable(self) -> bool:
        """Whether a hand can grab it."""
        return bool(self._field("pickable"))

    @property
    def persist(self) -> bool:
        """Whether it is kept when it leaves a streamed window."""
        return bool(self._field("persist"))

    @property
    def payload(self) -> dict[str, int] | None:
        """A copy of the resources that it stands for."""
        with self._living() as sim:
            payload = sim.hands.payload_of(self._id)
            return None if payload is None else payload.amounts()

    @property
    def lots(self) -> list[Lot]:
        """Its payload, tier by tier and with its quality."""
        with self._living() as sim:
            payload = sim.hands.payload_of(self._id)
            return payload.lots() if payload else []

    @property
    def detail(self) -> int:
        """0, except for a payload at rest: that has 1 near a hand, and 2 far from every hand."""
        with self._living() as sim:
            return sim.hands.detail.of_body(self._id)

    @property
    def position(self) -> Point:
        """The centre of its pixel grid."""
        with self._living() as sim:
            motion = sim.bodies[self._id].motion
            return sim.grid.in_world((motion.x, motion.y))

    @position.setter
    def position(self, value: Point) -> None:
        with self._living() as sim:
            x, y = in_window(sim, "position", value)
            self._session.submit(bodies.place, self._id, x=x, y=y)

    @property
    def center_of_mass(self) -> Point:
        with self._living() as sim:
            return sim.grid.in_world(sim.bodies[self._id].center)

    @property
    def angle(self) -> float:
        """Radians, clockwise on screen, from -π to π. It is set about `position`."""
        motion = self._motion()
        return math.atan2(motion.sin, motion.cos)

    @angle.setter
    def angle(self, value: float) -> None:
        angle = checks.number("angle", value)
        with self._living():
            self._session.submit(bodies.place, self._id, cos=math.cos(angle), sin=math.sin(angle))

    @property
    def velocity(self) -> Point:
        """Of the centre of mass, in cells a second."""
        with self._living() as sim:
            return sim.bodies[self._id].velocity

    @velocity.setter
    def velocity(self, value: Point) -> None:
        vx, vy = checks.point("velocity", value, math.inf)
        with self._living():
            self._session.submit(bodies.change_speeds, self._id, vx=vx, vy=vy)

    @property
    def spin(self) -> float:
        """Radians a second."""
        return self._motion().spin

    @spin.setter
    def spin(self, value: float) -> None:
        spin = checks.number("spin", value)
        with self._living():
            self._session.submit(bodies.change_speeds, self._id, spin=spin)

    @property
    def mass(self) -> float:
        """In kg, where a cell of water weighs 1."""
        with self._living() as sim:
            return sim.bodies[self._id].mass

    @property
    def mask(self) -> NDArray[np.bool_]:
        """A copy of its pixel grid, `[y, x]`, that is true where it has a pixel."""
        with self._living() as sim:
            return sim.bodies[self._id].mask

    @property
    def collider(self) -> "Geometry":
        """The shape that it collides with, as a shapely geometry in world coordinates."""
        import shapely

        with self._living() as sim:
            vertices, starts = sim.bodies[self._id].pieces
            origin, (cos, sin) = self.position, self._motion()[2:4]
        pieces = [shapely.Polygon(piece) for piece in np.split(vertices, starts[1:-1])]
        turn = np.array([[cos, sin], [-sin, cos]])
        placed = shapely.transform(shapely.union_all(pieces), lambda xy: xy @ turn + origin)
        # Rounding can make an outline cross itself where two pieces touch at a point.
        return placed if placed.is_valid else placed.buffer(0)

    def image(self) -> NDArray[np.uint8]:
        """Its pixels as RGBA, unrotated."""
        with self._living() as sim:
            pixels = sim.bodies[self._id].pixels
            material, look, own = pixels["material"], pixels["look"], pixels["color"]
            palette = palette_of(sim.settings.materials).colours
            image = np.where(own[..., 3:], own, palette[material, look])
            image[..., 3] = 255
            image[material == AIR] = 0
            return image

    def apply_impulse(self, impulse: Point, point: Point | None = None) -> None:
        """In kg·cells/s, at a point in the world or else at the centre of mass."""
        impulse = checks.point("impulse", impulse, checks.MAX_IMPULSE)
        with self._living() as sim:
            at = None if point is None else in_window(sim, "point", point)
            self._session.submit(bodies.apply_impulse, self._id, impulse, at)

    def remove(self) -> None:
        """Takes it out of the world, with all its matter."""
        with self._living():
            self._session.submit(bodies.remove, self._id)

    def _exists(self, sim: Simulation) -> bool:
        return self._id in sim.bodies

    def _field(self, name: str) -> Any:
        with self._living() as sim:
            return sim.bodies[self._id][name]

    def _motion(self) -> Motion:
        return Motion._make(self._field("motion"))


def in_window(sim: Simulation, name: str, point: Any) -> Point:
    """Checks a user's point, and counts it from the window's corner."""
    return sim.grid.in_window(checks.point(name, point))
