"""Users pin checksums, so work on speed must leave them as they were released."""

import numpy as np
import pytest

import pixelcore as pc

RELEASED = {
    ("sand", "water", "oil", "snow"): "31678623c719f25c47afd9a86da35123",
    ("wood", "air", "air", "air", "air", "air"): "f9696412b66613fe3d60df2a4697341f",
    ("steam", "methane", "fog", "smoke", "air"): "535d45dff0f699ebb69bb7f215fbda0e",
    ("lava", "water", "acid", "gravel", "air"): "f67e0911bd1e952f9c442d6707bc6bd9",
}


def checksum_of(names, threads):
    world = pc.World(300, 140, seed=1, threads=threads, physics=None)
    ids = np.array([world.materials[name].id for name in names], np.uint8)
    y, x = np.indices((140, 300))
    world.write(ids[(x * x + 7 * x * y + y // 3) % 251 % len(ids)])
    world.ignite(pc.Rect(0, 70, 150, 70))
    world.step(90)
    return world.checksum()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("names", RELEASED, ids=lambda names: names[0])
def test_a_run_gives_the_checksum_that_it_gave_when_released(names, threads):
    assert checksum_of(names, threads) == RELEASED[names]
