"""A program that streams and saves without end, for tests to kill or to run out of disk.

All it does follows from the tick, so it goes on from any save as it would have without a break.
"""

import numpy as np

import pixelcore as pc

SAVE_EVERY = 2
CRATE = np.ones((7, 7), bool)


def begin(path):
    return pc.World.infinite(path=path, window=(192, 128), seed=4)


def advance(world):
    """Runs up to the next save."""
    for _ in range(SAVE_EVERY):
        x = abs(world.tick * 40 % 1200 - 600)
        world.focus(x, 20)
        world.fill(pc.Circle(x, world.tick % 23 - 20, 3), ("sand", "water", "wax")[world.tick % 3])
        if world.tick % 24 == 0:
            world.spawn(CRATE, (x, -25))
        world.step()
