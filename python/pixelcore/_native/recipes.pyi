"""cpp/recipes/kernels.hpp says what each does."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.materials import recipes

from .grid import Cells

_Rows = NDArray[np.int32]

class Book:
    def __init__(self, cells: Cells, tables: recipes.Book) -> None: ...

class Findings: ...

def find(
    cells: Cells,
    bodies: BodyCells,
    book: Book,
    memory: NDArray[np.uint16] | None,
    pixel_memory: NDArray[np.uint32],
    charge: NDArray[np.uint8] | None,
    tick: int,
) -> Findings | None: ...
def apply(
    cells: Cells, bodies: BodyCells, book: Book, findings: Findings, tick: int
) -> tuple[_Rows, _Rows, _Rows, list[tuple[float, float, float]]]: ...
def forget(
    cells: Cells, memory: NDArray[np.uint16], tiles: NDArray[np.bool_], adopt: bool
) -> None: ...
