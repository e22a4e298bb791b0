"""No physics: bodies stay where they are put, filed in a coarse grid for queries."""

import pickle
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box
from pixelcore.systems.physics import port, shapes
from pixelcore.systems.physics.joints import (
    Floats,
    Joints,
    check_joints,
    check_known,
    check_motors,
    require_motor,
)
from pixelcore.systems.physics.port import (
    Collider,
    Entries,
    Ids,
    Motion,
    Starts,
    Step,
    Surfaces,
    Vertices,
)

_BUCKET_SIDE = 64


class StillPhysics(port.Physics):
    def __init__(self) -> None:
        self.clear()

    def claim(self) -> None:
        pass

    def clear(self) -> None:
        self._extents: dict[int, Box] = {}
        self._boxes: dict[int, Box] = {}
        self._buckets: dict[tuple[int, int], set[int]] = {}
        self._joint_kinds: dict[int, int] = {}

    def has_snapshots(self) -> bool:
        return True

    def snapshot(self) -> bytes:
        return pickle.dumps(vars(self))

    def restore(self, snapshot: bytes) -> None:
        vars(self).update(pickle.loads(snapshot))

    def close(self) -> None:
        self.clear()

    def set_bodies(self, entries: Entries, colliders: Sequence[Collider]) -> None:
        shapes.check_bodies(entries, colliders)
        motions = list(map(self.limits.capped, entries["motion"]))
        for entry, motion, (vertices, _) in zip(entries, motions, colliders, strict=True):
            self._place(int(entry["id"]), shapes.extent(vertices, entry["center"]), motion)

    def remove_body(self, body: int) -> None:
        for key in _buckets_under(shapes.lookup(self._boxes, body)):
            self._buckets[key].remove(body)
            if not self._buckets[key]:
                del self._buckets[key]
        del self._boxes[body], self._extents[body]

    def set_motion(self, body: int, motion: Motion) -> None:
        self._place(int(body), shapes.lookup(self._extents, body), motion)

    def wake(self, bodies: Ids) -> None:
        for body in bodies:
            shapes.lookup(self._boxes, int(body))

    def set_joints(self, joints: Joints) -> None:
        check_joints(joints)
        self._joint_kinds.update(joints[["id", "kind"]].tolist())

    def remove_joints(self, joints: Ids) -> None:
        for joint in check_known(self._joint_kinds, joints):
            self._joint_kinds.pop(joint, None)

    def set_motors(self, joints: NDArray[np.int64], speeds: Floats, forces: Floats) -> None:
        check_motors(joints, speeds, forces)
        for joint in check_known(self._joint_kinds, joints):
            require_motor(self._joint_kinds[joint])

    def set_terrain(
        self,
        key: int,
        vertices: Vertices,
        starts: Starts,
        corner: tuple[float, float],
        surfaces: Surfaces,
    ) -> None:
        shapes.check_terrain(vertices, starts, corner, surfaces)

    def remove_terrain(self, key: int) -> None:
        pass

    def apply_forces(
        self, ids: NDArray[np.integer[Any]], forces: NDArray[Any], torques: NDArray[Any]
    ) -> None:
        pass

    def query(self, box: Box) -> list[int]:
        left, top, right, bottom = box
        if not (left <= right and top <= bottom):
            return []
        buckets = ((right - left) / _BUCKET_SIDE + 1) * ((bottom - top) / _BUCKET_SIDE + 1)
        if buckets > len(self._buckets):
            near = set(self._boxes)
        else:
            near = {body for key in _buckets_under(box) for body in self._buckets.get(key, ())}
        return sorted(body for body in near if _overlap(self._boxes[body], box))

    def step(self) -> Step:
        return port.AT_REST

    def _place(self, body: int, extent: Box, motion: Motion) -> None:
        box = shapes.placed(extent, self.limits.capped(motion))
        if body in self._boxes:
            self.remove_body(body)
        self._extents[body], self._boxes[body] = extent, box
        for key in _buckets_under(box):
            self._buckets.setdefault(key, set()).add(body)


def _buckets_under(box: Box) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = (int(side // _BUCKET_SIDE) for side in box)
    return product(range(left, right + 1), range(top, bottom + 1))


def _overlap(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]
