"""The twin of cpp/bodies/readback.cpp."""

from typing import Any

import numpy as np

from pixelcore.core.grid.grains import GrainArray
from pixelcore.core.grid.planes import AIR, BODY, SHADE, TERRAIN
from pixelcore.reference.core.cells import Cell, Cells
from pixelcore.reference.systems.bodies.body_arrays import (
    BodyArrays,
    Grains,
    cell_of,
    grains_or_none,
    is_blocked,
)
from pixelcore.reference.systems.bodies.pixels import NO_PIXEL, drop, refresh
from pixelcore.reference.systems.bodies.placement import placement

NONE, WARMED, TRANSFORMED, GONE = range(4)

# For each pixel that is shown or has a leader: how grave its fate is, and the cell that tells it.
Fates = dict[int, tuple[int, Cell]]


def read_back(cells: Cells, arrays: BodyArrays, tick: int) -> tuple[list[int], GrainArray | None]:
    rows: list[int] = []
    held: Grains = []
    for row, body in enumerate(arrays.rows):
        pixels, wear = arrays.pixels_of(body), int(body["wear"])
        shown = _read_cells(cells, arrays, body, tick)
        followers = _follow(cells, arrays, body, shown)
        for index, (gravity, cell) in (shown | followers).items():
            if gravity == WARMED:
                pixels["look"][index] = _aged(int(pixels["look"][index]), cell.look)
                pixels["heat"][index] = cell.heat
            elif gravity != NONE:
                product = cell.material, cell.look, cell.heat, (0, 0, 0, 0)
                pixels[index] = NO_PIXEL if gravity == GONE else product
                body["wear"] += 1
        refresh(cells, arrays, row)
        for index, (gravity, cell) in followers.items():
            leaves_matter = cell.material != AIR and cell.rank != TERRAIN and not body["inert"]
            if gravity == GONE and leaves_matter:
                drop(cells, cell, placement(body).cover_of(index), held)
        if body["wear"] != wear:
            rows.append(row)
    return rows, grains_or_none(held)


def _aged(look: int, other: int) -> int:
    return max(look, other & ~SHADE | look & SHADE)


def _read_cells(cells: Cells, arrays: BodyArrays, body: Any, tick: int) -> Fates:
    pixels, fates = arrays.pixels_of(body), Fates()
    sheltered = body["inert"] or tick < body["sheltered_until"]
    for x, y, index in arrays.owned(body):
        own, cell = cell_of(pixels[index]), cells.get(x, y)
        known, told = fates.setdefault(index, (NONE, own))
        same = cell.material == own.material
        gravity = GONE if cell.rank != BODY else WARMED if same else TRANSFORMED
        ignored = (sheltered and not same) or (body["inert"] and gravity == WARMED)
        if ignored or cell._replace(motion=0) == own:
            continue
        if gravity > known:
            fates[index] = gravity, cell
            if gravity == GONE and not body["inert"]:
                arrays.owner[y, x] = 0
        elif known == WARMED:
            heat = max(told.heat, cell.heat, key=lambda value: abs(value - own.heat))
            fates[index] = WARMED, told._replace(look=_aged(told.look, cell.look), heat=heat)
    return fates


def _follow(cells: Cells, arrays: BodyArrays, body: Any, shown: Fates) -> Fates:
    place, materials = placement(body), arrays.pixels_of(body)["material"]
    fates = Fates()
    for index in np.flatnonzero(materials).tolist():
        if index in shown:
            continue
        row, column = divmod(index, place.width)
        x, y = place.cover(column, row)
        if not cells.contains(x, y) or (is_blocked(cells, x, y) and not arrays.owns(body, x, y)):
            continue
        left, right = index - (column > 0), index + (column + 1 < place.width)
        for other in (place.sample(x, y), index - place.width, left, right, index + place.width):
            if other in shown and materials[other] == materials[index]:
                fates[index] = shown[other]
                break
    return fates
