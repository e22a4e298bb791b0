"""The tie between bodies and the grid: the twin of cpp/bodies/body_arrays.hpp.

A body's own pixels are its matter; cells only show them. Between kernels, a cell has rank BODY
exactly when it has an owner, and then holds the same material, look and heat as that pixel.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import GRAIN, GrainArray
from pixelcore.core.grid.planes import AIR, BODY, FLUID, RESTING, TERRAIN, TILE
from pixelcore.core.materials.rules import Trait
from pixelcore.reference.core.cells import SIDES, Cell, Cells, Spot
from pixelcore.reference.core.grains import Grain

LARGEST_BODY = 768  # Cells across.
SMALLEST_FRAGMENT = 5  # Fewer pixels cannot break off as a body, and become loose cells.
LARGEST_TWIG = 64  # Nor can this many if they burn. A forest fire sheds thousands of such twigs.
LIFT_PER_KG = 256_000
DYNAMIC = 0
NO_OWNER = 0
CLEAR = (0, 0, 0, 0)
AROUND = ((-1, -1), (1, -1), (0, -1), (-1, 0), (1, 0), (-1, 1), (1, 1), (0, 1))


class Pixel(NamedTuple):
    """A row of the pixels. One whose colour is clear takes that of its material."""

    material: int
    look: int
    heat: int
    color: tuple[int, int, int, int] = CLEAR


NO_PIXEL = Pixel(material=AIR, look=0, heat=0)


class Box(NamedTuple):
    """Cells from (left, top) up to, and not including, (right, bottom)."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        """Into an array whose corner is at the origin, and which the box does not start before."""
        return np.s_[self.top : max(self.bottom, 0), self.left : max(self.right, 0)]

    def contains(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def spots(self) -> list[Spot]:
        """Its cells, row by row."""
        return [(x, y) for y in range(self.top, self.bottom) for x in range(self.left, self.right)]

    def grown(self, x: int, y: int) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def within(self, other: "Box") -> "Box":
        return Box(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def joined(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )


class BodyArrays:
    """A row for each body, the pixels of all, and for each cell the pixel that it shows."""

    def __init__(
        self,
        rows: NDArray[np.void],
        pixels: NDArray[np.void],
        owner: NDArray[np.uint32],
        width: int,
        surveyed: NDArray[np.uint8],
    ) -> None:
        """`surveyed` only lets C++ skip work."""
        self._room = rows
        self.rows, self.pixels, self.owner = rows, pixels, owner[:, :width]
        self.window = Box(0, 0, width, owner.shape[0])

    def use_rows(self, count: int) -> None:
        """The other rows are room to grow into."""
        self.rows = self._room[:count]

    def pixels_of(self, body: Any) -> NDArray[np.void]:
        return self.pixels[body["offset"] : body["offset"] + body["width"] * body["height"]]

    def owns(self, body: Any, x: int, y: int) -> bool:
        return bool(0 <= int(self.owner[y, x]) - body["offset"] < body["width"] * body["height"])

    def owned(self, body: Any) -> list[tuple[int, int, int]]:
        """The x and y of each cell that the body owns, row by row, and its pixel's index."""
        box = bounds(body).within(self.window)
        pixels = self.owner[box.slices].astype(np.int64) - body["offset"]
        rows, columns = np.nonzero((pixels >= 0) & (pixels < body["width"] * body["height"]))
        found = columns + box.left, rows + box.top, pixels[rows, columns]
        return list(zip(*(part.tolist() for part in found), strict=True))


def bounds(body: Any) -> Box:
    """A box that holds every cell that the body owns."""
    return Box._make(body["box"].tolist())


def cell_box(x: int, y: int) -> Box:
    return Box(x, y, x + 1, y + 1)


def beside(spot: Spot) -> list[Spot]:
    return [(spot[0] + dx, spot[1] + dy) for dx, dy in SIDES]


def tiles_under(arrays: BodyArrays, box: Box) -> Box:
    """The tiles under the part of a box that is inside the window."""
    box = box.within(arrays.window)
    if box.empty:
        return Box(0, 0, 0, 0)
    return Box(box.left // TILE, box.top // TILE, -(-box.right // TILE), -(-box.bottom // TILE))


def is_ground(cells: Cells, x: int, y: int) -> bool:
    """Terrain, resting powder or the outside: what bodies collide with, and never write over."""
    if not cells.contains(x, y):
        return True
    rank, motion = cells.rank.item(y, x), cells.motion.item(y, x)
    return bool(rank == TERRAIN or (rank != BODY and motion & (FLUID | RESTING) == RESTING))


def is_fixed(cells: Cells, x: int, y: int) -> bool:
    """Terrain, or a body."""
    return cells.rank_at(x, y) >= TERRAIN


def is_blocked(cells: Cells, x: int, y: int) -> bool:
    """Ground, or a body."""
    return is_ground(cells, x, y) or is_fixed(cells, x, y)


def is_air(cells: Cells, x: int, y: int) -> bool:
    return cells.rank_at(x, y) == cells.air_rank


def is_twig(cells: Cells, materials: NDArray[np.uint8], heats: NDArray[np.int16]) -> bool:
    """Whether a piece is small, all fuel, and at least half alight."""
    rules = cells.rules.materials[materials]
    return bool(
        len(materials) <= LARGEST_TWIG
        and (rules["traits"] & Trait.FUEL).all()
        and 2 * (heats >= rules["ignites_at"]).sum() >= len(materials)
    )


def cell_of(pixel: Any) -> Cell:
    """The cell that shows a pixel."""
    material, look, heat, _ = pixel.item()
    return Cell(material, look, rank=BODY, motion=0, heat=heat)


def grains_or_none(grains: list[Grain]) -> GrainArray | None:
    return np.array(grains, GRAIN) if grains else None
