import numpy as np
import pytest
from PIL import Image, ImageColor

import pixelcore as pc

RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (9, 9, 9, 0)
LEVEL = np.array([[RED, BLUE, CLEAR], [BLUE, BLUE, RED]], np.uint8)
LEGEND = {"#FF0000": "Wood", (0, 0, 255): "water"}


def names(world):
    return [[world.materials[int(cell)].name for cell in row] for row in world.read()]


def test_a_legend_maps_colours_and_transparent_pixels_change_nothing():
    world = pc.World(3, 2)
    world.fill(world.window, "stone")
    world.stamp(LEVEL, legend=LEGEND)
    assert names(world) == [["wood", "water", "stone"], ["water", "water", "wood"]]


def test_a_stamp_is_clipped_to_the_window():
    world = pc.World(3, 2)
    world.stamp(LEVEL, (-1, 1), legend=LEGEND)
    world.stamp(LEVEL, (500, -500), legend=LEGEND)
    assert names(world) == [["air"] * 3, ["water", "air", "air"]]


@pytest.mark.parametrize("mode", ["P", "RGB", "RGBA"])
def test_without_a_legend_each_material_is_found_by_its_colour(tmp_path, mode):
    materials = list(pc.Materials.default())
    image = Image.fromarray(np.arange(len(materials), dtype=np.uint8)[None])
    colours = np.array([ImageColor.getrgb(material.color) for material in materials], np.uint8)
    image.putpalette((colours ^ 1).tobytes())
    image.convert(mode).save(tmp_path / "level.png")
    world = pc.World(len(materials), 1)
    world.stamp(tmp_path / "level.png")
    assert names(world) == [[material.name for material in materials]]


@pytest.mark.parametrize(
    ("legend", "message"),
    [
        ({"#ff0000": "wood"}, r"#0000ff, first at \(1, 0\), is not in the legend$"),
        ({}, "2 colours are missing"),
        ({"#ff000g": "wood"}, "colour must be like"),
        ({(300, 0, 0): "wood"}, "colour must be like"),
        ({"#f00": "wod"}, "did you mean 'wood'"),
        ({"#f00": "wood", "#ff0000": "sand"}, "both wood and sand"),
        (["wood"], "must map colours"),
    ],
)
def test_a_bad_legend_is_explained_and_changes_nothing(legend, message):
    world = pc.World(3, 2)
    with pytest.raises(pc.PixelcoreError, match=message):
        world.stamp(LEVEL, legend=legend)
    assert not world.census()


@pytest.mark.parametrize(
    ("legend", "blue"), [(None, "wood"), ({}, "wood"), ({"#00f": "oil"}, "oil")]
)
def test_colours_that_the_legend_lacks_are_of_the_given_material(legend, blue):
    world = pc.World(3, 2)
    world.stamp(LEVEL, legend=legend, material="Wood")
    assert names(world) == [["wood", blue, "air"], [blue, blue, "wood"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"material": "wod"}, "did you mean 'wood'"), ({"keep_colors": "no"}, "True or False")],
)
def test_a_bad_option_is_explained_and_changes_nothing(options, message):
    world = pc.World(3, 2)
    with pytest.raises(pc.PixelcoreError, match=message):
        world.stamp(LEVEL, **options)
    assert not world.census()


@pytest.mark.parametrize("legend", [None, LEGEND])
def test_a_large_image_gives_the_materials_of_its_small_parts(legend):
    small, large = pc.World(3, 2), pc.World(360, 240)
    small.stamp(LEVEL, legend=legend)
    large.stamp(np.tile(LEVEL, (120, 120, 1)), legend=legend)
    assert (large.read() == np.tile(small.read(), (120, 120))).all()
