"""Each pixel takes part in chemistry once, however it is shown, and an inert one takes none."""

import math

import numpy as np
import pytest

import pixelcore as pc
from body_rig import blob, block, check_ownership, grounded, kinds
from pixelcore import _native
from scenery import ticks_until
from thread_rig import threads_for_any_size

ANGLES = [0, 0.3, math.pi / 4, 2.0]
STATES = ["solid", "powder", "liquid", "gas"]


def reacting(first, second, partner="liquid"):
    """`ore` and `agent` become `slag` and `spent`, which have these states."""
    materials = pc.Materials.default()
    for name, state in (("ore", "solid"), ("agent", partner), ("slag", first), ("spent", second)):
        density = 1 if state == "gas" else 1500
        materials = materials.add(name, state=state, density=density, color="#808080")
    return materials.add_reaction(["ore", "agent"], ["slag", "spent"], chance=0.4)


def check_balance(world, ticks):
    """Steps, and gives how many pairs reacted."""
    ore, agent = world.count("ore"), world.count("agent")
    for _ in range(ticks // 5):
        world.step(5)
        made = world.count("slag")
        assert ore - world.count("ore") == agent - world.count("agent") == made
        assert world.count("spent") == made
    check_ownership(world)
    return made


@pytest.mark.parametrize("first", STATES)
@pytest.mark.parametrize("second", STATES)
def test_both_sides_of_a_reaction_balance(first, second):
    rng = np.random.default_rng(len(first + second))
    for angle, physics in zip(ANGLES, ["box2d3", None, None, "box2d3"], strict=True):
        world = pc.World(64, 64, materials=reacting(first, second), physics=physics)
        world.fill(pc.Rect(0, 14, 64, 50), "agent")
        world.spawn(np.pad(blob(rng), 2, constant_values=1), (32, 36), material="ore", angle=angle)
        assert check_balance(world, 60) > 15


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize("state", STATES)
def test_a_reaction_between_two_bodies_balances(angle, state):
    world = pc.World(64, 64, materials=reacting(state, "liquid", partner="solid"), physics=None)
    world.spawn(block(24, 16), (26, 32), material="ore", angle=angle)
    world.spawn(block(24, 16), (38, 32), material="agent", angle=0.7)
    assert check_balance(world, 60) > 8


@pytest.mark.parametrize("angle", ANGLES)
def test_acid_eats_a_pixel_for_each_cell_that_it_spends(angle):
    world = pc.World(64, 64, physics=None)
    world.fill(pc.Rect(0, 14, 64, 50), "acid")
    world.spawn(block(20, 20), (32, 40), material="dirt", angle=angle)
    ticks_until(world, lambda: not world.count("dirt"), 3000, every=50)
    assert world.count("acid") == 64 * 50 - 400


@pytest.mark.parametrize("angle", ANGLES)
def test_what_spends_no_partner_reaches_skipped_pixels(angle):
    materials = pc.Materials.default().add_reaction(["gold", "wood"], ["*", "gold"], chance=0.5)
    world = pc.World(64, 64, materials=materials, physics=None)
    rgba = np.full((20, 20, 4), 255, np.uint8)
    rgba[:, :3, :3] = 0
    world.spawn(rgba, (32, 32), legend={"#000000": "gold"}, angle=angle)
    world.step(200)
    assert world.census() == {"gold": 400}


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize(
    "keys",
    [
        {"lifetime": 0.3, "decays_into": "slag"},
        {"melts_at": 200, "melts_into": "slag"},
        {"ignites_at": 200, "burn_time": 0.2, "needs_air": False, "burns_into": "slag"},
    ],
    ids=["decay", "melting", "burning"],
)
def test_each_pixel_leaves_one_product(angle, state, keys):
    materials = reacting(state, "gas").add("ore", burn_yield=1, **keys)
    world = pc.World(64, 64, materials=materials, physics=None)
    world.spawn(block(21, 13), (32, 32), material="ore", angle=angle)
    for tick in range(0, 60, 2):
        world.heat(pc.Rect(0, 0, 16 + tick, 64), 400)
        world.step(2)
        assert world.count("ore") + world.count("slag") == 21 * 13
    assert world.count("slag") > 260


def payload(world, material, at=(30, 45), angle=0.0):
    return world.spawn(block(10, 10), at, material=material, angle=angle, payload={"grain": 5})


@pytest.mark.parametrize("angle", ANGLES)
def test_a_payload_uses_up_no_acid_and_lets_it_sleep(angle):
    world = pc.World(60, 60, physics=None)
    sack = payload(world, "dirt", angle=angle)
    world.fill(pc.Rect(0, 10, 20, 50), "acid")
    ticks_until(world, lambda: not world.stats.awake_tiles, 900, every=10)
    assert (world.count("acid"), sack.mask.sum()) == (1000, 100)


@pytest.mark.parametrize("material", ["wood", "tnt", "ice"])
def test_a_payload_beside_a_fire_neither_burns_nor_explodes(material):
    materials = pc.Materials.default().add("ember", like="gold", temperature=900, thermal="source")
    world = grounded(60, 60, physics=None, materials=materials)
    world.fill(pc.Rect(15, 30, 10, 20), "ember")
    sack = payload(world, material)
    world.ignite(world.window)
    for _ in range(60):
        assert not world.step()
        assert set(world.census()) == {"stone", "ember", "grain"}
    ticks_until(world, lambda: not world.stats.awake_tiles, 9000, every=100)
    assert sack.mask.sum() == 100


def test_a_payload_adds_nothing_to_a_charge():
    world = grounded(
        60, 60, physics=None, materials=pc.Materials.default().add("tnt", critical_mass=4)
    )
    payload(world, "tnt")
    world.fill(pc.Rect(24, 49, 1, 1), "tnt")
    world.ignite(world.window)
    assert not kinds(world.step(60), "explosion")
    assert world.count("tnt") == 0


def test_a_hot_payload_lights_nothing():
    materials = pc.Materials.default().add("ember", like="gold", temperature=900, thermal="source")
    world = grounded(60, 60, physics=None, materials=materials)
    world.fill(pc.Rect(20, 40, 5, 10), "grass")
    payload(world, "ember")
    world.step(120)
    assert world.count("grass") == 50


def test_a_body_that_has_just_returned_spends_no_acid_until_it_can_be_eaten():
    def pond(rect, materials, seed):
        y, _ = np.mgrid[rect.y : rect.y + rect.height, : rect.width]
        return np.where(y >= -64, materials["acid"].id, 0)

    materials = pc.Materials.default().add("acid", corrosion=1)
    world = pc.World.infinite(pond, window=(256, 256), physics=None, materials=materials)
    world.spawn(block(12, 12), (100, 0), material="dirt", angle=0.5)
    world.focus(-128, 0)
    world.focus(0, 0)
    acid = world.count("acid")
    world.step(9)
    assert (world.count("dirt"), world.count("acid")) == (144, acid)
    world.step(6)
    assert 144 - world.count("dirt") == acid - world.count("acid") > 0


@pytest.mark.parametrize("angle", [0.1, 0.3, 0.7, 2.0])
@pytest.mark.parametrize(
    ("material", "load"), [("stone", None), ("brick", None), ("gold", {"grain": 1})]
)
def test_a_turned_body_in_lava_lets_the_world_sleep(angle, material, load):
    world = pc.World(80, 48, physics=None)
    world.fill(pc.Rect(0, 24, 80, 24), "lava")
    world.spawn(block(17, 9), (32, 26), material=material, angle=angle, payload=load)
    ticks_until(world, lambda: not world.stats.awake_tiles, 12_000, every=200)
    asleep = world.cells.temperature.copy()
    # Restoring wakes every tile, which must find nothing to do.
    world.restore(world.snapshot())
    world.step(20)
    assert np.array_equal(world.cells.temperature, asleep)


@pytest.mark.parity
@pytest.mark.parametrize("liquid", ["lava", "acid", "nitrogen"])
def test_every_build_matches_the_twin(liquid, monkeypatch):
    def history(**options):
        world = pc.World(100, 50, physics=None, **options)
        world.fill(pc.Rect(0, 34, 70, 16), liquid)
        world.fill(pc.Rect(70, 0, 30, 50), "bedrock")
        world.fill(pc.Line(60.5, 2.5, 98.5, 45.5), "fuse")
        world.fill(pc.Line(2.5, 2.5, 25.5, 18.5), "fuse")
        world.spawn(block(30, 1), (45, 12), material="fuse", angle=-0.7)
        for n, material in enumerate(["wood", "tnt", "ice"]):
            payload(world, material, (10 + 22 * n, 32), angle=n / 3)
            world.spawn(block(7, 12), (21 + 20 * n, 38), material=("dirt", "metal")[n % 2], angle=1)
        world.ignite(pc.Circle(58, 3, 4))
        world.ignite(pc.Circle(2, 2, 2))
        return [(world.step(10), world.checksum())[1] for _ in range(8)]

    expected = history(backend="reference")
    with threads_for_any_size():
        assert history(threads=2) == expected
    for vectors in _native.grid.vector_builds():
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        assert history(threads=1) == expected, vectors
