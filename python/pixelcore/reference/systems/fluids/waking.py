"""What wakes the field: the twin of cpp/fluids/waking.cpp. It looks everywhere, every time."""

from collections import Counter

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pixelcore.core.grid.field import PACE, Records, is_runny
from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import TILE
from pixelcore.reference.core.cells import Cells, Spot, spot_array, spots
from pixelcore.reference.core.grains import Grain
from pixelcore.reference.systems.fluids.movers import Mover
from pixelcore.reference.systems.fluids.runs import groups_of

_LEAST_DROP = 3  # A pool is uneven if it meets open gas in rows this far apart.
# Less liquid than this, a shorter run and a narrower gap are drops and bubbles, which wake nothing.
_LEAST_POOL, _LEAST_RUN, _LEAST_GAP = 48, 4, 3
_STIRRING_SPEED = PACE // 6
_LEAST_JET = 4  # This many particles that hit liquid in one tile and one tick are a jet.

Spots = NDArray[np.int32]


def find_uneven(
    cells: Cells, tiles: Records, movers: Records, owners: NDArray[np.uint32], grains: Records
) -> tuple[Spots, Spots]:
    """The tiles to wake, and those of uneven pools that the simple rules are still to level."""
    timers = np.zeros(cells.planes.tiles.shape, np.int16)
    timers[tiles["row"], tiles["column"]] = tiles["timer"]
    timer = timers.repeat(TILE, 0).repeat(TILE, 1)[: cells.height, : cells.width]
    runny = is_runny(cells.rules.materials)[cells.material]
    pools = groups_of(cells.material * (runny & (timer <= 0)))
    waking, levelling = set[Spot](), set[Spot]()
    for pool in np.flatnonzero(np.bincount(pools[pools >= 0]) >= _LEAST_POOL):
        members = pools == pool
        rows = _exposed_rows(cells, members)
        if rows and max(rows) - min(rows) >= _LEAST_DROP:
            found = levelling if (timer[members] < 0).any() else waking
            found |= {(x // TILE, y // TILE) for x, y in spots(members)}

    for mover in map(Mover._make, movers.tolist()):
        for (x, y), (dx, dy) in mover.edges(cells, owners):
            vx, vy = mover.velocity_at(x, y)
            if runny[y, x] and abs(vx * dx + vy * dy) >= _STIRRING_SPEED:
                waking.add((x // TILE, y // TILE))
    hits = Counter[Spot]()
    for grain in map(Grain._make, grains.tolist()):
        x, y = (grain.x + grain.vx) // SUBCELLS, (grain.y + grain.vy) // SUBCELLS
        hits[x // TILE, y // TILE] += cells.contains(x, y) and bool(runny[y, x])
    waking |= {tile for tile, count in hits.items() if count >= _LEAST_JET}
    return _in_reading_order(waking), _in_reading_order(levelling)


def _exposed_rows(cells: Cells, pool: NDArray[np.bool_]) -> list[int]:
    """The rows of the pool's runs that have a gap of gas at an end, on them or under them."""
    gas = np.pad(cells.rank <= cells.top_gas_rank, _LEAST_GAP)
    gap_from = sliding_window_view(gas, _LEAST_GAP, axis=1).min(axis=2)
    ends = spots(np.diff(pool, axis=1, prepend=False, append=False), _LEAST_GAP, _LEAST_GAP)
    return [
        y
        for (left, y), (right, _) in zip(ends[::2], ends[1::2], strict=True)
        if right - left >= _LEAST_RUN
        and (
            gap_from[y, [left - _LEAST_GAP, right]].any()
            or gap_from[[y - 1, y + 1], left : right - _LEAST_GAP + 1].any()
        )
    ]


def _in_reading_order(tiles: set[Spot]) -> Spots:
    return spot_array(sorted(tiles, key=lambda tile: tile[::-1]))
