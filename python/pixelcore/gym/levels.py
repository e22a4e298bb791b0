"""What a task makes its levels with: cells and dice for many worlds at once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixelcore.core import checks
from pixelcore.core.materials import Materials
from pixelcore.errors import BadValueError

Seeds = NDArray[np.uint64]


def next_seeds(seeds: Seeds, stream: int = 1) -> Seeds:
    """The next seed after each, by SplitMix64. Each stream gives an unrelated one."""
    bits: Seeds = seeds + np.uint64(stream * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return bits


def rects(x: ArrayLike, y: ArrayLike, width: ArrayLike, height: ArrayLike) -> NDArray[Any]:
    """The `(n, 4)` array that a `WorldBatch` takes. Each part is one number, or one a world."""
    return np.stack(np.broadcast_arrays(x, y, width, height), axis=-1)


class Levels:
    """New levels, all air at first. `ids` holds their materials, as `[level, y, x]`.

    Each level has dice of its own, so it is the same whichever others are made along with it.
    """

    def __init__(self, seeds: Seeds, width: int, height: int, materials: Materials) -> None:
        self.ids = np.zeros((len(seeds), height, width), np.uint8)
        self._seeds, self._materials = seeds, materials
        # Each draw takes a stream of its own. Stream 1 is kept for the seed of the next episode.
        self._stream = 1

    def __len__(self) -> int:
        return len(self.ids)

    def integers(self, low: ArrayLike, high: ArrayLike) -> NDArray[np.int64]:
        """For each level, a whole number from `low` up to but not including `high`."""
        span = np.subtract(high, low, dtype=np.int64)
        if (span < 1).any():
            raise BadValueError("integers needs a high that is above its low, for every level")
        self._stream += 1
        draws = next_seeds(self._seeds, self._stream) % span.astype(np.uint64)
        return np.add(draws.astype(np.int64), low, dtype=np.int64)

    def fill(self, rects: ArrayLike, material: str | ArrayLike) -> None:
        """Fills a rect of each level, with a material by name or with an id for each level."""
        x, y, width, height = np.reshape(rects, (-1, 4)).T[..., None]
        columns, rows = np.arange(self.ids.shape[2]), np.arange(self.ids.shape[1])
        across, down = (columns >= x) & (columns < x + width), (rows >= y) & (rows < y + height)
        ids = np.asarray(self._materials[material].id if isinstance(material, str) else material)
        if ids.dtype.kind not in "iu" or ((ids < 0) | (ids >= len(self._materials))).any():
            raise BadValueError(
                f"material must be a name, or ids from 0 to {len(self._materials) - 1},"
                f" not {checks.shown(material)}"
            )
        # Only the rows that some level fills are visited, since most rects are flat.
        (used,) = down.any(axis=0).nonzero()
        if len(used):
            band = slice(used[0], used[-1] + 1)
            inside = down[:, band, None] & across[:, None]
            np.copyto(self.ids[:, band], ids.reshape(-1, 1, 1).astype(np.uint8), where=inside)
