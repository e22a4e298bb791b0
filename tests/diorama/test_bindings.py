"""The kernels refuse arrays that would send them outside their buffers."""

import numpy as np
import pytest

from pixelcore._native import diorama as kernels

SAMPLES = np.zeros((3, 3, 3), np.float32)
POINTS = np.zeros((3, 3), np.float32)
FACE = np.array([[0, 1, 2]], np.int32)
BYTE = np.zeros((1, 1), np.uint8)
PROJECTION = np.zeros((3, 4), np.float32)


@pytest.mark.parametrize(
    ("kernel", "arguments", "message"),
    [
        (kernels.mesh_pillars, (SAMPLES[:1], BYTE, []), "number of samples"),
        (kernels.mesh_pillars, (SAMPLES, BYTE.repeat(2, 0), []), "a level for each pillar"),
        (kernels.mesh_pillars, (SAMPLES, BYTE + 4, []), "no such level"),
        (kernels.mesh_pillars, (SAMPLES, BYTE, [(0, 1)]), "no such pillar"),
        (kernels.weld, ([(POINTS, BYTE, FACE, BYTE)],), "a flag for each vertex"),
        (kernels.top_normals, (POINTS, FACE - 1, BYTE), "does not exist"),
        (kernels.rasterize, (POINTS, FACE + 1, PROJECTION, 4, 4), "does not exist"),
        (kernels.rasterize, (POINTS, FACE, PROJECTION, 4, -4), "picture size"),
        (kernels.interpolate, (POINTS, POINTS, FACE, BYTE, FACE, POINTS), "no such face"),
        (kernels.classify, (POINTS, POINTS, SAMPLES, BYTE, (0, 0, 0), 0), "four values"),
        (kernels.paint, (BYTE + 1, BYTE, BYTE, np.zeros((1, 6, 4), np.uint8), 1), "no such ramp"),
    ],
)
def test_bad_arrays_are_refused(kernel, arguments, message):
    with pytest.raises(ValueError, match=message):
        kernel(*arguments)
