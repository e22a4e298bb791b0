"""The twin of cpp/rendering/draw.cpp. It draws the whole window, and keeps the part asked for."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import FLUID, TERRAIN, TILE
from pixelcore.media.frames import Frame
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.rendering.colours import (
    Matter,
    Numbers,
    colours_of,
    mixed,
    with_alpha,
)
from pixelcore.reference.rendering.lighting import light_map
from pixelcore.reference.rendering.plumes import plume_map
from pixelcore.rendering.palette import Finish, Palette
from pixelcore.rendering.scenery import REPEAT

# A gain scales a cell's colour, in 128ths. This one leaves the colour as it is.
_EVEN_GAIN = 128
# What firm matter gains or loses for a fluid at each (dx, dy): lit from above and from the left.
_EDGE_GAINS = {(0, -1): 18, (0, -2): 9, (-1, 0): 5, (0, 1): -22, (0, 2): -10, (1, 0): -9}
# What a liquid gains for a gas at each dy, which makes its surface shine.
_SURFACE_GAINS = {-1: 38, -2: 12, -4: 6}
# Light brightens even a black pixel as if it were this grey, so that a glow shows in empty air.
_HAZE = 80
# A flying grain is drawn nearly opaque, since one drop as clear as a pool would not show.
_GRAIN_ALPHA = 216


def draw(
    cells: Cells,
    palette: Palette,
    scenery: Frame,
    scenery_top: int,
    grains: NDArray[np.void],
    wanted: NDArray[np.bool_],
    x: int,
    y: int,
    picture: Frame,
    props: Frame | None,
    own: Frame | None,
) -> None:
    """Draws the `wanted` tiles into `picture`, whose corner is at the cell (x, y).

    From back to front, the layers are scenery, props, plumes of gas, shaded matter, the light that
    all these catch, and flying grains. `own` holds the colours of bodies and terrain.
    """
    part = np.s_[y : y + picture.shape[0], x : x + picture.shape[1]]
    behind, sprites = np.zeros((2, cells.height, cells.width, 4), np.uint8)
    if props is not None:
        behind[part] = props
    if own is not None:
        sprites[part] = own * (cells.rank[part] >= TERRAIN)[..., None]

    light = light_map(cells, palette, grains)
    colours = colours_of(palette, Matter.of(cells.material, cells.look, cells.heat), sprites)
    gain = np.where(sprites[..., 3] > 0, _EVEN_GAIN, _gains(cells, light[..., 3]))[..., None]
    shaded = np.minimum((colours * gain // _EVEN_GAIN) + np.maximum(gain - _EVEN_GAIN, 0) // 2, 255)
    backdrop = _scenery(cells, scenery, scenery_top)
    backdrop = mixed(backdrop, with_alpha(behind, 255), behind[..., 3].astype(np.int64))
    plumes = plume_map(cells, palette)
    backdrop = np.minimum(mixed(backdrop, 0 * plumes, plumes[..., 3]) + plumes, 255)
    whole = mixed(backdrop, shaded, colours[..., 3])
    caught = light * palette.finishes[cells.material, Finish.REFLECTANCE, None] >> 8
    whole = with_alpha(np.minimum(whole + (caught * (whole // 2 + _HAZE) // _EVEN_GAIN), 255), 255)

    flying = colours_of(palette, Matter.of(grains["material"], grains["look"], grains["heat"]))
    for grain, colour in zip(grains, flying, strict=True):
        at = grain["y"] // SUBCELLS, grain["x"] // SUBCELLS
        whole[at] = mixed(whole[at], with_alpha(colour, 255), np.maximum(colour[3], _GRAIN_ALPHA))

    chosen = wanted.repeat(TILE, axis=0).repeat(TILE, axis=1)[part]
    picture[chosen] = whole[part][chosen]


def _scenery(cells: Cells, sheet: Frame, sheet_top: int) -> Numbers:
    """The sheet repeats sideways. Above and below it, its first and last rows repeat."""
    height, width = sheet.shape[:2]
    rows = np.arange(cells.height) + cells.top - sheet_top
    rows = np.where(rows < 0, rows % REPEAT, rows)
    rows = np.where(rows >= height, height - REPEAT + (rows - height) % REPEAT, rows)
    return np.array(sheet[rows[:, None], (np.arange(cells.width) + cells.left) % width], np.int64)


def _gains(cells: Cells, darkness: Numbers) -> Numbers:
    """The shading of each cell: edges stand out, liquids shine on top, and deep terrain is dark."""

    def fluid(dx: int, dy: int) -> Numbers:
        return np.array(cells.shifted("motion", dx, dy) & FLUID != 0, np.int64)

    def gas(dy: int) -> Numbers:
        return (cells.shifted("rank", 0, dy) <= cells.top_gas_rank).astype(np.int64)

    edges = sum(gain * fluid(dx, dy) for (dx, dy), gain in _EDGE_GAINS.items())
    buried = (darkness // 2 - darkness // 8) * (cells.rank == TERRAIN)
    surface = sum(gain * gas(dy) for dy, gain in _SURFACE_GAINS.items()) * (1 - gas(0))
    return _EVEN_GAIN + np.where(fluid(0, 0), surface, edges - buried)
