import numpy as np
import pytest

import pixelcore as pc

GOO = {"like": "water", "density": 1300}
CHALK = {"like": "stone", "density": 1100}
DEFAULT = pc.Materials.default()
SAVED = DEFAULT.add("goo", **GOO).add("chalk", **CHALK).add("unused", like="sand")
OTHERS = {
    "reordered": DEFAULT.add("chalk", **CHALK).add("goo", **GOO),
    "extended": SAVED.add("fluff", like="sand", density=5).add("syrup", like="oil", density=1111),
}


def names(world):
    return np.array([material.name for material in world.materials])[world.read()]


def emptiness(rect, materials, seed):
    return np.zeros((rect.height, rect.width), np.uint8)


def build(world):
    world.fill(pc.Rect(0, 50, 60, 4), "chalk")
    world.fill(pc.Rect(10, 0, 20, 20), "goo")
    world.fill(pc.Rect(10, 25, 20, 20), "water")
    world.emit(pc.Rect(40, 0, 4, 4), "goo", rate=60)
    world.step(10)
    return world


def test_a_file_brings_its_own_materials(tmp_path):
    materials = SAVED.add_reaction(["goo", "#flammable"], ["*", "chalk"], chance=0.125)
    build(pc.World(64, 64, materials=materials)).save(tmp_path / "a.pxw")
    assert pc.World.open(tmp_path / "a.pxw").materials == materials


@pytest.mark.parametrize("other", OTHERS.values(), ids=OTHERS)
def test_under_another_set_a_world_is_as_if_built_with_it(tmp_path, other):
    build(pc.World(64, 64, materials=SAVED)).save(tmp_path / "a.pxw")
    opened = pc.World.open(tmp_path / "a.pxw", materials=other)
    assert opened.checksum() == build(pc.World(64, 64, materials=other)).checksum()
    opened.save()
    again = pc.World.open(tmp_path / "a.pxw")
    assert (again.materials, again.checksum()) == (other, opened.checksum())


@pytest.mark.parametrize("other", OTHERS.values(), ids=OTHERS)
def test_chunks_outside_the_window_follow_the_new_set_too(tmp_path, other):
    path = tmp_path / "a.pxw"
    with pc.World.infinite(emptiness, path=path, window=(128, 128), materials=SAVED) as world:
        left_behind = names(build(world))
        world.focus(1000, 0)
    pc.World.open(path, generator=emptiness, materials=other).close()
    with pc.World.open(path, generator=emptiness) as world:
        world.focus(0, 0)
        assert world.materials == other
        assert np.array_equal(names(world), left_behind)


def test_a_material_that_changed_its_state_behaves_in_the_new_way(tmp_path):
    world = pc.World(8, 32, materials=SAVED)
    world.fill(pc.Rect(2, 0, 4, 4), "chalk")
    world.save(tmp_path / "a.pxw")
    runny = SAVED.add("chalk", state="liquid")
    opened = pc.World.open(tmp_path / "a.pxw", materials=runny)
    opened.step(200)
    assert (opened.read()[-2:] == runny["chalk"].id).all()


def test_a_material_in_use_must_be_in_the_given_set(tmp_path):
    build(pc.World(64, 64, materials=SAVED)).save(tmp_path / "a.pxw")
    with pytest.raises(KeyError, match="holds 'chalk', which the given materials lack"):
        pc.World.open(tmp_path / "a.pxw", materials=DEFAULT.add("goo", **GOO))


def test_bodies_follow_the_new_set(tmp_path):
    world = pc.World(32, 32, materials=SAVED)
    world.spawn(np.ones((6, 6), bool), (16, 10), material="chalk", angle=0.4)
    world.step(5)
    world.save(tmp_path / "a.pxw")
    heavy = OTHERS["reordered"].add("chalk", density=5000)
    opened = pc.World.open(tmp_path / "a.pxw", materials=heavy)
    opened.step(60)
    assert (opened.census(), opened.bodies[0].mass) == ({"chalk": 36}, 180)
    with pytest.raises(ValueError, match="a body is made of chalk"):
        pc.World.open(tmp_path / "a.pxw", materials=SAVED.add("chalk", state="liquid"))
