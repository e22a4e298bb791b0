"""An orthographic triangle rasteriser, with corners snapped to 256ths of a pixel."""

from typing import Any

import numpy as np

from pixelcore.reference.diorama.patch import FLOOR, WALL
from pixelcore.reference.diorama.vector import (
    Bytes,
    Floats,
    Ints,
    area_vectors,
    dot,
    floor_within,
    project,
    unit,
)

_PIXEL = 256
_FAR = 2**29  # Products of two differences still fit in 64 bits.


def rasterize(
    vertices: Floats, faces: Ints, projection: Floats, width: int, height: int
) -> tuple[Ints, Floats, Floats]:
    """For each pixel: the nearest front face or -1, its depth, and the weights of its corners.

    A pixel's centre is inside a triangle if it is on the inner side of all three edges. That is
    decided in integers, so no pixel falls between two triangles.
    """
    seen = np.full((height, width), -1, np.int32)
    depths = np.full((height, width), np.inf, np.float32)
    weights = np.zeros((height, width, 3), np.float32)
    projected = project(projection, vertices)
    corners = floor_within(projected[:, :2] * _PIXEL, -_FAR, _FAR) - _PIXEL // 2

    for index, face in enumerate(faces):
        a, b, c = corners[face]
        area = _twice_area(a, b, *c)
        left, top = np.maximum(-(-corners[face].min(axis=0) // _PIXEL), 0)
        right, bottom = np.minimum(corners[face].max(axis=0) // _PIXEL + 1, (width, height))
        if area <= 0 or left >= right or top >= bottom:
            continue
        part = np.s_[top:bottom, left:right]
        y, x = np.mgrid[part] * _PIXEL
        areas = np.stack([_twice_area(p, q, x, y) for p, q in ((b, c), (c, a), (a, b))], axis=-1)
        shares = areas.astype(np.float32) * (1 / np.float32(area))
        depth = dot(shares, projected[face, 2])
        nearer = (areas >= 0).all(axis=-1) & (depth < depths[part])
        seen[part][nearer] = index
        depths[part][nearer] = depth[nearer]
        weights[part][nearer] = shares[nearer]
    return seen, depths, weights


def interpolate(
    vertices: Floats, normals: Floats, faces: Ints, roles: Bytes, seen: Ints, weights: Floats
) -> tuple[Floats, Floats]:
    """The point and the normal that each pixel shows: smooth on top, and flat elsewhere."""
    covered = seen >= 0
    corners, shares = faces[seen[covered]], weights[covered]

    def blend(values: Floats) -> Floats:
        a, b, c = values[corners.T]
        return np.asarray(a + (b - a) * shares[:, 1:2] + (c - a) * shares[:, 2:])

    flat = np.isin(roles[seen[covered]], (WALL, FLOOR))[:, None]
    out_points, out_normals = np.zeros_like(weights), np.zeros_like(weights)
    out_points[covered] = blend(vertices)
    out_normals[covered] = unit(np.where(flat, area_vectors(vertices, corners), blend(normals)))
    return out_points, out_normals


def _twice_area(a: Any, b: Any, x: Any, y: Any) -> Any:
    return (b[1] - a[1]) * (x - a[0]) - (b[0] - a[0]) * (y - a[1])
