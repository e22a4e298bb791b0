"""The cells as one character finds them: the twin of cpp/characters/senses.cpp."""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.characters import CELL
from pixelcore.core.grid.field import BLOCK, BLOCKS, PACE
from pixelcore.core.grid.planes import BODY, FLUID, RESTING, SPEED, TERRAIN, TILE
from pixelcore.core.materials.airborne import WIND_PACE
from pixelcore.reference.core.cells import SPEED_PER_CELL, Cell, Cells, toward_zero
from pixelcore.reference.systems.bodies.body_arrays import AROUND, Box
from pixelcore.reference.systems.characters.crowd import GHOST, Body, Crowd, whole
from pixelcore.reference.systems.characters.frame import AXES, Frame, X, Y, any_in

_DEEPEST_CARGO = 64
_PARTS = 240  # A cell that a box covers in part counts in these parts of each side.
_SINKING = 1  # A speed that only marks a cell as about to move.
_HEADS_RIGHT = 1  # The bit of a running liquid's look that holds its way.
_FREEST_FLOW = 255
_WATER_DENSITY = 1000  # A cell this dense weighs 1 kg.


class Scene(NamedTuple):
    cells: Cells
    belts: NDArray[np.int64]
    field: dict[tuple[int, int], np.void]  # The awake tiles, by column and row.
    wind: NDArray[np.float32] | None

    def wind_at(self, box: Box) -> list[int]:
        """The mean over the height of a box, at its middle. The planes have a border of a block."""
        if self.wind is None:
            return [0, 0]
        rows = slice(box.top // BLOCK + 1, (box.bottom - 1) // BLOCK + 2)
        layers = self.wind[:2, rows, (box.left + box.right) // 2 // BLOCK + 1].tolist()
        return [whole(sum(speeds) * CELL / WIND_PACE / len(speeds)) for speeds in layers]


class Stuff(IntEnum):
    OPEN = auto()
    POWDER = auto()
    WALL = auto()
    BODY = auto()


class Liquid(NamedTuple):
    share: float = 0.0  # Of the box.
    mass: float = 0.0  # In kg.
    thickness: float = 0.0  # Its mean viscosity.
    flow: tuple[int, ...] = (0, 0)


@dataclass
class Survey:
    in_wall: bool = False
    in_powder: bool = False
    overlaps: dict[int, Box] = field(default_factory=dict)  # The cells in the box, by body.
    liquid: Liquid = field(default_factory=Liquid)


class Senses:
    def __init__(self, scene: Scene, crowd: Crowd) -> None:
        self._scene, self._cells, self._crowd = scene, scene.cells, crowd
        self.passing: list[int] = []  # The bodies that count as open for now.

    def at(self, x: int, y: int) -> Stuff:
        if not self._cells.contains(x, y):
            return Stuff.WALL
        cell = self._cells.get(x, y)
        if cell.motion & FLUID:
            return Stuff.OPEN
        if cell.rank == TERRAIN:
            is_speck = all(self._cells.rank_at(x + dx, y + dy) != TERRAIN for dx, dy in AROUND)
            return Stuff.OPEN if is_speck else Stuff.WALL
        if _is_ground(cell):
            return Stuff.POWDER
        body = self.body_at(x, y)
        if not body or body.id in self.passing:
            return Stuff.OPEN
        return Stuff.BODY if cell.rank == BODY else Stuff.POWDER

    def firm(self, x: int, y: int) -> bool:
        return self.at(x, y) != Stuff.OPEN

    def hard(self, x: int, y: int) -> bool:
        return self.at(x, y) >= Stuff.WALL

    def wall(self, x: int, y: int) -> bool:
        return self.at(x, y) == Stuff.WALL

    def powder(self, x: int, y: int) -> bool:
        return self.at(x, y) == Stuff.POWDER

    def solid_body_at(self, x: int, y: int) -> Body | None:
        return self.body_at(x, y) if self.at(x, y) == Stuff.BODY else None

    def body_at(self, x: int, y: int) -> Body | None:
        """The body that a cell shows, or that its powder lies on."""
        for row in range(y, y + _DEEPEST_CARGO):
            cell = self._cells.get(x, row)
            if cell.motion & FLUID or _is_ground(cell):
                break
            if cell.rank == BODY:
                body = self._crowd.shown_at(x, row)
                return None if body.kind == GHOST else body
        return None

    def belt_at(self, x: int, y: int) -> int:
        cell = self._cells.get(x, y)
        is_terrain = self._cells.contains(x, y) and cell.rank == TERRAIN
        return int(self._scene.belts[cell.material]) if is_terrain else 0

    def shows(self, body: Body, box: Box) -> bool:
        inside = box.within(Box(0, 0, self._cells.width, self._cells.height)).within(body.bounds)
        return any_in(inside, lambda x, y: body.owns(int(self._crowd.owner[y, x])))

    def survey(self, frame: Frame) -> Survey:
        found, wet, density, freedom, flow = Survey(), 0, 0, 0, [0, 0]
        for x, y in frame.cells().spots():
            if self._cells.rank_at(x, y) <= self._cells.top_gas_rank:
                continue
            cell = self._cells.get(x, y)
            if not cell.motion & FLUID:
                found.in_wall |= self.wall(x, y)
                found.in_powder |= self.powder(x, y)
                if body := self.solid_body_at(x, y):
                    one = Box(x, y, x + 1, y + 1)
                    found.overlaps[body.id] = found.overlaps.get(body.id, one).joined(one)
            elif cell.motion & RESTING or cell.motion & SPEED <= _SINKING:  # Rain holds nothing up.
                area = _covered(frame, X, x) * _covered(frame, Y, y)
                rule, own = self._cells.rule[cell.material], self._flow_at(cell, x, y)
                wet += area
                density += area * rule.density
                freedom += area * rule.flow
                flow = [flow[axis] + area * own[axis] for axis in AXES]
        if wet:
            found.liquid = Liquid(
                share=wet / (frame.size[X] * frame.size[Y] * _PARTS * _PARTS),
                mass=density / (_WATER_DENSITY * _PARTS * _PARTS),
                thickness=1 - freedom / wet / _FREEST_FLOW,
                flow=tuple(toward_zero(total, wet) for total in flow),
            )
        return found

    def _flow_at(self, cell: Cell, x: int, y: int) -> list[int]:
        """A running liquid has a speed of its own. Otherwise the field moves it, where awake."""
        if (speed := cell.motion & SPEED) > _SINKING:
            return [(speed if cell.look & _HEADS_RIGHT else -speed) * (CELL // SPEED_PER_CELL), 0]
        if (tile := self._scene.field.get((x // TILE, y // TILE))) is None:
            return [0, 0]
        block = y % TILE // BLOCK * BLOCKS + x % TILE // BLOCK
        return [toward_zero(int(tile[name][block]) * CELL, PACE) for name in "uv"]


def _is_ground(cell: Cell) -> bool:
    return cell.rank == TERRAIN or (cell.rank != BODY and bool(cell.motion & RESTING))


def _covered(frame: Frame, axis: int, cell: int) -> int:
    first = frame.corner[axis] // (CELL // _PARTS)
    return min(first + frame.size[axis] * _PARTS, (cell + 1) * _PARTS) - max(first, cell * _PARTS)
