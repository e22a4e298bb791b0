"""A mask's outline as simple loops that never touch."""

import numpy as np

from .points import Mask, Point, check_mask, moved
from .smoothing import (
    CONCAVE,
    CONVEX,
    HEADINGS,
    STEPS,
    Side,
    cell_ahead,
    place_stations,
    simplify_closed,
)

_RAMP = 4  # The cells to either side over which a one-cell step is smoothed.
_SMALLEST_HOLE = 3  # A hole that is narrower or lower than this is filled.


def outlines(mask: Mask) -> list[list[Point]]:
    """Loops are positive round solid parts and negative round holes. Narrow holes are filled."""
    check_mask(mask)
    cells = [(x, y) for y, x in np.argwhere(mask).tolist()]
    solid = set(cells)
    traced_tops: set[Point] = set()
    loops = []
    for x, y in cells:
        if (x, y - 1) not in solid and (x, y) not in traced_tops:
            sides = _trace(solid, (x, y), traced_tops)
            if not _is_small_hole(sides):
                loops.append(simplify_closed(place_stations(sides, closed=True, ramp=_RAMP)))
    return loops


def _trace(solid: set[Point], start: Point, traced_tops: set[Point]) -> list[Side]:
    """Follows a loop from the left end of one of its top sides.

    At a saddle, where two cells share only a corner, it turns round its own, so they stay apart.
    """
    sides: list[Side] = []
    corner, heading, last_turn = start, 0, 0
    while not sides or (corner, heading) != (start, 0):
        step = STEPS[heading]
        inner, outer = cell_ahead(corner, heading), cell_ahead(corner, heading - 1)
        length = 0
        while inner in solid and outer not in solid:
            if heading == 0:
                traced_tops.add(inner)
            inner, outer, length = moved(inner, step), moved(outer, step), length + 1
        turn = CONCAVE if inner in solid else CONVEX
        saddle = turn == CONVEX and outer in solid
        sides.append(
            Side(corner, heading, length, turn_in=last_turn, turn_out=turn, ends_at_saddle=saddle)
        )
        corner, heading, last_turn = moved(corner, step, length), (heading + turn) % HEADINGS, turn
    sides[0].turn_in = last_turn
    return sides


def _is_small_hole(sides: list[Side]) -> bool:
    xs, ys = zip(*(side.start for side in sides), strict=True)
    is_hole = sum(side.turn_out for side in sides) < 0
    return is_hole and bool(min(max(xs) - min(xs), max(ys) - min(ys)) < _SMALLEST_HOLE)
