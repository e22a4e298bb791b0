"""Questions about many cells at once. None changes anything."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import BODY, TILE, ground_mask
from pixelcore.core.materials.rules import Trait
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays

_WALL = -1
# Colliders are smoothed, so a contact can lie this far from the cells that it stands for.
_CONTACT_REACH = 4


def count_tiles(cells: Cells, tiles: NDArray[np.int64]) -> NDArray[np.uint16]:
    """The cells of each material in some tiles. Those that show a body are left to it."""
    counts = np.zeros((len(tiles), len(cells.rule)), np.uint16)
    for row, tile in zip(counts, tiles.tolist(), strict=True):
        y, x = (TILE * place for place in divmod(tile, cells.planes.tiles.shape[1]))
        part = np.s_[y : y + TILE, x : x + TILE]
        row[:] = np.bincount(cells.material[part][cells.rank[part] != BODY], minlength=len(row))
    return counts


def count_shown(cells: Cells, x: int, y: int, mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    shown = cells.material[y : y + mask.shape[0], x : x + mask.shape[1]][mask]
    return np.bincount(shown, minlength=len(cells.rule))


def find_alight(cells: Cells, known: NDArray[np.int32]) -> NDArray[np.int32]:
    """The cells that burn, each as y × width + x, without those that are `known`."""
    fuel = cells.column("traits") & Trait.FUEL > 0
    alight = np.flatnonzero(fuel & (cells.heat >= cells.column("burn_heat")))
    return np.setdiff1d(alight, known).astype(np.int32)


def struck_materials(
    cells: Cells, arrays: BodyArrays, rows: NDArray[np.int64], points: NDArray[np.float64]
) -> NDArray[np.int32]:
    """The material nearest to each point: of the body in that row, or with -1 of the ground."""
    ground = ground_mask(cells.rank, cells.motion)

    def ground_at(x: int, y: int) -> int | None:
        if not cells.contains(x, y):
            return _WALL
        return int(cells.material[y, x]) if ground[y, x] else None

    found = [
        _nearest(x, y, ground_at) if row < 0 else _of_body(arrays, arrays.rows[row], x, y)
        for row, (x, y) in zip(rows.tolist(), points.tolist(), strict=True)
    ]
    return np.array(found, np.int32)


def _of_body(arrays: BodyArrays, body: Any, x: float, y: float) -> int:
    width, height = int(body["width"]), int(body["height"])
    pixels = arrays.pixels_of(body)["material"].reshape(height, width)
    middle_x, middle_y, cos, sin = body["motion"][:4].tolist()
    dx, dy = x - middle_x, y - middle_y

    def pixel_at(u: int, v: int) -> int | None:
        return int(pixels[v, u]) or None if 0 <= u < width and 0 <= v < height else None

    u, v = dx * cos + dy * sin + width / 2, dy * cos - dx * sin + height / 2
    found = _nearest(min(max(u, 0), width), min(max(v, 0), height), pixel_at)
    # A fast body has moved on from where it was struck, so any of its pixels must serve.
    return int(next(iter(pixels[pixels != 0]), _WALL)) if found == _WALL else found


def _nearest(x: float, y: float, material_at: Callable[[int, int], int | None]) -> int:
    found, least = _WALL, math.inf
    steps = range(-_CONTACT_REACH, _CONTACT_REACH + 1)
    for row in (math.floor(y) + step for step in steps):
        for column in (math.floor(x) + step for step in steps):
            dx, dy, material = column + 0.5 - x, row + 0.5 - y, material_at(column, row)
            if material is not None and dx * dx + dy * dy < least:
                found, least = material, dx * dx + dy * dy
    return found
