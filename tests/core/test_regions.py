import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pytest
import shapely
from scipy import ndimage

from pixelcore import Circle, Line, PixelcoreError, Rect
from pixelcore.core.regions import rasterize

WINDOW = Rect(0, 0, 40, 30)
CENTRES = np.meshgrid(np.arange(40) + 0.5, np.arange(30) + 0.5)


def cells(region, window=WINDOW):
    x, y, mask = rasterize(region, window)
    assert mask.dtype == bool and mask.flags.c_contiguous and x >= 0 and y >= 0
    grid = np.zeros((window.height, window.width), bool)
    grid[y : y + mask.shape[0], x : x + mask.shape[1]] = mask
    return grid


def test_regions_are_plain_frozen_values():
    rect = Rect(np.int16(1), np.float32(2.5), 3.0, 4)
    assert repr(rect) == "Rect(x=1, y=2.5, width=3, height=4)"
    for region in (rect, Circle(1, 2, 3), Line(1, 2, 3, 4)):
        assert {pickle.loads(pickle.dumps(region))} == {region}
    with pytest.raises(dataclasses.FrozenInstanceError):
        rect.x = 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Rect(0, 0, -1, 1), "Rect width must be from 0"),
        (lambda: Rect(2**30 + 1, 0, 1, 1), "Rect x must be from"),
        (lambda: Circle(0, float("nan"), 1), "Circle y must be finite"),
        (lambda: Circle(0, 0, True), "Circle radius must be a number"),
        (lambda: Line(0, 0, 1, 1, 0), "Line width must be more than 0"),
        (lambda: cells((0, 0, 1, 1)), "region must be a Rect"),
        (lambda: cells(shapely.Point(np.inf, 0)), "must be finite"),
        (lambda: cells(shapely.box(0, 0, 1e12, 1)), "must be from"),
    ],
)
def test_bad_regions_are_refused(make, message):
    with pytest.raises(PixelcoreError, match=message):
        make()


def test_a_cell_is_in_a_region_if_its_centre_is():
    rng = np.random.default_rng(1)
    xs, ys = CENTRES
    for _ in range(200):
        x, y, w, h = rng.integers([-20, -20, 0, 0], [90, 70, 40, 40]) / 2
        inside = (x <= xs) & (xs < x + w) & (y <= ys) & (ys < y + h)
        assert (cells(Rect(x, y, w, h)) == inside).all()
        assert (cells(shapely.box(x, y, x + w, y + h)) == inside).all()
        assert (cells(Circle(x, y, w)) == ((xs - x) ** 2 + (ys - y) ** 2 <= w * w)).all()


def test_a_wide_line_is_a_stroke_with_round_ends():
    rng = np.random.default_rng(2)
    for _ in range(100):
        ends, width = rng.uniform(-10, 50, (2, 2)), rng.uniform(1.5, 12)
        distance = shapely.distance(shapely.LineString(ends), shapely.points(*CENTRES))
        assert (cells(Line(*ends.flat, width)) == (distance <= width / 2)).all()


@pytest.mark.parametrize("width", [1, 2, 3, 4])
@pytest.mark.parametrize("at", [10, 10.5])
def test_ties_never_change_the_width_of_a_line(width, at):
    assert (cells(Line(-9, at, 99, at, width)).sum(axis=0) == width).all()
    assert (cells(Line(at, 99, at, -9, width)).sum(axis=1) == width).all()


def test_a_thin_line_runs_through_the_cells_that_it_names():
    assert (cells(Line(2, 5, 9, 5)) == cells(Rect(2, 5, 8, 1))).all()
    assert (cells(Line(0, 0, 29, 29)) == np.eye(30, 40)).all()
    for dot in (Line(3, 4, 3, 4), Line(3.9, 4.1, 3.9, 4.1, 0.1), shapely.Point(3, 4)):
        assert np.argwhere(cells(dot)).tolist() == [[4, 3]]


def test_a_line_is_unbroken_and_the_same_from_either_end():
    rng = np.random.default_rng(3)
    for trial in range(1500):
        ends = rng.uniform(0, rng.choice([3, 29]), 4)
        x0, y0, x1, y1 = ends if trial % 3 == 0 else np.round(ends * (trial % 3)) / (trial % 3)
        grid = cells(Line(x0, y0, x1, y1))
        assert ndimage.label(grid, np.ones((3, 3)))[1] == 1
        assert grid[int(y0), int(x0)] and grid[int(y1), int(x1)]
        assert (grid == cells(shapely.LineString([(x1, y1), (x0, y0)]))).all()


def test_geometries_keep_their_holes_and_unite_their_parts():
    ring = shapely.Point(12.1, 14.2).buffer(15).difference(shapely.Point(11, 13.3).buffer(5))
    assert (cells(ring) == shapely.contains_xy(ring, *CENTRES)).all()
    parts = [ring, shapely.box(5, 5, 30, 9), shapely.MultiPoint([(39, 29)]), shapely.Polygon()]
    parts.append(shapely.box(-9, -9, -5, -5))
    assert (cells(shapely.GeometryCollection(parts)) == np.any([*map(cells, parts)], 0)).all()


@pytest.mark.parametrize("far", [2**30 - 64, -(2**30)])
def test_regions_cover_the_same_cells_far_from_the_origin(far):
    def shapes(o):
        triangle = shapely.Polygon([(o, o), (o + 30, o + 10), (o + 5, o + 25)])
        return Circle(o + 9.5, o + 9.5, 5), Line(o + 1, o + 2, o + 25, o + 20), triangle

    for near, distant in zip(shapes(0), shapes(far), strict=True):
        assert (cells(near) == cells(distant, Rect(far, far, 40, 30))).all()


def test_huge_regions_are_exact_and_cost_only_their_clipped_part():
    radius = 2**30 - 1
    assert np.argwhere(cells(Circle(5.5, 0.5 - radius, radius))).tolist() == [[0, 5]]
    assert (cells(Line(-radius, -radius, radius, radius)) == np.eye(30, 40)).all()
    assert cells(shapely.box(-radius, -radius, radius, radius)).all()
    assert rasterize(Circle(-50, 5, 9), WINDOW)[2].shape == (0, 0)


def test_shapely_is_not_needed_for_the_built_in_regions():
    check = (
        "import sys; from pixelcore.core.regions import *;"
        "from pixelcore.core.regions import rasterize;"
        "rasterize(Circle(1, 1, 1), Rect(0, 0, 4, 4)); sys.exit('shapely' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
