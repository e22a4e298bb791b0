"""The buffers that the kernels share. cpp/grid/cells.hpp explains each plane and flag."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

TILE = 32
BORDER_COLUMNS, BORDER_ROWS = 32, 8
AIR = 0
TERRAIN, BODY = 126, 127
FLUID, RESTING, SPEED = 0x80, 0x40, 0x3F
SHADE, AGE_SHIFT = 0x0F, 4
_CACHE_LINE = 64


class Plane(NamedTuple):
    """One field of every cell. Its default is zero, and `wall` is its value round the window."""

    name: str
    dtype: DTypeLike
    wall: int = 0
    # The lowest and highest value that a file may hold, where the type allows more.
    limits: tuple[float, float] | None = None


# Every world has these. A system adds any other with `Grid.add_plane`.
PLANES = (
    Plane("material", np.uint8),
    Plane("look", np.uint8),
    Plane("rank", np.int8, wall=TERRAIN),
    Plane("motion", np.uint8),
    Plane("heat", np.int16),
)
PLANE_NAMES = tuple(plane.name for plane in PLANES)


class Mark:
    """The bits of `Planes.tiles`. A change sets all of CHANGED; each reader clears only its own."""

    AWAKE = (1 << 5) - 1
    STILL_UNSAVED = 1 << 5  # History clears UNSAVED when it reads it, and sets this for saves.
    FOR_READBACK = 1 << 6
    FOR_COLLIDERS = 1 << 7
    FOR_BUOYANCY = 1 << 8
    UNDRAWN = 1 << 9
    UNSAVED = 1 << 10
    FOR_CHANGE_LOG = 1 << 11
    # The bit 1 << 12 is for machines, and only kernels read it.
    FOR_BLIT = 1 << 13
    CHANGED = (1 << 14) - 1
    ALL = (1 << 16) - 1


def ground_mask(rank: NDArray[Any], motion: NDArray[Any]) -> NDArray[np.bool_]:
    """Terrain, and the powder that rests on it."""
    resting = (motion & (FLUID | RESTING) == RESTING) & (rank != BODY)
    ground: NDArray[np.bool_] = resting | (rank == TERRAIN)
    return ground


class Planes:
    """An array for each plane in use, with a border of wall. Kernels find each by its name."""

    def __init__(self, width: int, height: int, air_rank: int) -> None:
        self.width, self.height = width, height
        columns, rows = -(-width // TILE), -(-height // TILE)
        self._shape = (height + 2 * BORDER_ROWS, columns * TILE + 2 * BORDER_COLUMNS)
        self.tiles: NDArray[np.uint16] = np.full((rows, columns), Mark.UNDRAWN, np.uint16)
        self.inside = np.s_[
            BORDER_ROWS : BORDER_ROWS + height, BORDER_COLUMNS : BORDER_COLUMNS + width
        ]
        self.in_use: list[Plane] = []
        for plane in PLANES:
            self.allocate(plane)
        self.window("rank")[:], self.window("motion")[:] = air_rank, FLUID

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> NDArray[Any]: ...

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A plane with its border."""
        plane: NDArray[Any] = getattr(self, name)
        return plane

    def allocate(self, plane: Plane) -> None:
        cells = _aligned_zeros(self._shape, plane.dtype)
        if plane.wall:
            cells[:] = plane.wall
            cells[self.inside] = 0
        setattr(self, plane.name, cells)
        self.in_use.append(plane)

    def window(self, name: str) -> NDArray[Any]:
        """A plane without its border. Whoever writes to it must `mark` what they wrote."""
        return self[name][self.inside]

    def mark(self, x: int, y: int, width: int, height: int, marks: int = Mark.ALL) -> None:
        self.tiles[y // TILE : -(-(y + height) // TILE), x // TILE : -(-(x + width) // TILE)] |= (
            marks
        )


def _aligned_zeros(shape: tuple[int, int], dtype: DTypeLike) -> NDArray[Any]:
    size = shape[0] * shape[1] * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, raw, -raw.ctypes.data % _CACHE_LINE)


def tiles_under(x: int, y: int, width: int, height: int) -> tuple[slice, slice]:
    """The index of the tiles under a box of cells. It may reach outside the window."""
    rows = slice(max(y, 0) // TILE, max(-(-(y + height) // TILE), 0))
    return rows, slice(max(x, 0) // TILE, max(-(-(x + width) // TILE), 0))
