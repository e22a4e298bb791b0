"""What wind and pressure cost, beside simple fluids and in a much larger world."""

from workloads import BLAZE_TICKS, forest_fire

import pixelcore as pc


def campfire(size, ticks=200):
    """By default it has burnt for long enough that its plume has its full height."""
    world = pc.World(size, size, seed=1, threads=1, fluids="dynamic")
    world.emit(pc.Rect(size // 2 - 12, size - 6, 24, 6), "fire", rate=1500)
    world.step(ticks)
    return world


def test_forest_fire(table):
    sides = {
        f"{kind} fluids": lambda kind=kind: forest_fire(fluids=kind).step
        for kind in ("simple", "dynamic")
    }
    table.time("A tick of a forest on fire, 1024²", sides, calls=BLAZE_TICKS)


def test_campfire(table):
    sides = {f"in {size}²": lambda size=size: campfire(size).step for size in (512, 4096)}
    table.time("A tick of a steady campfire, with dynamic fluids", sides)


def test_the_first_ticks(table):
    table.time("Its first ten ticks in 4096²", lambda: campfire(4096, 0).step, calls=10)
