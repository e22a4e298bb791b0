"""Which cells show one pixel, and which are inert: the twin of cpp/grid/body_cells.hpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.reference.core.cells import Cells, Spot


def pixel_at(bodies: BodyCells, spot: Spot) -> int:
    """The pixel that a cell of the window shows, or 0."""
    return 0 if bodies.owner is None else int(bodies.owner[spot[1], spot[0]])


def inert_cells(cells: Cells, bodies: BodyCells) -> NDArray[np.bool_]:
    """The cells that take no part in reactions, heat or fire."""
    inert = np.zeros(cells.rank.shape, bool)
    if bodies.owner is not None and bodies.inert is not None:
        for first, end in bodies.inert[:, :2].tolist():
            inert |= (bodies.owner >= first) & (bodies.owner < end)
    return inert
