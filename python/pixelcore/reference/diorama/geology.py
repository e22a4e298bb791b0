"""What the ground is made of, by height, slope and depth."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.diorama.noise import hash_cells
from pixelcore.reference.diorama.vector import Bytes, Floats, floor_within

_GRASS, _MEADOW, _SAND, _SNOW, _DIRT = range(5)
_MAX_SIDE = 1024

# Levelness is the y of a normal: 1 on the flat and 0 on a cliff. Cover needs at least this much.
_SNOW_HOLDS, _ALPINE_HOLDS, _TURF_HOLDS, _SOIL_HOLDS = 0.45, 0.9, 0.68, 0.6
# How far the fraying noise moves each border.
_SHORE_FRAY, _SUMMIT_FRAY, _SLOPE_FRAY, _SOIL_FRAY = 1.5, 5, 0.1, 2
# Depths below the surface, in cells.
_TURF_DEPTH, _TURF_SHADOW_DEPTH, _SOIL_DEPTH = 1.25, 2.25, 5
_CAVE_DEPTH, _DEEP_CAVE_DEPTH = 3, 7
# The strata fold fully only this far above the floor, which is flat.
_FOLD_HEIGHT = 8
# Meadow grows where the noise is high, and rough ground is where it is low. Each cell's own random
# grain dithers the borders of meadows and of strata.
_MEADOW_ABOVE, _ROUGH_BELOW, _MEADOW_GRAIN, _STRATA_GRAIN = 0.22, -0.1, 0.2, 0.4
# A random byte for each cell makes a few of them lighter or darker, as tufts and pebbles.
_LIGHT_BELOW, _DARK_ABOVE, _ROUGH_DARK_ABOVE = 4, 252, 236


def classify(
    points: Floats,
    normals: Floats,
    columns: Floats,
    strata: Bytes,
    lines: tuple[float, float, float],
    seed: int,
) -> tuple[Bytes, NDArray[np.int8]]:
    """The deposit at each point, and how many bands lighter it is drawn.

    Snow, sand or grass covers ground that is level enough, chosen by the height of the surface.
    A cut, such as a wall, shows soil under that. All else is the rock of the folded strata. Caves
    are darker, and so is the row under the turf.
    """
    y = points[..., 1]
    surface, levelness, fold, fray = np.moveaxis(_bilinear(columns, points), -1, 0)
    depth = surface - y
    cut = normals[..., 1] == 0
    level = np.where(cut, levelness, normals[..., 1])
    bits = hash_cells(floor_within(points, 0, _MAX_SIDE), seed)
    grain, speck = (bits & 255).astype(np.float32) / 256, bits >> 8 & 255

    sand_line, tree_line, snow_line = lines
    sandy = surface + fray * _SHORE_FRAY < sand_line
    alpine = surface + fray * _SUMMIT_FRAY > tree_line
    snowy = surface + fray * _SUMMIT_FRAY > snow_line
    steepest = np.select([snowy, alpine], [_SNOW_HOLDS, _ALPINE_HOLDS], _TURF_HOLDS).astype(
        np.float32
    )
    holds = level + fray * _SLOPE_FRAY > steepest
    covered = holds & (depth < np.where(cut, _TURF_DEPTH + grain, _CAVE_DEPTH))
    soil = cut & ~alpine & (level > _SOIL_HOLDS) & (depth < level * _SOIL_DEPTH + fray * _SOIL_FRAY)

    meadow = fray + grain * _MEADOW_GRAIN > _MEADOW_ABOVE
    cover = np.select([snowy, sandy, meadow], [_SNOW, _SAND, _MEADOW], _GRASS)
    folded = y + fold * np.minimum(y / _FOLD_HEIGHT, 1) + grain * _STRATA_GRAIN
    rock = strata[floor_within(folded, 0, len(strata) - 1)]
    deposits = np.select([y < 1, covered, soil], [strata[0], cover, _DIRT], rock)

    under_turf = cut & holds & ~covered & (depth < _TURF_SHADOW_DEPTH + grain)
    dark = speck > np.where(fray < _ROUGH_BELOW, _ROUGH_DARK_ABOVE, _DARK_ABOVE)
    specks = (speck < _LIGHT_BELOW).astype(int) - dark
    shades = np.select(
        [~cut & (depth > _CAVE_DEPTH), under_turf, covered & snowy],
        [-1 - (depth > _DEEP_CAVE_DEPTH), -1, 0],
        specks,
    )
    shown = normals.any(axis=-1)
    return (deposits * shown).astype(np.uint8), (shades * shown).astype(np.int8)


def _bilinear(columns: Floats, points: Floats) -> Floats:
    i = floor_within(points[..., 0], 0, columns.shape[1] - 2)
    k = floor_within(points[..., 2], 0, columns.shape[0] - 2)
    u = (points[..., 0] - i.astype(np.float32))[..., None]
    w = (points[..., 2] - k.astype(np.float32))[..., None]
    back, front = (columns[z, i] + (columns[z, i + 1] - columns[z, i]) * u for z in (k, k + 1))
    return np.asarray(back + (front - back) * w)
