"""Grains that wait for a free cell: the twin of cpp/automaton/reserve.cpp."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS, GrainArray
from pixelcore.core.grid.planes import BODY, TERRAIN
from pixelcore.reference.core.cells import SIDES, Cells, Spot
from pixelcore.reference.core.grains import Grain

# After this many cells with no air among them, a search also looks straight up for the surface.
PATIENCE = 8192


class FullPools:
    """The kernel remembers where it searched in vain. The twin searches afresh in every tick."""


def settle(
    cells: Cells,
    tick: int,
    grains: GrainArray,
    full: FullPools,
    changes: NDArray[np.uint32],
    grew: bool,
) -> GrainArray:
    """Puts each grain in air that it can reach without crossing a wall, and gives the rest.

    A search takes along the grains that it passes, since they are on its side of every wall.
    """
    untried: dict[Spot, list[int]] = {}
    waiting: list[int] = []
    for number, (x, y) in enumerate(grains[["x", "y"]].tolist()):
        start = _way_in(cells, x // SUBCELLS, y // SUBCELLS)
        (untried.setdefault(start, []) if start else waiting).append(number)
    while untried:
        waiting += _Search(cells, grains, untried, side=1 if tick % 2 else -1).run()
    return grains[sorted(waiting)]


def _way_in(cells: Cells, x: int, y: int) -> Spot | None:
    """The cell that a grain's search starts from.

    One in terrain comes out beside it, into air if it can. One in a body waits for the blit to
    move it, since only that knows the body's inside.
    """
    if cells.rank_at(x, y) != TERRAIN:
        return None if cells.rank_at(x, y) == BODY else (x, y)
    ways = [(x + dx, y + dy) for dx, dy in SIDES if cells.rank_at(x + dx, y + dy) < TERRAIN]
    return min(ways, key=lambda way: cells.rank_at(*way) != cells.air_rank, default=None)


class _Search:
    """Looks for air from the first untried grain."""

    def __init__(
        self, cells: Cells, grains: GrainArray, untried: dict[Spot, list[int]], side: int
    ) -> None:
        self.cells, self.grains, self.untried, self.side = cells, grains, untried, side
        self.start = next(iter(untried))
        self.pending = deque(untried.pop(self.start))

    def run(self) -> deque[int]:
        """Gives the grains that it found no air for."""
        while self.pending and (surface := self._spread()):
            self._pour(*surface)
        return self.pending

    def _spread(self) -> Spot | None:
        """Fills the air that it meets. If it meets none for long, and sees some above, gives that.

        Each step earns one look upward.
        """
        queue, seen, looks = [self.start], {self.start}, -PATIENCE

        def is_open(spot: Spot) -> bool:
            return spot not in seen and self.cells.rank_at(*spot) < TERRAIN

        for x, y in queue:
            self.pending += self.untried.pop((x, y), [])
            if self._is_air(x, y):
                self._put(x, y)
                if not self.pending:
                    break
                looks = -PATIENCE
            elif (looks := looks + 1) > 0:
                up = y - 1
                while is_open((x, up)) and not self._is_air(x, up):
                    up, looks = up - 1, looks - 1
                if is_open((x, up)):
                    return x, up
            ways = (x, y - 1), (x + self.side, y), (x - self.side, y), (x, y + 1)
            for to in filter(is_open, ways):
                seen.add(to)
                queue.append(to)
        return None

    def _pour(self, middle: int, level: int) -> None:
        """Lays the grains on a surface in level layers, each spreading both ways, never uphill."""
        while self.pending and self._is_air(middle, level):
            self._put(middle, level)
            ends = deque((middle, level, way) for way in (self.side, -self.side))
            while ends and self.pending:
                x, y, way = ends.popleft()
                if not self._is_air(x := x + way, y):
                    continue
                while self._is_air(x, y + 1):
                    y += 1
                if self.cells.rank_at(x, y + 1) < TERRAIN:
                    self._put(x, y)
                    ends.append((x, y, way))
            level -= 1

    def _is_air(self, x: int, y: int) -> bool:
        return self.cells.rank_at(x, y) == self.cells.air_rank

    def _put(self, x: int, y: int) -> None:
        grain = Grain._make(self.grains[self.pending.popleft()].tolist())
        self.cells.put(x, y, self.cells.movable(grain.material, grain.look, grain.heat))
