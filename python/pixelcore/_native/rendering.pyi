import numpy as np
from numpy.typing import NDArray

from pixelcore._native.grid import Cells
from pixelcore.rendering.lighting import Box, LightField
from pixelcore.rendering.palette import Palette

def draw(
    cells: Cells,
    palette: Palette,
    scenery: NDArray[np.uint8] | None,
    scenery_top: int,
    grains: NDArray[np.void],
    wanted: NDArray[np.bool_],
    x: int,
    y: int,
    picture: NDArray[np.uint8],
    props: NDArray[np.uint8] | None,
    own: NDArray[np.uint8] | None,
    field: LightField | None,
    ambient: int,
) -> None: ...
def survey(
    cells: Cells,
    palette: Palette,
    optics: NDArray[np.uint16],
    wanted: NDArray[np.bool_],
    medium: NDArray[np.uint16],
) -> None: ...
def workspace_size(columns: int, rows: int) -> int: ...
def shine(
    cells: Cells,
    palette: Palette,
    optics: NDArray[np.uint16],
    medium: NDArray[np.uint16],
    grains: NDArray[np.void],
    lights: NDArray[np.int32],
    strength: int,
    area: Box,
    workspace: NDArray[np.uint16],
    field: LightField,
    changed: NDArray[np.bool_],
) -> None: ...
def compose(
    cells: Cells,
    drawn: NDArray[np.uint8],
    x: int,
    y: int,
    scale: int,
    background: NDArray[np.uint8] | None,
    picture: NDArray[np.uint8],
) -> None: ...
