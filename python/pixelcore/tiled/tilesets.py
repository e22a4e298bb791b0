"""Finds the tile that a map's number stands for, and its pixels."""

from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from PIL import Image
from pytiled_parser import Color
from pytiled_parser.parsers.tmx import tileset as parser

from pixelcore.core import checks
from pixelcore.errors import BadValueError, DamagedFileError
from pixelcore.media.frames import Frame
from pixelcore.media.images import read_rgba
from pixelcore.tiled import documents
from pixelcore.tiled.documents import within
from pixelcore.tiled.properties import Properties, properties_of

# A gid is a tile's number in a map. Its top bits flip the tile, and the fourth is for hexagons.
_FLIP_ACROSS, _FLIP_DOWN, _FLIP_DIAGONALLY, _NUMBER = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
_MAX_IMAGE_PIXELS = 256 * 2**20


class Tile(NamedTuple):
    """`pixels` is a view of the tileset's image, already flipped."""

    pixels: Frame
    type: str
    properties: Properties
    offset: tuple[int, int]
    # These three are its tileset's.
    alignment: str
    fills_grid: bool
    keeps_aspect: bool

    def fitted(self, width: float, height: float) -> tuple[float, float]:
        """Its scale across and down when it is drawn in a box."""
        across, down = width / self.pixels.shape[1], height / self.pixels.shape[0]
        return (min(across, down),) * 2 if self.keeps_aspect else (across, down)

    def size(self, scale: tuple[float, float]) -> tuple[int, int]:
        height, width = self.pixels.shape[:2]
        return max(round(width * scale[0]), 1), max(round(height * scale[1]), 1)

    def image(self, scale: tuple[float, float], tint: tuple[float, ...]) -> Frame:
        """A new array. Scaling repeats pixels, so that it makes no new colours."""
        scaled = Image.fromarray(self.pixels).resize(self.size(scale), Image.Resampling.NEAREST)
        rgba = np.array(scaled)
        for channel, share in enumerate(tint):
            if share != 1:
                rgba[..., channel] = np.rint(rgba[..., channel] * np.float32(share))
        return rgba


class Images:
    """Decodes each image of one map once, when a tile first needs it."""

    def __init__(self) -> None:
        self._decoded: dict[tuple[Path, Color | None], Frame] = {}
        self._pixels = 0

    def get(self, path: Path, clear: Color | None) -> Frame:
        """`clear` is a colour that stands for transparent."""
        if (key := (path.resolve(), clear)) not in self._decoded:
            if self._pixels > _MAX_IMAGE_PIXELS:
                raise BadValueError(f"the map's images have over {_MAX_IMAGE_PIXELS:,} pixels")
            self._decoded[key] = rgba = read_rgba(path)
            self._pixels += rgba.shape[0] * rgba.shape[1]
            if clear:
                rgba[(rgba[..., :3] == clear[:3]).all(axis=2)] = 0
        return self._decoded[key]


class Tileset:
    """A sheet of tiles, or a collection with an image for each. `folder` is that of its file."""

    def __init__(self, node: Element, folder: Path, images: Images) -> None:
        self._parsed = parsed = parser.parse(_essentials(node), 1, "utf-8")
        self._folder, self._images, self._tiles = folder, images, parsed.tiles or {}
        self._properties = {int(t.attrib["id"]): properties_of(t) for t in node.iterfind("tile")}
        if parsed.image:
            checks.integer("tilewidth", parsed.tile_width, 1)
            checks.integer("tileheight", parsed.tile_height, 1)
            checks.integer("margin", parsed.margin, 0)
            checks.integer("spacing", parsed.spacing, 0)
        for image in filter(None, (parsed.image, *(tile.image for tile in self._tiles.values()))):
            documents.require_file(folder / image, f"the image {folder / image}")

    def tile(self, id_: int) -> Tile:
        parsed, own = self._parsed, self._tiles.get(id_)
        with within(f"tileset {parsed.name!r}"):
            pixels = self._pixels(own.animation[0].tile_id if own and own.animation else id_)
        across, down = map(int, parsed.tile_offset or (0, 0))
        return Tile(
            pixels,
            type=(own and own.class_) or "",
            properties=self._properties.get(id_, {}),
            offset=(across, down),
            alignment=parsed.alignment or "unspecified",
            fills_grid=parsed.tile_render_size == "grid",
            keeps_aspect=parsed.fill_mode == "preserve-aspect-fit",
        )

    def _pixels(self, id_: int) -> Frame:
        parsed, own = self._parsed, self._tiles.get(id_)
        if parsed.image:
            # As in Tiled, the image decides the columns. Older files do not state them.
            image = self._images.get(self._folder / parsed.image, parsed.transparent_color)
            width, height, gap = parsed.tile_width, parsed.tile_height, parsed.spacing
            columns = (image.shape[1] - parsed.margin + gap) // (width + gap)
            row, column = divmod(id_, max(columns, 1))
            x, y = parsed.margin + column * (width + gap), parsed.margin + row * (height + gap)
        elif own and own.image:
            image = self._images.get(self._folder / own.image, None)
            x, y = own.x, own.y
            width, height = own.width or image.shape[1], own.height or image.shape[0]
        else:
            raise DamagedFileError(f"it has no tile {id_}")
        if not (0 <= x < x + width <= image.shape[1] and 0 <= y < y + height <= image.shape[0]):
            size = f"{image.shape[1]}×{image.shape[0]}"
            raise DamagedFileError(f"tile {id_} lies outside its image, which is {size}")
        return image[y : y + height, x : x + width]


class Shelf:
    """The tilesets of a map and of its templates. Each file is read once."""

    def __init__(self) -> None:
        self._images = Images()
        self._by_file: dict[Path, Tileset] = {}

    def get(self, node: Element, folder: Path) -> Tileset:
        if "source" not in node.attrib:
            with within(f"tileset {node.get('name', '')!r}"):
                return Tileset(node, folder, self._images)
        path = folder / node.attrib["source"]
        with within(f"tileset {path}"):
            documents.require_file(path, "it")
            if (key := path.resolve()) not in self._by_file:
                root = documents.read(path, "tileset")
                self._by_file[key] = Tileset(root, path.parent, self._images)
        return self._by_file[key]


class Numbering:
    """The gids of one file: a map, or a template."""

    def __init__(self, root: Element, folder: Path, shelf: Shelf) -> None:
        self._tilesets = {
            int(node.attrib["firstgid"]): shelf.get(node, folder)
            for node in root.iterfind("tileset")
        }
        self._firsts = sorted(self._tilesets)

    def tile(self, gid: int) -> Tile:
        number = gid & _NUMBER
        if not (after := bisect_right(self._firsts, number)):
            raise DamagedFileError(f"no tileset has tile {number}")
        first = self._firsts[after - 1]
        tile = self._tilesets[first].tile(number - first)
        pixels = tile.pixels.swapaxes(0, 1) if gid & _FLIP_DIAGONALLY else tile.pixels
        down, across = (-1 if gid & flag else 1 for flag in (_FLIP_DOWN, _FLIP_ACROSS))
        return tile._replace(pixels=pixels[::down, ::across])


def _essentials(node: Element) -> Element:
    """A copy with only what decides a tile's pixels, and with all that the parser insists on."""
    unstated = dict.fromkeys(("tilewidth", "tileheight", "tilecount", "columns"), "0")
    copy = Element(node.tag, {"name": "", **unstated, **node.attrib})
    for child in node:
        if child.tag == "tile":
            copy.append(_essentials(child))
        elif child.tag == "animation":
            copy.append(child)
        elif child.tag == "tileoffset":
            SubElement(copy, child.tag, {"x": "0", "y": "0", **child.attrib})
        elif child.tag == "image":
            if not child.get("source"):
                raise BadValueError("it has an image with no file; save that image as a file")
            # A stated size may be missing or out of date, so the image's own is used.
            SubElement(copy, child.tag, child.attrib, width="0", height="0")
    return copy
