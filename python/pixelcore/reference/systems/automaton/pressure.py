"""Levels liquids: each pool against the air, and each layer under a lighter one."""

from collections.abc import Iterator
from itertools import count, groupby
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import FLUID, RESTING, SPEED
from pixelcore.reference.core.cells import Cell, Cells, GrainFields, Spot, grain_of, spots
from pixelcore.reference.core.dice import Dice, Purpose
from pixelcore.reference.systems.automaton.flow import heading
from pixelcore.reference.systems.geometry import components

_LEAST_DROP = 128
_COVERED_MARGIN = 192
_NO_EDGE = 1 << 15
_JET_DROP = 4 * SUBCELLS
_SPEED_PER_OUTFLOW_CELL = 76
_SPEED_PER_JET_CELL = 128
_DROP_PER_LAYER = 12 * SUBCELLS
_MOST_LAYERS = 2
_LAYER_CELLS_PER_PASS = 8

Mask = NDArray[np.bool_]


class Site(NamedTuple):
    priority: int
    from_edge: int
    draw: int
    x: int
    y: int
    side: int = 0


class Plan(NamedTuple):
    material: int
    givers: list[Site]
    takers: list[Site]


def press(cells: Cells, tick: int) -> list[GrainFields]:
    def lighter_fluid(dx: int, dy: int) -> Mask:
        lighter: Mask = cells.rank > cells.shifted("rank", dx, dy)
        return lighter & (cells.shifted("motion", dx, dy) >= FLUID)

    resting = cells.motion >= FLUID | RESTING
    tops = resting & lighter_fluid(0, -1)
    air = {side: cells.shifted("rank", side, 0) == cells.air_rank for side in (-1, 1)}
    covered = lighter_fluid(-1, 0) & ~air[-1] | lighter_fluid(1, 0) & ~air[1]
    layer_ends = spots(tops & covered & (cells.rank == cells.shifted("rank", 0, 1)))

    open_side = {
        side: air[side]
        | (cells.shifted("material", side, 0) == cells.material)
        & (cells.shifted("motion", side, 0) & RESTING == 0)
        for side in (-1, 1)
    }

    pools = np.zeros(resting.shape, np.int64)
    for material in np.unique(cells.material[tops]):
        members = resting & (cells.material == material)
        pools[members] = components(members.view(np.uint8))[0][members] + pools.max()
    dice = cells.dice(tick, Purpose.PRESSURE)
    plans = []
    for pool in (pools == label for label in dict.fromkeys(pools[tops].tolist())):
        faces = [(x + side, y, side) for side in (-1, 1) for x, y in spots(pool & open_side[side])]
        plans.append(_plan(cells, dice, spots(pool & tops), faces))

    thrown = [grain for plan in plans for grain in _carry_out(cells, plan)]
    for end in layer_ends:
        for side in (1, -1) if tick & 2 else (-1, 1):
            _level_layer(cells, dice, end, side)
    return thrown


def _yields(cells: Cells, x: int, y: int, rank: int) -> bool:
    return cells.rank_at(x, y) < rank and cells.get(x, y).motion >= FLUID


def _in_mid_air(cells: Cells, x: int, y: int) -> bool:
    return cells.get(x, y + 1).motion & (FLUID | RESTING) == FLUID


def _above_cover(cells: Cells, x: int, y: int, rank: int) -> int:
    while _yields(cells, x, y, rank) and cells.rank_at(x, y) > cells.top_gas_rank:
        y -= 1
    return y


def _from_edge(x: int, first: int, last: int, edges: list[bool]) -> int:
    distances = [d for d, edge in zip((x - first, last - x), edges, strict=True) if edge]
    return min(distances, default=_NO_EDGE + abs(2 * x - first - last))


def _plan(cells: Cells, dice: Dice, tops: list[Spot], faces: list[tuple[int, int, int]]) -> Plan:
    material = cells.get(*tops[0]).material
    rule = cells.rule[material]
    givers = []
    takers = []
    for (y, _), stretch in groupby(enumerate(tops), lambda top: (top[1][1], top[1][0] - top[0])):
        columns = [x for _, (x, _) in stretch]
        first, last = columns[0], columns[-1]
        steps_down = [_yields(cells, x, y, rule.rank) for x in (first - 1, last + 1)]
        steps_up = [cells.rank_at(x, y - 1) == rule.rank for x in (first - 1, last + 1)]
        for x in columns:
            open_row = _above_cover(cells, x, y - 1, rule.rank)
            weight = sum(cells.rule[m].density for m in cells.material[open_row + 1 : y, x])
            depth = y * SUBCELLS - weight * SUBCELLS // rule.density
            margin = _COVERED_MARGIN if weight else 0
            if cells.rank_at(x, open_row) <= cells.top_gas_rank:
                from_edge = _from_edge(x, first, last, steps_down)
                givers.append(Site(depth + margin, from_edge, dice.bits(x, y), x, y))
            if cells.rank_at(x, open_row) == cells.air_rank:
                from_edge = 2 * _from_edge(x, first, last, steps_up) + 1
                takers.append(
                    Site(SUBCELLS + margin - depth, from_edge, dice.bits(x, y - 1), x, y - 1)
                )
    if givers:
        for x, y, side in faces:
            speed = _outflow_speed(rule.flow, y * SUBCELLS - min(givers).priority)
            takers += _outflow(cells, dice, (x, y), side, speed)
    if takers:
        lowest = -min(takers).priority
        givers += [site for top in givers for site in _deeper_layers(cells, dice, top, lowest)]
    return Plan(material, sorted(givers), sorted(takers))


def _outflow_speed(flow: int, head: int) -> int:
    return isqrt(min(max(head, 0), 400 * SUBCELLS) * 32) * flow >> 8


def _outflow(cells: Cells, dice: Dice, start: Spot, side: int, speed: int) -> Iterator[Site]:
    for step in count():
        x, y = start[0] + step * side, start[1]
        in_mid_air = _in_mid_air(cells, x, y)
        if step * (_SPEED_PER_JET_CELL if in_mid_air else _SPEED_PER_OUTFLOW_CELL) > speed:
            return
        if cells.rank_at(x, y) == cells.air_rank:
            draw = dice.bits(x, y) ^ (2**64 - 1) * (side < 0)
            yield Site(-y * SUBCELLS, 2 * step, draw, x, y, side)
        elif cells.get(x, y).material != cells.get(start[0] - side, y).material:
            return


def _deeper_layers(cells: Cells, dice: Dice, top: Site, lowest_taker: int) -> Iterator[Site]:
    for down in range(1, min((lowest_taker - top.priority) // _DROP_PER_LAYER + 1, _MOST_LAYERS)):
        x, y = top.x, top.y + down
        if cells.get(x, y).material != cells.get(x, top.y).material:
            return
        yield Site(top.priority + down * SUBCELLS, top.from_edge, dice.bits(x, y), x, y)


def _carry_out(cells: Cells, plan: Plan) -> list[GrainFields]:
    rule = cells.rule[plan.material]
    givers = (site for site in plan.givers if cells.material[site.y, site.x] == plan.material)
    thrown = []
    for taker in plan.takers:
        x, y = taker.x, taker.y
        open_row = y if taker.side else _above_cover(cells, x, y, rule.rank)
        if cells.rank_at(x, open_row) != cells.air_rank:
            continue
        giver = next(givers, None)
        if giver is None or -taker.priority - giver.priority < _LEAST_DROP:
            break
        if giver.draw & 255 > rule.flow:
            continue
        drop = cells.get(giver.x, giver.y)
        cells.put(giver.x, giver.y, cells.air)
        if taker.side:
            thrown += _squirt(cells, drop, taker, -taker.priority - giver.priority)
            continue
        for row in range(open_row, y):
            cells.put(x, row, cells.get(x, row + 1))
        cells.put(x, y, drop._replace(motion=FLUID | RESTING))
    return thrown


def _squirt(cells: Cells, drop: Cell, taker: Site, head: int) -> list[GrainFields]:
    speed = _outflow_speed(cells.rule[drop.material].flow, head)
    drop = drop._replace(look=heading(drop.look, taker.side))
    if head >= _JET_DROP and _in_mid_air(cells, taker.x, taker.y):
        across = speed - (taker.draw >> 8 & 63) * speed // 256
        return [grain_of(drop, taker.x, taker.y, taker.side * across)]
    cells.put(taker.x, taker.y, drop._replace(motion=FLUID | RESTING | min(speed // 24, SPEED)))
    return []


def _level_layer(cells: Cells, dice: Dice, end: Spot, side: int) -> None:
    start, y = end
    rank = cells.rank_at(start, y)

    def covers(x: int, row: int) -> bool:
        return _yields(cells, x, row, rank) and cells.rank_at(x, row) != cells.air_rank

    hollow = start + side
    for x in range(start, start - side * _LAYER_CELLS_PER_PASS, -side):
        cell = cells.get(x, y)
        liquid = cell.motion >= FLUID and cell.rank > cells.top_gas_rank
        if cell.rank != rank or not liquid or not _yields(cells, x, y - 1, rank):
            return
        while covers(hollow, y) and cells.rank_at(hollow, y + 1) == rank:
            hollow += side
        if not (covers(hollow, y) and covers(hollow, y + 1)):
            return
        if dice.byte(x, y) > cells.rule[cell.material].flow:
            return
        cells.swap((x, y), (hollow, y + 1))
