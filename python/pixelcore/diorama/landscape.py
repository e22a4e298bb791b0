"""The built-in field: terraced hills round a peak, with overhangs and caves."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from pixelcore._native import diorama as kernels
from pixelcore.diorama.arguments import Size
from pixelcore.diorama.volume import Floats, empty_samples, slabs

_TERRACES = 3.6
_LOWLAND = 0.28  # Of the height: the pedestal that shows the strata.


def noise(
    x: ArrayLike, y: ArrayLike, z: ArrayLike, seed: int, octaves: int = 1, gain: float = 0.5
) -> Floats:
    points = np.stack(np.broadcast_arrays(x, y, z), axis=-1, dtype=np.float32)
    return kernels.fractal_noise(points, seed % 2**32, octaves, gain)


def sample_landscape(
    size: Size, seed: int, height: float, roughness: float, overhang: float
) -> Floats:
    # Features grow with the height, so that slopes stay the same, but one always fits in the box.
    scale = max(8.0, min(1.3 * height, 0.7 * max(size[0], size[2])))
    heights = (height * _relief(size, seed, scale, roughness)).astype(np.float32)
    samples = empty_samples(size)
    np.subtract(np.arange(size[1] + 1, dtype=np.float32), heights[..., None], out=samples)
    if overhang:
        _lean(samples, size, heights, seed, scale, overhang)
        _hollow(samples, size, heights, seed, scale, overhang)
    return samples


def _relief(size: Size, seed: int, scale: float, roughness: float) -> Floats:
    """Heights from `_LOWLAND` to 1, as [z, x]."""
    z, x = np.ogrid[: size[2] + 1, : size[0] + 1]
    u, v = x / scale + 0.31, z / scale + 0.57
    u, v = (at + 0.13 * noise(1.7 * u, 0.4, 1.7 * v, seed + n) for at, n in ((u, 10), (v, 20)))

    def layer(frequency: float, salt: int, octaves: int = 1) -> Floats:
        gain = 0.25 + 0.45 * roughness
        return noise(frequency * u, 0.5, frequency * v, seed + salt, octaves, gain)

    # High ground keeps away from the walls, so that the peak can be seen from every side.
    from_middle = (2 * x / size[0] - 1) ** 2 + (2 * z / size[2] - 1) ** 2
    land = _normalised(0.5 * layer(1.15, 0, 4) + 1.6 / (1 + 2.6 * from_middle))
    peak = np.maximum(land - 0.5, 0) * 2

    canyon = 1 - _smoothstep(np.abs(layer(0.75, 90, 2)), 0.05, 0.15)
    step, rest = np.divmod(0.62 + np.minimum(land, 0.62) * _TERRACES, 1)
    sheer = 0.84 * np.clip(1.05 + 1.2 * layer(2, 30), 0.4, 1)
    terraces = (step + rest + (_smoothstep(rest, 0.66, 0.86) - rest) * sheer) / _TERRACES
    terraces *= 1 - canyon * (1 - _smoothstep(land, 0.25, 0.55))

    ridges = 1 - 0.62 * np.abs(layer(3, 40, 3))
    bumps = 0.024 * roughness * layer(6, 50, 2)
    return _LOWLAND + (1 - _LOWLAND) * _normalised(terraces + 1.45 * peak**1.7 * ridges + bumps)


def _lean(
    samples: Floats, size: Size, heights: Floats, seed: int, scale: float, overhang: float
) -> None:
    """Pushes the ground sideways by an amount that changes with y: cliffs lean, and flats stay."""
    push = 0.05 * scale * overhang
    # The surface cannot leave the range of the heights within reach of the push.
    reach = math.ceil(push) + 1
    low, high = _lowest_nearby(heights, reach) - 1, 1 - _lowest_nearby(-heights, reach)
    ys = np.arange(size[1] + 1, dtype=np.float32)
    for slab in slabs(size):
        z, x, y = np.nonzero((low[slab, :, None] <= ys) & (ys <= high[slab, :, None]))
        z += slab.start
        u, v, w = x * (3.5 / scale), y * (11 / scale), z * (3.5 / scale)
        dz, dx = (push * np.clip(noise(u, v, w, seed + salt), -1, 1) for salt in (60, 70))
        samples[z, x, y] = y - _bilinear(heights, z + dz, x + dx)


def _hollow(
    samples: Floats, size: Size, heights: Floats, seed: int, scale: float, overhang: float
) -> None:
    """Opens caves, which close up towards the surface and the floor."""
    # They stay back from cliffs too, which they would wear to lace.
    roof = _lowest_nearby(heights, 3) + 0.015 * scale
    ys = np.arange(min(size[1], max(0, math.ceil(roof.max()))) + 1)
    # Caves are many cells wide, so their noise is read sparsely and filled in.
    step = max(1, round(scale / 40))
    for slab in slabs(size):
        axes = np.arange(slab.start, slab.stop), np.arange(size[0] + 1), ys
        z, x, y = np.ix_(*(np.arange(at[0] // step, at[-1] // step + 2) * step for at in axes))
        cave = noise(x * (2.6 / scale), y * (5.5 / scale), z * (2.6 / scale), seed + 80, 2, 0.3)
        for axis in (2, 1, 0):
            cave = _filled_in(cave, axis, axes[axis], step)
        room = np.minimum(roof[slab, :, None] - ys, ys + 0.02 * scale, dtype=np.float32)
        cave -= 0.62 - 0.4 * overhang + 1.6 * np.maximum(1 - room / (0.1 * scale), 0) ** 2
        block = samples[slab, :, : len(ys)]
        np.maximum(block, cave * (0.2 * scale), out=block, where=room > 0)


def _filled_in(values: Floats, axis: int, at: NDArray[np.int64], step: int) -> Floats:
    """Linear along one axis, between values that stand at the multiples of `step` round `at`."""
    index = at // step - at[0] // step
    share = (at % step / step).astype(np.float32).reshape(-1, *[1] * (2 - axis))
    return np.asarray(
        values.take(index, axis) + np.diff(values, axis=axis).take(index, axis) * share
    )


def _lowest_nearby(heights: Floats, reach: int) -> Floats:
    for _ in range(2):
        padded = np.pad(heights, [(0, 0), (reach, reach)], "edge")
        heights = sliding_window_view(padded, 2 * reach + 1, axis=1).min(axis=-1).T
    return heights


def _bilinear(values: Floats, row: Floats, column: Floats) -> Floats:
    row, column = np.clip(row, 0, len(values) - 1), np.clip(column, 0, values.shape[1] - 1)
    i = np.minimum(row.astype(int), len(values) - 2)
    j = np.minimum(column.astype(int), values.shape[1] - 2)
    back = values[i, j] + (values[i, j + 1] - values[i, j]) * (column - j)
    front = values[i + 1, j] + (values[i + 1, j + 1] - values[i + 1, j]) * (column - j)
    return np.asarray(back + (front - back) * (row - i), np.float32)


def _smoothstep(value: Floats, low: float, high: float) -> Floats:
    t = np.clip((value - low) / (high - low), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def _normalised(values: Floats) -> Floats:
    return np.asarray((values - values.min()) / max(np.ptp(values), 1e-9))
