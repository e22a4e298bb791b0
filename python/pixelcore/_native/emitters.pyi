import numpy as np
from numpy.typing import NDArray

from .grid import Cells

def sprinkle(
    cells: Cells,
    tick: int,
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    room: NDArray[np.int16],
    material: int,
    count: int,
) -> int: ...
