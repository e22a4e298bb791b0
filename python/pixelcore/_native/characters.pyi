import numpy as np
from numpy.typing import NDArray

from .bodies import BodyArrays
from .grid import Cells

def step(
    cells: Cells,
    bodies: BodyArrays,
    belts: NDArray[np.int64],
    field: NDArray[np.void],
    wind: NDArray[np.float32] | None,
    rows: NDArray[np.void],
    changes: NDArray[np.uint32],
    stamps: NDArray[np.int64],
) -> tuple[NDArray[np.void], NDArray[np.void]] | None: ...
def place(
    cells: Cells, bodies: BodyArrays, belts: NDArray[np.int64], rows: NDArray[np.void]
) -> None: ...
def touch(
    cells: Cells, box: tuple[int, int, int, int], grains: NDArray[np.void]
) -> tuple[dict[int, int], int]: ...
