import numpy as np

from pixelcore.core.grid.grains import GRAIN, GrainArray
from pixelcore.core.grid.planes import FLUID
from pixelcore.reference.core.cells import Cells, GrainFields, Spot, grain_of
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.systems.automaton.fall import fall
from pixelcore.reference.systems.automaton.flow import flow
from pixelcore.reference.systems.automaton.pressure import press

_GRAIN_BOUNCE = 512


def move(cells: Cells, tick: int) -> GrainArray:
    with cells.marking_changes():
        thrown = _splash(cells, tick, fall(cells, tick))
        if tick % 2 == 1:
            thrown += press(cells, tick)
        flow(cells, tick)
    return np.array(thrown, GRAIN)


def _splash(cells: Cells, tick: int, landings: dict[Spot, int]) -> list[GrainFields]:
    dice = cells.dice(tick, Purpose.SPLASH)
    thrown = []
    for x, y in [(x, y) for x, y in landings if cells.rank_at(x, y - 1) == cells.air_rank]:
        cell, draw, speed = cells.get(x, y), dice.bits(x, y), landings[x, y]
        liquid = cell.motion & FLUID
        if draw & 1023 < (cells.rule[cell.material].flow if liquid else _GRAIN_BOUNCE):
            across = speed * (3 + (draw >> 16 & 7))
            up = speed * (5 + (draw >> 24 & 7)) // (1 if liquid else 4)
            thrown.append(grain_of(cell, x, y, across if draw >> 32 & 1 else -across, -up))
            cells.put(x, y, cells.air)
    return thrown
