"""Seeded gradient noise."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.diorama.vector import Floats, dot, floor_within


def hash_cells(cells: NDArray[np.int64], seed: int) -> NDArray[np.uint32]:
    bits = (cells @ (0x8DA6B343, 0xD8163841, 0xCB1AB31F) + seed).astype(np.uint32)
    bits = (bits ^ bits >> 16) * np.uint32(0x7FEB352D)
    bits = (bits ^ bits >> 15) * np.uint32(0x846CA68B)
    return np.asarray(bits ^ bits >> 16)


def gradient_noise(points: Floats, seed: int) -> Floats:
    cells = floor_within(points, -(2**24), 2**24)
    t = points - cells.astype(np.float32)
    blend = t * t * t * (t * (t * 6 - 15) + 10)
    values = []
    for z, y, x in product((0, 1), repeat=3):
        bits = hash_cells(cells + np.array([x, y, z]), seed)
        slopes = np.stack([bits >> shift & 255 for shift in (0, 8, 16)], axis=-1)
        values.append(dot(slopes.astype(np.float32) - 127.5, t - np.array([x, y, z], np.float32)))
    for axis in range(3):
        pairs = zip(values[::2], values[1::2], strict=True)
        values = [low + (high - low) * blend[..., axis] for low, high in pairs]
    return np.asarray(values[0] / 64)


def fractal_noise(points: Floats, seed: int, octaves: int, gain: float) -> Floats:
    total = np.zeros(points.shape[:-1], np.float32)
    strength = np.float32(1)
    for octave in range(octaves):
        total += strength * gradient_noise(points, seed + octave)
        strength *= np.float32(gain)
        points = points * 2 + 0.375
    return total
