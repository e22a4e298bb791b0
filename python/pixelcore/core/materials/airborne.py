"""What the air of a world with dynamic fluids needs to know of each material."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials.material import (
    MAX_MATERIALS,
    MIN_TEMPERATURE,
    ROOM_TEMPERATURE,
    Material,
)
from pixelcore.core.materials.rules import GAS, Rules
from pixelcore.core.units import TICKS_PER_SECOND

WIND_PACE = 1024  # The wind's velocity of one cell a tick.
FULL_DRAG = 256
CELL_OF_GAS = 1024  # The amount in a cell of the open air.
AIRBORNE = np.dtype(
    [
        ("drag", np.int32),  # Out of FULL_DRAG.
        ("lift", np.int32),  # Of a cell of gas, upward.
        ("blows_x", np.int32),
        ("blows_y", np.int32),
        # The amount of gas that comes and goes with a cell. One that cannot condense takes the
        # place of air, and so brings only what it wants beyond that.
        ("demand", np.int32),
        ("condenses", np.int32),
    ]
)
_FULL_LIFT = 127  # Of a gas that weighs nothing.
_LIGHT_DENSITY = 500  # Nothing lighter than this lags behind the wind.
_VAPOUR_EXPANDS = 8.0
# The share of its own rising and wandering that a gas with full drag leaves to the wind.
_YIELDED_MOTION = 0.75


def drag_of(material: Material) -> float:
    if material.drag is not None:
        return material.drag
    lightness = min(_LIGHT_DENSITY / material.density, 1.0)
    return 1.0 if material.state == "gas" else lightness * lightness


def expansion_of(material: Material) -> float:
    """By default a vapour wants much more room than its liquid, and a hot gas more than air."""
    if material.expands is not None:
        return material.expands
    if material.condenses_at is not None:
        return _VAPOUR_EXPANDS
    return max((material.temperature - MIN_TEMPERATURE) / (ROOM_TEMPERATURE - MIN_TEMPERATURE), 1)


def airborne_table(materials: Sequence[Material]) -> NDArray[np.void]:
    """A row for each value of a byte. That of air is zero."""
    table, air = np.zeros(MAX_MATERIALS, AIRBORNE), materials[0]
    for material in materials[1:]:
        row = table[material.id]
        row["drag"] = round(drag_of(material) * FULL_DRAG)
        if material.state == "solid":
            row["blows_x"], row["blows_y"] = (
                round(speed * WIND_PACE / TICKS_PER_SECOND) for speed in material.blows
            )
        if material.state == "gas":
            row["lift"] = round(max(1 - material.density / air.density, -1) * _FULL_LIFT)
            row["condenses"] = condenses = material.condenses_at is not None
            row["demand"] = round((expansion_of(material) - (not condenses)) * CELL_OF_GAS)
    return table


def in_wind(rules: Rules, table: NDArray[np.void]) -> Rules:
    """The rules, with each gas leaving most of its motion to the wind, or no eddy would show."""
    materials = rules.materials.copy()
    own = 1 - _YIELDED_MOTION * table["drag"][: len(materials)] / FULL_DRAG
    np.copyto(
        materials["flow"],
        np.ceil(materials["flow"] * own).astype(np.int32),
        where=materials["state"] == GAS,
    )
    return replace(rules, materials=materials)
