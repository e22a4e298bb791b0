"""Banded light, shadows and outlines. Tone 0 is an outline, and 1 to 5 go from dark to bright."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.diorama.vector import Bytes, Floats, dot, floor_within, project


def light(
    points: Floats,
    normals: Floats,
    shades: NDArray[np.int8],
    sun: Floats,
    projection: Floats,
    shadows: Floats,
    lift: float,
) -> Bytes:
    facing = dot(normals, sun)
    from_sun = project(projection, points + normals * np.float32(lift))
    x = floor_within(from_sun[..., 0], 0, shadows.shape[1] - 1)
    y = floor_within(from_sun[..., 1], 0, shadows.shape[0] - 1)
    lit = (facing > 0.08) & (from_sun[..., 2] < shadows[y, x] + 0.5)
    wall = normals[..., 1] == 0
    sees_sky = wall | (normals[..., 1] + facing * 0.6 > -0.24)
    tones = np.where(lit, 3 + ((facing > 0.38) & ~wall) + (facing > 0.76), 1 + sees_sky)
    return np.asarray(np.clip(tones + shades, 1, 5) * normals.any(axis=-1), np.uint8)


def paint(kinds: Bytes, tones: Bytes, depths: Floats, ramps: Bytes, gap: float) -> Bytes:
    height, width = depths.shape
    y, x = np.indices(depths.shape)
    left, above = (y, np.maximum(x - 1, 0)), (np.maximum(y - 1, 0), x)
    right, below = (y, np.minimum(x + 1, width - 1)), (np.minimum(y + 1, height - 1), x)

    covered, beyond = depths < np.inf, depths + np.float32(gap)
    outlined, own_kinds = np.zeros_like(covered), kinds
    for other in (above, left, right, below):
        behind = beyond[other] < depths
        kinds = np.where(behind & ~covered, own_kinds[other], kinds)
        outlined |= behind
    rim = (beyond < depths[above]) | (beyond < depths[left])
    bands = tones.astype(int)
    bands = np.clip(np.where(outlined, (bands - 2) * covered, bands + rim), 0, 5)
    return np.asarray(ramps[kinds, bands] * (covered | outlined)[..., None])
