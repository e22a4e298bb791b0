"""The twin of cpp/streaming: the built-in landscape, worked out over whole arrays."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.runtime.streaming.noise import Noise
from pixelcore.reference.runtime.streaming.surface import ground_at, sky
from pixelcore.reference.runtime.streaming.underground import earth

__all__ = ["landscape"]


def landscape(seed: int, left: int, top: int, width: int, height: int) -> NDArray[np.uint8]:
    """The `Stuff` in a box of the world. Each cell depends on the seed and its place alone."""
    x = np.arange(left, left + width, dtype=np.int64)[None, :]
    y = np.arange(top, top + height, dtype=np.int64)[:, None]
    noise = Noise(seed)
    ground = ground_at(noise, x)
    return np.array(np.where(y < ground, sky(noise, x, y), earth(noise, x, y, ground)), np.uint8)
