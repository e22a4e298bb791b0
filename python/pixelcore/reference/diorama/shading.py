"""Banded light, shadows and outlines. Tone 0 is an outline, and 1 to 5 go from dark to bright."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.diorama.vector import Bytes, Floats, dot, floor_within, project

_SHADED, _LIT, _BRIGHTEST = 1, 3, 5
# The cosines to the sun above which ground is lit, and gains a second and a third band.
_GRAZING, _SLANTING, _DIRECT = 0.08, 0.38, 0.76
# Shaded ground catches the sky unless it faces down. The sky is brighter on the sun's side.
_SKY_ABOVE, _SUNWARD_SKY = -0.24, 0.6
_SHADOW_SLACK = 0.5  # In cells, for the error in the depths that the sun sees.
_OUTLINE_DARKENING = 2


def light(
    points: Floats,
    normals: Floats,
    shades: NDArray[np.int8],
    sun: Floats,
    projection: Floats,
    shadows: Floats,
    clearance: float,
) -> Bytes:
    """The tone of each point: brighter the more it faces the sun, unless ground is in between.

    `shadows` holds the depths that the sun sees. A point is tested `clearance` above the ground,
    so that it cannot shade itself.
    """
    facing = dot(normals, sun)
    from_sun = project(projection, points + normals * np.float32(clearance))
    x = floor_within(from_sun[..., 0], 0, shadows.shape[1] - 1)
    y = floor_within(from_sun[..., 1], 0, shadows.shape[0] - 1)
    lit = (facing > _GRAZING) & (from_sun[..., 2] < shadows[y, x] + _SHADOW_SLACK)
    wall = normals[..., 1] == 0
    sees_sky = wall | (normals[..., 1] + facing * _SUNWARD_SKY > _SKY_ABOVE)
    sunny = _LIT + ((facing > _SLANTING) & ~wall) + (facing > _DIRECT)
    tones = np.where(lit, sunny, _SHADED + sees_sky)
    return np.asarray(np.clip(tones + shades, _SHADED, _BRIGHTEST) * normals.any(axis=-1), np.uint8)


def paint(ramp_ids: Bytes, tones: Bytes, depths: Floats, ramps: Bytes, gap: float) -> Bytes:
    """Colours each pixel from its ramp, and draws the edges.

    Where depth jumps by more than `gap`, the far pixel is darkened into an outline. The near one
    is brightened if the jump is above it or to its left.
    """
    height, width = depths.shape
    y, x = np.indices(depths.shape)
    left, above = (y, np.maximum(x - 1, 0)), (np.maximum(y - 1, 0), x)
    right, below = (y, np.minimum(x + 1, width - 1)), (np.minimum(y + 1, height - 1), x)

    covered, beyond = depths < np.inf, depths + np.float32(gap)
    outlined, own_ids = np.zeros_like(covered), ramp_ids
    for other in (above, left, right, below):
        behind = beyond[other] < depths
        ramp_ids = np.where(behind & ~covered, own_ids[other], ramp_ids)
        outlined |= behind
    rim = (beyond < depths[above]) | (beyond < depths[left])
    bands = tones.astype(int)
    bands = np.clip(
        np.where(outlined, (bands - _OUTLINE_DARKENING) * covered, bands + rim), 0, _BRIGHTEST
    )
    return np.asarray(ramps[ramp_ids, bands] * (covered | outlined)[..., None])
