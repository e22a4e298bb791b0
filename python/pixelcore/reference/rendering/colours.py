"""The twin of cpp/rendering/palette.hpp, for whole arrays of cells."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AGE_SHIFT, SHADE
from pixelcore.rendering.palette import EMBER_SHIFT, FIRST_GLOW, Palette

Numbers = NDArray[np.int64]
BRIGHT_AT, DIMMING, INCANDESCENT, REFLECTANCE, SHINES = range(5)


class Matter(NamedTuple):
    material: Numbers
    look: Numbers
    heat: Numbers

    @staticmethod
    def of(*fields: NDArray[Any]) -> "Matter":
        return Matter(*(field.astype(np.int64) for field in fields))


def mixed(under: Numbers, over: Numbers, alpha: Numbers) -> Numbers:
    weight = (alpha + (alpha >> 7))[..., None]
    blend: Numbers = (under * (256 - weight) + over * weight) >> 8
    return blend


def with_alpha(colours: NDArray[Any], alpha: int) -> Numbers:
    result = colours.astype(np.int64)
    result[..., 3] = alpha
    return result


def colours_of(palette: Palette, matter: Matter, own: NDArray[np.uint8] | None = None) -> Numbers:
    age = ages_of(palette, matter)
    colours = palette.colours[matter.material, age << AGE_SHIFT | matter.look & SHADE].astype(int)
    if own is not None:
        charred = mixed(with_alpha(own, 255), colours, np.minimum(age * 40, 255))
        colours = np.where(own[..., 3:] > 0, charred, colours)
    embers = _embers(palette, matter)
    return mixed(colours, with_alpha(embers, 255), embers[..., 3])


def lights_of(palette: Palette, matter: Matter) -> Numbers:
    embers = _embers(palette, matter)
    own = palette.lights[matter.material, ages_of(palette, matter)].astype(np.int64)
    return mixed(own, embers, embers[..., 3] // 3)[..., :3]


def ages_of(palette: Palette, matter: Matter) -> Numbers:
    finish = palette.finishes[matter.material]
    cooled = np.maximum(finish[..., BRIGHT_AT] - matter.heat, 0) * finish[..., DIMMING] >> 12
    ages: Numbers = np.minimum((matter.look >> AGE_SHIFT) + cooled, 15)
    return ages


def _embers(palette: Palette, matter: Matter) -> Numbers:
    glows = (matter.heat >= FIRST_GLOW) & (palette.finishes[matter.material, INCANDESCENT] != 0)
    step = (matter.heat - FIRST_GLOW) >> EMBER_SHIFT
    varied = step * (44 + 2 * (matter.look & SHADE) - (matter.look >> AGE_SHIFT)) >> 6
    embers: Numbers = palette.embers[0, varied.clip(0, 255)].astype(np.int64) * glows[..., None]
    return embers
