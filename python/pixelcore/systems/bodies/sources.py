"""Makes a body's pixels from what users give."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AIR, SHADE
from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.legend import SOLID_ALPHA, Legend, legend_entries
from pixelcore.core.materials.textures import SIDE
from pixelcore.errors import BadValueError
from pixelcore.media.decoding import check_size
from pixelcore.media.images import ImageSource, is_mask, read_rgba
from pixelcore.systems.bodies.columns import LARGEST_BODY, PIXEL
from pixelcore.systems.bodies.table import Pixels, words

Words = NDArray[np.uint64]

# A pixel's colour is the high half of its word.
_COLOUR_SHIFT, _OPAQUE = np.uint64(32), np.uint64(255 << 56)


def read_pixels(
    source: ImageSource, materials: Materials, material: str | Material, legend: Legend | None
) -> Pixels:
    """Colours that the legend does not name are of `material`, and those named air are left out."""
    entries = {} if legend is None else legend_entries(legend, materials)
    usual = materials[material]
    for chosen in [usual, *map(materials.__getitem__, filter(None, entries.values()))]:
        if chosen.state != "solid":
            solids = ", ".join(m.name for m in materials if m.state == "solid")
            raise BadValueError(
                f"a body must be made of solids, and {chosen.name} is a {chosen.state}."
                f" Allowed: {solids}"
            )
    id_ = usual.id
    if isinstance(source, np.ndarray) and source.dtype == bool and source.ndim == 2 and not entries:
        check_size("source", source.shape[1], source.shape[0], LARGEST_BODY)
        pixels = _slab(materials, id_, source.shape) * np.asarray(source)
    else:
        rgba = read_rgba(source, max_side=LARGEST_BODY, name="source")
        solid, colours = rgba[..., 3] >= SOLID_ALPHA, None if is_mask(source) else rgba
        if entries:
            ids, codes = np.full(solid.shape, id_, np.uint8), rgba.view(">u4")[..., 0] >> 8
            for code, named in entries.items():
                ids[codes == code] = named
            pixels = words(fresh_pixels(ids * solid, materials, colours))
        else:
            pixels = _coloured(_slab(materials, id_, solid.shape), colours) * solid
    if not np.count_nonzero(pixels):
        raise BadValueError(f"source has no solid pixel: none has alpha of {SOLID_ALPHA} or more")
    return np.ascontiguousarray(pixels).view(PIXEL)


def fresh_pixels(
    ids: NDArray[np.uint8], materials: Materials, rgba: NDArray[np.uint8] | None = None
) -> Pixels:
    rules, (height, width) = materials._rules, ids.shape
    rows, columns = np.arange(height)[:, None] % SIDE, np.arange(width) % SIDE
    textures = rules.materials["texture"][ids]
    pixels = np.zeros(ids.shape, PIXEL)
    pixels["material"], pixels["heat"] = ids, rules.materials["start_heat"][ids]
    pixels["look"] = rules.textures[textures, rows, columns] & SHADE
    made: Pixels = (_coloured(words(pixels), rgba) * (ids != AIR)).view(PIXEL)
    return made


def _coloured(pixels: Words, rgba: NDArray[np.uint8] | None) -> Words:
    """Gives opaque colours to pixels that have none."""
    if rgba is None:
        return pixels
    colours = np.ascontiguousarray(rgba).view(np.uint32)[..., 0].astype(np.uint64)
    return colours << _COLOUR_SHIFT | _OPAQUE | pixels


def _slab(materials: Materials, id_: int, shape: tuple[int, ...]) -> Words:
    """As `fresh_pixels` for a grid that is full of one material, and several times faster."""
    rules, (height, width) = materials._rules, shape
    texture = rules.textures[rules.materials["texture"][id_]]
    if max(shape) > SIDE:
        texture = np.tile(texture, (height // SIDE + 1, width // SIDE + 1))
    start_heat = int(rules.materials["start_heat"][id_])
    pixels: Words = _pixels_by_look(id_, start_heat).take(texture[:height, :width])
    return pixels


@lru_cache(maxsize=64)
def _pixels_by_look(id_: int, heat: int) -> Words:
    pixels = np.zeros(256, PIXEL)
    pixels["material"], pixels["look"], pixels["heat"] = id_, np.arange(256) & SHADE, heat
    return words(pixels)
