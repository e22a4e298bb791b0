import base64
import gzip
import zlib
from pathlib import Path

import numpy as np
import pytest
import zstandard
from numpy.testing import assert_array_equal

import pixelcore as pc
from pixelcore import tiled
from tiled.maps import (
    ACROSS,
    DIAGONAL,
    DOWN,
    SHEET,
    layer,
    load,
    made_of,
    mosaic,
    picture,
    save,
    tile,
    tileset,
    write,
    xml,
)

ROWS = [[1, 0], [6, 2]]
RAW = np.array(ROWS, "<u4").tobytes()


def in_base64(data, **attributes):
    return xml("data", f"\n  {base64.b64encode(data).decode()}\n", encoding="base64", **attributes)


@pytest.mark.parametrize(
    "data",
    [
        xml("data", "\n1,0,\n6,2\n", encoding="csv"),
        xml("data", '<tile gid="1"/><tile/><tile gid="6"/><tile gid="2"/>'),
        in_base64(RAW),
        in_base64(zlib.compress(RAW), compression="zlib"),
        in_base64(gzip.compress(RAW), compression="gzip"),
        in_base64(zstandard.compress(RAW), compression="zstd"),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "zstd"],
)
def test_each_encoding_gives_the_map_s_picture(data):
    level = load(xml("layer", data, width=2, height=2))
    assert_array_equal(picture(level), mosaic(ROWS))
    assert level.world.census() == {"stone": 48}


@pytest.mark.parametrize(
    ("flags", "change"),
    [
        (ACROSS, np.fliplr),
        (DOWN, np.flipud),
        (DIAGONAL, lambda image: image.swapaxes(0, 1)),
        (DIAGONAL | ACROSS, lambda image: np.rot90(image, -1)),
        (ACROSS | DOWN, lambda image: np.rot90(image, 2)),
        (DIAGONAL | DOWN, np.rot90),
        (1 << 28, np.array),
    ],
)
def test_tiles_are_flipped_and_turned(flags, change):
    assert_array_equal(picture(load(layer([[2 | flags]])))[:4, :4], change(tile(2)))


def test_an_external_tileset_finds_its_image_beside_itself():
    padded = np.pad(SHEET.reshape(2, 4, 3, 4, 4), ((0, 0), (0, 2), (0, 0), (0, 2), (0, 0)))
    save("art é/spaced.png", np.pad(padded.reshape(12, 18, 4), ((1, 0), (1, 0), (0, 0))))
    Path("art é/set.tsx").write_text(tileset(image="spaced.png", margin=1, spacing=2))
    tilesets = xml("tileset", firstgid=11, source="art é/set.tsx") + tileset()
    assert_array_equal(picture(load(layer([[1, 0], [16, 12]]), tilesets=tilesets)), mosaic(ROWS))


def test_a_collection_has_gaps_and_parts_of_images_and_tall_tiles_stand_on_their_place():
    save("tall.png", SHEET[:, :3])
    tall = xml("tile", xml("image", source="tall.png", width=99, height=99), id=0)
    part = xml("tile", xml("image", source="sheet.png"), id=7, x=8, y=4, width=4, height=4)
    expected = mosaic([[0, 6], [0, 0]])
    expected[:, :3] = SHEET[:, :3]
    level = load(layer([[0, 8], [1, 0]]), tilesets=tileset(tall, part, image=None))
    assert_array_equal(picture(level), expected)


@pytest.mark.parametrize(("order", "column"), [("right-down", 0), ("left-down", 4)])
def test_the_render_order_decides_which_wide_tile_is_on_top(order, column):
    level = load(layer([[1, 1]]), tilesets=tileset(tilewidth=8), renderorder=order)
    assert_array_equal(picture(level)[:4, 4:], SHEET[:4, column : column + 4])


@pytest.mark.parametrize(("mode", "rows"), [("stretch", 4), ("preserve-aspect-fit", 2)])
def test_tiles_can_be_fitted_to_the_grid(mode, rows):
    fitted = tileset(tilewidth=8, tilerendersize="grid", fillmode=mode)
    expected = np.zeros((8, 8), bool)
    expected[2 - rows // 2 : 2 + rows // 2, :4] = True
    assert_array_equal(load(layer([[1]]), tilesets=fitted).world.read() > 0, expected)


def test_offsets_of_groups_layers_and_tilesets_add_up_and_are_clipped():
    shifted = tileset(xml("tileoffset", x=-3, y=1))
    level = load(xml("group", layer([[1]], offsety=4), offsetx=1.8), tilesets=shifted)
    expected = np.zeros((8, 8, 4), np.uint8)
    expected[5:, :3] = tile(1)[:3, 1:]
    assert_array_equal(picture(level), expected)


def test_later_layers_cover_earlier_ones_and_hidden_ones_are_left_out():
    hidden = layer([[3, 3]], visible=0), xml("group", layer([[3, 3]]), visible=0)
    ignored = layer([[3, 3]], opacity=0), xml("imagelayer", xml("image", source="sky.png"))
    level = load(layer([[5, 0], [6, 2]]), xml("group", layer([[1]])), *hidden, *ignored)
    assert_array_equal(picture(level), mosaic(ROWS))


def test_tint_and_opacity_blend_colours_and_take_no_matter_away():
    faint = xml("group", layer([[2, 2]], opacity=0.5), opacity=0.5, tintcolor="#ff0080")
    shown, tinted = picture(load(layer([[1]]), faint)), tile(2) * (1, 0, 128 / 255, 1)
    assert abs(shown[:4, :4] - (0.75 * tile(1) + 0.25 * tinted)).max() < 1.5
    assert abs(shown[:4, 4:] - tinted).max() < 1


def test_a_transparent_colour_is_air_and_an_animation_shows_its_first_frame():
    keyed = xml("image", source="sheet.png", trans=bytes(tile(2)[0, 0, :3]).hex())
    animated = xml("tile", xml("animation", xml("frame", tileid=1, duration=9)), id=0)
    expected = mosaic([[2, 0], [0, 0]])
    expected[0, 0] = 0
    assert_array_equal(
        picture(load(layer([[1]]), tilesets=tileset(keyed, animated, image=None))), expected
    )


def test_what_older_versions_wrote_about_terrains_is_ignored():
    wang = xml("wangsets", xml("wangset", xml("wangtile", tileid=0, wangid="0x10101010")))
    old = tileset(xml("terraintypes"), xml("tile", id=0, terrain="0,,0,"), wang)
    assert_array_equal(picture(load(layer(ROWS), tilesets=old)), mosaic(ROWS))


def test_a_tile_s_material_comes_before_its_layer_s_and_air_is_left_out():
    tiles = tileset(xml("tile", made_of("Wood"), id=1), xml("tile", made_of("air"), id=2))
    path = write(
        layer([[1, 1, 1, 0, 0]], made_of("")),
        xml("group", made_of("metal"), layer([[3, 1, 2, 0, 0]])),
        layer([[0, 0, 0, 1, 0]], made_of("water")),
        layer([[2, 2, 2, 2, 2]], made_of("AIR")),
        tilesets=tiles,
        width=5,
    )
    world = tiled.load(path, material="brick").world
    names = [world.materials[int(id_)].name for id_ in world.read()[0, ::4]]
    assert names == ["brick", "metal", "wood", "water", "air"]
    assert_array_equal(world.render()[:4, :12], mosaic([[1, 1, 2]]))


def test_the_world_takes_options_and_the_user_s_materials():
    materials = pc.Materials.default().add("jade", state="solid", color="#00a86b", density=3000)
    path = write(layer([[1]]))
    world = tiled.load(path, material="jade", materials=materials, history=5).world
    world.step(2)
    world.rewind(2)
    assert world.census() == {"jade": 16}


def test_the_default_material_can_come_from_a_file_of_materials():
    Path("gems.toml").write_text('[materials.jade]\nlike = "stone"')
    world = tiled.load(write(layer([[1]])), material="jade", materials="gems.toml").world
    assert world.census() == {"jade": 16}


def test_an_infinite_map_grows_to_its_tiles_and_moves_its_objects_along():
    chunks = [
        xml("chunk", "0,1", x=-2, y=-1, width=2, height=1),
        xml("chunk", "2,0", x=1, y=0, width=2, height=1),
    ]
    level = load(
        xml("layer", xml("data", *chunks, encoding="csv"), width=1, height=1),
        xml("layer", xml("data", encoding="csv"), width=1, height=1),
        xml("objectgroup", xml("object", x=1, y=2)),
        infinite=1,
        width=1,
        height=1,
    )
    assert_array_equal(picture(level), mosaic([[1, 0, 0], [0, 0, 2]]))
    assert level.objects[0].position == (5, 6)
