"""The port on Box2D 3.1, which is linked into the extension. `cpp/physics` does the work.

The library has room for 128 worlds, so a port takes one only when it is claimed or given a body.
"""

import gc
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from pixelcore._native.physics import NoSlotLeftError, Snapshot, World
from pixelcore.core.checks import Box
from pixelcore.core.units import GRAVITY, TIME_STEP
from pixelcore.errors import BadValueError
from pixelcore.systems.physics import port, shapes
from pixelcore.systems.physics.joints import (
    NO_LOADS,
    Floats,
    Joints,
    Loads,
    check_joints,
    check_motors,
)
from pixelcore.systems.physics.port import (
    Collider,
    Entries,
    Ids,
    Impact,
    Motion,
    Starts,
    Step,
    Surfaces,
    Vertices,
)

_MAX_WORLDS = 128
_COLLECTION_ATTEMPTS = 8
_holders: "WeakSet[Box2d3Physics]" = WeakSet()


class Box2d3Physics(port.Physics):
    # With fewer substeps, a stack falls when the body under it is replaced.
    limits = port.Limits(substeps=8)

    def __init__(self, *, sleeping: bool, threads: int = 1) -> None:
        self._sleeping, self._threads = sleeping, threads
        self._world: World | None = None
        # Terrain that was set before the claim.
        self._waiting: dict[int, tuple[Vertices, Starts, tuple[float, float], Surfaces]] = {}

    def claim(self) -> None:
        self._claimed()

    def may_refuse_claim(self) -> bool:
        return not self._world and len(_holders) >= _MAX_WORLDS

    def has_snapshots(self) -> bool:
        return bool(self._world and self._world.has_snapshots())

    def snapshot(self) -> Snapshot:
        return self._claimed().snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        self._claimed().restore(snapshot)

    def snapshot_bytes(self) -> int:
        return self._world.snapshot_bytes() if self._world else 0

    def clear(self) -> None:
        self._waiting.clear()
        if self._world:
            self._world.clear()

    def close(self) -> None:
        self._waiting.clear()
        world, self._world = self._world, None
        if world:
            world.close()
            _holders.discard(self)

    def set_bodies(self, entries: Entries, colliders: Sequence[Collider]) -> None:
        if len(entries):
            self._claimed().set_bodies(entries, colliders)

    def remove_body(self, body: int) -> None:
        self._claimed().remove_body(body)

    def set_motion(self, body: int, motion: Motion) -> None:
        self._claimed().set_motion(body, motion)

    def wake(self, bodies: Ids) -> None:
        if len(bodies):
            self._claimed().wake(bodies)

    def set_joints(self, joints: Joints) -> None:
        check_joints(joints)
        if len(joints):
            self._claimed().set_joints(joints)

    def remove_joints(self, joints: Ids) -> None:
        if len(joints):
            self._claimed().remove_joints(joints)

    def set_motors(self, joints: NDArray[np.int64], speeds: Floats, forces: Floats) -> None:
        check_motors(joints, speeds, forces)
        if len(joints):
            self._claimed().set_motors(joints, speeds, forces)

    def set_terrain(
        self,
        key: int,
        vertices: Vertices,
        starts: Starts,
        corner: tuple[float, float],
        surfaces: Surfaces,
    ) -> None:
        if self._world:
            self._world.set_terrain(key, vertices, starts, corner, surfaces)
        else:
            shapes.check_terrain(vertices, starts, corner, surfaces)
            self._waiting[key] = vertices.copy(), starts.copy(), corner, surfaces.copy()

    def remove_terrain(self, key: int) -> None:
        self._waiting.pop(key, None)
        if self._world:
            self._world.remove_terrain(key)

    def apply_forces(
        self, ids: NDArray[np.integer[Any]], forces: NDArray[Any], torques: NDArray[Any]
    ) -> None:
        if len(ids):
            self._claimed().apply_forces(ids, forces, torques)

    def query(self, box: Box) -> list[int]:
        return self._world.query(box) if self._world else []

    def step(self) -> Step:
        if not self._world:
            return port.AT_REST
        ids, motions, awake, impacts, loads = self._world.step()
        hits = tuple(map(Impact._make, impacts))
        return Step(ids, motions, awake, hits, Loads._make(loads) if loads else NO_LOADS)

    def _claimed(self) -> World:
        if not self._world:
            self._world = self._new_world()
            _holders.add(self)
            for key, tile in self._waiting.items():
                self._world.set_terrain(key, *tile)
            self._waiting.clear()
        return self._world

    def _new_world(self) -> World:
        for attempt in range(_COLLECTION_ATTEMPTS):
            with suppress(NoSlotLeftError):
                return World(
                    gravity=GRAVITY,
                    time_step=TIME_STEP,
                    impact_speed=port.IMPACT_SPEED,
                    threads=self._threads,
                    sleeping=self._sleeping,
                    snapshots=self.wants_snapshots,
                    **self.limits._asdict(),
                )
            # Dropped worlds may wait in reference cycles. While another thread collects, this call
            # does nothing, so that thread is given time to finish.
            time.sleep(attempt * 0.01)
            gc.collect()
        raise BadValueError(
            f'too many worlds with bodies: physics="box2d3" allows {_MAX_WORLDS} at once in a'
            ' process; close or drop some, or use physics="box2d2" or None'
        )
