import math

import pytest

import pixelcore as pc
from body_rig import block

AT = 20, 20


def removed(world):
    body = world.spawn(block(3, 3), AT)
    body.remove()
    return body


REFUSALS = {
    "removed, destroyed": lambda w, a, b, gone: w.join(a, gone, pc.Weld(AT)),
    "another world": lambda w, a, *_: w.join(pc.World(9, 9).spawn(block(3, 3), AT), a, pc.Weld(AT)),
    "two different": lambda w, a, *_: w.join(a, a, pc.Weld(AT)),
    "a must be a Body": lambda w, a, *_: w.join(None, a, pc.Weld(AT)),
    "kind must be one of": lambda w, a, b, _: w.join(a, b, pc.Motor(1)),
    r"at\[0\] must be finite": lambda *_: pc.Hinge((math.nan, 0)),
    "speed must be finite": lambda *_: pc.Motor(math.inf),
    "break_force must be finite": lambda w, a, b, _: w.join(
        a, b, pc.Weld(AT), break_force=math.nan
    ),
    "break_torque must be above": lambda w, a, b, _: w.join(a, b, pc.Weld(AT), break_torque=0),
    "in order": lambda *_: pc.Slider(AT, (1, 0), limits=(2, 1)),
    "may span": lambda *_: pc.Hinge(AT, limits=(-4, 4)),
    "direction": lambda *_: pc.Wheel(AT, (0, 0)),
    "hertz must be": lambda *_: pc.Spring(AT, AT, hertz=0),
    "length must be": lambda *_: pc.Rope(AT, AT, length=-1),
    "must be a Motor": lambda *_: pc.Hinge(AT, motor=3),
    "from its body": lambda w, a, b, _: w.join(a, b, pc.Hinge((1e6, 0))),
    "apart at most": lambda w, a, *_: w.join(a, None, pc.Rope(AT, (1e6, 0))),
    "has a motor": lambda w, *_: setattr(w.joints[0], "motor", pc.Motor(1)),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_input_is_named_and_changes_nothing(message):
    world = pc.World(50, 50)
    a, b, gone = world.spawn(block(4, 4), AT), world.spawn(block(4, 4), (30, 20)), removed(world)
    world.join(a, b, pc.Weld(AT))
    world.step(2)
    before = world.checksum()
    with pytest.raises(pc.PixelcoreError, match=message):
        REFUSALS[message](world, a, b, gone)
    assert world.checksum() == before


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
@pytest.mark.parametrize(
    "kind",
    [
        pc.Rope(AT, AT),
        pc.Rope(AT, (16_000, 20), length=0),
        pc.Spring(AT, AT, hertz=1000, damping=0),
        pc.Spring(AT, (30, 20), length=16_384, hertz=1000),
        pc.Hinge((-16_000, 20), limits=(100, 103), motor=pc.Motor(1e6)),
        pc.Slider(AT, (1e-320, 1e300), limits=(9000, 9000), motor=pc.Motor(-1e6, 1e15)),
        pc.Wheel(AT, (5e-324, 0), hertz=0.01, damping=1000, motor=pc.Motor(0, 0)),
    ],
    ids=range(7),
)
def test_an_extreme_joint_leaves_a_world_that_runs_and_saves(physics, kind, tmp_path):
    world = pc.World(50, 50, physics=physics)
    a, b = world.spawn(block(1, 1), AT), world.spawn(block(20, 20), (30, 20), material="gold")
    world.join(a, b, kind), world.join(b, None, kind)
    world.step(40)
    world.render()
    world.save(tmp_path / "a.pxw")
    assert pc.World.open(world.path).checksum() == world.checksum()


def test_the_number_of_joints_has_a_limit(monkeypatch):
    monkeypatch.setattr("pixelcore.systems.joints.joints.MAX_JOINTS", 2)
    world = pc.World(50, 50)
    body = world.spawn(block(4, 4), AT)
    with pytest.raises(ValueError, match="at most 2 joints"):
        for _ in range(3):
            world.join(body, None, pc.Hinge(AT))
    assert len(world.joints) == 2
