"""Terrain that has set inside a body: the twin of cpp/bodies/casting.cpp."""

from typing import Any, NamedTuple

from pixelcore.core.grid.planes import TERRAIN
from pixelcore.reference.core.cells import Cells, Spot
from pixelcore.reference.systems.bodies.body_arrays import (
    AROUND,
    BodyArrays,
    Box,
    Pixel,
    beside,
    bounds,
)
from pixelcore.reference.systems.bodies.placement import NOT_A_PIXEL, placement


class Mould(NamedTuple):
    """A body whose pixel grid holds most of a piece."""

    row: int
    grips: bool  # Whether the piece touches it, and can become part of it.


def inside(body: Any, spots: list[Spot]) -> list[Spot]:
    """Those of the spots that lie within a body's pixel grid."""
    box, place = bounds(body), placement(body)
    return [spot for spot in spots if box.contains(*spot) and place.sample(*spot) != NOT_A_PIXEL]


def mould_of(cells: Cells, arrays: BodyArrays, piece: list[Spot]) -> Mould | None:
    """The pixels of an inert body are not matter, so it never grips."""
    mould = None
    around = [other for spot in piece for other in beside(spot) if cells.contains(*other)]
    for row, body in enumerate(arrays.rows):
        if 2 * len(inside(body, piece)) > len(piece):
            if not body["inert"] and any(arrays.owns(body, *spot) for spot in around):
                return Mould(row, grips=True)
            mould = Mould(row, grips=False)
    return mould


def cast(cells: Cells, arrays: BodyArrays, body: Any, piece: list[Spot]) -> None:
    """Makes pixels of a piece, from the body's walls inward. A cell that finds none comes loose."""
    place, pixels = placement(body), arrays.pixels_of(body)
    grid, added = Box(0, 0, place.width, place.height), list[Spot]()

    def is_solid(pixel: Spot) -> bool:
        return grid.contains(*pixel) and bool(pixels[index(pixel)]["material"])

    def index(pixel: Spot) -> int:
        return pixel[1] * place.width + pixel[0]

    def take(spot: Spot, pixel: Spot) -> None:
        cell = cells.get(*spot)
        pixels[index(pixel)] = Pixel(cell.material, cell.look, cell.heat)
        cells.put(*spot, cells.air)
        added.append(pixel)
        body["wear"] += 1

    queue = piece.copy()
    for x, y in queue:
        if cells.rank_at(x, y) == TERRAIN and inside(body, [(x, y)]):
            row, column = divmod(place.sample(x, y), place.width)
            if not is_solid((column, row)) and any(map(is_solid, beside((column, row)))):
                take((x, y), (column, row))
                around = ((x + dx, y + dy) for dx, dy in AROUND)
                queue += [spot for spot in around if cells.rank_at(*spot) == TERRAIN]
    # A turned body shows some pixels twice and skips others. So the cells that are left over take
    # the skipped pixels beside the new ones, and then any others there.
    left = [spot for spot in piece if cells.rank_at(*spot) == TERRAIN]
    for only_skipped in (True, False):
        for pixel in (other for new in added for other in beside(new)):
            if left and grid.contains(*pixel) and not is_solid(pixel):
                shown = place.sample(*place.cover(*pixel)) == index(pixel)
                if not (only_skipped and shown):
                    take(left.pop(), pixel)
    for spot in left:
        cell = cells.get(*spot)
        cells.put(*spot, cells.movable(cell.material, cell.look, cell.heat))
