"""A memory stays with its cell or pixel, wherever that goes, and with nothing else."""

import pickle

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, kinds
from recipe_rig import blocks, falls_asleep, put
from validator import validated

# Wax writes 7 into the slate below it, and is used up. Fog turns slate that holds 7 into gold.
SLATE = (
    blocks("slate", memory=3, hardness=5)
    .add_reaction(["slate", "wax"], ["*", "air"], set_memory=[7, "*"], side="above")
    .add_reaction(["slate", "fog"], ["gold", "*"], min_memory=7, max_memory=7)
)


def marked_shelf(world, left=0):
    """A shelf of 40 by 2 on a post. In its top row, the columns of `MARKS` hold 7."""
    world.fill(pc.Rect(left, 60, 64, 4), "bedrock")
    world.fill(pc.Rect(left + 30, 42, 2, 18), "stone")
    world.fill(pc.Rect(left + 10, 40, 40, 2), "slate")
    world.fill(pc.Rect(left + 12, 39, 3, 1), "wax")
    world.fill(pc.Rect(left + 42, 39, 5, 1), "wax")
    world.step(2)
    assert world.count("wax") == 0
    return world


def revealed(world):
    """The columns, from the window's left, of the slate that holds 7."""
    ids = world.read()
    world.write(
        np.where(ids == 0, world.materials["fog"].id, ids), (world.window.x, world.window.y)
    )
    world.step(3)
    return np.nonzero(world.read() == world.materials["gold"].id)[1].tolist()


MARKS = [12, 13, 14, 42, 43, 44, 45, 46]


def test_a_world_has_no_plane_until_a_memory_is_set():
    world = pc.World(64, 64, materials=SLATE)
    world.fill(pc.Rect(0, 60, 64, 4), "slate")
    world.step(2)
    with world._session as sim:
        assert not hasattr(sim.grid.planes, "memory")
    assert revealed(marked_shelf(validated(world))) == MARKS


def test_a_new_cell_has_the_memory_of_its_material_in_terrain_and_in_bodies():
    world = pc.World(32, 32, materials=SLATE.add("slate", memory=7))
    put(world, 0, 31, "slate")
    world.spawn(block(3, 2), (16, 10), material="slate")
    assert len(revealed(world)) == 7


def test_memory_counts_and_stops_at_its_ends():
    materials = blocks("a", "b", memory=250).add_reaction(
        ["a", "b"], set_memory=["first+2", "second-100"]
    )
    materials = materials.add_reaction(["a", "fog"], ["gold", "*"], min_memory=255)
    world = validated(
        pc.World(4, 2, materials=materials.add_reaction(["b", "fog"], ["gold", "*"], max_memory=0))
    )
    put(world, 1, 1, "a")
    put(world, 2, 1, "b")
    assert falls_asleep(world, 8)
    assert revealed(world) == [1, 2]


def test_an_edit_or_another_material_wipes_it():
    materials = SLATE.add("slate", melts_at=500, melts_into="brick", cooling=1)
    materials = materials.add("brick", freezes_at=400, freezes_into="slate", cooling=1)
    world = marked_shelf(validated(pc.World(64, 64, materials=materials)))
    put(world, 12, 40, "slate")
    world.heat(pc.Rect(42, 40, 2, 1), 900)
    world.step(2)
    assert world.count("brick") == 2
    world.step(30)
    assert revealed(world) == [13, 14, 44, 45, 46]


def test_it_goes_with_terrain_that_breaks_loose_and_with_fragments():
    world = marked_shelf(validated(pc.World(64, 64, materials=SLATE), every=5))
    world.erase(pc.Rect(30, 42, 2, 18))
    world.step(50)
    assert revealed(world.copy()) == MARKS
    world.erase(pc.Rect(35, 50, 1, 10))
    assert kinds(world.step(5), "split") and revealed(world) == MARKS


@pytest.mark.parametrize("angle", [0, 0.5])
def test_a_pixel_counts_as_one_cell(angle):
    materials = blocks("sponge").add_reaction(
        ["sponge", "oil"], ["*", "air"], max_memory=2, set_memory=["first+1", "*"]
    )
    world = validated(pc.World(40, 40, materials=materials, physics=None), every=5)
    world.fill(world.window, "oil")
    world.spawn(block(12, 2), (20, 30), material="sponge", angle=angle)
    oil = world.count("oil")
    world.step(120)
    soaked = oil - world.count("oil")
    assert soaked == 72 if angle == 0 else 45 <= soaked <= 72


def test_rubble_does_not_count_for_ever():
    materials = blocks("sponge").add_reaction(
        ["sponge", "oil"], ["*", "air"], max_memory=2, set_memory=["first+1", "*"]
    )
    world = pc.World(16, 16, materials=materials)
    world.fill(pc.Rect(0, 10, 16, 6), "oil")
    world.emit(pc.Rect(8, 0, 1, 1), "sponge", rate=10)
    world.step(90)
    assert world.count("sponge") > 5 and world.count("oil") == 96


def test_a_cell_can_remember_a_material():
    materials = (
        blocks("copier")
        .add_reaction(["copier", "#powder"], max_memory=0, set_memory=["#second", "*"])
        .add_reaction(["copier", "air"], ["*", "#remembered"], side="below")
    )
    world = validated(pc.World(8, 8, materials=materials))
    world.fill(pc.Rect(0, 2, 8, 1), "copier")
    assert falls_asleep(world)
    put(world, 4, 0, "salt")
    world.step(20)
    assert world.count("salt") > 5 and world.census().keys() == {"copier", "salt"}


@pytest.mark.parametrize("loose", [False, True])
def test_it_is_saved_pickled_and_rewound(loose, tmp_path):
    world = marked_shelf(pc.World(64, 64, materials=SLATE, history=100))
    if loose:
        world.erase(pc.Rect(30, 42, 2, 18))
    world.step(50)
    checksum, twin = world.checksum(), pickle.loads(pickle.dumps(world))
    world.save_copy(tmp_path / "shelf.pxw")
    assert twin.checksum() == checksum and revealed(twin) == MARKS
    # In this set, slate has another id.
    other = blocks("first", "slate")._extended(SLATE._document, "the test")
    for materials in (None, other):
        assert revealed(pc.World.open_copy(tmp_path / "shelf.pxw", materials=materials)) == MARKS
    world.step(5)
    revealed(world)
    world.rewind(8)
    assert revealed(world) == MARKS


@pytest.mark.parametrize("loose", [False, True])
def test_it_leaves_the_window_and_returns(loose):
    def nothing(rect, materials, seed):
        return np.zeros((int(rect.height), int(rect.width)), np.uint8)

    world = pc.World.infinite(nothing, window=(256, 256), materials=SLATE)
    world.focus(0, 0)
    left = int(world.window.x)
    marked_shelf(world)
    if loose:
        world.erase(pc.Rect(30, 42, 2, 18))
        world.step(50)
    world.focus(2000, 0)
    world.step(2)
    world.focus(0, 0)
    world.step(12)
    assert [x + left for x in revealed(world)] == MARKS
