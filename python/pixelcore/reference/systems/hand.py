"""What a hand does to the grid, and how the ground stops what it moves: the twins of cpp/hand."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import GRAIN, SUBCELLS, GrainArray
from pixelcore.core.grid.planes import TERRAIN, ground_mask
from pixelcore.reference.core.cells import SIDES, Cells, Spot, toward_zero
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.core.fixed_point import FRACTION_BITS
from pixelcore.reference.core.grains import grain_of

Mask = NDArray[np.bool_]

_PROBE_OFFSET = 88  # Subcells from the centre of a pixel.
_LONGEST_STEP, _SHORTEST_STEP = SUBCELLS // 2, SUBCELLS // 16
_EASING_STEPS = 6  # How far a shape that starts in the ground may be moved to free it.
_WAYS = (*SIDES, (-1, -1), (1, -1), (-1, 1), (1, 1))


def suck(cells: Cells, x: int, y: int, radius: int, wanted: Mask, count: int) -> GrainArray:
    """Takes up to `count` loose cells whose material is `wanted`, nearest first."""
    found = (spot for spot in _spread(cells, x, y, radius) if wanted[cells.get(*spot).material])
    taken = []
    for spot in list(islice(found, max(count, 0))):
        taken.append(grain_of(cells.get(*spot), *spot))
        cells.put(*spot, cells.air)
    return np.array(taken, GRAIN)


def pour(cells: Cells, tick: int, x: int, y: int, radius: int, material: int, count: int) -> int:
    """Turns up to `count` air cells into the material, nearest first. Gives how many."""
    shades = cells.dice(tick, Purpose.SHADE)
    free = (spot for spot in _spread(cells, x, y, radius) if cells.rank_at(*spot) == cells.air_rank)
    chosen = list(islice(free, max(count, 0)))
    for spot in chosen:
        cells.put(*spot, cells.released(material, *spot, shades))
    return len(chosen)


def _spread(cells: Cells, start_x: int, start_y: int, radius: int) -> Iterator[Spot]:
    """The cells within reach that are not fixed, always going on from the nearest found so far.

    It passes through no terrain or body, except for that in which it starts.
    """
    frontier = [(0, start_y, start_x)] if cells.contains(start_x, start_y) else []
    seen = {(start_x, start_y)}
    while frontier:
        _, y, x = heappop(frontier)
        rank = cells.rank_at(x, y)
        if rank < TERRAIN:
            yield x, y
        for dx, dy in SIDES:
            to = x + dx, y + dy
            distance = (to[0] - start_x) ** 2 + (to[1] - start_y) ** 2
            if distance > radius**2 or not cells.contains(*to) or to in seen:
                continue
            if cells.rank_at(*to) < TERRAIN or cells.rank_at(*to) == rank:
                seen.add(to)
                heappush(frontier, (distance, to[1], to[0]))


def slide(cells: Cells, mask: Mask, rotation: Spot, start: Spot, goal: Spot) -> Spot | None:
    """Moves a shape towards `goal`, sliding along the ground in its way. Gives where it stops.

    Places are those of the mask's centre, in subcells, and `rotation` is a cosine and a sine in
    fixed point. A shape that starts in the ground is first eased out, or else gives None. Each step
    tries straight on, then across, then up or down, and is halved when none fits.
    """
    across, down = _probes(mask, *rotation)
    ground = np.pad(ground_mask(cells.rank, cells.motion), 1, constant_values=True)

    def fits(at: Spot) -> bool:
        columns = ((at[0] + across) // SUBCELLS).clip(-1, cells.width)
        rows = ((at[1] + down) // SUBCELLS).clip(-1, cells.height)
        return not ground[rows + 1, columns + 1].any()

    lengths = range(0, (_EASING_STEPS + 1) * _LONGEST_STEP, _LONGEST_STEP)
    nearby = (
        (start[0] + x * length, start[1] + y * length) for length in lengths for x, y in _WAYS
    )
    at = next(filter(fits, nearby), None)
    step = _LONGEST_STEP
    while at is not None and at != goal and step >= _SHORTEST_STEP:
        dx, dy = goal[0] - at[0], goal[1] - at[1]
        span = max(abs(dx), abs(dy), step)
        moves = (
            (toward_zero(dx * step, span), toward_zero(dy * step, span)),
            (min(max(dx, -step), step), 0),
            (0, min(max(dy, -step), step)),
        )
        ahead = next(filter(fits, [(at[0] + x, at[1] + y) for x, y in moves if x or y]), None)
        if ahead is None:
            step //= 2
        else:
            at = ahead
    return at


def _probes(mask: Mask, cos: int, sin: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Four points in each pixel of a shape's outline, in subcells from its centre.

    They lie closer together than a cell is wide, so no cell of ground can slip between them.
    """
    wide = np.pad(mask, 1)
    inner = wide[1:-1, :-2] & wide[1:-1, 2:] & wide[:-2, 1:-1] & wide[2:, 1:-1]
    rows, columns = np.nonzero(mask & ~inner)
    du, dv = np.array(list(product((-_PROBE_OFFSET, _PROBE_OFFSET), repeat=2))).T
    u = (2 * columns[:, None] + 1 - mask.shape[1]) * SUBCELLS // 2 + du
    v = (2 * rows[:, None] + 1 - mask.shape[0]) * SUBCELLS // 2 + dv
    return (u * cos - v * sin) >> FRACTION_BITS, (u * sin + v * cos) >> FRACTION_BITS
