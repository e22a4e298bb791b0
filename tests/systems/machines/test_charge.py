"""What is charged, and what heaters do with it."""

import pickle

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, settle
from systems.machines.boards import MATERIALS, board, drawn, is_charged, put
from validator import validated

LAMP = 70, 50


def gap(**options):
    """A battery and a lamp, each at the far end of a shelf of wire. A glass trough lies between."""
    world = validated(pc.World(96, 64, materials=MATERIALS, **options), every=5)
    world.fill(pc.Rect(0, 56, 96, 8), "bedrock")
    world.fill(pc.Rect(20, 50, 51, 6), "wire")
    world.fill(pc.Rect(40, 50, 10, 6), "air")
    put(world, 20, 50, "cell")
    put(world, *LAMP, "bulb")
    world.step()
    assert is_charged(world, 39, 50) and not is_charged(world, *LAMP)
    return world


def test_charge_passes_between_sides_and_not_corners():
    world = board("B--.. ..-.- ..--. ..#.L")
    assert not world.charged().any()
    world.step()
    charged = world.charged(pc.Rect(28, 29, 5, 4))
    assert (charged == (drawn("B--.. ..-.. ..--. .....") != 0)).all()
    assert charged.dtype == bool and world.charged().sum() == 6


def test_charged_takes_a_rect_as_read_does():
    world = board("B-", at=(0, 0))
    world.step()
    assert world.charged(pc.Rect(-1, -1, 3, 2)).tolist() == [[0, 0, 0], [0, 1, 1]]
    assert world.charged(pc.Rect(500, 0, 2, 1)).tolist() == [[0, 0]]
    assert world.charged().shape == pc.World(96, 64).charged().shape == (64, 96)
    with pytest.raises(TypeError, match="rect must be a Rect"):
        world.charged((0, 0, 1, 1))
    put(world, 1, 0, "stone")
    assert not is_charged(world, 1, 0)


@pytest.mark.parametrize("replacement", ["air", "wire"])
def test_a_circuit_dies_with_its_last_battery(replacement):
    world = board("B" + "-" * 40 + "B")
    world.step()
    put(world, 28, 29, replacement)
    world.step()
    assert is_charged(world, 40, 29)
    put(world, 69, 29, replacement)
    world.step()
    assert not world.charged().any()


def test_a_bar_that_falls_across_a_gap_closes_the_circuit():
    world = gap()
    bar = world.spawn(block(20, 3), (45, 36), material="bar", angle=0.3)
    world.step(2)
    assert not is_charged(world, *LAMP)
    settle(world)
    assert is_charged(world, *LAMP) and world.charged()[world.cells.body].all()
    bar.remove()
    world.step()
    assert not is_charged(world, *LAMP)


@pytest.mark.parametrize(("poured", "shorts"), [("brine", 1), ("filings", 1), ("water", 0)])
def test_loose_conductors_short_a_gap(poured, shorts):
    world = gap()
    world.fill(pc.Rect(41, 36, 8, 6), poured)
    world.step(60)
    assert is_charged(world, *LAMP) == shorts


def test_a_wire_that_melts_opens_the_circuit():
    world = gap()
    world.fill(pc.Rect(40, 50, 10, 1), "solder")
    world.step()
    assert is_charged(world, *LAMP)
    world.heat(pc.Rect(44, 50, 2, 1), 150)
    world.step(2)
    assert not is_charged(world, *LAMP)


def test_thin_wires_in_a_body_neither_break_nor_touch_at_any_angle():
    palette = np.zeros((256, 4), np.uint8)
    ids = drawn("B-----------## ###########-## -##########--L -############# ------------LL")
    palette[:, 0], palette[:, 3] = range(256), 255
    legend = {f"#{id_:02x}0000": MATERIALS[int(id_)].name for id_ in np.unique(ids)}
    world = pc.World(64, 64, materials=MATERIALS, physics=None)
    body = world.spawn(palette[ids], (32, 32), legend=legend)
    for angle in np.linspace(0, 6.2, 40):
        body.angle = angle
        world.step()
        y, x = np.nonzero(np.isin(world.read(), [MATERIALS[m].id for m in ("wire", "bulb")]))
        dx, dy, cos, sin = x + 0.5 - 32, y + 0.5 - 32, np.cos(angle), np.sin(angle)
        u, v = dx * cos + dy * sin, dy * cos - dx * sin
        is_fed = (v < -1) | (u > 0) & (v < 1)
        assert (world.charged()[y, x] == is_fed).all() and 10 < is_fed.sum() < len(x) - 10


def test_a_heater_boils_water_only_while_it_is_charged():
    world = validated(board("-" * 10 + "H" * 12, at=(20, 50)), every=10)
    for x in (29, 42):
        world.fill(pc.Rect(x, 40, 1, 10), "glass")
    world.fill(pc.Rect(30, 47, 12, 3), "water")
    world.step(20)
    assert world.cells.temperature.max() == 20
    put(world, 19, 50, "cell")
    world.step(60)
    assert world.count("steam") > 5 and (world.cells.temperature[50, 30:42] == 600).all()
    put(world, 19, 50, "air")
    world.step(40)
    assert world.cells.temperature[50, 30:42].max() < 550


def test_a_heater_lights_a_fuse():
    world = board("B-HH")
    world.fill(pc.Rect(32, 29, 6, 1), "fuse")
    world.step(300)
    assert world.count("fuse") == 0


def test_a_heater_on_a_body_is_hot_too():
    world = gap()
    world.spawn(block(8, 3), (30, 48), material="coil")
    world.step(30)
    assert (world.cells.temperature[world.cells.body] == 600).all()


def test_a_steady_circuit_sleeps_with_its_heater_on():
    world = board("B--CC-L-H .-.g..... .---.....")
    world.step(600)
    assert world.stats.awake_tiles == 0 and world.cells.temperature[29, 36] == 600
    world.heat(pc.Rect(36, 29, 1, 1), 0)
    world.step(2)
    assert world.cells.temperature[29, 36] == 600


def test_charge_takes_no_memory_until_there_is_a_battery():
    world = board("--L")
    world.step(2)
    with world._session as sim:
        assert "charge" not in [plane.name for plane in sim.grid.planes.in_use]
    with pc.World(8, 8)._session as sim:
        assert sim.circuits.work() == sim.conveyors.work() == {}


def test_a_circuit_is_fed_only_by_what_is_in_the_window():
    def empty(rect, materials, seed):
        return np.zeros((rect.height, rect.width), np.uint8)

    world = validated(pc.World.infinite(empty, window=(128, 128), materials=MATERIALS))
    world.write(drawn("B" + "-" * 80), (-40, 0))
    for focus, is_fed in ((0, True), (64, False), (500, False), (0, True)):
        world.focus(focus, 0)
        world.step()
        assert is_charged(world, 30, 0) == is_fed


@pytest.mark.parametrize("other", [{}, {"battery": True}])
def test_a_save_opened_with_other_materials_loses_the_charge_that_they_lack(other, tmp_path):
    with board("B-H") as world:
        world.step(4)
        world.save(tmp_path / "w.pxw")
    flat = MATERIALS.add("cell", battery=False).add("gold", **other)
    with pc.World.open(tmp_path / "w.pxw", materials=flat) as world:
        world.step(40)
        assert not world.charged().any() and world.cells.temperature.max() < 590


@pytest.mark.parametrize(
    ("name", "keys", "message"),
    [
        ("relay", {"closed_by": "gaet"}, "closed_by: unknown material 'gaet'; did you mean 'gate'"),
        ("relay", {"opened_by": "#signl"}, "opened_by: unknown tag '#signl'; did you mean"),
        ("relay", {"opened_by": "relay"}, "cannot be its own control"),
        ("relay", {"charged_glow": 2}, "charged_glow must be from 0 to 1"),
        ("relay", {"conveys": 481}, "conveys must be from -480 to 480"),
        ("air", {"conducts_charge": True}, "cannot conduct charge"),
    ],
)
def test_mistakes_are_refused(name, keys, message):
    with pytest.raises(pc.PixelcoreError, match=message):
        MATERIALS.add("relay", like="wire").add(name, **keys)


def test_the_keys_are_stored_and_can_be_switched_off():
    assert pickle.loads(pickle.dumps(MATERIALS)) == MATERIALS
    plain = MATERIALS.add("plain", like="closer", closed_by=False, opened_by="GATE")["plain"]
    assert (plain.closed_by, plain.opened_by) == (None, "gate")


@pytest.mark.parametrize("material", ["cell", "opener", "belt"])
def test_a_payload_that_is_a_part_keeps_its_tile_marked_for_the_search(material):
    world = validated(pc.World(32, 32, materials=MATERIALS))
    world.spawn(block(8, 4), (10, 30), material=material, payload={"parts": 1})
    world.step(2)
    assert world.charged().sum() == (32 if material == "cell" else 0)


@pytest.mark.parametrize("backend", ["native", "reference"])
@pytest.mark.parametrize("cut", ["push", "jet"])
def test_a_link_that_flies_off_as_a_particle_takes_the_charge_beyond_it(cut, backend):
    world, link = pc.World(32, 32, materials=MATERIALS, backend=backend), pc.Rect(10, 31, 1, 1)
    world.fill(pc.Rect(0, 31, 20, 1), "wire")
    put(world, 0, 31, "cell")
    world.fill(link, "filings")
    world.step()
    assert is_charged(world, 19, 31)
    if cut == "push":
        world.push(link, (0, -300))
    else:
        world.erase(link)
        world.emit(link, "sand", rate=60, velocity=(0, -300))
    world.step()
    assert not is_charged(world, 19, 31)
