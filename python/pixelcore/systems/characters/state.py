"""Characters in files, and their limits."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import (
    FARTHEST,
    NEXT_ID,
    Array,
    Columns,
    Maybe,
    Record,
    require,
    require_rising,
    require_within,
)
from pixelcore.core.grid.characters import ACCELERATION_UNIT, CELL, CHARACTER, FASTEST, LARGEST
from pixelcore.core.state import State

Records = NDArray[np.void]

MAX_CHARACTERS = 10_000
MAX_ACCELERATION = 1e8
LEAST_MASS, MOST_MASS = 1e-3, 1e9
_STRONGEST_FORCE = 1e30

# On a body, in the next tick: the force in x and y, and the torque.
PRESS = np.dtype([("id", np.int64), ("force", np.float64, 3)])
FORM = Record(next_id=NEXT_ID, rows=Maybe(Columns(CHARACTER)), presses=Array(PRESS))


def rows_of(state: State) -> Records:
    """A state with no characters has no table, so that it costs nothing to take or restore."""
    rows: Records | None = state["rows"]
    return np.zeros(0, CHARACTER) if rows is None else rows


def check(where: str, state: State) -> None:
    rows, presses = rows_of(state), state["presses"]
    require(where, len(rows) <= MAX_CHARACTERS)
    require_rising(where, rows["id"].tolist(), state["next_id"])
    require(where, (np.diff(presses["id"]) > 0).all())
    for values, low, high in (
        (rows["corner"], -FARTHEST * CELL, FARTHEST * CELL),
        (rows["size"], 1, LARGEST),
        (rows["velocity"], -FASTEST, FASTEST),
        (rows["drift"], -2 * FASTEST, 2 * FASTEST),
        (rows["perch"], -FARTHEST, FARTHEST),
        (rows["step_height"], 0, LARGEST),
        (rows["acceleration"], 0, MAX_ACCELERATION * ACCELERATION_UNIT),
        (rows["pace"], -FASTEST, FASTEST),
        (rows["on_ground"], 0, 1),
        (rows["stranded"], 0, 1),
        (rows["press"], 0, FASTEST),
        (rows["effort"], 0, FASTEST),
        (rows["struck_ticks"], 0, FARTHEST),
        (rows["way_out"], 0, 4),
        (rows["mass"], LEAST_MASS, MOST_MASS),
        (rows["submerged"], 0, 1),
        (presses["force"], -_STRONGEST_FORCE, _STRONGEST_FORCE),
    ):
        require_within(where, values, low, high)
