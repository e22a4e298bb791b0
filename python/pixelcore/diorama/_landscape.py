"""The built-in field: terraced hills round a peak, with overhangs and caves."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from pixelcore._native import diorama as kernels
from pixelcore.diorama._arguments import Size
from pixelcore.diorama._volume import Floats, empty_samples, slabs

_TERRACES = 3.6
_LOWLAND = 0.25  # Of the height: the pedestal that shows the strata.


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
    # Caves stay back from cliffs, which they would wear to lace.
    roof = _lowest_nearby(heights, 3) + 0.015 * scale
    samples = empty_samples(size)
    for slab in slabs(size):
        block = samples[slab]
        np.subtract(np.arange(size[1] + 1, dtype=np.float32), heights[slab, :, None], out=block)
        if overhang:
            _lean(block, slab.start, heights, seed, scale, overhang)
            _hollow(block, slab.start, roof[slab], seed, scale, overhang)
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
    block: Floats, first_z: int, heights: Floats, seed: int, scale: float, overhang: float
) -> None:
    """Pushes the ground sideways by an amount that changes with y: cliffs lean, and flats stay."""
    push = 0.05 * scale * overhang
    z, x, y = np.nonzero(np.abs(block) < 0.3 * scale)
    u, v, w = x * (3.5 / scale), y * (11 / scale), (z + first_z) * (3.5 / scale)
    moved = (
        z + first_z + push * noise(u, v, w, seed + 60),
        x + push * noise(u, v, w, seed + 70),
    )
    block[z, x, y] = y - _bilinear(heights, *moved)


def _hollow(
    block: Floats, first_z: int, roof: Floats, seed: int, scale: float, overhang: float
) -> None:
    """Opens caves, which close up towards `roof` and the floor."""
    z, x, y = np.nonzero(np.arange(block.shape[2]) < roof[..., None])
    u, v, w = x * (2.6 / scale), y * (5.5 / scale), (z + first_z) * (2.6 / scale)
    room = np.minimum(roof[z, x] - y, y + 0.02 * scale) / (0.1 * scale)
    cave = noise(u, v, w, seed + 80, 2, 0.3) - (0.62 - 0.4 * overhang)
    cave -= 1.6 * np.maximum(1 - room, 0) ** 2
    block[z, x, y] = np.maximum(block[z, x, y], cave * (0.2 * scale))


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
