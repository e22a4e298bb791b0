"""Which tiles need colliders. With `burial`, this is the twin of cpp/bodies/ground.cpp."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TERRAIN, TILE, ground_mask
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.bodies.body_arrays import (
    DYNAMIC,
    BodyArrays,
    Box,
    bounds,
    tiles_under,
)
from pixelcore.reference.systems.bodies.poses import TICKS_PER_SECOND, bounded, velocity_of

# A tile gets colliders when they are needed, and keeps them until every body is far.
FAR, KEPT, NEEDED = range(3)
MARGIN = 8  # In cells. A slow body stays within this for a tick, whatever it hits.
WAKE_MARGIN = 2  # A change to the ground wakes the sleepers this near it.
GROUND_MARGIN = 2  # The cells around a tile that shape its colliders.
SIDE = TILE + 2 * GROUND_MARGIN
LONGEST_TRAVEL = 256


def watch_ground(
    cells: Cells,
    arrays: BodyArrays,
    watched: NDArray[np.uint8],
    surface_of: NDArray[np.uint8],
    surfaces: NDArray[np.uint8],
    moved: bool,
) -> tuple[list[int], list[int], list[int]]:
    """Keeps in `surfaces` the cells of each tile near a body: 0, or the surface of the ground.

    Gives the tiles whose colliders must be made, those whose colliders can go, and the sleeping
    bodies beside a change. `moved` only lets C++ skip work.
    """
    loose, fixed = surface_of
    numbers = np.where(cells.rank == TERRAIN, fixed[cells.material], loose[cells.material])
    inside = numbers * ground_mask(cells.rank, cells.motion)
    wall = fixed[cells.get(-1, -1).material]
    ground = np.pad(inside, (GROUND_MARGIN, SIDE), constant_values=wall)
    changed, dropped, altered = [], [], []
    for tile, ((row, column), need) in enumerate(np.ndenumerate(_needs(cells, arrays))):
        if need == FAR and watched[tile]:
            watched[tile] = False
            dropped.append(tile)
        elif need == NEEDED:
            solid = ground[row * TILE :, column * TILE :][:SIDE, :SIDE]
            flipped = np.argwhere(solid != surfaces[tile])
            if len(flipped) or not watched[tile]:
                changed.append(tile)
            if len(flipped) and watched[tile]:
                flipped += row * TILE - GROUND_MARGIN, column * TILE - GROUND_MARGIN
                (top, left), (bottom, right) = flipped.min(axis=0), flipped.max(axis=0) + 1
                altered.append(Box(left, top, right, bottom).grown(WAKE_MARGIN, WAKE_MARGIN))
            surfaces[tile], watched[tile] = solid, True
    disturbed = [
        row
        for row, body in enumerate(arrays.rows)
        if not body["awake"] and body["kind"] == DYNAMIC
        if any(not box.within(bounds(body)).empty for box in altered)
    ]
    return changed, dropped, disturbed


def _travel(body: Any) -> int:
    """How many cells any point of the body can go in a tick."""
    vx, vy, spin = map(abs, velocity_of(body))
    speed = vx + vy + spin * int(body["width"] + body["height"]) / 2
    return int(bounded(speed / TICKS_PER_SECOND, LONGEST_TRAVEL))


def _needs(cells: Cells, arrays: BodyArrays) -> NDArray[np.uint8]:
    """FAR, KEPT or NEEDED for each tile, by how near a body can come in a tick."""
    travels = [(bounds(body), _travel(body)) for body in arrays.rows]
    fastest = np.zeros(cells.planes.tiles.shape, int)  # Of the bodies that can get into each tile.
    for box, far in travels:
        if far > MARGIN // 2:
            tiles = tiles_under(arrays, box.grown(far, far)).slices
            fastest[tiles] = np.maximum(fastest[tiles], far)
    need = np.full(cells.planes.tiles.shape, FAR, np.uint8)
    for box, own in travels:
        # A body that is struck can leave at twice the speed of what struck it.
        struck = 2 * int(fastest[tiles_under(arrays, box).slices].max(initial=0))
        reach = max(own, struck) + MARGIN
        for level, margin in ((NEEDED, reach), (KEPT, reach + TILE // 2)):
            tiles = tiles_under(arrays, box.grown(margin, margin)).slices
            need[tiles] = np.maximum(need[tiles], level)
    return need
