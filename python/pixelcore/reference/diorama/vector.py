"""Arithmetic on arrays whose last axis is x, y and z."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]


def dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2])


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.sqrt(dot(vectors, vectors)), 1e-20)[..., None])


def area_vectors(vertices: Floats, faces: Ints) -> Floats:
    a, b, c = (vertices[faces[..., corner]] for corner in range(3))
    return np.asarray(np.cross(b - a, c - a))


def project(projection: Floats, points: Floats) -> Floats:
    return np.stack([dot(row[:3], points) + row[3] for row in projection], axis=-1)


def floor_within(values: Floats, low: int, high: int) -> NDArray[np.int64]:
    return np.asarray(np.floor(np.clip(values, low, high)), np.int64)
