"""What a hand does to the grid, and how the ground stops what it moves: the twins of cpp/hand."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import GRAIN, SUBCELLS, GrainArray
from pixelcore.core.grid.planes import AIR, TERRAIN, ground_mask
from pixelcore.reference.core.cells import SIDES, Cells, Spot, toward_zero
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.core.fixed_point import FRACTION_BITS
from pixelcore.reference.core.grains import grain_of

Mask = NDArray[np.bool_]
Placed = tuple[Mask, Spot, Spot]  # A mask, its rotation and the place of its centre.

_FIRST_RADIUS = 4
_PROBE_OFFSET = 88  # Subcells from the centre of a pixel.
_LONGEST_STEP, _SHORTEST_STEP = SUBCELLS // 2, SUBCELLS // 16
_LONGEST_EASING = 3 * SUBCELLS  # How far a shape may be moved to free it.
_WAYS = (*SIDES, (-1, -1), (1, -1), (-1, 1), (1, 1))


def suck(cells: Cells, x: int, y: int, radius: int, wanted: Mask, count: int) -> GrainArray:
    """Takes up to `count` loose cells whose material is `wanted`, nearest first."""
    taken = []
    for spot in _nearest(cells, (x, y), radius, count, set(np.flatnonzero(wanted).tolist())):
        taken.append(grain_of(cells.get(*spot), *spot))
        cells.put(*spot, cells.air)
    return np.array(taken, GRAIN)


def pour(cells: Cells, tick: int, x: int, y: int, radius: int, material: int, count: int) -> int:
    """Turns up to `count` air cells into the material, nearest first. Gives how many."""
    shades = cells.dice(tick, Purpose.SHADE)
    chosen = _nearest(cells, (x, y), radius, count, {AIR})
    for spot in chosen:
        cells.put(*spot, cells.released(material, *spot, shades))
    return len(chosen)


def _nearest(cells: Cells, at: Spot, reach: int, count: int, wanted: set[int]) -> list[Spot]:
    """Looks in a small circle, and in one twice as wide for as long as it finds too little."""
    if count <= 0 or not cells.contains(*at):
        return []
    radius = _FIRST_RADIUS
    while True:
        reachable = _reachable(cells, at, min(radius, reach))
        found = [spot for spot in reachable if cells.get(*spot).material in wanted]
        if len(found) >= count or radius >= reach:
            return sorted(found, key=lambda spot: (_squared(spot, at), spot[1], spot[0]))[:count]
        radius *= 2


def _reachable(cells: Cells, start: Spot, radius: int) -> Iterator[Spot]:
    """The cells that are not fixed, and can be reached without leaving a circle.

    The way leads through no terrain or body, except for that in which it starts.
    """
    frontier, seen = [start], {start}
    while frontier:
        x, y = frontier.pop()
        rank = cells.rank_at(x, y)
        if rank < TERRAIN:
            yield x, y
        for dx, dy in SIDES:
            to = x + dx, y + dy
            if _squared(to, start) > radius**2 or not cells.contains(*to) or to in seen:
                continue
            if cells.rank_at(*to) < TERRAIN or cells.rank_at(*to) == rank:
                seen.add(to)
                frontier.append(to)


def _squared(first: Spot, second: Spot) -> int:
    return (first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2


def slide(
    cells: Cells, mask: Mask, rotation: Spot, start: Spot, goal: Spot, obstacles: Sequence[Placed]
) -> tuple[Spot | None, list[int]]:
    """Moves a shape towards `goal`, sliding along the ground and the obstacles in its way.

    Gives where it stops, and the obstacles that refused a step. It goes no further into an obstacle
    than it starts, unless it is so deep that it must be let out.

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

    at = next(filter(fits, _nearby(start, _LONGEST_STEP)), None)
    if at is None:
        return None, []

    def overlaps(place: Spot, obstacle: Placed) -> bool:
        return bool(_covers(obstacle, place[0] + across, place[1] + down).any())

    # Physics lets bodies overlap a little, so each obstacle is set just clear of the shape.
    clear = {}
    for index, (other, turn, place) in enumerate(obstacles):
        if not (_covers(obstacles[index], *start) or _covers((mask, rotation, start), *place)):
            tries = ((other, turn, spot) for spot in _nearby(place, _SHORTEST_STEP))
            if found := next((each for each in tries if not overlaps(at, each)), None):
                clear[index] = found
    met: set[int] = set()

    def is_free(place: Spot) -> bool:
        if not fits(place):
            return False
        refusing = [index for index, obstacle in clear.items() if overlaps(place, obstacle)]
        met.update(refusing[:1])
        return not refusing

    step = _LONGEST_STEP
    while at != goal and step >= _SHORTEST_STEP:
        dx, dy = goal[0] - at[0], goal[1] - at[1]
        span = max(abs(dx), abs(dy), step)
        moves = (
            (toward_zero(dx * step, span), toward_zero(dy * step, span)),
            (min(max(dx, -step), step), 0),
            (0, min(max(dy, -step), step)),
        )
        ahead = next(filter(is_free, [(at[0] + x, at[1] + y) for x, y in moves if x or y]), None)
        if ahead is None:
            step //= 2
        else:
            at = ahead
    return at, sorted(met)


def _nearby(start: Spot, step: int) -> Iterator[Spot]:
    """A place, and then those around it, nearest first."""
    yield start
    for length in range(step, _LONGEST_EASING + 1, step):
        yield from ((start[0] + x * length, start[1] + y * length) for x, y in _WAYS)


def _covers(shape: Placed, x: Any, y: Any) -> Any:
    """Whether points lie in a pixel of a shape. It takes numbers or arrays."""
    mask, (cos, sin), (left, top) = shape
    (height, width), dx, dy = mask.shape, x - left, y - top
    column = ((dx * cos + dy * sin >> FRACTION_BITS) + width * SUBCELLS // 2) // SUBCELLS
    row = ((dy * cos - dx * sin >> FRACTION_BITS) + height * SUBCELLS // 2) // SUBCELLS
    return np.pad(mask, 1)[np.clip(row, -1, height) + 1, np.clip(column, -1, width) + 1]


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
