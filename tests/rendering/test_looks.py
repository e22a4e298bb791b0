import numpy as np
import pytest
from PIL import ImageColor

import pixelcore as pc
from rendering.pictures import brightness, jumble


@pytest.mark.parity
@pytest.mark.parametrize("size", [(1, 1), (33, 7), (70, 101), (257, 130), (9, 1300)])
@pytest.mark.parametrize(("threads", "vectors"), [(1, "baseline"), (5, "")])
def test_the_twin_draws_the_same_pixels(size, threads, vectors, monkeypatch):
    monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
    native = jumble(*size, seed=threads, threads=threads)
    twin = jumble(*size, seed=threads, backend="reference")
    for rect in (None, pc.Rect(-3, 2, 50, 41)):
        np.testing.assert_array_equal(native.render(rect), twin.render(rect))


def test_a_rect_is_that_part_of_the_whole_picture():
    world = jumble(203, 150, seed=3)
    whole = np.pad(world.render(), ((60,), (60,), (0,)))
    for x, y, width, height in np.random.default_rng(0).integers(0, (230, 190, 80, 80), (60, 4)):
        part = world.render(pc.Rect(x - 60, y - 60, width, height))
        np.testing.assert_array_equal(part, whole[y : y + height, x : x + width])


def test_rendering_changes_nothing_and_gives_a_fresh_opaque_picture():
    world = jumble(90, 60, seed=1)
    before = world.checksum()
    first = world.render()
    assert (first.shape, first.dtype, first[..., 3].min()) == ((60, 90, 4), np.uint8, 255)
    assert not np.shares_memory(first, world.render())
    assert world.checksum() == before


def test_scale_repeats_each_pixel():
    world = jumble(40, 30, seed=2)
    np.testing.assert_array_equal(world.render(scale=3), world.render().repeat(3, 0).repeat(3, 1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scale": 0}, "scale must be from 1"),
        ({"scale": 1.5}, "whole number"),
        ({"scale": 4000}, "the picture is 160000×120000"),
        ({"rect": (0, 0, 4, 4)}, "must be a Rect"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(pc.PixelcoreError, match=message):
        pc.World(40, 30).render(**arguments)


def test_a_users_material_shows_in_its_own_colour():
    materials = pc.Materials.default().add("goo", like="sand", color="#7fd13b", accent="#7fd13b")
    world = pc.World(20, 20, materials=materials)
    world.fill(world.window, "goo")
    assert (world.render()[..., :3] == ImageColor.getrgb("#7fd13b")).all()


def test_tops_are_lit_and_undersides_shaded():
    world = pc.World(200, 30)
    world.fill(pc.Rect(0, 10, 200, 7), "wax")
    rows = [brightness(row) for row in world.render()]
    assert rows[10] > rows[13] + 10 > rows[16] + 30


def test_water_has_a_bright_surface_and_shows_what_is_behind():
    pictures = []
    for air in ("#000000", "#800000"):
        world = pc.World(64, 40, materials=pc.Materials.default().add("air", color=air))
        world.fill(pc.Rect(0, 20, 64, 20), "water")
        pictures.append(world.render().astype(int))
    assert brightness(pictures[0][20]) > brightness(pictures[0][30]) + 20
    assert (pictures[1] - pictures[0])[30, :, 0].min() > 20


def test_lava_lights_the_air_near_it_only():
    world = pc.World(200, 40)
    dark = world.render().astype(int)
    world.fill(pc.Rect(0, 0, 20, 40), "lava")
    gained = (world.render() - dark)[20]
    assert gained[22, 0] > gained[30, 0] > gained[38, 0] > 0
    assert gained[22, 0] > 2 * gained[22, 2]
    assert not gained[52:].any()


def test_metal_glows_from_red_to_white():
    world = pc.World(30, 30)
    world.fill(world.window, "metal")
    colours = []
    for celsius in (20, 700, 1100, 2400):
        world.heat(world.window, celsius)
        colours.append(world.render()[..., :3].mean(axis=(0, 1)))
    cold, red, yellow, white = colours
    assert cold[2] > cold[0]
    assert red[0] > 1.5 * red[1]
    assert red[1] < yellow[1] < white[1]
    assert white.min() > 200


@pytest.mark.parametrize("material", ["fire", "smoke", "wood"])
def test_flames_cool_smoke_fades_and_fuel_chars_with_age(material):
    levels = []
    for age in (0, 5, 15):
        world = pc.World(16, 16)
        world.fill(world.window, material)
        with world._session as sim:
            sim.grid.planes.window("look")[:] |= age << 4
        levels.append(brightness(world.render()))
    assert levels[0] > levels[1] > levels[2]
