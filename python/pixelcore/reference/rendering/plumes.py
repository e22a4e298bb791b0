"""The twin of cpp/rendering/plumes.cpp."""

import numpy as np

from pixelcore.reference.core.cells import Cells
from pixelcore.reference.rendering.colours import SHINES, Matter, Numbers, ages_of
from pixelcore.rendering.palette import Palette

_FLAME_FLOOR = 10


def plume_map(cells: Cells, palette: Palette) -> Numbers:
    """What lies over each gas cell: colours already multiplied by their alpha."""
    gas = (cells.rank <= cells.top_gas_rank)[..., None]
    ages = ages_of(palette, Matter.of(cells.material, cells.look, cells.heat))
    sources = palette.plumes[cells.material, ages].astype(np.int64) * gas
    shines = palette.finishes[cells.material, SHINES, None] != 0
    mist = _blurred(sources * ~shines, (1, 1, 1), (1, 1, 1)) >> 3
    flames = _blurred(sources * shines, (1, 4, 6, 4, 1), (1, 2, 3, 4, 3, 2, 1)) >> 8
    plumes: Numbers = np.minimum(mist + 7 * np.maximum(flames - _FLAME_FLOOR, 0), 255) * gas
    return plumes


def _blurred(image: Numbers, wide: tuple[int, ...], tall: tuple[int, ...]) -> Numbers:
    height, width = image.shape[:2]
    padded = np.pad(image, ((len(tall) // 2,), (len(wide) // 2,), (0,)))
    total = np.zeros_like(image)
    for (y, x), weight in np.ndenumerate(np.outer(tall, wide)):
        total += weight * padded[y : y + height, x : x + width]
    return total
