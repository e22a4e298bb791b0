"""Changes that come from outside the rules: the twins of cpp/grid/edits.hpp.

Each mask lies inside the window, with its corner at (x, y).
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TERRAIN, Mark
from pixelcore.core.materials.rules import MAX_HEAT, MIN_HEAT
from pixelcore.reference.core.cells import Cells, Spot, spot_array, spots
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.core.ignition import ignite

__all__ = ["Cells", "ignite", "paint", "set_heat"]

Mask = NDArray[np.bool_]


def paint(
    cells: Cells, tick: int, x: int, y: int, mask: Mask, ids: NDArray[np.uint8]
) -> NDArray[np.int32]:
    """Places fresh cells, of one material or of one each. Gives the cuts: where terrain went."""
    shades = cells.dice(tick, Purpose.SHADE)
    cuts = []
    materials = np.broadcast_to(ids, mask.shape)[mask].tolist()
    for spot, material in zip(spots(mask, x, y), materials, strict=True):
        cell = cells.fresh(material, *spot, shades)
        if cells.rank_at(*spot) == TERRAIN and cell.rank != TERRAIN:
            cuts.append(spot)
        cells.put(*spot, cell)
    return cuts_beside_terrain(cells, cuts)


def cuts_beside_terrain(cells: Cells, cuts: list[Spot]) -> NDArray[np.int32]:
    """Drops the cuts with no terrain beside them, since nothing can have hung on those."""

    def beside_terrain(x: int, y: int) -> bool:
        return TERRAIN in cells.rank[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]

    return spot_array([cut for cut in cuts if beside_terrain(*cut)])


def set_heat(cells: Cells, x: int, y: int, mask: Mask, heat: int) -> None:
    """Brings cells to one temperature. Each stores it less its material's bias."""
    box = np.s_[y : y + mask.shape[0], x : x + mask.shape[1]]
    stored = heat - cells.column("heat_bias")[box][mask]
    cells.heat[box][mask] = stored.clip(MIN_HEAT, MAX_HEAT)
    cells.planes.mark(x, y, mask.shape[1], mask.shape[0], Mark.ALL)
