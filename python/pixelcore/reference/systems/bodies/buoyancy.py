"""The twin of cpp/bodies/buoyancy.cpp."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import BODY, FLUID, RESTING, SPEED, TERRAIN
from pixelcore.reference.core.cells import Cell, Cells
from pixelcore.reference.systems.bodies.body_arrays import (
    DYNAMIC,
    LIFT_PER_KG,
    BodyArrays,
    Box,
    bounds,
    is_ground,
)
from pixelcore.reference.systems.bodies.placement import ONE, bounded_pose, fixed, placement

SAMPLES = 32
REACH = 28
WIDEST_POOL = 256
FALLING = 16
WAKING_LIFT = LIFT_PER_KG / 50


@dataclass
class Line:
    left: int
    right: int
    flooded: bool = False
    density: int = 0
    viscosity: int = 0


def measure_lift(cells: Cells, arrays: BodyArrays) -> NDArray[np.int64]:
    found = []
    for row, body in enumerate(arrays.rows):
        if body["kind"] != DYNAMIC or body["buried"]:
            continue
        sums = _displaced(cells, arrays, body)
        if body["awake"] or abs(sums[0] - body["lift"]) > body["mass"] * WAKING_LIFT:
            body["lift"] = sums[0]
            if sums[0] or not body["awake"]:
                found.append([row, *sums])
    return np.array(found, np.int64).reshape(-1, 8)


def _is_liquid(cells: Cells, cell: Cell) -> bool:
    return bool(cell.motion & FLUID) and cell.rank > cells.top_gas_rank


def _sample(cells: Cells, line: Line, y: int, reach: int) -> list[Cell]:
    """The fluid cells just beyond each end of the line."""
    found = []
    for start, step in ((line.left - 1, -1), (line.right + 1, 1)):
        x = start
        while abs(x - start) < reach and cells.rank_at(x, y) == BODY:
            x += step
        for n in range(SAMPLES):
            cell = cells.get(x + n * step, y)
            if cell.rank >= TERRAIN or not cell.motion & FLUID:
                break
            found.append(cell)
    return found


def _lines_beside(cells: Cells, arrays: BodyArrays, body: Any, box: Box) -> dict[int, Line]:
    lines: dict[int, Line] = {}
    for x, y, _ in arrays.owned(body):
        lines.setdefault(y, Line(x, x)).right = x
    if not lines:
        return lines
    above = Line(lines[min(lines)].left, lines[min(lines)].right)
    for y in range(box.top, box.bottom):
        line = lines.setdefault(y, Line(above.left, above.right))
        if fluid := _sample(cells, line, y, 0) or _sample(cells, line, y, REACH):
            rules = [
                cells.rule[cell.material]
                for cell in fluid
                if _is_liquid(cells, cell)
                and (cell.motion & RESTING or cell.motion & SPEED < FALLING)
            ]
            line.density = sum(rule.density for rule in rules) // len(fluid)
            line.viscosity = max((255 - rule.flow for rule in rules), default=0)
        else:
            line.density, line.viscosity = above.density, above.viscosity
        between = np.s_[y, line.left : line.right]
        liquid = (cells.motion[between] >= FLUID) & (cells.rank[between] > cells.top_gas_rank)
        line.flooded = bool(liquid.any())
        above = line
    return lines


def _missing_rise(cells: Cells, body: Any, line: Line, y: int) -> int:
    open_cells = 0
    for start, step in ((line.left - 1, -1), (line.right + 1, 1)):
        ends = (n for n in range(WIDEST_POOL) if cells.rank_at(start + n * step, y) >= TERRAIN)
        open_cells += next(ends, WIDEST_POOL)
    place, width = placement(body), line.right - line.left + 1
    du, dv = place.width * ONE // 2 - place.u, place.height * ONE // 2 - place.v
    shown = place.y * ONE + ONE // 2 + (du * place.sin + dv * place.cos >> 16)
    lag = fixed(bounded_pose(body["motion"][:4])[1]) - shown
    return lag * (256 * width // max(open_cells, width // 4 + 1)) >> 16


def _displaced(cells: Cells, arrays: BodyArrays, body: Any) -> list[int]:
    box, sums = bounds(body).grown(0, 1).within(arrays.window), [0] * 7
    lines = _lines_beside(cells, arrays, body, box)
    surface = min((y for y, line in lines.items() if line.density), default=None)
    if surface is None:
        return sums
    sums[6] = _missing_rise(cells, body, lines[surface], surface)
    place = placement(body)

    def filling(column: int, row: int) -> int | None:
        x, y = place.cover(column, row)
        if y not in lines or not lines[y].left < x < lines[y].right or is_ground(cells, x, y):
            return None
        cell = cells.get(x, y)
        if cell.rank == BODY:
            return None if lines[y].flooded or arrays.owns(body, x, y) else 0
        return 0 if cell.rank <= cells.top_gas_rank else cells.rule[cell.material].density

    _, middle, cos, sin = map(fixed, bounded_pose(body["motion"][:4]))
    solid = arrays.pixels_of(body)["material"].reshape(place.height, place.width).tolist()
    for row, column in product(range(place.height), range(place.width)):
        inside = 0 if solid[row][column] else filling(column, row)
        if inside is None:
            continue
        u, v = 2 * column + 1 - place.width, 2 * row + 1 - place.height
        x, y = u * cos - v * sin >> 1, u * sin + v * cos >> 1
        level, share = divmod(middle - ONE // 2 + y >> 8, 256)
        upper, lower = (lines[min(max(n, box.top), box.bottom - 1)] for n in (level, level + 1))
        weight = max(upper.density * (256 - share) + lower.density * share - inside * 256, 0)
        sums[0] += weight
        sums[5] += lower.density - upper.density
        for n, factor in enumerate((x >> 8, y >> 8, (u * u + v * v) // 4, lower.viscosity), 1):
            sums[n] += (weight >> 8) * factor
    return sums
