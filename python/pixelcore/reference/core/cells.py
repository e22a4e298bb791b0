"""The window of cells, and the few ways to change one: the twin of cpp/grid/cells.hpp.

A rank is a place in the order of density: gases come first, then what else can move, then terrain
and bodies. The twins never sleep, but they mark tiles for other readers.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import (
    AIR,
    BORDER_COLUMNS,
    BORDER_ROWS,
    FLUID,
    PLANE_NAMES,
    SHADE,
    SPEED,
    TERRAIN,
    TILE,
    Mark,
    Planes,
)
from pixelcore.core.materials.rules import GAS, LIQUID, SOLID, Rules
from pixelcore.core.materials.textures import SIDE
from pixelcore.reference.core.dice import Dice, Purpose

Spot = tuple[int, int]
Numbers = TypeVar("Numbers", int, NDArray[np.int64])
UP, LEFT, RIGHT, DOWN = SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))
SPEED_PER_CELL = 8  # The speed in a motion byte counts eighths of a cell a tick.
SINKING_SPEED = 1  # This speed only marks a cell that sinks, or is about to.


class Cell(NamedTuple):
    """One value from each plane."""

    material: int
    look: int
    rank: int
    motion: int
    heat: int


class Cells:
    """The planes, and the rules of their materials. `threads` and `vectors` matter only to C++."""

    def __init__(
        self,
        planes: Planes,
        rules: Rules,
        seed: int,
        left: int,
        top: int,
        threads: int,
        vectors: str,
    ) -> None:
        self.planes, self.rules, self.seed, self.left, self.top = planes, rules, seed, left, top
        self.width, self.height = planes.width, planes.height
        self.windows = [planes.window(name) for name in PLANE_NAMES]
        self.material, self.look, self.rank, self.motion, self.heat = self.windows
        table = rules.materials
        columns = table.dtype.names or ()
        self.rule = [
            SimpleNamespace(**dict(zip(columns, row, strict=True))) for row in table.tolist()
        ]
        self.air_rank: int = self.rule[AIR].rank
        self.top_gas_rank = int(table["rank"][table["state"] == GAS].max())
        self.air = Cell(material=AIR, look=0, rank=self.air_rank, motion=FLUID, heat=0)

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def dice(self, tick: int, purpose: Purpose) -> Dice:
        return Dice(self.seed, tick, purpose, self.left, self.top)

    def noise(self, tick: int, purpose: Purpose) -> NDArray[np.int32]:
        """A random byte for every cell."""
        return self.dice(tick, purpose).bytes(self.width, self.height)

    def column(self, name: str) -> NDArray[np.int32]:
        """A column of the rules, for the material of each cell."""
        values: NDArray[np.int32] = self.rules.materials[name][self.material]
        return values

    def charged(self) -> NDArray[np.bool_]:
        """The plane exists only once a battery has been seen."""
        if not hasattr(self.planes, "charge"):
            return np.zeros(self.material.shape, np.bool_)
        return self.planes.window("charge").astype(np.bool_)

    def shifted(self, name: str, dx: int, dy: int) -> NDArray[Any]:
        """For each cell, a plane's value at (x + dx, y + dy). The border is wall."""
        left, top = BORDER_COLUMNS + dx, BORDER_ROWS + dy
        plane: NDArray[Any] = getattr(self.planes, name)
        return plane[top : top + self.height, left : left + self.width]

    def rank_at(self, x: int, y: int) -> int:
        return int(self.planes.rank[y + BORDER_ROWS, x + BORDER_COLUMNS])

    def get(self, x: int, y: int) -> Cell:
        """A cell of the window, or of the wall around it."""
        at = y + BORDER_ROWS, x + BORDER_COLUMNS
        return Cell._make(getattr(self.planes, name).item(at) for name in PLANE_NAMES)

    def put(self, x: int, y: int, cell: Cell) -> None:
        """Writes a cell inside the window, and marks its tile."""
        for window, value in zip(self.windows, cell, strict=True):
            window[y, x] = value
        self.planes.tiles[y // TILE, x // TILE] = Mark.ALL

    def swap(self, first: Spot, second: Spot) -> None:
        held = self.get(*first)
        self.put(*first, self.get(*second))
        self.put(*second, held)

    def movable(self, material: int, look: int, heat: int) -> Cell:
        """A cell that is free to move: a solid comes out loose."""
        rule = self.rule[material]
        # A gas's speed is the urge to wander that it has left.
        urge = SPEED if rule.state == GAS and material != AIR else 0
        motion = FLUID | urge if rule.state >= LIQUID else 0
        return Cell(material, 0 if material == AIR else look, rule.rank, motion, heat)

    def released(self, material: int, x: int, y: int, shades: Dice) -> Cell:
        """A new movable cell, shaded by its material's texture or else at random."""
        rule = self.rule[material]
        textured = self.rules.textures[rule.texture, (self.top + y) % SIDE, (self.left + x) % SIDE]
        shade = int(textured) if rule.texture else shades.byte(x, y)
        return self.movable(material, shade & SHADE, rule.start_heat)

    def fresh(self, material: int, x: int, y: int, shades: Dice) -> Cell:
        """A new cell as an edit places it: a solid comes out as terrain."""
        cell = self.released(material, x, y, shades)
        return cell._replace(rank=TERRAIN) if self.rule[material].state == SOLID else cell

    @contextmanager
    def marking_changes(self) -> Iterator[None]:
        """Marks the tiles that the block changes through whole arrays."""
        before = [window.copy() for window in self.windows]
        yield
        changed = np.any(
            [old != new for old, new in zip(before, self.windows, strict=True)], axis=0
        )
        rows, columns = np.nonzero(changed)
        self.planes.tiles[rows // TILE, columns // TILE] = Mark.ALL


def spots(mask: NDArray[np.bool_], x: int = 0, y: int = 0) -> list[Spot]:
    """The true cells of a mask whose corner is at (x, y), row by row."""
    return [(x + column, y + row) for row, column in np.argwhere(mask).tolist()]


def beside(plane: NDArray[Any], dx: int, dy: int) -> NDArray[Any]:
    """For each place, the value at that offset from it, or zero beyond the plane's edge."""
    (rows, columns), reach = plane.shape, max(abs(dx), abs(dy))
    top, left = reach + dy, reach + dx
    return np.pad(plane, reach)[top : top + rows, left : left + columns]


def spot_array(found: list[Spot]) -> NDArray[np.int32]:
    return np.array(found, np.int32).reshape(-1, 2)


def toward_zero(dividend: Numbers, divisor: int) -> Numbers:
    """Division as C++ does it."""
    quotient: Numbers = (dividend + (dividend < 0) * (divisor - 1)) // divisor
    return quotient
