"""Sideways motion: the twin of cpp/automaton/sweeps/flow.hpp and intent.hpp.

Nothing moves diagonally: a cell steps sideways, and falls in the next tick. That is why nothing
passes between two walls that touch at a corner.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN
from pixelcore.core.materials.rules import LIQUID
from pixelcore.reference.core.cells import Cells, beside, spots
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.systems.automaton.draught import EVEN_ODDS, draught
from pixelcore.reference.systems.automaton.running import (
    HEADS_RIGHT,
    roll_on,
    run_on,
    seep_on,
    slope_threshold,
)

_LEAST_ROLL, _EXTRA_ROLLS = 12, 16  # A roller takes from 12 to 27 steps at most.

Mask = NDArray[np.bool_]


class Roller(NamedTuple):
    """A powder or a lasting gas that has stepped into air, and may go on to that side."""

    x: int
    y: int
    side: int


def flow(cells: Cells, tick: int) -> None:
    """Swaps cells with their neighbours. All decide from the grid as it was before the pass."""
    left, right = _intents(cells, tick)
    # No cell steps into one that is itself moving.
    movers = left | right
    left &= ~beside(movers, -1, 0)
    right &= ~beside(movers, 1, 0)
    # When two want the same cell, each row draws which of them has it.
    sides = cells.dice(tick, Purpose.SIDE)
    right_first = np.array([[sides.bits(1, y) % 2 == 1] for y in range(cells.height)])
    left &= ~(beside(right, -2, 0) & right_first)
    right &= ~(beside(left, 2, 0) & ~right_first)

    lasting = (cells.rank > cells.top_gas_rank) | (cells.column("slope") != 0)
    runners = {
        side: movers & lasting & (cells.shifted("rank", side, 0) == cells.air_rank)
        for side, movers in ((-1, left), (1, right))
    }
    rows, columns = np.nonzero(right | beside(left, 1, 0))
    for plane in cells.windows:
        plane[rows, columns], plane[rows, columns + 1] = (
            plane[rows, columns + 1],
            plane[rows, columns],
        )
    for column in (columns, columns + 1):
        cells.motion[rows, column] &= FLUID | SPEED

    # What has stepped into air goes further, the foremost first.
    rollers = []
    for turn in (right_first, ~right_first):
        for side, row_turn in ((1, turn), (-1, ~turn)):
            for x, y in spots(runners[side] & row_turn)[::-side]:
                if cells.rule[cells.material[y, x + side]].state == LIQUID:
                    run_on(cells, x + side, y, side)
                else:
                    rollers.append(Roller(x + side, y, side))
    dice = cells.dice(tick, Purpose.ROLL)
    rollers.sort(key=lambda roller: roller.y)
    for x, y, side in reversed(rollers):
        go_on = seep_on if cells.motion[y, x] & FLUID else roll_on
        go_on(cells, x, y, side, _LEAST_ROLL + dice.byte(x, y) % _EXTRA_ROLLS)


def _intents(cells: Cells, tick: int) -> tuple[Mask, Mask]:
    """The cells that would step left, and those that would step right.

    A cell steps into a lighter fluid if it can drop from there. In some rows a steep powder needs a
    drop of two cells, and a flat one makes do with a drop two cells away. A fluid that has speed
    left coasts into any air.
    """

    def yields(dx: int, dy: int) -> Mask:
        lighter: Mask = cells.rank > cells.shifted("rank", dx, dy)
        return lighter & (cells.shifted("motion", dx, dy) >= FLUID)

    gas = cells.rank <= cells.top_gas_rank
    liquid = cells.motion >= FLUID | RESTING
    powder = (cells.rank < TERRAIN) & (cells.motion & (FLUID | SPEED) == 0)
    coasting = (gas | liquid) & (cells.motion & SPEED > 0)
    threshold = slope_threshold(cells.top + np.arange(cells.height, dtype=np.int64)[:, None])
    slope = cells.column("slope")

    lighter_at = {side: (gas | liquid | powder) & yields(side, 0) for side in (-1, 1)}
    drops = {side: lighter_at[side] & yields(side, 1) for side in (-1, 1)}
    steep = powder & (slope > threshold)
    flat = powder & (slope < -threshold) & ~(drops[-1] | drops[1])
    left, right = (
        drops[side] & (~steep | yields(side, 2))
        | flat & lighter_at[side] & yields(2 * side, 0) & yields(2 * side, 1)
        | coasting & (cells.shifted("rank", side, 0) == cells.air_rank)
        for side in (-1, 1)
    )

    # A fleeting gas goes the way it drew or not at all. Anything else takes the only way open.
    fleeting = gas & (slope == 0)
    chance = cells.column("flow") // np.where(fleeting, 2, 1)
    going = powder | (cells.noise(tick, Purpose.FLOW) < chance)
    rightward = cells.noise(tick, Purpose.SIDE) < np.where(gas, draught(cells, tick), EVEN_ODDS)
    rightward = np.where(coasting & liquid, cells.look & HEADS_RIGHT > 0, rightward)
    goes_left = going & left & (~rightward | ~(right | fleeting))
    goes_right = going & right & (rightward | ~(left | fleeting))
    return goes_left, goes_right
