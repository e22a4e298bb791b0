"""What a blast does to bodies: the pixels that it breaks, and how it pushes."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import BODY, BORDER_COLUMNS, BORDER_ROWS, TERRAIN
from pixelcore.core.materials.rules import SOLID
from pixelcore.core.regions import Circle, Rect, rasterize
from pixelcore.systems.bodies.table import Table

# A blast pushes out to this many times its radius.
BLAST_REACH = 2.5
# The impulse for each radian that a body takes up at the centre, over the squared radius.
_BLAST_IMPULSE = 200.0
_MOST_RAYS_A_SIDE = 96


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
