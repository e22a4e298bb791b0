"""What the ground is made of, by height, slope and depth."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.diorama.noise import hash_cells
from pixelcore.reference.diorama.vector import Bytes, Floats, floor_within

_GRASS, _MEADOW, _SAND, _SNOW, _DIRT = range(5)


def classify(
    points: Floats,
    normals: Floats,
    columns: Floats,
    strata: Bytes,
    lines: tuple[float, float, float],
    seed: int,
) -> tuple[Bytes, NDArray[np.int8]]:
    y = points[..., 1]
    surface, levelness, fold, fray = np.moveaxis(_bilinear(columns, points), -1, 0)
    depth = surface - y
    cut = normals[..., 1] == 0
    level = np.where(cut, levelness, normals[..., 1])
    bits = hash_cells(floor_within(points, 0, 1024), seed)
    grain, speck = (bits & 255).astype(np.float32) / 256, bits >> 8 & 255

    sandy = surface + fray * 1.5 < lines[0]
    alpine = surface + fray * 5 > lines[1]
    snowy = surface + fray * 5 > lines[2]
    steepest = np.select([snowy, alpine], [0.45, 0.9], 0.68).astype(np.float32)
    holds = level + fray * 0.1 > steepest
    covered = holds & (depth < np.where(cut, 1.25 + grain, 3))
    soil = cut & ~alpine & (level > 0.6) & (depth < level * 5 + fray * 2)

    cover = np.select([snowy, sandy, fray + grain * 0.2 > 0.22], [_SNOW, _SAND, _MEADOW], _GRASS)
    rock = strata[floor_within(y + fold * np.minimum(y / 8, 1) + grain * 0.4, 0, len(strata) - 1)]
    kinds = np.select([y < 1, covered, soil], [strata[0], cover, _DIRT], rock)

    under_turf = cut & holds & ~covered & (depth < 2.25 + grain)
    specks = (speck < 4).astype(int) - (speck > np.where(fray < -0.1, 236, 252))
    shades = np.select(
        [~cut & (depth > 3), under_turf, covered & snowy], [-1 - (depth > 7), -1, 0], specks
    )
    shown = normals.any(axis=-1)
    return (kinds * shown).astype(np.uint8), (shades * shown).astype(np.int8)


def _bilinear(columns: Floats, points: Floats) -> Floats:
    i = floor_within(points[..., 0], 0, columns.shape[1] - 2)
    k = floor_within(points[..., 2], 0, columns.shape[0] - 2)
    u = (points[..., 0] - i.astype(np.float32))[..., None]
    w = (points[..., 2] - k.astype(np.float32))[..., None]
    back, front = (columns[z, i] + (columns[z, i + 1] - columns[z, i]) * u for z in (k, k + 1))
    return np.asarray(back + (front - back) * w)
