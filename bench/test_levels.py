"""What terrain in its own colours costs, where water keeps changing the tiles that hold it."""

import numpy as np
import pytest

import pixelcore as pc


def rained_on(keep_colors):
    """Ledges over a deep floor."""
    art = np.random.default_rng(0).integers(256, size=(720, 1280, 4), dtype=np.uint8)
    y, x = np.ogrid[:720, :1280]
    art[..., 3] = 255 * ((y % 64 > 48) & (x % 128 > 40) | (y > 500))
    world = pc.World(1280, 720, threads=1)
    world.stamp(art, material="stone", keep_colors=keep_colors)
    world.emit(pc.Rect(0, 0, 1280, 8), "water", rate=20_000)
    world.step(150)
    return world


@pytest.mark.parametrize("keep_colors", [False, True])
@pytest.mark.parametrize("work", ["step", "render"])
def test_a_level_in_the_rain(benchmark, work, keep_colors):
    benchmark.group = f"{work} a 1280×720 level in the rain"
    benchmark.extra_info["side"] = "in its own colours" if keep_colors else "plain"
    benchmark.pedantic(getattr(rained_on(keep_colors), work), rounds=60)
