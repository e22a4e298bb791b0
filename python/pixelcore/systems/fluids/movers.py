"""Bodies as the field sees them, and the field as they feel it."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import MOVER, PACE, SPIN_UNITS, Records
from pixelcore.core.grid.grid import Grid
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.systems.bodies.bodies import Bodies

# The flow round a body, as a motion of its centre of mass, in cells and radians a second.
DRIFT = np.dtype([("id", np.int64), ("motion", np.float64, 3)])
NO_MOVERS: Records = np.zeros(0, MOVER)
NO_DRIFTS: Records = np.zeros(0, DRIFT)
_PER_SECOND = TICKS_PER_SECOND / PACE
# The share of the way that a drift goes in a tick. A body that followed the flow at once would also
# follow the sound of its own bobbing, and keep that up for ever.
_FOLLOWING = 1 / 8
_LARGEST = 2**30  # It keeps each field of a `MOVER` within 32 bits.


def movers_of(bodies: Bodies, grid: Grid) -> Records:
    """One for each loaded body, in id order."""
    if not bodies.loaded:
        return NO_MOVERS
    x, y, cos, sin, vx, vy, spin = bodies.gather("motion").T
    u, v = bodies.gather("center").T
    first = bodies.gather("offset")
    scale = (bodies.gather("awake") != 0) / _PER_SECOND
    columns = (
        *bodies.gather("box").clip(0, (grid.width, grid.height) * 2).T,
        first,
        first + bodies.gather("width") * bodies.gather("height"),
        np.floor(x + u * cos - v * sin),
        np.floor(y + u * sin + v * cos),
        vx * scale,
        vy * scale,
        spin * scale * SPIN_UNITS,
    )
    rows = np.column_stack(columns).clip(-_LARGEST, _LARGEST).astype(np.int32)
    return rows.reshape(-1).view(MOVER)


def drifts_of(ids: NDArray[np.int64], currents: Records, before: Records) -> Records:
    """Each nears the rigid motion that best fits the samples of the flow round its body."""
    felt = (currents["vx"] | currents["vy"] | currents["moment"]) != 0
    if not felt.any():
        return NO_DRIFTS
    sums = currents.view(np.int64).reshape(len(currents), -1)[felt].astype(np.float64)
    x, y, vx, vy, moment, spread = (sums[:, 1:] / sums[:, :1]).T
    spin = (moment - (x * vy - y * vx)) / np.maximum(spread - (x * x + y * y), 1)
    drifts = np.zeros(len(sums), DRIFT)
    drifts["id"] = ids[felt]
    drifts["motion"] = np.column_stack((vx + spin * y, vy - spin * x, spin)) * _PER_SECOND
    drifts["motion"] *= _FOLLOWING
    _, known, earlier = np.intersect1d(drifts["id"], before["id"], True, return_indices=True)
    drifts["motion"][known] += (1 - _FOLLOWING) * before["motion"][earlier]
    return drifts
