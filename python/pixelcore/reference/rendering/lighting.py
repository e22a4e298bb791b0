"""The twin of cpp/rendering/lighting.cpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import TERRAIN
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.rendering.colours import Matter, Numbers, lights_of
from pixelcore.rendering.palette import Palette

_BLOCK = 4
_BELL = (3, 7, 13, 21, 29, 36, 38, 36, 29, 21, 13, 7, 3)
_REACH = len(_BELL) // 2
_HALF_GLOW, _GREATEST_GLOW = 9000, 200


def light_map(cells: Cells, palette: Palette, grains: NDArray[np.void]) -> Numbers:
    """For each cell: red, green and blue light, then darkness."""
    nodes = _nodes(_sources(cells, palette, grains))
    for axis, length in enumerate((cells.height, cells.width)):
        before, offset = np.divmod(np.arange(length) + 2, _BLOCK)
        weight = np.expand_dims(2 * offset + 1, (1 - axis, 2))
        nodes = nodes.take(before, axis) * (8 - weight) + nodes.take(before + 1, axis) * weight
    return nodes >> 6


def _sources(cells: Cells, palette: Palette, grains: NDArray[np.void]) -> Numbers:
    """For each block, its mean light and its share of terrain. The border is dark terrain."""
    rows, columns = -(-cells.height // _BLOCK), -(-cells.width // _BLOCK)
    each = np.zeros((rows * _BLOCK, columns * _BLOCK, 4), np.int64)
    each[..., 3] = 240
    inside = each[: cells.height, : cells.width]
    inside[..., :3] = lights_of(palette, Matter.of(cells.material, cells.look, cells.heat))
    inside[..., 3] *= cells.rank == TERRAIN
    sources: Numbers = each.reshape(rows, _BLOCK, columns, _BLOCK, 4).sum(axis=(1, 3)) // 16
    sparks = lights_of(palette, Matter.of(grains["material"], grains["look"], grains["heat"]))
    blocks = grains["y"] // SUBCELLS // _BLOCK, grains["x"] // SUBCELLS // _BLOCK
    np.add.at(sources[..., :3], blocks, sparks // 16)
    return np.minimum(sources, 255)


def _nodes(sources: Numbers) -> Numbers:
    """The blurred blocks, with one more on each side."""
    rows, columns = sources.shape[0] + 2, sources.shape[1] + 2
    near = np.pad(sources, ((_REACH + 1,), (_REACH + 1,), (0,)), mode="edge")
    across = np.sum([near[:, tap : tap + columns] * w for tap, w in enumerate(_BELL)], axis=0)
    far = np.sum([across[tap : tap + rows] * w >> 8 for tap, w in enumerate(_BELL)], axis=0)
    glow = far[..., :3] + 48 * near[_REACH:-_REACH, _REACH:-_REACH, :3]
    scale = (_GREATEST_GLOW << 16) // (glow.max(axis=2, keepdims=True) + _HALF_GLOW)
    darkness = np.maximum((far[..., 3:] >> 8) - 112, 0)
    return np.concatenate((glow * scale >> 16, darkness), axis=2)
