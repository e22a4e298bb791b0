"""What terrain in its own colours costs, where water keeps changing the tiles that hold it."""

import numpy as np
from pictures import picture

import pixelcore as pc

KEEP_COLORS = {"plain": False, "in its own colours": True}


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


def test_a_tick(table):
    sides = {side: lambda keep=keep: rained_on(keep).step for side, keep in KEEP_COLORS.items()}
    table.time("A tick of a 1280×720 level in the rain", sides, calls=60)


def test_a_picture(table):
    sides = {
        side: lambda keep=keep: picture(rained_on(keep), pc.World.step)
        for side, keep in KEEP_COLORS.items()
    }
    table.time("Its picture, after each tick", sides, calls=60)
