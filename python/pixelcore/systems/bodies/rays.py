"""Straight lines through the cells: what a ray hits, and how a blast pushes."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import BODY, BORDER_COLUMNS, BORDER_ROWS, TERRAIN
from pixelcore.core.materials.rules import GAS, LIQUID, SOLID
from pixelcore.core.regions import Circle, Rect, rasterize
from pixelcore.systems.bodies.table import Table

# A blast pushes out to this many times its radius.
BLAST_REACH = 2.5
# The impulse for each radian that a body takes up at the centre, over the squared radius.
_BLAST_IMPULSE = 200.0
_MOST_RAYS_A_SIDE = 96


class Crossing(NamedTuple):
    point: Point
    normal: Point
    cell: tuple[int, int]


def first_crossing(grid: Grid, start: Point, end: Point, liquids: bool) -> Crossing | None:
    """Goes one side-step at a time, so that cells which touch at a corner stop it."""
    spans, sizes = (end[0] - start[0], end[1] - start[1]), (grid.width, grid.height)
    near, far, entry = 0.0, 1.0, None
    for axis, (origin, span, size) in enumerate(zip(start, spans, sizes, strict=True)):
        if span:
            enter, leave = sorted((-origin / span, (size - origin) / span))
            near, entry = (enter, axis) if enter > near else (near, entry)
            far = min(far, leave)
        elif not 0 <= origin < size:
            return None
    if near > far or (near == far and any(spans)):
        return None

    firsts, shares = [], []
    for origin, span, size in zip(start, spans, sizes, strict=True):
        # On a line between two cells, a ray starts in the one that it heads into.
        from_here = origin + span * near
        first = math.ceil(from_here) - 1 if span < 0 else math.floor(from_here)
        first, last = (min(max(n, 0), size - 1) for n in (first, math.floor(origin + span * far)))
        lines = np.arange(first, last, -1) if span < 0 else np.arange(first + 1, last + 1)
        firsts.append(first)
        shares.append((lines - origin) / (span or 1))
    times = np.concatenate(shares)
    order = times.argsort(kind="stable")
    downward = order >= len(shares[0])
    steps = [int(math.copysign(1, span)) for span in spans]
    x = firsts[0] + steps[0] * np.concatenate(([0], (~downward).cumsum()))
    y = firsts[1] + steps[1] * np.concatenate(([0], downward.cumsum()))
    states = grid.rules.materials["state"][grid.planes.window("material")[y, x]]
    stops = np.flatnonzero(states < (GAS if liquids else LIQUID))
    if not len(stops):
        return None

    hit = int(stops[0])
    share, side = (float(times[order[hit - 1]]), int(downward[hit - 1])) if hit else (near, entry)
    if side is None:
        length = math.hypot(*spans)
        normal = (0.0 - spans[0] / length, 0.0 - spans[1] / length) if length else (0.0, -1.0)
    else:
        normal = (0.0, float(-steps[1])) if side else (float(-steps[0]), 0.0)
    point = start[0] + spans[0] * share, start[1] + spans[1] * share
    return Crossing(point, normal, (int(x[hit]), int(y[hit])))


def shattered_cells(
    grid: Grid, x: float, y: float, radius: float
) -> tuple[int, int, NDArray[np.bool_]]:
    """The loose solids in a blast, as a mask and its corner. They may have been hiding pixels."""
    left, top, disc = rasterize(Circle(x, y, radius), Rect(0, 0, grid.width, grid.height))
    box = np.s_[top : top + disc.shape[0], left : left + disc.shape[1]]
    solid = grid.rules.materials["state"][grid.planes.window("material")[box]] == SOLID
    return left, top, disc & solid & (grid.planes.window("rank")[box] < TERRAIN)


def blast_impulses(
    grid: Grid, table: Table, x: float, y: float, radius: float
) -> NDArray[np.float64]:
    """The impulse on each row's body. Its line of action passes through the blast's centre.

    Rays fan out from there, and each pushes the first fixed cell that it meets, if it is a body's.
    """
    reach = BLAST_REACH * radius
    count = int(min(max(reach, 8), _MOST_RAYS_A_SIDE))
    along = (2 * np.arange(count) + 1) / count - 1
    ones = np.ones(count)
    aim_x = np.concatenate((along, ones, -along, -ones))
    aim_y = np.concatenate((-ones, along, ones, -along))
    # The rays aim at a square, so those near its corners stand for a narrower angle.
    lengths = np.sqrt(aim_x * aim_x + aim_y * aim_y)
    angles = 2 / count / (lengths * lengths)

    x, y = min(max(x, 0), grid.width - 0.5), min(max(y, 0), grid.height - 0.5)
    steps = np.arange(int(min(reach, max(grid.width, grid.height))) + 1)
    columns = np.floor(x + aim_x[:, None] * steps).clip(-1, grid.width).astype(np.intp)
    rows = np.floor(y + aim_y[:, None] * steps).clip(-1, grid.height).astype(np.intp)
    # Each row is read at the column before too, so that a diagonal wall casts a shadow.
    columns, rows = columns.repeat(2, axis=1)[:, :-1], rows.repeat(2, axis=1)[:, 1:]
    ranks = grid.planes.rank[rows + BORDER_ROWS, columns + BORDER_COLUMNS]
    first = (ranks >= TERRAIN).argmax(axis=1)
    strength = 1 - (first + 1) // 2 * lengths / reach
    rays = np.flatnonzero((ranks[np.arange(len(first)), first] == BODY) & (strength > 0))
    struck = table.rows_showing(table.owner[rows[rays, first[rays]], columns[rays, first[rays]]])
    push = (_BLAST_IMPULSE * radius * radius * angles * strength / lengths)[rays]
    totals = [np.bincount(struck, push * aim[rays], len(table.ids)) for aim in (aim_x, aim_y)]
    return np.column_stack(totals)
