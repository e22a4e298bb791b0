import numpy as np
import pytest

import pixelcore as pc
from pixelcore import _native
from pixelcore.reference.runtime import streaming as twin


@pytest.mark.parity
@pytest.mark.parametrize(
    ("seed", "left", "top", "width", "height"),
    [
        (0, -700, -200, 700, 800),
        (3, 1000, -260, 6000, 40),
        (3, 1000, -120, 6000, 30),
        (3, 1000, 80, 6000, 50),
        (2**64 - 1, -(2**30), -150, 333, 701),
        (7, 2**30 - 100, 2**30 - 100, 400, 300),
        (7, 5, -(2**30), 3, 3),
    ],
)
def test_the_landscape_matches_its_twin(seed, left, top, width, height):
    place = seed, left, top, width, height
    assert np.array_equal(_native.streaming.landscape(*place), twin.landscape(*place))


def test_the_landscape_has_hills_caves_ore_and_pools():
    world = pc.World.infinite(seed=0)
    world.focus(0, 200)
    expected = {"grass", "dirt", "wood", "stone", "sandstone", "clay", "coal", "metal", "gold"}
    assert expected | {"water", "oil", "lava"} <= world.census().keys()
    solid = world.read() != 0
    assert np.ptp(solid.argmax(axis=0)) > 60
    assert 0.05 < 1 - solid[-300:].mean() < 0.4


@pytest.mark.parametrize("seed", range(20))
def test_the_origin_is_in_the_open_with_ground_near_below(seed):
    world = pc.World.infinite(window=(256, 256), seed=seed)
    ids = world.read(pc.Rect(-20, 0, 40, 90))
    assert not ids[:4].any()
    assert ids[-1].any()


def ids_and_shades(world, rect):
    x, y = rect.x - world.window.x, rect.y - world.window.y
    with world._session as sim:
        shades = sim.grid.planes.window("look")[y : y + rect.height, x : x + rect.width]
    return np.stack((world.read(rect), shades))


def test_chunks_are_the_same_in_any_order_and_through_any_window():
    spot = pc.Rect(900, 200, 100, 100)
    views = []
    for window, route in [((256, 256), []), ((448, 320), [(3000, 0), (1200, 300), (700, 500)])]:
        world = pc.World.infinite(window=window, seed=5)
        for point in [*route, (950, 250)]:
            world.focus(*point)
        views.append(ids_and_shades(world, spot))
    assert np.array_equal(*views)
    other = pc.World.infinite(window=(256, 256), seed=6)
    other.focus(950, 250)
    assert not np.array_equal(ids_and_shades(other, spot), views[0])


@pytest.mark.parametrize("seed", range(4))
def test_the_landscape_is_at_rest_when_it_loads(seed):
    world = pc.World.infinite(seed=seed, window=(2048, 768))
    world.focus(5000, 150)
    before = world.read()
    world.step(60)
    assert np.count_nonzero(world.read() != before) < before.size / 5000


def test_looking_ahead_changes_nothing():
    walker, jumper = (pc.World.infinite(window=(256, 192)) for _ in range(2))
    for step in range(200):
        point = 300 * np.sin(step / 30), step
        walker.focus(*point)
        if walker.window != jumper.window:
            jumper.focus(*point)
    assert walker.window.y > 0
    assert walker.checksum() == jumper.checksum()
