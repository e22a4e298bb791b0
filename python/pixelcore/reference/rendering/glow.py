"""The twin of cpp/rendering/glow.cpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import TERRAIN
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.rendering.colours import Matter, Numbers, lights_of, weight_of
from pixelcore.rendering.lighting import BLOCK
from pixelcore.rendering.palette import Palette

# The weights of the blur, which add up to 256.
_BELL = (3, 7, 13, 21, 29, 36, 38, 36, 29, 21, 13, 7, 3)
_REACH = len(_BELL) // 2
# Glow levels off towards its greatest strength. It is half way there at this brightness, in 256ths.
_HALF_GLOW, _GREATEST_GLOW = 9000, 200
_HALO = 48  # 256ths of unblurred light, which join scattered flames into one blaze.
# A block full of terrain has this much darkness. Only what is left above the second after the blur
# shows, so the surface stays bright.
_TERRAIN_DARKNESS, _DARK_FROM = 240, 112
_BLOCK_CELLS = BLOCK * BLOCK
_WHOLE_WEIGHT = 2 * BLOCK  # Weights count half cells, since a block's centre lies between cells.


def glow_map(cells: Cells, palette: Palette, grains: NDArray[np.void], strength: int) -> Numbers:
    """For each cell: red, green and blue glow, scaled by `strength` out of 255, then darkness.

    Both are averaged over blocks of cells, blurred, and blended between the blocks' centres.
    """
    nodes = _nodes(_sources(cells, palette, grains))
    nodes[..., :3] = nodes[..., :3] * weight_of(np.array(strength)) >> 8
    return blended(cells, nodes)


def blended(cells: Cells, nodes: Numbers) -> Numbers:
    """A value for each cell, from one for each block of the window and one more on each side."""
    for axis, length in enumerate((cells.height, cells.width)):
        before, offset = np.divmod(np.arange(length) + BLOCK // 2, BLOCK)
        weight = np.expand_dims(2 * offset + 1, (1 - axis, 2))
        nodes = (
            nodes.take(before, axis) * (_WHOLE_WEIGHT - weight)
            + nodes.take(before + 1, axis) * weight
        )
    return nodes // _WHOLE_WEIGHT**2


def _sources(cells: Cells, palette: Palette, grains: NDArray[np.void]) -> Numbers:
    """For each block, its mean light and its share of terrain. The border is dark terrain."""
    rows, columns = -(-cells.height // BLOCK), -(-cells.width // BLOCK)
    each = np.zeros((rows * BLOCK, columns * BLOCK, 4), np.int64)
    each[..., 3] = _TERRAIN_DARKNESS
    inside = each[: cells.height, : cells.width]
    inside[..., :3] = lights_of(palette, Matter.in_window(cells))
    inside[..., 3] *= cells.rank == TERRAIN
    sources: Numbers = each.reshape(rows, BLOCK, columns, BLOCK, 4).sum(axis=(1, 3)) // _BLOCK_CELLS
    sparks = lights_of(palette, Matter.of(grains["material"], grains["look"], grains["heat"]))
    blocks = grains["y"] // SUBCELLS // BLOCK, grains["x"] // SUBCELLS // BLOCK
    np.add.at(sources[..., :3], blocks, sparks // _BLOCK_CELLS)
    return np.minimum(sources, 255)


def _nodes(sources: Numbers) -> Numbers:
    """The blurred blocks, with one more on each side."""
    rows, columns = sources.shape[0] + 2, sources.shape[1] + 2
    near = np.pad(sources, ((_REACH + 1,), (_REACH + 1,), (0,)), mode="edge")
    across = np.sum([near[:, tap : tap + columns] * w for tap, w in enumerate(_BELL)], axis=0)
    far = np.sum([across[tap : tap + rows] * w >> 8 for tap, w in enumerate(_BELL)], axis=0)
    glow = far[..., :3] + _HALO * near[_REACH:-_REACH, _REACH:-_REACH, :3]
    scale = (_GREATEST_GLOW << 16) // (glow.max(axis=2, keepdims=True) + _HALF_GLOW)
    darkness = np.maximum((far[..., 3:] >> 8) - _DARK_FROM, 0)
    return np.concatenate((glow * scale >> 16, darkness), axis=2)
