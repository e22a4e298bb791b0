"""Sideways motion, decided for the whole grid at once."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN
from pixelcore.core.materials.rules import LIQUID
from pixelcore.reference.core.cells import Cells, spots
from pixelcore.reference.core.dice import Purpose, mix

HEADS_RIGHT = 1
_LEAST_RUNNING_SPEED = 8
_LEAST_ROLL = 12
_SWELLS = (7, 10, 5, 9, 6, 11, 8, 5, 10, 7, 9, 6, 11, 8, 7, 9)

Mask = NDArray[np.bool_]


def flow(cells: Cells, tick: int) -> None:
    left, right = _intents(cells, tick)
    movers = left | right
    left &= ~_from(movers, -1)
    right &= ~_from(movers, 1)
    sides = cells.dice(tick, Purpose.SIDE)
    right_first = np.array([[sides.bits(1, y) % 2 == 1] for y in range(cells.height)])
    left &= ~(_from(right, -2) & right_first)
    right &= ~(_from(left, 2) & ~right_first)

    lasting = (cells.rank > cells.top_gas_rank) | (cells.column("slope") != 0)
    runners = {
        side: movers & lasting & (cells.shifted("rank", side, 0) == cells.air_rank)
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

    rollers = []
    for turn in (right_first, ~right_first):
        for side, row_turn in ((1, turn), (-1, ~turn)):
            for x, y in spots(runners[side] & row_turn)[::-side]:
                if cells.rule[cells.material[y, x + side]].state == LIQUID:
                    _run_on(cells, x + side, y, side)
                else:
                    rollers.append((x + side, y, side))
    dice = cells.dice(tick, Purpose.ROLL)
    rollers.sort(key=lambda roller: roller[1])
    for x, y, side in reversed(rollers):
        go_on = _seep_on if cells.motion[y, x] & FLUID else _roll_on
        go_on(cells, x, y, side, _LEAST_ROLL + (dice.byte(x, y) & 15))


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

    fleeting = gas & (slope == 0)
    chance = cells.column("flow") // np.where(fleeting, 2, 1)
    going = powder | (cells.noise(tick, Purpose.FLOW) < chance)
    rightward = cells.noise(tick, Purpose.SIDE) < np.where(gas, _draught(cells, tick), 128)
    rightward = np.where(coasting & liquid, cells.look & HEADS_RIGHT > 0, rightward)
    return going & left & (~rightward | ~(right | fleeting)), going & right & (
        rightward | ~(left | fleeting)
    )


def _draught(cells: Cells, tick: int) -> NDArray[np.int64]:
    gusts = ((cells.top + y + tick * 3 // 4) >> 3 for y in range(cells.height))
    offsets = np.array([mix((cells.seed + gust) % 2**64) % 256 for gust in gusts])
    wave = [
        128 + sign * (224 * min(n, length - n) // length)
        for length in _SWELLS
        for sign in (1, -1)
        for n in range(length)
    ]
    odds: NDArray[np.int64] = np.array(wave)[
        (offsets[:, None] + cells.left + np.arange(cells.width)) % 256
    ]
    return odds


def _run_on(cells: Cells, x: int, y: int, side: int) -> None:
    cell = cells.get(x, y)
    speed = cell.motion & SPEED
    motion = FLUID | (speed or _LEAST_RUNNING_SPEED)
    cells.put(x, y, cell._replace(look=heading(cell.look, side), motion=motion))
    reach = speed * cells.rule[cell.material].flow >> 11
    end = x
    while abs(end - x) < reach and cells.rank_at(end + side, y) == cells.air_rank:
        end += side
    cells.swap((x, y), (end, y))


def _seep_on(cells: Cells, x: int, y: int, side: int, steps: int) -> None:
    start, gas = (x, y), cells.get(x, y).material
    onward = cells.rule[gas].slope
    for _ in range(steps):
        free = cells.rank_at(x, y + onward) == cells.air_rank
        if free and cells.get(x - side, y + onward).material == gas:
            y += onward
        elif not free and cells.rank_at(x + side, y) == cells.air_rank:
            x += side
        else:
            break
    cells.swap(start, (x, y))


def _roll_on(cells: Cells, x: int, y: int, side: int, steps: int) -> None:
    def is_open(dx: int, dy: int) -> bool:
        cell = cells.get(x + dx, y + dy)
        return cell.rank == cells.air_rank or (cell.motion < RESTING and cell.rank < TERRAIN)

    def slides() -> bool:
        threshold = (cells.top + y) * 79 & 127
        if not is_open(side, 0) or cells.get(x, y + 1).motion & FLUID:
            return False
        if is_open(side, 1):
            return slope <= threshold or is_open(side, 2)
        return slope < -threshold and is_open(2 * side, 0) and is_open(2 * side, 1)

    start = last_air = x, y
    slope: int = cells.rule[cells.material[y, x]].slope
    for _ in range(steps):
        if is_open(0, 1) and cells.rank_at(x - side, y + 1) < TERRAIN:
            y += 1
        elif not is_open(0, 1) and slides():
            x += side
        else:
            break
        if cells.rank_at(x, y) == cells.air_rank:
            last_air = x, y
    cells.swap(start, last_air)


def heading(look: int, side: int) -> int:
    return look & ~HEADS_RIGHT | (side > 0)
