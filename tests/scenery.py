"""Scenes and measurements that several tests share."""

import numpy as np

import pixelcore as pc


def cells_of(world, material):
    return world.read() == world.materials[material].id


def boxed(width, height, *, wall="bedrock", **options):
    world = pc.World(width, height, **options)
    world.fill(world.window, wall)
    world.erase(pc.Rect(1, 1, width - 2, height - 2))
    return world


def scatter(world, rng, names, blobs):
    """Fills random shapes with random materials."""
    width, height = world.window.width, world.window.height
    for _ in range(blobs):
        x, y = rng.uniform(0, width), rng.uniform(0, height)
        size = rng.uniform(1, max(2, min(width, height) / 5))
        shapes = [
            pc.Circle(x, y, size),
            pc.Rect(x - size, y, 3 * size, size),
            pc.Line(x, y, rng.uniform(0, width), rng.uniform(0, height), 2),
        ]
        world.fill(shapes[rng.integers(3)], names[rng.integers(len(names))])


def ticks_until(world, done, limit, every=1):
    """Steps until `done()`, and fails the test if that takes more than `limit` ticks."""
    for ticks in range(0, limit + 1, every):
        if done():
            return ticks
        world.step(every)
    raise AssertionError(f"still not done after {limit} ticks: {world.census()} {world.stats}")


def settle(world, limit=1500):
    def asleep():
        return world.stats.awake_tiles == 0 and np.count_nonzero(world.read()) >= in_all()

    def in_all():
        return sum(world.census().values())

    return ticks_until(world, asleep, limit, every=10)


def heights(mask):
    """For each column, how far its highest true cell is above the bottom."""
    return np.where(mask.any(axis=0), len(mask) - mask.argmax(axis=0), 0)
