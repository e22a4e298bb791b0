"""Levels liquids: the twin of cpp/automaton/pressure.cpp.

Local rules leave liquid in a mound. Here each pool, which is connected resting liquid of one
material, moves its highest surface cells (givers) to its lowest free neighbours (takers). Every
move lowers the potential energy, so a level pool stops.
"""

from collections.abc import Iterator
from itertools import count, groupby
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import BODY, FLUID, RESTING, SPEED, TERRAIN, TILE
from pixelcore.reference.core.cells import Cell, Cells, Spot, spots
from pixelcore.reference.core.dice import BYTE_VALUES, WORD, Dice, Purpose, pick
from pixelcore.reference.core.grains import Grain, grain_of
from pixelcore.reference.systems.automaton.running import FULL_FLOW, heading
from pixelcore.reference.systems.geometry import components

# Depths are in subcells of the pool's liquid, and speeds in subcells a tick.
_LEAST_DROP = 128  # A cell moves only if it ends this much lower.
# Keeps a pool still under the one-cell unevenness of a liquid that floats on it.
_COVERED_MARGIN = 192
_NO_EDGE = 1 << 15  # Further than any real edge.
_JET_DROP = 4 * SUBCELLS  # From this depth on, an outflow in mid-air flies as grains.
_DEEPEST_HEAD = 400 * SUBCELLS
_SQUARED_SPEED_PER_DEPTH = 32
# The speed that an outflow needs for each cell of its reach, over ground and in mid-air.
_SPEED_PER_OUTFLOW_CELL = 76
_SPEED_PER_JET_CELL = 128
_JET_LOSSES, _WHOLE_JET = range(64), 256  # Each grain of a jet loses up to a quarter of its speed.
_SPEED_PER_RUNNING_UNIT = 24  # For each unit of speed in the motion byte.
_DROP_PER_LAYER = 12 * SUBCELLS
_MOST_LAYERS = 2
_LAYER_CELLS_PER_PASS = 8
_TICKS_PER_PASS = 2

Mask = NDArray[np.bool_]


class Site(NamedTuple):
    """A cell to take from or to fill. Sites are used in the order of their fields."""

    priority: int  # The depth for a giver, and minus the depth for a taker.
    from_edge: int  # Layers grow and shrink at their ends, so that surfaces stay smooth.
    draw: int
    x: int
    y: int
    side: int = 0  # For a taker beside the pool, the way it faces.


class Face(NamedTuple):
    """An open cell beside a pool, and the side of the pool that it is on."""

    x: int
    y: int
    side: int


class Plan(NamedTuple):
    """One pool's givers and takers, the best first."""

    material: int
    givers: list[Site]
    takers: list[Site]


def press(cells: Cells, tick: int) -> list[Grain]:
    """Plans all pools, moves them, then levels layers under lighter fluids. Gives the jets."""

    def lighter_fluid(dx: int, dy: int) -> Mask:
        lighter: Mask = cells.rank > cells.shifted("rank", dx, dy)
        return lighter & (cells.shifted("motion", dx, dy) >= FLUID)

    resting = cells.motion >= FLUID | RESTING
    tops = resting & lighter_fluid(0, -1)
    ceilings = resting & (cells.shifted("rank", 0, -1) == BODY)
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
        faces = [
            Face(x + side, y, side) for side in (-1, 1) for x, y in spots(pool & open_side[side])
        ]
        plans.append(_plan(cells, dice, spots(pool & tops), spots(pool & ceilings), faces))

    thrown = [grain for plan in plans for grain in _carry_out(cells, plan)]
    for end in layer_ends:
        for side in (1, -1) if tick // _TICKS_PER_PASS % 2 else (-1, 1):
            _level_layer(cells, dice, end, side)
    return thrown


def _yields(cells: Cells, x: int, y: int, rank: int) -> bool:
    """Whether the cell is a fluid lighter than `rank`."""
    return cells.rank_at(x, y) < rank and cells.get(x, y).motion >= FLUID


def _in_mid_air(cells: Cells, x: int, y: int) -> bool:
    """Whether the cell below is a gas, or a liquid that is falling."""
    return cells.get(x, y + 1).motion & (FLUID | RESTING) == FLUID


def _above_cover(cells: Cells, x: int, y: int, rank: int) -> int:
    """The first row from (x, y) upward that holds no liquid lighter than `rank`."""
    while _yields(cells, x, y, rank) and cells.rank_at(x, y) > cells.top_gas_rank:
        y -= 1
    return y


def _from_edge(x: int, first: int, last: int, edges: list[bool]) -> int:
    """How far x is from the nearest end of its stretch that is an edge.

    A stretch with no edge comes after all others, and is used from its middle outward.
    """
    distances = [d for d, edge in zip((x - first, last - x), edges, strict=True) if edge]
    return min(distances, default=_NO_EDGE + abs(2 * x - first - last))


def _is_under_a_floater(cells: Cells, x: int, y: int) -> bool:
    """Whether the body over a cell stands out of that cell's liquid, as far as a tile shows."""
    for row in range(y - 1, y - 1 - TILE, -1):
        above = cells.get(x, row)
        if above.rank != BODY:
            return above.rank != TERRAIN and above.material != cells.get(x, y).material
    return True


def _plan(
    cells: Cells, dice: Dice, tops: list[Spot], ceilings: list[Spot], faces: list[Face]
) -> Plan:
    """Each top under gas can give, and the cell above it can take if there is air to rise into.

    A lighter liquid that lies on a top counts as so much more height, by its weight. Liquid under
    a floating body gives too, and the body follows it down.
    """
    material = cells.get(*tops[0]).material
    rule = cells.rule[material]
    givers = []
    takers = []
    # Along a level stretch of tops, x less the place in the list stays the same.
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
                # Odd, so that takers on top alternate with those of an outflow, which are even.
                from_edge = 2 * _from_edge(x, first, last, steps_up) + 1
                takers.append(
                    Site(SUBCELLS + margin - depth, from_edge, dice.bits(x, y - 1), x, y - 1)
                )
    if givers:
        givers += [
            Site(y * SUBCELLS, _NO_EDGE, dice.bits(x, y), x, y)
            for x, y in ceilings
            if _is_under_a_floater(cells, x, y)
        ]
        for face in faces:
            speed = _outflow_speed(rule.flow, face.y * SUBCELLS - min(givers).priority)
            takers += _outflow(cells, dice, face, speed)
    if takers:
        lowest = -min(takers).priority
        givers += [site for top in givers for site in _deeper_layers(cells, dice, top, lowest)]
    return Plan(material, sorted(givers), sorted(takers))


def _outflow_speed(flow: int, head: int) -> int:
    """The speed of liquid that leaves `head` below the surface, by Torricelli's law."""
    return isqrt(min(max(head, 0), _DEEPEST_HEAD) * _SQUARED_SPEED_PER_DEPTH) * flow // FULL_FLOW


def _outflow(cells: Cells, dice: Dice, face: Face, speed: int) -> Iterator[Site]:
    """The air that a face can reach before the next pass, also through its own falling liquid."""
    for step in count():
        x, y = face.x + step * face.side, face.y
        in_mid_air = _in_mid_air(cells, x, y)
        if step * (_SPEED_PER_JET_CELL if in_mid_air else _SPEED_PER_OUTFLOW_CELL) > speed:
            return
        if cells.rank_at(x, y) == cells.air_rank:
            # A cell can be a taker from both sides, and no tie may favour one of them.
            draw = dice.bits(x, y) ^ (WORD if face.side < 0 else 0)
            yield Site(-y * SUBCELLS, 2 * step, draw, x, y, face.side)
        elif cells.get(x, y).material != cells.get(face.x - face.side, y).material:
            return


def _deeper_layers(cells: Cells, dice: Dice, top: Site, lowest_taker: int) -> Iterator[Site]:
    """The cells under a high top give too, so that it sinks about as fast as it would fall."""
    for down in range(1, min((lowest_taker - top.priority) // _DROP_PER_LAYER + 1, _MOST_LAYERS)):
        x, y = top.x, top.y + down
        if cells.get(x, y).material != cells.get(x, top.y).material:
            return
        yield Site(top.priority + down * SUBCELLS, top.from_edge, dice.bits(x, y), x, y)


def _carry_out(cells: Cells, plan: Plan) -> list[Grain]:
    """Pairs givers with takers while that lowers the liquid. A viscous one often misses its turn.

    Each move checks that its cells are still as planned, so two pools that want one lose nothing.
    """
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
        if giver.draw % BYTE_VALUES > rule.flow:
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


def _squirt(cells: Cells, drop: Cell, taker: Site, head: int) -> list[Grain]:
    """Lets a drop out at the side: as a grain of a jet, or else as a cell that runs on."""
    speed = _outflow_speed(cells.rule[drop.material].flow, head)
    drop = drop._replace(look=heading(drop.look, taker.side))
    if head >= _JET_DROP and _in_mid_air(cells, taker.x, taker.y):
        across = speed - pick(taker.draw, _JET_LOSSES, byte=1) * speed // _WHOLE_JET
        return [grain_of(drop, taker.x, taker.y, taker.side * across)]
    motion = FLUID | RESTING | min(speed // _SPEED_PER_RUNNING_UNIT, SPEED)
    cells.put(taker.x, taker.y, drop._replace(motion=motion))
    return []


def _level_layer(cells: Cells, dice: Dice, end: Spot, side: int) -> None:
    """Under a lighter fluid, the end of a layer slips along its row to the first hollow.

    The two only trade places, so this works in a sealed vessel too.
    """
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
