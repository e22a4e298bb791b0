"""Shows the rules a wall in place of some cells, for a while: the twin of cpp/grid/walls.hpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AIR, SPEED, TERRAIN
from pixelcore.reference.core.cells import Cells


class Walls:
    """The wall has a speed, since powder would otherwise take it for ground and come to rest."""

    def __init__(self, cells: Cells, spots: NDArray[np.int32]) -> None:
        self._cells, self._at = cells, (spots[:, 1], spots[:, 0])
        at = self._at
        self._hidden = cells.material[at], cells.rank[at], cells.motion[at]
        cells.material[at], cells.rank[at], cells.motion[at] = AIR, TERRAIN, SPEED

    def remove(self) -> None:
        cells, at = self._cells, self._at
        cells.material[at], cells.rank[at], cells.motion[at] = self._hidden
