"""cpp/hand/kernels.hpp says what each does."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .grid import Cells

def suck(
    cells: Cells, x: int, y: int, radius: int, wanted: NDArray[np.bool_], count: int
) -> NDArray[np.void]: ...
def pour(
    cells: Cells, tick: int, x: int, y: int, radius: int, material: int, count: int
) -> int: ...
def slide(
    cells: Cells,
    mask: NDArray[np.bool_],
    rotation: tuple[int, int],
    start: tuple[int, int],
    goal: tuple[int, int],
    obstacles: Sequence[tuple[NDArray[np.bool_], tuple[int, int], tuple[int, int]]],
) -> tuple[tuple[int, int] | None, list[int]]: ...
