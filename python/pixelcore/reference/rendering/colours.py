"""The twin of cpp/rendering/palette.hpp, for whole arrays of cells."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AGE_SHIFT, SHADE
from pixelcore.reference.core.cells import Cells
from pixelcore.rendering.palette import DIMMING_SHIFT, EMBER_SHIFT, FIRST_GLOW, Finish, Palette

Numbers = NDArray[np.int64]

_OLDEST = 15
_CHARRING = 40  # How much of a body's own colour each age hides, out of 255.
# A cell glows as if it had this many 64ths of its heat, plus some for its shade and less its age.
_EMBER_BASE, _EMBER_PER_SHADE, _EMBER_WHOLE = 44, 2, 64
_EMBER_LIGHT_DIVISOR = 3  # An ember lights its surroundings less than it colours its own cell.


class Matter(NamedTuple):
    material: Numbers
    look: Numbers
    heat: Numbers
    charged: Numbers | int = 0

    @staticmethod
    def of(*fields: NDArray[Any]) -> "Matter":
        return Matter(*(field.astype(np.int64) for field in fields))

    @staticmethod
    def in_window(cells: Cells) -> "Matter":
        return Matter.of(cells.material, cells.look, cells.heat, cells.charged())


def weight_of(byte: Numbers) -> Numbers:
    """Stretches a byte to 256ths, so that 255 is the whole."""
    return byte + (byte >> 7)


def mixed(under: Numbers, over: Numbers, alpha: Numbers) -> Numbers:
    """Lays one colour over another."""
    weight = weight_of(alpha)[..., None]
    blend: Numbers = (under * (256 - weight) + over * weight) >> 8
    return blend


def with_alpha(colours: NDArray[Any], alpha: int) -> Numbers:
    result = colours.astype(np.int64)
    result[..., 3] = alpha
    return result


def colours_of(palette: Palette, matter: Matter, own: NDArray[np.uint8] | None = None) -> Numbers:
    """The material's colour for each cell's age and shade, under the glow of its heat.

    A body's `own` colours take the material's place, and give way to it as they char.
    """
    age = ages_of(palette, matter)
    colours = palette.colours[matter.material, age << AGE_SHIFT | matter.look & SHADE].astype(int)
    if own is not None:
        charred = mixed(with_alpha(own, 255), colours, np.minimum(age * _CHARRING, 255))
        colours = np.where(own[..., 3:] > 0, charred, colours)
    embers = _embers(palette, matter)
    return mixed(colours, with_alpha(embers, 255), embers[..., 3])


def lights_of(palette: Palette, matter: Matter) -> Numbers:
    """The light that each cell casts: its material's, tinted by the glow of its heat."""
    embers = _embers(palette, matter)
    own = palette.lights[matter.material, ages_of(palette, matter)].astype(np.int64)
    return mixed(own, embers, embers[..., 3] // _EMBER_LIGHT_DIVISOR)[..., :3]


def brightness_of(palette: Palette, matter: Matter) -> Numbers:
    """How much of each cell's colour shows in the dark, out of 255."""
    own = palette.finishes[matter.material, Finish.BRIGHTNESS]
    brightness: Numbers = np.maximum(own, _embers(palette, matter)[..., 3])
    return brightness


def ages_of(palette: Palette, matter: Matter) -> Numbers:
    """How old each cell looks. Flames and molten matter also look older as they cool."""
    finish = palette.finishes[matter.material]
    lost = np.maximum(finish[..., Finish.BRIGHT_AT] - matter.heat, 0)
    cooled = lost * finish[..., Finish.DIMMING] >> DIMMING_SHIFT
    ages: Numbers = np.minimum((matter.look >> AGE_SHIFT) + cooled, _OLDEST)
    return ages


def _embers(palette: Palette, matter: Matter) -> Numbers:
    """The glow of hot matter. Shade and age vary it, so that the texture still shows.

    A lit lamp takes the place of an ember that is no brighter.
    """
    glows = (matter.heat >= FIRST_GLOW) & (
        palette.finishes[matter.material, Finish.INCANDESCENT] != 0
    )
    step = (matter.heat - FIRST_GLOW) >> EMBER_SHIFT
    share = _EMBER_BASE + _EMBER_PER_SHADE * (matter.look & SHADE) - (matter.look >> AGE_SHIFT)
    varied = step * share // _EMBER_WHOLE
    embers = palette.embers[0, varied.clip(0, 255)].astype(np.int64) * glows[..., None]
    lamps = palette.finishes[matter.material, Finish.LAMP_RED :]
    is_lit = (matter.charged != 0) & (lamps[..., 3] >= np.maximum(embers[..., 3], 1))
    return np.where(is_lit[..., None], lamps, embers)
