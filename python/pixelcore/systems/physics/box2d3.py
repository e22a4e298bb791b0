"""Box2D 3.1, through pyb2d3.

The library has room for 128 worlds, and crashes on one more or on a world that is freed twice. So
each engine holds one of 128 tokens, and one finalizer frees its world and returns the token. That
takes no lock, since the collector may run it in any thread, at any moment.
"""

import gc
import time
import weakref
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np
import pyb2d3 as b2

from pixelcore.core.checks import Box
from pixelcore.core.units import GRAVITY, TIME_STEP
from pixelcore.errors import BadValueError
from pixelcore.systems.physics.engine import (
    CELLS_PER_METRE,
    ONE_CELL,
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

_MAX_WORLDS = 128
_COLLECTION_ATTEMPTS = 8
_tokens = [None] * _MAX_WORLDS

# Collision categories. Chains always have the first.
_TERRAIN, _BODY, _QUERY = 1, 2, 4
_ONLY_BODIES = b2.query_filter(category_bits=_QUERY, mask_bits=_BODY)
_TERRAIN_SURFACE = b2.surface_material(friction=TERRAIN_FRICTION)
# The library's own wrapper around this takes several times as long.
_make_polygon = b2._pyb2d3._make_polygon
# Long enough to find contacts, which a step of zero does not, and too short to move anything.
_INSTANT = 1e-9


class Box2d3:
    max_speed: ClassVar[float] = 400.0
    # With fewer, or with softer contacts, a stack falls when the body under it is replaced.
    substeps: ClassVar[int] = 8

    def __init__(self, *, sleeping: bool) -> None:
        _take_token()
        self._sleeping = sleeping
        self._owned: list[Any] = []
        self._finalizer = weakref.finalize(self, _give_back, self._owned)
        self._finalizer.atexit = False  # A daemon thread may still be stepping.
        self._shape = b2.ShapeDef()
        self._shape.enable_hit_events, self._shape.update_body_mass = True, False
        self._shape_key: Hashable = None
        try:
            self.reset()
        except BaseException:
            self.close()
            raise

    def reset(self) -> None:
        self._bodies: dict[int, Any] = {}
        self._raw_ids: dict[int, int] = {}  # A batch takes these three times as fast as handles.
        self._tiles: dict[Hashable, Any] = {}
        self._awake: set[int] = set()
        self._batch: Any = None
        self._ids = np.empty(0, np.int64)
        _destroy(self._owned)
        definition = b2.world_def(
            gravity=(0, GRAVITY / CELLS_PER_METRE),
            contact_hertz=60,
            hit_event_threshold=IMPACT_SPEED / CELLS_PER_METRE,
            maximum_linear_speed=self.max_speed,
        )
        world_id = b2.create_world_id(definition)
        if not world_id:  # Other code in this process has Box2D worlds too.
            raise _too_many_worlds()
        self._owned.append(b2.WorldView(world_id))
        self._world.sleeping_enabled = self._sleeping

    @property
    def _world(self) -> Any:
        return self._owned[0]

    def close(self) -> None:
        self._finalizer()

    def add_body(
        self, body: int, pieces: list[Vertices], solid: Solid, kind: BodyKind, motion: Numbers
    ) -> None:
        dynamic = kind == BodyKind.DYNAMIC
        definition = b2.BodyDef()
        definition.type = b2.BodyType.DYNAMIC if dynamic else b2.BodyType.KINEMATIC
        definition.position, definition.rotation = motion[:2], _rotation(motion)
        handle = self._world.create_body_from_def(definition)
        shape = self._shape_definition(solid, kind)
        shape.user_data = body + 1
        # A degenerate hull would silently become a box a metre wide.
        hulls = [hull for hull in map(b2.compute_hull, pieces) if hull.count >= 3]
        create = handle.create_polygon_shape
        for hull in hulls or [b2.compute_hull(ONE_CELL)]:
            create(shape, _make_polygon(hull, 0.0))
        # Only this measures the body's extent, which continuous collision and sleep depend on.
        handle.apply_mass_from_shapes()
        if dynamic:
            mass = b2.MassData()
            mass.mass, mass.center, mass.rotational_inertia = solid.mass, (0, 0), solid.inertia
            handle.mass_data = mass
        handle.linear_velocity, handle.angular_velocity = motion[4:6], motion[6]
        self._bodies[body], self._raw_ids[body], self._batch = handle, handle.id, None
        self._awake.add(body)

    def _shape_definition(self, solid: Solid, kind: BodyKind) -> Any:
        """Bodies mostly come in runs of one kind, so the last definition is kept."""
        key = solid.friction, solid.restitution, solid.group, kind
        if key != self._shape_key:
            shape, self._shape_key = self._shape, key
            shape.material.friction, shape.material.restitution = solid.friction, solid.restitution
            shape.filter.category_bits, shape.filter.group_index = _BODY, -solid.group
            shape.filter.mask_bits = _QUERY if kind == BodyKind.GHOST else _QUERY | _BODY | _TERRAIN
        return self._shape

    def remove_body(self, body: int) -> None:
        self._batch = None
        self._awake.discard(body)
        del self._raw_ids[body]
        self._bodies.pop(body).destroy()

    def pose(self, body: int) -> tuple[float, float, float, float]:
        position, rotation = self._bodies[body].position, self._bodies[body].rotation
        return position.x, position.y, rotation.c, rotation.s

    def set_motion(self, body: int, motion: Numbers) -> None:
        handle = self._bodies[body]
        handle.set_transform(motion[:2], _rotation(motion))
        handle.linear_velocity, handle.angular_velocity = motion[4:6], motion[6]

    def set_bullet(self, body: int, bullet: bool) -> None:
        handle = self._bodies[body]
        handle.bullet = bullet and handle.type == b2.BodyType.DYNAMIC

    def wake(self, body: int) -> None:
        self._bodies[body].awake = True

    def put_to_sleep(self, bodies: list[int]) -> None:
        sleepers = set(bodies)
        others = [h for body, h in self._bodies.items() if body not in sleepers and h.awake]
        poses, velocities, spins = self._read_all()
        self._batch.set_linear_velocities(np.zeros_like(velocities))
        self._batch.set_angular_velocities(np.zeros_like(spins))
        self._world.step(_INSTANT, 1)
        self._batch.set_transforms(poses)
        for body in bodies:
            self._bodies[body].awake = False
        # Whatever touched a sleeper has gone to sleep with it.
        for handle in others:
            handle.awake = True
        self._batch.set_linear_velocities(velocities)
        self._batch.set_angular_velocities(spins)
        self._awake -= sleepers

    def push(self, body: int, force: Numbers, torque: float) -> None:
        handle = self._bodies[body]
        handle.apply_force_to_center(force, False)
        handle.apply_torque(torque, False)

    def add_tile(self, key: Hashable, chains: list[Vertices], corner: Numbers) -> None:
        # A chain cannot be destroyed alone, so each tile is a body.
        handle = self._tiles[key] = self._world.create_body_from_def(b2.body_def(position=corner))
        for chain in chains:
            handle.create_chain(b2.chain_def(chain, material=_TERRAIN_SURFACE))

    def remove_tile(self, key: Hashable) -> None:
        self._tiles.pop(key).destroy()

    def query(self, box: Box) -> set[int]:
        found: set[int] = set()

        def visit(shape: Any) -> bool:
            found.add(shape.user_data - 1)
            return True

        self._world.overlap_aabb(
            b2.aabb(box[:2], box[2:]), visit, _ONLY_BODIES, wrap_callback=False
        )
        return found

    def step(self) -> tuple[Moved, list[Hit]]:
        self._world.step(TIME_STEP, self.substeps)
        events = self._world.get_contact_events()
        hits = [_hit(event) for event in events.hit_events()] if events.hit_count else []
        return self._moved(), hits

    def _moved(self) -> Moved:
        """The library tells only how many bodies it simulated, so this works out which."""
        poses, velocities, spins = self._read_all()
        awake = (velocities[:, 0] != 0) | (velocities[:, 1] != 0) | (spins != 0)
        moving = set(self._ids[awake].tolist())
        stopped = self._awake - moving
        if len(moving) + len(stopped) != self._world.get_body_events().move_count:
            stopped |= {b for b in self._bodies.keys() - moving if self._bodies[b].awake}
        listed = awake.copy()
        for body in stopped:
            index = self._ids.searchsorted(body)
            listed[index] = True
            if self._bodies[body].awake:
                awake[index] = True
                moving.add(body)
        self._awake = moving
        rows = listed.nonzero()[0]
        motions = np.empty((len(rows), 7))
        motions[:, :4], motions[:, 4:6] = poses.take(rows, 0), velocities.take(rows, 0)
        motions[:, 6] = spins[rows]
        return self._ids[rows], motions, awake[rows]

    def _read_all(self) -> tuple[Vertices, Vertices, Vertices]:
        count = len(self._bodies)
        if self._batch is None:
            batch, ids = b2.Bodies(), sorted(self._bodies)
            append, raw_ids = batch.append, self._raw_ids
            for body in ids:
                append(raw_ids[body])
            self._ids, self._batch = np.array(ids, np.int64), batch
        # These getters corrupt the heap unless they are given an array to fill.
        poses, velocities = np.empty((count, 4), np.float32), np.empty((count, 2), np.float32)
        spins = np.empty(count, np.float32)
        self._batch.get_transforms(poses)
        self._batch.get_linear_velocities(velocities)
        self._batch.get_angular_velocities(spins)
        return poses, velocities, spins


def _rotation(motion: Numbers) -> Any:
    rotation = b2.Rot()
    rotation.c, rotation.s = motion[2:4]
    return rotation


def _hit(event: Any) -> Hit:
    first, second, point = event.shape_a.user_data - 1, event.shape_b.user_data - 1, event.point
    return first, second, point.x, point.y, event.approach_speed


def _take_token() -> None:
    for attempt in range(_COLLECTION_ATTEMPTS):
        with suppress(IndexError):
            _tokens.pop()
            return
        # Dropped worlds may wait in reference cycles. While another thread collects, this call does
        # nothing, so that thread is given time to finish.
        time.sleep(attempt * 0.01)
        gc.collect()
    raise _too_many_worlds()


def _too_many_worlds() -> BadValueError:
    return BadValueError(
        f'too many worlds with bodies: physics="box2d3" allows {_MAX_WORLDS} at once in a process;'
        ' close or drop some, or use physics="box2d2" or None'
    )


def _destroy(owned: list[Any]) -> None:
    if owned:
        owned.pop().destroy()


def _give_back(owned: list[Any]) -> None:
    _destroy(owned)
    _tokens.append(None)
