"""What hands and stores add to a tick."""

from functools import partial

import numpy as np
from workloads import sand_box

import pixelcore as pc


def test_piles(table):
    def make(piles):
        world = sand_box("mix", 512)
        for n in range(piles):
            world.add_pile((n % 100 * 5 + 6, n // 100 * 5 + 6), {"wood": 60, "gold": 40})
        world.add_hand((256, 256)).siphon("stores")
        world.step()
        return world.step

    sides = {"no piles": partial(make, 0), "10,000 piles": partial(make, 10_000)}
    table.time("A tick of sand and water, 512², while a hand siphons stores", sides, calls=100)


def test_grab(table):
    def make(count):
        world = pc.World(512, 512, threads=1, physics=None)
        for n in range(count):
            world.spawn(np.ones((6, 6), bool), (n % 32 * 16 + 8, n // 32 * 16 + 8))
        hand = world.add_hand((8, 8), reach=8)
        world.step()

        def grab_and_drop():
            hand.grab()
            hand.drop()
            assert [event.kind for event in world.step()] == ["grabbed", "dropped"]

        return grab_and_drop

    sides = {f"among {count:,} bodies": partial(make, count) for count in (10, 1000)}
    table.time("`grab`, `drop` and a tick, with no physics", sides)
