import numpy as np
import pytest

import pixelcore as pc
from runtime.history.scenes import CRATE, flat

GROUND = 40


def small(**options):
    return pc.World.infinite(flat, window=(256, 192), **options)


def walk(world, start, end, pace=5):
    for x in range(start, end, pace if end > start else -pace):
        world.focus(x, 0)
        world.step()


def assert_no_ghost(world):
    rows, columns = np.nonzero(world.cells.body)
    x, y = columns + world.window.x + 0.5, rows + world.window.y + 0.5
    explained = np.zeros(len(x), bool)
    for body in world.bodies:
        explained |= np.hypot(x - body.position[0], y - body.position[1]) <= 8.5
    assert explained.all()
    assert world.count("wood") == 100 * len(world.bodies)
    assert np.array_equal(world.read() == world.materials["wood"].id, world.cells.body)


def test_two_hundred_walks_away_and_back():
    world, rng = small(), np.random.default_rng(0)
    world.fill(pc.Rect(-126, 20, 3, 20), "stone")
    world.fill(pc.Rect(-100, 20, 3, 20), "stone")
    world.fill(pc.Rect(-123, 28, 23, 12), "water")
    world.fill(pc.Rect(100, -96, 3, 136), "stone")
    world.fill(pc.Rect(-40, 32, 16, 8), "sand")
    places = [(-64, 35), (-64, 25), (-60, 15), (0, 35), (64, 35), (-112, 10), (-80, -64), (1, -20)]
    crates = [world.spawn(CRATE, at) for at in places]
    doomed = world.spawn(CRATE, (-50, -40))
    world.erase(pc.Circle(-50, -40, 9))
    amounts = world.census()
    for _ in range(200):
        pick = rng.integers(len(crates))
        thrown, homeward = crates[pick], places[pick][0] - crates[pick].position[0]
        thrown.velocity, thrown.spin = (homeward / 2, -150), rng.uniform(-3, 3)
        far = int(rng.integers(60, 220))
        walk(world, 0, far)
        assert_no_ghost(world)
        walk(world, far, 0)
        assert_no_ghost(world)
        assert world.bodies == crates
        assert world.census() == amounts
        assert max(crate.position[1] for crate in crates) < GROUND - 4
        assert not doomed.alive


def test_a_body_comes_back_as_it_left(tmp_path):
    world = small(path=tmp_path / "a.pxw")
    sprite = np.random.default_rng(0).integers(128, 256, (9, 70, 4), np.uint8)
    body = world.spawn(sprite, (-64, -30), material="metal", angle=0.3, velocity=(5, -9), spin=0.5)
    world.heat(world.window, 600)
    world.step(3)

    def facts(world):
        (body,) = world.bodies
        heat = world.cells.temperature[world.cells.body].mean().round()
        return body.id, *body.position, body.angle, *body.velocity, body.spin, heat

    before, image = facts(world), body.image()
    world.focus(64, 0)
    assert (world.bodies, body.alive, world.cells.body.any()) == ([], True, False)
    with pytest.raises(ValueError, match="outside the window"):
        body.remove()
    world.focus(900, 0)
    world.step(50)
    world.close()
    world = pc.World.open(tmp_path / "a.pxw", generator=flat)
    assert world.spawn(CRATE, (900, 0)).id != body.id
    world.focus(0, 0)
    assert facts(world) == pytest.approx(before, abs=1e-9)
    assert np.array_equal(world.bodies[0].image(), image)


def test_a_body_that_does_not_persist_is_gone_once_it_leaves():
    world = small()
    debris = world.spawn(CRATE, (-100, 0), persist=False)
    assert world.copy().count("wood") == 100
    world.focus(-64, 0)
    assert debris.alive
    world.focus(64, 0)
    world.focus(0, 0)
    assert (debris.alive, world.count("wood"), world.cells.body.any()) == (False, 0, False)


def scorched(world):
    """Gives how many ticks it takes great heat to cost the world's one body a pixel."""
    start, mass = world.tick, world.bodies[0].mask.sum()
    while world.bodies and world.bodies[0].mask.sum() == mass:
        world.heat(pc.Circle(*world.bodies[0].position, 3), 3000)
        world.step()
    return world.tick - start


def test_only_streaming_starts_the_ten_stabilising_ticks(tmp_path):
    world = small()
    world.spawn(CRATE, (0, 35), material="wax")
    world.step(30)
    world.save(tmp_path / "a.pxw")
    assert scorched(world.copy()) <= 2
    world.focus(900, 0)
    world.focus(0, 0)
    assert 10 < scorched(world.copy()) <= 12
    world.step(4)
    world.close()
    opened = pc.World.open(tmp_path / "a.pxw", generator=flat)
    assert 6 < scorched(opened.copy()) <= 8
    opened.erase(pc.Rect(-5, 30, 10, 2))
    assert opened.count("wax") == 80


@pytest.mark.parametrize("place", [(100_000_000, 0), (-100_000_000, 0), (-6400, -64_000_000)])
def test_a_crate_behaves_far_away_as_it_does_at_the_origin(place):
    def flight(x, y):
        world = pc.World.infinite(lambda *_: np.zeros((64, 64)), window=(256, 192))
        world.focus(x, y)
        world.fill(pc.Rect(x - 128, y + 40, 256, 56), "stone")
        crate = world.spawn(CRATE, (x - 20.25, y - 30), velocity=(40, 0), angle=0.4, spin=2)
        path = []
        for tick in range(240):
            world.focus(x + (64 if 20 < tick < 60 else 0), y)
            world.step()
            path.append((crate.position[0] - x, crate.position[1] - y, crate.angle))
        assert not crate.awake
        return np.array(path)

    assert flight(*place) == pytest.approx(flight(0, 0), abs=1e-6)


def test_a_move_of_the_window_does_not_disturb_a_sleeping_stack():
    world = small()
    stack = [world.spawn(CRATE, (0, 35 - 10 * n)) for n in range(4)]
    world.step(200)
    before = [body.position for body in stack]
    for x in (64, 0, -64, 0):
        world.focus(x, 0)
        world.step(3)
    assert [body.position for body in stack] == before
    assert world.stats.awake_bodies == 0


def test_a_sleeper_falls_when_the_wall_that_it_lay_on_moves():
    world = pc.World.infinite(lambda *_: np.zeros((64, 64)), window=(128, 128))
    crate = world.spawn(CRATE, (0, 50))
    world.fill(pc.Rect(20, 50, 5, 5), "sand")
    world.fill(pc.Rect(-40, 50, 5, 5), "water")
    world.step(200)
    assert not crate.awake
    world.focus(0, 64)
    world.step(100)
    assert crate.position[1] == pytest.approx(123, abs=0.5)
    assert not world.read(pc.Rect(-64, 0, 128, 110)).any()


def test_a_hand_carries_a_body_through_many_moves():
    world = small()
    crate, hand = world.spawn(CRATE, (0, 0)), world.add_hand((0, 0))
    hand.grab()
    for x in range(0, 900, 6):
        hand.move_to(x, 0)
        world.focus(x, 0)
        world.step()
    assert hand.held == crate
    assert crate.position == pytest.approx((894, 0), abs=7)


def test_a_hand_that_is_left_behind_loses_nothing():
    world = small()
    hand = world.add_hand((0, 0))
    primed = world.spawn(CRATE, (0, 0), payload={"gold": 5})
    hand.grab()
    hand.prime(mode="pinned")
    world.step()
    held = world.spawn(CRATE, (14, 0))
    hand.grab(held)
    world.step()
    amounts = world.census()
    walk(world, 0, 400)
    assert (world.bodies, primed.alive, held.alive) == ([], True, True)
    walk(world, 400, 0)
    assert (world.census(), hand.held, hand.primed) == (amounts, held, [primed])


def test_a_body_put_outside_the_window_turns_up_there():
    world = small()
    crate = world.spawn(CRATE, (5000, 30))
    for x in (-300, 0, 5000):
        world.focus(x, 0)
        world.step(40)
    assert crate.position == pytest.approx((5000, 35), abs=0.5)


def test_a_wall_of_bodies_stands_while_borders_cut_through_it():
    world, brick = small(), np.ones((8, 17), bool)
    wall = [
        world.spawn(brick, (-90 + 18 * n + 9 * row, 36 - 8 * row), material="brick")
        for row in range(5)
        for n in range(9 - row)
    ]
    world.step(290)
    before = [body.position for body in wall]
    for far in (300, -300, 70):
        walk(world, 0, far, pace=1)
        walk(world, far, 0, pace=1)
    assert np.array([body.position for body in wall]) == pytest.approx(np.array(before), abs=0.1)


def test_a_sleeper_whose_ground_went_while_it_was_away_falls_on_return():
    world = small()
    world.fill(pc.Rect(-60, 0, 12, 40), "stone")
    plank = world.spawn(np.ones((4, 24), bool), (-55, -2))
    world.step(100)
    world.focus(64, 0)
    assert not world.bodies
    world.erase(pc.Rect(-60, 0, 12, 40))
    world.focus(0, 0)
    world.step(60)
    assert plank.position[1] == pytest.approx(38, abs=0.5)
