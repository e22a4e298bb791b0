"""Keeps a body's cells in step with its pixels, and sheds what is no longer part of it.

With `edits` and `looking`, this is the twin of cpp/bodies/pixels.cpp.
"""

from itertools import product

import numpy as np

from pixelcore.core.grid.grains import GrainArray
from pixelcore.core.grid.planes import AIR, TERRAIN
from pixelcore.reference.core.cells import Cell, Cells, Spot
from pixelcore.reference.core.grains import Grain, grain_of
from pixelcore.reference.systems.bodies.body_arrays import (
    NO_OWNER,
    NO_PIXEL,
    SMALLEST_FRAGMENT,
    BodyArrays,
    cell_of,
    grains_or_none,
    is_air,
    is_twig,
)
from pixelcore.reference.systems.bodies.placement import placement
from pixelcore.reference.systems.geometry import components

OVERHANG = 2  # A body that leans on a wall can reach this far into it.


def refresh(cells: Cells, arrays: BodyArrays, row: int) -> None:
    """Writes a body's pixels to the cells that it owns, and gives up those whose pixel is gone."""
    pixels = arrays.pixels_of(arrays.rows[row])
    for x, y, index in arrays.owned(arrays.rows[row]):
        cell = cell_of(pixels[index])
        if cell.material == AIR:
            cell, arrays.owner[y, x] = cells.air, NO_OWNER
        if cells.get(x, y) != cell:
            cells.put(x, y, cell)


def unblit(cells: Cells, arrays: BodyArrays, row: int) -> None:
    """Gives up all of a body's cells."""
    for x, y, _ in arrays.owned(arrays.rows[row]):
        cells.put(x, y, cells.air)
        arrays.owner[y, x] = NO_OWNER


def drop(cells: Cells, cell: Cell, spot: Spot, held: list[Grain]) -> None:
    """Puts a cell at a spot if that is air, and otherwise holds it as a grain.

    The grain starts outside terrain if it can, since the reserve finds no way out of that.
    """
    x, y = clamped(cells, spot)
    if is_air(cells, x, y):
        cells.put(x, y, cell)
        return
    around = (
        (x + dx, y + dy)
        for reach in range(OVERHANG + 1)
        for dy, dx in product(range(-reach, reach + 1), repeat=2)
    )
    held.append(grain_of(cell, *next((s for s in around if cells.rank_at(*s) != TERRAIN), (x, y))))


def crumble(
    cells: Cells, arrays: BodyArrays, rows: list[int], spare_largest: bool
) -> tuple[list[int], GrainArray | None]:
    """Turns the tiny parts and the burning twigs of these bodies into loose cells.

    Gives the number of parts that each has left, and the grains that found no room.
    """
    parts: list[int] = []
    held: list[Grain] = []
    for row in rows:
        body = arrays.rows[row]
        pixels, place = arrays.pixels_of(body), placement(body)
        labels, _, counts = components(pixels["material"].reshape(place.height, place.width))
        kept = counts >= SMALLEST_FRAGMENT
        for part in range(len(counts)):
            own = pixels[labels.ravel() == part + 1]
            if part != counts.argmax() and is_twig(cells, own["material"], own["heat"]):
                kept[part] = False
        if spare_largest and len(counts):
            kept[counts.argmax()] = True
        parts.append(int(kept.sum()))
        crumbs = np.flatnonzero(np.isin(labels, np.flatnonzero(~kept) + 1))
        loose = [cell_of(pixel) for pixel in pixels[crumbs]]
        pixels[crumbs] = NO_PIXEL
        body["wear"] += len(crumbs)
        refresh(cells, arrays, row)
        for index, cell in zip(crumbs.tolist(), loose, strict=True):
            if not body["inert"]:
                movable = cells.movable(cell.material, cell.look, cell.heat)
                drop(cells, movable, place.cover_of(index), held)
    return parts, grains_or_none(held)


def clamped(cells: Cells, spot: Spot) -> Spot:
    """The nearest cell inside the window."""
    return min(max(spot[0], 0), cells.width - 1), min(max(spot[1], 0), cells.height - 1)
