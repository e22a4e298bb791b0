import math

import numpy as np
import pytest
from scipy import ndimage

from diorama.solids import flat
from pixelcore.diorama import Diorama
from pixelcore.diorama.camera import Camera
from pixelcore.diorama.deposits import LEVEL_RAMPS, RAMPS, Deposit
from pixelcore.diorama.shot import Shot


@pytest.fixture(scope="module")
def landscape():
    return Diorama((96, 48, 80), seed=1)


def showing(rgba, colors):
    return np.isin(rgba.view(np.uint32)[..., 0], np.ascontiguousarray(colors).view(np.uint32))


def test_a_picture_uses_only_its_ramps_and_has_an_outline(landscape):
    rgba = landscape.render((200, 150))
    assert (rgba.shape, rgba.dtype) == ((150, 200, 4), np.uint8)
    drawn = rgba[..., 3] > 0
    assert np.array_equal(showing(rgba, RAMPS), drawn)
    assert showing(rgba, RAMPS[:, 0])[drawn & ~ndimage.binary_erosion(drawn)].all()
    for deposit in Deposit:
        assert showing(rgba, RAMPS[deposit, 1:]).any(), deposit


@pytest.mark.parametrize("elevation", [-math.pi / 2, -0.4, 0.5, math.pi / 2])
def test_every_view_fits_the_frame(landscape, elevation):
    for azimuth in np.arange(8) * math.pi / 4:
        rgba = landscape.render(
            (120, 90), azimuth=azimuth, elevation=elevation, viewpoint=(0, 0, 0)
        )
        drawn = rgba[..., 3] > 0
        assert drawn.sum() == drawn[1:-1, 1:-1].sum() > 2000


@pytest.mark.parametrize("elevation", [-0.4, 0, 0.5, math.pi / 2])
def test_no_pixel_falls_between_triangles(elevation):
    # A wedge is convex, so nothing can be seen through it.
    wedge = Diorama((70, 30, 50), field=lambda x, y, z: y - 4 - x / 5 - z / 7)
    for azimuth in np.arange(8) * math.pi / 4:
        camera = Camera.fitting(wedge.size, azimuth, elevation, (240, 180))
        covered = Shot(wedge.mesh(viewpoint=(0, 0, 0)), camera)._seen >= 0
        assert covered.sum() > 2000
        assert np.array_equal(covered, ndimage.binary_fill_holes(covered))


def test_scale_repeats_pixels(landscape):
    small, large = (landscape.render((60, 40), scale=scale) for scale in (1, 3))
    assert np.array_equal(large, np.kron(small, np.ones((3, 3, 1), np.uint8)))


def test_a_ball_casts_a_shadow_away_from_the_sun_and_level_ground_casts_none():
    diorama = Diorama((60, 30, 60), field=flat(8))
    view = {"azimuth": 0, "elevation": math.pi / 2}
    shade = RAMPS[[Deposit.GRASS, Deposit.MEADOW], 1:3]
    assert not showing(diorama.render((100, 100), **view), shade).any()
    diorama.sculpt((30, 10, 30), 8)
    shadow = showing(diorama.render((100, 100), **view), shade)
    assert shadow[:, 60:].sum() > 50
    assert not shadow[:, :50].any()


def test_picking_finds_the_ground_under_a_pixel():
    diorama = Diorama((50, 20, 30), field=lambda x, y, z: y - 4 - x / 5)
    camera = Camera.fitting(diorama.size, 0.6, 0.7, (300, 200))
    picture = Shot(diorama.mesh(), camera)
    for point in [(10, 6, 10), (45, 13, 3), (20, 3, 30), (50, 9, 12)]:
        x, y, _ = camera.projection @ (*point, 1)
        assert picture.pick(x, y) == pytest.approx(point, abs=0.4)
    assert picture.pick(1, 1) is picture.pick(-150, 100) is picture.pick(150, 200) is None


def test_overlays_show_levels_transitions_and_edges(landscape):
    mesh = landscape.mesh(viewpoint=(0, 40, 0))
    picture = Shot(mesh, Camera.fitting(landscape.size, 0.8, 1, (400, 300)))
    by_level = picture.rgba(levels=True)
    assert all(showing(by_level, ramp).any() for ramp in LEVEL_RAMPS)
    plain, wired = picture.rgba(), picture.rgba(wireframe=True)
    assert np.array_equal(plain[..., 3], wired[..., 3])
    assert 0.1 < (wired < plain).any(axis=2)[plain[..., 3] > 0].mean() < 0.7


@pytest.mark.parametrize("size", [(1, 1), (2, 300)])
def test_tiny_pictures_and_extreme_zooms(landscape, size):
    for zoom in (0.01, 100):
        assert landscape.render(size, zoom=zoom).shape == (*size[::-1], 4)
