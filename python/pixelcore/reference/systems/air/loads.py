"""What wind and sealed gas do to bodies: the twin of cpp/air/loads.cpp."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.air import ATMOSPHERE, LOAD, pressure_of
from pixelcore.core.grid.field import Records
from pixelcore.reference.core.cells import Cells, Spot
from pixelcore.reference.systems.air.field import Wind, shortfall, velocity_of
from pixelcore.reference.systems.air.pockets import OUTSIDE, pocket_map
from pixelcore.reference.systems.air.sealed import Sealed
from pixelcore.reference.systems.fluids.movers import Mover

_REACH = 6  # Wind is read this far from a body, where it is not yet slowed.
_CHINKS = 4  # With this many times fewer edges in no pocket than in one, those are only chinks.

Sums = NDArray[np.int64]


def measure_loads(
    cells: Cells,
    traits: Records,
    layers: NDArray[np.float32],
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    sealed: Sealed,
    movers: Records,
    owners: NDArray[np.uint32],
) -> Records:
    """For each body. Moments are about its centre of mass, in half cells."""
    wind, in_pocket, loads = Wind(layers, pieces, timers), pocket_map(cells, sealed.runs), []
    for mover in map(Mover._make, movers.tolist()):
        blown = np.zeros(3, np.int64)
        # For each pocket: its edges, and the push and moment that a pressure of 1 would give.
        faces: dict[int, Sums] = defaultdict(lambda: np.zeros(4, np.int64))
        for (x, y), (dx, dy) in mover.edges(cells, owners):
            if cells.rank_at(x, y) <= cells.top_gas_rank:
                drag = int(traits["drag"][cells.material[y - dy, x - dx]])
                blown += drag * _blown(cells, wind, mover, (x, y), (dx, dy))
                moment = (2 * (y - mover.y) + 1) * dx - (2 * (x - mover.x) + 1) * dy
                faces[int(in_pocket[y, x])] += (1, -dx, -dy, moment)
        loads.append((*blown, *_pressed(sealed.pockets, faces)))
    return np.array(loads, LOAD)


def _blown(cells: Cells, wind: Wind, mover: Mover, at: Spot, side: Spot) -> Sums:
    x, y = at
    for _ in range(_REACH - 1):
        if cells.rank_at(x + side[0], y + side[1]) <= cells.top_gas_rank:
            x, y = x + side[0], y + side[1]
    vx, vy = map(shortfall, wind.at(x, y), velocity_of(mover, at))
    moment = 2 * ((at[0] - mover.x) * vy - (at[1] - mover.y) * vx)
    return np.array((vx, vy, moment), np.int64) * (abs(vx) + abs(vy))


def _pressed(pockets: Records, faces: dict[int, Sums]) -> Sums:
    """The push, its moment, and how much it falls for a cell of travel in x and in y.

    Gas also gets under a body where no cell shows it. So only differences of pressure push, and
    they count from the gas round the body that is nearest to the open air's.
    """
    outside, sums = faces.pop(OUTSIDE, np.zeros(1, np.int64))[0], np.zeros(5, np.int64)
    outdoors = _CHINKS * outside >= sum(face[0] for face in faces.values())
    if not outdoors and len(faces) <= 1:
        return sums
    pressures = {n: pressure_of(pockets[n], pockets["volume"][n]) for n in sorted(faces)}
    base = 0 if outdoors else min(pressures.values(), key=abs)
    for n, pressure in pressures.items():
        sums[:3] += (pressure - base) * faces[n][1:]
        sums[3:] += (pressure + ATMOSPHERE) * faces[n][1:3] ** 2 // pockets["volume"][n]
    return sums
