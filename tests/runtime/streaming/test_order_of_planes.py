import numpy as np

import pixelcore as pc


def test_what_is_put_away_does_not_depend_on_which_plane_came_first():
    world = pc.World.infinite(window=(128, 128), materials=pc.Materials.extended(), collapse=False)
    world.fill(pc.Rect(4, 4, 3, 3), "battery")
    world.step(2)
    world.stamp(np.full((4, 4, 3), 200, np.uint8), (20, 4), material="stone", keep_colors=True)
    twin = world.copy()
    for each in (world, twin):
        each.focus(1000, 0)
    assert twin.checksum() == world.checksum()
