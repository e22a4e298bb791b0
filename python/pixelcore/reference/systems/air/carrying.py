"""Moves gas, powder and particles with the wind: the twin of cpp/air/carrying.cpp.

Speeds are in subcells a tick. Each cell rounds its step by a threshold that starts from its shade
and runs evenly through all values, so that it keeps pace with the wind.
"""

from typing import NamedTuple

import numpy as np

from pixelcore.core.grid.field import Records
from pixelcore.core.grid.grains import GRAIN, SUBCELLS
from pixelcore.core.grid.planes import FLUID, SHADE, SPEED, TERRAIN, TILE
from pixelcore.core.materials.airborne import FULL_DRAG, WIND_PACE
from pixelcore.reference.core.cells import SPEED_PER_CELL, Cells, spots, toward_zero
from pixelcore.reference.core.grains import grain_of
from pixelcore.reference.systems.air.field import Wind, shortfall, staircase

# What a shade and a tick add to the thresholds.
_SHADE_STRIDE_X, _SHADE_STRIDE_Y, _TICK_STRIDE_X, _TICK_STRIDE_Y = 16, 80, 159, 105
_PER_SUBCELL = WIND_PACE // SUBCELLS
_LIFTING_SPEED = 80  # Powder takes off where the wind times its drag is faster.
_LIFTING_ODDS = 4  # The excess over this is its chance, out of 256.
_HOP, _HOP_SHARE = 160, 4  # It leaves the ground with the first, and that part of the wind's speed.
_CATCH_UP = 6  # A particle with full drag gains this part of what it lacks.
_LEAST_GUST, _LONGEST_GUST = 3, 48  # In cells.


class Step(NamedTuple):
    x: int
    y: int
    dx: int
    dy: int


def carry(cells: Cells, tick: int, traits: Records, wind: Wind, grains: Records) -> Records:
    """Changes the velocities of `grains`, and gives the powder that it lifts."""
    for grain in grains:
        drag = int(traits["drag"][grain["material"]])
        velocity = wind.at(int(grain["x"]) // SUBCELLS, int(grain["y"]) // SUBCELLS)
        for name, air in zip(("vx", "vy"), velocity, strict=True):
            lacking = shortfall(toward_zero(air, _PER_SUBCELL), int(grain[name]))
            grain[name] += toward_zero(lacking * drag, FULL_DRAG * _CATCH_UP)

    gas = (cells.rank <= cells.top_gas_rank) & (cells.rank != cells.air_rank)
    bare = cells.shifted("rank", 0, -1) <= cells.top_gas_rank
    powder = (cells.rank < TERRAIN) & (cells.motion < FLUID) & bare
    steps, lifted = [], []
    for x, y in spots(gas | powder):
        if not wind.timers[y // TILE, x // TILE]:
            continue
        cell = cells.get(x, y)
        drag, shade = int(traits["drag"][cell.material]), cell.look & SHADE
        # Powder feels the wind over it.
        velocity = wind.at(x, y if gas[y, x] else y - 1)
        vx, vy = (toward_zero(each * drag, FULL_DRAG * _PER_SUBCELL) for each in velocity)
        dx = _rounded(vx, shade * _SHADE_STRIDE_X + tick * _TICK_STRIDE_X)
        if gas[y, x]:
            step = Step(x, y, dx, _rounded(vy, shade * _SHADE_STRIDE_Y + tick * _TICK_STRIDE_Y))
            steps += [step] * _can_start(cells, step)
            continue
        falls = cells.rank_at(x, y + 1) <= cells.top_gas_rank
        excess = abs(vx) + max(-vy, 0) - _LIFTING_SPEED
        roll = (shade * _SHADE_STRIDE_Y + tick * _TICK_STRIDE_X + x * _TICK_STRIDE_Y) % SUBCELLS
        if excess > 0 and (falls or roll < excess // _LIFTING_ODDS):
            down = (cell.motion & SPEED) * SUBCELLS // SPEED_PER_CELL
            hop = -_HOP - abs(vx) // _HOP_SHARE
            lifted.append(grain_of(cell, x, y, toward_zero(vx, 2), down if falls else hop))
        elif falls and dx:
            steps.append(Step(x, y, dx, 0))

    # Within a row of a tile, powder goes before gas.
    steps.sort(key=lambda step: (step.y, step.x // TILE, gas[step.y, step.x]))
    early = [step for step in steps if (step.dy, step.dx) < (0, 0)]
    for step in early + [step for step in reversed(steps) if (step.dy, step.dx) > (0, 0)]:
        _take(cells, step)
    for each in lifted:
        cells.put(each.x // SUBCELLS, each.y // SUBCELLS, cells.air)
    return np.array(lifted, GRAIN)


def _rounded(subcells: int, threshold: int) -> int:
    whole = (abs(subcells) + threshold % SUBCELLS) // SUBCELLS
    return -whole if subcells < 0 else whole


def _can_start(cells: Cells, step: Step) -> bool:
    """A short step must start into air."""
    x, y, dx, dy = step
    ahead = (x + (dx > 0) - (dx < 0), y), (x, y + (dy > 0) - (dy < 0))
    return abs(dx) + abs(dy) >= _LEAST_GUST or any(
        cells.rank_at(*at) == cells.air_rank for at in ahead
    )


def _take(cells: Cells, step: Step) -> None:
    """It goes through gas to the last air on its way. A gust that finds none goes further."""
    x, y, length, to = step.x, step.y, abs(step.dx) + abs(step.dy), None
    reach = length if length < _LEAST_GUST else _LONGEST_GUST
    for gone, (dx, dy) in enumerate(staircase(step.dx, step.dy, reach)):
        x, y = x + dx, y + dy
        if (to and gone >= length) or cells.rank_at(x, y) > cells.top_gas_rank:
            break
        if cells.rank_at(x, y) == cells.air_rank:
            to = x, y
    if to:
        cells.swap((step.x, step.y), to)
