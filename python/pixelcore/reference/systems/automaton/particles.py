"""Matter outside the grid, on its way back in."""

from collections import deque

import numpy as np

from pixelcore.core.grid.grains import GRAIN, SUBCELLS, GrainArray
from pixelcore.core.grid.planes import BODY, FLUID, SPEED, TERRAIN
from pixelcore.core.materials.rules import GAS, LIQUID
from pixelcore.reference.core.cells import Cells, Spot, toward_zero
from pixelcore.reference.systems.automaton.flow import heading

_TOP_SPEED = 24 * SUBCELLS
_LEAST_BOUNCE = 280


def fly(cells: Cells, tick: int, grains: GrainArray) -> tuple[GrainArray, GrainArray]:
    gravity = 26 if tick % 5 % 2 == 0 else 25
    flying, stranded = [], []
    for x, y, vx, vy, heat, material, look in grains.tolist():
        position = [x, y]
        velocity = [min(max(v, -_TOP_SPEED), _TOP_SPEED) for v in (vx, vy + gravity)]
        state = cells.rule[material].state
        airborne = _advance(cells, position, velocity, bounces=state < LIQUID)
        grain = (*position, *velocity, heat, material, look)
        if airborne:
            flying.append(grain)
        elif cells.rank_at(*_cell_at(position)) != cells.air_rank:
            stranded.append(grain)
        else:
            vx, vy = velocity
            cell = cells.movable(
                material, heading(look, vx) if state == LIQUID and vx else look, heat
            )
            speed = 0 if state == GAS else abs(vx) if state == LIQUID else max(vy, 0)
            cells.put(
                *_cell_at(position), cell._replace(motion=cell.motion | min(speed // 32, SPEED))
            )
    return np.array(flying, GRAIN), np.array(stranded, GRAIN)


def _cell_at(position: list[int]) -> Spot:
    return position[0] // SUBCELLS, position[1] // SUBCELLS


def _advance(cells: Cells, position: list[int], velocity: list[int], *, bounces: bool) -> bool:
    if cells.rank_at(*_cell_at(position)) >= TERRAIN:
        return False
    steps = max(map(abs, velocity)) // SUBCELLS + 1
    for axis in (0, 1) * steps:
        ahead = position.copy()
        ahead[axis] += toward_zero(velocity[axis], steps)
        if (
            _cell_at(ahead) == _cell_at(position)
            or cells.rank_at(*_cell_at(ahead)) <= cells.top_gas_rank
        ):
            position[:] = ahead
            continue
        into_liquid = cells.get(*_cell_at(ahead)).motion >= FLUID
        if not bounces or into_liquid or abs(velocity[axis]) < _LEAST_BOUNCE:
            return False
        velocity[axis] = toward_zero(-velocity[axis] * 3, 8)
        velocity[1 - axis] = toward_zero(velocity[1 - axis] * 3, 4)
        break
    return True


def settle(
    cells: Cells, tick: int, grains: GrainArray
) -> tuple[GrainArray, tuple[int, int, int, int]]:
    side = 1 if tick % 2 else -1
    untried: dict[Spot, list[int]] = {}
    for number, position in enumerate(grains[["x", "y"]].tolist()):
        untried.setdefault(_cell_at(position), []).append(number)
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
                *_, heat, material, look = grains[pending.popleft()].tolist()
                cells.put(x, y, cells.movable(material, look, heat))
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
        return grains[:0], (0, 0, -1, -1)
    columns, rows = zip(*searched, strict=True)
    return grains[sorted(waiting)], (min(columns), min(rows), max(columns), max(rows))
