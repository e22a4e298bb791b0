"""The twin of cpp/bodies/pixels.cpp."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import GrainArray
from pixelcore.core.grid.planes import AIR, TERRAIN
from pixelcore.core.materials.rules import MAX_HEAT, MIN_HEAT, Trait
from pixelcore.reference.core.cells import Cell, Cells, Spot
from pixelcore.reference.core.grains import grain_of
from pixelcore.reference.systems.bodies.body_arrays import (
    SMALLEST_FRAGMENT,
    BodyArrays,
    Box,
    Grains,
    cell_of,
    grains_or_none,
    is_air,
    is_twig,
)
from pixelcore.reference.systems.bodies.placement import placement
from pixelcore.reference.systems.geometry import components, convex_pieces

ERASE, HEAT, IGNITE, SHATTER = range(4)
OVERHANG = 2
NO_PIXEL = (AIR, 0, 0, (0, 0, 0, 0))


def refresh(cells: Cells, arrays: BodyArrays, row: int) -> None:
    pixels = arrays.pixels_of(arrays.rows[row])
    for x, y, index in arrays.owned(arrays.rows[row]):
        cell = cell_of(pixels[index])
        if cell.material == AIR:
            cell, arrays.owner[y, x] = cells.air, 0
        if cells.get(x, y) != cell:
            cells.put(x, y, cell)


def unblit(cells: Cells, arrays: BodyArrays, row: int) -> None:
    for x, y, _ in arrays.owned(arrays.rows[row]):
        cells.put(x, y, cells.air)
        arrays.owner[y, x] = 0


def drop(cells: Cells, cell: Cell, spot: Spot, held: Grains) -> None:
    x, y = _clamped(cells, spot)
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
    parts: list[int] = []
    held: Grains = []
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


def find_in(cells: Cells, arrays: BodyArrays, x: int, y: int, mask: NDArray[np.bool_]) -> list[int]:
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
    region = Box(x, y, x + mask.shape[1], y + mask.shape[0])
    rows: list[int] = []
    held: Grains = []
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


def weigh(cells: Cells, arrays: BodyArrays, row: int) -> tuple[int, ...]:
    body = arrays.rows[row]
    materials = arrays.pixels_of(body)["material"].reshape(body["height"], body["width"])
    rows, columns = np.nonzero(materials)
    x, y = 2 * columns + 1 - body["width"], 2 * rows + 1 - body["height"]
    density = cells.rules.materials["density"][materials[rows, columns]].astype(np.int64)
    commonest = np.bincount(materials[rows, columns], minlength=1).argmax()
    sums = (int((density * factor).sum()) for factor in (1, x, y, x * x + y * y))
    return len(rows), int(commonest), *sums


def collider(arrays: BodyArrays, row: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    body = arrays.rows[row]
    width, height = int(body["width"]), int(body["height"])
    vertices, starts = convex_pieces(arrays.pixels_of(body)["material"].reshape(height, width))
    return vertices - np.array((width / 2, height / 2), np.float32), starts


def paint_colors(arrays: BodyArrays, x: int, y: int, image: NDArray[np.uint8]) -> None:
    box = Box(x, y, x + image.shape[1], y + image.shape[0]).within(arrays.window)
    colors = arrays.pixels["color"][arrays.owner[box.slices]]
    rows, columns = np.nonzero(colors[..., 3])
    image[rows + box.top - y, columns + box.left - x] = colors[rows, columns]


def _clamped(cells: Cells, spot: Spot) -> Spot:
    return min(max(spot[0], 0), cells.width - 1), min(max(spot[1], 0), cells.height - 1)


def _shatters(cells: Cells, body: Any, index: int, cell: Cell, held: Grains) -> bool:
    spot, rule = _clamped(cells, placement(body).cover_of(index)), cells.rule[cell.material]
    if rule.blast or rule.hardness > cells.rule[cells.get(*spot).material].hardness:
        return False
    if not body["inert"]:
        held.append(grain_of(cell, *spot))
    return True


def _pixels_in(
    cells: Cells, arrays: BodyArrays, body: Any, region: Box, mask: NDArray[np.bool_], cuts: bool
) -> set[int]:
    def masked(spot: Spot) -> bool:
        x, y = _clamped(cells, spot)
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
