"""Conduction, burning and ageing: the twin of cpp/automaton/sweeps/heat.hpp.

Every cell works from the heat as it was before the pass.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AGE_SHIFT, TERRAIN
from pixelcore.core.materials.rules import AGE_STEPS, MAX_HEAT, MIN_HEAT, Trait
from pixelcore.reference.core.cells import SIDES, Cells, beside, spots, toward_zero
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.systems.automaton.thin_fuel import CORNERS, is_buried_fuse, is_walled

_DOUSED_HEAT = 480  # Wet fuel is no hotter than this, which is 80 °C.
_AIR_REACH = 8  # Fuel needs open air within this many cells.

# What stands for 1 in these columns of the rules.
_FULL_CONDUCTIVITY, _FULL_RESPONSIVENESS, _FULL_COOLING = 1024, 256, 2048

# A rate counts 4096ths of an age step. It is rounded to sixteenths by the pass, then by chance.
_RATE_PER_SIXTEENTH, _SIXTEENTHS = 256, 16
_GOLDEN_STRIDE = 159  # About 256 over the golden ratio, which spreads the rounding evenly.
_TICKS_PER_PASS = 2

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


class Findings(NamedTuple):
    """The cells that burn, and those that have burnt out or decayed."""

    burning: Mask
    expired: Mask


def spread_heat(cells: Cells, inert: Mask, tick: int) -> Findings:
    """Conducts heat, lights or puts out fuel, and ages what burns or decays.

    A charged heater is held at its own heat.
    Dry fuel with air burns if it is hot enough, or by chance if a neighbour is. Charred fuel
    without air drops to just below its ignition point. Inert cells take no part in any of it.
    """

    def has(trait: Trait, dx: int = 0, dy: int = 0) -> Mask:
        traits: NDArray[np.int32] = cells.rules.materials["traits"][
            cells.shifted("material", dx, dy)
        ]
        inert_there: Mask = beside(inert, dx, dy)
        return (traits & trait > 0) & ~inert_there

    before = cells.heat.astype(np.int64)
    around = np.array([cells.shifted("heat", *side) for side in SIDES], np.int64)
    conducted = _conduct(cells, inert, before, around, has(Trait.SOURCE))
    held = cells.column("charged_heat")
    heat = np.where(inert, before, np.where(cells.charged() & (held <= MAX_HEAT), held, conducted))

    # Water underneath puts nothing out, or an oil slick could not burn.
    wet = np.any([has(Trait.QUENCHES, dx, dy) for dx, dy in SIDES if dy <= 0], axis=0)
    # Smoke, or whatever else fades, lets air through to a line one cell wide, which would else go
    # out at the first wisp, with no fire around to light it again.
    up, left, right, down = (cells.shifted("material", *side) == cells.material for side in SIDES)
    thin = ~((left | right) & (up | down))
    airy = [
        (has(Trait.FEEDS_FIRE, *side) | thin & has(Trait.DECAYS, *side))
        & (cells.shifted("rank", *side) < TERRAIN)
        for side in SIDES
    ]
    aired = np.any(airy, axis=0) & _air_within_reach(cells) | has(Trait.BURNS_WITHOUT_AIR)
    can_burn = has(Trait.FUEL) & ~wet & aired
    ignition = cells.column("ignites_at")
    catches = cells.noise(tick, Purpose.CATCH) < cells.column("flammability")
    inert_around = [beside(inert, *side) for side in SIDES]
    exposed = np.where(inert_around, MIN_HEAT, around).max(axis=0) >= ignition
    for dx, dy in CORNERS:
        hot_fuel = has(Trait.FUEL, dx, dy) & (cells.shifted("heat", dx, dy) >= ignition)
        exposed |= _linked_at_a_corner(cells, can_burn & hot_fuel, dx, dy)
    burning = can_burn & ((before >= ignition) | catches & exposed)
    heat = np.where(burning, np.maximum(heat, cells.column("burn_heat")), heat)
    smothered = has(Trait.FUEL) & ~aired & (cells.look >> AGE_SHIFT > 0)
    heat = np.where(smothered, np.minimum(heat, ignition - 1), heat)
    cells.heat[:] = np.where(has(Trait.FUEL) & wet, np.minimum(heat, _DOUSED_HEAT), heat)

    rate = np.where(burning, cells.column("burn_rate"), cells.column("decay_rate") * ~inert)
    dither = tick // _TICKS_PER_PASS * _GOLDEN_STRIDE % _RATE_PER_SIXTEENTH
    sixteenths = (rate + dither) // _RATE_PER_SIXTEENTH
    steps = (sixteenths + cells.noise(tick, Purpose.AGE) % _SIXTEENTHS) // _SIXTEENTHS
    expired = ((cells.look >> AGE_SHIFT) + steps >= AGE_STEPS) | has(Trait.FLAME) & wet
    cells.look += ((steps << AGE_SHIFT) * ~expired).astype(np.uint8)
    return Findings(burning, expired)


def _linked_at_a_corner(cells: Cells, askers: Mask, dx: int, dy: int) -> Mask:
    """Which of `askers` fire can reach across one of their corners, as along a slanted fuse.

    Where their own fuel lies beside the corner, fire comes through that instead.
    """
    linked = askers.copy()
    for side in ((dx, 0), (0, dy)):
        linked &= cells.shifted("material", *side) != cells.material
    for x, y in spots(linked):
        fuel, other = int(cells.material[y, x]), (x + dx, y + dy)
        if is_walled(cells, (x, y), other):
            same = cells.get(*other).material == fuel
            linked[y, x] = same and is_buried_fuse(cells, fuel, (x, y), other)
    return linked


def _air_within_reach(cells: Cells) -> Mask:
    """The cells with a straight way to air that crosses nothing fixed.

    Flames and ash only pass air on, so a fire in a closed space chokes.
    """
    found = np.zeros(cells.rank.shape, bool)
    for dx, dy in SIDES:
        clear = np.ones_like(found)
        for distance in range(1, _AIR_REACH + 1):
            rank = cells.shifted("rank", dx * distance, dy * distance)
            found |= clear & (rank == cells.air_rank)
            clear &= rank < TERRAIN
    return found


def _conduct(cells: Cells, inert: Mask, heat: Numbers, around: Numbers, source: Mask) -> Numbers:
    """The heat after it has crossed each edge, at the lower conductivity of the two, and cooled.

    Rounding is toward zero, and a change has more slack than rounding can add, so heat comes to
    rest and does not flicker. What that leaves is worn away at its peaks, one unit a pass.
    """
    conductivity = cells.rules.materials["conductivity"]
    edges = np.minimum(
        conductivity[cells.material] * ~inert,
        [conductivity[cells.shifted("material", *side)] * ~beside(inert, *side) for side in SIDES],
    )
    gained = toward_zero((around - heat) * edges, _FULL_CONDUCTIVITY).sum(axis=0)
    change = toward_zero(
        gained * cells.column("responsiveness"), _FULL_RESPONSIVENESS
    ) - toward_zero((heat - cells.column("rest_heat")) * cells.column("cooling"), _FULL_COOLING)
    slack = 1 + cells.column("responsiveness") // (_FULL_RESPONSIVENESS // 2)
    step = change - np.clip(change, -slack, slack)
    peak = (heat > 0) & (heat >= around.max(axis=0)) | (heat < 0) & (heat <= around.min(axis=0))
    wear = np.sign(heat) * (peak & (step == 0) & ~source)
    conducted: Numbers = np.clip(heat + step - wear, MIN_HEAT, MAX_HEAT)
    return conducted
