import pickle

import numpy as np
import pytest

import pixelcore as pc
from runtime.history.scenes import flat

# It lies across the corner of four tiles, and stands on the floor of a world 48 high.
WALL = pc.Rect(20, 24, 30, 24)
ART = np.random.default_rng(1).integers(256, size=(24, 30, 3), dtype=np.uint8)


def painted(material="stone", keep_colors=True, **options):
    world = pc.World(70, 48, **options)
    world.stamp(ART, (WALL.x, WALL.y), material=material, keep_colors=keep_colors)
    return world


def kept(world, rect=WALL):
    """Which cells show the colour of the art."""
    return (world.render(rect)[..., :3] == ART).all(axis=2)


def coloured(world):
    """Which cells of the wall still have a colour, whatever glow or smoke is drawn over it."""
    with world._session as sim:
        return sim.grid.planes.window("artwork")[24:, 20:50] != 0


def test_terrain_shows_the_image_exactly_and_only_when_asked():
    assert kept(painted()).all()
    assert not kept(painted(keep_colors=False)).any()


@pytest.mark.parametrize("material", ["sand", "water", "smoke", "air"])
def test_what_is_not_solid_takes_no_colour(material):
    assert painted(material).checksum() == painted(material, keep_colors=False).checksum()


def test_a_mask_has_no_colours_to_keep():
    worlds = pc.World(8, 8), pc.World(8, 8)
    for world, keep_colors in zip(worlds, (True, False), strict=True):
        world.stamp(np.ones((8, 8), bool), material="wood", keep_colors=keep_colors)
    assert worlds[0].checksum() == worlds[1].checksum()


def test_a_clipped_stamp_keeps_the_right_part_and_clear_pixels_keep_what_was_there():
    world = pc.World(10, 10)
    world.stamp(ART, (-5, -7), material="wood", keep_colors=True)
    world.stamp(ART, (900, 0), material="wood", keep_colors=True)
    world.stamp(np.zeros((10, 10, 4), np.uint8), material="wood", keep_colors=True)
    np.testing.assert_array_equal(world.render()[..., :3], ART[7:17, 5:15])


def test_black_is_a_colour():
    world = pc.World(4, 4)
    world.stamp(np.zeros((4, 4, 3), np.uint8), material="stone", keep_colors=True)
    assert not world.render()[..., :3].any()


def test_a_world_that_keeps_no_colours_has_no_plane_for_them():
    with painted(keep_colors=False).copy()._session as sim:
        assert "artwork" not in [plane.name for plane in sim.grid.planes.in_use]


def reopened(world, path, **options):
    world.save(path)
    return pc.World.open(path, **options)


@pytest.mark.parametrize(
    "twin_of", [lambda w, _: w.copy(), lambda w, _: pickle.loads(pickle.dumps(w)), reopened]
)
def test_a_twin_has_the_colours_and_loses_them_alike(tmp_path, twin_of):
    world = painted("wood")
    twin = twin_of(world, tmp_path / "w.pxw")
    assert kept(twin).all()
    for each in (world, twin):
        each.fill(pc.Rect(20, 14, 30, 10), "acid")
        each.step(60)
    assert 0 < coloured(twin).sum() < coloured(twin).size
    assert twin.checksum() == world.checksum()


def test_a_second_save_holds_new_colours_and_lost_ones(tmp_path):
    world = painted(keep_colors=False)
    world.save(tmp_path / "w.pxw")
    world.stamp(ART, (WALL.x, WALL.y), material="stone", keep_colors=True)
    assert kept(reopened(world, tmp_path / "w.pxw")).all()
    world.fill(WALL, "stone")
    assert not kept(reopened(world, tmp_path / "w.pxw")).any()


def with_solids(*names):
    materials = pc.Materials.default()
    for name in names:
        materials = materials.add(name, state="solid", color="#808080", density=2000)
    return materials


def test_colours_stream_out_and_back_even_under_other_material_ids(tmp_path):
    path, near, far = tmp_path / "w.pxw", pc.Rect(-9, 16, 30, 24), pc.Rect(990, 16, 30, 24)
    options = {"window": (256, 128), "materials": with_solids("jade", "onyx")}
    with pc.World.infinite(flat, path=path, **options) as world:
        for rect in (far, near):
            world.focus(rect.x, 0)
            assert not kept(world, rect).any()
            world.stamp(ART, (rect.x, rect.y), material="jade", keep_colors=True)
    with pc.World.open(path, generator=flat, materials=with_solids("onyx", "jade")) as world:
        for rect, focus in ((near, 0), (near, 60), (far, 1000), (near, 0)):
            world.focus(focus, 0)
            world.step(2)
            assert kept(world, rect).all()


def test_a_rewind_brings_colours_back_and_takes_later_ones_away():
    world = pc.World(70, 48, history=100)
    world.step(3)
    bare = world.checksum()
    world.step()
    world.stamp(ART, (WALL.x, WALL.y), material="stone", keep_colors=True)
    world.step(3)
    world.explode(35, 30, 9)
    world.step(10)
    end = world.checksum()
    assert not kept(world).all()
    world.seek(6)
    assert kept(world).all()
    world.seek(3)
    assert world.checksum() == bare
    world.seek(17)
    assert world.checksum() == end


@pytest.mark.parametrize("between", [None, "air", "wood", "water"])
def test_a_replaced_cell_does_not_get_its_colour_back(between):
    world, expected = painted(), np.ones((24, 30), bool)
    for material in filter(None, (between, "stone")):
        world.fill(pc.Rect(30, 30, 5, 6), material)
    expected[6:12, 10:15] = False
    np.testing.assert_array_equal(kept(world), expected)


def test_writing_the_same_ids_leaves_the_colours():
    world = painted()
    world.write(world.read())
    assert kept(world).all()


def test_ice_that_melts_and_freezes_again_is_plain_ice():
    world = pc.World(30, 24)
    world.stamp(ART, material="ice", keep_colors=True)
    for celsius, material in ((60, "water"), (-150, "ice")):
        for _ in range(200):
            world.heat(world.window, celsius)
            world.step()
        assert world.count(material) == 30 * 24
    assert not kept(world, world.window).any()


def test_a_solid_that_changes_and_changes_back_within_one_step_call_is_plain():
    materials = with_solids("jade", "onyx")
    materials = materials.add_reaction(("jade", "water"), into=("onyx", "oil"), chance=1)
    materials = materials.add_reaction(("onyx", "oil"), into=("jade", "air"), chance=1)
    world = painted("jade", materials=materials)
    world.fill(pc.Rect(30, 30, 1, 1), "water")
    world.step(10)
    assert (world.count("jade"), world.count("onyx")) == (30 * 24 - 1, 0)
    assert np.count_nonzero(~kept(world)) == 2


def test_a_piece_that_breaks_loose_takes_its_colours_and_leaves_none():
    world = painted()
    world.erase(pc.Rect(20, 34, 30, 8))
    (body,) = world.bodies
    assert not coloured(world)[:18].any()
    world.step(60)
    assert body.position[1] > 35
    np.testing.assert_array_equal(np.asarray(body.image())[..., :3], ART[:10])


def test_a_piece_takes_no_colours_from_the_terrain_in_its_box():
    world = painted()
    world.erase(pc.Rect(20, 28, 26, 2))
    world.erase(pc.Rect(44, 28, 2, 12))
    world.erase(pc.Rect(44, 40, 6, 2))
    (body,) = world.bodies
    assert not np.asarray(body.image())[~body.mask].any()
    assert kept(world)[6:, :24].all()


def havoc(world):
    world.fill(pc.Rect(40, 14, 10, 10), "acid")
    world.ignite(pc.Rect(20, 24, 6, 24))
    world.step(8)
    world.explode(34, 42, 6)
    world.step(8)
    return world


def test_colours_change_nothing_in_how_matter_behaves_and_stay_only_on_terrain():
    world, plain = havoc(painted("wood")), havoc(painted("wood", keep_colors=False))
    np.testing.assert_array_equal(world.read(), plain.read())
    assert coloured(world).any()
    assert (world.read(WALL)[coloured(world)] == world.materials["wood"].id).all()


@pytest.mark.parity
def test_the_twins_keep_lose_and_draw_the_same_colours():
    native, twin = (havoc(painted("wood", backend=b).copy()) for b in ("native", "reference"))
    assert 0 < coloured(native).sum() < coloured(native).size
    assert native.checksum() == twin.checksum()
    for rect in (None, pc.Rect(27, 29, 21, 11)):
        np.testing.assert_array_equal(native.render(rect), twin.render(rect))
