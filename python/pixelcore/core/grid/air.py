"""The arrays that the kernels of the air share. cpp/air/state.hpp and kernels.hpp explain each."""

from enum import IntEnum, auto
from typing import Any

import numpy as np

from pixelcore.core.materials.airborne import CELL_OF_GAS, PACE

TOP_SPEED, MOST_PRESSURE = 6 * PACE, 30 * PACE
LIVELY, MARGIN = 48, 46  # The timer of a lively tile, and the least of those round it.
ATMOSPHERE = 512_000  # As the sum of the densities of a column of cells.
MOST_GAS = 256 * CELL_OF_GAS
LEAST_POCKET, LARGEST_POCKET = 24, 1 << 16
MASKS = 4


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
