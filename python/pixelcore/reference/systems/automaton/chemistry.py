"""Reactions between touching cells, and what heat and age make of a cell."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AIR, TILE
from pixelcore.reference.core.cells import Cells, Spot, spot_array, spots
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.systems.automaton.heat import spread_heat
from pixelcore.reference.systems.automaton.transmute import Transmuter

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
    fuses = sorted(spots(burning & (cells.column("blast") > 0)), key=_tile_of)
    tongues = _tongues(cells, tick, burning)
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

    for (x, y), flame, length in tongues:
        for row in range(y, y - length, -1):
            if cells.rank_at(x, row) != cells.air_rank:
                break
            transmute.release((x, row), flame)
    return transmute.cuts(), spot_array(fuses)


def _tongues(cells: Cells, tick: int, burning: NDArray[np.bool_]) -> list[tuple[Spot, int, int]]:
    """The root, material and length of each new flame."""
    draws = cells.noise(tick, Purpose.FLAMES).tolist()
    ways = {(x, y): _FLAME_WAYS[draws[y][x] % 8] for x, y in spots(burning)}
    tongues = []
    for x, y in sorted(ways, key=lambda at: (*_tile_of(at), at[1], _FLAME_WAYS.index(ways[at]))):
        root = x + ways[x, y][0], y + ways[x, y][1]
        if cells.rank_at(*root) == cells.air_rank:
            tongues.append((root, cells.rule[cells.material[y, x]].flame, draws[y][x] // 64 + 1))
    return tongues


def _tile_of(spot: Spot) -> Spot:
    return spot[1] // TILE, spot[0] // TILE
