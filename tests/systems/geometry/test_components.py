import numpy as np
import pytest
from scipy import ndimage

from pixelcore._native import geometry as native
from pixelcore.reference.systems import geometry as reference
from systems.geometry.masks import random_masks


def test_components_agree_with_scipy():
    for mask in random_masks(4, 200, 200):
        labels, boxes, counts = native.components(mask)
        expected, _ = ndimage.label(mask)
        assert np.array_equal(labels, expected)
        assert counts.tolist() == np.bincount(expected.ravel())[1:].tolist()
        assert boxes.tolist() == [
            [x.start, y.start, x.stop - x.start, y.stop - y.start]
            for y, x in ndimage.find_objects(expected)
        ]


@pytest.mark.parametrize("backend", [native, reference])
@pytest.mark.parametrize("kernel", ["components", "triangles", "convex_pieces"])
@pytest.mark.parametrize(("shape", "message"), [((5,), "two-dim"), ((1, 4097), "at most 4096")])
def test_bad_masks_are_refused(backend, kernel, shape, message):
    with pytest.raises(ValueError, match=message):
        getattr(backend, kernel)(np.ones(shape, np.uint8))
