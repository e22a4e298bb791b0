"""One tick of motion in the grid: the twin of cpp/automaton/motion.cpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import GRAIN, GrainArray
from pixelcore.core.grid.planes import FLUID
from pixelcore.reference.core.cells import Cells, Spot
from pixelcore.reference.core.dice import Purpose, pick
from pixelcore.reference.core.grains import Grain, grain_of
from pixelcore.reference.systems.automaton.fall import fall
from pixelcore.reference.systems.automaton.flow import flow
from pixelcore.reference.systems.automaton.pressure import press

_BOUNCE_ROLLS = range(1024)  # A liquid bounces if the roll is below its `flow`.
_POWDER_BOUNCE = 512  # A powder bounces if the roll is below this.
# The speed of a landing, times one of these, gives subcells a tick.
_ACROSS_FACTORS, _UP_FACTORS = range(3, 11), range(5, 13)
_POWDER_FLATNESS = 4  # A powder leaves upward this many times slower than a drop.


def move(cells: Cells, tick: int, depths: NDArray[np.uint8]) -> GrainArray:
    """Cells fall, liquids level, and cells flow sideways. Gives the grains that were thrown.

    The kernel keeps in `depths` which tiles lie deep in a pool. The twin reads every cell afresh.
    """
    with cells.marking_changes():
        thrown = _splash(cells, tick, fall(cells, tick))
        # Heat takes the even ticks, so that the two share the load.
        if tick % 2 == 1:
            thrown += press(cells, tick)
        flow(cells, tick)
    return np.array(thrown, GRAIN)


def _splash(cells: Cells, tick: int, landings: dict[Spot, int]) -> list[Grain]:
    """Throws some of the cells that landed hard under open air: drops high, and powder flat."""
    dice = cells.dice(tick, Purpose.SPLASH)
    thrown = []
    for x, y in [(x, y) for x, y in landings if cells.rank_at(x, y - 1) == cells.air_rank]:
        cell, draw, speed = cells.get(x, y), dice.bits(x, y), landings[x, y]
        liquid = cell.motion & FLUID
        chance = cells.rule[cell.material].flow if liquid else _POWDER_BOUNCE
        if pick(draw, _BOUNCE_ROLLS, byte=0) < chance:
            across = speed * pick(draw, _ACROSS_FACTORS, byte=2)
            up = speed * pick(draw, _UP_FACTORS, byte=3) // (1 if liquid else _POWDER_FLATNESS)
            rightward = pick(draw, range(2), byte=4)
            thrown.append(grain_of(cell, x, y, across if rightward else -across, -up))
            cells.put(x, y, cells.air)
    return thrown
