"""Spawning, blitting, erasing and splitting."""

import math

import numpy as np
import pytest
import shapely
from PIL import Image

import pixelcore as pc
from body_rig import blob, block, check_ownership, grounded, kinds, settle

ANGLES = [0, 0.05, 0.3, math.pi / 4, 1.2, math.pi / 2, 2.5, -3]


def test_a_body_shows_at_once_and_comes_to_rest_on_the_floor():
    world = grounded()
    crate = world.spawn(block(16, 10), (50, 30))
    assert np.array_equal(np.argwhere(world.cells.body)[[0, -1]], [[25, 42], [34, 57]])
    assert (crate.mass, world.count("wood"), world.bodies) == (96, 160, [crate])
    impact = kinds(world.step(60), "impact")[0]
    assert impact.bodies == (crate,)
    assert impact.point[1] == pytest.approx(110, abs=1)
    assert impact.speed == pytest.approx(math.sqrt(2 * 360 * 75), rel=0.05)
    settle(world)
    assert crate.position == pytest.approx((50, 105), abs=0.3)
    assert world.cells.body.sum() == 160
    assert world.count("stone") == 2000


@pytest.mark.parametrize("seed", range(6))
def test_ragged_sources_land_with_all_their_pixels(seed):
    mask = blob(np.random.default_rng(seed), 30)
    world = grounded()
    body = world.spawn(mask, (100, 40), angle=seed)
    assert len(world.bodies) == 1
    settle(world)
    assert world.count("wood") == mask.sum()
    assert body.collider.bounds[3] == pytest.approx(110, abs=4)


def test_a_source_in_pieces_splits_on_the_next_tick():
    mask = block(20, 6)
    mask[:, 6:8] = False
    world = grounded()
    body = world.spawn(mask, (100, 40))
    assert world.bodies == [body]
    (split,) = kinds(world.step(), "split")
    assert list(split.bodies) == world.bodies
    assert [(b.mask.shape, b.mask.sum()) for b in world.bodies] == [((6, 20), 72), ((6, 6), 36)]


def test_a_spinning_body_loses_nothing_and_leaves_no_ghost():
    world = pc.World(64, 64)
    mask = np.hypot(*np.ogrid[-10:11, -10:11]) % 5 < 3
    mask[10] = True
    body = world.spawn(mask, (32, 32))
    for _ in range(1000):
        body.position, body.velocity, body.spin = (32, 32), (0, 0), 7
        world.step()
        assert np.array_equal(world.cells.material != 0, world.cells.body)
        assert abs(world.cells.body.sum() - mask.sum()) < 0.2 * mask.sum()
    assert np.array_equal(body.mask, mask)
    body.remove()
    assert not world.read().any()


def test_overlapping_bodies_never_erase_each_other():
    world = pc.World(80, 60, physics=None)
    still, mover = world.spawn(block(14, 14), (40, 30)), world.spawn(block(12, 12), (10, 30))
    for x in range(10, 71):
        mover.position, mover.angle = (x, 30), x / 9
        world.step()
        assert world.count("wood") == 14 * 14 + 12 * 12
        assert world.cells.body[23:37, 33:47].all()
        check_ownership(world)
    mover.position, mover.angle = (40, 30), 0
    still.remove()
    world.step()
    assert world.cells.body.sum() == 144


def test_terrain_hides_pixels_and_is_never_overwritten():
    world = grounded(physics=None)
    before = world.read()
    body = world.spawn(block(10, 10), (50, 110))
    world.step(3)
    assert (world.cells.body.sum(), world.count("wood")) == (50, 100)
    body.position = (50, 50)
    assert world.cells.body.sum() == 100
    body.remove()
    assert np.array_equal(world.read(), before)


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize("offset", [0, 0.3, 0.5, 0.71])
def test_a_thin_cut_across_a_plank_gives_two_bodies(angle, offset):
    world = pc.World(100, 100)
    plank = world.spawn(block(50, 8), (50 + offset, 50), angle=angle)
    dx, dy = -12 * math.sin(angle), 12 * math.cos(angle)
    world.erase(pc.Line(50.2 - dx, 50.1 - dy, 50.2 + dx, 50.1 + dy))
    assert len(world.bodies) == 2
    assert 400 - 24 <= world.count("wood") <= 400 - 6
    check_ownership(world)
    world.erase(world.window)
    assert (world.bodies, world.census(), plank.alive) == ([], {}, False)
    assert len(kinds(world.step(), "destroyed")) == 2


@pytest.mark.parametrize("angle", ANGLES)
def test_fragments_keep_their_place_and_the_velocity_of_their_own_centre(angle):
    world = pc.World(120, 120)
    plank = world.spawn(block(60, 8), (60, 60), angle=angle, velocity=(30, -10), spin=2)
    before = world.cells.body
    x, y, dx, dy = (
        60 + 10 * math.cos(angle),
        60 + 10 * math.sin(angle),
        -math.sin(angle),
        math.cos(angle),
    )
    world.erase(pc.Line(x - 9 * dx, y - 9 * dy, x + 9 * dx, y + 9 * dy, 2))
    large, small = world.bodies
    assert (large, large.mask.shape) == (plank, (8, 60))
    assert small.mask.any(axis=0).all() and small.mask.any(axis=1).all()
    assert (world.cells.body & ~before).sum() <= 1
    for body in (large, small):
        x, y = body.center_of_mass
        assert body.velocity == pytest.approx((30 - 2 * (y - 60), -10 + 2 * (x - 60)))
        assert (body.spin, body.angle) == pytest.approx((2, angle))


def test_small_fragments_become_loose_cells():
    world = grounded()
    world.spawn(block(30, 2), (50, 50))
    world.erase(pc.Rect(37, 40, 1, 20))
    assert (len(world.bodies), world.count("wood"), world.cells.body.sum()) == (1, 58, 54)
    world.step(120)
    loose = (world.read() == world.materials["wood"].id) & ~world.cells.body
    assert loose[107:110].sum() == 4


@pytest.mark.parametrize("angle", ANGLES)
def test_edits_reach_hidden_and_skipped_pixels(angle):
    world = grounded(physics=None)
    ice = world.spawn(block(12, 12), (40, 110), material="ice", angle=angle)
    world.spawn(block(12, 12), (140, 110), angle=angle)
    world.fill(pc.Rect(100, 80, 100, 40), "stone")
    assert world.count("wood") == 0
    world.heat(pc.Rect(0, 80, 100, 40), 95)
    ice.position = (40, 30)
    assert (world.cells.temperature[world.cells.body] == 95).all()


def test_pixels_keep_their_colours_and_a_mask_takes_its_material(tmp_path):
    rgba = np.random.default_rng(0).integers(0, 256, (8, 8, 4), np.uint8)
    rgba[..., 3] = 128
    rgba[0, 0, 3] = 127
    Image.fromarray(rgba).save(tmp_path / "sprite.png")
    world = pc.World(40, 40, physics=None)
    sprite = world.spawn(tmp_path / "sprite.png", (10, 10))
    plain = world.spawn(block(8, 8), (30, 10), material="gold")
    assert np.array_equal(sprite.image()[1:, :, :3], rgba[1:, :, :3])
    assert np.array_equal(sprite.image()[..., 3] == 255, sprite.mask)
    assert not sprite.mask[0, 0]
    difference = world.render()[8:13, 7:13, :3].astype(int) - rgba[2:7, 1:7, :3]
    assert abs(difference).mean() < 12
    red, _, blue, alpha = plain.image().reshape(-1, 4).mean(axis=0)
    assert red > blue + 60 and alpha == 255


def test_a_legend_gives_each_pixel_its_material_and_mass():
    rgba = np.full((4, 10, 4), 255, np.uint8)
    rgba[:, :2, :3], rgba[:, 9, :3] = (1, 2, 3), (9, 9, 9)
    world = pc.World(40, 40)
    hammer = world.spawn(rgba, (20, 20), legend={"#010203": "Metal", (9, 9, 9): "air"})
    assert world.census() == {"wood": 28, "metal": 8}
    assert hammer.mass == pytest.approx(8 * 7.8 + 28 * 0.6)
    assert hammer.center_of_mass[0] == pytest.approx((8 * 7.8 * 16 + 28 * 0.6 * 20.5) / hammer.mass)


def test_the_collider_follows_the_pixels():
    world = pc.World(80, 80)
    body = world.spawn(block(30, 30), (40, 40), angle=0.4)
    world.erase(pc.Circle(40, 40, 6))
    assert not body.collider.intersects(shapely.Point(40, 40).buffer(4))
    assert body.collider.area == pytest.approx(body.mask.sum(), rel=0.05)
    assert body.mass == pytest.approx(0.6 * body.mask.sum())


def test_the_arena_is_reused_without_mixing_up_bodies():
    world = pc.World(200, 200, physics=None)
    keeper = world.spawn(block(9, 9), (20, 20), material="metal")
    for n in range(60):
        passing = world.spawn(block(60, 60), (100, 100), angle=n)
        keeper, old = world.spawn(block(9, 9), (20, 20 + n), material="metal"), keeper
        old.remove()
        passing.remove()
        check_ownership(world)
    with world._session as sim:
        assert len(sim.bodies._table._arena) < 10 * 3600
    assert world.census() == {"metal": 81}
