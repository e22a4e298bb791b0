"""Sideways motion, decided for the whole grid at once."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.grid.planes import FLUID, RESTING, SPEED, TERRAIN
from pixelcore.reference.cells import Cells, spots
from pixelcore.reference.dice import Dice, Purpose, mix

HEADS_RIGHT = 1
_LEAST_RUNNING_SPEED = 8

Mask = NDArray[np.bool_]


def flow(cells: Cells, tick: int) -> None:
    left, right = _intents(cells, tick)
    movers = left | right
    left &= ~_from(movers, -1)
    right &= ~_from(movers, 1)
    right_first = (tick + np.arange(cells.height)[:, None]) % 2 == 1
    left &= ~(_from(right, -2) & right_first)
    right &= ~(_from(left, 2) & ~right_first)

    heavy = cells.rank > cells.top_gas_rank
    runners = {
        side: movers & heavy & (cells.shifted("rank", side, 0) == cells.air_rank)
        for side, movers in ((-1, left), (1, right))
    }
    rows, columns = np.nonzero(right | _from(left, 1))
    for plane in cells.windows:
        plane[rows, columns], plane[rows, columns + 1] = (
            plane[rows, columns + 1],
            plane[rows, columns],
        )
    for column in (columns, columns + 1):
        cells.motion[rows, column] &= 0xFF ^ RESTING

    hops = cells.dice(tick, Purpose.HOP)
    for turn in (right_first, ~right_first):
        for x, y in reversed(spots(runners[1] & turn)):
            _run_on(cells, hops, x + 1, y, 1)
        for x, y in spots(runners[-1] & ~turn):
            _run_on(cells, hops, x - 1, y, -1)


def _from(mask: Mask, dx: int) -> Mask:
    """For each cell, the value `dx` to its right."""
    return np.pad(mask, ((0, 0), (2, 2)))[:, 2 + dx : 2 + dx + mask.shape[1]]


def _intents(cells: Cells, tick: int) -> tuple[Mask, Mask]:
    def yields(dx: int, dy: int) -> Mask:
        lighter: Mask = cells.rank > cells.shifted("rank", dx, dy)
        return lighter & (cells.shifted("motion", dx, dy) >= FLUID)

    gas = cells.rank <= cells.top_gas_rank
    liquid = cells.motion >= FLUID | RESTING
    powder = (cells.rank < TERRAIN) & (cells.motion & (FLUID | SPEED) == 0)
    coasting = (gas | liquid) & (cells.motion & SPEED > 0)
    threshold = (cells.top + np.arange(cells.height)[:, None]) * 79 & 127
    slope = cells.column("slope")

    beside = {side: (gas | liquid | powder) & yields(side, 0) for side in (-1, 1)}
    drops = {side: beside[side] & yields(side, 1) for side in (-1, 1)}
    steep = powder & (slope > threshold)
    flat = powder & (slope < -threshold) & ~(drops[-1] | drops[1])
    left, right = (
        drops[side] & (~steep | yields(side, 2))
        | flat & beside[side] & yields(2 * side, 0) & yields(2 * side, 1)
        | coasting & (cells.shifted("rank", side, 0) == cells.air_rank)
        for side in (-1, 1)
    )

    chance = cells.column("flow") // np.where(gas, 2, 1)
    going = powder | (cells.noise(tick, Purpose.FLOW) < chance)
    rightward = cells.noise(tick, Purpose.SIDE) < np.where(gas, _draught(cells, tick), 128)
    rightward = np.where(coasting & liquid, cells.look & HEADS_RIGHT > 0, rightward)
    return going & left & (~rightward | ~(right | gas)), going & right & (rightward | ~(left | gas))


def _draught(cells: Cells, tick: int) -> NDArray[np.int64]:
    gusts = ((cells.top + y + tick * 3 // 4) >> 3 for y in range(cells.height))
    offsets = np.array([mix((cells.seed + gust) % 2**64) % 16 for gust in gusts])
    phase = offsets[:, None] + np.arange(cells.width)
    swell = 28 * np.minimum(phase % 8, 8 - phase % 8)
    odds: NDArray[np.int64] = np.where(phase % 16 < 8, 128 + swell, 128 - swell)
    return odds


def _run_on(cells: Cells, hops: Dice, x: int, y: int, side: int) -> None:
    cell = cells.get(x, y)
    if cell.motion & FLUID:
        speed = cell.motion & SPEED
        reach = speed * cells.rule[cell.material].flow >> 11
        cell = cell._replace(
            look=heading(cell.look, side), motion=FLUID | (speed or _LEAST_RUNNING_SPEED)
        )
    else:
        reach = hops.byte(x, y) & 3
    end = x
    while abs(end - x) < reach and cells.rank_at(end + side, y) == cells.air_rank:
        end += side
    cells.put(x, y, cells.get(end, y))
    cells.put(end, y, cell)


def heading(look: int, side: int) -> int:
    return look & ~HEADS_RIGHT | (side > 0)
