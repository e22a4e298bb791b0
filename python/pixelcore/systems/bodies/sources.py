"""Makes a body's pixels from what users give."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AIR, SHADE
from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.legend import SOLID_ALPHA, Legend, legend_entries
from pixelcore.core.materials.textures import SIDE
from pixelcore.errors import BadValueError
from pixelcore.media.images import ImageSource, is_mask, read_rgba
from pixelcore.systems.bodies.columns import LARGEST_BODY, PIXEL
from pixelcore.systems.bodies.table import Pixels, words


def read_pixels(
    source: ImageSource, materials: Materials, material: str | Material, legend: Legend | None
) -> Pixels:
    """Colours that the legend does not name are of `material`, and those named air are left out."""
    entries = {} if legend is None else legend_entries(legend, materials)
    for chosen in (materials[material], *(materials[id_] for id_ in entries.values() if id_)):
        if chosen.state != "solid":
            solids = ", ".join(m.name for m in materials if m.state == "solid")
            raise BadValueError(
                f"a body must be made of solids, and {chosen.name} is a {chosen.state}."
                f" Allowed: {solids}"
            )
    rgba = read_rgba(source, max_side=LARGEST_BODY, name="source")
    ids = np.full(rgba.shape[:2], materials[material].id, np.uint8)
    codes = rgba.view(">u4")[..., 0] >> 8
    for code, id_ in entries.items():
        ids[codes == code] = id_
    ids[rgba[..., 3] < SOLID_ALPHA] = AIR
    if not ids.any():
        raise BadValueError(f"source has no solid pixel: none has alpha of {SOLID_ALPHA} or more")
    return fresh_pixels(ids, materials, None if is_mask(source) else rgba)


def fresh_pixels(
    ids: NDArray[np.uint8], materials: Materials, rgba: NDArray[np.uint8] | None = None
) -> Pixels:
    rules = materials._rules
    rows, columns = np.ogrid[: ids.shape[0], : ids.shape[1]]
    textures = rules.materials["texture"][ids]
    pixels = np.zeros(ids.shape, PIXEL)
    pixels["material"], pixels["heat"] = ids, rules.materials["start_heat"][ids]
    pixels["look"] = rules.textures[textures, rows % SIDE, columns % SIDE] & SHADE
    if rgba is not None:
        pixels["color"] = rgba
        pixels["color"][..., 3] = 255
    words(pixels)[ids == AIR] = 0
    return pixels
