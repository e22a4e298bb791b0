"""What a body's new shape costs, beside the libraries that one might use in its place."""

from functools import partial

import cv2
import mapbox_earcut
import numpy as np
import pytest

from pixelcore._native import geometry
from systems.geometry.masks import burnt_blob

MASKS = {
    "a burnt blob": burnt_blob(np.random.default_rng(1), 256),
    "noise": (np.random.default_rng(1).random((256, 256)) < 0.5).astype(np.uint8),
}

cv2.setNumThreads(1)


def opencv_earcut_triangles(mask):
    """Contours simplified to within a cell, then ear clipping. Nothing keeps the rings valid."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parts = {}
    for index, (contour, parent) in enumerate(
        zip(contours, hierarchy[0, :, 3].tolist(), strict=True)
    ):
        ring = cv2.approxPolyDP(contour, 1.0, True)[:, 0]
        if parent < 0:
            parts[index] = [ring]
        elif len(ring) >= 3:
            parts[parent].append(ring)
    triangles = []
    for rings in parts.values():
        if len(rings[0]) >= 3:
            vertices = np.concatenate(rings)
            ends = np.cumsum([len(ring) for ring in rings], dtype=np.uint32)
            triangles.append(vertices[mapbox_earcut.triangulate_int32(vertices, ends)])
    return triangles


def on(mask, kernel):
    return lambda: partial(kernel, MASKS[mask])


@pytest.mark.parametrize("mask", MASKS)
def test_components(table, mask):
    opencv = partial(cv2.connectedComponentsWithStats, connectivity=4)
    assert geometry.components(MASKS[mask])[0].max() == opencv(MASKS[mask])[0] - 1
    sides = {"pixelcore": on(mask, geometry.components), "OpenCV": on(mask, opencv)}
    notes = {"pixelcore": "Labels, boxes and counts", "OpenCV": "Centroids too"}
    table.time(f"The parts of {mask}, 256²", sides, calls=60, notes=notes)


def test_outlines(table):
    sides = {
        "pixelcore, convex pieces": on("a burnt blob", geometry.convex_pieces),
        "pixelcore, triangles": on("a burnt blob", geometry.triangles),
        "OpenCV and earcut": on("a burnt blob", opencv_earcut_triangles),
    }
    notes = {
        "pixelcore, convex pieces": "What a body's collider is made of",
        "OpenCV and earcut": "Triangles, which may be invalid",
    }
    table.time("The outline of a burnt blob, 256²", sides, calls=60, notes=notes)
