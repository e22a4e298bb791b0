import pickle
import re
from pathlib import Path

import pixelcore as pc
from scenery import settle

ROOT = Path(__file__).parents[3]
DEFAULT, EXTENDED = pc.Materials.default(), pc.Materials.extended()
NEW = list(EXTENDED)[len(DEFAULT) :]


def test_it_starts_with_the_default_set_and_has_over_a_hundred():
    assert [m.name for m in EXTENDED][:44] == [m.name for m in DEFAULT] and len(EXTENDED) >= 100
    assert pickle.loads(pickle.dumps(EXTENDED)) == EXTENDED


def test_the_manual_lists_each_with_its_id_which_must_never_change():
    page = (ROOT / "docs/extended.md").read_text("utf-8")
    listed = re.findall(r"^\| (\d+) \| `(\w+)` \| (\w+) \| \w", page, re.MULTILINE)
    assert listed == [(str(m.id), m.name, m.state) for m in NEW]


def test_each_has_a_colour_of_its_own():
    colours = [material.color for material in EXTENDED]
    assert [m.name for m in NEW if colours.count(m.color) > 1] == []


def test_sand_and_water_come_to_the_same_and_wake_no_reaction():
    def poured(materials):
        world = pc.World(64, 64, materials=materials)
        for n, name in enumerate(("stone", "dirt", "grass", "wood", "water", "sand")):
            world.fill(pc.Rect(4 * n, 60 - 6 * n, 30, 4), name)
        with world._session as sim:
            assert not sim.grid.rules.materials["agent_groups"][world.read()].any()
        settle(world)
        return world.read()

    assert (poured(EXTENDED) == poured(DEFAULT)).all()
