import numpy as np
import pytest

from pixelcore._native import geometry as native
from pixelcore.reference.systems import geometry as reference
from systems.geometry.masks import plank_with_a_sliver, random_masks

pytestmark = pytest.mark.parity


def assert_same(ours, theirs):
    for a, b in zip(ours, theirs, strict=True):
        assert (a.dtype, a.shape) == (b.dtype, b.shape)
        assert a.tobytes() == b.tobytes()


@pytest.mark.parametrize("kernel", ["components", "triangles", "convex_pieces"])
def test_mask_kernels_match_their_twins(kernel):
    plain = [np.zeros((0, 0)), np.zeros((3, 0)), np.zeros((4, 5)), np.ones((2, 64)), np.tri(128)]
    masks = [*random_masks(1, 150, 24), *random_masks(2, 6, 140), plank_with_a_sliver()]
    for mask in masks + [mask.astype(np.uint8) for mask in plain]:
        assert_same(getattr(native, kernel)(mask), getattr(reference, kernel)(mask))


def test_terrain_chains_match_their_twin():
    assert native.TERRAIN_MARGIN == reference.TERRAIN_MARGIN
    for i, mask in enumerate(random_masks(3, 90, 48)):
        margin = native.TERRAIN_MARGIN + (i % 5 == 0)
        size = 32 + 2 * margin
        solid = np.pad(mask, (0, size), "symmetric")[:size, :size]
        assert_same(native.terrain_chains(solid, margin), reference.terrain_chains(solid, margin))
        if i % 4:
            continue
        surfaces = (solid != 0) * np.random.default_rng(i).integers(1, 4, solid.shape, np.uint8)
        assert_same(
            native.coated_chains(surfaces, margin), reference.coated_chains(surfaces, margin)
        )
