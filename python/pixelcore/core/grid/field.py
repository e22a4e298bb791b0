"""The records that the kernels of dynamic fluids share. cpp/fluids/state.hpp explains each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TILE
from pixelcore.core.materials.rules import LIQUID

BLOCK = 4  # Cells along a block's side.
BLOCKS = TILE // BLOCK
PACE = 4096  # The velocity of one cell a tick.
TOP_SPEED = 15 * PACE // 2
MOST_PRESSURE = 2**20
FULL = 126  # The level of a cell that is all liquid.
LEAST_FLOW = 115  # A liquid with less `flow` than this only creeps, by the simple rules.
SPIN_UNITS = 16
AWAKE_TICKS, EXCUSED_TICKS, FULL_VIGOUR = 90, 120, 480  # cpp/fluids/tiles.hpp explains these.
UNMEASURED = -1  # The `volume` of a tile in its first tick.
KEYS_PER_ROW = 1 << 12

Records = NDArray[np.void]
Places = NDArray[np.integer]  # Rows of a column and a row of tiles.


def _record(dtype: Any, names: str) -> list[Any]:
    return [(name, dtype) for name in names.split()]


FIELD_TILE = np.dtype(
    _record(np.int16, "column row timer vigour")
    + _record(np.int32, "volume")
    + _record((np.int16, BLOCKS * BLOCKS), "u v")
    + _record((np.float32, BLOCKS * BLOCKS), "pressure")
)
FRACTION = np.dtype(_record(np.int16, "x y excess"))
MOVER = np.dtype(_record(np.int32, "left top right bottom first_pixel end_pixel x y vx vy spin"))
CURRENT = np.dtype(_record(np.int64, "samples x y vx vy moment spread"))
ACTIVITY = np.dtype(_record(np.int32, "blocks speed volume"))


def places_of(tiles: Records) -> Places:
    return np.column_stack((tiles["column"], tiles["row"]))


def keys_of(places: Places) -> NDArray[np.int32]:
    """Numbers that rise in reading order."""
    keys: NDArray[np.int32] = places[:, 1].astype(np.int32) * KEYS_PER_ROW + places[:, 0]
    return keys


def is_runny(rules: Records) -> NDArray[np.bool_]:
    """For each material, whether the field moves it."""
    runny: NDArray[np.bool_] = (rules["state"] == LIQUID) & (rules["flow"] >= LEAST_FLOW)
    return runny
