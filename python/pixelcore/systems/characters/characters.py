"""All characters, and their turn in the tick.

They are small, so those outside the window stay in the table too, in world coordinates.
"""

from bisect import bisect_left
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box, Point
from pixelcore.core.context import Context
from pixelcore.core.events import Happening
from pixelcore.core.grid.characters import (
    ACCELERATION_UNIT,
    CELL,
    CHARACTER,
    FASTEST,
    SPEED_UNIT,
)
from pixelcore.core.grid.moves import Move, Parcel, fits
from pixelcore.core.hooks import Blast
from pixelcore.core.ids import Ids
from pixelcore.core.materials.heat import HEAT_PER_DEGREE
from pixelcore.core.materials.material import MAX_MATERIALS, ROOM_TEMPERATURE, as_applied
from pixelcore.core.part import Part
from pixelcore.core.stages import Stage, Work
from pixelcore.core.state import State
from pixelcore.errors import BadValueError
from pixelcore.systems.air.air import Air
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.characters import state as stored
from pixelcore.systems.characters.blasts import throws
from pixelcore.systems.characters.loads import Loads
from pixelcore.systems.characters.state import MAX_CHARACTERS, Records
from pixelcore.systems.fluids.fluids import Fluids

# It can jump from liquid that would fill this many rows of its box, so not from a splash.
_LEAST_SWIMMING_DEPTH = 0.25
_NO_BOXES = np.zeros(0, np.int64), np.zeros((0, 4))


class Build(NamedTuple):
    """What never changes about a character, in cells, seconds and kg."""

    size: tuple[int, int]
    step_height: int
    acceleration: float
    mass: float


class Characters(Part):
    name = "characters"
    form = stored.FORM
    ids: Ids

    def __init__(self, context: Context, bodies: Bodies, fluids: Fluids, air: Air) -> None:
        self._grid, self._grains, self._events = context.grid, context.grains, context.events
        self._bodies, self._fluids, self._air = bodies, fluids, air
        self._is_bounded, self.ids = not context.settings.streamed, Ids()
        self._loads = Loads(bodies)
        self._known_belts: NDArray[np.int64] | None = None
        self._adopt(np.zeros(0, CHARACTER))
        context.hooks.blast.add(self._after_blast)

    # Looking

    def __contains__(self, character: int) -> bool:
        row = bisect_left(self.living, character)
        return self.living[row : row + 1] == [character]

    def __getitem__(self, character: int) -> Any:
        """A view of its row, to read."""
        return self.rows[bisect_left(self.living, character)]

    def box_of(self, character: int) -> Box:
        row = self[character]
        (x, y), (width, height) = row["corner"].tolist(), row["size"].tolist()
        return x / CELL, y / CELL, x / CELL + width, y / CELL + height

    def position_of(self, character: int) -> Point:
        row = self[character]
        (x, y), (width, height) = row["corner"].tolist(), row["size"].tolist()
        return (x + width * CELL // 2) / CELL, (y + height * CELL // 2) / CELL

    def is_loaded(self, character: int) -> bool:
        return fits(self._cells_of(character), self._grid.window)

    def boxes(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The ids of those in the window, and their left, top, right and bottom in the world."""
        if not self.living:
            return _NO_BOXES
        grid, first = self._grid, self.rows["corner"]
        last, origin = first + self.rows["size"] * CELL, np.array((grid.left, grid.top)) * CELL
        inside = (first >= origin) & (last - origin <= (grid.width * CELL, grid.height * CELL))
        loaded = inside[:, 0] & inside[:, 1]
        return self.rows["id"][loaded], np.concatenate((first, last), axis=1)[loaded] / CELL

    def touch(self, character: int) -> tuple[dict[int, int], float]:
        """The amount of each material in or beside it, by id, and the highest temperature."""
        if not self.is_loaded(character):
            return {}, ROOM_TEMPERATURE
        grid, (left, top, right, bottom) = self._grid, self._cells_of(character)
        box = left - grid.left - 1, top - grid.top - 1, right - grid.left + 1, bottom - grid.top + 1
        amounts, heat = grid.kernels.characters.touch(grid.cells, box, self._grains.flying)
        return amounts, heat / HEAT_PER_DEGREE + ROOM_TEMPERATURE

    # Acting

    def add(self, at: Point, build: Build) -> int:
        if len(self.living) >= MAX_CHARACTERS:
            raise BadValueError(f"a world can have at most {MAX_CHARACTERS:,} characters")
        (width, height), grid = build.size, self._grid
        if width > grid.width or height > grid.height:
            raise BadValueError(
                f"size is {width}×{height}, which does not fit in {grid.width}×{grid.height} cells"
            )
        row, character = np.zeros(1, CHARACTER), self.ids.take()
        row["id"], row["size"], row["mass"] = character, build.size, build.mass
        row["step_height"] = build.step_height
        row["acceleration"] = round(build.acceleration * ACCELERATION_UNIT)
        self._adopt(np.concatenate((self.rows.view(np.uint8), row.view(np.uint8))).view(CHARACTER))
        self.place(character, at)
        return character

    def remove(self, character: int) -> None:
        self._adopt(self.rows[self.rows["id"] != character])

    def place(self, character: int, at: Point) -> None:
        """One that would reach across the wall of a bounded world is put against that wall."""
        grid, row = self._grid, self._roused(character)
        corner = np.rint(np.multiply(at, CELL)).astype(np.int64) - row["size"] * CELL // 2
        room = ((grid.width, grid.height) - row["size"]) * CELL
        inside = corner.clip(0, room)
        crosses = self._is_bounded and (abs(corner - inside) < row["size"] * CELL).all()
        row["corner"] = inside if crosses else corner
        number = bisect_left(self.living, character)
        grid.kernels.characters.place(
            grid.cells, self._bodies.arrays, self._belts, self.rows[number : number + 1]
        )

    def set_velocity(self, character: int, velocity: Point) -> None:
        row = self._roused(character)
        row["velocity"] = np.rint(np.multiply(velocity, SPEED_UNIT)).clip(-FASTEST, FASTEST)
        if row["velocity"][1] < row["drift"][1]:
            row["on_ground"] = False

    def walk(self, character: int, speed: float) -> None:
        if (pace := round(speed * SPEED_UNIT)) != self[character]["pace"]:
            self._roused(character)["pace"] = pace

    def can_jump(self, character: int) -> bool:
        row = self[character]
        swims = row["submerged"] * row["size"][1] >= _LEAST_SWIMMING_DEPTH
        return bool(row["on_ground"] or swims) and self.is_loaded(character)

    def jump(self, character: int, speed: float) -> bool:
        """Rising ground adds its own speed, or a lift would catch up with the jump at once."""
        if not self.can_jump(character):
            return False
        row = self[character]
        across, rising = row["velocity"][0] / SPEED_UNIT, min(row["drift"][1], 0) / SPEED_UNIT
        self.set_velocity(character, (across, rising - speed))
        return True

    # The protocol of a part

    def work(self) -> Work:
        # They move last, so that between ticks they agree with the cells that a game can see.
        return {Stage.READBACK: self._move}

    def capture(self) -> State:
        rows = self.rows if self.living else None
        return {"next_id": self.ids.next, "rows": rows, "presses": self._loads.presses}

    def restore(self, state: State) -> None:
        self.ids.next = state["next_id"]
        self._adopt(stored.rows_of(state).copy())
        self._loads.impose(state["presses"].copy())

    def check(self, state: State, tree: State) -> None:
        stored.check(self.name, state)

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self._stamps[:] = 0
        for number in np.flatnonzero(self.rows["carrier"]).tolist():
            row = self.rows[number]
            row["stranded"] = move.is_away(self._bodies.name, int(row["carrier"]))

    def _move(self, tick: int) -> None:
        if not (self.living or len(self._loads.presses)):
            return
        grid, air = self._grid, self._air
        outcome = grid.kernels.characters.step(
            grid.cells,
            self._bodies.arrays,
            self._belts,
            self._fluids.tiles,
            air.wind.arrays[0] if air.dynamic and air.wind.blowing else None,
            self.rows,
            grid.changes.tally,
            self._stamps,
        )
        if outcome is None:
            self._loads.release()
            return
        loads, strikes = outcome
        self._loads.take(loads)
        for character, body, x, y, speed in strikes.tolist():
            point = grid.in_world((x, y))
            self._events.add(Happening("impact", (body,), point, speed, character=character))
            if body in self._bodies:
                self._bodies[body].take_blow(tick, (x, y), speed)

    def _after_blast(self, _: int, blast: Blast) -> None:
        if not self.living:
            return
        for character, (across, down), speed in throws(self._grid, self.rows, *self.boxes(), blast):
            vx, vy = self[character]["velocity"].tolist()
            self.set_velocity(character, (vx / SPEED_UNIT + across, vy / SPEED_UNIT + down))
            point = self.position_of(character)
            self._events.add(Happening("blasted", None, point, speed, character=character))

    @property
    def _belts(self) -> NDArray[np.int64]:
        if self._known_belts is None:
            speeds = [round(as_applied(each).conveys * SPEED_UNIT) for each in self._grid.materials]
            self._known_belts = np.pad(np.array(speeds, np.int64), (0, MAX_MATERIALS - len(speeds)))
        return self._known_belts

    def _adopt(self, rows: Records) -> None:
        self.rows = rows
        self.living: list[int] = rows["id"].tolist()
        # A stamp lets the kernel skip one at rest. Zero skips nothing, so they are not state.
        self._stamps = np.zeros(len(rows), np.int64)

    def _roused(self, character: int) -> Any:
        """A view of its row, to change."""
        self._stamps[bisect_left(self.living, character)] = 0
        return self[character]

    def _cells_of(self, character: int) -> tuple[int, int, int, int]:
        """Those that it overlaps at all, in the world."""
        row = self[character]
        (x, y), (width, height) = row["corner"].tolist(), row["size"].tolist()
        return x // CELL, y // CELL, -(-x // CELL) + width, -(-y // CELL) + height
