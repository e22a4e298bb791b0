"""Reactions, and what heat and age make of a cell: the twin of cpp/automaton/chemistry.cpp."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.grid.planes import AIR, TILE
from pixelcore.reference.core.body_cells import inert_cells, pixel_at
from pixelcore.reference.core.cells import DOWN, LEFT, RIGHT, UP, Cells, Spot, spot_array, spots
from pixelcore.reference.core.dice import BYTE_VALUES, Purpose
from pixelcore.reference.systems.automaton.heat import spread_heat
from pixelcore.reference.systems.automaton.thin_fuel import pass_fire_on
from pixelcore.reference.systems.automaton.transmute import Transmuter

_CHANCE_BITS = 24  # The chance of a reaction is out of 2**24.
# Each burning cell draws one of these sides for its flame.
_FLAME_WAYS = (UP, UP, UP, LEFT, LEFT, RIGHT, RIGHT, DOWN)
_LONGEST_TONGUE = 4


class Tongue(NamedTuple):
    """A new flame, which reaches up from its root."""

    root: Spot
    material: int
    length: int


def react(
    cells: Cells, bodies: BodyCells, tick: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each pair of touching cells reacts by chance, unless one is inert or has just changed.

    The two cells of a pixel that is shown twice count as one. Gives the cuts, and the traded cells:
    those of bodies that changed along with their partners.
    """
    inert = inert_cells(cells, bodies)
    dice, before = cells.dice(tick, Purpose.REACT), cells.material.copy()
    # A cell may have two partners. Sweeping each way in turn favours neither side.
    way = 1 if tick % 2 else -1
    contacts = []
    for dx, dy in (RIGHT, DOWN):
        chances = cells.rules.chances[
            before[: cells.height - dy, : cells.width - dx], before[dy:, dx:]
        ]
        for x, y in spots(chances > 0):
            if inert[y, x] or inert[y + dy, x + dx]:
                continue
            # A cell's two contacts use different bits of its draw.
            if (dice.bits(x, y) >> _CHANCE_BITS * dy) % 2**_CHANCE_BITS < chances[y, x]:
                contacts.append(((y, way * (2 * x + dx)), ((x, y), (x + dx, y + dy))))
    transmute = Transmuter(cells, tick)
    changed_pixels: set[int] = set()
    traded = []
    for _, pair in sorted(contacts):
        materials = [before[y, x] for x, y in pair]
        pixels = [pixel for spot in pair if (pixel := pixel_at(bodies, spot))]
        if (
            materials != [cells.material[y, x] for x, y in pair]
            or changed_pixels.intersection(pixels)
            or len(set(pixels)) < len(pixels)
        ):
            continue
        products = cells.rules.products[tuple(materials)].tolist()
        changes = [
            (spot, product)
            for spot, material, product in zip(pair, materials, products, strict=True)
            if product != material
        ]
        for spot, product in changes:
            transmute(spot, product)
            if pixel := pixel_at(bodies, spot):
                changed_pixels.add(pixel)
                if len(changes) == len(pair):
                    traded.append(spot)
    return transmute.cuts(), spot_array(traded)


def burn(cells: Cells, bodies: BodyCells, tick: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """One heat pass. Gives the cuts, and the fuses: the explosives that burn.

    Expired cells leave their remains, others change phase, flames rise into the air, and then
    embers pass their fire on.
    """
    inert = inert_cells(cells, bodies)
    with cells.marking_changes():
        burning, expired = spread_heat(cells, inert, tick)
    embers = {(x, y): int(cells.material[y, x]) for x, y in spots(expired & burning)}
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
    for x, y in spots((hot | cold) & ~expired & ~inert):
        rule = cells.rule[cells.material[y, x]]
        transmute((x, y), rule.hot_into if hot[y, x] else rule.cold_into, change_of_phase=True)

    for (x, y), flame, length in tongues:
        for row in range(y, y - length, -1):
            if cells.rank_at(x, row) != cells.air_rank:
                break
            transmute.release((x, row), flame)
    pass_fire_on(cells, bodies, embers)
    return transmute.cuts(), spot_array(fuses)


def _tongues(cells: Cells, tick: int, burning: NDArray[np.bool_]) -> list[Tongue]:
    """The new flames, tile by tile as C++ finds them: of two with one root, the first has it."""
    draws = cells.noise(tick, Purpose.FLAMES).tolist()
    ways = {(x, y): _FLAME_WAYS[draws[y][x] % len(_FLAME_WAYS)] for x, y in spots(burning)}
    tongues = []
    for x, y in sorted(ways, key=lambda at: (*_tile_of(at), at[1], _FLAME_WAYS.index(ways[at]))):
        root = x + ways[x, y][0], y + ways[x, y][1]
        if cells.rank_at(*root) == cells.air_rank:
            length = 1 + draws[y][x] * _LONGEST_TONGUE // BYTE_VALUES
            tongues.append(Tongue(root, cells.rule[cells.material[y, x]].flame, length))
    return tongues


def _tile_of(spot: Spot) -> Spot:
    """The row and column of a cell's tile, to sort by."""
    return spot[1] // TILE, spot[0] // TILE
