"""Keeps physics in step with the table of bodies.

The table is the truth, and physics is built from it alone, when a body first has to move. So after
`forget`, two worlds with equal tables and cells go on alike, and a world at rest builds nothing.
"""

from typing import Any, NamedTuple

from pixelcore.core.checks import Box
from pixelcore.core.grid.grid import Grid
from pixelcore.systems.bodies.buoyancy import liquid_forces
from pixelcore.systems.bodies.ground_colliders import GroundColliders
from pixelcore.systems.bodies.table import Table
from pixelcore.systems.physics import create_physics
from pixelcore.systems.physics.port import (
    BodyKind,
    Entry,
    Impact,
    Motion,
    Solid,
    Starts,
    Vertices,
)

_WAKE_MARGIN = 2
# Physics is spared a body whose centre is this far outside the window.
_FAR = 1024
_KINDS = tuple(BodyKind)


class Weight(NamedTuple):
    mass: float
    center: tuple[float, float]
    inertia: float
    commonest: int

    def write_to(self, record: Any) -> None:
        record["mass"], record["center"], record["inertia"] = self.mass, self.center, self.inertia


class Dynamics:
    def __init__(self, grid: Grid, table: Table, physics: str | None) -> None:
        self._grid, self._table = grid, table
        self._materials = tuple(grid.materials)
        self.port = create_physics(physics)
        self.simulated = physics is not None
        self.ground = GroundColliders(grid, table)
        self._solids: dict[int, Solid] = {}
        self._sent: set[int] = set()
        self._imposed_groups: dict[int, int] = {}
        self.built = False
        # False only if every body sleeps. Setting it needlessly costs time, and changes nothing.
        self.active = False

    def forget(self) -> None:
        """Drops all that the table does not hold. The ground by sleepers stays watched."""
        self.built = False
        self._sent.clear()
        self.ground.forget()
        if self._table.ids:
            self.port.clear()
            self.watch_ground()
        else:
            self.port.close()

    def restart(self) -> None:
        """For when the table has been replaced."""
        self._solids.clear()
        self.active = True
        self.forget()

    def weigh(self, body: int) -> Weight:
        grid, table = self._grid, self._table
        _, commonest, density, x, y, spread = grid.kernels.bodies.weigh(
            grid.cells, table.arrays, table.row_of(body)
        )
        # Each pixel is a square, which adds a sixth of its mass.
        inertia = (spread * density - x * x - y * y) / (4 * density) + density / 6
        return Weight(density / 1000, (x / density / 2, y / density / 2), inertia / 1000, commonest)

    def reshape(self, *bodies: int) -> None:
        """Brings mass and collider up to date. Every pixel keeps the velocity that it had."""
        weights = {body: self.weigh(body) for body in bodies}
        for body, weight in weights.items():
            record = self._table.record(body)
            record["motion"][4:6] = velocity_at(record, weight.center)
            weight.write_to(record)
            record["wear"] = 0
            self._solids.pop(body, None)
            self._awaken(record)
        if self.built:
            self._make_solids(weights)
            self._send(*bodies)

    def pieces(self, body: int) -> tuple[Vertices, Starts]:
        """The collider's vertices, from the pixel grid's centre, and where each piece starts."""
        table = self._table
        vertices, starts = self._grid.kernels.bodies.collider(table.arrays, table.row_of(body))
        return vertices, starts

    def remove(self, body: int) -> None:
        """Call it before the body leaves the table."""
        self.wake_around(body)
        self._solids.pop(body, None)
        self._withdraw(body)

    def set_motion(self, body: int, motion: Motion) -> None:
        record = self._table.record(body)
        record["motion"] = motion = self.port.limits.capped(motion)
        self._awaken(record)
        if body in self._sent and not record["buried"] and not self._is_far(motion):
            self.port.set_motion(body, motion)
        else:
            self._send(body)

    def follow_kind(self, body: int, *, wake: bool = True) -> None:
        """For when the body's own kind, or the one imposed on it, may have changed."""
        record, kind = self._table.record(body), self._table.kind_in_force(body)
        if record["kind"] != kind:
            if wake:
                self.wake_around(body)
            record["kind"], record["buried"] = kind, False
            self._send(body)

    def impose_groups(self, groups: dict[int, int]) -> None:
        if groups != self._imposed_groups:
            changed = {body for body, _ in groups.items() ^ self._imposed_groups.items()}
            self._imposed_groups = groups
            self._send(*sorted(changed & self._sent))

    def wake_around(self, body: int) -> None:
        """Wakes the body and whatever it may be holding up."""
        table = self._table
        rows = table.rows_near(table.record(body)["box"].tolist(), _WAKE_MARGIN)
        self._wake(rows[table.rows["awake"][rows] == 0].tolist())

    def watch_ground(self, *, moved: bool = True) -> None:
        if self.simulated:
            self._wake(self.ground.watch(moved))

    def query(self, box: Box) -> list[int]:
        if not self._table.ids:
            return []
        self._build()
        return self.port.query(box)

    def step(self, liquid_changed: bool) -> tuple[Impact, ...]:
        if not self.simulated:
            return ()
        grid, rows = self._grid, self._table.rows
        if self.active:
            self._free_or_hold()
        if self.active or liquid_changed:
            lifted = grid.kernels.bodies.measure_lift(grid.cells, self._table.arrays)
            if len(lifted):
                self._wake(lifted[rows["awake"][lifted[:, 0]] == 0, 0].tolist())
            moved, self.active = self.active, bool(rows["awake"].any())
            if self.active:
                self._build()
            if moved:
                self.watch_ground()
            if len(lifted):
                floaters = rows[lifted[:, 0]]
                self.port.apply_forces(floaters["id"], *liquid_forces(floaters, lifted[:, 1:]))
        if not self.built:
            return ()
        if self.ground.unsent:
            self.ground.send(self.port)
        step = self.port.step()
        if len(step.ids):
            listed = rows["id"].searchsorted(step.ids) if len(step.ids) < len(rows) else slice(None)
            rows["motion"][listed], rows["awake"][listed] = step.motions, step.awake
            self.active = True
        return step.impacts

    def _free_or_hold(self) -> None:
        """Colliders are only surfaces, and cannot push out a body that is behind them."""
        grid, table = self._grid, self._table
        for row, stuck, dx, dy in grid.kernels.bodies.find_buried(
            grid.cells, table.arrays
        ).tolist():
            record, body = table.rows[row], table.ids[row]
            motion = record["motion"]
            if stuck:
                changed = not record["buried"] or motion[4:].any()
                motion[4:], record["awake"] = 0, False
            else:
                changed = True
                motion[:2] += dx, dy
                motion[4:6][motion[4:6] * (dx, dy) < 0] = 0
            record["buried"] = stuck
            if changed:
                self._send(body)
                if not stuck:
                    self.wake_around(body)

    def _build(self) -> None:
        if self.built:
            return
        self.port.claim()
        self.watch_ground()
        self.forget()
        self.built = True
        self.ground.send(self.port)
        worn = self._table.rows["id"][self._table.rows["wear"] > 0]
        for body in worn.tolist():
            self._solids.pop(body, None)
        self._send(*self._table.ids)

    def _send(self, *bodies: int) -> None:
        """Each stage is run for all of them, which keeps its code in the processor's cache."""
        if not self.built:
            return
        self._make_solids({b: self._recorded_weight(b) for b in bodies if b not in self._solids})
        entries, own_groups = [], self._table.sparse["own_group"]
        for body in bodies:
            record, solid = self._table.record(body), self._solids[body]
            motion = Motion._make(record["motion"].tolist())
            if self._is_far(motion):
                record["awake"] = False
                self._withdraw(body)
                continue
            if group := self._imposed_groups.get(body) or own_groups.get(body):
                solid = solid._replace(group=group)
            kind = BodyKind.KINEMATIC if record["buried"] else _KINDS[record["kind"]]
            entries.append(Entry(body, solid, motion, bool(record["awake"]), kind))
        self.port.set_bodies(entries)
        self._sent.update(entry.body for entry in entries)

    def _make_solids(self, weights: dict[int, Weight]) -> None:
        for body, (mass, center, inertia, commonest) in weights.items():
            surface = self._materials[commonest]
            self._solids[body] = Solid(
                *self.pieces(body), mass, center, inertia, surface.friction, surface.bounce
            )

    def _recorded_weight(self, body: int) -> Weight:
        """A worn body keeps its mass and centre until it is reshaped."""
        record = self._table.record(body)
        mass, center, inertia = record["mass"], record["center"].tolist(), record["inertia"]
        return Weight(float(mass), tuple(center), float(inertia), self.weigh(body).commonest)

    def _withdraw(self, body: int) -> None:
        if body in self._sent:
            self._sent.remove(body)
            self.port.remove_body(body)

    def _is_far(self, motion: Motion) -> bool:
        x, y = motion[:2]
        return not (-_FAR < x < self._grid.width + _FAR and -_FAR < y < self._grid.height + _FAR)

    def _awaken(self, record: Any) -> None:
        record["awake"], self.active = self.simulated, True

    def _wake(self, rows: list[int]) -> None:
        for row in rows:
            record, body = self._table.rows[row], self._table.ids[row]
            self._awaken(record)
            # A buried body only needs to be looked at.
            if body in self._sent and not record["buried"]:
                self.port.wake(body)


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
