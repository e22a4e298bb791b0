"""Prints the memory in use before a big world exists, after 2,000 ticks, and 10,000 later."""

import numpy as np
import psutil

import pixelcore as pc


def churn(world, ticks):
    for _ in range(ticks // 500):
        world.erase(pc.Rect(1900, 1900, 200, 190))
        world.fill(pc.Circle(1960, 1940, 15), "water")
        world.spawn(np.ones((16, 16), bool), (2000, 2000))
        world.ignite(pc.Circle(2000, 2000, 9))
        world.step(500)
    print(psutil.Process().memory_info().rss)


print(psutil.Process().memory_info().rss)
big = pc.World(4096, 4096, threads=1)
big.fill(big.window, "bedrock")
with big._session as sim:
    sim.bodies._table.owner[:] = 0  # Pages that were never written would not count.
churn(big, 2000)
churn(big, 10_000)
