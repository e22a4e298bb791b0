"""Compiles how materials look to tables. cpp/rendering/palette.hpp explains how they are read."""

import math
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.material import MAX_MATERIALS, ROOM_TEMPERATURE
from pixelcore.core.materials.rules import AGE_STEPS, HEAT_PER_DEGREE, Trait, heat_of

Colours = NDArray[np.float64]

# Matter starts to glow at this heat, which is 404 °C. Each colour of `embers` covers 8 °C more.
FIRST_GLOW, EMBER_SHIFT = 3072, 6
DIMMING_SHIFT = 12
_SHADES, _EMBERS = 16, 256
_WHITE, _CHARCOAL = np.array([255, 255, 240]), np.array([30, 24, 24])
# A material that starts hotter than this and glows is taken to shine by its heat.
_RED_HEAT = 500
# A material that glows at least this much shows its whole colour in the dark.
_FULL_GLOW = 0.35
# How much of a gas's opacity goes to its own cell, and how much is spread around it.
_CELL_SHARE, _FLAME_CELL_SHARE, _PLUME_SHARE = 0.3, 0.7, 0.95
# The share of white in a lit lamp, and the 255ths of its own look that the brightest one hides.
_LAMP_PALENESS, _LAMP_COVER = 0.2, 240
# RGBA by °C. Alpha is how much of the matter's own colour the glow hides.
_EMBER_RAMP = {
    404: (90, 10, 6, 0),
    520: (150, 24, 10, 110),
    680: (226, 62, 16, 205),
    850: (255, 128, 28, 240),
    1100: (255, 190, 70, 250),
    1500: (255, 236, 160, 255),
    2400: (255, 255, 255, 255),
}


class Finish(IntEnum):
    """The columns of `Palette.finishes`."""

    BRIGHT_AT = 0  # The heat below which matter that shines by its heat starts to look older.
    DIMMING = 1  # By this many 4096ths of an age for each unit of heat.
    INCANDESCENT = 2  # Whether heat shows as embers.
    REFLECTANCE = 3  # 256ths of the light around it that it shows.
    SHINES = 4  # Whether it has any light of its own.
    BRIGHTNESS = 5  # 255ths of its colour that show in the dark.
    # What covers it while it is charged, as an ember would. The last is 0 for all but lamps.
    LAMP_RED, LAMP_GREEN, LAMP_BLUE, LAMP_ALPHA = 6, 7, 8, 9


class Palette(NamedTuple):
    colours: NDArray[np.uint8]
    lights: NDArray[np.uint8]
    plumes: NDArray[np.uint8]
    finishes: NDArray[np.int32]
    embers: NDArray[np.uint8]


def rgb(colour: str) -> NDArray[np.int64]:
    return np.array(list(bytes.fromhex(colour[1:])), np.int64)


@lru_cache(maxsize=8)
def palette_of(materials: Materials) -> Palette:
    colours = np.zeros((MAX_MATERIALS, AGE_STEPS, _SHADES, 4))
    lights, plumes = np.zeros((2, MAX_MATERIALS, AGE_STEPS, 4))
    finishes = np.zeros((MAX_MATERIALS, len(Finish)), np.int32)
    for material, traits in zip(materials, materials._rules.materials["traits"], strict=True):
        flame = bool(traits & Trait.FLAME)
        molten = not flame and material.glow > 0 and material.temperature > _RED_HEAT
        looks = _flame(material) if flame else _matter(material, molten)
        mean = looks.mean(axis=1)
        tint, alpha = mean[:, :3] / 255, mean[:, 3:]
        if flame:
            # A flame is drawn nearly white, but the light that it casts has its full colour.
            tint = tint * (rgb(material.color) / 255) ** 0.6
        lights[material.id, :, :3] = tint * alpha * material.glow * (0.45 if molten else 1)
        if material.state == "gas" and material.name != "air":
            plumes[material.id] = np.hstack((tint * alpha, alpha)) * (material.glow or _PLUME_SHARE)
            looks[..., 3] *= _FLAME_CELL_SHARE if material.glow else _CELL_SHARE
        colours[material.id] = looks
        finishes[material.id] = _finish(material, flame, molten)
    heats = FIRST_GLOW + (np.arange(_EMBERS) << EMBER_SHIFT)
    celsius = ROOM_TEMPERATURE + heats / HEAT_PER_DEGREE
    embers = _ramp(celsius, list(_EMBER_RAMP), list(_EMBER_RAMP.values()))
    return Palette(
        _bytes(colours.reshape(MAX_MATERIALS, -1, 4)),
        _bytes(lights),
        _bytes(plumes),
        finishes,
        _bytes(embers[None]),
    )


def _finish(material: Material, flame: bool, molten: bool) -> list[int]:
    gas = material.state == "gas"
    own_heat = max(heat_of(material.temperature), 0)
    # The fall in heat over which it would pass through every age.
    span = own_heat - heat_of(material.freezes_at or 0) if molten else 4 * own_heat
    dimming = min((AGE_STEPS << DIMMING_SHIFT) // max(span, 1), 1 << DIMMING_SHIFT)
    finish = {
        Finish.BRIGHT_AT: own_heat,
        Finish.DIMMING: dimming if flame or molten else 0,
        Finish.INCANDESCENT: not gas and not molten,
        Finish.REFLECTANCE: round((255 if gas else 140) * (1 - material.glow) ** 8),
        Finish.SHINES: material.glow > 0,
        Finish.BRIGHTNESS: round(255 * min(material.glow / _FULL_GLOW, 1)),
    }
    return [*finish.values(), *_lamp(material)]


def _lamp(material: Material) -> list[int]:
    """A lit lamp has the hue of its colour, at full brightness and a little paler."""
    colour = rgb(material.color) + 1
    lit = 255 * (_LAMP_PALENESS + (1 - _LAMP_PALENESS) * colour / colour.max())
    return [*map(round, lit.tolist()), math.ceil(_LAMP_COVER * material.charged_glow)]


def _matter(material: Material, molten: bool) -> Colours:
    """RGBA by age and shade. Fuel chars, what has a lifetime fades, and what is molten dulls."""
    colour = rgb(material.color)
    accent = rgb(material.accent) if material.accent else colour * 0.86
    shade = np.linspace(0, 1, _SHADES)[None, :, None]
    age = np.linspace(0, 1, AGE_STEPS)[:, None, None]
    looks = np.empty((AGE_STEPS, _SHADES, 4))
    looks[..., :3] = accent + (colour - accent) * shade
    looks[..., 3] = 255 * material.opacity
    if molten:
        looks[..., :3] *= 1 - age * np.array([0.45, 0.8, 0.7])
    elif material.lifetime is not None:
        looks[..., 3:] *= 1 - age * (0.92 if material.state == "gas" else 0.4)
    elif material.ignites_at is not None and material.state != "gas":
        charred = np.minimum(age * 2.2, 0.95)
        looks[..., :3] += (_CHARCOAL * (0.7 + 0.6 * shade) - looks[..., :3]) * charred
    return looks


def _flame(material: Material) -> Colours:
    """From nearly white through `accent` and `color` to a dull, thin shade of `color`."""
    colour = rgb(material.color)
    accent = rgb(material.accent) if material.accent else (colour + _WHITE) / 2
    deep = 255 * (colour / 255) ** 2.2
    stops = {
        0.0: (*(accent + 2 * _WHITE) / 3, 255),
        0.2: (*accent, 255),
        0.45: (*colour, 245),
        0.72: (*deep * 0.88, 205),
        1.0: (*deep * 0.5, 90),
    }
    age = np.linspace(0, 1, AGE_STEPS)[:, None] + np.linspace(0.07, -0.07, _SHADES)
    looks = _ramp(age, list(stops), list(stops.values()))
    looks[..., 3] *= material.opacity
    return looks


def _ramp(at: Colours, stops: list[float], colours: list[tuple[float, ...]]) -> Colours:
    return np.stack([np.interp(at, stops, channel) for channel in np.transpose(colours)], axis=-1)


def _bytes(values: Colours) -> NDArray[np.uint8]:
    return np.rint(values).clip(0, 255).astype(np.uint8)
