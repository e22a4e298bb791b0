"""Reactions between touching cells, and what heat and age make of a cell."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.grid.planes import AIR, TILE
from pixelcore.materials.rules import Trait
from pixelcore.reference.automaton.heat import spread_heat
from pixelcore.reference.automaton.transmute import Transmuter
from pixelcore.reference.cells import Cells, Spot, spot_array, spots
from pixelcore.reference.dice import Purpose

_FLAME_WAYS = ((0, -1), (0, -1), (0, -1), (-1, 0), (-1, 0), (1, 0), (1, 0), (0, 1))


def react(cells: Cells, tick: int) -> NDArray[np.int32]:
    dice, before = cells.dice(tick, Purpose.REACT), cells.material.copy()
    way = 1 if tick % 2 else -1
    contacts = []
    for dx, dy in ((1, 0), (0, 1)):
        chances = cells.rules.chances[
            before[: cells.height - dy, : cells.width - dx], before[dy:, dx:]
        ]
        for x, y in spots(chances > 0):
            if dice.bits(x, y) >> 24 * dy & 0xFFFFFF < chances[y, x]:
                contacts.append(((y, way * (2 * x + dx)), ((x, y), (x + dx, y + dy))))
    transmute = Transmuter(cells, tick)
    for _, pair in sorted(contacts):
        materials = [before[y, x] for x, y in pair]
        if materials == [cells.material[y, x] for x, y in pair]:
            products = cells.rules.products[tuple(materials)].tolist()
            for spot, material, product in zip(pair, materials, products, strict=True):
                if product != material:
                    transmute(spot, product)
    return transmute.cuts()


def burn(cells: Cells, tick: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    with cells.marking_changes():
        burning, expired = spread_heat(cells, tick)
    fuses = _tile_by_tile(burning & (cells.column("blast") > 0))
    transmute, yields = Transmuter(cells, tick), cells.dice(tick, Purpose.YIELD)
    for x, y in spots(expired):
        rule, draw = cells.rule[cells.material[y, x]], yields.byte(x, y)
        if burning[y, x]:
            transmute((x, y), rule.burns_into if draw < rule.burn_yield else rule.fumes)
        else:
            transmute((x, y), rule.decays_into if draw < rule.decay_yield else AIR)

    hot, cold = cells.heat >= cells.column("hot_at"), cells.heat <= cells.column("cold_at")
    for x, y in spots((hot | cold) & ~expired):
        rule = cells.rule[cells.material[y, x]]
        transmute((x, y), rule.hot_into if hot[y, x] else rule.cold_into, change_of_phase=True)

    ways = cells.dice(tick, Purpose.FLAMES)
    for x, y in _tile_by_tile(burning):
        rule = cells.rule[cells.material[y, x]]
        draw = ways.byte(x, y)
        dx, dy = _FLAME_WAYS[draw % 8]
        for row in range(y + dy, y + dy - (draw >> 6) - 1, -1):
            if not rule.traits & Trait.FUEL or cells.rank_at(x + dx, row) != cells.air_rank:
                break
            transmute.release((x + dx, row), rule.flame)
    return transmute.cuts(), spot_array(fuses)


def _tile_by_tile(mask: NDArray[np.bool_]) -> list[Spot]:
    return sorted(spots(mask), key=lambda spot: (spot[1] // TILE, spot[0] // TILE))
