"""Sleeping bodies take on the materials and physics that `open` is given."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, settle

DEFAULT = pc.Materials.default()
REPLACEMENTS = {
    "body": ("box2d3", {"materials": DEFAULT.add("wood", density=3000)}),
    "liquid": ("box2d3", {"materials": DEFAULT.add("water", density=300)}),
    "physics": (None, {"physics": "box2d3", "materials": DEFAULT.add("wood", density=3000)}),
}


def sea(rect, materials, seed):
    y, _ = np.mgrid[rect.y : rect.y + rect.height, : rect.width]
    return np.select([y >= 40, y >= 10], [materials["bedrock"].id, materials["water"].id])


def save_a_floater(path, physics="box2d3", away=False):
    with pc.World.infinite(sea, path=path, window=(128, 128), physics=physics) as world:
        world.spawn(block(16, 8), (0, 10))
        settle(world)
        world.focus(1000 * away, 0)
        return world.checksum()


@pytest.mark.parametrize("away", [False, True])
@pytest.mark.parametrize(("physics", "options"), REPLACEMENTS.values(), ids=REPLACEMENTS)
def test_a_floater_sinks_under_new_rules_even_a_save_later(tmp_path, physics, options, away):
    save_a_floater(tmp_path / "a.pxw", physics, away)
    pc.World.open(tmp_path / "a.pxw", generator=sea, **options).close()
    with pc.World.open(tmp_path / "a.pxw", generator=sea) as world:
        world.focus(0, 0)
        world.step(200)
        assert world.bodies[0].collider.bounds[3] == pytest.approx(40, abs=0.5)


def test_a_crate_falls_once_there_is_physics(tmp_path):
    world = pc.World(40, 40, physics=None)
    world.spawn(block(6, 6), (20, 10))
    world.save(tmp_path / "a.pxw")
    opened = pc.World.open(tmp_path / "a.pxw", physics="box2d3")
    opened.step(60)
    assert opened.bodies[0].position[1] == pytest.approx(37, abs=0.5)


@pytest.mark.parametrize("away", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"materials": DEFAULT, "physics": "box2d3"},
        {"materials": DEFAULT.add("new", like="oil")},
    ],
)
def test_an_open_that_changes_nothing_wakes_nothing(tmp_path, options, away):
    checksum = save_a_floater(tmp_path / "a.pxw", away=away)
    with pc.World.open(tmp_path / "a.pxw", generator=sea, **options) as world:
        assert world.checksum() == checksum
