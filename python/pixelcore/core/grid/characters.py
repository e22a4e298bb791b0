"""The records that the kernels of characters share, in the order of cpp/characters/state.hpp."""

import numpy as np

from pixelcore.core.units import TICKS_PER_SECOND

# Lengths count these parts of a cell, and speeds the same for each tick. Whole speeds and
# accelerations in cells and seconds are then whole numbers too.
CELL = 57_600
SPEED_UNIT = CELL // TICKS_PER_SECOND  # One cell a second.
ACCELERATION_UNIT = SPEED_UNIT // TICKS_PER_SECOND  # One cell a second, gained each second.
TOP_SPEED = 1_000_000  # In cells a second, along each axis.
FASTEST = TOP_SPEED * SPEED_UNIT
LARGEST = 256

CHARACTER = np.dtype(
    [
        ("id", np.int64),
        ("corner", np.int64, 2),  # The top left one, from the world's origin.
        ("size", np.int64, 2),  # In cells.
        ("velocity", np.int64, 2),
        ("drift", np.int64, 2),  # The part of its velocity that the ground or a fluid gives it.
        ("perch", np.int64, 2),  # The cell of the world at which its carrier last showed.
        ("step_height", np.int64),  # In cells.
        ("acceleration", np.int64),
        ("pace", np.int64),  # The speed that `walk` asked for.
        ("on_ground", np.int64),
        ("carrier", np.int64),  # The body that it stands on, or 0.
        ("stranded", np.int64),  # Whether that body is outside the window, so that it must wait.
        ("press", np.int64),  # The impulse that it gave that body in the last tick, over its mass.
        ("effort", np.int64),  # What it adds to its push while a body lags, in the same unit.
        ("struck_by", np.int64),  # The body whose blow was last reported, or 0,
        ("struck_ticks", np.int64),  # and the ticks until another from it would be.
        # The way that it is leaving a solid: 1 to 4 for up, left, right and down, or else 0.
        ("way_out", np.int64),
        ("mass", np.float64),
        ("submerged", np.float64),
    ]
)
# On a body: a force and a torque for the next tick, and a change of velocity and spin for now.
LOAD = np.dtype([("id", np.int64), ("force", np.float64, 3), ("kick", np.float64, 3)])
# A body has hit a character. The point counts from the window's corner.
STRIKE = np.dtype(
    [("character", np.int64), ("body", np.int64)] + [(n, np.float64) for n in ("x", "y", "speed")]
)
