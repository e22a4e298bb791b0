"""The twin of cpp/bodies/ground.cpp."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TILE, ground_mask
from pixelcore.reference.core.cells import Cells, Spot
from pixelcore.reference.systems.bodies.body_arrays import (
    DYNAMIC,
    BodyArrays,
    Box,
    bounds,
    is_ground,
    tiles_under,
)
from pixelcore.reference.systems.bodies.placement import bounded, placement

FAR, KEPT, NEEDED = range(3)
MARGIN, WAKE_MARGIN, GROUND_MARGIN = 8, 2, 2
SIDE = TILE + 2 * GROUND_MARGIN
LONGEST_ESCAPE = 4
ESCAPES = sorted(
    ((x, y) for y, x in product(range(-LONGEST_ESCAPE, LONGEST_ESCAPE + 1), repeat=2) if x or y),
    key=lambda move: move[0] ** 2 + move[1] ** 2,
)


def watch_ground(
    cells: Cells,
    arrays: BodyArrays,
    watched: NDArray[np.uint8],
    bits: NDArray[np.uint64],
    moved: bool,
) -> tuple[list[int], list[int], list[int]]:
    ground = np.pad(ground_mask(cells.rank, cells.motion), (GROUND_MARGIN, SIDE), constant_values=1)
    places = np.arange(SIDE, dtype=np.uint64)
    changed, dropped, altered = [], [], []
    for tile, ((row, column), need) in enumerate(np.ndenumerate(_needs(cells, arrays))):
        if need == FAR and watched[tile]:
            watched[tile] = False
            dropped.append(tile)
        elif need == NEEDED:
            solid = ground[row * TILE :, column * TILE :][:SIDE, :SIDE]
            flipped = np.argwhere(solid != bits[tile][:, None] >> places & 1)
            if len(flipped) or not watched[tile]:
                changed.append(tile)
            if len(flipped) and watched[tile]:
                flipped += row * TILE - GROUND_MARGIN, column * TILE - GROUND_MARGIN
                (top, left), (bottom, right) = flipped.min(axis=0), flipped.max(axis=0) + 1
                altered.append(Box(left, top, right, bottom).grown(WAKE_MARGIN, WAKE_MARGIN))
            bits[tile], watched[tile] = (solid.astype(np.uint64) << places).sum(axis=1), True
    disturbed = [
        row
        for row, body in enumerate(arrays.rows)
        if not body["awake"] and body["kind"] == DYNAMIC
        if any(not box.within(bounds(body)).empty for box in altered)
    ]
    return changed, dropped, disturbed


def find_buried(cells: Cells, arrays: BodyArrays) -> NDArray[np.int32]:
    found = []
    for row, body in enumerate(arrays.rows):
        if not body["awake"] or body["kind"] != DYNAMIC:
            continue
        place, solid = placement(body), [*arrays.pixels_of(body)["material"].tolist(), 0]
        left, top, right, bottom = place.box()
        around = product(range(left, right), range(top, bottom))
        spots = [spot for spot in around if solid[place.sample(*spot)]]
        deep = sum(_is_deep(cells, *spot) for spot in spots)
        if deep >= 4 or 4 * deep > len(spots):
            move = _escape(cells, spots)
            found.append((row, move is None, *(move or (0, 0))))
        elif body["buried"]:
            found.append((row, False, 0, 0))
    return np.array(found, np.int32).reshape(-1, 4)


def _travel(body: Any) -> int:
    vx, vy, spin = map(abs, body["motion"][4:].tolist())
    return int(bounded((vx + vy + spin * int(body["width"] + body["height"]) / 2) / 60, 256))


def _needs(cells: Cells, arrays: BodyArrays) -> NDArray[np.uint8]:
    travels = [(bounds(body), _travel(body)) for body in arrays.rows]
    fast = [(box.grown(far, far), far) for box, far in travels if far > MARGIN // 2]
    need = np.full(cells.planes.tiles.shape, FAR, np.uint8)
    for box, own in travels:
        struck = [2 * far for swept, far in fast if not swept.within(box).empty]
        reach = max([own, *struck]) + MARGIN
        for level, margin in ((NEEDED, reach), (KEPT, reach + TILE // 2)):
            tiles = tiles_under(arrays, box.grown(margin, margin)).slices
            need[tiles] = np.maximum(need[tiles], level)
    return need


def _is_deep(cells: Cells, x: int, y: int) -> bool:
    return all(is_ground(cells, x + dx, y + dy) for dx, dy in product((0, -1, 1), repeat=2))


def _escape(cells: Cells, spots: list[Spot]) -> Spot | None:
    for traps, (dx, dy) in product((is_ground, _is_deep), ESCAPES):
        if not any(traps(cells, x + dx, y + dy) for x, y in spots):
            return dx, dy
    return None
