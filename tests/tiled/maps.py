"""Small maps in the current folder. A tile is 4×4, and every pixel of the sheet differs."""

from pathlib import Path

import numpy as np
from PIL import Image

from pixelcore import tiled

ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
SHEET = np.random.default_rng(0).integers(256, size=(8, 12, 4), dtype=np.uint8)
SHEET[..., 3] = 255


def tile(gid):
    row, column = divmod(gid - 1, 3)
    return SHEET[4 * row : 4 * row + 4, 4 * column : 4 * column + 4]


def save(name, rgba):
    Path(name).parent.mkdir(exist_ok=True)
    Image.fromarray(rgba).save(name)


def xml(tag, *children, **attributes):
    written = "".join(f' {key.rstrip("_")}="{value}"' for key, value in attributes.items())
    return f"<{tag}{written}>{''.join(children)}</{tag}>"


def made_of(material):
    return xml("properties", xml("property", name="material", value=material))


def tileset(*children, image="sheet.png", **attributes):
    """It has only what the oldest versions of Tiled wrote."""
    attributes = {"firstgid": 1, "name": "art", "tilewidth": 4, "tileheight": 4} | attributes
    return xml("tileset", xml("image", source=image) if image else "", *children, **attributes)


def layer(rows, *children, **attributes):
    data = xml("data", ",\n".join(",".join(map(str, row)) for row in rows), encoding="csv")
    attributes = {"name": "ground", "width": len(rows[0]), "height": len(rows)} | attributes
    return xml("layer", *children, data, **attributes)


def write(*children, tilesets=None, **attributes):
    save("sheet.png", SHEET)
    sizes = {"width": 2, "height": 2, "tilewidth": 4, "tileheight": 4}
    attributes = {"orientation": "orthogonal", **sizes, **attributes}
    text = xml("map", tileset() if tilesets is None else tilesets, *children, **attributes)
    Path("level.tmx").write_text(text, "utf-8")
    return "level.tmx"


def load(*children, **attributes):
    return tiled.load(write(*children, **attributes))


def picture(level):
    """What the world shows, with zero where there is air."""
    return level.world.render() * (level.world.read() > 0)[..., None]


def mosaic(rows):
    return np.vstack(
        [np.hstack([tile(gid) if gid else 0 * tile(1) for gid in row]) for row in rows]
    )
