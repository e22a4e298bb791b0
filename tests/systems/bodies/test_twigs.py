"""Small burning pieces crumble into loose cells."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, check_ownership


@pytest.mark.parametrize("backend", ["native", pytest.param("reference", marks=pytest.mark.parity)])
@pytest.mark.parametrize("source", ["terrain", "body"])
@pytest.mark.parametrize(
    ("length", "lit", "nail", "crumbles"),
    [
        (64, 64, False, True),
        (64, 32, False, True),
        (64, 31, False, False),
        (65, 65, False, False),
        (64, 64, True, False),
        (5, 0, False, False),
    ],
)
def test_a_burning_twig_crumbles(backend, source, length, lit, nail, crumbles):
    world = pc.World(160, 32, backend=backend, physics=None)
    width = 71 + length
    if source == "terrain":
        world.fill(pc.Rect(0, 10, width, 1), "wood")
        if nail:
            world.fill(pc.Rect(80, 10, 1, 1), "metal")
    else:
        image = np.full((1, width, 4), 255, np.uint8)
        image[0, 80 : 80 + nail, :3] = 0
        world.spawn(image, (width / 2, 10.5), legend={"#000000": "metal"})
    if lit:
        world.ignite(pc.Rect(71, 10, lit, 1))
    before = len(world.bodies)
    world.erase(pc.Rect(70, 10, 1, 1))
    assert len(world.bodies) - before == (not crumbles)
    assert world.count("wood") == width - 1 - nail
    check_ownership(world)


def test_a_small_burning_body_is_no_twig():
    world = pc.World(64, 32)
    match = world.spawn(block(20, 2), (32, 10))
    world.ignite(world.window)
    world.erase(pc.Rect(36, 0, 1, 32))
    assert world.bodies == [match]
    assert (match.mask.sum(), world.count("wood")) == (28, 38)
