"""Shows bodies in the grid: the twin of cpp/bodies/blit.cpp."""

import math
from itertools import product
from typing import Any

from pixelcore.core.grid.grains import GrainArray
from pixelcore.core.grid.planes import AIR, FLUID, RESTING, TERRAIN, TILE
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.core.grains import Grain
from pixelcore.reference.systems.bodies.body_arrays import (
    DYNAMIC,
    LIFT_PER_KG,
    NO_OWNER,
    BodyArrays,
    Box,
    cell_of,
    grains_or_none,
    is_air,
    is_blocked,
    tiles_under,
)
from pixelcore.reference.systems.bodies.displacement import Wake
from pixelcore.reference.systems.bodies.pixels import unblit
from pixelcore.reference.systems.bodies.placement import Placement, placement
from pixelcore.reference.systems.bodies.poses import (
    POSE,
    Pose,
    bounded_pose,
    pose_of,
)

# A longer move, or a turn of over 60°, is a jump and sweeps nothing along.
LONGEST_SWEEP, WIDEST_TURN = 32, 1
# The cells of a floating body follow it only after it has moved this far. Otherwise the waves of
# one that bobs across a cell boundary would keep it bobbing for ever.
FLOATING_SLACK = 0.49


def blit(
    cells: Cells, arrays: BodyArrays, tick: int
) -> tuple[GrainArray | None, GrainArray | None]:
    """Moves each body's cells to its pose, then shows every hidden pixel whose cell is free.

    Through loose matter a body goes a cell at a time, and pushes that aside. Gives the grains that
    found no room, and those that were thrown.
    """
    held: list[Grain] = []
    thrown: list[Grain] = []
    for row, body in enumerate(arrays.rows):
        start, end = bounded_pose(body["shown"]), pose_of(body)
        turn = _length(end.cos - start.cos, end.sin - start.sin)
        distance = _length(end.x - start.x, end.y - start.y)
        distance += turn * _length(int(body["width"]), int(body["height"])) / 2
        floats = body["kind"] == DYNAMIC and body["lift"] > body["mass"] * LIFT_PER_KG / 2
        if floats and distance < FLOATING_SLACK:
            continue
        body["shown"] = body["motion"][POSE]
        before, last = placement(body, start), placement(body, end)
        if body["unplaced"] or before == last:
            continue
        if distance > LONGEST_SWEEP or turn > WIDEST_TURN:
            unblit(cells, arrays, row)
            continue
        ploughs = _has_loose_matter(cells, arrays, before.box().joined(last.box()).grown(1, 1))
        steps = max(math.ceil(distance), 1) if ploughs else 1
        for step in range(1, steps + 1):
            after = last if step == steps else placement(body, _between(start, end, step / steps))
            wake = Wake(cells, arrays, tick, held, thrown)
            if ploughs:
                wake.pick_up_riders(body, before, after)
            _paint(cells, arrays, body, after, wake)
            wake.settle(body, after.box())
            before = after
    for body in arrays.rows:
        wake = Wake(cells, arrays, tick, held, thrown)
        _paint(cells, arrays, body, placement(body), wake)
        wake.hold_all()
    return grains_or_none(held), grains_or_none(thrown)


def _length(x: float, y: float) -> float:
    """Not `math.hypot`, which may round differently from C++."""
    return math.sqrt(x * x + y * y)


def _between(start: Pose, end: Pose, share: float) -> Pose:
    """The pose at a share of the way."""
    x, y, cos, sin = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return Pose(x, y, cos / _length(cos, sin), sin / _length(cos, sin))


def _has_loose_matter(cells: Cells, arrays: BodyArrays, box: Box) -> bool:
    """Whether the tiles under a box hold liquid, or powder that is not ground."""
    part = Box._make(side * TILE for side in tiles_under(arrays, box)).slices
    rank, resting_powder = cells.rank[part], cells.motion[part] & (FLUID | RESTING) == RESTING
    return bool(((rank > cells.top_gas_rank) & (rank < TERRAIN) & ~resting_powder).any())


def _paint(cells: Cells, arrays: BodyArrays, body: Any, place: Placement, wake: Wake) -> None:
    """Gives up the cells that a body has left, and takes those it covers that are not blocked."""
    pixels, offset = arrays.pixels_of(body), int(body["offset"])
    solid = [*pixels["material"].tolist(), AIR]  # NOT_A_PIXEL indexes the last.
    box = place.box().within(arrays.window)
    wanted = {
        (x, y): pixel
        for y, x in product(range(box.top, box.bottom), range(box.left, box.right))
        if solid[pixel := place.sample(x, y)]
    }
    owned = {(x, y): pixel for x, y, pixel in arrays.owned(body)}
    for x, y in owned.keys() - wanted.keys():
        cells.put(x, y, cells.air)
        arrays.owner[y, x] = NO_OWNER
        wake.vacated.add((x, y))
    for (x, y), pixel in wanted.items():
        if owned.get((x, y)) == pixel:
            continue
        if (x, y) not in owned:
            if is_blocked(cells, x, y):
                continue
            if not is_air(cells, x, y):
                wake.displace((x, y))
        cells.put(x, y, cell_of(pixels[pixel]))
        arrays.owner[y, x] = offset + pixel
    body["box"], body["unplaced"] = place.box(), False
