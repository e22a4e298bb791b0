"""The arrays that the kernels of the air share. cpp/air/state.hpp and kernels.hpp explain each."""

from enum import IntEnum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import BLOCK
from pixelcore.core.materials.airborne import CELL_OF_GAS, WIND_PACE

TOP_SPEED, MOST_PRESSURE = 6 * WIND_PACE, 30 * WIND_PACE
LIVELY, MARGIN = 48, 46  # The timer of a lively tile, and the least of those round it.
ATMOSPHERE = 512_000  # As the sum of the densities of a column of cells.
MOST_GAS = 256 * CELL_OF_GAS
LEAST_POCKET, LARGEST_POCKET = 24, 1 << 16
_CELL_BITS = (1 << np.arange(BLOCK * BLOCK, dtype=np.uint16)).reshape(1, BLOCK, 1, BLOCK)


class Layer(IntEnum):
    U = 0
    V = auto()
    PRESSURE = auto()
    SWELL = auto()


LAYERS = 15  # The others are the kernels' room to work in.

POCKET = np.dtype(
    [(name, np.int64) for name in ("air", "vapour", "demand")]
    + [(name, np.int32) for name in ("volume", "lasting")]
)
RUN = np.dtype([(name, np.int32) for name in ("y", "left", "right", "pocket")])
LOAD = np.dtype(
    [(f"{of}_{part}", np.int64) for of in ("wind", "press") for part in ("x", "y", "moment")]
    + [("spring_x", np.int64), ("spring_y", np.int64)]
)


def pressure_of(pocket: Any, volume: Any) -> Any:
    """Above that of the open air, were the pocket of this volume. It takes arrays too."""
    amount = pocket["air"] + pocket["vapour"]
    return amount * (ATMOSPHERE // CELL_OF_GAS) // np.maximum(volume, 1) - ATMOSPHERE


def cells_of(pieces: NDArray[np.uint16]) -> NDArray[np.bool_]:
    """For each cell of some blocks, whether its block's piece has it."""
    reached: NDArray[np.bool_] = pieces[:, None, :, None] & _CELL_BITS != 0
    return reached.reshape(len(pieces) * BLOCK, -1)


class Area:
    """The blocks under a part of the window, and `margin` more on each side where there are any."""

    def __init__(self, x: int, y: int, width: int, height: int, margin: int = 0) -> None:
        self.column, self.row = max(x // BLOCK - margin, 0), max(y // BLOCK - margin, 0)
        self.columns = (x + width - 1) // BLOCK + 1 + margin - self.column
        self.rows = (y + height - 1) // BLOCK + 1 + margin - self.row
        x, y = x - self.column * BLOCK, y - self.row * BLOCK
        self.cells = np.s_[y : y + height, x : x + width]

    def blocks(self, right: int = 0, down: int = 0) -> Any:
        """Their index in a plane, which has a border, or that of their neighbours."""
        column, row = self.column + 1 + right, self.row + 1 + down
        return np.s_[row : row + self.rows, column : column + self.columns]
