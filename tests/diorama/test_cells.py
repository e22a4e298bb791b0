"""Every sign pattern of a cell, set among neighbours in a real mesh."""

from itertools import product

import numpy as np
import pytest

from diorama.solids import assert_closed, assert_pedestal
from pixelcore._native import diorama as kernels
from pixelcore.reference.diorama import cells


def solid_of(samples, levels):
    samples = samples.astype(np.float32)
    samples[..., 0], samples[..., -1] = -1, 1
    levels = np.array(levels, np.uint8)
    patches = kernels.mesh_pillars(samples, levels, list(np.ndindex(levels.shape)))
    return *kernels.weld(patches), np.concatenate([kinds for *_, kinds in patches])


def signs(pattern, shape):
    return 1 - 2 * (pattern >> np.arange(np.prod(shape)) & 1).reshape(shape)


@pytest.mark.parametrize("around", [-1, 0, 1])
def test_all_256_regular_patterns_meet_their_neighbours(around):
    samples = np.full((4, 4, 3 * 256 + 3), around)
    for pattern in range(256):
        samples[1:3, 1:3, 3 * pattern + 2 : 3 * pattern + 4] = signs(pattern, (2, 2, 2))
    assert_closed(*solid_of(samples, [[0]])[:2])


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_all_4096_pairs_of_regular_cells_share_a_face(axis):
    shape = np.roll([3, 2, 2], axis)
    tiles = np.array([signs(pattern, shape) for pattern in range(4096)]).reshape(4, 4, 256, *shape)
    samples = tiles.transpose(0, 3, 1, 4, 2, 5).reshape(shape * (4, 4, 256))
    assert_closed(*solid_of(np.pad(samples, [(0, 0), (0, 0), (1, 1)]), [[0]])[:2])


@pytest.mark.parametrize("side", ["low x", "high x", "low z", "high z"])
def test_all_512_transition_patterns_meet_their_neighbours_and_the_walls(side):
    # The seam is at x = 16. Patterns lie along it, two cells apart, with one at each wall.

    rng = np.random.default_rng(0)
    for half in range(2):
        block = np.full((7, 25, 4 * 128 + 3), -1.0)
        block[:, 15:18] = rng.choice([-3, -0.5, 0, 0.5, 3], block[:, 15:18].shape)
        for index in range(256):
            z, y = index % 2 * 4, index // 2 * 4 + 2
            block[z : z + 3, 16, y : y + 3] = signs(half * 256 + index, (3, 3))
        block = np.pad(block, [(0, 0), (0, 0), (0, 2)])
        levels = np.array([[0, 1] if "low" in side else [1, 0]])
        if "z" in side:
            block, levels = block.transpose(1, 0, 2).copy(), levels.T
        vertices, faces, kinds = solid_of(block, levels)
        assert (kinds == 3).sum() > 512
        assert_pedestal(vertices, faces, kinds % 3, np.subtract(block.shape, 1)[[1, 2, 0]])


@pytest.mark.parametrize(("across", "up"), [(1, 1), (1, 2), (2, 1), (2, 2)])
def test_every_pattern_of_every_shape_crosses_each_edge_once(across, up):
    faces = cells.cell_faces(across, up)
    edges = {face.edge(at) for face in faces for at in range(len(face.nodes))}
    for solid in product((False, True), repeat=(across + 1) * (up + 1) + 4):
        loops = cells.trace(across, up, solid)
        crossed = sorted(edge for loop in loops for edge in loop.edges)
        assert crossed == sorted((a, b) for a, b in edges if solid[a] != solid[b])
        assert across * up > 1 or not any(loop.needs_hub for loop in loops)
