"""Small pictures of resources. Each resource takes its share of one, in its own colour."""

import math
from functools import lru_cache

import numpy as np
import xxhash
from numpy.typing import NDArray

from pixelcore.core.materials import Materials
from pixelcore.core.materials.textures import scatter
from pixelcore.core.resources import Load
from pixelcore.rendering.palette import rgb

Picture = NDArray[np.uint8]
Colour = tuple[int, ...]
Shares = tuple[tuple[Colour, int], ...]

PILE_HEIGHT = 14
_PARTS = 32
_COLOURS = ("#e0b341", "#7fb85c", "#c96b4a", "#6aa7d9", "#b07cc6", "#d98ba3", "#5cbfae", "#d6d0bd")
_TIMBER, _ROOF, _INSIDE, _CORD = (128, 92, 56), (158, 72, 54), (33, 27, 29), (84, 58, 38)


def colour_of(resource: str, materials: Materials) -> Colour:
    if resource in materials:
        return tuple(rgb(materials[resource].color).tolist())
    number = xxhash.xxh32_intdigest(resource.encode(errors="surrogatepass"))
    return tuple(rgb(_COLOURS[number % len(_COLOURS)]).tolist())


def bundle(load: Load, materials: Materials) -> Picture:
    """A corded bale, with flat sides so that it does not roll away."""
    side = min(5 + math.isqrt(math.isqrt(load.total * 4)), 14)
    picture = _grains(side, side, shares_of(load, materials))
    picture[side // 2, :, :3] = picture[:, side // 2, :3] = _CORD
    picture[[0, 0, -1, -1], [0, -1, 0, -1]] = 0
    return picture


def pile(load: Load, materials: Materials) -> Picture:
    height = min(1 + math.isqrt(math.isqrt(load.total * 12)), PILE_HEIGHT)
    return _pile(height if load.total > 3 else 1, shares_of(load, materials))


@lru_cache(maxsize=256)
def morsel(colour: Colour, side: int) -> Picture:
    return _grains(side, side, ((colour, _PARTS),))


def shares_of(load: Load, materials: Materials) -> Shares:
    parts = ((s.resource, -(-s.amount * _PARTS // load.total)) for s in load.stacks)
    return tuple((colour_of(resource, materials), part) for resource, part in parts)


def _grains(width: int, height: int, shares: Shares) -> Picture:
    """Resources lie in ragged layers."""
    rows, columns = np.indices((height, width), np.int64)
    colours = np.array([colour for colour, part in shares for _ in range(part)])
    depth = (rows * 256 + scatter(columns, rows, 1)) * len(colours) // (256 * height)
    light = 205 + scatter(columns, rows, 2) // 3
    picture = np.full((height, width, 4), 255, np.uint8)
    picture[..., :3] = np.minimum(colours[depth] * light[..., None] // 256, 255)
    return picture


@lru_cache(maxsize=1024)
def _pile(height: int, shares: Shares) -> Picture:
    width = 3 * height | 1
    picture = _grains(width, height, shares)
    rows, columns = np.indices((height, width))
    margin = 3 * (rows + 1) - abs(2 * columns - width + 1)
    shaded = (columns > width // 2) & (margin > 2)
    picture[shaded, :3] = picture[shaded, :3] // 4 * 3
    picture[margin <= 0] = 0
    return picture


def level_of(height: int, fullness: float) -> int:
    """Only a full storehouse is filled to the rafters, and only an empty one shows a bare floor."""
    rows = max(height - _roof_rows(height) - 1, 0)
    return min(max(int(fullness * rows), 1), rows) if fullness else 0


def _roof_rows(height: int) -> int:
    return min(max(height // 5, 1), 8)


def storehouse(width: int, height: int, level: int, shares: Shares) -> Picture:
    roof = _roof_rows(height)
    picture = _grains(width, height, ((_TIMBER, 1),))
    inside = picture[roof:-1, 1:-1]
    inside[..., :3] = _INSIDE
    inside[:, 3::4, :3] -= 7
    if level and inside.size:
        inside[-level:] = _grains(inside.shape[1], level, shares)
    picture[:roof] = _grains(width, roof, ((_ROOF, 1),))
    rows, columns = np.indices((roof, width))
    picture[:roof][np.minimum(columns, width - 1 - columns) < roof - 1 - rows] = 0
    return picture
