"""Draws a map's tile layers as Tiled does, and notes the material of each pixel."""

import math
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pixelcore.api.world import World
from pixelcore.core import checks
from pixelcore.core.grid.planes import AIR
from pixelcore.core.materials import Materials
from pixelcore.core.materials.legend import SOLID_ALPHA
from pixelcore.core.regions import Rect
from pixelcore.errors import BadValueError
from pixelcore.media.frames import Frame, packed, slices_around
from pixelcore.tiled.documents import within
from pixelcore.tiled.layers import Layer
from pixelcore.tiled.tile_data import Placed, placed_in, places_in
from pixelcore.tiled.tilesets import Numbering, Tile

_MAX_PLACES = 16 * 2**20
_MAX_DRAWN_PIXELS = 512 * 2**20
_RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")


class _Sprite(NamedTuple):
    """A tile as one layer draws it. `x` and `y` count from the corner of its place in the grid."""

    x: int
    y: int
    rgba: Frame
    solid: NDArray[np.bool_]
    material: int
    blends: bool


class Terrain:
    """`bounds` is the part of the map that the world holds, in the map's own pixels."""

    def __init__(self, root: Element, layers: list[Layer]) -> None:
        self._grid = _whole(root, "tilewidth"), _whole(root, "tileheight")
        order = root.get("renderorder", "right-down")
        self._order = checks.choice("renderorder", order, _RENDER_ORDERS)
        self.bounds = self._spanning(0, 0, _whole(root, "width"), _whole(root, "height"))
        self._layers = _decoded(layers)
        if int(root.get("infinite", 0)):
            columns, rows = [0, _whole(root, "width") - 1], [0, _whole(root, "height") - 1]
            for _, placed in self._layers:
                columns += int(placed.columns.min()), int(placed.columns.max())
                rows += int(placed.rows.min()), int(placed.rows.max())
            self.bounds = self._spanning(min(columns), min(rows), max(columns) + 1, max(rows) + 1)

    def tiles(self, numbering: Numbering) -> list[dict[int, Tile]]:
        """For each layer, its tiles by gid. Large tiles overlap, so the work has its own limit."""
        tiles: list[dict[int, Tile]] = []
        pixels = 0
        for layer, placed in self._layers:
            gids, counts = np.unique(placed.gids, return_counts=True)
            with within(layer.label):
                tiles.append({gid: numbering.tile(gid) for gid in gids.tolist()})
            for tile, count in zip(tiles[-1].values(), counts.tolist(), strict=True):
                pixels += count * math.prod(tile.size(self._scale(tile)))
            if pixels > _MAX_DRAWN_PIXELS:
                raise BadValueError(f"its tiles have over {_MAX_DRAWN_PIXELS:,} pixels in all")
        return tiles

    def stamp_into(self, world: World, tiles: list[dict[int, Tile]]) -> None:
        rgba = np.zeros((int(self.bounds.height), int(self.bounds.width), 4), np.uint8)
        ids = np.zeros(rgba.shape[:2], np.uint8)
        used = set()
        for (layer, placed), own_tiles in zip(self._layers, tiles, strict=True):
            with within(layer.label):
                sprites = {
                    gid: self._sprite(tile, layer, world.materials)
                    for gid, tile in own_tiles.items()
                }
            used |= {sprite.material for sprite in sprites.values()}
            self._draw_layer(rgba, ids, placed, sprites)
        for material in sorted(used - {AIR}):
            rows, columns = slices_around(ids == material)
            part = rgba[rows, columns]
            part[..., 3] = (ids[rows, columns] == material) * np.uint8(255)
            at = columns.start, rows.start
            world.stamp(part, at, material=world.materials[material], keep_colors=True)

    def _spanning(self, left: int, top: int, right: int, bottom: int) -> Rect:
        """The pixels of a box of tiles."""
        across, down = self._grid
        width, height = (right - left) * across, (bottom - top) * down
        checks.area("the map", width, height)
        return Rect(left * across, top * down, width, height)

    def _scale(self, tile: Tile) -> tuple[float, float]:
        return tile.fitted(*self._grid) if tile.fills_grid else (1, 1)

    def _sprite(self, tile: Tile, layer: Layer, materials: Materials) -> _Sprite:
        scale = self._scale(tile)
        rgba = tile.image(scale, layer.tint)
        (height, width), (across, down) = rgba.shape[:2], self._grid
        # A tile stands on the bottom left corner of its place, unless it was fitted into it.
        x, y = (
            ((across - width) / 2, (down - height) / 2) if tile.fills_grid else (0, down - height)
        )
        # A layer's opacity blends colours, and takes no matter away.
        solid = rgba[..., 3] >= SOLID_ALPHA
        rgba[..., 3] = np.maximum(np.rint(rgba[..., 3] * layer.opacity), solid)
        return _Sprite(
            _nearest(x + tile.offset[0] * scale[0] + layer.offset[0]),
            _nearest(y + tile.offset[1] * scale[1] + layer.offset[1]),
            rgba,
            solid,
            materials[layer.material_of(tile.properties)].id,
            blends=bool((rgba[..., 3] != solid * np.uint8(255)).any()),
        )

    def _draw_layer(
        self,
        rgba: Frame,
        ids: NDArray[np.uint8],
        placed: Placed,
        sprites: dict[int, _Sprite],
    ) -> None:
        x = placed.columns * self._grid[0] - int(self.bounds.x)
        y = placed.rows * self._grid[1] - int(self.bounds.y)
        order = np.lexsort(
            (x if "right" in self._order else -x, y if "down" in self._order else -y)
        )
        for left, top, gid in zip(*(map(int, v[order]) for v in (x, y, placed.gids)), strict=True):
            if (sprite := sprites[gid]).material != AIR:
                _draw(rgba, ids, sprite, left + sprite.x, top + sprite.y)


def _decoded(layers: list[Layer]) -> list[tuple[Layer, Placed]]:
    """The layers that give any terrain. All are measured before any is unpacked."""
    chosen = [layer for layer in layers if layer.node.tag == "layer" and layer.gives_matter]
    places, decoded = 0, []
    for layer in chosen:
        with within(layer.label):
            places += places_in(layer.node)
    if places > _MAX_PLACES:
        raise BadValueError(f"its layers have {places:,} tiles; the limit is {_MAX_PLACES:,}")
    for layer in chosen:
        with within(layer.label):
            decoded.append((layer, placed_in(layer.node)))
    return [(layer, placed) for layer, placed in decoded if len(placed.gids)]


def _draw(rgba: Frame, ids: NDArray[np.uint8], sprite: _Sprite, x: int, y: int) -> None:
    height, width = sprite.solid.shape
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, ids.shape[1]), min(y + height, ids.shape[0])
    if left >= right or top >= bottom:
        return
    to, part = np.s_[top:bottom, left:right], np.s_[top - y : bottom - y, left - x : right - x]
    solid = sprite.solid[part]
    ids[to][solid] = sprite.material
    if sprite.blends:
        under, over = Image.fromarray(rgba[to]), Image.fromarray(sprite.rgba[part])
        rgba[to] = np.asarray(Image.alpha_composite(under, over))
    else:
        np.copyto(packed(rgba)[to], packed(sprite.rgba)[part], where=solid)


def _whole(root: Element, key: str) -> int:
    return checks.integer(key, int(root.attrib[key]), 1)


def _nearest(value: float) -> int:
    return math.floor(value + 0.5)
