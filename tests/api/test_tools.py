"""Digging, spraying, filling selectively, and reading small regions."""

import math
from collections import Counter

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block
from validator import validated

BACKENDS = ["native", "reference"]
STRIPES = {"#ff0000": "wood", "#0000ff": "metal"}


def striped(width=20, height=14):
    image = np.zeros((height, width, 4), np.uint8)
    image[..., 3] = 255
    image[:, np.arange(width) % 4 < 2, 0] = 255
    image[:, np.arange(width) % 4 >= 2, 2] = 255
    return image


def quarry(seed=0, **options):
    world = pc.World(96, 64, seed=seed, **options)
    for row, name in enumerate(("water", "sand", "dirt", "stone", "bedrock")):
        world.fill(pc.Rect(0, 34 + 6 * row, 96, 6), name)
    return world


def lost(before, world):
    return dict(Counter(before) - Counter(world.census()))


@pytest.mark.parametrize("seed", range(8))
def test_digging_says_exactly_what_it_took(seed):
    world, rng = validated(quarry(seed)), np.random.default_rng(seed)
    world.spawn(striped(), (48, 26), legend=STRIPES, angle=rng.uniform(0, 3))
    for _ in range(6):
        world.spray((48, 10), "gravel", 20, velocity=(0, 90), spread=1)
        world.step(2)
        before, hardness = world.census(), rng.choice([5, 40, 99])
        taken = world.dig(pc.Circle(*rng.normal((48, 38), 9), 9), hardness=hardness)
        assert taken == lost(before, world)
        assert all(world.materials[name].hardness <= hardness for name in taken)
        assert not {"water", "bedrock"} & taken.keys()


def test_digging_takes_all_that_is_soft_enough_and_loosens_what_hung_on_it():
    world = quarry()
    world.fill(pc.Rect(40, 10, 4, 44), "stone")
    cut = pc.Rect(30, 22, 30, 3)
    assert world.dig(cut, hardness=world.materials["stone"].hardness - 1) == {}
    assert world.dig(cut, hardness=world.materials["stone"].hardness) == {"stone": 12}
    assert [body.mask.sum() for body in world.bodies] == [48]
    world.dig(world.window)
    assert world.census().keys() == {"water", "bedrock"}


@pytest.mark.parametrize("angle", [0, 0.4, 0.8, 2])
def test_only_spares_every_other_pixel_of_a_turned_body(angle):
    world = validated(pc.World(64, 64))
    world.spawn(striped(), (32, 32), legend=STRIPES, angle=angle)
    before = world.census()
    world.fill(world.window, "water", only="air")
    assert world.census() == before | {"water": world.count("water")}
    assert world.count("air", world.window) == 0
    world.fill(world.window, "oil", only=["Wood", world.materials["water"]])
    assert world.census().keys() == {"metal", "oil"}
    assert world.count("metal") == before["metal"]


def test_digging_leaves_a_payload_alone():
    world = quarry()
    world.spawn(block(6, 6), (20, 20), payload={"ore": 5})
    assert world.dig(pc.Rect(10, 10, 20, 20)) == {}
    assert world.count("ore") == 5


@pytest.mark.parity
def test_tools_do_the_same_on_both_backends():
    results = []
    for backend in BACKENDS:
        world = quarry(backend=backend)
        world.spawn(striped(), (48, 24), legend=STRIPES, angle=0.7)
        taken = world.dig(pc.Line(30, 10, 60, 50, 4), hardness=50)
        world.fill(pc.Circle(52, 20, 8), "sand", only=("air", "metal"))
        results.append(
            (taken, world.census(), world.census(pc.Circle(48, 30, 20)), world.checksum())
        )
    assert results[0] == results[1]


@pytest.mark.parametrize("material", ["water", "sand", "stone", "smoke"])
@pytest.mark.parametrize("at", [(20, 10), (20, 60)], ids=["in air", "in rock"])
def test_a_spray_makes_exactly_its_count(material, at):
    world = validated(quarry())
    before = world.count(material)
    world.spray(at, material, 137, velocity=(200, -50), spread=0.6)
    assert world.count(material) == before + 137
    if material != "smoke":
        world.step(20)
        assert world.count(material) == before + 137


def test_a_spray_fills_its_cone_and_flies_like_a_thrown_thing():
    world = pc.World(400, 400, physics=None)
    world.spray((50, 200), "water", 500, velocity=(600, 0), spread=0.5)
    world.spray((50, 200), "water", 500, velocity=(600, 0), spread=0.5)
    world.step(20)
    y, x = np.nonzero((world.render(background="transparent")[..., 3]) > 0)
    turns = np.arctan2(y - 200 - 360 * (20 / 60) ** 2 / 2, x - 50)
    assert turns.min() == pytest.approx(-0.25, abs=0.02)
    assert turns.max() == pytest.approx(0.25, abs=0.02)


def test_a_spray_is_rewound_and_replayed():
    world = quarry(history=50)
    world.step(3)
    world.spray((20, 10), "acid", 50, velocity=(80, 0), spread=1)
    world.step(10)
    checksum = world.checksum()
    world.seek(1)
    assert world.count("acid") == 0
    world.seek(13)
    assert world.checksum() == checksum


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda w: w.spray((5, 5), "air", 1, velocity=(0, 0)), "air"),
        (lambda w: w.spray((5, 5), "sand", -1, velocity=(0, 0)), "count"),
        (lambda w: w.spray((5, 5), "sand", 10**9, velocity=(0, 0)), "count"),
        (lambda w: w.spray((5, 5), "sand", 1, velocity=(1e5, 0)), "velocity"),
        (lambda w: w.spray((5, 5), "sand", 1, velocity=(0, 0), spread=45), "spread"),
        (lambda w: w.spray((5, math.nan), "sand", 1, velocity=(0, 0)), "at"),
        (lambda w: w.dig(w.window, hardness="soft"), "hardness"),
        (lambda w: w.fill(w.window, "sand", only=["air", "watr"]), "watr"),
        (lambda w: w.count("sand", (0, 0, 5, 5)), "region"),
        (lambda w: w.temperature(pc.Circle(1, 1, 1)), "rect"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(call, cause):
    world = quarry()
    checksum = world.checksum()
    with pytest.raises(pc.PixelcoreError, match=cause):
        call(world)
    assert world.checksum() == checksum


def test_a_region_counts_the_cells_that_show_in_it():
    world = quarry()
    world.spawn(striped(), (48, 24), legend=STRIPES, angle=0.7)
    world.spray((48, 10), "gravel", 20, velocity=(0, 0))
    rect = pc.Rect(30, -5, 100, 50)
    shown = Counter(world.materials[id_].name for id_ in world.read()[:45, 30:].ravel().tolist())
    assert world.count("air", rect) == shown.pop("air")
    assert world.census(rect) == shown
    assert world.count("Wood", rect) == shown["wood"]
    assert world.census(pc.Rect(-50, 0, 5, 5)) == {}


def test_the_census_follows_edits_ticks_moves_and_rewinds():
    world = pc.World.infinite(window=(256, 192), seed=3, history=30, physics=None, collapse=False)

    def shown_is_counted():
        flying = world._session._sim.grains
        return sum(world.census().values()) == (
            np.count_nonzero(world.read()) + len(flying.flying) + len(flying.reserve)
        )

    for x in (0, 100, 700, 650):
        world.focus(x, 0)
        assert shown_is_counted()
        world.fill(pc.Circle(x, -40, 12), "lava")
        world.step(6)
        assert shown_is_counted()
        world.rewind(4)
        assert shown_is_counted()


def test_the_temperature_of_a_rect_is_that_part_of_the_whole():
    world = quarry()
    world.fill(pc.Rect(0, 0, 6, 6), "lava")
    world.heat(pc.Circle(8, 8, 3), 300)
    part = world.temperature(pc.Rect(-2, -3, 20, 15))
    assert part.dtype == np.float32
    np.testing.assert_array_equal(part[3:, 2:], world.cells.temperature[:12, :18])
    assert (part[:3] == 20).all() and part.max() > 900
    np.testing.assert_array_equal(world.temperature(), world.cells.temperature)
