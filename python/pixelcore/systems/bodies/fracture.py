"""Cuts new bodies' pixels out of a broken body, or out of the terrain."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import AIR
from pixelcore.core.hooks import Hooks
from pixelcore.systems.bodies.columns import PIXEL
from pixelcore.systems.bodies.table import Pixels, words


class Piece(NamedTuple):
    """Tightly cropped pixels, and their corner in the grid that they came from."""

    pixels: Pixels
    left: int
    top: int

    @property
    def middle(self) -> tuple[float, float]:
        return self.left + self.pixels.shape[1] / 2, self.top + self.pixels.shape[0] / 2


def cut_fragments(grid: Grid, pixels: Pixels) -> list[Piece]:
    """Takes all but the largest connected part out of `pixels`."""
    mask = np.ascontiguousarray(pixels["material"])
    return _cut_all_but_largest(pixels, *grid.kernels.geometry.components(mask))


def cut_shards(pixels: Pixels, labels: NDArray[np.int32]) -> list[Piece]:
    """The same for parts that are numbered from 1 in `labels`. Each must have a pixel."""
    spots = [np.argwhere(labels == part + 1)[:, ::-1] for part in range(labels.max())]
    boxes = np.array([(*each.min(axis=0), *(np.ptp(each, axis=0) + 1)) for each in spots])
    return _cut_all_but_largest(pixels, labels, boxes, np.array(list(map(len, spots))))


def _cut_all_but_largest(
    pixels: Pixels, labels: NDArray[Any], boxes: NDArray[Any], counts: NDArray[Any]
) -> list[Piece]:
    """`boxes` has the left, top, width and height of each part, and `counts` its pixels."""
    largest, pieces = int(counts.argmax()), []
    for part, (left, top, width, height) in enumerate(boxes.tolist()):
        if part != largest:
            box = np.s_[top : top + height, left : left + width]
            own, source = labels[box] == part + 1, words(pixels)[box]
            pieces.append(Piece((source * own).view(PIXEL), left, top))
            source[own] = 0
    return pieces


def cut_terrain(grid: Grid, hooks: Hooks, spots: NDArray[np.int32], tick: int) -> Piece:
    """Takes the cells at `spots` off the grid."""
    (left, top), (right, bottom) = spots.min(axis=0).tolist(), (spots.max(axis=0) + 1).tolist()
    pixels = np.zeros((bottom - top, right - left), PIXEL)
    x, y = spots.T
    for name in ("material", "look", "heat"):
        pixels[name][y - top, x - left] = grid.planes.window(name)[y, x]
    colours = np.zeros((*pixels.shape, 4), np.uint8)
    hooks.terrain_colors(colours, left, top)
    if colours.any():
        pixels["color"][y - top, x - left] = colours[y - top, x - left]
    air = np.full((1, 1), AIR, np.uint8)
    grid.kernels.grid.paint(grid.cells, tick, left, top, pixels["material"] != AIR, air)
    return Piece(pixels, left, top)
