"""The body cycle: physics, blit, readback and splitting, and the ways in which bodies come and go.

Positions are in cells from the window's corner, except in events and in records.
"""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.events import EventQueue, Happening
from pixelcore.core.grid.grains import GrainArray, Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import Mark
from pixelcore.core.ids import Ids
from pixelcore.core.resources import Load
from pixelcore.core.state import State
from pixelcore.systems.bodies.dynamics import Dynamics, point_at
from pixelcore.systems.bodies.fracture import Piece, cut_fragments, cut_terrain
from pixelcore.systems.bodies.rays import BLAST_REACH, blast_impulses, shattered_cells
from pixelcore.systems.bodies.table import Pixels, Table
from pixelcore.systems.physics.port import BodyKind, Impact, Motion

# A collider that is replaced more often than this lets a stack on it fall.
_RESHAPE_TICKS = 4
# Each body's turn among those ticks, by its id. Heat takes the even ones, so most turns are odd.
_RESHAPE_TURNS = np.array([1, 3, 0, 1, 3, 1, 3, 2])
# Until a body has lost this share of its grid, its collider waits four times as long.
_SLIGHT_WEAR = 1 / 16
_FASTEST_BLAST = 900.0
_INHERITED = ("inert", "pickable", "persist", "sheltered_until")


class Edit(IntEnum):
    ERASE = 0
    HEAT = 1
    IGNITE = 2
    SHATTER = 3


class Split(NamedTuple):
    """`fragments` gives each new body's pixels, and their corner in the grid of `body`."""

    body: int
    fragments: dict[int, Piece]


class Loss(NamedTuple):
    """A body that was removed, or else destroyed. `point` is its last centre of mass."""

    body: int
    point: Point
    payload: Load | None
    destroyed: bool


class Bodies:
    def __init__(
        self, grid: Grid, grains: Grains, events: EventQueue, ids: Ids, physics: str | None
    ) -> None:
        self._grid, self._grains, self._events, self._ids = grid, grains, events, ids
        self.table = Table(grid)
        self.dynamics = Dynamics(grid, self.table, physics)
        self.impacts: tuple[Impact, ...] = ()  # of the latest step
        # These are told at once, since an edit splits and destroys between ticks too.
        self.split_watchers: list[Callable[[Split], None]] = []
        self.loss_watchers: list[Callable[[Loss], None]] = []
        self._worn: set[int] = set()
        self._unsplit = False
        self._in_tick = False

    # The stages of a tick

    def simulate(self, tick: int) -> None:
        self._in_tick, self.impacts = True, ()
        if not self.table.ids:
            return
        if self._unsplit:
            self._unsplit = False
            self._break_up(
                np.flatnonzero(self.table.rows["unsplit"]).tolist(), tick, undamaged=True
            )
        self.impacts = self.dynamics.step(bool(self._marks() & Mark.FOR_BUOYANCY))
        for body, other, point, speed in self.impacts:
            self._report("impact", (body,) if other is None else (body, other), point, speed)

    def show(self, tick: int) -> None:
        if self.table.ids and (self.dynamics.active or self._marks() & Mark.FOR_BLIT):
            self.blit(tick)
            self.dynamics.active &= self.dynamics.simulated

    def finish(self, tick: int) -> None:
        if self.table.ids:
            marks = self._marks()
            if marks & Mark.FOR_READBACK:
                self._read_back(tick)
            if marks & (Mark.FOR_READBACK | Mark.FOR_COLLIDERS) or self.dynamics.active:
                self.dynamics.watch_ground(moved=self.dynamics.active)
        if self._worn:
            self._reshape_in_turn(tick)
        self._in_tick = False

    def after_change(self, tick: int, cuts: NDArray[np.int32]) -> None:
        if self.table.ids:
            self._read_back(tick)
        if len(cuts):
            self._break_terrain(tick, cuts)
        if self.table.ids and not self._in_tick:
            self.dynamics.watch_ground()

    # Coming and going

    def spawn(
        self,
        tick: int,
        pixels: Pixels,
        motion: Motion,
        *,
        pickable: bool = True,
        persist: bool = True,
        payload: Load | None = None,
    ) -> int:
        motion = self.dynamics.port.capped(motion)
        self.dynamics.port.claim()
        body = self._ids.take()
        flags = {"pickable": pickable, "persist": persist, "inert": payload is not None}
        self.add(body, pixels, motion, flags | {"unsplit": True}, payload)
        self.blit(tick)
        return body

    def add(
        self,
        body: int,
        pixels: Pixels,
        motion: Motion,
        fields: dict[str, Any],
        payload: Load | None = None,
    ) -> None:
        """The velocity is that of `fields["center"]`, or else of the centre of mass. Blit after."""
        record = self.table.add(body, pixels, motion)
        if "center" not in fields:
            record["center"] = self.dynamics.weigh(body).center
        for name, value in fields.items():
            record[name] = value
        if payload is not None:
            self.table.payloads[body] = payload
        self._unsplit |= bool(record["unsplit"])
        self.dynamics.reshape(body)

    def remove(self, body: int, *, destroyed: bool = False) -> None:
        record = self.table.record(body)
        point = point_at(record, record["center"].tolist())
        loss = Loss(body, point, self.table.payloads.get(body), destroyed)
        if destroyed:
            self._report("destroyed", (body,), point, math.hypot(*record["motion"][4:6]))
        self.discard(body)
        for watcher in self.loss_watchers:
            watcher(loss)

    def discard(self, body: int) -> None:
        """Takes a body out of the world, and tells nobody."""
        grid, table = self._grid, self.table
        grid.kernels.bodies.unblit(grid.cells, table.arrays, table.row_of(body))
        self.dynamics.remove(body)
        table.remove(body)
        self._worn.discard(body)
        if not table.ids:
            self.dynamics.forget()

    # Acting on bodies

    def blit(self, tick: int) -> None:
        grid = self._grid
        held, thrown = grid.kernels.bodies.blit(grid.cells, self.table.arrays, tick)
        self._hold(held)
        if thrown is not None:
            self._grains.throw(thrown)

    def reshape(self, *bodies: int) -> None:
        """Brings the mass and centre in each body's row up to date with its pixels."""
        if worn := [body for body in bodies if body in self._worn]:
            self._worn.difference_update(worn)
            self.dynamics.reshape(*worn)

    def place(self, tick: int, body: int, pose: tuple[float, float, float, float]) -> None:
        """Moves a body at once. A short move sweeps loose matter along, as a tick's would."""
        record = self.table.record(body)
        self.dynamics.wake_around(body)
        self.dynamics.set_motion(body, (*pose, *record["motion"][4:]))
        self.blit(tick)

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
        self.dynamics.set_motion(body, (x, y, cos, sin, vx, vy, spin))

    def push(self, tick: int, x: float, y: float, radius: float) -> None:
        table = self.table
        if radius <= 0 or not len(table.rows_near((x, y, x, y), int(BLAST_REACH * radius) + 1)):
            return
        self.break_up(tick, self.edit(*shattered_cells(self._grid, x, y, radius), Edit.SHATTER))
        impulses = blast_impulses(self._grid, table, x, y, radius)
        for row in np.flatnonzero(impulses.any(axis=1)).tolist():
            push_x, push_y = impulses[row].tolist()
            speed = math.sqrt(push_x * push_x + push_y * push_y) / float(table.rows["mass"][row])
            share = min(_FASTEST_BLAST / speed, 1)
            self.apply_impulse(table.ids[row], (push_x * share, push_y * share), (x, y))

    def find_in(self, x: int, y: int, mask: NDArray[np.bool_]) -> list[int]:
        """The bodies that have a pixel in a mask, shown or not."""
        grid, table = self._grid, self.table
        return [
            table.ids[row]
            for row in grid.kernels.bodies.find_in(grid.cells, table.arrays, x, y, mask)
        ]

    def edit(
        self, x: int, y: int, mask: NDArray[np.bool_], action: Edit, heat: int = 0
    ) -> list[int]:
        """Acts on the pixels in a mask, shown or not, and gives the bodies that had any.

        Give those that lost pixels to `break_up`, once the cells have been edited too.
        """
        grid, table = self._grid, self.table
        if not table.ids:
            return []
        rows, held = grid.kernels.bodies.edit(grid.cells, table.arrays, x, y, mask, action, heat)
        self._hold(held)
        return [table.ids[row] for row in rows]

    def break_up(self, tick: int, bodies: list[int]) -> None:
        """Splits, destroys or reshapes bodies whose pixels were erased."""
        if bodies:
            self._break_up([self.table.row_of(body) for body in bodies], tick)
        self.reshape(*bodies)

    def paint_colors(self, image: NDArray[np.uint8], x: int, y: int) -> None:
        """Writes pixels' own colours to an RGBA image whose corner is at the cell (x, y)."""
        self._grid.kernels.bodies.paint_colors(self.table.arrays, x, y, image)

    # State

    def checkpoint(self) -> None:
        if self.table.ids:
            self.dynamics.watch_ground()
        if self.dynamics.built:
            self.dynamics.forget()

    def capture(self) -> State:
        return self.table.capture()

    def restore(self, state: State) -> None:
        table = self.table
        table.restore(state)
        self.impacts = ()
        self._worn = set(table.rows["id"][table.rows["wear"] > 0].tolist())
        self._unsplit = bool(table.rows["unsplit"].any())
        # The materials may have other densities than when the state was captured.
        for body in set(table.ids) - self._worn:
            record = table.record(body)
            record["mass"], record["center"], record["inertia"] = self.dynamics.weigh(body)[:3]
        self.dynamics.restart()

    def _reshape_in_turn(self, tick: int) -> None:
        rows, (rounds, turn) = self.table.rows, divmod(tick, _RESHAPE_TICKS)
        group, place = np.divmod(rows["id"], len(_RESHAPE_TURNS))
        much = rows["wear"] >= _SLIGHT_WEAR * rows["width"] * rows["height"]
        due = (_RESHAPE_TURNS[place] == turn) & (much | ((rounds + group) % 4 == 0))
        self.reshape(*rows["id"][due].tolist())

    def _marks(self) -> int:
        return int(np.bitwise_or.reduce(self._grid.planes.tiles, axis=None))

    def _hold(self, grains: GrainArray | None) -> None:
        if grains is not None:
            self._grains.hold(grains)

    def _report(self, kind: str, bodies: tuple[int, ...], point: Point, speed: float) -> None:
        self._events.add(Happening(kind, bodies, self._grid.in_world(point), speed))

    def _read_back(self, tick: int) -> None:
        grid = self._grid
        rows, held = grid.kernels.bodies.read_back(grid.cells, self.table.arrays, tick)
        self._hold(held)
        if rows:
            self._break_up(rows, tick)

    def _break_up(self, rows: list[int], tick: int, *, undamaged: bool = False) -> None:
        grid, table = self._grid, self.table
        parts, held = grid.kernels.bodies.crumble(grid.cells, table.arrays, rows, undamaged)
        self._hold(held)
        chosen, counts = (
            table.rows[["id", "wear", "awake", "kind", "buried"]][rows],
            np.array(parts),
        )
        table.rows["unsplit"][rows] = False
        worn = (chosen["wear"] > 0) | (counts > 1)
        self._worn.update(chosen["id"][worn].tolist())
        at_rest = (
            (chosen["awake"] == 0) | (chosen["kind"] != BodyKind.DYNAMIC) | (chosen["buried"] != 0)
        )
        # Most bodies of a fire have only worn, and need nothing more.
        notable = (counts != 1) | (worn & at_rest)
        for body, count, rests in zip(
            *(column[notable].tolist() for column in (chosen["id"], counts, at_rest)), strict=True
        ):
            if not count:
                self.remove(body, destroyed=True)
            elif rests:
                self.dynamics.wake_around(body)
            if count > 1:
                self._split(body)
        if (counts > 1).any():
            self.blit(tick)

    def _split(self, body: int) -> None:
        grid, table = self._grid, self.table
        pixels = table.pixels(body)
        pieces = cut_fragments(grid, pixels)
        grid.kernels.bodies.refresh(grid.cells, table.arrays, table.row_of(body))
        self.reshape(body)
        parent = table.record(body).copy()
        fields = {name: parent[name] for name in _INHERITED}
        motion, (center_u, center_v) = parent["motion"].tolist(), parent["center"].tolist()
        fragments = {self._ids.take(): piece for piece in pieces}
        for fragment, piece in fragments.items():
            u, v = piece.middle[0] - pixels.shape[1] / 2, piece.middle[1] - pixels.shape[0] / 2
            fields["center"] = center_u - u, center_v - v
            self.add(fragment, piece.pixels, (*point_at(parent, (u, v)), *motion[2:]), fields)
        point = point_at(parent, (center_u, center_v))
        self._report("split", (body, *fragments), point, math.hypot(*motion[4:6]))
        for watcher in self.split_watchers:
            watcher(Split(body, fragments))

    def _break_terrain(self, tick: int, cuts: NDArray[np.int32]) -> None:
        grid, loose = self._grid, []
        for spots in grid.kernels.bodies.find_unsupported(grid.cells, self.table.arrays, cuts):
            piece, body = cut_terrain(grid, spots, tick), self._ids.take()
            flags = {"pickable": True, "persist": True}
            self.add(body, piece.pixels, (*piece.middle, 1, 0, 0, 0, 0), flags)
            loose.append(self.table.row_of(body))
        if loose:
            self.blit(tick)
            # Terrain holds together at corners, and a body does not.
            self._break_up(loose, tick, undamaged=True)
