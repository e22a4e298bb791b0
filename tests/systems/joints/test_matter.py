"""A joint holds on to matter, and goes where that goes."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, grounded
from machine_rig import broken, cart, gap


@pytest.mark.parametrize("angle", [0, 0.7, 3])
@pytest.mark.parametrize("end", ["a", "b"])
def test_a_joint_goes_with_the_fragment_that_holds_its_pixel(angle, end):
    world, along = pc.World(200, 200), np.array([np.cos(angle), np.sin(angle)])
    across = np.array([-along[1], along[0]])
    beam = world.spawn(block(80, 6), (100, 100), angle=angle)
    places = [tuple(100 + along * reach) for reach in (-36, 36)]
    posts = [world.spawn(block(3, 3), at + across * 9, kinematic=True) for at in places]
    pairs = [(beam, post) if end == "a" else (post, beam) for post in posts]
    welds = [world.join(*pair, pc.Weld(at)) for pair, at in zip(pairs, places, strict=True)]
    world.step(5)
    world.erase(
        pc.Line(*(100 + along * 15 - across * 6), *(100 + along * 15 + across * 6), width=3)
    )
    fragment = world.bodies[-1]
    assert [weld.bodies["ab".index(end)] for weld in welds] == [beam, fragment]
    poses = world.poses()
    assert not broken(world.step(120))
    assert world.poses().position == pytest.approx(poses.position, abs=0.6)
    assert np.array(welds[1].points) == pytest.approx(np.array([places[1]] * 2), abs=0.3)


@pytest.mark.parametrize("harm", ["erase", "melt", "blast", "remove"])
def test_a_joint_breaks_when_its_pixel_goes(harm):
    world = pc.World(100, 100, physics=None if harm == "melt" else "box2d3")
    bar = world.spawn(block(60, 6), (50, 50), material="wax")
    near, far = (world.join(bar, None, pc.Hinge((x, 50))) for x in (22, 78))
    world.step(3)
    if harm == "erase":
        world.erase(pc.Circle(22, 50, 2))
    elif harm == "melt":
        world.heat(pc.Circle(22, 50, 3), 200)
    elif harm == "blast":
        world.explode(22, 50, 5)
    else:
        bar.remove()
    events = world.step(10)
    assert broken(events) == [(near, "anchor")] + [(far, "anchor")] * (harm == "remove")
    event = next(event for event in events if event.joint == near)
    assert (event.bodies, event.point) == ((bar,), pytest.approx((22, 50), abs=0.5))
    assert world.joints == [far] * (harm != "remove") and not near.alive


def test_an_end_on_the_world_holds_its_terrain_also_when_that_breaks_loose():
    world = grounded(200, 200)
    world.fill(pc.Rect(0, 30, 120, 8), "stone")
    lamps = [world.spawn(block(6, 6), (x, 70)) for x in (30, 100, 160)]
    ropes = [
        world.join(lamp, None, pc.Rope(lamp.position, (lamp.position[0], 35))) for lamp in lamps
    ]
    world.step(60)
    world.erase(pc.Rect(60, 30, 2, 8))
    ledge = world.bodies[-1]
    assert [rope.bodies[1] for rope in ropes] == [None, ledge, None]
    assert ropes[1].points[1] == pytest.approx((100, 35))
    world.erase(pc.Circle(30, 35, 2))
    world.erase(pc.Circle(160, 35, 9))
    assert broken(world.step(120)) == [(ropes[0], "anchor")]
    assert [lamp.position[1] > 150 for lamp in lamps] == [True, True, False]
    assert gap(ropes[1]) < 36


def test_a_cart_loses_a_wheel_to_acid_and_drags_on():
    world = grounded(600, 100, materials=pc.Materials.default().add("rubber", acid_proof=False))
    frame, wheels, axles = cart(world, 60, 90, speed=6, material="glass")
    for _ in range(300):
        if axles[0].alive:
            world.fill(pc.Circle(*wheels[0].position, 7.5), "acid")
            world.step()
    start = frame.position[0]
    world.step(240)
    assert (axles[0].alive, axles[1].alive) == (False, True)
    assert frame.position[0] > start + 30


def test_ropes_and_springs_are_drawn():
    world = pc.World(100, 100)
    bodies = [world.spawn(block(6, 6), (x, 70), kinematic=True) for x in (20, 70)]
    plain = world.render()
    world.join(bodies[0], None, pc.Rope((20, 70), (20.5, 10)))
    world.join(bodies[1], None, pc.Spring((70, 70), (70.5, 10)))
    drawn = (world.render() != plain).any(axis=2)
    assert drawn[11:66, 20].all() and drawn[:, :40].any(axis=0).sum() == 1
    assert drawn[11:66, 60:80].any(axis=1).all() and drawn[:, 40:].any(axis=0).sum() >= 5
    assert np.array_equal(world.render(pc.Rect(60, 30, 20, 20)), world.render()[30:50, 60:80])
