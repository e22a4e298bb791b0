import numpy as np
import pytest
import shapely
from scipy import ndimage

from pixelcore._native.geometry import convex_pieces, triangles
from pixelcore._native.physics import is_polygon
from systems.geometry.masks import plank_with_a_sliver, random_masks, split


def polygons(paths):
    vertices, starts = paths
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    return shapely.polygons(shapely.linearrings(vertices, indices=owners))


def cover(mask):
    return shapely.union_all(polygons(convex_pieces(mask)))


def solid_area(mask):
    y, x = np.nonzero(np.diff(mask != 0, axis=1, prepend=False, append=False))
    return shapely.union_all(shapely.box(x[::2], y[::2], x[1::2], y[::2] + 1))


def covers_centres(shape, mask):
    y, x = np.indices(mask.shape) + 0.5
    return shapely.intersects_xy(shape, x, y)


def assert_fit_for_box2d(paths):
    shapes = polygons(paths)
    sizes = np.diff(paths[1])
    assert sizes.min() >= 3
    assert sizes.max() <= 8
    assert shapely.is_ccw(shapely.get_exterior_ring(shapes)).all()
    assert shapely.area(shapes).min() >= 1 / 8
    assert np.array_equal(shapely.get_num_coordinates(shapely.convex_hull(shapes)), sizes + 1)
    for piece in split(paths):
        assert is_polygon(piece.astype(np.float32))


def assert_follows(mask):
    # Pieces may overlap, and the rounding of their crossings would leave hairline cracks.
    shape = shapely.union_all(
        shapely.buffer(polygons(convex_pieces(mask)), 1e-6, join_style="bevel")
    )
    solid = solid_area(mask)
    outline = shapely.points(shapely.get_coordinates(shape.boundary.segmentize(0.5)))
    edge = solid.boundary
    shapely.prepare(edge)
    assert shapely.dwithin(edge, outline, 1).all()
    covered = covers_centres(shape, mask)
    assert covered[mask != 0].all()
    in_open_3x3 = ndimage.binary_erosion(mask == 0, np.ones((3, 3)), border_value=1)
    assert not covered[in_open_3x3].any()


def test_pieces_of_random_masks_are_valid_and_follow_the_outline():
    for mask in random_masks(5, 2000, 24):
        if mask.any():
            assert_fit_for_box2d(convex_pieces(mask))
            assert_follows(mask)


def test_triangles_tile_without_gap_or_overlap():
    for mask in random_masks(6, 240, 40):
        if mask.any():
            paths = triangles(mask)
            shapes = polygons(paths)
            assert (np.diff(paths[1]) == 3).all()
            assert shapely.is_ccw(shapely.get_exterior_ring(shapes)).all()
            union = shapely.union_all(shapes)
            assert union.area == shapely.area(shapes).sum()
            assert shapely.get_num_geometries(union) <= ndimage.label(mask)[1]
            assert covers_centres(union, mask)[mask != 0].all()


def test_a_sliver_is_thickened_for_box2d():
    assert_fit_for_box2d(convex_pieces(plank_with_a_sliver()))
    assert_follows(plank_with_a_sliver())


def test_an_empty_mask_has_no_pieces():
    vertices, starts = convex_pieces(np.zeros((3, 4), np.uint8))
    assert vertices.shape == (0, 2)
    assert starts.tolist() == [0]


@pytest.mark.parametrize("width", [1, 2, 3, 64, 768])
@pytest.mark.parametrize("height", [1, 2, 17])
def test_a_rectangle_keeps_its_corners(width, height):
    (piece,) = split(convex_pieces(np.ones((height, width), np.uint8)))
    assert piece.tolist() == [[0, 0], [width, 0], [width, height], [0, height]]


@pytest.mark.parametrize("wall", [1, 2])
def test_a_bucket_keeps_its_walls_exactly(wall):
    mask = np.ones((20, 30), np.uint8)
    mask[:-wall, wall:-wall] = 0
    assert cover(mask).equals(solid_area(mask))
    assert len(split(convex_pieces(mask))) == 3


@pytest.mark.parametrize("wall", [1, 2])
@pytest.mark.parametrize("tread", [1, 3, 4.5, 20])
def test_a_slanted_wall_keeps_its_thickness(wall, tread):
    y, x = np.indices((64, 64))
    shape = cover(((y >= x // tread) & (y < (x + 1) // tread + wall)).astype(np.uint8))
    probes = [shapely.LineString([(x, 0), (x, 64)]) for x in np.arange(3, 58, 0.5)]
    assert shapely.length(shapely.intersection(shape, probes)).min() >= wall - 1e-6


def test_long_flats_beside_a_step_stay_on_cell_edges():
    mask = np.ones((10, 60), np.uint8)
    mask[0, :30] = 0
    for flat in ([(0, 1), (26, 1)], [(34, 0), (60, 0)]):
        assert cover(mask).boundary.covers(shapely.LineString(flat))


def test_a_crate_with_chipped_corners_lies_flush():
    mask = np.ones((16, 16), np.uint8)
    mask[::15, ::15] = 0
    assert cover(mask).covers(shapely.LineString([(2, 16), (14, 16)]))
    assert cover(mask).bounds == (0, 0, 16, 16)
    assert len(split(convex_pieces(mask))) == 1


@pytest.mark.parametrize("tread", [1, 2, 3, 5])
def test_a_staircase_becomes_a_slope(tread):
    y, x = np.indices((20, 20 * tread))
    assert len(split(convex_pieces((x // tread <= y).astype(np.uint8)))) <= 3


def test_the_largest_checkerboard_gives_a_piece_for_each_cell():
    mask = (np.indices((768, 768)).sum(axis=0) % 2).astype(np.uint8)
    assert len(convex_pieces(mask)[1]) - 1 == mask.sum()
