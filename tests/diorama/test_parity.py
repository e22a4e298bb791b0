import numpy as np
import pytest

from diorama.solids import from_samples
from pixelcore._native import diorama as native
from pixelcore.diorama import Diorama
from pixelcore.diorama.camera import Camera
from pixelcore.diorama.shot import Shot
from pixelcore.reference import diorama as twin

pytestmark = pytest.mark.parity


def assert_same(ours, theirs):
    if isinstance(ours, np.ndarray):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    else:
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)


@pytest.fixture
def compared(monkeypatch):
    """Repeats each call of a kernel on its twin, and collects the names of those compared."""
    names = set()

    def both(name, kernel):
        def call(*arguments):
            result = kernel(*arguments)
            assert_same(result, getattr(twin, name)(*arguments))
            names.add(name)
            return result

        return call

    for name in twin.__all__:
        monkeypatch.setattr(native, name, both(name, getattr(native, name)))
    return names


def test_every_kernel_from_noise_to_picture(compared):
    diorama = Diorama((41, 27, 25), seed=5, overhang=1)
    diorama.sculpt((38, 12, 20), 9, add=False)
    diorama.render((96, 80), viewpoint=(-14, 20, -14))
    assert compared == {name for name in dir(native) if not name.startswith("_")}


@pytest.mark.parametrize(
    ("size", "viewpoint"),
    [
        ((9, 7, 5), None),
        ((43, 5, 41), (-14, 0, -14)),
        ((45, 11, 39), (70, 0, 62)),
        ((57, 21, 27), (-66, 0, 20)),
    ],
)
def test_meshes_of_static_with_exact_zeros(compared, size, viewpoint):
    values = np.random.default_rng(2).choice([-2.3, -1, 0, 0.7], np.add(size, 1))
    Diorama(size, field=from_samples(values)).mesh(viewpoint=viewpoint)
    assert {"mesh_pillars", "weld"} <= compared


@pytest.mark.parametrize(("azimuth", "elevation", "zoom"), [(0, 0, 1), (2, -0.7, 1), (4, 1.2, 5)])
def test_pictures_from_level_from_below_and_cropped(compared, azimuth, elevation, zoom):
    diorama = Diorama((12, 10, 9), seed=1)
    picture = Shot(diorama.mesh(), Camera.fitting(diorama.size, azimuth, elevation, (50, 41), zoom))
    picture.rgba(wireframe=True)
    picture.rgba(levels=True)
    assert {"rasterize", "interpolate", "classify", "light", "paint"} <= compared


def test_noise_far_from_the_origin_and_with_a_seed_that_wraps():
    points = np.random.default_rng(0).normal(0, 300, (500, 3)).astype(np.float32)
    arguments = points, 2**32 - 2, 5, 0.6
    assert_same(native.fractal_noise(*arguments), twin.fractal_noise(*arguments))
