"""Decides which material each pixel of an image stands for."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from pixelcore.core import checks
from pixelcore.core.materials.library import Materials
from pixelcore.core.materials.material import Material
from pixelcore.errors import BadTypeError, BadValueError

Legend: TypeAlias = Mapping[Any, str | Material]

SOLID_ALPHA = 128
_COLOURS_AT_ONCE = 4096
_ALL_COLOURS = 1 << 24
# A table of all colours takes milliseconds to search, so fewer pixels than this are sorted.
_MOST_SORTED = 1 << 16


def match_colours(
    rgba: NDArray[np.uint8],
    materials: Materials,
    legend: Legend | None,
    default: str | Material | None = None,
) -> NDArray[np.uint8]:
    """A material id for each pixel: by the legend, or else that of `default`.

    With neither, the nearest material colour is taken. A transparent pixel gives air, and needs no
    entry in the legend.
    """
    solid = rgba[..., 3] >= SOLID_ALPHA
    codes = np.ascontiguousarray(rgba).view(">u4")[..., 0][solid] >> 8
    colours, places = _distinct(codes)
    entries = {} if legend is None else legend_entries(legend, materials)

    listed = np.isin(colours, list(entries))
    chosen = np.zeros(len(colours), np.uint8)
    if default is not None:
        chosen[:] = materials[default].id
    elif legend is None:
        chosen = _nearest(colours, materials)
    elif missing := int(np.count_nonzero(~listed)):
        first = int(listed[places].argmin())
        y, x = divmod(int(np.flatnonzero(solid)[first]), solid.shape[1])
        others = f" ({missing} colours are missing in all)" if missing > 1 else ""
        raise BadValueError(
            f"the colour #{codes[first]:06x}, first at ({x}, {y}), is not in the legend{others}"
        )
    chosen[listed] = [entries[colour] for colour in colours[listed].tolist()]

    ids = np.zeros(solid.shape, np.uint8)
    ids[solid] = chosen[places]
    return ids


def _distinct(codes: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.integer[Any]]]:
    """The colours that occur, in order, and each code's place among them."""
    if len(codes) <= _MOST_SORTED:
        colours, places = np.unique(codes, return_inverse=True)
        return colours.astype(np.intp), places
    present = np.zeros(_ALL_COLOURS, np.bool_)
    present[codes] = True
    colours, place_of = np.flatnonzero(present), np.zeros(_ALL_COLOURS, np.uint32)
    place_of[colours] = np.arange(len(colours))
    return colours, place_of[codes]


def _nearest(colours: NDArray[np.intp], materials: Materials) -> NDArray[np.uint8]:
    known = np.array([ImageColor.getrgb(material.color)[:3] for material in materials])
    ids = np.zeros(len(colours), np.uint8)
    for start in range(0, len(colours), _COLOURS_AT_ONCE):
        part = slice(start, start + _COLOURS_AT_ONCE)
        channels = colours[part, None] >> np.array([16, 8, 0]) & 0xFF
        # The squared distance, less the term that is the same for every material.
        ids[part] = ((known**2).sum(axis=1) - 2 * channels @ known.T).argmin(axis=1)
    return ids


def legend_entries(legend: Any, materials: Materials) -> dict[int, int]:
    """The material id for each colour, as 0xRRGGBB."""
    if not isinstance(legend, Mapping):
        raise BadTypeError(f"legend must map colours to materials, not {checks.shown(legend)}")
    entries: dict[int, int] = {}
    for colour, name in legend.items():
        code, material = _code(colour), materials[name]
        if entries.setdefault(code, material.id) != material.id:
            raise BadValueError(
                f"the legend gives the colour #{code:06x} to both"
                f" {materials[entries[code]].name} and {material.name}"
            )
    return entries


def _code(colour: Any) -> int:
    try:
        channels = ImageColor.getrgb(colour.strip()) if isinstance(colour, str) else tuple(colour)
        if len(channels) not in (3, 4):
            raise ValueError
        return int.from_bytes(bytes(checks.integer("", value) for value in channels[:3]))
    except (TypeError, ValueError):
        raise BadValueError(
            'a legend\'s colour must be like "#8b5a2b" or (139, 90, 43),'
            f" not {checks.shown(colour)}"
        ) from None
