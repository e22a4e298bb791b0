"""Compiles what materials do to the light that passes through them."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.material import MAX_MATERIALS
from pixelcore.rendering.palette import rgb

# The columns after those of red, green and blue depth: `Optics` in cpp/rendering/medium.hpp.
FLAGS = 3
OPAQUE, DENSE = 1, 256
# A depth is the power of e by which one cell dims light. The table counts it in these parts.
DEPTH_PARTS = 4096

_OPAQUE_FROM = 0.95
# A cell's depth, for each power of e by which its opacity hides the background. Firm matter has
# the most, so that a thin pane tints as much as a pool does.
_DEPTHS = {"solid": 0.18, "powder": 0.18, "liquid": 0.03, "gas": 0.05}
# Even the channel in which a material is brightest is dimmed by this share.
_LEAST_SHARE = 0.12
# Glowing matter absorbs more, or a wide blaze would burn white and a deep pool of acid outshine it.
_GLOW_DEPTH = 0.35


@lru_cache(maxsize=8)
def optics_of(materials: Materials) -> NDArray[np.uint16]:
    table = np.zeros((MAX_MATERIALS, 4), np.uint16)
    for material in materials:
        if material.state != "gas" and material.opacity >= _OPAQUE_FROM:
            table[material.id, FLAGS] = OPAQUE | DENSE
        elif material.name != "air":
            depths = np.rint(_depths(material) * DEPTH_PARTS)
            table[material.id, :FLAGS] = np.minimum(depths, DEPTH_PARTS - 1)
            table[material.id, FLAGS] = DENSE if material.glow else 0
    return table


def _depths(material: Material) -> NDArray[np.float64]:
    depth = -math.log(1 - min(material.opacity, _OPAQUE_FROM)) * _DEPTHS[material.state]
    colour = rgb(material.color)
    shares = (
        np.ones(3) if material.state == "gas" else _LEAST_SHARE + 1 - colour / max(colour.max(), 1)
    )
    depths: NDArray[np.float64] = depth * shares + _GLOW_DEPTH * math.sqrt(material.glow)
    return depths
