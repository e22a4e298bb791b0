"""The buffers that the kernels share. cpp/grid/cells.hpp explains each plane and flag."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

TILE = 32
BORDER_COLUMNS, BORDER_ROWS = 32, 8
AIR = 0
TERRAIN, BODY = 126, 127
FLUID, RESTING, SPEED = 0x80, 0x40, 0x3F
SHADE, AGE_SHIFT = 0x0F, 4
PLANE_NAMES = ("material", "look", "rank", "motion", "heat")
_CACHE_LINE = 64


class Mark:
    """The bits of `Planes.tiles`. A change sets all of CHANGED; each reader clears only its own."""

    AWAKE = (1 << 5) - 1
    FOR_RESERVE = 1 << 5
    FOR_READBACK = 1 << 6
    FOR_COLLIDERS = 1 << 7
    FOR_BUOYANCY = 1 << 8
    UNDRAWN = 1 << 9
    UNSAVED = 1 << 10
    FOR_BLIT = 1 << 13
    CHANGED = (1 << 14) - 1
    ALL = (1 << 16) - 1


def ground_mask(rank: NDArray[Any], motion: NDArray[Any]) -> NDArray[np.bool_]:
    """Terrain, and the powder that rests on it."""
    resting = (motion & (FLUID | RESTING) == RESTING) & (rank != BODY)
    ground: NDArray[np.bool_] = resting | (rank == TERRAIN)
    return ground


class Planes:
    """One array for each field of a cell, with a border of wall around the window."""

    def __init__(self, width: int, height: int, air_rank: int) -> None:
        self.width, self.height = width, height
        columns, rows = -(-width // TILE), -(-height // TILE)
        shape = (height + 2 * BORDER_ROWS, columns * TILE + 2 * BORDER_COLUMNS)
        self.material: NDArray[np.uint8] = _aligned_zeros(shape, np.uint8)
        self.look: NDArray[np.uint8] = _aligned_zeros(shape, np.uint8)
        self.rank: NDArray[np.int8] = _aligned_zeros(shape, np.int8)
        self.motion: NDArray[np.uint8] = _aligned_zeros(shape, np.uint8)
        self.heat: NDArray[np.int16] = _aligned_zeros(shape, np.int16)
        self.tiles: NDArray[np.uint16] = np.full((rows, columns), Mark.UNDRAWN, np.uint16)
        self.inside = np.s_[
            BORDER_ROWS : BORDER_ROWS + height, BORDER_COLUMNS : BORDER_COLUMNS + width
        ]
        self.rank[:] = TERRAIN
        self.rank[self.inside] = air_rank
        self.motion[self.inside] = FLUID

    def window(self, name: str) -> NDArray[Any]:
        """A plane without its border. Whoever writes to it must `mark` what they wrote."""
        plane: NDArray[Any] = getattr(self, name)
        return plane[self.inside]

    def mark(self, x: int, y: int, width: int, height: int, marks: int = Mark.ALL) -> None:
        self.tiles[y // TILE : -(-(y + height) // TILE), x // TILE : -(-(x + width) // TILE)] |= (
            marks
        )


def _aligned_zeros(shape: tuple[int, int], dtype: DTypeLike) -> NDArray[Any]:
    size = shape[0] * shape[1] * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)
