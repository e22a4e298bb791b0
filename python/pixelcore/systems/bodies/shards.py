"""How a brittle body cracks: into shards that are smallest about the point of impact."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point

_PIXELS_PER_SHARD = 36
_FEWEST_SHARDS, _MOST_SHARDS = 3, 24
# Odd multipliers that mix the bits of a number well.
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
_HALF, _DRAW_SHIFT = np.uint64(32), np.uint64(48)


def shard_labels(solid: NDArray[np.bool_], impact: Point, seed: int) -> NDArray[np.int32]:
    """Numbers each pixel's shard from 1. `impact` is in pixels from the corner of `solid`.

    A few pixels are drawn by lot, with better odds near the impact, and every pixel goes to the
    nearest of those. It is all in whole numbers, so that every platform agrees.
    """
    rows, columns = np.nonzero(solid)
    count = min(max(len(rows) // _PIXELS_PER_SHARD, _FEWEST_SHARDS), _MOST_SHARDS)
    draws = np.arange(len(rows), dtype=np.uint64) + np.uint64(seed % 2**63)
    for mixer in _MIXERS:
        draws *= mixer
        draws ^= draws >> _HALF
    # Without this much added, the shards at the impact would be too small to be bodies.
    core = len(rows) // count
    distances = (columns - int(impact[0])) ** 2 + (rows - int(impact[1])) ** 2 + core
    lots = (draws >> _DRAW_SHIFT).astype(np.int64) * distances
    labels, nearest = np.zeros(solid.shape, np.int32), np.full(len(rows), np.iinfo(np.int64).max)
    for label, center in enumerate(lots.argsort(kind="stable")[:count], 1):
        distances = (columns - columns[center]) ** 2 + (rows - rows[center]) ** 2
        nearer = distances < nearest
        nearest[nearer], labels[rows[nearer], columns[nearer]] = distances[nearer], label
    return labels
