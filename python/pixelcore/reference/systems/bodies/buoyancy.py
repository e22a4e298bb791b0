"""How liquid bears bodies up: the twin of cpp/bodies/buoyancy.cpp.

The liquid beside a body, row by row, tells what would be there without it. Each pixel reads that at
its exact height, so lift changes smoothly with the pose and a floating body can come to rest.
"""

from dataclasses import astuple, dataclass, fields
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import BODY, FLUID, RESTING, SPEED, TERRAIN
from pixelcore.reference.core.cells import Cell, Cells
from pixelcore.reference.core.fixed_point import FRACTION_BITS, HALF, ONE, fixed
from pixelcore.reference.systems.bodies.body_arrays import (
    DYNAMIC,
    LIFT_PER_KG,
    BodyArrays,
    Box,
    bounds,
    is_ground,
)
from pixelcore.reference.systems.bodies.depths import is_inside_another, is_over_a_void, level_under
from pixelcore.reference.systems.bodies.lids import Lid, Seal, closes_shaft, is_liquid, sound_lid
from pixelcore.reference.systems.bodies.placement import placement
from pixelcore.reference.systems.bodies.poses import (
    pose_of,
)

# Many cells a side, so that neither a film nor a ripple beside the body counts as the level.
SAMPLES = 32
REACH = 28  # How far to look through other bodies, when they hem a row in.
WIDEST_POOL = 256
# A pool counts as at least a quarter as wide as the body in it, which bounds the rise.
MOST_RISE_PER_CELL = 4
FALLING = 16  # Liquid that falls at this speed bears nothing up.
THINNEST_FLOW = 255  # The `flow` of a liquid with no viscosity.
WAKING_LIFT = LIFT_PER_KG / 50  # A sleeper wakes when its lift changes by a fiftieth of its weight.
FIXED_PER_SUBCELL = ONE // SUBCELLS


@dataclass
class Line:
    """One row of cells across a body, and the liquid beside it."""

    left: int  # The body's outermost cells.
    right: int
    flooded: bool = False  # Whether liquid lies between them.
    density: int = 0
    viscosity: int = 0


@dataclass
class Lift:
    """Sums over a body's pixels of the density that each displaces, times what is noted."""

    weight: int = 0  # SUBCELLS.
    along_x: int = 0  # The offset from the centre of the body's grid, in subcells.
    along_y: int = 0
    spread: int = 0  # The squared distance from there, in cells.
    viscosity: int = 0  # The liquid's viscosity.
    # These two are no such sums.
    waterline: int = 0  # The density that sinking by one cell would displace besides.
    rise: int = 0  # Subcells to add to the level of the liquid.


def measure_lift(cells: Cells, arrays: BodyArrays) -> NDArray[np.int64]:
    """The row and `Lift` of each body that liquid lifts, and each sleeper whose lift changed."""
    found = []
    for row, body in enumerate(arrays.rows):
        if body["kind"] != DYNAMIC or body["buried"]:
            body["lid"], body["seat"] = False, 0
            continue
        lift, lid = _lift_and_lid(cells, arrays, body)
        seated = (True, lid.seat) if lid else (False, 0)
        reseated = seated != (body["lid"], body["seat"])
        body["lid"], body["seat"] = seated
        changed = abs(lift.weight - body["lift"]) > body["mass"] * WAKING_LIFT
        if body["awake"] or reseated or changed:
            body["lift"] = lift.weight
            if lift.weight or not body["awake"]:
                found.append([row, *astuple(lift)])
    return np.array(found, np.int64).reshape(-1, 1 + len(fields(Lift)))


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
    """A line for each row of `box`. One with no fluid beside it takes the liquid of that above."""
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
                if is_liquid(cells, cell)
                and (cell.motion & RESTING or cell.motion & SPEED < FALLING)
            ]
            line.density = sum(rule.density for rule in rules) // len(fluid)
            line.viscosity = max((THINNEST_FLOW - rule.flow for rule in rules), default=0)
        else:
            line.density, line.viscosity = above.density, above.viscosity
        between = np.s_[y, line.left : line.right]
        liquid = (cells.motion[between] >= FLUID) & (cells.rank[between] > cells.top_gas_rank)
        line.flooded = bool(liquid.any())
        above = line
    return lines


def _discount_puddles(
    cells: Cells, arrays: BodyArrays, body: Any, box: Box, lines: dict[int, Line]
) -> None:
    """Bodies in a heap trap puddles between them, over the pool. It must not rise on those."""
    beside = ((x, y) for y, line in lines.items() for x in (line.left - 1, line.right + 1))
    level = (
        level_under(cells, box, REACH + SAMPLES)
        if any(cells.rank_at(*at) == BODY for at in beside)
        else None
    )
    if level is not None and not is_inside_another(arrays, body):
        for y in range(box.top, min(level, box.bottom)):
            lines[y].density = 0


def _discount_voids(cells: Cells, arrays: BodyArrays, body: Any, lines: dict[int, Line]) -> None:
    """With a void under half of a body or more, the liquid beside it lifts less and less."""
    lowest = {x: y for x, y, _ in arrays.owned(body)}

    def past_own_gas(x: int, y: int) -> int:
        """Gas between the body's own walls, as in a bell, is no void. What is under it decides."""
        while (line := lines.get(y + 1)) and cells.rank_at(x, y + 1) <= cells.top_gas_rank:
            if not (line.left < x < line.right and arrays.owns(body, line.left, y + 1)):
                break
            y += 1
        return y

    wet = [
        not is_over_a_void(cells, x, past_own_gas(x, y))
        for x, y in lowest.items()
        if lines[y].density
    ]
    if 2 * sum(wet) < len(wet) and not is_inside_another(arrays, body):
        for line in lines.values():
            line.density = line.density * 2 * sum(wet) // len(wet)


def _missing_rise(cells: Cells, body: Any, line: Line, y: int) -> int:
    """How many subcells higher the liquid would stand if the cells followed the body exactly.

    They follow in whole steps, so without this a body in a narrow tank may find no balance.
    """
    open_cells = 0
    for start, step in ((line.left - 1, -1), (line.right + 1, 1)):
        ends = (n for n in range(WIDEST_POOL) if cells.rank_at(start + n * step, y) >= TERRAIN)
        open_cells += next(ends, WIDEST_POOL)
    place, width = placement(body), line.right - line.left + 1
    du, dv = place.width * HALF - place.u, place.height * HALF - place.v
    shown = place.y * ONE + HALF + (du * place.sin + dv * place.cos >> FRACTION_BITS)
    lag = fixed(pose_of(body).y) - shown
    return (
        lag * (SUBCELLS * width // max(open_cells, width // MOST_RISE_PER_CELL + 1))
        >> FRACTION_BITS
    )


def _lid_of(cells: Cells, arrays: BodyArrays, body: Any, lines: dict[int, Line]) -> Lid | None:
    """The lowest line at which the body closes a shaft decides whether it is a lid."""
    shown = sorted(y for y, line in lines.items() if arrays.owns(body, line.left, y))
    for y in reversed(shown):
        seal = Seal(lines[y].left, lines[y].right + 1, y, shown[-1] + 1)
        if closes_shaft(cells, body, seal):
            return sound_lid(cells, body, seal)
    return None


def _lift_and_lid(cells: Cells, arrays: BodyArrays, body: Any) -> tuple[Lift, Lid | None]:
    box = bounds(body).grown(0, 1).within(arrays.window)
    lines = _lines_beside(cells, arrays, body, box)
    lid = _lid_of(cells, arrays, body, lines)
    if lid is None:
        return _displaced(cells, arrays, body, box, lines), None
    # Liquid over the seal cannot get under the body, and so lifts nothing.
    seal = lid.seal
    for y in range(box.top, seal.y + 1):
        lines[y].density = 0
    lift = _displaced(cells, arrays, body, box, lines) if seal.y + 1 < seal.bottom else Lift()
    if lid.thrust:  # It acts on the middle of the seal.
        x = (seal.left + seal.right) * HALF - fixed(pose_of(body).x)
        lift.weight += lid.thrust * SUBCELLS
        lift.along_x += lid.thrust * (x // FIXED_PER_SUBCELL)
        lift.waterline += lid.density * seal.width
    return lift, lid


def _displaced(
    cells: Cells, arrays: BodyArrays, body: Any, box: Box, lines: dict[int, Line]
) -> Lift:
    """Adds up what the pixels displace, and the hollows between them, as in a boat."""
    lift = Lift()
    surface = min((y for y, line in lines.items() if line.density), default=None)
    if surface is None:
        return lift
    lift.rise = _missing_rise(cells, body, lines[surface], surface)
    _discount_puddles(cells, arrays, body, box, lines)
    _discount_voids(cells, arrays, body, lines)
    place = placement(body)

    def filling(column: int, row: int) -> int | None:
        """The density of what fills a gap in the body's grid, or None if it displaces nothing."""
        x, y = place.cover(column, row)
        if y not in lines or not lines[y].left < x < lines[y].right or is_ground(cells, x, y):
            return None
        cell = cells.get(x, y)
        if cell.rank == BODY:
            return None if lines[y].flooded or arrays.owns(body, x, y) else 0
        return 0 if cell.rank <= cells.top_gas_rank else cells.rule[cell.material].density

    _, middle, cos, sin = map(fixed, pose_of(body))
    solid = arrays.pixels_of(body)["material"].reshape(place.height, place.width).tolist()
    for row, column in product(range(place.height), range(place.width)):
        inside = 0 if solid[row][column] else filling(column, row)
        if inside is None:
            continue
        u, v = 2 * column + 1 - place.width, 2 * row + 1 - place.height  # In half cells.
        x, y = (u * cos - v * sin) // 2, (u * sin + v * cos) // 2
        level, share = divmod((middle - HALF + y) // FIXED_PER_SUBCELL, SUBCELLS)
        upper, lower = (lines[min(max(n, box.top), box.bottom - 1)] for n in (level, level + 1))
        outside = upper.density * (SUBCELLS - share) + lower.density * share
        weight = max(outside - inside * SUBCELLS, 0)
        density = weight // SUBCELLS
        lift.weight += weight
        lift.along_x += density * (x // FIXED_PER_SUBCELL)
        lift.along_y += density * (y // FIXED_PER_SUBCELL)
        lift.spread += density * ((u * u + v * v) // 2**2)
        lift.viscosity += density * lower.viscosity
        lift.waterline += lower.density - upper.density
    return lift
