import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.grid.planes import Planes
from pixelcore.core.materials.rules import Rules

class Cells:
    def __init__(
        self,
        planes: Planes,
        rules: Rules,
        seed: int,
        left: int,
        top: int,
        threads: int,
        vectors: str,
    ) -> None: ...

def vector_builds() -> list[str]: ...
def paint(
    cells: Cells, tick: int, x: int, y: int, mask: NDArray[np.bool_], ids: NDArray[np.uint8]
) -> NDArray[np.int32]: ...
def set_heat(cells: Cells, x: int, y: int, mask: NDArray[np.bool_], heat: int) -> None: ...
def ignite(cells: Cells, bodies: BodyCells, x: int, y: int, mask: NDArray[np.bool_]) -> None: ...
