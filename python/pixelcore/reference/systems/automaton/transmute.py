"""How a cell becomes another material: the twin of cpp/automaton/transmute.hpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import RESTING, TERRAIN
from pixelcore.core.materials.rules import MAX_HEAT, MIN_HEAT, SOLID
from pixelcore.reference.core.cells import Cell, Cells, Spot
from pixelcore.reference.core.dice import Dice, Purpose
from pixelcore.reference.core.grid import cuts_beside_terrain


class Transmuter:
    """Changes the material of cells, and notes the cuts: the places where terrain went or set."""

    def __init__(self, cells: Cells, tick: int) -> None:
        self._cells, self._shades = cells, cells.dice(tick, Purpose.SHADE)
        self._cuts: list[Spot] = []

    def __call__(self, at: Spot, product: int, *, change_of_phase: bool = False) -> None:
        cell = transmuted(self._cells, self._shades, at, product, change_of_phase=change_of_phase)
        if (self._cells.rank_at(*at) == TERRAIN) != (cell.rank == TERRAIN):
            self._cuts.append(at)
        self._cells.put(*at, cell)

    def release(self, at: Spot, material: int) -> None:
        """Puts a new cell that is free to move, whatever was there."""
        self._cells.put(*at, self._cells.released(material, *at, self._shades))

    def cuts(self) -> NDArray[np.int32]:
        return reported(self._cells, self._cuts)


def transmuted(
    cells: Cells, shades: Dice, at: Spot, product: int, *, change_of_phase: bool = False
) -> Cell:
    """What a cell is once it has turned into `product`.

    It keeps its temperature in a change of phase, or if the product has none of its own.
    """
    old, cell = cells.get(*at), cells.fresh(product, *at, shades)
    was, rule = cells.rule[old.material], cells.rule[product]
    if change_of_phase or rule.start_heat == rule.heat_bias == 0:
        heat = old.heat + was.heat_bias - rule.heat_bias
        cell = cell._replace(heat=min(max(heat, MIN_HEAT), MAX_HEAT))
    # What sets in mid-air, or was rubble already, must not hang there as terrain.
    in_place = was.state != SOLID and old.motion & RESTING
    if rule.state == SOLID and not in_place:
        cell = cell._replace(rank=old.rank if old.rank >= TERRAIN else rule.rank)
    return cell


def reported(cells: Cells, cuts: list[Spot]) -> NDArray[np.int32]:
    """The cuts that have terrain beside them, row by row."""
    return cuts_beside_terrain(cells, sorted(cuts, key=lambda cut: cut[::-1]))
