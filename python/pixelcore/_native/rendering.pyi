import numpy as np
from numpy.typing import NDArray

from pixelcore._native.grid import Cells
from pixelcore.rendering.palette import Palette

def draw(
    cells: Cells,
    palette: Palette,
    scenery: NDArray[np.uint8],
    scenery_top: int,
    grains: NDArray[np.void],
    wanted: NDArray[np.bool_],
    x: int,
    y: int,
    picture: NDArray[np.uint8],
    props: NDArray[np.uint8] | None,
    own: NDArray[np.uint8] | None,
) -> None: ...
