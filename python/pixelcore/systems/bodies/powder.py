"""Turns the powder that gives way to bodies into drag."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.units import GRAVITY, TIME_STEP

# Shares of the weight of the powder that a body pushes, and of its own weight while it rolls.
_PUSHING_FRICTION, _ROLLING_RESISTANCE = 0.6, 0.25
_CHURNING_FRICTION = 0.5  # The share of its weight that holds back its rim.
# In cells a second. Even a slow rim must tear a grain out and throw it, which costs this much.
_TEARING_SPEED = 60.0
# Drag takes at most this share of a body's speed or spin in a tick, so that it never reverses one.
_GREATEST_LOSS = 0.5

Floats = NDArray[np.float64]


def powder_forces(rows: NDArray[np.void], sums: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Forces on the centres of mass, and torques. `sums` is from the `tread_powder` kernel."""
    (pushed, flung), rolling = sums.T[:2] / 1000, sums[:, 2]
    velocity, spin, mass = rows["motion"][:, 4:6], rows["motion"][:, 6], rows["mass"]
    speed = np.maximum(np.sqrt((velocity * velocity).sum(axis=1)), 1e-9)
    friction = GRAVITY * (_PUSHING_FRICTION * pushed + _ROLLING_RESISTANCE * mass * rolling)
    # A grain that is dug out takes its share of the body's momentum with it.
    drag = np.minimum(friction / speed + flung / TIME_STEP, _GREATEST_LOSS * mass / TIME_STEP)
    radius = (rows["width"] + rows["height"]) / 4
    churning = _CHURNING_FRICTION * GRAVITY * mass * rolling * TIME_STEP
    digging = (flung * (_TEARING_SPEED + abs(spin) * radius) + churning) * radius
    braking = np.minimum(digging, _GREATEST_LOSS * rows["inertia"] * abs(spin)) / TIME_STEP
    return -drag[:, None] * velocity, -np.sign(spin) * braking
