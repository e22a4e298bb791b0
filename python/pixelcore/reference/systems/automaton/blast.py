"""Explosions."""

from math import isqrt

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import GRAIN, GrainArray
from pixelcore.core.grid.planes import AIR, TERRAIN
from pixelcore.core.materials.rules import Trait
from pixelcore.reference.core.cells import SIDES, Cells, Spot, grain_of, spot_array, toward_zero
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.core.grid import cuts_beside_terrain
from pixelcore.reference.systems.automaton.transmute import Transmuter

_CHARGE_REACH = 5
_LEAST_RESISTANCE = 30

Blast = tuple[int, int, int]
Spots = NDArray[np.int32]


def detonate(cells: Cells, tick: int, fuses: Spots) -> tuple[list[Blast], Spots]:
    transmute = Transmuter(cells, tick)
    blasts = []
    for x, y in fuses.tolist():
        explosive = cells.get(x, y).material
        rule = cells.rule[explosive]
        around = cells.material[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3]
        if not rule.blast or np.count_nonzero(around == explosive) < rule.critical_mass:
            continue
        flame = AIR if rule.flame == explosive else rule.flame
        charge = [(x, y)]
        transmute((x, y), flame)
        for column, row in charge:
            for to in ((column + dx, row + dy) for dx, dy in SIDES):
                near = max(abs(to[0] - x), abs(to[1] - y)) <= _CHARGE_REACH
                if near and cells.get(*to).material == explosive:
                    transmute(to, flame)
                    charge.append(to)
        blasts.append((x, y, isqrt(len(charge) * rule.blast**2) // 16 + 1))
    return blasts, transmute.cuts()


def shatter(cells: Cells, tick: int, x: int, y: int, radius: int) -> tuple[Spots, Spots]:
    dice = cells.dice(tick, Purpose.BLAST)
    exposed = _cast_rays(cells, (x, y, radius))
    reached, cuts = [], []
    for spot in sorted(exposed, key=lambda spot: spot[::-1]):
        cell = cells.get(*spot)
        rule = cells.rule[cell.material]
        if rule.traits & Trait.FUEL and (rule.blast or dice.bits(*spot) >> 61 == 0):
            cell = cell._replace(heat=max(cell.heat, rule.burn_heat))
        if exposed[spot] and not rule.blast:
            if cell.rank == TERRAIN:
                cuts.append(spot)
            if cell.rank >= TERRAIN:
                cell = cells.movable(cell.material, cell.look, cell.heat)
            reached.append(spot)
        cells.put(*spot, cell)
    return spot_array(reached), cuts_beside_terrain(cells, cuts)


def scatter(cells: Cells, tick: int, x: int, y: int, radius: int, reached: Spots) -> GrainArray:
    dice, transmute = cells.dice(tick, Purpose.BLAST), Transmuter(cells, tick)
    top_speed = min(640 + 24 * radius, 2560)
    debris = []
    for column, row in reached.tolist():
        cell, draw = cells.get(column, row), dice.bits(column, row)
        near = _nearness((x, y, radius), column, row)
        if cells.top_gas_rank < cell.rank < TERRAIN:
            dx, dy = column - x, row - y
            distance = isqrt(dx * dx + dy * dy) + 1
            speed = top_speed * (near + 512) // 1536 * (64 + (draw & 63)) // 128
            vx = toward_zero(speed * dx, distance) + (draw >> 8 & 255) - (draw >> 16 & 255)
            vy = toward_zero(speed * dy, 2 * distance) - speed * 5 // 8
            debris.append(grain_of(cell, column, row, vx, vy))
            cells.put(column, row, cells.air)
        if cells.rank_at(column, row) == cells.air_rank and draw >> 24 & 511 < near - 640:
            transmute.release((column, row), cells.rules.blast_flame)
    return np.array(debris, GRAIN)


def _nearness(blast: Blast, x: int, y: int) -> int:
    squared = (x - blast[0]) ** 2 + (y - blast[1]) ** 2
    if max(abs(x - blast[0]), abs(y - blast[1])) > blast[2]:
        return 0
    return 1024 - min(squared * 1024 // (blast[2] ** 2 + 1), 1024) ** 2 // 1024


def _cast_rays(cells: Cells, blast: Blast) -> dict[Spot, bool]:
    """The cells that a ray touched, and whether one went through."""

    def nearest(x: int, y: int) -> Spot:
        return min(max(x, 0), cells.width - 1), min(max(y, 0), cells.height - 1)

    x, y, radius = blast
    strength = min(720 + 2 * radius, 900)
    (left, top), (right, bottom) = nearest(x - radius, y - radius), nearest(x + radius, y + radius)
    rim = [(column, row) for column in range(left, right + 1) for row in (top, bottom)]
    rim += [(column, row) for row in range(top, bottom + 1) for column in (left, right)]
    exposed: dict[Spot, bool] = {}
    for end in rim:
        resistance = 0
        for spot in _ray(nearest(x, y), end):
            power = strength * _nearness(blast, *spot) // 1024 - resistance // radius
            if power <= 0:
                break
            cell = cells.get(*spot)
            hardness = cells.rule[cell.material].hardness
            if cell.rank >= TERRAIN and power <= hardness:
                exposed.setdefault(spot, False)
                break
            exposed[spot] = True
            if cell.rank > cells.top_gas_rank:
                resistance += max(hardness, _LEAST_RESISTANCE)
    return exposed


def _ray(start: Spot, end: Spot) -> list[Spot]:
    across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
    path = [start]
    while path[-1] != end:
        x, y = path[-1]
        if not down or (2 * abs(x - start[0]) + 1) * down < (2 * abs(y - start[1]) + 1) * across:
            path.append((x + (1 if end[0] > start[0] else -1), y))
        else:
            path.append((x, y + (1 if end[1] > start[1] else -1)))
    return path
