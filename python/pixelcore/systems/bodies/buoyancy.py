"""Turns the liquid that bodies displace into lift and drag."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.units import GRAVITY, TIME_STEP

# Drag is the displaced mass times the velocity times a rate for each second, which has three parts.
_STILL_RATE = 3.0
_VISCOUS_RATE = 40.0
_FORM_DRAG = 0.5  # times the speed over the body's size
# A body at the surface also loses energy to waves. At 1 it would settle without bobbing.
_BOBBING_DAMPING = 0.4

Floats = NDArray[np.float64]


def liquid_forces(rows: NDArray[np.void], sums: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Forces on the centres of mass, and torques. `sums` is from the `measure_lift` kernel."""
    weight, along_x, along_y, spread, viscosity, waterline, rise = sums.T.astype(np.float64)
    density = np.maximum(weight / 256, 1)
    displaced = np.maximum(weight + np.maximum(waterline, 0) * rise, 0) / 256_000
    _, _, cos, sin, vx, vy, spin = rows["motion"].T
    (u, v), mass, inertia = rows["center"].T, rows["mass"], rows["inertia"]
    x, y = along_x / density / 256, along_y / density / 256
    gyration = np.maximum(spread / density - x * x - y * y, 0)
    arm_x, arm_y = x - (u * cos - v * sin), y - (u * sin + v * cos)
    vx, vy = vx - spin * arm_y, vy + spin * arm_x

    thickness = viscosity / density / 255
    size = (rows["width"] + rows["height"]) / 2
    form = _FORM_DRAG * np.sqrt(vx * vx + vy * vy) / size
    drag = displaced * (_STILL_RATE + _VISCOUS_RATE * thickness * thickness + form)
    drag += 2 * _BOBBING_DAMPING * np.sqrt(GRAVITY * np.maximum(waterline, 0) / 1000 * mass)
    # Solved for the end of the step, so that drag never reverses a light body.
    mobility = 1 / mass + (arm_x * arm_x + arm_y * arm_y) / inertia
    linear = drag / (1 + drag * TIME_STEP * mobility)
    angular = drag * gyration / (1 + drag * gyration * TIME_STEP / inertia)
    force_x, force_y = -linear * vx, -linear * vy - displaced * GRAVITY
    return np.column_stack((force_x, force_y)), arm_x * force_y - arm_y * force_x - angular * spin
