"""What the rules of chemistry know of bodies, which are in a layer above them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(slots=True)
class BodyCells:
    """It holds only until a body next comes, goes or moves. As made, it stands for no bodies."""

    # For each cell, the pixel that it shows, or 0. A turned body shows some pixels in two cells.
    owner: NDArray[np.uint32] | None = None
    # A row for each body that takes no part in reactions, heat or fire: its first pixel and the
    # end of them, the left, top, right and bottom of its cells, and whether it is only sheltered.
    inert: NDArray[np.int32] | None = None
