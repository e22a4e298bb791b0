import math

from pixelcore.api.handles.body import Body
from pixelcore.api.handles.handle import Handle
from pixelcore.api.joint_kinds import Motor, checked_motor
from pixelcore.core.checks import Point
from pixelcore.errors import BadValueError
from pixelcore.runtime.commands import joints
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.joints.making import Drive
from pixelcore.systems.physics.joints import require_motor


class Joint(Handle):
    """What holds a body to another or to the world, from `World.join`."""

    __slots__ = ()
    _part = "joints"

    @property
    def bodies(self) -> tuple[Body, Body | None]:
        """`a` and `b`, which is `None` for the world. An end follows its pixel through a split."""
        with self._living() as sim:
            a, *b = (Body(self._session, body) for body in sim.joints.bodies_of(self._id))
            return a, b[0] if b else None

    @property
    def points(self) -> tuple[Point, Point]:
        """Where its two ends are now."""
        with self._living() as sim:
            for body in sim.joints.bodies_of(self._id):
                if body not in sim.bodies:
                    raise BadValueError(
                        f"body {body} of joint {self._id} is outside the window;"
                        " focus on it to load it"
                    )
            return sim.joints.points_of(self._id)

    @property
    def force(self) -> float:
        """The size of the force that it bore when it last moved, in kg·cells/s²."""
        with self._living() as sim:
            return float(sim.joints.table[self._id]["force"])

    @property
    def torque(self) -> float:
        """The same for the torque, in kg·cells²/s²."""
        with self._living() as sim:
            return float(sim.joints.table[self._id]["torque"])

    @property
    def motor(self) -> Motor | None:
        with self._living() as sim:
            link = sim.joints.table[self._id]
            speed, force = float(link["motor_speed"]), float(link["motor_force"])
            return Motor(speed, force if force < math.inf else None) if link["has_motor"] else None

    @motor.setter
    def motor(self, value: Motor | None) -> None:
        drive = drive_of(checked_motor("motor", value))
        with self._living() as sim:
            if drive:
                require_motor(int(sim.joints.table[self._id]["kind"]))
            self._session.submit(joints.set_motor, self._id, drive)

    def remove(self) -> None:
        """Lets go of its bodies, with no event."""
        with self._living():
            self._session.submit(joints.remove, self._id)

    def _exists(self, sim: Simulation) -> bool:
        return self._id in sim.joints.table


def drive_of(motor: Motor | None) -> Drive | None:
    if motor is None:
        return None
    return Drive(motor.speed, math.inf if motor.max_force is None else motor.max_force)
