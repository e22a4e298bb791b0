"""Finds and changes the pixels of bodies under a mask whose corner is at (x, y)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import GRAIN, GrainArray
from pixelcore.core.materials.rules import MAX_HEAT, MIN_HEAT, Trait
from pixelcore.reference.core.cells import Cell, Cells, Spot
from pixelcore.reference.core.grains import Grain, grain_of
from pixelcore.reference.systems.bodies.body_arrays import (
    NO_PIXEL,
    BodyArrays,
    Box,
    cell_of,
    grains_or_none,
)
from pixelcore.reference.systems.bodies.pixels import OVERHANG, clamped, refresh
from pixelcore.reference.systems.bodies.placement import placement

ERASE, HEAT, IGNITE, SHATTER = range(4)


def find_in(cells: Cells, arrays: BodyArrays, x: int, y: int, mask: NDArray[np.bool_]) -> list[int]:
    """The rows of the bodies that have a pixel in the mask, shown or not."""
    region = Box(x, y, x + mask.shape[1], y + mask.shape[0])
    return [
        row
        for row, body in enumerate(arrays.rows)
        if _pixels_in(cells, arrays, body, region, mask, cuts=False)
    ]


def edit(
    cells: Cells,
    arrays: BodyArrays,
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    action: int,
    heat: int,
) -> tuple[list[int], GrainArray | None]:
    """Acts on the pixels in the mask. Gives the bodies that have any, and what broke off."""
    region = Box(x, y, x + mask.shape[1], y + mask.shape[0])
    rows: list[int] = []
    held: list[Grain] = []
    for row, body in enumerate(arrays.rows):
        found = _pixels_in(cells, arrays, body, region, mask, cuts=action == ERASE)
        if found:
            rows.append(row)
        if body["inert"] and action in (HEAT, IGNITE):
            continue
        pixels = arrays.pixels_of(body)
        for index in sorted(found):
            rule = cells.rule[pixels["material"][index]]
            if action == HEAT:
                pixels["heat"][index] = min(max(heat - rule.heat_bias, MIN_HEAT), MAX_HEAT)
            elif action == IGNITE:
                if rule.traits & Trait.FUEL:
                    pixels["heat"][index] = max(pixels["heat"][index], rule.burn_heat)
            elif action == ERASE or _shatters(cells, body, index, cell_of(pixels[index]), held):
                pixels[index] = NO_PIXEL
                body["wear"] += 1
        refresh(cells, arrays, row)
    return rows, grains_or_none(held)


def take(
    cells: Cells,
    arrays: BodyArrays,
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    chosen: NDArray[np.bool_],
) -> tuple[list[int], GrainArray]:
    """Removes the pixels of chosen materials. Gives the bodies that lost any, and the pixels."""
    region = Box(x, y, x + mask.shape[1], y + mask.shape[0])
    rows: list[int] = []
    taken: list[Grain] = []
    for row, body in enumerate(arrays.rows):
        pixels = arrays.pixels_of(body)
        found = () if body["inert"] else _pixels_in(cells, arrays, body, region, mask, cuts=True)
        if lost := [index for index in sorted(found) if chosen[pixels["material"][index]]]:
            rows.append(row)
            taken += (grain_of(cell_of(pixels[index]), x, y) for index in lost)
            pixels[lost] = NO_PIXEL
            body["wear"] += len(lost)
            refresh(cells, arrays, row)
    return rows, np.array(taken, GRAIN)


def _shatters(cells: Cells, body: Any, index: int, cell: Cell, held: list[Grain]) -> bool:
    """Breaks a pixel that is no harder than the cell at its place, and says whether it did.

    An explosive stays, to go off in its turn.
    """
    spot, rule = clamped(cells, placement(body).cover_of(index)), cells.rule[cell.material]
    if rule.blast or rule.hardness > cells.rule[cells.get(*spot).material].hardness:
        return False
    if not body["inert"]:
        held.append(grain_of(cell, *spot))
    return True


def _pixels_in(
    cells: Cells, arrays: BodyArrays, body: Any, region: Box, mask: NDArray[np.bool_], cuts: bool
) -> set[int]:
    """The pixels that lie in the mask, or are shown by a cell in it.

    Two pixels of a turned body can hold on to each other through the corner of a thin cut. With
    `cuts`, one of the two is taken as well.
    """

    def masked(spot: Spot) -> bool:
        x, y = clamped(cells, spot)
        near = arrays.window.grown(OVERHANG, OVERHANG).contains(*spot)
        return near and region.contains(x, y) and bool(mask[y - region.top, x - region.left])

    def spans_cut(here: Spot, there: Spot) -> bool:
        diagonal = here[0] != there[0] and here[1] != there[1]
        corners = (here[0], there[1]), (there[0], here[1])
        return diagonal and all(map(masked, corners)) and not masked(there)

    place = placement(body)
    found = {pixel for x, y, pixel in arrays.owned(body) if masked((x, y))}
    for pixel in np.flatnonzero(arrays.pixels_of(body)["material"]).tolist():
        row, column = divmod(pixel, place.width)
        here = place.cover(column, row)
        beside = place.cover(column + 1, row), place.cover(column, row + 1)
        if masked(here) or (cuts and any(spans_cut(here, there) for there in beside)):
            found.add(pixel)
    return found
