"""Turns the wind and pressure round bodies into forces."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import Records
from pixelcore.core.materials.airborne import FULL_DRAG, WIND_PACE
from pixelcore.core.units import GRAVITY, TICKS_PER_SECOND
from pixelcore.systems.air.state import NO_PUSHES, PUSH
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.physics.port import BodyKind

# The force of wind on a cell of an edge, for a speed of one cell a second. Real air would move
# nothing that is made of cells.
_WIND_FORCE = 0.25 * (TICKS_PER_SECOND / WIND_PACE) ** 2 / FULL_DRAG
_MOST_WIND = 3 * GRAVITY  # As an acceleration. More would throw a light body past the wind's speed.
_PRESSURE_FORCE = GRAVITY / 1000
# In radians a second. A stiffer cushion of gas would bounce a body faster than ticks can follow.
_FASTEST_BOUNCE = 30.0
_BOUNCE_DAMPING = 0.15  # At 1, a body would settle on its cushion without bouncing.
_SQUARE = 0.02  # A body that is turned by less than this from an axis shows straight edges.
# In weights of the body.
_LEAST_PUSH, _WAKING_PUSH = 0.01, 0.05

# The columns of a `LOAD`. Each of the first two is a force in x and y, and its moment.
_WIND, _PRESSURE, _STIFFNESS = np.s_[:, 0:3], np.s_[:, 3:6], np.s_[:, 6:8]

Floats = NDArray[np.float64]


def pushes_of(bodies: Bodies, loads: Records, before: Records) -> tuple[Records, list[int]]:
    """The pushes for the next tick, and the sleepers to wake for them.

    A sleeper keeps the push under which it fell asleep, until the true one is far enough from it.
    """
    sums = loads.view(np.int64).reshape(len(loads), -1)
    all_ids = bodies.gather("id")
    chosen = np.count_nonzero(sums, axis=1) > 0
    old = np.zeros((len(all_ids), 3))
    if len(before):
        places = all_ids.searchsorted(before["id"]).clip(max=len(all_ids) - 1)
        here = all_ids[places] == before["id"]
        old[places[here]], chosen[places[here]] = before["force"][here], True
    chosen &= (bodies.gather("kind") == BodyKind.DYNAMIC) & (bodies.gather("buried") == 0)
    if not chosen.any():
        return NO_PUSHES, []
    ids, sums, old = all_ids[chosen], sums[chosen].astype(np.float64), old[chosen]
    mass = bodies.gather("mass")[chosen]
    wind = sums[_WIND] * _WIND_FORCE
    most = mass * _MOST_WIND
    forces = wind * (most / np.maximum(abs(wind[:, 0]) + abs(wind[:, 1]), most))[:, None]
    if sums[_PRESSURE].any() or sums[_STIFFNESS].any():
        forces += _pressure_forces(bodies, chosen, sums * _PRESSURE_FORCE)
    forces[:, 2] /= 2  # Moments count half cells.
    forces[abs(forces[:, :2]).max(axis=1) < _LEAST_PUSH * GRAVITY * mass] = 0
    asleep = bodies.gather("awake")[chosen] == 0
    startled = abs(forces - old)[:, :2].max(axis=1) > _WAKING_PUSH * GRAVITY * mass
    pushes = np.zeros(len(ids), PUSH)
    pushes["id"], pushes["force"] = ids, np.where((asleep & ~startled)[:, None], old, forces)
    return pushes[pushes["force"].any(axis=1)], ids[asleep & startled].tolist()


def _pressure_forces(bodies: Bodies, chosen: NDArray[np.bool_], sums: Floats) -> Floats:
    """Sealed gas acts on a body as a damped spring."""
    mass, motion, lift, lid, width, height = (
        bodies.gather(name)[chosen] for name in ("mass", "motion", "lift", "lid", "width", "height")
    )
    cos, sin, springs = abs(motion[:, 2]), abs(motion[:, 3]), sums[_STIFFNESS]
    # A pocket's volume follows the body only in whole cells. The spring also acts on the fraction
    # of a cell that the body has gone beyond those, or the body would never come to rest.
    halves = np.where(cos > sin, (width, height), (height, width)).T / 2
    shown_corners = np.ceil(bodies.gather("shown")[chosen, :2] - halves - 0.5)
    lags = (motion[:, :2] - halves - shown_corners) * (cos * sin < _SQUARE)[:, None]
    stiffest = mass * _FASTEST_BOUNCE**2
    softening = (stiffest / np.maximum(springs.sum(axis=1), stiffest))[:, None]
    forces: Floats = sums[_PRESSURE] * softening
    springs = springs * softening
    damping = 2 * _BOUNCE_DAMPING * np.sqrt(springs * mass[:, None])
    forces[:, :2] -= springs * lags + damping * motion[:, 4:6]
    # Buoyancy already counts the gas in the hollows of a body in liquid.
    forces[(lift > 0) & (lid == 0)] = 0
    return forces
