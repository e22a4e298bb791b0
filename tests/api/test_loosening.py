"""The viewer's edit that makes a body of terrain."""

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.api.loosening import loosen
from validator import validated


@pytest.mark.parametrize("physics", ["box2d3", None])
def test_terrain_becomes_a_body_with_its_heat_and_joints_and_is_replayed(physics):
    world = validated(pc.World(96, 64, history=100, physics=physics))
    world.fill(pc.Rect(20, 10, 20, 6), "brick")
    world.fill(pc.Rect(40, 10, 10, 6), "gold")
    world.heat(pc.Rect(20, 10, 20, 6), 300)
    weight = world.spawn(np.ones((4, 4), bool), (30, 30))
    rope = world.join(weight, None, pc.Rope((30, 30), (30, 12)))
    before = world.census()
    loosen(world, 20, 10, np.ones((6, 30), bool))
    assert world.cells.temperature[12, 25] == pytest.approx(300, abs=1)
    world.step(20)
    assert rope.bodies == (weight, world.bodies[1])
    assert (world.bodies[1].position[1] > 25) == bool(physics)
    assert world.census() == before
    end = world.checksum()
    world.seek(0)
    world.seek(20)
    assert world.checksum() == end


def test_a_shape_too_large_for_a_body_is_refused():
    world = pc.World(800, 8)
    world.fill(world.window, "stone")
    with pytest.raises(ValueError, match="800×8, and a body may have 768"):
        loosen(world, 0, 0, np.ones((8, 800), bool))
    assert world.bodies == []
