"""What the tests of bodies share."""

import numpy as np

import pixelcore as pc
from validator.agreement import Agreement


def block(width, height):
    return np.ones((height, width), bool)


def cup(width, height, wall=2):
    mask = block(width, height)
    mask[:-wall, wall:-wall] = False
    return mask


def blob(rng, largest=20):
    """A ragged shape, sometimes with holes and sometimes in several pieces."""
    height, width = rng.integers(1, largest, 2, endpoint=True)
    mask = rng.random((height, width)) > rng.choice([0, 0, 0.1, 0.3])
    mask[height // 2] = True
    return mask


def grounded(width=200, height=120, floor=10, **options):
    world = pc.World(width, height, **options)
    world.fill(pc.Rect(0, height - floor, width, floor), "stone")
    return world


def kinds(events, kind):
    return [event for event in events if event.kind == kind]


def settle(world, limit=1500):
    """Steps until every body sleeps."""
    for _ in range(limit // 10):
        world.step(10)
        if not world.stats.awake_bodies:
            return
    raise AssertionError(f"{world.stats.awake_bodies} bodies are still awake")


def check_ownership(world):
    """The planes and the tables of bodies agree."""
    with world._session as sim:
        Agreement(sim).check()
