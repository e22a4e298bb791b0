"""Keeps physics in step with the table of bodies.

The table is the truth, and physics is built from it alone, when a body first has to move. So after
`forget`, two worlds with equal tables and cells go on alike, and a world at rest builds nothing.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box
from pixelcore.core.context import Context
from pixelcore.core.held import Held
from pixelcore.systems.bodies.buoyancy import float_bodies
from pixelcore.systems.bodies.drifts import Drifts
from pixelcore.systems.bodies.ground_colliders import GroundColliders
from pixelcore.systems.bodies.heaps import GRACE_TICKS, LULL_TICKS, lull_heaps, startled
from pixelcore.systems.bodies.powder import powder_forces
from pixelcore.systems.bodies.roster import Roster
from pixelcore.systems.bodies.seats import Seats
from pixelcore.systems.bodies.table import Table
from pixelcore.systems.physics import create_physics
from pixelcore.systems.physics.joints import NO_LOADS, Joints
from pixelcore.systems.physics.port import BodyKind, Collider, Impact, Motion

_WAKE_MARGIN = 2

Rows = NDArray[np.intp]


class Weight(NamedTuple):
    mass: float
    center: tuple[float, float]
    inertia: float
    commonest: int


class Dynamics:
    def __init__(self, context: Context, table: Table) -> None:
        grid, physics = context.grid, context.settings.physics
        # A replay must not be refused half way, so a world with history never gives up its claim.
        self._keeps_claim = bool(context.settings.history)
        self._grid, self._table, self._hooks = grid, table, context.hooks
        self._grains = context.grains
        self.port = create_physics(physics, threads=context.settings.thread_count)
        self.port.wants_snapshots = self._keeps_claim
        self.simulated = physics is not None
        self.ground = GroundColliders(grid, table)
        self._seats = Seats()
        self._roster = Roster(grid, table)
        self._sent_joints: dict[int, tuple[int, int]] = {}  # With their bodies.
        self.joint_loads = NO_LOADS  # Of the latest step.
        self.drifts: Drifts | None = None
        self.forces: dict[str, tuple[NDArray[np.int64], NDArray[np.float64]]] = {}  # By source.
        self.built = False
        # False only if every body sleeps. Setting it needlessly costs time, and changes nothing.
        self.active = False
        # False only if no body has moved, or changed its speed, since the ground was last watched.
        self.moved = True

    def forget(self) -> None:
        """Drops all that the table does not hold. The ground by sleepers stays watched."""
        self.built = False
        self._roster.forget()
        self._sent_joints.clear()
        self.ground.forget()
        self._seats.forget()
        if self._table.ids:
            self.port.clear()
            self.watch_ground()
        elif self._keeps_claim:
            self.port.clear()
        else:
            self.port.close()

    def restart(self) -> None:
        """For when the table has been replaced."""
        self._roster.colliders.clear()
        self.active = True
        self.forget()

    def hold(self) -> Held:
        """All that `forget` drops. It lies in physics, here, and in the helpers that this owns."""
        others = self._grid, self._table, self._hooks, self._grains, self.port, self.drifts
        helpers = (value for value in vars(self).values() if hasattr(value, "__dict__"))
        own = [helper for helper in helpers if not any(helper is other for other in others)]
        return Held(self.port.snapshot(), self, *own)

    def take_up(self, held: Held) -> None:
        """The inverse of `hold`, for after `restart`. What others impose, they have restored."""
        imposed = self.drifts, self.forces
        self.port.restore(held.token)
        held.put_back()
        (self.drifts, self.forces), self.active = imposed, True

    def weigh(self, body: int) -> Weight:
        grid, table = self._grid, self._table
        return Weight._make(grid.kernels.bodies.weigh(grid.cells, table.arrays, table.row_of(body)))

    def reweigh(self, rows: list[int]) -> None:
        """Brings mass and centre up to date. Every pixel keeps the velocity that it had."""
        self._grid.kernels.bodies.reweigh(self._grid.cells, self._table.arrays, rows)

    def reshape(self, *bodies: int) -> None:
        """Reweighs them, and gives them new colliders."""
        rows = list(map(self._table.row_of, bodies))
        self.reweigh(rows)
        for body in bodies:
            self._roster.colliders.pop(body, None)
        self.enlist(rows)

    def enlist(self, rows: list[int]) -> None:
        """Wakes bodies that are new or changed, and gives them to physics."""
        self._awaken(rows[0] if len(rows) == 1 else np.array(rows, np.intp))
        if self.built:
            self._roster.send(self.port, rows)

    def pieces(self, body: int) -> Collider:
        """The collider's vertices, from the pixel grid's centre, and where each piece starts."""
        table = self._table
        vertices, starts = self._grid.kernels.bodies.collider(table.arrays, table.row_of(body))
        return vertices, starts

    def remove(self, body: int) -> None:
        """Call it before the body leaves the table. It wakes what the body may be holding up."""
        table = self._table
        rows = table.rows_shown_near(table.record(body)["box"].tolist(), _WAKE_MARGIN)
        self._wake(rows[table.rows["awake"][rows] == 0])
        self._roster.colliders.pop(body, None)
        self._roster.withdraw(self.port, body)
        self.moved = True

    def set_motion(self, body: int, motion: Motion) -> None:
        record = self._table.record(body)
        if body in self._table.sparse["upright"]:
            motion = motion._replace(spin=0.0)
        record["motion"] = motion = self.port.limits.capped(motion)
        record["calm"] = 0
        self._awaken(self._table.row_of(body))
        roster = self._roster
        if body in roster.sent and not record["buried"] and not roster.is_far(motion.x, motion.y):
            self.port.set_motion(body, motion)
        else:
            self._send(self._rows_of([body]))

    def follow_kind(self, body: int, *, wake: bool = True) -> None:
        """For when the body's own kind, or the one imposed on it, may have changed."""
        record, kind = self._table.record(body), self._table.kind_in_force(body)
        if record["kind"] != kind:
            if wake:
                self.wake_around(body)
            record["kind"], record["buried"] = kind, False
            self._send(self._rows_of([body]))

    def impose_groups(self, groups: dict[int, int]) -> None:
        roster = self._roster
        if groups != roster.imposed_groups:
            changed = {body for body, _ in groups.items() ^ roster.imposed_groups.items()}
            roster.imposed_groups = groups
            self._send(self._rows_of(sorted(changed & roster.sent)))

    def colliding_near(self, body: int, box: Box, margin: int) -> list[int]:
        table = self._table
        rows = table.rows_near(box, margin)
        near: list[int] = table.rows["id"][
            rows[table.rows["kind"][rows] != BodyKind.GHOST]
        ].tolist()
        for groups in (table.sparse["own_group"], self._roster.imposed_groups):
            if (group := groups.get(body)) is not None:
                near = [other for other in near if groups.get(other) != group]
        return [other for other in near if other != body]

    def wake(self, bodies: list[int]) -> None:
        self._wake(self._rows_of(bodies))

    def set_joints(self, joints: Joints) -> None:
        if self.built:
            self.port.set_joints(joints)
            self._sent_joints |= {id_: (a, b) for id_, a, b in joints[["id", "a", "b"]].tolist()}

    def remove_joint(self, joint: int) -> None:
        if joint in self._sent_joints:
            del self._sent_joints[joint]
            self.port.remove_joints([joint])

    def set_motor(self, joint: int, speed: float, force: float) -> None:
        if joint in self._sent_joints:
            self.port.set_motors(np.array([joint], np.int64), *np.array([[speed], [force]], float))

    def wake_around(self, body: int) -> None:
        """Wakes the body and whatever it may be holding up."""
        table = self._table
        rows = table.rows_near(table.record(body)["box"].tolist(), _WAKE_MARGIN)
        self._wake(rows[table.rows["awake"][rows] == 0])

    def watch_ground(self, *, moved: bool = True) -> None:
        self.moved &= not moved
        if self.simulated and (disturbed := self.ground.watch(moved)):
            self._wake(np.array(disturbed, np.intp))

    def query(self, box: Box) -> list[int]:
        if not self._table.ids:
            return []
        self._build()
        return self.port.query(box)

    def lull(self, tick: int) -> None:
        if tick % LULL_TICKS == GRACE_TICKS:
            self._table.rows["lulled"] = 0
        elif tick % LULL_TICKS == 0 and self._table.rows["awake"].any():
            self._build()  # Only then is it known which bodies are joined.
            if lull_heaps(self._table, self._sent_joints.values()):
                self.forget()

    def step(self, tick: int, liquid_changed: bool) -> tuple[Impact, ...]:
        if not self.simulated:
            return ()
        rows = self._table.rows
        if self.drifts:
            self._wake(self.drifts.sleepers(rows))
        if self.active:
            self._free_or_hold()
        resisted = self._tread_powder(tick) if self.active else ()
        if self.active or liquid_changed:
            lifted = self._measure_lift()
            if len(lifted):
                self._wake(startled(rows, lifted[rows["awake"][lifted[:, 0]] == 0, 0]))
                lifted = lifted[rows["awake"][lifted[:, 0]] != 0]
            moved, self.active = self.active, bool(rows["awake"].any())
            if self.active:
                self._build()
            if moved:
                self.watch_ground(moved=self.moved)
            if len(lifted):
                self.port.apply_forces(*float_bodies(rows, lifted, self.drifts))
            if len(resisted):
                self._drag(np.asarray(resisted))
            if self.forces and self.active:
                for source in sorted(self.forces):
                    self._apply(*self.forces[source])
            if self.built:
                self._seats.send(self.port, rows, self._grid.top)
        if not self.built:
            return ()
        if self.ground.unsent:
            self.ground.send(self.port)
        step = self.port.step()
        self.joint_loads = step.loads
        if len(step.ids):
            take = self._grid.kernels.bodies.take_motions
            take(self._table.arrays, step.ids, step.motions, step.awake)
            self.active = self.moved = True
        return step.impacts

    def _tread_powder(self, tick: int) -> NDArray[np.int64]:
        grid = self._grid
        resisted, thrown = grid.kernels.bodies.tread_powder(grid.cells, self._table.arrays, tick)
        if thrown is not None:
            self._grains.throw(thrown)
        return np.asarray(resisted)

    def _drag(self, resisted: NDArray[np.int64]) -> None:
        rows = self._table.rows[resisted[:, 0]]
        self.port.apply_forces(rows["id"], *powder_forces(rows, resisted[:, 1:]))

    def _apply(self, bodies: NDArray[np.int64], forces: NDArray[np.float64]) -> None:
        rows = self._table.rows
        places = rows["id"].searchsorted(bodies).clip(max=len(rows) - 1)
        awake = (rows["id"][places] == bodies) & (rows["awake"][places] != 0)
        awake &= np.fromiter(map(self._roster.sent.__contains__, bodies.tolist()), np.bool_)
        self.port.apply_forces(bodies[awake], forces[awake, :2], forces[awake, 2])

    def _measure_lift(self) -> NDArray[np.int64]:
        """A body that becomes a lid, or stops being one, is sent again for its ballast."""
        grid, rows = self._grid, self._table.rows
        were_lids = rows["lid"] != 0
        lifted: NDArray[np.int64] = grid.kernels.bodies.measure_lift(grid.cells, self._table.arrays)
        self._send(np.flatnonzero(were_lids != (rows["lid"] != 0)))
        return lifted

    def _free_or_hold(self) -> None:
        """Colliders are only surfaces, and cannot push out a body that is behind them."""
        grid, table = self._grid, self._table
        found = grid.kernels.bodies.find_buried(grid.cells, table.arrays)
        if not len(found):
            return
        rows, chosen = table.rows, found[:, 0].astype(np.intp)
        motions, stuck, moves = rows["motion"][chosen], found[:, 1] != 0, found[:, 2:]
        changed = ~stuck | (rows["buried"][chosen] == 0) | motions[:, 4:].any(axis=1)
        motions[:, :2] += moves
        motions[:, 4:6][motions[:, 4:6] * moves < 0] = 0
        motions[stuck, 4:] = 0
        rows["motion"][chosen], rows["buried"][chosen] = motions, stuck
        rows["awake"][chosen] = ~stuck
        self.moved = True
        self._send(chosen[changed])
        for body in rows["id"][chosen[~stuck]].tolist():
            self.wake_around(body)

    def _build(self) -> None:
        if self.built:
            return
        self.port.claim()
        self.watch_ground()
        self.forget()
        self.built = True
        self.ground.send(self.port)
        self._roster.send_all(self.port)
        self._hooks.physics_built()

    def _send(self, chosen: Rows) -> None:
        if self.built and len(chosen):
            self._roster.send(self.port, chosen.tolist())

    def _rows_of(self, bodies: Sequence[int]) -> Rows:
        return np.fromiter(map(partial(bisect_left, self._table.ids), bodies), np.intp)

    def _awaken(self, chosen: Rows | int) -> None:
        self._table.rows["awake"][chosen] = self.simulated
        self.active = self.moved = True

    def _wake(self, chosen: Rows) -> None:
        if len(chosen):
            self._awaken(chosen)
            rows = self._table.rows
            # A buried body only needs to be looked at.
            free = rows["id"][chosen[rows["buried"][chosen] == 0]].tolist()
            self.port.wake(list(filter(self._roster.sent.__contains__, free)))


def point_at(record: Any, local: tuple[float, float]) -> tuple[float, float]:
    """Where a point lies that is given from the centre of the body's pixel grid."""
    (x, y, cos, sin), (u, v) = record["motion"][:4].tolist(), local
    return x + u * cos - v * sin, y + u * sin + v * cos


def velocity_at(record: Any, local: tuple[float, float]) -> tuple[float, float]:
    _, _, cos, sin, vx, vy, spin = record["motion"].tolist()
    center_u, center_v = record["center"].tolist()
    u, v = local[0] - center_u, local[1] - center_v
    if not (u or v):
        return vx, vy
    return vx - spin * (u * sin + v * cos), vy + spin * (u * cos - v * sin)
