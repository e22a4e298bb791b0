"""`reset`, `reseed`, and snapshots of other seeds."""

import pickle

import numpy as np
import pytest

import pixelcore as pc
from promises.features import FEATURES
from promises.scene import Scene
from runtime.history.scenes import CRATE, commotion, run_on
from validator import validated


def level(world):
    names = ("air", "air", "air", "sand", "water", "wood", "fire", "stone", "gunpowder")
    ids = [world.materials[name].id for name in names]
    patches = np.random.default_rng(0).choice(ids, np.array(world.read().shape) // 4)
    return patches.repeat(4, 0).repeat(4, 1)


def pouring(**options):
    world = pc.World(64, 64, **options)
    world.fill(pc.Circle(32, 14, 12), "sand")
    return world


def stepped(world, ticks=40):
    world.step(ticks)
    return world.checksum()


@pytest.mark.parametrize("name", FEATURES)
def test_no_feature_leaves_a_trace_in_a_reset_world(name, tmp_path):
    scene = Scene(1, tmp_path, lambda world: world)
    feature = FEATURES[name](scene)
    next(feature)
    if scene.endless:
        scene.build()
        with pytest.raises(ValueError, match="endless world cannot be reset"):
            scene.world.reset()
        return
    scene.build()
    for _ in range(4):
        next(feature, None)
        scene.world.step(5)
    next(feature, None)
    used, ids = scene.world, level(scene.world)
    used.reset(ids=ids, seed=9)
    new = pc.World(
        128, 64, seed=9, materials=used.materials, collapse=scene.collapse, **scene.options
    )
    new.write(ids)
    assert used.checksum() == new.checksum()
    assert np.array_equal(used.render(), new.render())
    for world in (used, new):
        world.watch("ignited")
        world.spawn(CRATE, (64, 10))
    assert run_on(used, 20) == run_on(new, 20)


def test_a_reset_with_no_arguments_empties_the_world_and_keeps_the_present_seed():
    world = commotion(validated(pc.World(192, 128, seed=1), every=12))
    world.reseed(7)
    world.reset()
    assert world.checksum() == pc.World(192, 128, seed=7).checksum()
    assert (world.step(), world.census()) == ([], {})


def test_old_handles_stay_dead_until_their_snapshot_is_restored():
    def things():
        return [
            body := world.spawn(CRATE, (30, 30)),
            world.join(body, None, pc.Hinge((30, 30))),
            world.emit(pc.Rect(0, 0, 2, 2), "sand", rate=5),
            world.add_hand((5, 5)),
            world.add_pile((50, 60), {"wood": 3}),
        ]

    world = pc.World(64, 64)
    old, before = things(), world.snapshot()
    world.reset()
    new = things()
    assert [thing.id for thing in new] == [thing.id for thing in old]
    assert [thing.alive for thing in old + new] == [False] * 5 + [True] * 5
    world.restore(before)
    assert [thing.alive for thing in old + new] == [True] * 5 + [False] * 5


def test_history_starts_afresh_at_a_reset():
    world = pouring(history=100)
    start = world.moment
    world.step(30)
    world.rewind(10)
    world.reset(ids=level(world))
    fresh = world.checksum()
    assert world.history == range(1)
    with pytest.raises(ValueError, match="no longer recorded"):
        world.seek(start)
    world.step(20)
    world.seek(0)
    assert world.checksum() == fresh


def test_a_reset_world_never_replaces_its_old_save_unasked(tmp_path):
    pouring().save(path := tmp_path / "game.pxw")
    world = pc.World.open(path, autosave=300)
    world.reset(seed=4)
    world.step(300)
    assert world.path is None
    assert pc.World.open(path).checksum() == pouring().checksum()
    world.save(path)
    assert pc.World.open(path).checksum() == world.checksum()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ids": np.zeros((64, 32))}, r"shape, \(64, 64\), not \(64, 32\)"),
        ({"ids": np.full((64, 64), 250)}, "ids holds 250"),
        ({"seed": 1.5}, "seed must be a whole number"),
    ],
)
def test_a_refused_reset_changes_nothing(arguments, message):
    world = pouring()
    with pytest.raises(ValueError, match=message):
        world.reset(**arguments)
    assert world.checksum() == pouring().checksum()


def test_a_closed_world_is_neither_reset_nor_reseeded():
    with pouring() as world:
        pass
    for change in (world.reset, lambda: world.reseed(1)):
        with pytest.raises(ValueError, match="closed"):
            change()


def test_a_reseed_changes_the_future_and_is_held_by_every_twin(tmp_path):
    world = pouring(history=100)
    world.step(5)
    before = world.moment
    world.reseed(-3)
    world.save(path := tmp_path / "a.pxw")
    other = pc.World(64, 64, seed=77)
    other.restore(world.snapshot())
    twins = [other, world.copy(), pickle.loads(pickle.dumps(world)), pc.World.open(path)]
    expected, cells = stepped(world), world.read()
    assert [stepped(twin) for twin in twins] == [expected] * 4
    world.seek(2)
    world.seek(45)
    assert world.checksum() == expected
    world.seek(before)
    assert stepped(world) == stepped(pouring(), 45)
    assert not np.array_equal(world.read(), cells)


def far_off(world):
    world.focus(600, 40)
    return world.read()


def test_a_reseed_leaves_the_landscape_alone(tmp_path):
    world = pc.World.infinite(window=(128, 128), seed=1)
    world.reseed(2)
    world.save_copy(path := tmp_path / "a.pxw")
    expected = far_off(pc.World.infinite(window=(128, 128), seed=1))
    for twin in (world.copy(), pc.World.open_copy(path), world):
        assert np.array_equal(far_off(twin), expected)


def test_an_endless_world_adopts_the_landscape_of_a_snapshot(tmp_path):
    original = pc.World.infinite(window=(128, 128), seed=1)
    world = pc.World.infinite(window=(128, 128), seed=2)
    world.restore(original.snapshot())
    world.save_copy(path := tmp_path / "a.pxw")
    expected = far_off(original)
    for twin in (world.copy(), pc.World.open_copy(path), world):
        assert np.array_equal(far_off(twin), expected)
