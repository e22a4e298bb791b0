"""The worlds that the automaton's benchmarks run, and how a run is timed."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import numpy as np

import pixelcore as pc

TICKS = 200


def from_names(names, choices, **options):
    world = pc.World(*choices.shape[::-1], seed=1, **options)
    world.write(np.array([world.materials[name].id for name in names], np.uint8)[choices])
    return world


def layout(scene, size):
    """0 is air, 1 water, 2 sand and 3 a wall of stone around them."""
    draw = np.random.default_rng(1).random((size - 8, size - 8))
    upper = np.arange(size - 8)[:, None] < size // 2 - 4
    inside = {
        "rain": 2 * (upper & (draw < 0.5)),
        "mix": 2 * (draw < 0.3) + (draw > 0.7),
        "settled": 2 * (~upper & (draw >= 0)),
    }[scene]
    return np.pad(inside, 4, constant_values=3).astype(np.uint8)


def sand_box(scene, size=1024, *, threads=1, **options):
    return from_names(
        ("air", "water", "sand", "stone"), layout(scene, size), threads=threads, **options
    )


def forest_fire(size=1024, **options):
    """Thin trunks on a tenth of the cells, all alight, of a wood that neither ends nor chokes."""
    materials = pc.Materials.default().add("wood", burn_time=60, needs_air=False)
    y, x = np.indices((size, size))
    trunks = ((x + y // 64 * 3) % 8 == 0) & (y % 64 >= 11)
    world = from_names(
        ("air", "wood"), trunks.astype(np.uint8), materials=materials, threads=1, **options
    )
    world.ignite(world.window)
    return world


def busy_patch(size):
    """The same 128² of sand and water in a cup, in the middle of an otherwise empty world."""
    world = pc.World(size, size, seed=1, threads=1)
    world.write(sand_box("mix", 128).read(), (size // 2, size // 2))
    return world


def time_ticks(benchmark, group, side, make, ticks=TICKS, rounds=3):
    """Times `world.step(ticks)` on a fresh world each round, and gives the last world."""
    benchmark.group = group
    benchmark.extra_info.update(side=side, calls=ticks)
    worlds = []

    def fresh():
        worlds[:] = [make()]
        return (worlds[0],), {}

    benchmark.pedantic(lambda world: world.step(ticks), setup=fresh, rounds=rounds)
    return worlds[0]


def seconds_in_turns(*makers, turn=20, rounds=3):
    """The time of each side's ticks. They take short turns, so that a machine's drift cancels.

    A maker gives the worlds of one side, which step at the same time.
    """
    seconds = np.zeros(len(makers))
    with ThreadPoolExecutor() as pool:
        for _ in range(rounds):
            sides = [make() for make in makers]
            for _ in range(TICKS // turn):
                for side, (world, *others) in enumerate(sides):
                    started = perf_counter()
                    running = [pool.submit(other.step, turn) for other in others]
                    world.step(turn)
                    for run in running:
                        run.result()
                    seconds[side] += perf_counter() - started
    return seconds


def note_costliest_stage(benchmark, world, ticks=TICKS):
    """From a run of its own, since reading the stats takes time."""
    spent = Counter()
    for _ in range(ticks):
        world.step()
        spent.update(world.stats.stages)
    ((stage, seconds),) = spent.most_common(1)
    benchmark.extra_info["costliest stage"] = f"{stage}, {seconds / spent.total():.0%}"


def orchard(size=1024):
    """Shelves of mud, sown so thickly that the crowns meet. It is at the height of its growth."""
    y, x = np.indices((size, size))
    row = y % 64
    choices = (row >= 62) + 2 * ((row >= 56) & (row < 62)) + 3 * ((row == 55) & (x % 16 == 8))
    names = "air", "stone", "mud", "seed"
    world = from_names(names, choices, materials=pc.Materials.extended(), threads=1)
    world.step(150)
    return world
