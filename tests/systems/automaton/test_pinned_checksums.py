"""A tripwire: a change that moves one of these must mean to, and say why."""

import numpy as np
import pytest

import pixelcore as pc

PINNED = {
    ("sand", "water", "oil", "snow"): "1ea1e1f5b67673bc8ee3af67be6df81b",
    ("wood", "air", "air", "air", "air", "air"): "333310a850b669e9454e27fa4d5801d9",
    ("steam", "methane", "fog", "smoke", "air"): "34354b71e6aee2dc27a3c1bb0ff25306",
    ("lava", "water", "acid", "gravel", "air"): "5ec9131b3fa83c81c2f5cd86470d0845",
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
@pytest.mark.parametrize("names", PINNED, ids=lambda names: names[0])
def test_a_run_gives_the_checksum_that_is_pinned(names, threads):
    assert checksum_of(names, threads) == PINNED[names]
