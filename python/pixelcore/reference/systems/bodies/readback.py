"""Brings what happened to a body's cells home to its pixels: the twin of cpp/bodies/readback.cpp.

A turned body shows some pixels twice and skips others, yet each must meet one fate. A pixel shown
twice takes the more severe fate of its cells. A skipped one follows a shown neighbour, unless that
one used up a partner in a reaction, which the skipped one has not.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import GrainArray
from pixelcore.core.grid.planes import AIR, BODY, SHADE, TERRAIN
from pixelcore.reference.core.cells import Cell, Cells, Spot
from pixelcore.reference.core.grains import Grain
from pixelcore.reference.systems.bodies.body_arrays import (
    NO_OWNER,
    NO_PIXEL,
    BodyArrays,
    Pixel,
    cell_of,
    grains_or_none,
    is_blocked,
)
from pixelcore.reference.systems.bodies.pixels import drop, refresh
from pixelcore.reference.systems.bodies.placement import placement


class Severity(IntEnum):
    """How much has happened to a pixel's cell."""

    NONE = 0
    WARMED = 1  # Its heat or its age changed.
    TRANSFORMED = 2  # It became another solid.
    GONE = 3  # It became something that is no part of a body.


class Fate(NamedTuple):
    """What happens to a pixel, and the cell that shows it."""

    severity: Severity
    cell: Cell


Fates = dict[int, Fate]  # By the index of the pixel.


def read_back(
    cells: Cells, arrays: BodyArrays, traded: NDArray[np.int32]
) -> tuple[list[int], GrainArray | None]:
    """Gives the bodies that lost or changed matter, and the grains that found no room.

    `traded` are the cells that have just changed in a reaction that changed their partners too.
    """
    traded_pixels = {int(arrays.owner[y, x]) for x, y in traded.tolist()}
    rows: list[int] = []
    held: list[Grain] = []
    given_up: list[Spot] = []
    # All bodies read the cells before any changes them.
    all_shown = [_read_cells(cells, arrays, body, given_up) for body in arrays.rows]
    all_followers = [
        _follow(cells, arrays, body, shown, traded_pixels)
        for body, shown in zip(arrays.rows, all_shown, strict=True)
    ]
    for x, y in given_up:
        arrays.owner[y, x] = NO_OWNER
    for row, (shown, followers) in enumerate(zip(all_shown, all_followers, strict=True)):
        body = arrays.rows[row]
        pixels, wear = arrays.pixels_of(body), int(body["wear"])
        for index, (severity, cell) in (shown | followers).items():
            if severity == Severity.WARMED:
                pixels["look"][index] = _aged(int(pixels["look"][index]), cell.look)
                pixels["heat"][index] = cell.heat
            elif severity != Severity.NONE:
                product = Pixel(cell.material, cell.look, cell.heat)
                pixels[index] = NO_PIXEL if severity == Severity.GONE else product
                body["wear"] += 1
        refresh(cells, arrays, row)
        if body["wear"] != wear:
            rows.append(row)
    for body, followers in zip(arrays.rows, all_followers, strict=True):
        for index, (severity, cell) in followers.items():
            leaves_matter = cell.material != AIR and cell.rank != TERRAIN and not body["inert"]
            if severity == Severity.GONE and leaves_matter:
                drop(cells, cell, placement(body).cover_of(index), held)
    return rows, grains_or_none(held)


def _aged(look: int, other: int) -> int:
    """The first look, with the greater age of the two."""
    return max(look, other & ~SHADE | look & SHADE)


def _read_cells(cells: Cells, arrays: BodyArrays, body: Any, given_up: list[Spot]) -> Fates:
    """The fates of the shown pixels. The cells that keep a product are added to `given_up`.

    Of the heats of a pixel's two cells, the one further from rest counts. So either cell can warm
    or chill it, and it comes to rest as other cells do.
    """
    pixels, fates = arrays.pixels_of(body), Fates()
    for x, y, index in arrays.owned(body):
        own, cell, seen = cell_of(pixels[index]), cells.get(x, y), index in fates
        known, told = fates.setdefault(index, Fate(Severity.NONE, own))
        same = cell.material == own.material
        if cell.rank == BODY:
            severity = Severity.WARMED if same else Severity.TRANSFORMED
        else:
            severity = Severity.GONE
        # All that can happen to an inert pixel is that it breaks off.
        if body["inert"] and not (same and severity == Severity.GONE):
            continue
        if severity == Severity.WARMED and known <= Severity.WARMED:
            heats = (told.heat, cell.heat) if seen else (cell.heat,)
            heat = max(heats, key=lambda value: (abs(value), value))
            cell = own._replace(look=_aged(told.look, cell.look), heat=heat)
            fates[index] = Fate(Severity.NONE if cell == own else Severity.WARMED, cell)
        elif severity > known:
            fates[index] = Fate(severity, cell)
            if severity == Severity.GONE and not body["inert"]:
                given_up.append((x, y))
    return fates


def _follow(cells: Cells, arrays: BodyArrays, body: Any, shown: Fates, traded: set[int]) -> Fates:
    """The fates of the skipped pixels: each that of a shown neighbour of its own material.

    A pixel that is hidden behind ground or another body follows none.
    """
    place, materials = placement(body), arrays.pixels_of(body)["material"]
    fates = Fates()
    for index in np.flatnonzero(materials).tolist():
        if index in shown:
            continue
        row, column = divmod(index, place.width)
        x, y = place.cover(column, row)
        if not cells.contains(x, y):
            continue
        is_own = cells.rank_at(x, y) == BODY and arrays.owns(body, x, y)
        if is_blocked(cells, x, y) and not is_own:
            continue
        left, right = index - (column > 0), index + (column + 1 < place.width)
        for other in (place.sample(x, y), index - place.width, left, right, index + place.width):
            if other in shown and materials[other] == materials[index]:
                if body["offset"] + other not in traded:
                    fates[index] = shown[other]
                break
    return fates
