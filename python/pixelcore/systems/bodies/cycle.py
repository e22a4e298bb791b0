"""The body cycle: physics, blit, readback and splitting, and the ways in which bodies come and go.

Positions are in cells from the window's corner, except in events and in records.
"""

import math
from collections.abc import Mapping
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.context import Context
from pixelcore.core.events import Happening
from pixelcore.core.grid.grains import GrainArray
from pixelcore.core.grid.planes import TERRAIN, Mark
from pixelcore.core.hooks import Blast, Loosened, Loss, Split
from pixelcore.core.ids import Ids
from pixelcore.core.state import State
from pixelcore.systems.bodies.blasts import BLAST_REACH, blast_impulses, shattered_cells
from pixelcore.systems.bodies.dynamics import Dynamics, point_at
from pixelcore.systems.bodies.fracture import Piece, cut_fragments, cut_shards, cut_terrain
from pixelcore.systems.bodies.impacts import impact_happenings
from pixelcore.systems.bodies.shards import shard_labels
from pixelcore.systems.bodies.table import Pixels, Table
from pixelcore.systems.bodies.wear import due_for_reshaping
from pixelcore.systems.physics.joints import NO_LOADS
from pixelcore.systems.physics.port import BodyKind, Impact, Motion

_FASTEST_BLAST = 900.0
_NO_CELLS = np.zeros((0, 2), np.int32)


class Edit(IntEnum):
    ERASE = 0
    HEAT = 1
    IGNITE = 2
    SHATTER = 3


class Cycle:
    def __init__(self, context: Context, ids: Ids) -> None:
        self._grid, self._grains, self._events = context.grid, context.grains, context.events
        self._hooks, self._ids = context.hooks, ids
        self._collapses = context.settings.collapse
        self.table = Table(context.grid)
        self.dynamics = Dynamics(context, self.table)
        self.impacts: tuple[Impact, ...] = ()  # Of the latest step.
        # The bodies whose `wear` is above zero, which is how `restore` finds them again.
        self._worn: set[int] = set()
        self._in_tick = False
        self._began_active = False  # Then a body that has fallen asleep may have slack to take up.
        self._reserve_at_blit = context.grains.reserve

    # The stages of a tick

    def claim_physics(self, tick: int) -> None:
        """Terrain breaks loose with no claim. It comes first, so no tick fails half done."""
        if self.table.has_rows and not self.dynamics.built and len(self.table):
            self.dynamics.port.claim()

    def simulate(self, tick: int) -> None:
        self._in_tick, self.impacts, self.dynamics.joint_loads = True, (), NO_LOADS
        if not (self.table.has_rows and self.table.ids):
            return
        if unsplit := self.table.sparse["unsplit"]:
            self._examine(list(map(self.table.row_of, sorted(unsplit))), tick, undamaged=True)
        self._began_active = self.dynamics.active
        self.dynamics.lull(tick)
        before = self.table.rows["motion"][:, 4:6].copy() if self.dynamics.active else None
        self.impacts = self.dynamics.step(tick, self._any_marked(Mark.FOR_BUOYANCY))
        if self.impacts:
            self._events.waiting += impact_happenings(self._grid, self.table, self.impacts, before)
        if brittle := self.table.sparse["shatters_at"]:
            for impact in sorted(self.impacts, key=lambda impact: -impact.speed):
                for struck in filter(None, (impact.body, impact.other)):
                    if impact.speed > brittle.get(struck, math.inf):
                        self.shatter(tick, struck, impact.point)

    def show(self, tick: int) -> None:
        if not (self.table.has_rows and self.table.ids):
            return
        # A new grain of the reserve may lie in a body, and only a blit lets it out.
        reserve = self._grains.reserve
        new_grains = len(reserve) and reserve is not self._reserve_at_blit
        moved = self.dynamics.active or self._began_active
        if moved or new_grains or self._any_marked(Mark.FOR_BLIT):
            self.blit(tick)
            self.dynamics.active &= self.dynamics.simulated

    def finish(self, tick: int) -> None:
        if self.table.has_rows and self.table.ids:
            changed = self._any_marked(Mark.FOR_READBACK | Mark.FOR_COLLIDERS)
            if changed and self._any_marked(Mark.FOR_READBACK):
                self.read_back(tick)
            if changed or self.dynamics.active:
                self.dynamics.watch_ground(moved=self.dynamics.active)
        if self._worn:
            self.reshape(*due_for_reshaping(self.table.rows, tick))
        self._in_tick = False

    def after_change(self, tick: int, cuts: NDArray[np.int32]) -> None:
        if not (self.table.has_rows or len(cuts)):
            return
        if self.table.ids:
            self.read_back(tick)
        if len(cuts) and not self._collapses:
            cuts = self._newly_set(cuts) if self.table.ids else _NO_CELLS
        if len(cuts):
            self._break_terrain(tick, cuts)
        if self.table.ids and not self._in_tick:
            self.dynamics.watch_ground()

    def read_back(self, tick: int, traded: NDArray[np.int32] = _NO_CELLS) -> None:
        grid = self._grid
        rows, held = grid.kernels.bodies.read_back(grid.cells, self.table.arrays, traded)
        self._hold(held)
        if rows:
            self._examine(rows, tick)

    # Coming and going

    def spawn(self, pixels: Pixels, motion: Motion, columns: Mapping[str, Any]) -> int:
        motion = self.dynamics.port.limits.capped(motion)
        self.dynamics.port.claim()
        body = self._ids.take()
        self.add(body, pixels, motion, {**columns, "unsplit": True})
        self._show_new([body])
        return body

    def add(self, body: int, pixels: Pixels, motion: Motion, columns: Mapping[str, Any]) -> None:
        """The velocity is of `columns["center"]`, or else of the centre of mass. Blit after."""
        table = self.table
        row = table.add(body, pixels, motion)
        for name, value in columns.items():
            table.set(body, name, value)
        if kind := table.kind_in_force(body):
            table.rows["kind"][row] = kind
        self.dynamics.reweigh([row])
        if motion.spin and "center" not in columns:
            table.rows["motion"][row] = motion
        self.dynamics.enlist([row])

    def remove(self, body: int, *, destroyed: bool = False) -> None:
        loss = self.discard(body)._replace(destroyed=destroyed)
        if destroyed:
            self._report("destroyed", (body,), loss.point, loss.speed)
        self._hooks.body_gone(loss)

    def discard(self, body: int) -> Loss:
        """Takes a body out of the world, and tells nobody."""
        grid, table = self._grid, self.table
        with table.removing(body):
            record = table.record(body)
            point = point_at(record, record["center"].tolist())
            speed = math.hypot(*record["motion"][4:6])
            loss = Loss(body, point, speed, table.sparse_columns(body))
            grid.kernels.bodies.unblit(grid.cells, table.arrays, table.row_of(body))
            self.dynamics.remove(body)
        self._worn.discard(body)
        if not len(table):
            self.dynamics.forget()
        return loss

    # Acting on bodies

    def blit(self, tick: int, exact: int | None = None) -> None:
        """The cells of the body `exact` follow it however little it has moved."""
        grid, table, grains = self._grid, self.table, self._grains
        row = -1 if exact is None else table.row_of(exact)
        reserve, flying = grid.kernels.bodies.blit(
            grid.cells, table.arrays, tick, grains.reserve, grains.flying, row
        )
        self._set_reserve(reserve)
        if flying is not None:
            grains.flying = flying
        self.dynamics.moved = True

    def reshape(self, *bodies: int) -> None:
        """Brings the mass and centre in each body's row up to date with its pixels."""
        if worn := [body for body in bodies if body in self._worn]:
            self._worn.difference_update(worn)
            self.dynamics.reshape(*worn)

    def apply_impulse(self, body: int, impulse: Point, point: Point | None = None) -> None:
        self.reshape(body)
        record = self.table.record(body)
        if record["kind"] != BodyKind.DYNAMIC:
            return
        x, y, cos, sin, vx, vy, spin = record["motion"].tolist()
        mass, inertia = float(record["mass"]), float(record["inertia"])
        if point is not None:
            center = point_at(record, record["center"].tolist())
            arm_x, arm_y = point[0] - center[0], point[1] - center[1]
            spin += (arm_x * impulse[1] - arm_y * impulse[0]) / inertia
        vx, vy = vx + impulse[0] / mass, vy + impulse[1] / mass
        self.dynamics.set_motion(body, Motion(x, y, cos, sin, vx, vy, spin))

    def meet_blast(self, tick: int, blast: Blast) -> None:
        """Shatters and throws the bodies that an explosion reaches."""
        table, (x, y, radius) = self.table, blast
        if radius <= 0 or not len(table.rows_near((x, y, x, y), int(BLAST_REACH * radius) + 1)):
            return
        self.break_up(tick, self.edit(*shattered_cells(self._grid, x, y, radius), Edit.SHATTER))
        impulses = blast_impulses(self._grid, table, x, y, radius)
        for row in np.flatnonzero(impulses.any(axis=1)).tolist():
            push_x, push_y = impulses[row].tolist()
            speed = math.sqrt(push_x * push_x + push_y * push_y) / float(table.rows["mass"][row])
            share = min(_FASTEST_BLAST / speed, 1)
            self.apply_impulse(table.ids[row], (push_x * share, push_y * share), (x, y))

    def edit(
        self, x: int, y: int, mask: NDArray[np.bool_], action: Edit, heat: int = 0
    ) -> list[int]:
        grid, table = self._grid, self.table
        if not table.ids:
            return []
        rows, held = grid.kernels.bodies.edit(grid.cells, table.arrays, x, y, mask, action, heat)
        self._hold(held)
        return [table.ids[row] for row in rows]

    def break_up(self, tick: int, bodies: list[int]) -> None:
        if bodies:
            self._examine([self.table.row_of(body) for body in bodies], tick)
        self.reshape(*bodies)

    # State

    def checkpoint(self) -> None:
        if self.table.ids:
            self.dynamics.watch_ground()
        if self.dynamics.built:
            self.dynamics.forget()

    def restore(self, state: State) -> None:
        table = self.table
        table.restore(state)
        self.impacts = ()
        self._worn = set(table.rows["id"][table.rows["wear"] > 0].tolist())
        # The materials may have other densities than when the state was captured.
        self.dynamics.reweigh(np.flatnonzero(table.rows["wear"] == 0).tolist())
        self.dynamics.restart()

    def _show_new(self, bodies: list[int]) -> None:
        grid, table = self._grid, self.table
        rows, reserve = list(map(table.row_of, bodies)), self._grains.reserve
        self._set_reserve(grid.kernels.bodies.show_new(grid.cells, table.arrays, rows, reserve))

    def _set_reserve(self, changed: GrainArray | None) -> None:
        """For after a kernel that has let every grain out of the bodies."""
        grains = self._grains
        if changed is not None:
            grains.reserve, grains.reserve_grew = changed, True
        self._reserve_at_blit = grains.reserve

    def _any_marked(self, marks: int) -> bool:
        marked: bool = self._grid.kernels.automaton.any_marked(self._grid.cells, marks)
        return marked

    def _hold(self, grains: GrainArray | None) -> None:
        if grains is not None:
            self._grains.hold(grains)

    def _report(self, kind: str, bodies: tuple[int, ...], point: Point, speed: float) -> None:
        self._events.add(Happening(kind, bodies, self._grid.in_world(point), speed))

    def _examine(self, rows: list[int], tick: int, *, undamaged: bool = False) -> None:
        """Crumbles the smallest parts of these bodies, and splits or destroys what is left."""
        grid, table = self._grid, self.table
        parts, held = grid.kernels.bodies.crumble(grid.cells, table.arrays, rows, undamaged)
        self._hold(held)
        chosen, counts = (
            table.rows[["id", "wear", "awake", "kind", "buried"]][rows],
            np.array(parts),
        )
        if unsplit := table.sparse["unsplit"]:
            for row in rows:
                unsplit.pop(table.ids[row], None)
        worn = (chosen["wear"] > 0) | (counts > 1)
        self._worn.update(chosen["id"][worn].tolist())
        at_rest = (
            (chosen["awake"] == 0) | (chosen["kind"] != BodyKind.DYNAMIC) | (chosen["buried"] != 0)
        )
        # Most bodies of a fire have only worn, and need nothing more.
        notable = (counts != 1) | (worn & at_rest)
        fragments = []
        for body, count, rests in zip(
            *(column[notable].tolist() for column in (chosen["id"], counts, at_rest)), strict=True
        ):
            if not count:
                self.remove(body, destroyed=True)
            elif rests:
                self.dynamics.wake_around(body)
            if count > 1:
                fragments += self._split(body, cut_fragments(grid, table.pixels(body)))
        if fragments:
            self._show_new(fragments)
        self._hooks.bodies_worn(chosen["id"][worn].tolist())

    def shatter(self, tick: int, body: int, point: Point) -> None:
        table = self.table
        (x, y, cos, sin), solid = table.get(body, "motion")[:4], table.pixels(body)["material"] != 0
        dx, dy = point[0] - x, point[1] - y
        impact = dx * cos + dy * sin + solid.shape[1] / 2, dy * cos - dx * sin + solid.shape[0] / 2
        labels = shard_labels(solid, impact, self._grid.seed + (tick << 40) + (body << 20))
        table.set(body, "shatters_at", None)
        self._worn.add(body)
        self.dynamics.wake_around(body)
        shards = self._split(body, cut_shards(table.pixels(body), labels))
        self.blit(tick)
        self._examine(list(map(table.row_of, (body, *shards))), tick)

    def _split(self, body: int, pieces: list[Piece]) -> list[int]:
        """Makes a body of each piece that has been cut out of its pixels, and gives their ids."""
        grid, table = self._grid, self.table
        pixels = table.pixels(body)
        grid.kernels.bodies.refresh(grid.cells, table.arrays, table.row_of(body))
        self.reshape(body)
        parent = table.record(body).copy()
        columns = table.inheritance(body)
        motion, (center_u, center_v) = parent["motion"].tolist(), parent["center"].tolist()
        fragments = {self._ids.take(): piece for piece in pieces}
        for fragment, piece in fragments.items():
            u, v = piece.middle[0] - pixels.shape[1] / 2, piece.middle[1] - pixels.shape[0] / 2
            columns["center"] = center_u - u, center_v - v
            self.add(
                fragment, piece.pixels, Motion(*point_at(parent, (u, v)), *motion[2:]), columns
            )
        point = point_at(parent, (center_u, center_v))
        self._report("split", (body, *fragments), point, math.hypot(*motion[4:6]))
        corners = {fragment: (piece.left, piece.top) for fragment, piece in fragments.items()}
        self._hooks.body_split(Split(body, corners))
        return list(fragments)

    def _newly_set(self, cuts: NDArray[np.int32]) -> NDArray[np.int32]:
        """What sets inside a body must still join it, or ice would pin a bucket in mid-air."""
        terrain: NDArray[np.int32] = cuts[
            self._grid.planes.window("rank")[cuts[:, 1], cuts[:, 0]] == TERRAIN
        ]
        return terrain

    def _break_terrain(self, tick: int, cuts: NDArray[np.int32]) -> None:
        grid = self._grid
        pieces, grown = grid.kernels.bodies.find_unsupported(grid.cells, self.table.arrays, cuts)
        self._make_bodies(tick, pieces, [self.table.ids[row] for row in sorted(set(grown))])

    def loosen(self, tick: int, spots: NDArray[np.int32]) -> None:
        self.dynamics.port.claim()
        self._make_bodies(tick, [spots], [])

    def _make_bodies(self, tick: int, pieces: list[NDArray[np.int32]], hosts: list[int]) -> None:
        """Of pieces of terrain. `hosts` are the bodies that have just gained pixels."""
        grid, loose = self._grid, []
        for spots in pieces:
            piece, body = cut_terrain(grid, self._hooks, spots, tick), self._ids.take()
            self.add(body, piece.pixels, Motion(*piece.middle), {})
            loose.append(self.table.row_of(body))
            self._hooks.terrain_loosened(Loosened(body, piece.left, piece.top, spots))
        if loose or hosts:
            self.blit(tick)
        for body in hosts:
            if self.table.get(body, "wear"):
                self._worn.add(body)
            self.dynamics.wake_around(body)
        if loose:
            # Terrain holds together at corners, and a body does not.
            self._examine(loose, tick, undamaged=True)
