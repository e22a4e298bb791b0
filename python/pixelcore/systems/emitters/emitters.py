"""Sources that put new matter into the free cells of a region."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.context import Context
from pixelcore.core.forms import (
    CELL,
    COUNT,
    NEXT_ID,
    Array,
    ById,
    MaterialName,
    Maybe,
    Record,
    TupleOf,
    number,
)
from pixelcore.core.grid.launching import TOP_SPEED, sped_up
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.ids import Ids
from pixelcore.core.part import Part, upgraded_ids
from pixelcore.core.stages import Stage, Work
from pixelcore.core.state import State
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.systems.emitters.outlet import Outlet

MAX_RATE = 1e9


@dataclass
class Source:
    """`x` and `y` are the world coordinates of the mask's corner."""

    x: int
    y: int
    mask: NDArray[np.bool_]
    material: str
    rate: float
    ticks: int = 0
    velocity: Point | None = None


_SPEED = number(-TOP_SPEED, TOP_SPEED)
_SOURCE = Record(
    Source,
    x=CELL,
    y=CELL,
    mask=Array(np.bool_, 2),
    material=MaterialName(),
    rate=number(0, MAX_RATE),
    ticks=COUNT.by_default(0),
    velocity=Maybe(TupleOf(_SPEED, _SPEED)),
)


class Emitters(Part):
    name = "emitters"
    form = Record(next_id=NEXT_ID, sources=ById(_SOURCE))
    ids: Ids

    def __init__(self, context: Context) -> None:
        self._grid, self._grains, self.ids = context.grid, context.grains, Ids()
        self.sources: dict[int, Source] = {}
        self._outlets: dict[int, Outlet] = {}

    def add(self, source: Source) -> int:
        emitter = self.ids.take()
        self.sources[emitter] = source
        return emitter

    def remove(self, emitter: int) -> None:
        del self.sources[emitter]
        self._outlets.pop(emitter, None)

    def work(self) -> Work:
        return {Stage.EMITTERS: self._emit}

    def capture(self) -> State:
        return {"next_id": self.ids.next, "sources": self.sources}

    def restore(self, state: State) -> None:
        self.ids.next, self.sources = state["next_id"], state["sources"]
        self._outlets.clear()

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self._outlets.clear()

    def upgrade(self, tree: State, version: int) -> None:
        sources = map(dict, tree[self.name]["sources"])
        by_id = [[source.pop("id"), source] for source in sources]
        tree[self.name] = {"sources": by_id} | upgraded_ids(tree, "emitter_ids")

    def _emit(self, tick: int) -> None:
        """What finds no free cell is not made, so a source that was blocked never bursts."""
        grid = self._grid
        for emitter, source in self.sources.items():
            before, source.ticks = source.ticks, source.ticks + 1
            if due := _made(source.rate, source.ticks) - _made(source.rate, before):
                if emitter not in self._outlets:
                    self._outlets[emitter] = Outlet(grid, source.x, source.y, source.mask)
                outlet, material = self._outlets[emitter], grid.materials[source.material].id
                if source.velocity is None:
                    outlet.sprinkle(tick, material, due)
                else:
                    self._grains.throw(sped_up(outlet.spray(tick, material, due), source.velocity))


def _made(rate: float, ticks: int) -> int:
    return int(rate * ticks / TICKS_PER_SECOND)
