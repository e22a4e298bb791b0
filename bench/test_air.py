"""What wind and pressure cost, beside simple fluids and in a much larger world."""

from functools import partial

import pytest
from workloads import TICKS, forest_fire, seconds_in_turns

import pixelcore as pc

ROUNDS = 3


def campfire(size):
    """Burning for long enough that its plume has its full height."""
    world = pc.World(size, size, seed=1, threads=1, fluids="dynamic")
    world.emit(pc.Rect(size // 2 - 12, size - 6, 24, 6), "fire", rate=1500)
    world.step(TICKS)
    return world


def empty_sky(fluids):
    world = pc.World(1024, 1024, threads=1, fluids=fluids)
    world.step()
    return world


WORKS = {
    "a tick of the forest fire, 1024²": {
        f"{fluids} fluids": partial(forest_fire, fluids=fluids) for fluids in ("simple", "dynamic")
    },
    "a tick of a campfire, with dynamic fluids": {
        f"{size}²": partial(campfire, size) for size in (512, 4096)
    },
    "a tick of an empty sky, 1024²": {
        f"{fluids} fluids": partial(empty_sky, fluids) for fluids in ("simple", "dynamic")
    },
}
_seconds = {}


@pytest.mark.parametrize(("work", "side"), [(work, side) for work in WORKS for side in WORKS[work]])
def test_air(benchmark, work, side):
    def measure():
        if work not in _seconds:
            makers = [lambda make=make: [make()] for make in WORKS[work].values()]
            seconds = seconds_in_turns(*makers, rounds=ROUNDS)
            _seconds[work] = dict(zip(WORKS[work], seconds, strict=True))

    benchmark.group = work
    benchmark.pedantic(measure, rounds=1)
    benchmark.extra_info.update(side=side, calls=TICKS * ROUNDS, seconds=_seconds[work][side])
