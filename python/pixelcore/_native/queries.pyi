import numpy as np
from numpy.typing import NDArray

from .bodies import BodyArrays
from .grid import Cells

def cast(
    cells: Cells,
    arrays: BodyArrays,
    states: int,
    ignored: NDArray[np.int64],
    boxes: NDArray[np.float64],
    x0: float,
    y0: float,
    x1: float,
    y1: float,
) -> tuple[float, float, float, float, int, int, int] | None: ...
def cast_all(
    cells: Cells,
    arrays: BodyArrays,
    states: int,
    ignored: NDArray[np.int64],
    boxes: NDArray[np.float64],
    starts: NDArray[np.float64],
    ends: NDArray[np.float64],
) -> tuple[
    NDArray[np.float64],
    NDArray[np.float64],
    NDArray[np.int64],
    NDArray[np.uint32],
    NDArray[np.int64],
]: ...
def count_tiles(cells: Cells, tiles: NDArray[np.int64]) -> NDArray[np.uint16]: ...
def count_shown(cells: Cells, x: int, y: int, mask: NDArray[np.bool_]) -> NDArray[np.int64]: ...
def find_alight(cells: Cells, known: NDArray[np.int32]) -> NDArray[np.int32]: ...
def struck_materials(
    cells: Cells, arrays: BodyArrays, rows: NDArray[np.int64], points: NDArray[np.float64]
) -> NDArray[np.int32]: ...
