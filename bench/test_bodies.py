"""Bodies that are stacked, joined or asleep, and what a second thread gives a heap."""

from functools import partial

import numpy as np
import pytest
from workloads import BODY_TICKS, bare_step, heap, sleepless_world, stack_crates

import pixelcore as pc


def stacked():
    world = stack_crates(sleepless_world(1024, 512), 1000)
    world.step(60)
    return world


def chains():
    """Forty chains of 25 links swing."""
    world = sleepless_world(1600, 512)
    for x in range(120, 1400, 32):
        above = None
        for y in range(20, 420, 16):
            link = world.spawn(np.ones((16, 8), bool), (x, y + 8), velocity=(y / 3, 0))
            world.join(link, above, pc.Hinge((x, y)))
            above = link
    world.step(60)
    return world


@pytest.mark.parametrize(("how", "make"), [("stacked upright", stacked), ("on hinges", chains)])
def test_beside_box2d(table, how, make):
    sides = {"pixelcore": lambda: make().step, "Box2D alone": lambda: bare_step(make())}
    notes = {"pixelcore": "All kept awake", "Box2D alone": "The same bodies, with no pixels"}
    table.time(f"A tick of 1,000 bodies {how}", sides, calls=BODY_TICKS, notes=notes)


def test_threads(table):
    sides = {"1 thread": lambda: heap(2000).step, "2 threads": lambda: heap(2000, threads=2).step}
    table.time("A tick of 2,000 heaped bodies", sides, calls=BODY_TICKS)


def test_sleeping_bodies(table):
    def make(count):
        world = stack_crates(pc.World(1280, 512, threads=1), count)
        world.fill(pc.Rect(1100, 0, 8, 512), "stone")
        world.step(590)
        assert world.stats.awake_bodies == 0
        world.emit(pc.Rect(1200, 0, 8, 2), "sand", rate=120)
        return world.step

    sides = {"no bodies": partial(make, 0), "beside 1,000 sleeping ones": partial(make, 1000)}
    table.time("A tick of a trickle of sand", sides, calls=BODY_TICKS)
