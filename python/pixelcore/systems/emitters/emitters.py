"""Sources that put new matter into the free cells of a region."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.blocks import overlap
from pixelcore.core.grid.grid import Grid
from pixelcore.core.state import State
from pixelcore.core.units import TICKS_PER_SECOND


@dataclass
class Source:
    x: int
    y: int
    mask: NDArray[np.bool_]
    material: str
    rate: float
    ticks: int = 0


class Emitters:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.sources: dict[int, Source] = {}

    def emit(self, tick: int) -> None:
        """What finds no free cell is not made, so a source that was blocked never bursts."""
        grid = self._grid
        for source in self.sources.values():
            before, source.ticks = source.ticks, source.ticks + 1
            due = _made(source.rate, source.ticks) - _made(source.rate, before)
            x, y, part = overlap(grid, source.x - grid.left, source.y - grid.top, source.mask.shape)
            mask = source.mask[part]
            if due and mask.size:
                material = grid.materials[source.material].id
                count = min(due, mask.size)
                grid.kernels.grid.sprinkle(grid.cells, tick, x, y, mask, material, count)

    def capture(self) -> State:
        return {"sources": [{"id": id_, **vars(source)} for id_, source in self.sources.items()]}

    def restore(self, state: State) -> None:
        records = [dict(record) for record in state["sources"]]
        self.sources = {record.pop("id"): Source(**record) for record in records}


def _made(rate: float, ticks: int) -> int:
    return int(rate * ticks / TICKS_PER_SECOND)
