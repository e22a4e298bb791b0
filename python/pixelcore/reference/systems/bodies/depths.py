"""What lies under a body: the twin of cpp/bodies/depths.hpp.

It tells whether the liquid beside the body can really bear it up.
"""

from typing import Any

from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays, Box, bounds, is_ground
from pixelcore.reference.systems.bodies.lids import is_liquid

VOID = 3  # This many cells of gas under a body are no mere bubble.
DEEPEST_VOID = 32  # How far down to look for them.
DEEP_LIQUID = 8  # This much liquid in one piece ends the search.


def is_over_a_void(cells: Cells, x: int, y: int) -> bool:
    gas = liquid = 0
    for row in range(y + 1, y + 1 + DEEPEST_VOID):
        if gas == VOID or liquid == DEEP_LIQUID or is_ground(cells, x, row):
            break
        liquid = liquid + 1 if is_liquid(cells, cells.get(x, row)) else 0
        gas += cells.rank_at(x, row) <= cells.top_gas_rank
    return gas == VOID


def is_inside_another(arrays: BodyArrays, body: Any) -> bool:
    """Whether it may be afloat in a bucket, under which there can be anything."""
    own = bounds(body)
    return any(
        box.left < own.left and box.right > own.right and box.top + VOID < own.bottom <= box.bottom
        for box in map(bounds, arrays.rows)
    )


def level_under(cells: Cells, box: Box, reach: int) -> int | None:
    """The highest row that the pool under a heap is seen to reach, if it is open to gas nearby."""
    middle, y, liquid = (box.left + box.right) // 2, box.bottom - 1, 0
    while liquid < DEEP_LIQUID:
        y += 1
        if y == box.bottom + DEEPEST_VOID - 1 or is_ground(cells, middle, y):
            return None
        liquid = liquid + 1 if is_liquid(cells, cells.get(middle, y)) else 0
    tops = []
    for step in (-1, 1):
        for x in range(middle, middle + step * reach, step):
            if not is_liquid(cells, cells.get(x, y)):
                break
            top = y
            while top > box.top and is_liquid(cells, cells.get(x, top - 1)):
                top -= 1
            tops.append((top, cells.rank_at(x, top - 1) <= cells.top_gas_rank))
    level = min(tops)[0]
    return level if level > box.top and any(is_open for _, is_open in tops) else None
