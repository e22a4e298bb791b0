from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import shapely

from pixelcore._native import geometry as native
from pixelcore.reference.systems import geometry as reference
from systems.geometry.masks import random_masks, split

MARGIN = native.TERRAIN_MARGIN


def world_chains(solid):
    """The chains of every tile of a walled world, in world cells."""
    walled = np.pad(solid.astype(np.uint8), MARGIN, constant_values=1)
    size = 32 + 2 * MARGIN
    return [
        chain + np.array([x, y])
        for y in range(0, solid.shape[0], 32)
        for x in range(0, solid.shape[1], 32)
        for chain in split(native.terrain_chains(walled[y : y + size, x : x + size], MARGIN))
    ]


def segments(solid):
    return np.array([pair for chain in world_chains(solid) for pair in pairwise(chain[1:-1])])


def winding_at_centres(lines, shape):
    winding = np.zeros(shape, int)
    for (x0, y0), (x1, y1) in lines:
        for y in range(int(np.ceil(min(y0, y1) - 0.5)), int(np.ceil(max(y0, y1) - 0.5))):
            x = x0 + (x1 - x0) * (y + 0.5 - y0) / (y1 - y0)
            winding[y, int(x + 0.5) :] += 1 if y1 > y0 else -1
    return winding


def test_chains_join_into_loops_wound_round_exactly_the_open_cells():
    for mask in random_masks(7, 60, 64):
        solid = np.pad(mask != 0, (0, 64), "symmetric")[:64, :64]
        if solid.all():
            continue
        lines = segments(solid)
        assert Counter(map(tuple, lines[:, 0])) == Counter(map(tuple, lines[:, 1]))
        assert shapely.MultiLineString(list(lines)).is_simple
        assert np.array_equal(winding_at_centres(lines, solid.shape), ~solid)
        for chain in world_chains(solid):
            assert len(chain) >= 4
            assert np.hypot(*np.diff(chain, axis=0).T).min() >= 0.25


@pytest.mark.parametrize("floor", [20, 31, 32, 33, 64])
def test_flat_floors_and_walls_lie_on_cell_edges(floor):
    solid = np.indices((64, 96))[0] >= floor
    outline = shapely.MultiLineString(list(segments(solid)))
    assert outline.equals(shapely.box(0, 0, 96, floor).boundary)


@pytest.mark.parametrize("tread", [1, 2, 3, 4, 7, 12])
def test_staircases_become_slopes_across_seams(tread):
    y, x = np.indices((160, 128))
    lines = segments(y > 10 + x // tread)
    inner = lines[((lines > (12, 5)) & (lines < (116, 160))).all(axis=(1, 2))]
    run, rise = (inner[:, 1] - inner[:, 0]).T
    assert run.sum() >= 64
    assert (rise >= 0).all()
    assert (rise / run).max() <= max(1 / tread, 3 / 8)


def test_a_diagonal_wall_of_single_cells_is_closed():
    solid = np.eye(64, dtype=bool)
    outline = shapely.MultiLineString(list(segments(solid)))
    for corner in range(2, 63):
        assert outline.intersects(shapely.LineString([(corner + 1, corner - 1), (corner, corner)]))


def test_an_island_has_its_own_vertices_as_ghosts():
    solid = np.zeros((32 + 2 * MARGIN,) * 2, np.uint8)
    solid[MARGIN + 5 : MARGIN + 9, MARGIN + 3 : MARGIN + 9] = 1
    (chain,) = split(native.terrain_chains(solid, MARGIN))
    assert chain.tolist() == [[3, 5], [9, 5], [9, 9], [3, 9], [3, 5], [9, 5], [9, 9]]


@pytest.mark.parametrize("backend", [native, reference])
@pytest.mark.parametrize(("size", "margin"), [(34, 1), (35, 2), (36, 2**30)])
def test_a_wrong_size_or_margin_is_refused(backend, size, margin):
    with pytest.raises(ValueError, match="margin"):
        backend.terrain_chains(np.ones((size, size), np.uint8), margin)
