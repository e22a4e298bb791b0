"""Keeps the light on a part of the window up to date. cpp/rendering/shine.cpp works it out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import NO_GRAINS, GrainArray
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE, tiles_under
from pixelcore.core.regions import Rect
from pixelcore.rendering.changes import Tiles, Versions, with_neighbours
from pixelcore.rendering.looks import DAYLIGHT, Light, Looks
from pixelcore.rendering.optics import optics_of
from pixelcore.rendering.palette import palette_of
from pixelcore.rendering.scratch import Scratch

# Light is worked out for square blocks of this many cells a side.
BLOCK = 4
# The world is cut into stretches of this many blocks. Light from matter crosses the rest of its own
# stretch and the next, and is then dropped, so a picture never depends on what lies further away.
STRETCH = 48
# The place and radius of a light count in these parts of a cell.
FINE = 16
# A block's emission and tint in three channels each, how open it is in x and in y, and its spill.
MEDIUM_SHEETS = 9
# How many blocks beyond those on its way can change a ray.
_FRINGE = 3

# Left, top, right and bottom, from the window's corner.
Box = tuple[int, int, int, int]


class LightField(NamedTuple):
    """The red, green, blue and grey light on each block, from the block (x, y) of the window."""

    blocks: NDArray[np.uint8]
    x: int
    y: int


class _Request(NamedTuple):
    """All but the matter that the light on some blocks depends on."""

    blocks: Box
    window: Rect
    ambient: int
    lights: tuple[Light, ...]


class Lighting:
    def __init__(self, grid: Grid, versions: Versions) -> None:
        self._grid, self._versions = grid, versions
        rows, columns = grid.planes.tiles.shape
        # Only the parts that are surveyed ever take memory.
        shape = MEDIUM_SHEETS, rows * TILE // BLOCK, columns * TILE // BLOCK
        self._medium = np.zeros(shape, np.uint16)
        self._surveyed = np.zeros((rows, columns), np.uint32)
        self._workspace, self._blocks = Scratch(np.uint16), Scratch(np.uint8)
        self._asked: _Request | None = None
        self._lights: NDArray[np.int32] = np.zeros((0, 6), np.int32)
        self._area: Box = (0, 0, 0, 0)
        self._grains = NO_GRAINS

    def update(self, view: Box, looks: Looks, flying: GrainArray) -> tuple[LightField, Tiles]:
        """The light on some cells, and the tiles where it may differ from the last given."""
        grid = self._grid
        blocks = self._clipped(_grown(_blocks_under(view), 1))
        left, top, right, bottom = blocks
        field = LightField(self._blocks.array(bottom - top, right - left, 4), left, top)
        asked = _Request(blocks, grid.window, looks.ambient, looks.lights)
        is_new, self._asked = asked != self._asked, None
        if is_new:
            self._lights = self._reaching(looks.lights, blocks)
            self._area = self._area_round(blocks, looks)
        changed = np.zeros(self._surveyed.shape, np.bool_)
        sparks_moved = flying is not self._grains and bool(len(flying) or len(self._grains))
        if self._survey() or is_new or sparks_moved:
            left, top, right, bottom = self._area
            kernels = grid.kernels.rendering
            kernels.shine(
                grid.cells,
                palette_of(grid.materials),
                optics_of(grid.materials),
                self._medium,
                flying,
                self._lights,
                DAYLIGHT - looks.ambient,
                self._area,
                self._workspace.array(kernels.workspace_size(right - left, bottom - top)),
                field,
                changed,
            )
        self._asked, self._grains = asked, flying
        return field, with_neighbours(changed)

    def _survey(self) -> bool:
        """Brings the medium up to date in the area, and says whether any of it was stale."""
        grid, versions = self._grid, self._versions.now()
        left, top, right, bottom = (edge * BLOCK for edge in self._area)
        part = tiles_under(left, top, right - left, bottom - top)
        stale = np.zeros(versions.shape, np.bool_)
        stale[part] = versions[part] != self._surveyed[part]
        if not stale[part].any():
            return False
        tables = palette_of(grid.materials), optics_of(grid.materials)
        grid.kernels.rendering.survey(grid.cells, *tables, stale, self._medium)
        self._surveyed[part] = versions[part]
        return True

    def _reaching(self, lights: tuple[Light, ...], blocks: Box) -> NDArray[np.int32]:
        """A row of x, y, radius, red, green and blue for each light that can reach the blocks."""
        left, top, right, bottom = (edge * BLOCK for edge in _grown(blocks, _FRINGE))
        rows = []
        for light in lights:
            x, y = self._grid.in_window((light.x, light.y))
            gap, radius = max(left - x, x - right, top - y, y - bottom), round(light.radius * FINE)
            if radius and gap < light.radius:
                colour = bytes.fromhex(str(light.color)[1:])
                rows.append((round(x * FINE), round(y * FINE), radius, *colour))
        return np.array(rows, np.int32).reshape(-1, 6)

    def _area_round(self, blocks: Box, looks: Looks) -> Box:
        """The blocks that light can pass on its way to these."""
        left, top, right, bottom = _grown(blocks, 2 * STRETCH if looks.ambient < DAYLIGHT else 0)
        if len(self._lights):
            places = self._lights[:, :2] // (FINE * BLOCK)
            left, top = np.minimum(places.min(axis=0), (left, top)).tolist()
            right, bottom = np.maximum(places.max(axis=0) + 1, (right, bottom)).tolist()
        return self._clipped(_grown((left, top, right, bottom), _FRINGE))

    def _clipped(self, blocks: Box) -> Box:
        left, top, right, bottom = blocks
        _, _, columns, rows = _blocks_under((0, 0, self._grid.width, self._grid.height))
        return max(left, 0), max(top, 0), min(right, columns), min(bottom, rows)


def _blocks_under(cells: Box) -> Box:
    left, top, right, bottom = cells
    return left // BLOCK, top // BLOCK, -(-right // BLOCK), -(-bottom // BLOCK)


def _grown(box: Box, by: int) -> Box:
    left, top, right, bottom = box
    return left - by, top - by, right + by, bottom + by
