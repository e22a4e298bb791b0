"""The geometry kernels beside their twins and peers, on masks like burnt blobs."""

import cc3d
import cv2
import mapbox_earcut
import numpy as np
import pytest
from geometry.masks import burnt_blob

from pixelcore._native import geometry as native
from pixelcore.reference.systems import geometry as reference

SIZES = (64, 256, 1024)

cv2.setNumThreads(1)


def opencv_components(mask):
    """Labels, boxes, counts and centroids."""
    return cv2.connectedComponentsWithStats(mask, connectivity=4)


def cc3d_components(mask):
    """Labels, boxes, counts and centroids."""
    labels = cc3d.connected_components(mask, connectivity=4, binary_image=True)
    return labels, cc3d.statistics(labels, no_slice_conversion=True)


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


PEERS = {
    "components": {"OpenCV": opencv_components, "cc3d": cc3d_components},
    "triangles": {"OpenCV + earcut": opencv_earcut_triangles},
    "convex_pieces": {},
}


def cases():
    for work, peers in PEERS.items():
        for size in SIZES:
            twin = {"twin": getattr(reference, work)} if size == SIZES[0] else {}
            for side, kernel in {"native": getattr(native, work), **twin, **peers}.items():
                yield pytest.param(work, size, side, kernel, id=f"{work}-{size}-{side}")


@pytest.mark.parametrize(("work", "size", "side", "kernel"), list(cases()))
def test_mask_kernel(benchmark, work, size, side, kernel):
    benchmark.group = f"{work} {size}²"
    benchmark.extra_info["side"] = side
    assert np.any(benchmark(kernel, burnt_blob(np.random.default_rng(1), size))[0])


@pytest.mark.parametrize(("side", "backend"), [("native", native), ("twin", reference)])
def test_terrain_chains(benchmark, side, backend):
    benchmark.group = "terrain_chains 32²"
    benchmark.extra_info["side"] = side
    margin = backend.TERRAIN_MARGIN
    y, x = np.indices((32 + 2 * margin,) * 2)
    hill = (y > 18 + 6 * np.sin(x / 7)).astype(np.uint8)
    assert len(benchmark(backend.terrain_chains, hill, margin)[0]) >= 4
