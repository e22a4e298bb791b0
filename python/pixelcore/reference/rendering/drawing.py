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
    brightness_of,
    colours_of,
    mixed,
    weight_of,
    with_alpha,
)
from pixelcore.reference.rendering.glow import blended, glow_map
from pixelcore.reference.rendering.plumes import plume_map
from pixelcore.rendering.lighting import BLOCK, LightField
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
# The 256ths of the light on it that are added to a fluid cell and to a firm one, so that beams
# show against a dark sky.
_FLUID_SCATTER, _FIRM_SCATTER = 56, 12
# Firm matter also reflects this many 128ths more of the light, so that a face stands out.
_FACE_GAIN = 56
# A clear pixel takes a quarter of the hue of the light on it.
_HUE_SHIFT = 10


def draw(
    cells: Cells,
    palette: Palette,
    scenery: Frame | None,
    scenery_top: int,
    grains: NDArray[np.void],
    wanted: NDArray[np.bool_],
    x: int,
    y: int,
    picture: Frame,
    props: Frame | None,
    own: Frame | None,
    field: LightField | None,
    ambient: int,
) -> None:
    """Draws the `wanted` tiles into `picture`, whose corner is at the cell (x, y).

    From back to front, the layers are scenery, props, plumes of gas, shaded matter, the glow that
    all these catch, and flying grains. `own` holds the colours of bodies and terrain. With no
    scenery, colours come out multiplied by their alpha. With a `field`, all is dimmed to `ambient`
    and the light that falls on it.
    """
    part = np.s_[y : y + picture.shape[0], x : x + picture.shape[1]]
    behind, sprites = np.zeros((2, cells.height, cells.width, 4), np.uint8)
    if props is not None:
        behind[part] = props
    if own is not None:
        sprites[part] = own * (cells.rank[part] >= TERRAIN)[..., None]

    matter = Matter.in_window(cells)
    # Glow ignores walls, which would show in the dark. So it fades out by half daylight.
    glow = glow_map(cells, palette, grains, max(2 * ambient - 255, 0))
    colours = colours_of(palette, matter, sprites)
    gain = np.where(sprites[..., 3] > 0, _EVEN_GAIN, _gains(cells, glow[..., 3]))[..., None]
    shaded = np.minimum((colours * gain // _EVEN_GAIN) + np.maximum(gain - _EVEN_GAIN, 0) // 2, 255)
    whole = np.zeros_like(colours) if scenery is None else _scenery(cells, scenery, scenery_top)
    whole = mixed(whole, with_alpha(behind, 255), behind[..., 3].astype(np.int64))
    plumes = plume_map(cells, palette)
    whole = np.minimum(mixed(whole, 0 * plumes, plumes[..., 3]) + plumes, 255)
    if scenery is not None:
        whole = with_alpha(whole, 255)
    whole = mixed(whole, with_alpha(shaded, 255), colours[..., 3])
    caught = with_alpha(glow, 0) * palette.finishes[cells.material, Finish.REFLECTANCE, None] >> 8
    whole = np.minimum(whole + (caught * (whole // 2 + _HAZE) // _EVEN_GAIN), 255)

    sparks = Matter.of(grains["material"], grains["look"], grains["heat"])
    flying = colours_of(palette, sparks)
    rows, columns = grains["y"] // SUBCELLS, grains["x"] // SUBCELLS
    if field is not None:
        nodes = _nodes(cells, field)
        levels = np.maximum(brightness_of(palette, matter), ambient)
        whole = _in_light(cells, whole, levels, blended(cells, nodes))
        levels = np.maximum(brightness_of(palette, sparks), ambient)
        flying[:, :3] = _lit(flying, levels, nodes[rows // BLOCK + 1, columns // BLOCK + 1])[:, :3]
    for at, colour in zip(zip(rows, columns, strict=True), flying, strict=True):
        whole[at] = mixed(whole[at], with_alpha(colour, 255), np.maximum(colour[3], _GRAIN_ALPHA))

    chosen = wanted.repeat(TILE, axis=0).repeat(TILE, axis=1)[part]
    picture[chosen] = whole[part][chosen]


def _nodes(cells: Cells, field: LightField) -> Numbers:
    """The light on each block of the window and one more on each side. The field's edges repeat."""
    height, width = field.blocks.shape[:2]
    rows = (np.arange(-1, -(-cells.height // BLOCK) + 1) - field.y).clip(0, height - 1)
    columns = (np.arange(-1, -(-cells.width // BLOCK) + 1) - field.x).clip(0, width - 1)
    return np.array(field.blocks[rows[:, None], columns], np.int64)


def _lit(colours: Numbers, levels: Numbers, light: Numbers) -> Numbers:
    return colours * weight_of(np.minimum(levels[..., None] + light, 255)) >> 8


def _in_light(cells: Cells, colours: Numbers, levels: Numbers, light: Numbers) -> Numbers:
    """Darkness also hides what is behind the picture, so clearness is dimmed like a colour."""
    fluid = (cells.motion & FLUID != 0)[..., None]
    more = (colours * light >> 8) * np.where(fluid, 0, _FACE_GAIN) // _EVEN_GAIN
    scattered = light * np.where(fluid, _FLUID_SCATTER, _FIRM_SCATTER) >> 8
    # A background is dimmed by the grey alone, so the light's hue is laid over where that shows.
    hue = np.maximum(light - light[..., 3:], 0) * (255 - colours[..., 3:]) >> _HUE_SHIFT
    shown: Numbers = np.minimum(_lit(colours, levels, light) + more + scattered + hue, 255)
    shown[..., 3] = 255 - _lit(255 - colours, levels, light)[..., 3]
    return shown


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
