"""The sampled field.

The lowest layer of samples is always solid and the highest never is. That is all that the mesher
needs to make a closed solid, whatever lies between.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pixelcore.diorama.arguments import Point3, Size

Floats = NDArray[np.float32]
Footprint = tuple[slice, slice]

_SLAB_SAMPLES = 2**22


def slabs(size: Size) -> Iterator[slice]:
    """Ranges of z that cover the samples, each small enough to hold temporaries for."""
    step = max(1, _SLAB_SAMPLES // ((size[0] + 1) * (size[1] + 1)))
    for start in range(0, size[2] + 1, step):
        yield slice(start, min(start + step, size[2] + 1))


def empty_samples(size: Size) -> Floats:
    """One sample at each whole coordinate, laid out [z, x, y] so that a column is contiguous."""
    return np.empty((size[2] + 1, size[0] + 1, size[1] + 1), np.float32)


class Volume:
    def __init__(self, samples: Floats) -> None:
        self.samples = samples
        self.size: Size = (samples.shape[1] - 1, samples.shape[2] - 1, samples.shape[0] - 1)
        _close(samples)

    def sculpt(self, center: Point3, radius: float, add: bool) -> Footprint | None:
        """Adds or carves a ball, and gives the ranges of z and x in which samples changed."""
        # Samples just outside the ball tell the mesher where its surface is.
        reach = radius + 1
        xs, ys, zs = (
            slice(max(0, math.ceil(at - reach)), min(side, math.floor(at + reach)) + 1)
            for at, side in zip(center, self.size, strict=True)
        )
        if any(span.start >= span.stop for span in (xs, ys, zs)):
            return None
        x, y = np.ogrid[xs, ys]
        in_plane = (x - center[0]) ** 2 + (y - center[1]) ** 2
        for z in range(zs.start, zs.stop):
            ball = np.sqrt(in_plane + (z - center[2]) ** 2) - radius
            old = self.samples[z, xs, ys]
            np.copyto(old, np.minimum(old, ball) if add else np.maximum(old, -ball), where=ball < 1)
        _close(self.samples[zs, xs])
        return zs, xs

    def heights(self, footprint: Footprint) -> Floats:
        """The highest ground in each column."""
        rows = []
        for columns in self.samples[footprint]:
            top = self.size[1] - np.argmax(columns[:, ::-1] < 0, axis=1)
            index = np.arange(len(columns))
            below, above = columns[index, top], columns[index, top + 1]
            rows.append(top + below / (below - above))
        return np.array(rows, np.float32)

    def section(self, z: float) -> NDArray[np.bool_]:
        """Which cells of a plane of constant z have their centres in the ground, as [x, y]."""
        near = min(int(z), self.size[2] - 1)
        back, front = self.samples[near : near + 2].astype(np.float64)
        plane = back * (near + 1 - z) + front * (z - near)
        return np.asarray(plane[:-1, :-1] + plane[1:, :-1] + plane[:-1, 1:] + plane[1:, 1:] < 0)


def _close(columns: Floats) -> None:
    """Stops the ground at the ceiling, and leaves at least ¾ of a cell of it on the floor."""
    columns[..., -1] = np.maximum(columns[..., -1], 0)
    columns[..., 0] = np.minimum(np.minimum(columns[..., 0], -3 * columns[..., 1]), -1e-30)
