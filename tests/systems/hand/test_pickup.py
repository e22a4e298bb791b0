import numpy as np
import pytest
import shapely

import pixelcore as pc
from body_rig import kinds
from hand_rig import FLOOR, crate, holding, yard


@pytest.mark.parametrize("physics", ["box2d3", "box2d2", None])
def test_the_nearest_body_is_taken_and_keeps_its_grip_offset(physics):
    world = yard(physics=physics)
    far, near = crate(world, (120, 100)), crate(world, (92, 105))
    crate(world, (100, 92), pickable=False)
    hand = world.add_hand((100, 100))
    hand.grab()
    assert hand.held is None
    (event,) = kinds(world.step(), "grabbed")
    assert hand.held == near and event.bodies == (near,) and far.alive
    for x, y in [(103, 98), (60, 40), (300, 30)]:
        hand.move_to(x, y)
        world.step()
        assert near.position == pytest.approx((x - 8, y + 5), abs=0.01)
    world.step(100)
    assert near.position == (292, 35) and near.velocity == (0, 0)


def test_reach_is_measured_to_the_nearest_pixel():
    world = yard()
    plank = world.spawn(np.ones((4, 120), bool), (100, FLOOR - 2))
    hand = world.add_hand((165, FLOOR - 2), reach=6)
    hand.grab()
    world.step()
    assert hand.held == plank


def test_a_held_body_pushes_others_and_a_dropped_one_falls():
    world = yard()
    other = crate(world, (120, FLOOR - 4))
    hand, body = holding(world, (100, FLOOR - 5))
    for x in range(100, 140):
        hand.move_to(x, FLOOR - 5)
        world.step()
    assert other.position[0] > 145
    hand.move_to(60, 60)
    world.step(3)
    hand.drop()
    assert kinds(world.step(120), "dropped")
    assert hand.held is None and body.position == pytest.approx((60, FLOOR - 4), abs=0.6)


@pytest.mark.parametrize("angle", [0, 0.4, np.pi / 4])
def test_it_cannot_be_dragged_or_let_go_inside_terrain(angle):
    world = yard()
    world.fill(pc.Rect(150, 0, 1, FLOOR), "bedrock")
    hand, body = holding(world)
    body.angle = angle
    census = world.census()
    room = shapely.box(0, 0, 150, FLOOR).buffer(0.8)
    for x, y in [(100, 195), (200, 195), (200, 100), (-50, -50), (1e9, 1e9), (200, 190)]:
        hand.move_to(x, y)
        for _ in range(3):
            world.step()
            assert room.contains(body.collider)
    assert body.position[0] > 140 and body.position[1] > FLOOR - 10
    hand.drop()
    world.step(90)
    assert room.contains(body.collider) and world.census() == census


def test_a_body_sealed_in_rock_cannot_be_grabbed():
    world = yard()
    body = crate(world, (100, FLOOR + 10))
    hand = world.add_hand((100, FLOOR + 10))
    hand.grab(body)
    assert "stuck" in kinds(world.step(), "rejected")[0].reason


def test_a_held_body_burns_away():
    world = yard()
    hand, body = holding(world)
    world.ignite(pc.Circle(100, 100, 8))
    world.step(1500)
    assert not body.alive and hand.held is None


def test_a_held_body_melts():
    world = yard()
    hand, body = world.add_hand((100, 100)), crate(world, (100, 100), material="ice")
    hand.grab()
    world.step()
    world.heat(pc.Rect(90, 102, 20, 10), 60)
    world.step(10)
    assert hand.held == body and body.mask.sum() < 64 and world.count("water") > 0


@pytest.mark.parametrize("grip", [72, 128])
def test_after_a_split_the_hand_holds_the_piece_at_its_grip(grip):
    world = yard()
    plank = world.spawn(np.ones((4, 60), bool), (100, 100))
    hand = world.add_hand((grip, 100))
    hand.grab()
    world.step()
    world.erase(pc.Rect(84, 90, 2, 20))
    world.step(90)
    (other,) = [body for body in world.bodies if body != hand.held]
    assert (hand.held == plank) == (grip == 128)
    assert hand.held.collider.contains(shapely.Point(grip, 100))
    assert other.center_of_mass[1] == pytest.approx(FLOOR - 2, abs=1)


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
@pytest.mark.parametrize("is_holder", [True, False])
def test_it_passes_through_its_holder_only(physics, is_holder):
    world = yard(physics=physics)
    player = crate(world, (120, FLOOR - 8), 16)
    hand, _ = holding(world, (100, FLOOR - 8), holder=player if is_holder else None)
    for x in range(100, 140):
        hand.move_to(x, FLOOR - 8)
        world.step()
    assert (abs(player.position[0] - 120) < 0.1) == is_holder


def test_of_two_hands_the_first_to_ask_gets_the_body():
    world = yard()
    first, second = world.add_hand((100, 100)), world.add_hand((101, 100))
    body = crate(world, (100, 100))
    second.grab(body)
    first.grab(body)
    assert [event.kind for event in world.step()] == ["grabbed", "rejected"]
    assert second.held == body and first.held is None and world.hands == [first, second]


def test_a_removed_hand_lets_everything_go():
    world = yard()
    world.add_pile((100, 100), {"gold": 30})
    hand, body = holding(world)
    hand.siphon("stores")
    world.step(5)
    hand.throw((1, 0))
    hand.remove()
    world.step(90)
    assert not hand.alive and body.position == pytest.approx((100, FLOOR - 4), abs=0.6)
    assert [(pile.position, pile.contents) for pile in world.stores] == [
        ((100, FLOOR), {"gold": 30})
    ]
    with pytest.raises(pc.PixelcoreError, match="hand 1"):
        hand.grab()


def test_a_body_is_lifted_out_of_the_sand_that_covers_it():
    world = yard()
    body = crate(world, (100, FLOOR - 4))
    world.step(40)
    world.fill(pc.Rect(80, FLOOR - 40, 40, 25), "sand")
    world.step(200)
    hand, census = world.add_hand((100, FLOOR - 4)), world.census()
    hand.grab(body)
    for y in range(FLOOR - 4, 99, -2):
        hand.move_to(100, y)
        world.step()
    assert body.position == pytest.approx((100, 100), abs=1) and world.census() == census


def test_a_snagged_body_catches_up_when_the_wall_goes():
    world = yard()
    world.fill(pc.Rect(150, 0, 2, FLOOR), "bedrock")
    hand, body = holding(world)
    hand.move_to(200, 100)
    world.step(200)
    world.erase(pc.Rect(150, 80, 2, 40))
    world.step()
    assert body.position == pytest.approx((200, 100), abs=0.01)


def test_a_kept_body_that_is_set_moving_returns_to_its_place():
    world = yard()
    hand, body = holding(world)
    world.step(200)
    assert world.stats.awake_bodies == 0
    body.velocity, body.spin, body.position = (50, 50), 3, (30, 30)
    world.step(2)
    assert (hand.held, body.position, body.velocity, body.spin) == (body, (100, 100), (0, 0), 0)
