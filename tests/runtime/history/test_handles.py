import pickle

import pytest

import pixelcore as pc

SPOT = pc.Rect(0, 0, 4, 4)


def test_a_handle_from_the_future_revives_on_the_way_forward():
    world = pc.World(16, 16, history=50)
    old = world.emit(SPOT, "sand", rate=1)
    world.step(5)
    young = world.emit(SPOT, "water", rate=1)
    old.remove()
    world.step(5)
    world.seek(2)
    assert (old.alive, young.alive) == (True, False)
    world.seek(10)
    assert (old.alive, young.alive, young.material) == (False, True, "water")


def test_a_handle_from_a_dropped_future_stays_dead_when_its_id_is_given_again():
    world = pc.World(16, 16, history=50)
    old = world.emit(SPOT, "sand", rate=1)
    world.step(5)
    dropped = world.emit(SPOT, "water", rate=1)
    world.seek(2)
    heir = world.emit(SPOT, "oil", rate=1)
    assert heir.id == dropped.id
    assert heir != dropped
    assert (old.alive, dropped.alive, heir.alive) == (True, False, True)
    assert world.emitters == [old, heir]
    with pytest.raises(ValueError, match="rewound away"):
        dropped.remove()


def test_each_snapshot_brings_back_its_own_things():
    world = pc.World(16, 16)
    empty = world.snapshot()
    sand = world.emit(SPOT, "sand", rate=1)
    with_sand = pickle.loads(pickle.dumps(world.snapshot()))
    world.restore(empty)
    oil = world.emit(SPOT, "oil", rate=1)
    assert (sand.alive, oil.alive) == (False, True)
    world.restore(with_sand)
    assert (sand.alive, oil.alive) == (True, False)


def test_a_dropped_future_leaves_no_trace_in_the_checksum():
    world, direct = pc.World(16, 16, history=9), pc.World(16, 16)
    world.step(2)
    world.emit(SPOT, "water", rate=1)
    world.seek(0)
    for each in (world, direct):
        each.emit(SPOT, "sand", rate=1)
    assert world.checksum() == direct.checksum()
