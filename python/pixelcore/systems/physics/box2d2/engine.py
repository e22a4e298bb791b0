"""Box2D 2.3, through the `Box2D` module of box2d-py or of its wheel build.

The module takes only Python's own numbers, and leaks every definition and shape that is made, so
one of each is reused under a lock. Its handles stay in this package, since a stale one crashes the
interpreter.

Here lengths are metres, a body's origin is its centre of mass, and every argument has been checked.
"""

import math
import threading
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box
from pixelcore.core.units import GRAVITY, TIME_STEP
from pixelcore.systems.physics.port import IMPACT_SPEED, BodyKind, Surfaces, Vertices

# Its import warns, and crashes if warnings are errors.
with warnings.catch_warnings(action="ignore"):
    import Box2D

b2: Any = Box2D

CELLS_PER_METRE = 16  # A power of two, so that converting is exact.
MAX_SPEED = 120.0
TERRAIN = -1  # Its id in a hit.

Numbers = tuple[float, ...]
Hit = tuple[int, int, float, float, float]  # Two ids, the point and the approach speed.
Moved = tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.bool_]]
Chain = tuple[Vertices, Surfaces]

_ONE_CELL = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / (2 * CELLS_PER_METRE)
_VELOCITY_ITERATIONS, _POSITION_ITERATIONS = 30, 10
# The library merges vertices that are closer than 0.05 m, and cannot make a polygon of two.
_WELD_DISTANCE = 0.0501
_LEAST_AREA = 1e-5

lock = threading.Lock()
_body, _fixture, _mass = b2.b2BodyDef(), b2.b2FixtureDef(), b2.b2MassData()
_polygon, _edge = b2.b2PolygonShape(), b2.b2EdgeShape()


class _Listener(b2.b2ContactListener):  # type: ignore[misc]
    """Notes hits. An exception here would unwind through the middle of a step."""

    def __init__(self, ids: dict[int, int]) -> None:
        super().__init__()
        self.ids = ids
        self.hits: list[Hit] = []
        # The speeds of the edges that have one, by the address of their tile and then their own.
        self.belts: dict[int, dict[int, float]] = {}

    def BeginContact(self, contact: Any) -> None:
        first, second = contact.fixtureA.body, contact.fixtureB.body
        if self.belts and (speeds := self.belts.get(int(first.this))):
            contact.tangentSpeed = speeds.get(int(contact.fixtureA.this), 0.0)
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


class _GroupFilter(b2.b2ContactFilter):  # type: ignore[misc]
    """The library's own filter has room for only one group, and a body can be in two."""

    def __init__(self) -> None:
        super().__init__()
        self.groups: dict[int, tuple[int, int]] = {}  # By address.

    def ShouldCollide(self, first: Any, second: Any) -> bool:
        if not (first.filterData.maskBits and second.filterData.maskBits):
            return False
        ours, theirs = (self.groups.get(int(f.body.this), (0, 0)) for f in (first, second))
        return not any(group and group == other for group, other in zip(ours, theirs, strict=True))


class Engine:
    def __init__(self, *, sleeping: bool) -> None:
        self._sleeping = sleeping
        self.reset()

    def reset(self) -> None:
        self.close()
        self._listener = _Listener(self._ids)
        self.world: Any = b2.b2World((0, GRAVITY / CELLS_PER_METRE))
        self.world.SetAllowSleeping(self._sleeping)
        self.world.contactListener = self._listener

    def close(self) -> None:
        self._bodies: dict[int, Any] = {}
        self._tiles: dict[int, Any] = {}
        self._ids: dict[int, int] = {}  # By address, since user data is counted wrongly.
        self._awake: set[int] = set()
        self.world = None
        self._ground: Any = None
        self._filter: _GroupFilter | None = None

    def add_body(self, entry: Any, pieces: list[Vertices], motion: Numbers) -> None:
        """Adds it awake. `entry` is a row of `ENTRY`, in cells."""
        body, dynamic = int(entry["id"]), entry["kind"] == BodyKind.DYNAMIC
        polygons = [polygon for piece in pieces if (polygon := _welded(piece))]
        with lock:
            # Fixtures have no density, so that the centre of mass stays at the origin.
            _body.type = b2.b2_dynamicBody if dynamic else b2.b2_kinematicBody
            _body.position, _body.angle = motion[:2], math.atan2(motion[3], motion[2])
            handle = self.world.CreateBody(_body)
            collides = bool(entry["kind"] != BodyKind.GHOST)
            _prepare_fixture(_polygon, entry["friction"], entry["restitution"], collides)
            for polygon in polygons or [_ONE_CELL.tolist()]:
                _polygon.vertices = polygon
                handle.CreateFixture(_fixture)
            inertia = 0.0 if entry["upright"] else float(entry["inertia"]) / CELLS_PER_METRE**2
            _mass.mass, _mass.I, _mass.center = float(entry["mass"]), inertia, (0, 0)
            handle.massData = _mass
        _set_velocity(handle, motion)
        self._bodies[body], self._ids[int(handle.this)] = handle, body
        self._awake.add(body)
        if any(groups := (int(entry["group"]), int(entry["imposed_group"]))):
            if self._filter is None:  # It is slow, so a world with no groups goes without.
                self.world.contactFilter = self._filter = _GroupFilter()
            self._filter.groups[int(handle.this)] = groups

    def remove_body(self, body: int) -> None:
        handle = self._bodies.pop(body)
        del self._ids[int(handle.this)]
        if self._filter:
            self._filter.groups.pop(int(handle.this), None)
        self._awake.discard(body)
        self.world.DestroyBody(handle)

    def handle(self, body: int) -> Any:
        return self._bodies[body]

    def ground(self) -> Any:
        """A body with no shape at the origin, for joints to the world."""
        if self._ground is None:
            with lock:
                _body.type, _body.position, _body.angle = b2.b2_staticBody, (0, 0), 0
                self._ground = self.world.CreateBody(_body)
        return self._ground

    def motion(self, body: int) -> Numbers:
        return _motion(self._bodies[body])

    def pose(self, body: int) -> tuple[float, float, float, float]:
        position, angle = self._bodies[body].position, self._bodies[body].angle
        return position.x, position.y, math.cos(angle), math.sin(angle)

    def set_motion(self, body: int, motion: Numbers) -> None:
        handle = self._bodies[body]
        angle = math.atan2(motion[3], motion[2])
        if handle.joints:  # They count whole turns, and would wind the body back.
            angle = handle.angle + math.remainder(angle - handle.angle, math.tau)
        handle.transform = motion[:2], angle
        _set_velocity(handle, motion)

    def set_bullet(self, body: int, bullet: bool) -> None:
        self._bodies[body].bullet = bullet

    def wake(self, body: int) -> None:
        self._bodies[body].awake = True

    def put_to_sleep(self, bodies: list[int]) -> None:
        """First finds their contacts, so that they wake together and on their supports."""
        self.world.Step(0, 0, 0)
        for body in bodies:
            self._bodies[body].awake = False
        self._awake.difference_update(bodies)

    def push(self, body: int, force: Numbers, torque: float) -> None:
        handle = self._bodies[body]
        handle.ApplyForceToCenter(force, False)
        handle.ApplyTorque(torque, False)

    def add_tile(self, key: int, chains: list[Chain], corner: Numbers) -> None:
        with lock:
            _body.type, _body.position, _body.angle = b2.b2_staticBody, corner, 0
            handle = self._tiles[key] = self.world.CreateBody(_body)
            # A chain shape cannot be filled twice, but it is only a row of edges like these.
            for points, surfaces in ((chain[0].tolist(), chain[1]) for chain in chains):
                for index in range(len(points) - 3):
                    four = points[index : index + 4]
                    _edge.vertex0, _edge.vertex1, _edge.vertex2, _edge.vertex3 = four
                    _edge.hasVertex0 = not _is_hollow(*four[:3])
                    _edge.hasVertex3 = not _is_hollow(*four[1:])
                    friction, bounce, speed = surfaces[index + 1]
                    _prepare_fixture(_edge, friction, bounce, collides=True)
                    fixture = handle.CreateFixture(_fixture)
                    if speed:  # Box2D's tangent points back along the chain.
                        speeds = self._listener.belts.setdefault(int(handle.this), {})
                        speeds[int(fixture.this)] = -float(speed) / CELLS_PER_METRE

    def remove_tile(self, key: int) -> None:
        self._listener.belts.pop(int(self._tiles[key].this), None)
        self.world.DestroyBody(self._tiles.pop(key))

    def query(self, box: Box) -> set[int]:
        collector = _Collector()
        self.world.QueryAABB(collector, b2.b2AABB(lowerBound=box[:2], upperBound=box[2:]))
        return {self._ids[address] for address in collector.addresses if address in self._ids}

    def step(self) -> tuple[Moved, list[Hit]]:
        """The sorted ids, motions and awake flags of the bodies simulated, and their hits."""
        self.world.Step(TIME_STEP, _VELOCITY_ITERATIONS, _POSITION_ITERATIONS)
        hits, self._listener.hits = self._listener.hits, []
        awake = {body for body, handle in self._bodies.items() if handle.awake}
        ids, self._awake = sorted(awake | self._awake), awake
        motions = np.array([_motion(self._bodies[body]) for body in ids]).reshape(-1, 7)
        flags = np.array([body in awake for body in ids], np.bool_)
        return (np.array(ids, np.int64), motions, flags), hits


def _set_velocity(handle: Any, motion: Numbers) -> None:
    handle.linearVelocity, handle.angularVelocity = motion[4:6], motion[6]
    if handle.type == b2.b2_kinematicBody:
        # The library would put a slow one to sleep, and so stop it.
        handle.sleepingAllowed = not any(motion[4:])


def _motion(handle: Any) -> tuple[float, ...]:
    position, velocity = handle.position, handle.linearVelocity
    if not math.isfinite(handle.angle):
        return (math.nan,) * 7
    # The angle as it will be stored if it is given back: within half a turn, and in float32.
    angle = float(np.float32(math.remainder(handle.angle, math.tau)))
    pose = position.x, position.y, math.cos(angle), math.sin(angle)
    return *pose, velocity.x, velocity.y, handle.angularVelocity


def _prepare_fixture(shape: Any, friction: float, restitution: float, collides: bool) -> None:
    _fixture.shape, _fixture.friction = shape, float(friction)
    _fixture.restitution, _fixture.filter.maskBits = float(restitution), 0xFFFF * collides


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
