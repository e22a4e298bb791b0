"""Vertical motion: the twin of cpp/automaton/sweeps/fall_rule.hpp.

Heavy matter falls through gas, several cells a tick. Otherwise a cell sinks one cell, by chance,
into a lighter one, if either is a fluid; that is also how gases rise. What was pushed up blocks the
next row for this tick, or it would ride the sweep to the top. Air does not, so that a column falls
in one piece.
"""

import numpy as np

from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN
from pixelcore.reference.core.cells import SINKING_SPEED, SPEED_PER_CELL, Cells, Spot, spots
from pixelcore.reference.core.dice import Purpose

_LONGEST_FALL = 8  # Cells in a tick.
_SPLASH_SPEED = 22  # A landing at this speed is hard.
_GRAVITY_CYCLE = 5  # Gravity adds a unit of speed in all but the last of this many ticks.
_DITHER_STRIDE = 3  # Spreads the fractions of a cell evenly over eight ticks.
_ROUNDING_BIAS = 3  # Taken off a speed before it is rounded down to whole cells.
_LEAST_START = 2
# Each of these bits of the shade adds 1 to a grain's first speed, or streams would fall in stripes.
_START_BITS = (1, 2)
_GAS_TIRING_TICKS = 8  # A gas loses a unit of its urge to wander this often.


def fall(cells: Cells, tick: int) -> dict[Spot, int]:
    """Sweeps the rows from the bottom up. Gives the hard landings, each with its speed."""
    rolls = cells.noise(tick, Purpose.SINK)
    flow = cells.rules.materials["flow"]
    gain = int(tick % _GRAVITY_CYCLE != _GRAVITY_CYCLE - 1)
    dither = tick * _DITHER_STRIDE % SPEED_PER_CELL
    under = [cells.shifted(name, 0, 1) for name in ("rank", "motion", "material")]
    motion_two_below = cells.shifted("motion", 0, 2)
    room = np.zeros(cells.width, np.int64)  # The cells of gas straight below.
    displaced = np.zeros(cells.width, bool)  # Whether the cell below has just been pushed up.
    hard_landings = np.zeros((cells.height, cells.width), np.int64)
    for y in reversed(range(cells.height)):
        rank, before = cells.rank[y].copy(), cells.motion[y].astype(np.int64)
        rank_below, motion_below, material_below = (plane[y] for plane in under)
        air, gas, free = rank == cells.air_rank, rank <= cells.top_gas_rank, rank < TERRAIN
        room_if_still = np.minimum(room + 1, _LONGEST_FALL) * gas
        could_sink = free & (rank > rank_below) & ((before | motion_below) >= FLUID)
        if not (could_sink | free & ~air).any():
            room, displaced = room_if_still, np.zeros_like(displaced)
            continue

        heavy, fluid, speed = free & ~gas, before & FLUID, before & SPEED
        falls = heavy & (room > 0)
        could_sink &= ~falls
        chance = np.minimum(flow[cells.material[y]], flow[material_below])
        sinks = could_sink & ~displaced & (rolls[y] < chance)
        moves = falls | sinks

        # On firm support a powder stops and a liquid slows down.
        steady_below = (motion_below & RESTING > 0) | (motion_below & SPEED <= SINKING_SPEED)
        firm = heavy & (rank_below > cells.top_gas_rank) & steady_below
        grounded = (rank_below == TERRAIN) | (motion_below == RESTING)
        landed = (
            firm & ((fluid > 0) | (rank_below < TERRAIN)) & ~could_sink & (before & RESTING == 0)
        )
        hard_landings[y] = speed * (landed & (speed >= _SPLASH_SPEED))

        start = _LEAST_START + sum(cells.look[y] >> bit & 1 for bit in _START_BITS)
        quicker = np.minimum(np.maximum(speed, start) + gain, SPEED)
        step = np.maximum((quicker + dither - _ROUNDING_BIAS) // SPEED_PER_CELL, 1)
        distance = np.where(falls, np.minimum(step, room), 1)
        # A grain that drops one cell onto still ground is free to slide at once.
        settles = (
            falls & (distance == 1) & (fluid == 0) & (motion_two_below[y] & (FLUID | SPEED) == 0)
        )
        motion = before & ~RESTING
        for case, value in (  # Later cases override earlier ones.
            (firm, grounded * RESTING),
            (firm & (fluid > 0), FLUID | RESTING | np.maximum(speed - 1, 0)),
            (firm & could_sink | sinks, fluid | SINKING_SPEED),
            (gas & (speed > 0) & (tick % _GAS_TIRING_TICKS == 0), before - 1),
            (falls, fluid | quicker),
            (settles, 0),
            (sinks & gas, FLUID | SPEED * ~air),
        ):
            motion = np.where(case, value, motion)
        cells.motion[y] = motion

        columns = np.flatnonzero(moves)
        targets = y + distance[columns]
        for plane in cells.windows:
            plane[y, columns], plane[targets, columns] = plane[targets, columns], plane[y, columns]

        # What was pushed up loses its footing, and a gas gets a new urge to wander.
        displaced = moves & (cells.rank[y] != cells.air_rank)
        urge = SPEED * (displaced & (cells.rank[y] <= cells.top_gas_rank))
        cells.motion[y, columns] = (cells.motion[y] & FLUID | urge)[columns]
        room = np.where(moves, distance, room_if_still) * ~displaced
    return {(x, y): int(hard_landings[y, x]) for x, y in spots(hard_landings > 0)}
