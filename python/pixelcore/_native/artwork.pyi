"""cpp/artwork/kernels.hpp says what each does."""

import numpy as np
from numpy.typing import NDArray

from .grid import Cells

def prune(
    cells: Cells, plane: NDArray[np.uint32], tiles: NDArray[np.bool_], adopt: bool
) -> None: ...
def show(
    cells: Cells,
    plane: NDArray[np.uint32],
    tiles: NDArray[np.bool_],
    x: int,
    y: int,
    image: NDArray[np.uint8],
) -> None: ...
