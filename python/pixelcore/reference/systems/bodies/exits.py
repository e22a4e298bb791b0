"""The way out of a body: the twin of cpp/bodies/exits.cpp."""

from collections.abc import Container, Iterator
from typing import Any

from pixelcore.core.grid.planes import TERRAIN
from pixelcore.core.materials.rules import POWDER
from pixelcore.reference.core.cells import Cells, Spot
from pixelcore.reference.systems.bodies.body_arrays import (
    AROUND,
    BodyArrays,
    beside,
    bounds,
    is_blocked,
    is_fixed,
)
from pixelcore.reference.systems.bodies.chambers import Chambers
from pixelcore.reference.systems.bodies.placement import placement
from pixelcore.reference.systems.bodies.strays import Stray, Strays


def find_exits(cells: Cells, arrays: BodyArrays, body: Any) -> dict[Spot, Spot]:
    """The exit for each cell of a body and of its chambers, if it has one.

    An exit is an open cell beside the body, and not in a chamber. Matter takes the nearest that
    holds gas, or else the highest, which is nearest to the surface. It never crosses terrain.
    """
    place, chambers = placement(body), Chambers(arrays, body)
    region = dict.fromkeys(
        spot
        for spot in bounds(body).within(arrays.window).spots()
        if arrays.owns(body, *spot)
        or (chambers.at(place, spot) and cells.rank_at(*spot) != TERRAIN)
    )
    doors = [
        (inside, outside)
        for inside in region
        for outside in beside(inside)
        if outside not in region and not is_fixed(cells, *outside)
    ]
    exits: dict[Spot, Spot] = {}

    def flood(queue: list[tuple[Spot, Spot]], allowed: Container[Spot]) -> None:
        for spot, outside in queue:
            if spot in allowed and spot not in exits:
                exits[spot] = outside
                queue += [(other, outside) for other in beside(spot)]

    # A wheel may lie across the wall of its cart, so the way over another body is the last resort.
    for allowed in (region.keys() - _cells_of_others(arrays, body), region):
        reached = [spot for spot in region if spot in exits]
        flood([(other, exits[spot]) for spot in reached for other in beside(spot)], allowed)
        flood([door for door in doors if cells.rank_at(*door[1]) <= cells.top_gas_rank], allowed)
        for door in doors:
            flood([door], allowed)
    return exits


def _cells_of_others(arrays: BodyArrays, body: Any) -> Iterator[Spot]:
    """The cells about a body where another has a pixel, shown or not."""
    for other in arrays.rows[arrays.rows["id"] != body["id"]]:
        place, ids = placement(other), arrays.pixels_of(other)["material"]
        for spot in bounds(other).within(bounds(body)).spots():
            if (pixel := place.sample(*spot)) >= 0 and ids[pixel]:
                yield spot


def _own_heap(cells: Cells, spot: Spot, material: int) -> Spot | None:
    """Loose powder of a grain's own kind beside it shows which side of a wall it came from."""
    if cells.rule[material].state != POWDER:
        return None
    around = ((spot[0] + dx, spot[1] + dy) for dx, dy in AROUND)
    open_cells = (cell for cell in around if not is_blocked(cells, *cell))
    return next((cell for cell in open_cells if cells.get(*cell).material == material), None)


def let_out_covered_grains(cells: Cells, arrays: BodyArrays, strays: Strays) -> None:
    """Moves each grain of the reserve in a cell of a body to its own heap, or the body's exit."""
    held = (Stray(strays.held, n) for n in range(len(strays.held)))
    covered = []
    for stray, grain in zip(held, list(strays.held), strict=True):
        if not arrays.owner[stray.spot[::-1]]:
            continue
        if heap := _own_heap(cells, stray.spot, grain.material):
            stray.move(heap)
        else:
            covered.append(stray)
    for body in arrays.rows:
        if own := [stray for stray in covered if arrays.owns(body, *stray.spot)]:
            exits = find_exits(cells, arrays, body)
            for stray in own:
                stray.move(exits.get(stray.spot, stray.spot))
