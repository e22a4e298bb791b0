"""What hands and stores add to a tick, and their kernels beside the twins."""

from time import perf_counter

import numpy as np
import pytest

import pixelcore as pc

SIDE = 512


def _add_piles(world):
    """10,000 piles that hold a million units, and a hand in their midst."""
    for number in range(10_000):
        world.add_pile((number % 100 * 5 + 6, number // 100 * 5 + 6), {"wood": 60, "gold": 40})
    return world.add_hand((SIDE / 2, SIDE / 2))


def _busy_world():
    """Sand and water, a third of the cells, all falling."""
    world = pc.World(SIDE, SIDE, seed=1, threads=1)
    ids = [0] * 4 + [world.materials["sand"].id, world.materials["water"].id]
    world.write(np.random.default_rng(1).choice(ids, (SIDE, SIDE)))
    return world


@pytest.mark.parametrize("side", ["10,000 piles", "10,000 piles, being siphoned"])
def test_busy_tick(benchmark, side):
    """The two worlds take turns, since the difference is smaller than a machine's drift."""
    benchmark.group, benchmark.extra_info["side"] = "a busy tick, 512²", side
    bare, piled = _busy_world(), _busy_world()
    _add_piles(piled).siphon("stores" if "siphoned" in side else None)
    starts = bare.snapshot(), piled.snapshot()
    bare_seconds = []

    def take_the_other_turn():
        if bare.tick == 50:
            bare.restore(starts[0])
            piled.restore(starts[1])
        started = perf_counter()
        bare.step()
        bare_seconds.append(perf_counter() - started)

    benchmark.pedantic(piled.step, setup=take_the_other_turn, rounds=1000)
    ratios = np.divide(benchmark.stats.stats.data, bare_seconds)
    benchmark.extra_info["over the same tick with no piles"] = float(np.median(ratios))


@pytest.mark.parametrize("side", ["no piles", "10,000 piles"])
def test_resting_tick(benchmark, side):
    benchmark.group, benchmark.extra_info["side"] = "100 ticks at rest, 512²", side
    world = pc.World(SIDE, SIDE, threads=1)
    if side != "no piles":
        _add_piles(world)
    world.step(2)
    benchmark(world.step, 100)


@pytest.mark.parametrize("count", [10, 1000])
def test_grab(benchmark, count):
    benchmark.group, benchmark.extra_info["side"] = "grab and drop", f"among {count:,} bodies"
    world = pc.World(SIDE, SIDE, threads=1, physics=None)
    for number in range(count):
        world.spawn(np.ones((6, 6), bool), (number % 32 * 16 + 8, number // 32 * 16 + 8))
    hand = world.add_hand((8, 8), reach=8)
    world.step()

    def grab_and_drop():
        hand.grab()
        hand.drop()
        return world.step()

    assert [event.kind for event in benchmark(grab_and_drop)] == ["grabbed", "dropped"]


def _grid(backend):
    world = pc.World(128, 128, backend=backend)
    world.fill(pc.Rect(0, 64, 128, 64), "sand")
    with world._session as sim:
        return sim.grid


@pytest.mark.parametrize("side", ["native", "reference"])
def test_suck_and_pour(benchmark, side):
    benchmark.group, benchmark.extra_info["side"] = "suck and pour 64 cells", side
    grid, wanted = _grid(side), np.arange(256) > 0
    kernels, sand = grid.kernels.hand, grid.materials["sand"].id

    def suck_and_pour():
        taken = kernels.suck(grid.cells, 64, 64, 24, wanted, 64)
        return kernels.pour(grid.cells, 0, 64, 64, 24, sand, len(taken))

    assert benchmark(suck_and_pour) == 64


@pytest.mark.parametrize("side", ["native", "reference"])
def test_slide(benchmark, side):
    benchmark.group, benchmark.extra_info["side"] = "slide a 16² body 20 cells", side
    grid, mask = _grid(side), np.ones((16, 16), bool)
    start, goal = (30 * 256, 30 * 256), (50 * 256, 40 * 256)
    assert (
        benchmark(grid.kernels.hand.slide, grid.cells, mask, (65536, 0), start, goal, [])[0] == goal
    )
