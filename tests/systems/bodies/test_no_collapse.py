"""With `collapse=False`, terrain never breaks loose."""

import pickle

import pytest

import pixelcore as pc
from body_rig import block, cup, grounded

SHELF = pc.Rect(10, 10, 40, 4)


def stands_when_cut(world):
    """One cut leaves a piece that would be a body, and the other a crumb."""
    world.erase(pc.Rect(0, 0, 60, 40))
    world.fill(SHELF, "stone")
    for x in (11, 30):
        world.erase(pc.Rect(x, 10, 1, 4))
    before = world.read(SHELF)
    world.step(20)
    return (world.read(SHELF) == before).all() and not world.bodies_in(pc.Rect(0, 0, 60, 40))


@pytest.mark.parametrize("collapse", [True, False])
@pytest.mark.parametrize("endless", [True, False])
def test_the_choice_outlasts_saves_copies_and_pickles(endless, collapse, tmp_path):
    if endless:
        world = pc.World.infinite(window=(128, 128), collapse=collapse)
    else:
        world = pc.World(128, 64, collapse=collapse)
        world.spawn(block(6, 6), (100, 50))
    world.save_copy(path := tmp_path / "a.pxw")
    twins = [world.copy(), pickle.loads(pickle.dumps(world)), pc.World.open_copy(path), world]
    assert [stands_when_cut(twin) for twin in twins] == [not collapse] * 4


def test_neither_fire_nor_a_blast_makes_a_body():
    world = pc.World(64, 64, collapse=False)
    world.fill(SHELF, "wood")
    world.explode(20, 12, 5)
    world.ignite(pc.Circle(40, 12, 3))
    for _ in range(40):
        world.step(10)
        assert not world.bodies
    assert world.count("wood") < 140


def test_ice_still_becomes_part_of_its_bucket():
    world = grounded(100, 100, collapse=False)
    bucket = world.spawn(cup(40, 30, 3), (50, 75), material="metal")
    world.fill(pc.Rect(33, 67, 34, 20), "water")
    world.step(20)
    world.heat(world.window, -50)
    world.step(20)
    assert bucket.mask.sum() == cup(40, 30, 3).sum() + 680


def test_bad_choices_are_refused():
    with pytest.raises(TypeError, match="collapse must be"):
        pc.World(8, 8, collapse="no")
    with pytest.raises(ValueError, match="different collapse"):
        pc.World(8, 8).restore(pc.World(8, 8, collapse=False).snapshot())
