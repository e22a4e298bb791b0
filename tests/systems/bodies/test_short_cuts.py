"""What bodies do to save time must not show."""

import numpy as np
import pytest
import shapely
from PIL import Image

import pixelcore as pc
from body_rig import block, grounded, settle


def cells_if_spawned_now(world):
    fresh = pc.World(world.window.width, world.window.height, physics=None)
    for body in world.bodies:
        fresh.spawn(body.mask, body.position, angle=body.angle)
    return fresh.cells.body


@pytest.mark.parametrize("seed", range(4))
def test_the_cells_of_a_sleeper_are_exactly_at_its_pose(seed):
    world = grounded(120, 80)
    wedge = np.tri(24, 11 + seed, dtype=bool)
    world.spawn(wedge, (60, 40), angle=1 + seed, spin=2)
    settle(world)
    with world._session as sim:
        assert sim.bodies.gather("shown").tolist() == sim.bodies.gather("motion")[:, :4].tolist()


def test_the_cells_of_a_moving_body_lag_by_under_a_quarter_of_a_cell():
    world = grounded()
    world.spawn(block(20, 9), (60, 100), angle=0.3, velocity=(30, 0))
    lags = []
    for _ in range(60):
        world.step()
        with world._session as sim:
            gap = sim.bodies.gather("shown")[0, :2] - sim.bodies.gather("motion")[0, :2]
        lags.append(np.hypot(*gap))
    assert 0 < max(lags) < 0.25


def test_a_body_that_is_placed_shows_the_least_move_at_once():
    world = pc.World(80, 80)
    body = world.spawn(block(30, 30), (40, 40), angle=0.4)
    before = world.cells.body.copy()
    body.position = 40.15, 40
    assert not np.array_equal(world.cells.body, before)
    assert np.array_equal(world.cells.body, cells_if_spawned_now(world))


def test_sand_falls_when_a_body_in_the_next_tile_leaves_it():
    world = pc.World(96, 128)
    shelf = world.spawn(block(20, 4), (48, 66), kinematic=True)
    world.fill(pc.Rect(46, 63, 4, 1), "sand")
    world.step(60)
    shelf.position = 48, 120
    world.step(90)
    assert np.nonzero(world.read() == world.materials["sand"].id)[0].min() > 110


def test_a_collider_covers_notches_of_one_pixel_and_leaves_wider_ones():
    comb = block(21, 10)
    comb[:4, 1:10:2] = comb[:4, 14:16] = False
    body = pc.World(60, 60).spawn(comb, (10.5, 5))
    assert body.collider.covers(shapely.box(0, 0, 13, 10))
    assert not body.collider.intersects(shapely.Point(15, 2))
    assert np.array_equal(body.mask, comb)


@pytest.mark.parametrize("material", ["wood", "ice", "metal"])
def test_every_kind_of_source_gives_the_same_pixels(material):
    mask = np.random.default_rng(0).random((140, 9)) < 0.9
    black = np.dstack([mask * np.uint8(0)] * 3 + [mask * np.uint8(255)])
    worlds = [pc.World(40, 160, physics=None) for _ in range(4)]
    worlds[0].spawn(np.asfortranarray(mask), (20, 80), material=material)
    worlds[1].spawn(mask.astype(int), (20, 80), material=material, legend={"red": "clay"})
    worlds[2].spawn(black, (20, 80), material=material)
    worlds[3].spawn(black, (20, 80), material="clay", legend={"black": material})
    plain, with_legend, coloured, named = (world.checksum() for world in worlds)
    assert plain == with_legend != coloured == named


def test_a_sprite_that_is_saved_again_is_read_again(tmp_path):
    world, path = pc.World(60, 60, physics=None), tmp_path / "crate.bmp"
    for colour in ((200, 0, 0), (0, 200, 0), (200, 0, 0)):
        Image.new("RGB", (4, 4), colour).save(path)
        assert tuple(np.asarray(world.spawn(path, (30, 30)).image())[0, 0, :3]) == colour


def test_a_sprite_that_was_read_for_a_stamp_is_still_too_large_for_a_body(tmp_path):
    world, path = pc.World(800, 8, physics=None), tmp_path / "beam.png"
    Image.new("RGB", (800, 1), "grey").save(path)
    world.stamp(path)
    with pytest.raises(ValueError, match="the limit is 768"):
        world.spawn(path, (30, 3))


def test_every_slightly_worn_body_of_a_crowd_gets_its_new_collider_in_the_end():
    world = pc.World(1024, 64, physics=None)
    for column, row in np.ndindex(80, 4):
        world.spawn(block(10, 10), (8 + 12 * column, 8 + 14 * row), material="ice")
    for column, row in np.ndindex(80, 4):
        world.heat(pc.Rect(3 + 12 * column, 3 + 14 * row, 1, 1), 60)
    waiting = []
    for _ in range(16):
        world.step(20)
        with world._session as sim:
            waiting.append(np.count_nonzero(sim.bodies.gather("wear")))
    assert waiting[0] > 100
    assert waiting[-1] == 0
