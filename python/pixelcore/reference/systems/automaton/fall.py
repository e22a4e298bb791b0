"""Vertical motion, a row at a time from the bottom."""

import numpy as np

from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN
from pixelcore.reference.core.cells import Cells, Spot, spots
from pixelcore.reference.core.dice import Purpose

_LONGEST_FALL = 8
_SPLASH_SPEED = 22


def fall(cells: Cells, tick: int) -> dict[Spot, int]:
    """Gives the cells that have just landed hard, with the speed that they had."""
    rolls = cells.noise(tick, Purpose.SINK)
    flow = cells.rules.materials["flow"]
    gain, dither = int(tick % 5 != 4), tick * 3 % 8
    under = [cells.shifted(name, 0, 1) for name in ("rank", "motion", "material")]
    ground = cells.shifted("motion", 0, 2)
    room = np.zeros(cells.width, np.int64)
    displaced = np.zeros(cells.width, bool)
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

        steady_below = (motion_below & RESTING > 0) | (motion_below & SPEED <= 1)
        firm = heavy & (rank_below > cells.top_gas_rank) & steady_below
        grounded = (rank_below == TERRAIN) | (motion_below == RESTING)
        landed = (
            firm & ((fluid > 0) | (rank_below < TERRAIN)) & ~could_sink & (before & RESTING == 0)
        )
        hard_landings[y] = speed * (landed & (speed >= _SPLASH_SPEED))

        start = 2 + (cells.look[y] >> 1 & 1) + (cells.look[y] >> 2 & 1)
        quicker = np.minimum(np.maximum(speed, start) + gain, SPEED)
        step = np.maximum((quicker + dither - 3) >> 3, 1)
        distance = np.where(falls, np.minimum(step, room), 1)
        settles = falls & (distance == 1) & (fluid == 0) & (ground[y] & (FLUID | SPEED) == 0)
        motion = before & ~RESTING
        for case, value in (  # Later cases override earlier ones.
            (firm, grounded * RESTING),
            (firm & (fluid > 0), FLUID | RESTING | np.maximum(speed - 1, 0)),
            (firm & could_sink | sinks, fluid | 1),
            (gas & (speed > 0) & (tick % 8 == 0), before - 1),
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

        displaced = moves & (cells.rank[y] != cells.air_rank)
        urge = SPEED * (displaced & (cells.rank[y] <= cells.top_gas_rank))
        cells.motion[y, columns] = (cells.motion[y] & FLUID | urge)[columns]
        room = np.where(moves, distance, room_if_still) * ~displaced
    return {(x, y): int(hard_landings[y, x]) for x, y in spots(hard_landings > 0)}
