"""A batch states the order of the stages again, so these hold it to that of a lone world."""

import numpy as np
import pytest

import pixelcore as pc
from batch_rig import COMMON, LIFE, MACHINES, Pair, level, lone

FLUIDS = ["simple", "dynamic"]
SETS = {"common": COMMON, "machines": MACHINES + COMMON[:4], "life": LIFE + COMMON[:4]}


def materials_for(names):
    return None if names == "common" else pc.Materials.extended()


@pytest.mark.parametrize("fluids", FLUIDS)
@pytest.mark.parametrize("names", SETS)
@pytest.mark.parametrize(("seed", "size"), [(0, (64, 64)), (1, (45, 70))])
def test_random_play(fluids, names, seed, size):
    options = {"materials": materials_for(names), "fluids": fluids}
    Pair(3, *size, SETS[names], seed=seed, threads=1 + seed, **options).play(40)


@pytest.mark.parametrize("fluids", FLUIDS)
@pytest.mark.parametrize("size", [(1, 1), (1, 40), (97, 3), (230, 200)])
def test_any_size(fluids, size):
    """The largest runs where it lies, and the others on a bench."""
    names = [name for names in SETS.values() for name in names]
    options = {"materials": pc.Materials.extended(), "fluids": fluids}
    Pair(2, *size, names, seed=5, threads=2, **options).play(16)


@pytest.mark.parametrize("fluids", FLUIDS)
def test_any_number_of_threads(fluids):
    def run(threads):
        rng, materials = np.random.default_rng(1), pc.Materials.extended()
        batch = pc.WorldBatch(40, 64, 64, materials=materials, fluids=fluids, threads=threads)
        batch.reset(ids=[level(rng, materials, 64, 64, MACHINES + COMMON) for _ in range(40)])
        for _ in range(4):
            batch.push(rng.uniform(0, 40, (40, 4)), rng.uniform(-300, 300, (40, 2)))
            batch.step(4)
        return batch.read().tobytes(), batch.temperature().tobytes(), batch.count("sand").tolist()

    assert run(1) == run(2) == run(7)


@pytest.mark.parametrize("fluids", FLUIDS)
def test_a_copy_of_one_world_runs_on_as_it_does(fluids):
    pair = Pair(2, 64, 64, SETS["life"], seed=3, materials=pc.Materials.extended(), fluids=fluids)
    pair.play(12)
    copy = pair.batch.world(-1)
    assert copy.checksum() == pair.worlds[1].checksum()
    for each in (copy, pair.batch, pair.worlds[1]):
        each.step(320)
    assert copy.checksum() == pair.batch.world(1).checksum() == pair.worlds[1].checksum()
    copy.fill(pc.Rect(0, 0, 64, 64), "gold")
    assert not pair.batch.count("gold").any()


def scene(name):
    """Each has long spells in which no cell changes, though the world is not at rest."""
    return {
        "a belt": [((0, 40, 60, 2), "slow_belt"), ((4, 39, 2, 1), "sand")],
        "a clock": [
            ((8, 8, 1, 1), "battery"),
            ((9, 8, 1, 1), "inverter"),
            ((10, 8, 9, 1), "copper"),
            ((9, 9, 2, 1), "gate"),
        ],
        "a seed": [((0, 56, 64, 8), "mud"), ((30, 50, 1, 1), "seed")],
        "a pond": [((0, 44, 20, 20), "water")],
    }[name]


@pytest.mark.parametrize("fluids", FLUIDS)
@pytest.mark.parametrize("name", ["a belt", "a clock", "a seed", "a pond"])
def test_a_world_rests_only_when_nothing_can_happen(fluids, name):
    materials = pc.Materials.extended().add("slow_belt", like="conveyor", conveys=1)
    batch = pc.WorldBatch(1, 64, 64, materials=materials, fluids=fluids)
    world = lone(64, 64, materials=materials, fluids=fluids)
    for rect, material in [*scene(name), ((50, 0, 3, 3), "sand")]:
        batch.fill(rect, material)
        world.fill(pc.Rect(*rect), material)
        for each in (batch, world):
            each.step(701 if material in ("sand", "water") else 3)
        assert batch.world(0).checksum() == world.checksum()


def test_matter_that_waits_for_room_returns_as_in_a_lone_world():
    batch, world = pc.WorldBatch(1, 64, 64), lone(64, 64)
    whole, hole = pc.Rect(0, 0, 64, 64), pc.Rect(0, 0, 64, 3)
    for each in (batch, world):
        each.fill(whole, "sand")
        each.push(pc.Rect(20, 20, 8, 8), (60, 0))
        each.fill(whole, "water")
        each.step(40)
    assert batch.count("sand") == 64
    assert batch.count("sand", whole) == 0
    for each in (batch, world):
        each.fill(hole, "air")
        each.step(2)
    assert batch.count("sand", whole) == 64
    assert batch.world(0).checksum() == world.checksum()


def test_looks_agree():
    pair = Pair(3, 45, 70, COMMON, seed=8)
    pair.play(10)
    batch, worlds, rect = pair.batch, pair.worlds, pc.Rect(-3, 10.5, 30, 99)
    assert np.array_equal(batch.read(), [world.read() for world in worlds])
    assert np.array_equal(batch.temperature(), [world.temperature() for world in worlds])
    for name in COMMON:
        assert batch.count(name).tolist() == [world.count(name) for world in worlds]
        assert batch.count(name, rect).tolist() == [world.count(name, rect) for world in worlds]


def test_a_rect_covers_the_cells_that_a_rect_does():
    """Some of these sums round onto a cell's centre."""
    numbers = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1.1, 1.4, 1.5, 2.4, 3, 2**30]
    rects = [(x, 0, width, 1) for x in [*numbers, -0.5, -0.9, -(2**30)] for width in numbers]
    batch, world = pc.WorldBatch(len(rects), 5, 1), lone(5, 1)
    batch.fill(rects, "stone")
    for rect, ids in zip(rects, batch.read(), strict=True):
        world.reset()
        world.fill(pc.Rect(*rect), "stone")
        assert np.array_equal(ids, world.read()), rect
