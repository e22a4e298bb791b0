"""The twin of cpp/rendering/plumes.cpp."""

import numpy as np

from pixelcore.reference.core.cells import Cells
from pixelcore.reference.rendering.colours import Matter, Numbers, ages_of
from pixelcore.rendering.palette import Finish, Palette

# The weights of each blur, across and then down, and what their sum is divided by.
_MIST_WIDE, _MIST_TALL, _MIST_DIVISOR = (1, 1, 1), (1, 1, 1), 8
_FLAME_WIDE, _FLAME_TALL, _FLAME_DIVISOR = (1, 4, 6, 4, 1), (1, 2, 3, 4, 3, 2, 1), 256
# Fainter flame than the floor is cut off and the rest is strengthened, which gives tongues an edge.
_FLAME_FLOOR, _FLAME_GAIN = 10, 7


def plume_map(cells: Cells, palette: Palette) -> Numbers:
    """What lies over each gas cell: colours already multiplied by their alpha.

    Gas drawn cell by cell looks like confetti. So each cell tints its neighbours into a cloud, and
    one that shines spreads over a taller area, into a tongue of flame.
    """
    gas = (cells.rank <= cells.top_gas_rank)[..., None]
    ages = ages_of(palette, Matter.in_window(cells))
    sources = palette.plumes[cells.material, ages].astype(np.int64) * gas
    shines = palette.finishes[cells.material, Finish.SHINES, None] != 0
    mist = _blurred(sources * ~shines, _MIST_WIDE, _MIST_TALL) // _MIST_DIVISOR
    flames = _blurred(sources * shines, _FLAME_WIDE, _FLAME_TALL) // _FLAME_DIVISOR
    tongues = _FLAME_GAIN * np.maximum(flames - _FLAME_FLOOR, 0)
    plumes: Numbers = np.minimum(mist + tongues, 255) * gas
    return plumes


def _blurred(image: Numbers, wide: tuple[int, ...], tall: tuple[int, ...]) -> Numbers:
    height, width = image.shape[:2]
    padded = np.pad(image, ((len(tall) // 2,), (len(wide) // 2,), (0,)))
    total = np.zeros_like(image)
    for (y, x), weight in np.ndenumerate(np.outer(tall, wide)):
        total += weight * padded[y : y + height, x : x + width]
    return total
