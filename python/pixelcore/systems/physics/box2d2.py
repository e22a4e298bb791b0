"""Box2D 2.3, through the `Box2D` module of box2d-py or of its wheel build.

The module takes only Python's own numbers, and leaks every definition and shape that is made, so
one of each is reused under a lock.
"""

import math
import threading
import warnings
from collections.abc import Hashable
from typing import Any, ClassVar

import numpy as np

from pixelcore.core.checks import Box
from pixelcore.core.units import GRAVITY, TIME_STEP
from pixelcore.systems.physics.engine import (
    CELLS_PER_METRE,
    ONE_CELL,
    TERRAIN,
    TERRAIN_FRICTION,
    Hit,
    Moved,
    Numbers,
)
from pixelcore.systems.physics.port import (
    IMPACT_SPEED,
    BodyKind,
    Solid,
    Vertices,
)

# Its import warns, and crashes if warnings are errors.
with warnings.catch_warnings(action="ignore"):
    import Box2D as b2

_VELOCITY_ITERATIONS, _POSITION_ITERATIONS = 30, 10
# The library merges vertices that are closer than 0.05 m, and cannot make a polygon of two.
_WELD_DISTANCE = 0.0501
_LEAST_AREA = 1e-5

_lock = threading.Lock()
_body, _fixture, _mass = b2.b2BodyDef(), b2.b2FixtureDef(), b2.b2MassData()
_polygon, _edge = b2.b2PolygonShape(), b2.b2EdgeShape()


class _Listener(b2.b2ContactListener):  # type: ignore[misc]
    """Notes hits. An exception here would unwind through the middle of a step."""

    def __init__(self, ids: dict[int, int]) -> None:
        super().__init__()
        self.ids = ids
        self.hits: list[Hit] = []

    def BeginContact(self, contact: Any) -> None:
        first, second = contact.fixtureA.body, contact.fixtureB.body
        manifold = contact.worldManifold
        normal_x, normal_y = manifold.normal
        for point in manifold.points[: contact.manifold.pointCount]:
            ax, ay = first.GetLinearVelocityFromWorldPoint(point)
            bx, by = second.GetLinearVelocityFromWorldPoint(point)
            speed = (ax - bx) * normal_x + (ay - by) * normal_y
            if speed > IMPACT_SPEED / CELLS_PER_METRE:
                a, b = (self.ids.get(int(handle.this), TERRAIN) for handle in (first, second))
                self.hits.append((a, b, point[0], point[1], speed))

    def _ignore(self, *_: Any) -> None:
        """Quicker than the inherited methods, which call back into the library."""

    EndContact = PreSolve = PostSolve = _ignore


class _Collector(b2.b2QueryCallback):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.addresses: set[int] = set()

    def ReportFixture(self, fixture: Any) -> bool:
        self.addresses.add(int(fixture.body.this))
        return True


class Box2d2:
    max_speed: ClassVar[float] = 120.0
    substeps: ClassVar[int] = 1

    def __init__(self, *, sleeping: bool) -> None:
        self._sleeping = sleeping
        self.reset()

    def reset(self) -> None:
        self.close()
        self._listener = _Listener(self._ids)
        self._world: Any = b2.b2World((0, GRAVITY / CELLS_PER_METRE))
        self._world.SetAllowSleeping(self._sleeping)
        self._world.contactListener = self._listener

    def close(self) -> None:
        self._bodies: dict[int, Any] = {}
        self._tiles: dict[Hashable, Any] = {}
        self._ids: dict[int, int] = {}  # By address, since user data is counted wrongly.
        self._awake: set[int] = set()
        self._world = None

    def add_body(
        self, body: int, pieces: list[Vertices], solid: Solid, kind: BodyKind, motion: Numbers
    ) -> None:
        polygons = [polygon for piece in pieces if (polygon := _welded(piece))]
        with _lock:
            # Fixtures have no density, so that the centre of mass stays at the origin.
            _body.type = b2.b2_dynamicBody if kind == BodyKind.DYNAMIC else b2.b2_kinematicBody
            _body.position, _body.angle = motion[:2], math.atan2(motion[3], motion[2])
            handle = self._world.CreateBody(_body)
            _prepare_fixture(_polygon, solid.friction, solid.restitution, kind != BodyKind.GHOST)
            _fixture.filter.groupIndex = -solid.group
            for polygon in polygons or [ONE_CELL.tolist()]:
                _polygon.vertices = polygon
                handle.CreateFixture(_fixture)
            _mass.mass, _mass.I = float(solid.mass), float(solid.inertia)
            _mass.center = 0, 0
            handle.massData = _mass
        handle.linearVelocity, handle.angularVelocity = motion[4:6], motion[6]
        self._bodies[body], self._ids[int(handle.this)] = handle, body
        self._awake.add(body)

    def remove_body(self, body: int) -> None:
        handle = self._bodies.pop(body)
        del self._ids[int(handle.this)]
        self._awake.discard(body)
        self._world.DestroyBody(handle)

    def pose(self, body: int) -> tuple[float, float, float, float]:
        position, angle = self._bodies[body].position, self._bodies[body].angle
        return position.x, position.y, math.cos(angle), math.sin(angle)

    def set_motion(self, body: int, motion: Numbers) -> None:
        handle = self._bodies[body]
        handle.transform = motion[:2], math.atan2(motion[3], motion[2])
        handle.linearVelocity, handle.angularVelocity = motion[4:6], motion[6]

    def set_bullet(self, body: int, bullet: bool) -> None:
        self._bodies[body].bullet = bullet

    def wake(self, body: int) -> None:
        self._bodies[body].awake = True

    def put_to_sleep(self, bodies: list[int]) -> None:
        self._world.Step(0, 0, 0)
        for body in bodies:
            self._bodies[body].awake = False
        self._awake.difference_update(bodies)

    def push(self, body: int, force: Numbers, torque: float) -> None:
        handle = self._bodies[body]
        handle.ApplyForceToCenter(force, False)
        handle.ApplyTorque(torque, False)

    def add_tile(self, key: Hashable, chains: list[Vertices], corner: Numbers) -> None:
        with _lock:
            _body.type, _body.position, _body.angle = b2.b2_staticBody, corner, 0
            handle = self._tiles[key] = self._world.CreateBody(_body)
            _prepare_fixture(_edge, TERRAIN_FRICTION, 0, collides=True)
            # A chain shape cannot be filled twice, but it is only a row of edges like these.
            for points in (chain.tolist() for chain in chains):
                for index in range(len(points) - 3):
                    four = points[index : index + 4]
                    _edge.vertex0, _edge.vertex1, _edge.vertex2, _edge.vertex3 = four
                    _edge.hasVertex0 = not _is_hollow(*four[:3])
                    _edge.hasVertex3 = not _is_hollow(*four[1:])
                    handle.CreateFixture(_fixture)

    def remove_tile(self, key: Hashable) -> None:
        self._world.DestroyBody(self._tiles.pop(key))

    def query(self, box: Box) -> set[int]:
        collector = _Collector()
        self._world.QueryAABB(collector, b2.b2AABB(lowerBound=box[:2], upperBound=box[2:]))
        return {self._ids[address] for address in collector.addresses if address in self._ids}

    def step(self) -> tuple[Moved, list[Hit]]:
        self._world.Step(TIME_STEP, _VELOCITY_ITERATIONS, _POSITION_ITERATIONS)
        hits, self._listener.hits = self._listener.hits, []
        awake = {body for body, handle in self._bodies.items() if handle.awake}
        ids, self._awake = sorted(awake | self._awake), awake
        motions = np.array([_motion(self._bodies[body]) for body in ids]).reshape(-1, 7)
        flags = np.array([body in awake for body in ids], np.bool_)
        return (np.array(ids, np.int64), motions, flags), hits


def _motion(handle: Any) -> tuple[float, ...]:
    position, velocity = handle.position, handle.linearVelocity
    # The angle as it will be stored if it is given back: within half a turn, and in float32.
    angle = float(np.float32(math.remainder(handle.angle, math.tau)))
    pose = position.x, position.y, math.cos(angle), math.sin(angle)
    return *pose, velocity.x, velocity.y, handle.angularVelocity


def _prepare_fixture(shape: Any, friction: float, restitution: float, collides: bool) -> None:
    _fixture.shape, _fixture.friction = shape, float(friction)
    _fixture.restitution, _fixture.filter.maskBits = float(restitution), 0xFFFF * collides
    _fixture.filter.groupIndex = 0


def _is_hollow(a: list[float], b: list[float], c: list[float]) -> bool:
    """Nothing snags in a hollow corner, and with a ghost there more bodies jitter or sink."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) < -_LEAST_AREA


def _welded(piece: Vertices) -> list[list[float]]:
    """The vertices that the library would keep, or none if they would not make a polygon."""
    kept: list[list[float]] = []
    for point in piece.tolist():
        if all(math.dist(point, other) > _WELD_DISTANCE for other in kept):
            kept.append(point)
    edges = zip(kept, kept[1:] + kept[:1], strict=True)
    area = sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges) / 2
    return kept if area > _LEAST_AREA else []
