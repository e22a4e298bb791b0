"""Seeded gradient noise."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.diorama.vector import Floats, dot, floor_within

# Large odd numbers, which spread a change in any bit over the whole hash.
_AXIS_FACTORS = (0x8DA6B343, 0xD8163841, 0xCB1AB31F)
_FIRST_MIX, _SECOND_MIX = np.uint32(0x7FEB352D), np.uint32(0x846CA68B)
_FARTHEST_CELL = 2**24  # Beyond this, float32 cannot tell whole numbers apart.
_MIDDLE_BYTE = 127.5
_AMPLITUDE = 64  # Dividing by this brings the noise roughly between -1 and 1.
# Noise is zero at whole coordinates. This shift keeps the octaves' zeros from lining up.
_OCTAVE_SHIFT = 0.375


def hash_cells(cells: NDArray[np.int64], seed: int) -> NDArray[np.uint32]:
    """32 random bits for each cell, which depend only on its place and the seed."""
    bits = (cells @ _AXIS_FACTORS + seed).astype(np.uint32)
    bits = (bits ^ bits >> 16) * _FIRST_MIX
    bits = (bits ^ bits >> 15) * _SECOND_MIX
    return np.asarray(bits ^ bits >> 16)


def gradient_noise(points: Floats, seed: int) -> Floats:
    """Perlin's noise: each corner of a cell has a random slope, and a quintic curve blends them."""
    cells = floor_within(points, -_FARTHEST_CELL, _FARTHEST_CELL)
    t = points - cells.astype(np.float32)
    blend = t * t * t * (t * (t * 6 - 15) + 10)
    values = []
    for z, y, x in product((0, 1), repeat=3):
        bits = hash_cells(cells + np.array([x, y, z]), seed)
        slopes = np.stack([bits >> shift & 255 for shift in (0, 8, 16)], axis=-1)
        values.append(
            dot(slopes.astype(np.float32) - _MIDDLE_BYTE, t - np.array([x, y, z], np.float32))
        )
    for axis in range(3):
        pairs = zip(values[::2], values[1::2], strict=True)
        values = [low + (high - low) * blend[..., axis] for low, high in pairs]
    return np.asarray(values[0] / _AMPLITUDE)


def fractal_noise(points: Floats, seed: int, octaves: int, gain: float) -> Floats:
    """A sum of octaves, each twice as fine as the last and `gain` times as strong."""
    total = np.zeros(points.shape[:-1], np.float32)
    strength = np.float32(1)
    for octave in range(octaves):
        total += strength * gradient_noise(points, seed + octave)
        strength *= np.float32(gain)
        points = points * 2 + _OCTAVE_SHIFT
    return total
