"""A caller of the physics port that owns the truth about its bodies, as a world does."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from pixelcore.systems.physics import create_physics
from pixelcore.systems.physics.joints import JOINT, WORLD, JointKind
from pixelcore.systems.physics.port import ENTRY, BodyKind


class Solid(NamedTuple):
    vertices: np.ndarray
    starts: np.ndarray
    mass: float
    center: tuple[float, float]
    inertia: float
    friction: float = 0.6
    restitution: float = 0.0
    group: int = 0
    imposed_group: int = 0
    upright: bool = False


def outlines(*runs):
    starts = np.cumsum([0, *map(len, runs)], dtype=np.int32)
    return np.array([point for run in runs for point in run], np.float32).reshape(-1, 2), starts


def plain_surfaces(vertices):
    return np.tile(np.array([0.6, 0, 0], np.float32), (len(vertices), 1))


def block(width=16, height=16, density=1, **surface):
    """Its origin is its corner, so that the centre of mass is somewhere else."""
    mass = width * height * density
    shape = outlines([(0, 0), (width, 0), (width, height), (0, height)])
    center, inertia = (width / 2, height / 2), mass * (width**2 + height**2) / 12
    return Solid(*shape, mass, center, inertia, **surface)


def motion(x, y, angle=0, vx=0, vy=0, spin=0):
    return np.array([x, y, math.cos(angle), math.sin(angle), vx, vy, spin], float)


class Rig:
    def __init__(self, choice, **options):
        self.port = create_physics(choice, **options)
        self.solids, self.motions, self.awake, self.tiles = {}, {}, {}, {}
        self.joints, self.loads = {}, {}

    def add(self, body, solid, row, kind=BodyKind.DYNAMIC, awake=True):
        fields = solid._asdict() | {"id": body, "motion": row, "awake": awake, "kind": kind}
        entry = tuple(fields[name] for name in ENTRY.names)
        self.port.set_bodies(np.array([entry], ENTRY), [(solid.vertices, solid.starts)])
        self.solids[body], self.motions[body], self.awake[body] = (solid, kind), row, awake

    def remove(self, body):
        self.port.remove_body(body)
        del self.solids[body], self.motions[body], self.awake[body]

    def join(self, kind, a, b, at, to=None, axis=(1, 0), motor=(0, 0), limits=None, **fields):
        """Takes places and an axis in the window, as they are now."""
        to = at if to is None else to
        row = np.zeros(1, JOINT)
        fields = {
            "id": max(self.joints, default=-1) + 1,
            "kind": JointKind[kind.upper()],
            "a": a,
            "b": b,
            "anchor_a": self.local(a, at),
            "anchor_b": self.local(b, to),
            "axis": np.subtract(self.local(b, axis), self.local(b, (0, 0))),
            "angle": self.angle(a) - self.angle(b),
            "length": math.dist(at, to),
            "limited": limits is not None,
            "limits": limits or (0, 0),
            "motor_speed": motor[0],
            "motor_force": motor[1],
            "hertz": 4,
            "damping": 0.7,
        } | fields
        for name, value in fields.items():
            row[name] = value
        self.port.set_joints(row)
        self.joints[fields["id"]] = row
        return fields["id"]

    def unjoin(self, joint):
        self.port.remove_joints([joint])
        del self.joints[joint]

    def drive(self, joint, speed, force=math.inf):
        self.port.set_motors(np.array([joint]), np.array([speed], float), np.array([force], float))
        self.joints[joint]["motor_speed"], self.joints[joint]["motor_force"] = speed, force

    def pose(self, body):
        x, y, cos, sin = (0, 0, 1, 0) if body == WORLD else self.motions[body][:4]
        return complex(x, y), complex(cos, sin)

    def angle(self, body):
        return cmath.phase(self.pose(body)[1])

    def local(self, body, place):
        origin, turn = self.pose(body)
        point = (complex(*place) - origin) / turn
        return point.real, point.imag

    def place(self, body, local):
        origin, turn = self.pose(body)
        point = origin + complex(*local) * turn
        return point.real, point.imag

    def center(self, body):
        return self.place(body, self.solids[body][0].center)

    def gap(self, joint):
        (row,) = self.joints[joint]
        return math.dist(*(self.place(row[end], row[f"anchor_{end}"]) for end in "ab"))

    def tile(self, key, corner, *chains, surfaces=None):
        vertices, starts = outlines(*chains)
        surfaces = plain_surfaces(vertices) if surfaces is None else np.array(surfaces, np.float32)
        self.tiles[key] = vertices, starts, corner, surfaces
        self.port.set_terrain(key, *self.tiles[key])

    def floor(self, y=200, tiles=range(-2, 14)):
        for index in tiles:
            self.tile(index, (32 * index, y), [(-32, 0), (0, 0), (32, 0), (64, 0)])
        return self

    def stack(self, count, x=100):
        for body in range(count):
            self.add(body, block(), motion(x, 184 - 16 * body))
        return self

    def run(self, ticks):
        impacts = []
        for _ in range(ticks):
            step = self.port.step()
            self.motions.update(zip(step.ids.tolist(), step.motions, strict=True))
            self.awake.update(zip(step.ids.tolist(), step.awake.tolist(), strict=True))
            impacts += step.impacts
            for joint, force, torque in zip(*step.loads, strict=True):
                self.loads[joint] = force, torque
        return impacts

    def rebuild(self):
        self.port.clear()
        for body, (solid, kind) in sorted(self.solids.items()):
            self.add(body, solid, self.motions[body], kind, self.awake[body])
        if self.joints:
            self.port.set_joints(np.concatenate(list(self.joints.values()), dtype=JOINT))
        for key, tile in self.tiles.items():
            self.port.set_terrain(key, *tile)

    def state(self):
        return np.array([self.motions[body] for body in sorted(self.motions)])

    def asleep(self):
        return not any(self.awake.values())
