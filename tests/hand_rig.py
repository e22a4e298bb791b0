"""Scenes and sums that the tests of hands share."""

from collections import Counter

import numpy as np

import pixelcore as pc

FLOOR = 180
GRAVITY_PER_TICK = 6


def yard(width=320, **options):
    world = pc.World(width, 200, **options)
    world.fill(pc.Rect(0, FLOOR, width, 20), "bedrock")
    return world


def crate(world, at, side=8, **options):
    return world.spawn(np.ones((side, side), bool), at, **options)


def holding(world, at=(100, 100), side=8, payload=None, **traits):
    """A still hand, with a crate at its very centre."""
    hand, body = world.add_hand(at, **traits), crate(world, at, side, payload=payload)
    hand.grab(body)
    world.step(2)
    assert hand.held == body
    return hand, body


def prime_crates(world, hand, count, side=4, **options):
    bodies = []
    for _ in range(count):
        bodies.append(crate(world, hand.position, side))
        hand.grab(bodies[-1])
        hand.prime(**options)
        world.step()
    return bodies


def worth(world):
    """The sum of each resource's quality, in thousandths, over all that holds resources."""
    sums = Counter()
    for owner in (*world.hands, *world.stores, *world.bodies):
        for lot in owner.lots:
            sums[lot.resource, lot.tier] += round(lot.quality * lot.amount * 1000)
    return sums
