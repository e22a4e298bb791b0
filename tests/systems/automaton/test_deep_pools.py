"""Pressure crosses the quiet inside of a lake in whole tiles, which must change no result."""

import numpy as np
import pytest

import pixelcore as pc


@pytest.mark.parametrize("seed", range(4))
def test_a_stirred_lake_moves_as_if_every_cell_were_read(seed):
    rng = np.random.default_rng(seed)
    world, afresh = (pc.World(410, 300, seed=seed) for _ in range(2))
    world.fill(pc.Rect(0, 40, 410, 260), "water")
    world.fill(pc.Rect(192, 0, 3, 200), "stone")
    world.step(20)
    for _ in range(12):
        spot = pc.Circle(rng.integers(410), rng.integers(300), rng.integers(1, 9))
        world.fill(spot, rng.choice(["air", "stone", "oil", "mercury", "water"]))
        for _ in range(8):
            # A restored world has every tile awake, so none counts as deep.
            afresh.restore(world.snapshot())
            afresh.step()
            world.step()
            assert world.checksum() == afresh.checksum()
