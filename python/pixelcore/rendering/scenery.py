"""What shows through the air: a night sky, far hills, and below them a wall of rock."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials.textures import SIDE, blobs, scatter
from pixelcore.rendering.palette import rgb

# The sheet repeats sideways. Above and below it, its first and last REPEAT rows do.
WIDTH, HEIGHT, HORIZON, REPEAT = 768, 576, 320, SIDE

# Each colour here is added to the colour of air.
_DUSK = np.array([26, 28, 46])
_WALL = np.array([5, 4, 5])
_STARS = 420


class _Ridge(NamedTuple):
    row: int
    height: int
    colour: tuple[int, int, int]
    peaks: tuple[int, ...]  # Its outline is a sum of zigzags, with this many peaks each.


_RIDGES = (
    _Ridge(row=HORIZON - 14, height=20, colour=(17, 20, 35), peaks=(5, 9, 19, 43)),
    _Ridge(row=HORIZON + 8, height=13, colour=(10, 12, 23), peaks=(4, 11, 23, 53)),
    _Ridge(row=HORIZON + 32, height=9, colour=(5, 6, 12), peaks=(3, 7, 17, 37)),
)


@lru_cache(maxsize=4)
def scenery_sheet(air_colour: str) -> NDArray[np.uint8]:
    rows, columns = np.arange(HEIGHT)[:, None], np.arange(WIDTH)
    dusk = ((rows - REPEAT) / (HORIZON - REPEAT)).clip(0, 1) ** 2
    added = np.repeat((dusk * _DUSK)[:, None], WIDTH, axis=1)

    draws = np.arange(_STARS)
    x = (scatter(draws, draws, 1) * 256 + scatter(draws, draws, 2)) % WIDTH
    y = (scatter(draws, draws, 3) * 256 + scatter(draws, draws, 4)) % HORIZON
    added[y, x] += (10 + (scatter(draws, draws, 5)[:, None] / 255) ** 4 * 48) * (1 - dusk[y])

    for number, (row, height, colour, peaks) in enumerate(_RIDGES):
        waves = (
            abs((columns * count / WIDTH + 0.37 * (number + 1) * order) % 1 - 0.5) * 4 / 1.9**order
            for order, count in enumerate(peaks)
        )
        added[rows >= row + height * (sum(waves) - 1.9)] = colour

    down, across = np.indices((SIDE, SIDE), np.int64)
    rock = (2 * blobs(across, down, 32, 16, 11) + blobs(across, down, 8, 4, 12)) // 3 // 48 - 2
    wall = np.tile(rock, (HEIGHT // SIDE + 1, WIDTH // SIDE))[:HEIGHT, :, None] * 1.6 + _WALL
    depth = ((rows - HORIZON - 56) / (HEIGHT - REPEAT - HORIZON - 56)).clip(0, 1)[..., None]
    added += (wall - added) * depth

    sheet = np.full((HEIGHT, WIDTH, 4), 255, np.uint8)
    sheet[..., :3] = np.rint(rgb(air_colour) + added).clip(0, 255)
    return sheet
