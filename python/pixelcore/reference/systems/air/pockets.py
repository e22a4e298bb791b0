"""Finds the gas that is sealed in: the twin of cpp/air/pockets.cpp. It looks everywhere."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.air import LARGEST_POCKET, LEAST_POCKET, MOST_GAS, POCKET, RUN
from pixelcore.core.grid.field import Records
from pixelcore.core.grid.planes import BODY
from pixelcore.core.materials.airborne import CELL_OF_GAS
from pixelcore.reference.core.cells import Cells, spots
from pixelcore.reference.systems.geometry import components

OUTSIDE = -1
_FASTEST_GROWTH = 4  # A pocket that grows more in one tick has taken in room from outside.


def pocket_map(cells: Cells, runs: Records) -> NDArray[np.int64]:
    """The pocket of each cell."""
    pockets = np.full((cells.height, cells.width), OUTSIDE)
    for y, left, right, pocket in runs.tolist():
        pockets[y, left:right] = pocket
    return pockets


def find_pockets(
    cells: Cells,
    traits: Records,
    pockets: Records,
    runs: Records,
    edited: bool,
    endless: bool,
) -> tuple[Records, Records]:
    gas, old = cells.rank <= cells.top_gas_rank, pocket_map(cells, runs)
    labels = components(gas.view(np.uint8))[0]
    edges = [labels[0], *((labels[-1], labels[:, 0], labels[:, -1]) if endless else ())]
    volumes = np.bincount(labels.ravel())
    sealed = (volumes >= LEAST_POCKET) & (volumes <= LARGEST_POCKET)
    sealed[np.concatenate([[0], *edges])] = False
    order = list(dict.fromkeys(labels[sealed[labels]].tolist()))

    # A wall that moves fast leaves some of a pocket's old cells outside, but none of its gas.
    beside_body = (cells.shifted("rank", 0, -1) == BODY) | (cells.shifted("rank", 0, 1) == BODY)
    shared = {n: _overlaps(old[labels == n], pockets, n in labels[beside_body]) for n in order}
    left, kept = Counter(old[gas].tolist()), sum(shared.values(), Counter[int]())
    survivors = {n: kept[n] if 2 * kept[n] > left[n] else left[n] for n in left}
    found = []
    for label, overlaps in shared.items():
        shares = {
            name: sum(
                int(pockets[name][n]) * count // survivors[n] for n, count in overlaps.items()
            )
            for name in ("air", "vapour", "demand", "lasting")
        }
        contents = traits[cells.material[labels == label]]
        found.append(_filled(contents, shares, overlaps.total(), edited))

    inside = np.pad(sealed[labels], ((0, 0), (1, 1)))
    ends = spots(inside[:, 1:] != inside[:, :-1])
    new_runs = [
        (y, start, end, order.index(labels[y, start]))
        for (start, y), (end, _) in zip(ends[::2], ends[1::2], strict=True)
    ]
    return np.array(found, POCKET), np.array(new_runs, RUN)


def _overlaps(old: NDArray[np.int64], pockets: Records, meets_body: bool) -> Counter[int]:
    """How many of a region's cells were in each old pocket.

    A small part of both is only where a thin body has moved from one into the other.
    """
    counts = Counter(old[old != OUTSIDE].tolist())
    if not meets_body:
        return counts
    return Counter(
        {n: c for n, c in counts.items() if 2 * c >= min(len(old), pockets["volume"][n])}
    )


def _filled(contents: Records, shares: dict[str, int], known: int, edited: bool) -> Any:
    """A pocket, from the traits of its cells and its shares of the old pockets that it overlaps."""
    volume, demand = len(contents), int(contents["demand"].sum())
    lasting = volume - int(contents["condenses"].sum())
    if not known:
        vapour = demand if edited else (volume - lasting) * CELL_OF_GAS
        return lasting * CELL_OF_GAS, vapour, demand, volume, lasting
    air, vapour, before = shares["air"], shares["vapour"], shares["demand"]
    vapour = vapour + demand - before if demand >= before else vapour * demand // before
    if edited and shares["lasting"]:
        air = air * lasting // shares["lasting"]
    elif edited or volume > _FASTEST_GROWTH * known:
        air += max(lasting - shares["lasting"], 0) * CELL_OF_GAS
    return min(air, volume * MOST_GAS), min(vapour, volume * MOST_GAS), demand, volume, lasting
