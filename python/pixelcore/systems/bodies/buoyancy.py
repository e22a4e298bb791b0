"""Turns the liquid that bodies displace into lift and drag."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.units import GRAVITY, TIME_STEP
from pixelcore.systems.bodies.columns import LIFT_PER_KG
from pixelcore.systems.bodies.drifts import Drifts
from pixelcore.systems.bodies.seats import ballasted

# Drag is the displaced mass times the velocity times a rate for each second, which has three parts.
_STILL_RATE = 3.0
_VISCOUS_RATE = 40.0
_FORM_DRAG = 0.5  # times the speed over the body's size
# A body at the surface also loses energy to waves. At 1 it would settle without bobbing.
_BOBBING_DAMPING = 0.4
# In cells. A body that rode higher would bob faster than ticks can follow, and never come to rest.
_LEAST_DRAUGHT = 0.25
_SURPLUS_LIFT = 3.0  # In weights of the body and its load.
_BORNE_RATE = 0.05  # The share of the way that `borne` goes to the present load in a tick.

# Liquid moves in whole cells, so each step of a floater jolts it and its neighbours, and a heap of
# them would jostle for ever. One that gets nowhere is therefore damped more and more.
_MOORING_REACH = 1.5  # Cells that any point of it may stray.
_STRAYING_COST = 30  # The ticks of calm that it loses if it does, and is moored anew.
_CALM_SPEED = 20.0  # Cells a second. Anything faster is no jolt, but a push.
_CALM_START, _CALM_FULL = 60, 240  # Ticks.
_CALM_RATE = 120.0  # For each second, at full calm.
_SLOWEST_RISE = 1.5  # Cells a second, which is about twice the speed at which bodies sleep.

Floats = NDArray[np.float64]


def float_bodies(
    table: NDArray[np.void], lifted: NDArray[np.int64], drifts: Drifts | None
) -> tuple[NDArray[np.int64], Floats, Floats]:
    """Ids, forces on the centres of mass, and torques. `lifted` is from `measure_lift`."""
    places = lifted[:, 0]
    rows = table[places]
    _moor(rows)
    if drifts:
        drifts.subtract_from(rows)
    lids = np.flatnonzero(rows["lid"])
    if len(lids):
        rows["mass"][lids] = ballasted(rows[lids])
    forces, torques = _liquid_forces(rows, lifted[:, 1:])
    rows["borne"] += _BORNE_RATE * (-forces[:, 1] / GRAVITY - rows["borne"])
    rows["borne"] = np.maximum(rows["borne"], 0)
    if len(lids):  # Ballast must not weigh on the liquid.
        forces[:, 1] -= (rows["mass"] - table["mass"][places]) * GRAVITY
    for column in ("mooring", "calm", "borne"):
        table[column][places] = rows[column]
    return rows["id"], forces, torques


def _moor(rows: NDArray[np.void]) -> None:
    """Counts the ticks for which each body has stayed near one pose."""
    pose, (vx, vy, spin) = rows["motion"][:, :4], rows["motion"][:, 4:].T
    radius = np.maximum(rows["width"], rows["height"]) / 2
    dx, dy, cos, sin = (pose - rows["mooring"]).T
    strayed = np.sqrt(dx * dx + dy * dy) + np.sqrt(cos * cos + sin * sin) * radius > _MOORING_REACH
    pushed = np.sqrt(vx * vx + vy * vy) + abs(spin) * radius > _CALM_SPEED
    calm = rows["calm"] + np.where(strayed, -_STRAYING_COST, 1)
    rows["calm"] = np.where(pushed, 0, calm.clip(0, _CALM_FULL))
    rows["mooring"][strayed] = pose[strayed]


def _liquid_forces(rows: NDArray[np.void], sums: NDArray[np.int64]) -> tuple[Floats, Floats]:
    weight, along_x, along_y, spread, viscosity, waterline, rise = sums.T.astype(np.float64)
    density = np.maximum(weight / 256, 1)
    waterline = np.maximum(waterline, 0)
    displaced = (weight + np.clip(waterline * rise, -weight, weight)) / LIFT_PER_KG
    _, _, cos, sin, vx, vy, spin = rows["motion"].T
    (u, v), mass, inertia = rows["center"].T, rows["mass"], rows["inertia"]
    x, y = along_x / density / 256, along_y / density / 256
    gyration = np.maximum(spread / density - x * x - y * y, 0)
    arm_x, arm_y = x - (u * cos - v * sin), y - (u * sin + v * cos)
    vx, vy = vx - spin * arm_y, vy + spin * arm_x

    mobility = 1 / mass + (arm_x * arm_x + arm_y * arm_y) / inertia
    borne = np.maximum(mass, rows["borne"])

    # Each is a mass displaced for each cell of draught.
    stiffness = np.maximum(waterline / 1000, displaced / np.minimum(rows["width"], rows["height"]))
    stiffest = borne / (mass * mobility) / _LEAST_DRAUGHT
    softening = stiffest / np.maximum(stiffness, stiffest)
    lift, spring = softening * displaced * GRAVITY, softening * waterline / 1000 * GRAVITY

    thickness = viscosity / density / 255
    size = (rows["width"] + rows["height"]) / 2
    form = _FORM_DRAG * np.sqrt(vx * vx + vy * vy) / size
    drag = displaced * (_STILL_RATE + _VISCOUS_RATE * thickness * thickness + form)
    # Lift is as at the start of the step. The last term makes up for that lag, which feeds bobbing.
    drag += 2 * _BOBBING_DAMPING * np.sqrt(spring * mass) + spring * TIME_STEP / 2
    calm = np.maximum(rows["calm"] - _CALM_START, 0) / (_CALM_FULL - _CALM_START)
    calming = _CALM_RATE * calm * calm
    # Under the surface it must never be slowed so far that it falls asleep on its way.
    under = 2 * size * waterline / 1000 < displaced
    slowest = abs(displaced / mass - 1) * GRAVITY / _SLOWEST_RISE
    calming = np.where(under, np.minimum(calming, slowest), calming)
    drag, turning = drag + calming * mass, drag * gyration + calming * inertia
    # Solved for the end of the step, so that drag never reverses a light body.
    linear = drag / (1 + drag * TIME_STEP * mobility)
    angular = turning / (1 + turning * TIME_STEP / inertia)
    # So is lift far beyond the load, or a light body would shoot out of a heavy liquid.
    surplus = np.maximum(lift - _SURPLUS_LIFT * borne * GRAVITY, 0)
    lift -= surplus * linear * TIME_STEP * mobility
    force_x, force_y = -linear * vx, -linear * vy - lift
    return np.column_stack((force_x, force_y)), arm_x * force_y - arm_y * force_x - angular * spin
