import base64
import json
import random
import re
import subprocess
import sys
import tracemalloc
import warnings
import zlib
from pathlib import Path

import pytest
import zstandard

import pixelcore as pc
from pixelcore import tiled
from tiled.maps import layer, made_of, tileset, write, xml


def thing(*children, **attributes):
    return xml("objectgroup", xml("object", *children, id=5, **attributes))


def packed(data, compression):
    text = base64.b64encode(data).decode()
    return xml(
        "layer", xml("data", text, encoding="base64", compression=compression), width=2, height=2
    )


@pytest.mark.parametrize(
    ("content", "attributes", "kind", "message"),
    [
        ("", {"orientation": "isometric"}, ValueError, "it is isometric, and only orthogonal"),
        ("", {"tilesets": tileset(image="gone.png")}, FileNotFoundError, "gone.png does not exist"),
        ("", {"tilesets": '<tileset firstgid="1" source="a.tsx"/>'}, FileNotFoundError, "a.tsx"),
        (
            "",
            {"tilesets": '<tileset firstgid="1" source="level.tmx"/>'},
            ValueError,
            "not a Tiled tileset",
        ),
        ("", {"tilesets": tileset(tilewidth=0)}, ValueError, "'art': tilewidth must be at least 1"),
        ("", {"tilesets": tileset("<image/>", image=None)}, ValueError, "an image with no file"),
        ("", {"width": 0}, ValueError, "width must be at least 1"),
        ("", {"width": "wide"}, ValueError, "damaged.*'wide'"),
        ("<layer", {}, ValueError, "damaged.*line 1"),
        ("<group>" * 3000 + "</group>" * 3000, {}, ValueError, "nested too deeply"),
        (layer([[1]]), {"tilesets": tileset(image="level.tmx")}, OSError, "not an image"),
        (layer([[7]]), {}, ValueError, "'ground': tileset 'art': tile 6 lies outside its image"),
        (layer([[1]]), {"tilesets": ""}, ValueError, "no tileset has tile 1"),
        (layer([[1]], width=2), {}, ValueError, "too few tiles for its size of 2×1"),
        (layer([[1]], offsetx="nan"), {}, ValueError, "offset.* must be finite"),
        (layer([[1]], made_of("wod")), {}, KeyError, "layer 'ground'.*did you mean 'wood'"),
        (packed(b"junk", "zlib"), {}, ValueError, "cannot be unpacked"),
        (packed(b"junk", "lzma"), {}, ValueError, "unknown compression 'lzma'"),
        (thing(template="gone.tx"), {}, FileNotFoundError, "object 5: template gone.tx"),
        (thing(made_of("water"), gid=1, y=4), {}, ValueError, "object 5: a body must be made of"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_an_error_names_the_file_and_the_cause(content, attributes, kind, message):
    with pytest.raises(pc.PixelcoreError, match=f"^cannot load level.tmx: .*{message}") as caught:
        tiled.load(write(content, **attributes))
    assert isinstance(caught.value, kind)


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("gone.tmx", {}, "cannot load gone.tmx: it does not exist"),
        (".", {}, "not an ordinary file"),
        ("sheet.png", {}, "cannot load sheet.png: it is damaged"),
        (3, {}, "must be a file path"),
        ("level.tmx", {"material": "wod"}, "did you mean 'wood'"),
        ("level.tmx", {"width": 9}, "unknown option 'width'"),
        ("level.tmx", {"seed": "x"}, "^seed must be"),
    ],
)
def test_a_bad_argument_is_explained(path, options, message):
    write()
    with pytest.raises(pc.PixelcoreError, match=message):
        tiled.load(path, **options)


def chunk_at(x):
    return xml("layer", xml("data", xml("chunk", "1", x=x, y=0, width=1, height=1), encoding="csv"))


@pytest.mark.parametrize(
    ("content", "attributes", "message"),
    [
        (lambda: "", {"width": 10**6}, "the map is 4000000×8; the limit is 16,384"),
        (lambda: chunk_at(10**6), {"infinite": 1}, "the map is 4000004×8"),
        (lambda: layer([[1]], width=10**5, height=10**5), {}, "10,000,000,000 tiles; the limit"),
        (lambda: packed(zlib.compress(bytes(2**25), 1), "zlib"), {}, "too many tiles"),
        (lambda: packed(zstandard.compress(bytes(2**25)), "zstd"), {}, "too many tiles"),
        (lambda: thing(gid=1, width=768, height=768) * 120, {}, "120 bodies of 70,778,880 pixels"),
        (
            lambda: layer([[1] * 9]),
            {
                "tilesets": tileset(tilerendersize="grid"),
                "tilewidth": 4096,
                "tileheight": 16_384,
                "width": 1,
                "height": 1,
            },
            "its tiles have over 536,870,912 pixels",
        ),
    ],
)
def test_a_map_past_the_limits_is_refused_before_memory_is_taken(content, attributes, message):
    path = write(content(), **attributes)
    pc.Materials.default()
    tracemalloc.start()
    with pytest.raises(ValueError, match=message):
        tiled.load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**23


def test_a_huge_file_is_refused_unread():
    with Path("huge.tmx").open("wb") as file:
        file.truncate(2**26 + 1)
    with pytest.raises(ValueError, match="the limit is 64 MiB"):
        tiled.load("huge.tmx")


def test_any_wrong_attribute_gives_a_level_or_our_own_error():
    shapes = (
        thing('<polygon points="0,0 3,0 3,3"/>', x=1, rotation=9),
        thing("<ellipse/>", width=2, height=3),
    )
    body = thing(made_of("wood"), gid=1, x=1, y=5, width=4, height=4, rotation=0)
    ground = layer([[1, 2]], made_of("ice"), offsetx=1, opacity=1, tintcolor="#ffffff")
    art = tileset(xml("tileoffset", x=0, y=0), margin=0, spacing=0, objectalignment="top")
    text = Path(write(ground, body, *shapes, tilesets=art, infinite=1)).read_text()
    dice, refused = random.Random(0), 0
    for match in re.finditer(r' \w+="([^"]*)"', text):
        for value in (None, *dice.sample(["", "-1", "0", "0.5", "nan", "1e300", "9" * 30], 4)):
            (start, end), new = (match.span(), "") if value is None else (match.span(1), value)
            Path("level.tmx").write_text(text[:start] + new + text[end:])
            try:
                with warnings.catch_warnings(action="ignore", category=UserWarning):
                    tiled.load("level.tmx").world.close()
            except pc.PixelcoreError:
                refused += 1
    assert refused > 50


def test_without_the_extra_the_error_says_what_to_install():
    program = (
        "import sys; sys.modules['pytiled_parser'] = None; from pixelcore.cli import main;"
        "sys.exit(main('run level.tmx -o a.gif'.split()))"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert line.endswith("needs pytiled_parser; pip install 'pixelcore-engine[tiled]'")


def test_a_null_in_json_is_not_taken_for_zero():
    sizes = {"width": 2, "height": 2, "tilewidth": 4, "tileheight": 4}
    layers = [{"type": "objectgroup", "objects": [{"id": 5, "x": None}]}]
    Path("level.json").write_text(json.dumps({**sizes, "layers": layers}))
    with pytest.raises(ValueError, match="object 5: it is damaged"):
        tiled.load("level.json")
