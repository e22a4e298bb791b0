"""The port over the engine: units, laziness, sleep across rebuilds, bullets and caps.

Every argument is checked before the engine is touched, as Box2D takes NaN without a word.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box
from pixelcore.errors import BadValueError
from pixelcore.systems.physics import port, shapes
from pixelcore.systems.physics.box2d2.engine import (
    CELLS_PER_METRE,
    MAX_SPEED,
    TERRAIN,
    Chain,
    Engine,
    Hit,
    Numbers,
)
from pixelcore.systems.physics.box2d2.joints import JointSet
from pixelcore.systems.physics.joints import (
    Floats,
    Joints,
    check_joints,
    check_known,
    check_motors,
    require_motor,
)
from pixelcore.systems.physics.port import (
    BodyKind,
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

_METRES = 1 / CELLS_PER_METRE
_BULLET_SPEED = 120  # Two cells a step: any faster, and a small body could cross a thin one.
_WAKE_MARGIN = 1
# In metres. The library closes a torn joint at once, so a leap may be as long as a window is wide.
_WILDEST_LEAP, _WILDEST_SPEED = 256, 100 * MAX_SPEED


class _Body(NamedTuple):
    vertices: Vertices
    kind: BodyKind
    upright: bool
    entry: Any
    pieces: list[Vertices]


class _Tile(NamedTuple):
    chains: list[Chain]
    corner: tuple[float, float]
    surroundings: Box


class Box2d2Physics(port.Physics):
    limits = port.Limits(max_speed=MAX_SPEED * CELLS_PER_METRE)

    def __init__(self, *, sleeping: bool) -> None:
        self._sleeping = sleeping
        self._engine: Engine | None = None
        self.clear()

    def claim(self) -> None:
        self._claimed()

    def clear(self) -> None:
        self._bodies: dict[int, _Body] = {}
        self._centers: dict[int, complex] = {}  # Of mass. NumPy gathers these faster than pairs.
        self._joints = JointSet(self._centers)
        self._tiles: dict[int, _Tile] = {}
        self._new_sleepers: set[int] = set()  # Awake in the engine until the next step starts.
        self._bullets: set[int] = set()
        self._pinned: dict[int, Motion] = {}  # Reported as given, not rounded to float32.
        self._forces: list[tuple[int, list[float], float]] = []
        self._at_rest = True
        self._stepped: NDArray[np.int64] | set[int] = set()  # Awake since the last step.
        if self._engine:
            self._engine.reset()

    def close(self) -> None:
        engine, self._engine = self._engine, None
        self.clear()
        if engine:
            engine.close()

    def set_bodies(self, entries: Entries, colliders: Sequence[Collider]) -> None:
        shapes.check_bodies(entries, colliders)
        rows = list(map(self.limits.capped, entries["motion"]))
        for entry, row, (vertices, starts) in zip(entries, rows, colliders, strict=True):
            body, center = int(entry["id"]), complex(*entry["center"])
            if body in self._bodies:
                self.remove_body(body)
            if not entry["awake"]:
                row = Motion(*row[:4])
            if entry["upright"]:
                row = row._replace(spin=0.0)
            centred = ((vertices - entry["center"]) * _METRES).astype(np.float32)
            pieces = shapes.split(centred, starts, 3, 8)
            self._claimed().add_body(entry, pieces, _to_engine(row, center))
            self._bodies[body] = _Body(
                vertices, BodyKind(entry["kind"]), bool(entry["upright"]), entry.copy(), pieces
            )
            self._centers[body] = center
            self._joints.after_body_is_set(self._claimed(), body)
            self._note_motion(body, row)
            if self._sleeping and not entry["awake"]:
                self._new_sleepers.add(body)

    def remove_body(self, body: int) -> None:
        self._wake_neighbours(body)
        for joint in self._joints.of(body):
            self._wake_present(joint.bodies)
        self._joints.before_body_goes(self._claimed(), body)
        self._claimed().remove_body(body)
        del self._bodies[body], self._centers[body]
        self._new_sleepers.discard(body)
        self._bullets.discard(body)
        self._pinned.pop(body, None)
        self._known_awake().discard(body)

    def set_motion(self, body: int, motion: Motion) -> None:
        center, row = shapes.lookup(self._centers, body), self.limits.capped(motion)
        shapes.check_places(row[:2])
        if self._bodies[body].upright:
            row = row._replace(spin=0.0)
        if self._new_sleepers:  # They have no contacts yet to be woken through.
            self._wake_neighbours(body)
        self.wake([body])
        self._claimed().set_motion(body, _to_engine(row, center))
        self._note_motion(int(body), row)

    def wake(self, bodies: Ids) -> None:
        ids = list(map(int, bodies))
        for body in ids:
            shapes.lookup(self._bodies, body)
        for body in ids:
            self._new_sleepers.discard(body)
            self._claimed().wake(body)
            self._at_rest = False

    def set_joints(self, joints: Joints) -> None:
        check_joints(joints)
        for row in joints:
            if int(row["id"]) in self._joints.all:
                self.remove_joints([row["id"]])
            self._wake_present(sorted({int(row["a"]), int(row["b"])} - self._new_sleepers))
            self._joints.add(self._claimed(), row)

    def remove_joints(self, joints: Ids) -> None:
        for joint in dict.fromkeys(check_known(self._joints.all, joints)):
            self._wake_present(self._joints.all[joint].bodies)
            self._joints.remove(self._claimed(), joint)

    def set_motors(self, joints: NDArray[np.int64], speeds: Floats, forces: Floats) -> None:
        check_motors(joints, speeds, forces)
        chosen = [self._joints.all[joint] for joint in check_known(self._joints.all, joints)]
        for joint in chosen:
            require_motor(joint.kind)
        for joint, speed, force in zip(chosen, speeds.tolist(), forces.tolist(), strict=True):
            joint.row["motor_speed"], joint.row["motor_force"] = speed, force
            self._wake_present(joint.bodies)

    def set_terrain(
        self,
        key: int,
        vertices: Vertices,
        starts: Starts,
        corner: tuple[float, float],
        surfaces: Surfaces,
    ) -> None:
        shapes.check_terrain(vertices, starts, corner, surfaces)
        x, y = map(float, corner)
        surroundings = shapes.placed(shapes.extent(vertices, (0, 0)), (x, y, 1, 0), _WAKE_MARGIN)
        rows = np.hstack((vertices * _METRES, surfaces), dtype=np.float32)
        chains = [(run[:, :2], run[:, 2:]) for run in shapes.split(rows, starts, 4, math.inf)]
        if old := self._tiles.get(key):
            self.remove_terrain(key)
            if chains and not (old.chains and shapes.holds(old.surroundings, surroundings)):
                self.wake_box(surroundings)
        self._tiles[key] = tile = _Tile(chains, (x * _METRES, y * _METRES), surroundings)
        if self._engine and chains:
            self._engine.add_tile(key, chains, tile.corner)

    def remove_terrain(self, key: int) -> None:
        tile = self._tiles.pop(key, None)
        if tile and tile.chains and self._engine:
            self.wake_box(tile.surroundings)
            self._engine.remove_tile(key)

    def apply_forces(
        self, ids: NDArray[np.integer[Any]], forces: NDArray[Any], torques: NDArray[Any]
    ) -> None:
        bodies = ids.tolist()
        for body in bodies:
            shapes.lookup(self._bodies, body)
        if not (np.isfinite(forces).all() and np.isfinite(torques).all()):
            raise BadValueError("forces and torques must be finite")
        scaled = (forces * _METRES).tolist(), (torques * _METRES**2).tolist()
        self._forces += list(zip(bodies, *scaled, strict=True))

    def query(self, box: Box) -> list[int]:
        left, top, right, bottom = (float(side) * _METRES for side in box)
        if not (self._bodies and left <= right and top <= bottom):
            return []
        return sorted(self._claimed().query((left, top, right, bottom)))

    def step(self) -> Step:
        forces, self._forces = self._forces, []
        if self._at_rest or not self._bodies:
            return port.AT_REST
        engine = self._claimed()
        self._new_sleepers -= self._joints.prepare(engine, self.limits)
        if self._new_sleepers:
            engine.put_to_sleep(sorted(self._new_sleepers))
            self._new_sleepers.clear()
        for body, force, torque in forces:
            if body in self._bodies:
                engine.push(body, tuple(force), torque)
        before = {body: engine.motion(body) for body in self._bodies} if self._joints.all else {}
        (ids, motions, awake), hits = engine.step()
        if before:
            self._undo_wild_steps(ids, motions, awake, before)
        self._at_rest, self._stepped = not awake.any(), ids[awake]
        self._to_cells(ids, motions)
        self._watch_speeds(ids, motions)
        if self._pinned:
            for index in np.flatnonzero(np.isin(ids, list(self._pinned))):
                motions[index] = self._pinned[ids[index]]
        return Step(ids, motions, awake, _impacts(hits), self._joints.loads(ids))

    def _claimed(self) -> Engine:
        if self._engine is None:
            self._engine = Engine(sleeping=self._sleeping)
            self._add_tiles(self._engine)
        return self._engine

    def wake_box(self, box: Box) -> None:
        awake = self._known_awake()
        self.wake([body for body in self.query(box) if body not in awake])

    def _undo_wild_steps(
        self,
        ids: NDArray[np.int64],
        motions: Floats,
        awake: NDArray[np.bool_],
        before: dict[int, Numbers],
    ) -> None:
        """Joints that cannot all hold can make numbers overflow. Such a body is put back."""
        starts = np.array([before[body] for body in ids.tolist()]).reshape(-1, 7)
        near = (abs(motions - starts)[:, :2] < _WILDEST_LEAP).all(axis=1)
        wild = np.flatnonzero(~(near & (abs(motions[:, 2:]) < _WILDEST_SPEED).all(axis=1)))
        if not len(wild):
            return
        motions[wild], awake[wild] = starts[wild], True
        for index in wild:
            if self._bodies[ids[index]].kind == BodyKind.DYNAMIC:
                motions[index, 4:] = 0
        # Even the static bodies that it touched may hold NaN now, so all is made afresh.
        engine = self._claimed()
        engine.reset()
        self._add_tiles(engine)
        now = before | dict(zip(ids.tolist(), map(tuple, motions.tolist()), strict=True))
        for body, record in self._bodies.items():
            engine.add_body(record.entry, record.pieces, now[body])
        self._joints.attach_afresh(engine)
        self._new_sleepers = self._bodies.keys() - set(ids[awake].tolist())
        self._bullets.clear()

    def _add_tiles(self, engine: Engine) -> None:
        for key, tile in self._tiles.items():
            if tile.chains:
                engine.add_tile(key, tile.chains, tile.corner)

    def _wake_present(self, bodies: Iterable[int]) -> None:
        self.wake([body for body in bodies if body in self._bodies])

    def _known_awake(self) -> set[int]:
        if not isinstance(self._stepped, set):
            self._stepped = set(self._stepped.tolist())
        return self._stepped

    def _wake_neighbours(self, body: int) -> None:
        record = shapes.lookup(self._bodies, body)
        # Whatever touches an awake dynamic body is awake with it.
        if (
            record.kind == BodyKind.DYNAMIC
            and not self._new_sleepers
            and body in self._known_awake()
        ):
            return
        if record.kind != BodyKind.GHOST:
            x, y, cos, sin = self._claimed().pose(body)
            pose = x * CELLS_PER_METRE, y * CELLS_PER_METRE, cos, sin
            center = self._centers[body]
            extent = shapes.extent(record.vertices - (center.real, center.imag), (0, 0))
            self.wake_box(shapes.placed(extent, pose, _WAKE_MARGIN))

    def _note_motion(self, body: int, row: Motion) -> None:
        self._at_rest = False
        self._pinned.pop(body, None)
        if self._bodies[body].kind != BodyKind.DYNAMIC and not any(row[4:]):
            self._pinned[body] = row
        if math.hypot(row[4], row[5]) > _BULLET_SPEED and body not in self._bullets:
            self._bullets.add(body)
            self._claimed().set_bullet(body, True)

    def _to_cells(self, ids: NDArray[np.int64], motions: NDArray[np.float64]) -> None:
        centers = np.fromiter(map(self._centers.__getitem__, ids.tolist()), complex, len(ids))
        u, v = centers.real, centers.imag
        motions *= (CELLS_PER_METRE, CELLS_PER_METRE, 1, 1, CELLS_PER_METRE, CELLS_PER_METRE, 1)
        x, y, cos, sin = motions.T[:4]
        x -= u * cos - v * sin
        y -= u * sin + v * cos

    def _watch_speeds(self, ids: NDArray[np.int64], motions: NDArray[np.float64]) -> None:
        engine, speeds = self._claimed(), np.hypot(motions[:, 4], motions[:, 5])
        # Box2D caps before it solves contacts, so a hit can leave a body over the caps.
        over = (speeds > self.limits.max_speed) | (abs(motions[:, 6]) > self.limits.max_spin)
        for index in over.nonzero()[0]:
            body = int(ids[index])
            motions[index] = row = self.limits.capped(motions[index])
            engine.set_motion(body, _to_engine(row, self._centers[body]))
        bullets = set(ids[speeds > _BULLET_SPEED].tolist())
        for body in bullets ^ self._bullets:
            engine.set_bullet(body, body in bullets)
        self._bullets = bullets


def _to_engine(row: Motion, center: complex) -> Numbers:
    """Undoes `_to_cells` so closely that rounding to float32 gives the very same numbers."""
    (x, y, cos, sin, vx, vy, spin), u, v = row, center.real, center.imag
    x, y = x + (u * cos - v * sin), y + (u * sin + v * cos)
    return x * _METRES, y * _METRES, cos, sin, vx * _METRES, vy * _METRES, spin


def _impacts(hits: list[Hit]) -> tuple[Impact, ...]:
    hardest: dict[tuple[int, int], tuple[float, float, float]] = {}
    for first, second, x, y, speed in hits:
        if not math.isfinite(x + y + speed):
            continue
        low, high = sorted((first, second))
        pair = (high, low) if low == TERRAIN else (low, high)
        hit = speed * CELLS_PER_METRE, x * CELLS_PER_METRE, y * CELLS_PER_METRE
        hardest[pair] = max(hit, hardest.get(pair, hit))
    return tuple(
        Impact(body, None if other == TERRAIN else other, (x, y), speed)
        for (body, other), (speed, x, y) in sorted(hardest.items())
    )
