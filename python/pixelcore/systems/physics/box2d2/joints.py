"""Joints in Box2D 2.3. One is in the library only while both of its bodies are, and one is dynamic.

Our `b` is the library's first body, since that is the one which an axis turns with.
"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.units import GRAVITY, TIME_STEP
from pixelcore.systems.physics.box2d2.engine import CELLS_PER_METRE, Engine, b2, lock
from pixelcore.systems.physics.joints import NO_LOADS, WORLD, JointKind, Loads
from pixelcore.systems.physics.port import Limits

_METRES = 1 / CELLS_PER_METRE
# `cpp/physics/joint.cpp` gives the reasons for these.
_STRONGEST_MOTOR = 1000 * GRAVITY * _METRES
_ARRIVED = 2e-3
_PIN_FRICTION = 0.02 * _METRES
_SHORTEST = 0.1
_TORN = 4  # cells

_DEFINITIONS = {
    JointKind.HINGE: b2.b2RevoluteJointDef(),
    JointKind.WELD: b2.b2WeldJointDef(),
    JointKind.SLIDER: b2.b2PrismaticJointDef(),
    JointKind.WHEEL: b2.b2WheelJointDef(),
    JointKind.SPRING: b2.b2DistanceJointDef(),
    JointKind.ROPE: b2.b2RopeJointDef(),
}


@dataclass
class _End:
    """A body as its joint sees it, in metres from its centre of mass."""

    handle: Any
    anchor: tuple[float, float]

    @property
    def dynamic(self) -> bool:
        return bool(self.handle.type == b2.b2_dynamicBody)

    def mobility(self, axis: Any) -> float:
        """Its anchor's acceleration along an axis of the world, for each unit of force."""
        if not self.dynamic:
            return 0.0
        (x, y), (u, v), inertia = self.anchor, self.handle.GetLocalVector(axis), self.handle.inertia
        return float(1 / self.handle.mass + ((x * v - y * u) ** 2 / inertia if inertia else 0))

    def strength(self, turning: bool) -> float:
        if not self.dynamic:
            return math.inf
        reach = math.hypot(math.sqrt(self.handle.inertia / self.handle.mass), *self.anchor)
        return float(_STRONGEST_MOTOR * self.handle.mass * (reach if turning else 1))


class Joint:
    def __init__(self, row: Any) -> None:
        self.row: dict[str, Any] = {name: row[name].tolist() for name in row.dtype.names}
        self.kind = JointKind(self.row["kind"])
        self.bodies: tuple[int, int] = self.row["a"], self.row["b"]
        self.handle: Any = None

    def attach(self, world: Any, a: _End, b: _End) -> None:
        self._a, self._b = a, b
        row, kind, (lower, upper) = self.row, self.kind, self.row["limits"]
        # The library counts whole turns, which a rebuilt body has lost.
        turned = a.handle.angle - b.handle.angle
        middle = (lower + upper) / 2 if kind == JointKind.HINGE and row["limited"] else 0
        angle = turned - middle - math.remainder(turned - middle - row["angle"], math.tau)
        length = max(row["length"], _SHORTEST) * _METRES
        with lock:
            made = _DEFINITIONS[kind]
            made.bodyA, made.localAnchorA = b.handle, b.anchor
            made.bodyB, made.localAnchorB = a.handle, a.anchor
            made.collideConnected = bool(row["collide"])
            if kind in (JointKind.HINGE, JointKind.WELD, JointKind.SLIDER):
                made.referenceAngle = angle
            if kind in (JointKind.SLIDER, JointKind.WHEEL):
                made.localAxisA = row["axis"]
            if kind == JointKind.HINGE:
                made.enableLimit = bool(row["limited"])
                made.lowerAngle, made.upperAngle = lower, upper
            elif kind == JointKind.SLIDER:
                made.enableLimit = bool(row["limited"])
                made.lowerTranslation, made.upperTranslation = lower * _METRES, upper * _METRES
            elif kind == JointKind.SPRING:
                made.length = length
                made.frequencyHz, made.dampingRatio = row["hertz"], row["damping"]
            elif kind == JointKind.ROPE:
                made.maxLength = length
            self.handle = world.CreateJoint(made)

    def detach(self, world: Any) -> None:
        if self.handle is not None:
            world.DestroyJoint(self.handle)
            self.handle = None
            # Without this, bodies that overlap would not find each other until one had moved far.
            for fixture in self._a.handle.fixtures:
                fixture.Refilter()

    @property
    def mover(self) -> int:
        """One of its dynamic bodies, which is awake whenever the joint is."""
        return self.bodies[not self._a.dynamic]

    def prepare(self, wheels: int, limits: Limits) -> None:
        """Sets the spring and the motor of an awake joint. The library's setters wake it."""
        if self.kind == JointKind.WHEEL:
            self._tune_spring(wheels)
        if self.kind not in (JointKind.HINGE, JointKind.SLIDER, JointKind.WHEEL):
            return
        turning = self.kind != JointKind.SLIDER
        unit, fastest = (1, limits.max_spin) if turning else (_METRES, limits.max_speed)
        fastest = min(fastest, self._room_ahead() / TIME_STEP) if self.row["motor_force"] else 0
        force = self.row["motor_force"] * _METRES * (_METRES if turning else 1)
        force = min(force, self._a.strength(turning), self._b.strength(turning))
        if self._rubs:
            force = _PIN_FRICTION * self.load()[0] * _METRES
        self.handle.motorEnabled = True
        self.handle.motorSpeed = max(-fastest, min(fastest, self.row["motor_speed"])) * unit
        if turning:
            self.handle.maxMotorTorque = force
        else:
            self.handle.maxMotorForce = force

    @property
    def driving(self) -> bool:
        running = self.row["motor_speed"] != 0 and self.row["motor_force"] > 0
        return bool(running and self._room_ahead() > _ARRIVED)

    @property
    def stretch(self) -> float:
        """How many cells its anchors are from where it allows them to be."""
        x, y = self._b.handle.GetLocalVector(self.handle.anchorB - self.handle.anchorA)
        apart = complex(x, y) * CELLS_PER_METRE
        if self.kind in (JointKind.SLIDER, JointKind.WHEEL):
            apart /= complex(*self.row["axis"])
            lower, upper = self.row["limits"] if self.row["limited"] else (-math.inf, math.inf)
            return float(max(abs(apart.imag), lower - apart.real, apart.real - upper))
        free = {JointKind.ROPE: self.row["length"], JointKind.SPRING: math.inf}.get(self.kind, 0)
        return float(abs(apart) - free)

    def load(self) -> tuple[float, float]:
        force = self.handle.GetReactionForce(1 / TIME_STEP).length
        torque = self.handle.GetReactionTorque(1 / TIME_STEP)
        if self.kind == JointKind.HINGE and not self._rubs:
            torque += self.handle.GetMotorTorque(1 / TIME_STEP)
        if not math.isfinite(force + torque):
            return 0.0, 0.0
        return force * CELLS_PER_METRE, abs(torque) * CELLS_PER_METRE**2

    @property
    def _rubs(self) -> bool:
        return self.kind == JointKind.HINGE and not self.row["motor_force"]

    def _room_ahead(self) -> float:
        if not self.row["limited"]:
            return math.inf
        (lower, upper), hinge = self.row["limits"], self.kind == JointKind.HINGE
        place = self.handle.angle if hinge else self.handle.translation * CELLS_PER_METRE
        return float(max(upper - place if self.row["motor_speed"] > 0 else place - lower, 0))

    def _tune_spring(self, wheels: int) -> None:
        """The library's hertz is that of the two bodies bobbing against each other."""
        a, b = self._a, self._b
        axis = b.handle.GetWorldVector(self.row["axis"])
        borne = b.handle.mass / wheels if b.dynamic else a.handle.mass
        scale = math.sqrt(borne * (a.mobility(axis) + b.mobility(axis)))
        self.handle.springFrequencyHz = self.row["hertz"] * scale
        self.handle.springDampingRatio = self.row["damping"] * scale


class JointSet:
    """`centers` is a live view of the centre of mass of each body that the engine has."""

    def __init__(self, centers: dict[int, complex]) -> None:
        self.all: dict[int, Joint] = {}
        self._centers = centers
        self._by_body: dict[int, list[Joint]] = {}
        self._driven: set[int] = set()  # Bodies that may not sleep.

    def of(self, body: int) -> list[Joint]:
        return self._by_body.get(body, [])

    def add(self, engine: Engine, row: Any) -> None:
        joint = self.all[int(row["id"])] = Joint(row)
        for body in joint.bodies:
            self._by_body.setdefault(body, []).append(joint)
        self._attach(engine, joint)

    def remove(self, engine: Engine, joint_id: int) -> None:
        joint = self.all.pop(joint_id)
        joint.detach(engine.world)
        for body in joint.bodies:
            self._by_body[body].remove(joint)
            if not self._by_body[body]:
                del self._by_body[body]

    def after_body_is_set(self, engine: Engine, body: int) -> None:
        for joint in self.of(body):
            self._attach(engine, joint)

    def attach_afresh(self, engine: Engine) -> None:
        """For when the engine has a new world, with the same bodies."""
        self._driven.clear()
        for joint in self.all.values():
            joint.handle = None
            self._attach(engine, joint)

    def before_body_goes(self, engine: Engine, body: int) -> None:
        self._driven.discard(body)
        for joint in self.of(body):
            joint.detach(engine.world)

    def prepare(self, engine: Engine, limits: Limits) -> set[int]:
        """Sets springs and motors for a step, and gives the bodies that motors drive."""
        attached = self._attached().values()
        driven = {joint.mover for joint in attached if joint.driving}
        for body in sorted(driven ^ self._driven):
            engine.handle(body).sleepingAllowed = body not in driven
        self._driven = driven
        wheels = Counter(joint.bodies[1] for joint in attached if joint.kind == JointKind.WHEEL)
        for joint in attached:
            if engine.handle(joint.mover).awake:
                joint.prepare(wheels[joint.bodies[1]], limits)
        # A torn joint can overflow, and the library's sweep for fast bodies never ends on NaN.
        engine.world.continuousPhysics = all(joint.stretch < _TORN for joint in attached)
        return driven

    def loads(self, moved: NDArray[np.int64]) -> Loads:
        bodies = set(moved.tolist()) if self.all else set()
        ids = sorted(id_ for id_, joint in self._attached().items() if joint.mover in bodies)
        if not ids:
            return NO_LOADS
        return Loads(np.array(ids, np.int64), *np.array([self.all[id_].load() for id_ in ids]).T)

    def _attached(self) -> dict[int, Joint]:
        return {id_: joint for id_, joint in self.all.items() if joint.handle is not None}

    def _attach(self, engine: Engine, joint: Joint) -> None:
        if not all(body in self._centers or body == WORLD for body in joint.bodies):
            return
        a, b = (self._end(engine, joint.row[end], joint.row[f"anchor_{end}"]) for end in "ab")
        if a.dynamic or b.dynamic:
            joint.attach(engine.world, a, b)

    def _end(self, engine: Engine, body: int, anchor: list[float]) -> _End:
        arm = (complex(*anchor) - self._centers.get(body, 0)) * _METRES
        return _End(engine.ground() if body == WORLD else engine.handle(body), (arm.real, arm.imag))
