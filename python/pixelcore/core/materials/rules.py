"""Compiles materials to the integer tables that the kernels read.

The columns are whatever the formulas here name. cpp/grid/rules.hpp explains each one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials.heat import HEAT_PER_DEGREE as HEAT_PER_DEGREE
from pixelcore.core.materials.heat import MAX_HEAT as MAX_HEAT
from pixelcore.core.materials.heat import MIN_HEAT as MIN_HEAT
from pixelcore.core.materials.heat import heat_of as heat_of
from pixelcore.core.materials.material import (
    COOLING,
    FLUID_STATES,
    STATES,
    TEXTURES,
    WARMING,
    Material,
    as_applied,
    is_relay,
)
from pixelcore.core.materials.pairs import Pairs
from pixelcore.core.materials.plain_reactions import RECIPE_GROUP, agent_groups, reaction_tables
from pixelcore.core.materials.reaction import Reaction
from pixelcore.core.materials.recipes import Book, compile_book
from pixelcore.core.materials.textures import texture_sheets

SOLID, POWDER, LIQUID, GAS = range(len(STATES))
HEAT_PASSES_PER_SECOND = 30
AGE_STEPS = 16
# A fifth of a difference crosses an edge at most. At a quarter, heat would oscillate.
MAX_CONDUCTIVITY = 204
LIGHTEST_RANK, HEAVIEST_RANK = -128, 125

# A gas that lives this long has time to gather under a ceiling or on a floor.
_LASTING_SECONDS = 10
# A rate counts in these parts of an age step, and must leave the kernels room in 16 bits.
_RATE_UNIT, _MAX_RATE = 4096, 240 * 256

Row = dict[str, int]


class Trait(IntFlag):
    SOURCE = 1
    FUEL = 2
    DECAYS = 4
    FEEDS_FIRE = 8
    QUENCHES = 16
    FLAME = 32
    BURNS_WITHOUT_AIR = 64
    RESTLESS = 128


@dataclass(frozen=True)
class Rules:
    materials: NDArray[np.void]
    chances: NDArray[np.uint32]
    products: NDArray[np.uint8]
    textures: NDArray[np.uint8]
    blast_flame: int
    book: Book | None


def compile_rules(
    materials: Sequence[Material], reactions: Sequence[Reaction], pairs: Pairs
) -> Rules:
    materials = [as_applied(material) for material in materials]
    ids = {material.name: material.id for material in materials}
    flames = {material.flame for material in materials if material.ignites_at is not None}
    ranks = _ranks(materials)
    chances, products = reaction_tables(materials, reactions)
    book = compile_book(materials, reactions, pairs, chances, products) if pairs else None
    agents, partners = agent_groups(chances)
    agents[[agent for agent, _ in pairs]] |= RECIPE_GROUP
    rows = []
    for material in materials:
        row = (
            _motion(material, air=materials[0])
            | _heat(material, ids)
            | _fire(material, materials[ids[material.flame]], ids)
        )
        row["rank"] = ranks[material.id]
        row["traits"] = _traits(material, row, material.name in flames)
        row["agent_groups"], row["partner_groups"] = agents[material.id], partners[material.id]
        rows.append(row)
    return Rules(_table(rows), chances, products, texture_sheets(), ids[materials[0].flame], book)


def _table(rows: list[Row]) -> NDArray[np.void]:
    """Every row must have every column."""
    columns = list(rows[0])
    values = [tuple(row[column] for column in columns) for row in rows]
    return np.array(values, [(column, np.int32) for column in columns])


def _ranks(materials: Sequence[Material]) -> list[int]:
    """Gases come first, then the rest, each by density. Air shares its rank with nothing."""
    order = [(m.state != "gas", m.density, m.id != 0) for m in materials]
    levels = sorted(set(order))
    while len(levels) > HEAVIEST_RANK - LIGHTEST_RANK + 1:
        # Only a nearly full set gets here. Its closest densities then count as equal.
        pairs = [i for i in range(1, len(levels)) if levels[i - 1][::2] == levels[i][::2]]
        del levels[min(pairs, key=lambda i: levels[i][1] / levels[i - 1][1])]
    return [LIGHTEST_RANK + sum(level <= key for level in levels) - 1 for key in order]


def _motion(material: Material, air: Material) -> Row:
    fluid = material.state in FLUID_STATES
    return {
        "state": STATES.index(material.state),
        "density": max(1, round(material.density)),
        "texture": TEXTURES.index(material.texture),
        "hardness": round(material.hardness * 10),
        "anchor": material.anchor,
        "flow": max(1, round(255 * (1 - material.viscosity))) if fluid else 200,
        "slope": _slope(material, air),
    }


def _slope(material: Material, air: Material) -> int:
    if material.state not in FLUID_STATES:
        # Rounded, so that the last digit of a platform's tangent cannot change the table.
        rise = round(math.tan(math.radians(material.repose)), 6)
        return round(127 * (rise - 1 if rise >= 1 else 1 - 1 / rise))
    lasts = (material.lifetime or math.inf) >= _LASTING_SECONDS
    if material.state == "gas" and lasts and material is not air:
        return -1 if material.density < air.density else 1
    return 0


def _heat(material: Material, ids: dict[str, int]) -> Row:
    own = heat_of(material.temperature)
    bias = own if material.thermal == "stable" else 0
    row = {
        "start_heat": own - bias,
        "rest_heat": own if material.thermal == "source" else 0,
        "heat_bias": bias,
        "conductivity": round(material.conductivity * MAX_CONDUCTIVITY),
        "responsiveness": int(255 / material.heat_capacity),
        "cooling": round(material.cooling * 255),
    }
    row["charged_heat"] = MAX_HEAT + 1
    if material.charged_heat is not None:
        row["charged_heat"] = _stored(heat_of(material.charged_heat) - bias)
    for side, changes, never in (
        ("hot", WARMING, MAX_HEAT + 1),
        ("cold", COOLING, MIN_HEAT - 1),
    ):
        row[f"{side}_at"], row[f"{side}_into"] = never, 0
        for change in changes:
            if (point := getattr(material, f"{change}_at")) is not None:
                row[f"{side}_at"] = _stored(heat_of(point) - bias)
                row[f"{side}_into"] = ids[getattr(material, f"{change}_into")]
    row["ignites_at"] = row["burn_heat"] = 0
    if material.ignites_at is not None:
        # A smothered fuel is cooled to one unit below this, which must not pass the lowest heat.
        row["ignites_at"] = max(_stored(heat_of(material.ignites_at) - bias), MIN_HEAT + 1)
        row["burn_heat"] = max(
            _stored(heat_of(material.burn_temperature) - bias), row["ignites_at"]
        )
    return row


def _stored(heat: int) -> int:
    return min(max(heat, MIN_HEAT), MAX_HEAT)


def _fire(material: Material, flame: Material, ids: dict[str, int]) -> Row:
    def rate(seconds: float) -> int:
        return min(round(AGE_STEPS * _RATE_UNIT / (seconds * HEAT_PASSES_PER_SECOND)), _MAX_RATE)

    return {
        "flammability": round(material.flammability * 255),
        "burn_rate": rate(material.burn_time),
        "flame": flame.id,
        # Fuel that needs air leaves smoke. A flame would feed the next cell, and so let a fire
        # tunnel on where there is no air.
        "fumes": ids[flame.decays_into] if material.needs_air else flame.id,
        "burns_into": ids[material.burns_into],
        "burn_yield": round(material.burn_yield * 256),
        "blast": math.ceil(material.blast * 16),
        "critical_mass": material.critical_mass,
        "decay_rate": rate(material.lifetime) if material.lifetime else 0,
        "decays_into": ids[material.decays_into],
        "decay_yield": round(material.decay_yield * 256),
    }


def _traits(material: Material, row: Row, is_flame: bool) -> Trait:
    fuel = material.ignites_at is not None
    changes_at_rest = row["hot_at"] <= 0 or row["cold_at"] >= 0 or (fuel and row["ignites_at"] <= 0)
    changes_at_rest |= material.charged_heat is not None
    # Machines are looked for only in the tiles that a restless material marks.
    changes_at_rest |= material.battery or is_relay(material) or material.conveys != 0
    held = {
        Trait.SOURCE: row["rest_heat"] != 0,
        Trait.FUEL: fuel,
        Trait.DECAYS: row["decay_rate"] > 0,
        Trait.FEEDS_FIRE: material.feeds_fire,
        Trait.QUENCHES: material.quenches,
        Trait.FLAME: is_flame and row["decay_rate"] > 0,
        Trait.BURNS_WITHOUT_AIR: fuel and not material.needs_air,
        Trait.RESTLESS: changes_at_rest or row["rest_heat"] != 0 or row["decay_rate"] > 0,
    }
    return Trait(sum(trait for trait, holds in held.items() if holds))
