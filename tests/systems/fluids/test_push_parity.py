"""Pushes and blasts on every kind of matter, across the edges of blocks, tiles and the window."""

import numpy as np
import pytest

import pixelcore as pc
from batch_rig import level

NAMES = ["water", "water", "honey", "sand", "stone", "steam", "copper_dust", "battery"]


@pytest.mark.parametrize(("seed", "fluids"), [(0, "simple"), (1, "dynamic"), (2, "dynamic")])
@pytest.mark.parity
def test_both_backends_agree(seed, fluids):
    def play(backend):
        rng, materials = np.random.default_rng(seed), pc.Materials.extended()
        world = pc.World(70, 45, materials=materials, fluids=fluids, physics=None, backend=backend)
        world.write(level(rng, materials, 70, 45, NAMES, patches=30))
        world.fill(pc.Rect(2, 40, 8, 5), "copper_dust")
        world.fill(pc.Rect(1, 44, 1, 1), "battery")
        world.step()
        assert world.charged()[44, 2]
        regions = [pc.Rect(0, 32, 32, 13), pc.Rect(32, 0, 40, 33)]
        for region in [*regions, *(pc.Circle(*rng.uniform(0, 60, 2), 11) for _ in range(4))]:
            world.push(region, rng.uniform(-900, 900, 2))
            yield world.checksum(), world.flow().tobytes()
            world.explode(*rng.uniform(-4, 60, 2), rng.uniform(0, 9))
            yield world.checksum()

    assert list(play("native")) == list(play("reference"))
