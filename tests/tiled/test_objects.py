import json
import math
from pathlib import Path

import numpy as np
import pytest
import shapely
from numpy.testing import assert_array_equal

import pixelcore as pc
from pixelcore import tiled
from tiled.maps import (
    ACROSS,
    SHEET,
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


def objects(*nodes, tilesets=None, **attributes):
    return load(xml("objectgroup", *nodes, **attributes), tilesets=tilesets, width=16, height=16)


@pytest.mark.parametrize(
    ("shape", "attributes", "position", "region"),
    [
        ("", {"width": 8, "height": 4}, (14, 22), pc.Rect(10, 20, 8, 4)),
        ("", {"width": 8, "height": 4, "rotation": 90}, (8, 24), shapely.box(6, 20, 10, 28)),
        ("", {"width": 8}, (14, 20), shapely.LineString([(10, 20), (18, 20)])),
        ("", {}, (10, 20), shapely.Point(10, 20)),
        ("<point/>", {}, (10, 20), shapely.Point(10, 20)),
        ("<text>7</text>", {"width": 8, "height": 4}, (14, 22), pc.Rect(10, 20, 8, 4)),
        ("<ellipse/>", {"width": 8, "height": 8, "rotation": 180}, (6, 16), pc.Circle(6, 16, 4)),
        (
            '<polygon points="0,0 8,0 8,-4"/>',
            {},
            (14, 18),
            shapely.Polygon([(10, 20), (18, 20), (18, 16)]),
        ),
        (
            '<polyline points="0,0 8,0"/>',
            {"rotation": -90},
            (10, 16),
            shapely.LineString([(10, 20), (10, 12)]),
        ),
    ],
)
def test_each_shape_has_its_centre_and_a_region(shape, attributes, position, region):
    level = objects(xml("object", shape, x=7, y=21, **attributes), offsetx=3, offsety=-1)
    (thing,) = level.objects
    assert (thing.position, thing.body) == (position, None)
    assert region.equals(thing.region) if hasattr(region, "equals") else region == thing.region
    level.world.fill(thing.region, "wood")
    assert level.world.count("wood")


def test_a_turned_ellipse():
    (thing,) = objects(xml("object", "<ellipse/>", x=20, width=16, height=4, rotation=90)).objects
    assert thing.region.bounds == pytest.approx((16, 0, 20, 16))
    assert thing.region.area == pytest.approx(math.pi * 8 * 2, rel=0.001)


def test_properties_have_their_types_and_text_stays_text():
    texts = ["007", "true", "1e3", "", " é 水 ", "nan"]
    typed = {"int": -3, "float": 0.5, "bool": "true", "object": 4, "color": "", "file": "./a//b"}
    entries = [xml("property", name=f"t{n}", value=text) for n, text in enumerate(texts)]
    entries += [xml("property", name=kind, type=kind, value=value) for kind, value in typed.items()]
    entries += [xml("property", "two\nlines", name="long")]
    entries += [xml("property", made_of("1"), name="nested", type="class")]
    node = xml("object", xml("properties", *entries), id=9, name="010", class_="1.0")
    (thing,) = objects(node).objects
    assert (thing.id, thing.name, thing.type) == (9, "010", "1.0")
    expected = {f"t{n}": text for n, text in enumerate(texts)} | typed | {"bool": True}
    expected |= {"long": "two\nlines", "nested": {"material": "1"}}
    assert json.dumps(thing.properties) == json.dumps(expected)


def test_objects_of_old_maps_get_free_ids():
    assert [o.id for o in objects("<object/>", '<object id="4"/>', "<object/>").objects] == [
        5,
        4,
        6,
    ]


def test_a_tile_object_is_a_body_with_its_size_flip_and_turn():
    level = objects(xml("object", gid=2 | ACROSS, x=20, y=30, width=12, height=8, rotation=90))
    (thing,) = level.objects
    assert thing.position == pytest.approx((24, 36)) == thing.body.position
    assert thing.body.angle == pytest.approx(math.pi / 2)
    assert thing.region.bounds == (20, 30, 28, 42)
    image = np.fliplr(tile(2)).repeat(2, axis=0).repeat(3, axis=1)
    assert_array_equal(picture(level)[30:42, 20:28], np.rot90(image, -1))
    level.world.step(30)
    assert thing.body.position[1] > 50


@pytest.mark.parametrize(
    ("alignment", "centre"), [("unspecified", (23, 28)), ("center", (21, 30)), ("top", (21, 32))]
)
def test_a_tile_object_is_aligned_as_its_tileset_says(alignment, centre):
    aligned = tileset(xml("tileoffset", x=1, y=0), objectalignment=alignment)
    (thing,) = objects(xml("object", gid=1, x=20, y=30), tilesets=aligned).objects
    assert thing.body.position == pytest.approx(centre)


def test_an_object_s_material_comes_before_its_tile_s_and_its_layer_s():
    level = objects(
        made_of("metal"),
        xml("object", gid=1, x=0, y=9),
        xml("object", gid=2, x=9, y=9),
        xml("object", made_of("glass"), gid=2, x=18, y=9, type="pane"),
        xml("object", made_of("air"), gid=2, x=27, y=9),
        tilesets=tileset(xml("tile", made_of("wood"), id=1, type="crate")),
    )
    assert level.world.census() == {"metal": 16, "wood": 16, "glass": 16}
    assert [thing.type for thing in level.objects] == ["", "crate", "pane", "crate"]
    assert level.objects[1].properties == {"material": "wood"}
    assert [thing.body for thing in level.objects] == [*level.world.bodies, None]


def test_hidden_objects_are_listed_and_get_no_body():
    in_hidden = xml("group", xml("objectgroup", xml("object", gid=1, y=4)), visible=0)
    level = load(in_hidden, xml("objectgroup", xml("object", gid=1, y=4, visible=0)))
    assert ([thing.body for thing in level.objects], level.world.bodies) == ([None, None], [])


def test_the_body_of_the_top_layer_shows():
    level = load(*(xml("objectgroup", xml("object", gid=gid, y=4)) for gid in (1, 2)))
    assert_array_equal(picture(level)[:4, :4], tile(2))


@pytest.mark.parametrize(
    ("attributes", "reason"),
    [
        ({"gid": 1, "width": 1e6, "height": 4}, "it is 1000000×4, and a body is at most 768"),
        ({"gid": 1, "x": -50}, "its centre is outside the map"),
        ({"gid": 7}, "no pixel of it has alpha"),
    ],
)
def test_an_object_that_cannot_be_a_body_is_left_out_with_a_warning(attributes, reason):
    save("clear.png", 0 * SHEET)
    nodes = xml("object", id=3, name="sky", y=8, **attributes), xml("object", gid=1, y=8)
    with pytest.warns(UserWarning, match=rf"level.tmx: object 3 \('sky'\) gets no body: {reason}"):
        level = objects(*nodes, tilesets=tileset() + tileset(firstgid=7, image="clear.png"))
    assert [thing.body for thing in level.objects] == [None, *level.world.bodies]


def test_a_template_has_its_own_numbering_and_an_object_overrides_it(capsys):
    save("parts/other.png", SHEET[::-1])
    Path("parts/other.tsx").write_text(tileset(image="other.png"))
    crate = xml("object", made_of("wood"), name="crate", gid=1, width=4, height=4)
    source = xml("tileset", firstgid=1, source="other.tsx")
    Path("parts/crate.tx").write_text(xml("template", source, crate))
    plain = xml("object", template="parts/crate.tx", x=0, y=4)
    changed = xml("object", made_of("ice"), template="parts/crate.tx", name="b", gid=2, x=4, y=8)
    level = load(xml("group", xml("objectgroup", plain, changed)))
    expected = mosaic([[0, 0], [0, 2]])
    expected[:4, :4] = SHEET[::-1][:4, :4]
    assert_array_equal(picture(level), expected)
    assert [thing.name for thing in level.objects] == ["crate", "b"]
    assert (level.world.census(), capsys.readouterr().out) == ({"wood": 16, "ice": 16}, "")


WOOD = [{"name": "material", "type": "string", "value": "wood"}]


@pytest.mark.parametrize(
    "tiles",
    [{"tiles": [{"id": 1, "properties": WOOD}]}, {"tileproperties": {"1": {"material": "wood"}}}],
    ids=["new", "old"],
)
def test_a_json_map_reads_as_xml_does(tiles):
    write()
    art = {"type": "tileset", "tilewidth": 4, "tileheight": 4, "image": "sheet.png", **tiles}
    Path("art.tsj").write_text(json.dumps(art))
    Path("mark.tx").write_text(xml("template", xml("object", "<ellipse/>", width=2, height=2)))
    values = {"text": "007", "flag": False, "share": 1.0, "count": 2, "nested": {"on": True}}
    things = [
        {"id": 1, "x": 1, "y": 1, "template": "mark.tx", "properties": values},
        {
            "id": 2,
            "x": 1,
            "y": 1,
            "polygon": [{"x": x, "y": y} for x, y in ((0, 0), (4, 0), (0, 2))],
        },
    ]
    ground = {
        "type": "tilelayer",
        "width": 2.0,
        "height": 2,
        "data": [1.0, 0, 6, 2],
        "visible": True,
    }
    layers = [
        {"type": "group", "layers": [ground]},
        ground | {"data": [3] * 4, "visible": False},
        {"type": "objectgroup", "objects": things},
    ]
    sizes = {"width": 2, "height": 2, "tilewidth": 4, "tileheight": 4}
    document = {**sizes, "layers": layers, "tilesets": [{"firstgid": 1, "source": "art.tsj"}]}
    Path("level.tmj").write_text(json.dumps(document), "utf-8-sig")
    level = tiled.load("level.tmj")
    assert_array_equal(picture(level), mosaic([[1, 0], [6, 2]]))
    assert level.world.census() == {"stone": 32, "wood": 16}
    assert json.dumps(level.objects[0].properties) == json.dumps(values)
    assert (level.objects[0].region, level.objects[1].region.area) == (pc.Circle(2, 2, 1), 4)
