"""Grains that wait for a free cell: the twin of cpp/automaton/reserve.cpp."""

from collections import deque
from typing import NamedTuple

from pixelcore.core.grid.grains import SUBCELLS, GrainArray
from pixelcore.core.grid.planes import BODY, TERRAIN
from pixelcore.reference.core.cells import Cells, Spot
from pixelcore.reference.core.grains import Grain


class Searched(NamedTuple):
    """The first and last cells of the box in which no room was found."""

    first_x: int
    first_y: int
    last_x: int
    last_y: int


_NOWHERE = Searched(first_x=0, first_y=0, last_x=-1, last_y=-1)


def settle(cells: Cells, tick: int, grains: GrainArray) -> tuple[GrainArray, Searched]:
    """Puts each grain in the nearest air that it can reach without crossing a wall.

    A search takes along the grains that it passes, unless it began inside something fixed. Gives
    the grains that still wait, and where they looked.
    """
    side = 1 if tick % 2 else -1
    untried: dict[Spot, list[int]] = {}
    for number, (x, y) in enumerate(grains[["x", "y"]].tolist()):
        untried.setdefault((x // SUBCELLS, y // SUBCELLS), []).append(number)
    waiting: list[int] = []
    searched: list[Spot] = []
    while untried:
        start = next(iter(untried))
        pending = deque(untried.pop(start))
        queue, seen = [start], {start}
        for x, y in queue:
            if cells.rank_at(*start) < TERRAIN:
                pending += untried.pop((x, y), [])
            if cells.rank_at(x, y) == cells.air_rank:
                grain = Grain._make(grains[pending.popleft()].tolist())
                cells.put(x, y, cells.movable(grain.material, grain.look, grain.heat))
                if not pending:
                    break
            for to in ((x, y - 1), (x + side, y), (x - side, y), (x, y + 1)):
                leaving_a_body = cells.rank_at(x, y) == cells.rank_at(*to) == BODY
                if to not in seen and (cells.rank_at(*to) < TERRAIN or leaving_a_body):
                    seen.add(to)
                    queue.append(to)
        else:
            waiting += pending
            searched += queue
    if not searched:
        return grains[:0], _NOWHERE
    columns, rows = zip(*searched, strict=True)
    return grains[sorted(waiting)], Searched(min(columns), min(rows), max(columns), max(rows))
