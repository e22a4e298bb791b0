import numpy as np
import pytest

import pixelcore as pc
from systems.machines.boards import MATERIALS, board, put

LAMP = pc.Rect(30, 28, 6, 6)


def lamp_by_a_wall(**options):
    world = board("--", **options)
    world.fill(LAMP, "bulb")
    world.fill(pc.Rect(48, 20, 4, 24), "stone")
    return world


@pytest.mark.parametrize("ambient", [1, 0.05])
def test_a_lamp_shines_only_while_it_is_charged(ambient):
    world = lamp_by_a_wall()
    pictures = []
    for source in ("wire", "cell", "wire"):
        put(world, 28, 29, source)
        world.step()
        pictures.append(world.render(ambient=ambient)[..., :3].astype(int))
    dark, lit, dark_again = pictures
    assert (dark_again == dark)[:, 29:].all()
    assert lit[28:34, 30:36, 0].mean() > 220 > 2 * dark[28:34, 30:36, 0].mean()
    beside, on_the_wall = np.s_[28:34, 37:40], np.s_[28:34, 48]
    assert lit[beside].mean() > dark[beside].mean() + 3
    assert ambient == 1 or lit[on_the_wall].mean() > dark[on_the_wall].mean() + 5


@pytest.mark.parity
def test_the_twin_draws_lamps_alike():
    pictures = []
    for backend in ("native", "reference"):
        world = pc.World(70, 40, materials=MATERIALS.add("bulb", charged_glow=0.6), backend=backend)
        world.fill(pc.Rect(20, 28, 50, 6), "bulb")
        put(world, 19, 29, "cell")
        world.step()
        for x, celsius in ((22, 480), (40, 1200)):
            world.heat(pc.Rect(x, 26, 6, 6), celsius)
        pictures.append([world.render(ambient=ambient) for ambient in (1, 0.2)])
    np.testing.assert_array_equal(*pictures)
