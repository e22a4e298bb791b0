"""The stages of the body cycle. cpp/bodies/kernels.hpp says what each does.

Grains come as an array, or as None if there are none.
"""

import numpy as np
from numpy.typing import NDArray

from .grid import Cells

class BodyArrays:
    def __init__(
        self,
        rows: NDArray[np.void],
        pixels: NDArray[np.void],
        owner: NDArray[np.uint32],
        width: int,
        surveyed: NDArray[np.uint8],
    ) -> None: ...
    def use_rows(self, count: int) -> None: ...

def blit(
    cells: Cells,
    arrays: BodyArrays,
    tick: int,
    reserve: NDArray[np.void],
    flying: NDArray[np.void],
    exact: int = -1,
) -> tuple[NDArray[np.void] | None, NDArray[np.void] | None]: ...
def show_new(
    cells: Cells, arrays: BodyArrays, rows: list[int], reserve: NDArray[np.void]
) -> NDArray[np.void] | None: ...
def refresh(cells: Cells, arrays: BodyArrays, row: int) -> None: ...
def unblit(cells: Cells, arrays: BodyArrays, row: int) -> None: ...
def read_back(
    cells: Cells, arrays: BodyArrays, traded: NDArray[np.int32]
) -> tuple[list[int], NDArray[np.void] | None]: ...
def crumble(
    cells: Cells, arrays: BodyArrays, rows: list[int], spare_largest: bool
) -> tuple[list[int], NDArray[np.void] | None]: ...
def find_in(
    cells: Cells, arrays: BodyArrays, x: int, y: int, mask: NDArray[np.bool_]
) -> list[int]: ...
def edit(
    cells: Cells,
    arrays: BodyArrays,
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    action: int,
    heat: int,
) -> tuple[list[int], NDArray[np.void] | None]: ...
def take(
    cells: Cells,
    arrays: BodyArrays,
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    chosen: NDArray[np.bool_],
) -> tuple[list[int], NDArray[np.void]]: ...
def weigh(
    cells: Cells, arrays: BodyArrays, row: int
) -> tuple[float, tuple[float, float], float, int]: ...
def reweigh(cells: Cells, arrays: BodyArrays, rows: list[int]) -> None: ...
def call_roll(
    cells: Cells,
    arrays: BodyArrays,
    rows: list[int],
    surfaces: NDArray[np.float64],
    reach: float,
    entries: NDArray[np.void],
) -> tuple[list[int], list[int], list[int]]: ...
def take_motions(
    arrays: BodyArrays,
    ids: NDArray[np.int64],
    motions: NDArray[np.float64],
    awake: NDArray[np.bool_],
) -> None: ...
def collider(arrays: BodyArrays, row: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]: ...
def paint_colors(arrays: BodyArrays, x: int, y: int, image: NDArray[np.uint8]) -> None: ...
def measure_lift(cells: Cells, arrays: BodyArrays) -> NDArray[np.int64]: ...
def watch_ground(
    cells: Cells,
    arrays: BodyArrays,
    watched: NDArray[np.uint8],
    surface_of: NDArray[np.uint8],
    surfaces: NDArray[np.uint8],
    moved: bool,
) -> tuple[list[int], list[int], list[int]]: ...
def tread_powder(
    cells: Cells, arrays: BodyArrays, tick: int
) -> tuple[NDArray[np.int64], NDArray[np.void] | None]: ...
def find_buried(cells: Cells, arrays: BodyArrays) -> NDArray[np.int32]: ...
def find_unsupported(
    cells: Cells, arrays: BodyArrays, cuts: NDArray[np.int32]
) -> tuple[list[NDArray[np.int32]], list[int]]: ...
