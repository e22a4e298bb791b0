"""Conduction, burning and ageing, for the whole grid at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AGE_SHIFT, TERRAIN
from pixelcore.core.materials.rules import AGE_STEPS, MAX_HEAT, MIN_HEAT, Trait
from pixelcore.reference.core.cells import SIDES, Cells, toward_zero
from pixelcore.reference.core.dice import Purpose

_DOUSED_HEAT = 480
_AIR_REACH = 8

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


class Findings(NamedTuple):
    burning: Mask
    expired: Mask


def spread_heat(cells: Cells, tick: int) -> Findings:
    def has(trait: Trait, dx: int = 0, dy: int = 0) -> Mask:
        traits: NDArray[np.int32] = cells.rules.materials["traits"][
            cells.shifted("material", dx, dy)
        ]
        return traits & trait > 0

    before = cells.heat.astype(np.int64)
    around = np.array([cells.shifted("heat", *side) for side in SIDES], np.int64)
    heat = _conduct(cells, before, around, has(Trait.SOURCE))

    wet = np.any([has(Trait.QUENCHES, dx, dy) for dx, dy in SIDES if dy <= 0], axis=0)
    airy = [
        has(Trait.FEEDS_FIRE, *side) & (cells.shifted("rank", *side) < TERRAIN) for side in SIDES
    ]
    aired = np.any(airy, axis=0) & _air_within_reach(cells) | has(Trait.BURNS_WITHOUT_AIR)
    can_burn = has(Trait.FUEL) & ~wet & aired
    ignition = cells.column("ignites_at")
    catches = cells.noise(tick, Purpose.CATCH) < cells.column("flammability")
    burning = can_burn & ((before >= ignition) | catches & (around.max(axis=0) >= ignition))
    heat = np.where(burning, np.maximum(heat, cells.column("burn_heat")), heat)
    smothered = has(Trait.FUEL) & ~aired & (cells.look >> AGE_SHIFT > 0)
    heat = np.where(smothered, np.minimum(heat, ignition - 1), heat)
    cells.heat[:] = np.where(has(Trait.FUEL) & wet, np.minimum(heat, _DOUSED_HEAT), heat)

    rate = np.where(burning, cells.column("burn_rate"), cells.column("decay_rate"))
    sixteenths = (rate + (tick // 2 * 159 & 255)) >> 8
    steps = (sixteenths + (cells.noise(tick, Purpose.AGE) & 15)) >> 4
    expired = ((cells.look >> AGE_SHIFT) + steps >= AGE_STEPS) | has(Trait.FLAME) & wet
    cells.look += ((steps << AGE_SHIFT) * ~expired).astype(np.uint8)
    return Findings(burning, expired)


def _air_within_reach(cells: Cells) -> Mask:
    found = np.zeros(cells.rank.shape, bool)
    for dx, dy in SIDES:
        clear = np.ones_like(found)
        for distance in range(1, _AIR_REACH + 1):
            rank = cells.shifted("rank", dx * distance, dy * distance)
            found |= clear & (rank == cells.air_rank)
            clear &= rank < TERRAIN
    return found


def _conduct(cells: Cells, heat: Numbers, around: Numbers, source: Mask) -> Numbers:
    conductivity = cells.rules.materials["conductivity"]
    edges = np.minimum(
        conductivity[cells.material],
        [conductivity[cells.shifted("material", *side)] for side in SIDES],
    )
    gained = toward_zero((around - heat) * edges, 1024).sum(axis=0)
    change = toward_zero(gained * cells.column("responsiveness"), 256) - toward_zero(
        (heat - cells.column("rest_heat")) * cells.column("cooling"), 2048
    )
    slack = 1 + cells.column("responsiveness") // 128
    step = change - np.clip(change, -slack, slack)
    peak = (heat > 0) & (heat >= around.max(axis=0)) | (heat < 0) & (heat <= around.min(axis=0))
    wear = np.sign(heat) * (peak & (step == 0) & ~source)
    conducted: Numbers = np.clip(heat + step - wear, MIN_HEAT, MAX_HEAT)
    return conducted
