"""The patterns that give a new cell its shade, 0 to 15, by where it is placed.

Shades are part of a world's state, so the patterns use integers alone. Each tiles seamlessly.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials.material import TEXTURES

SIDE = 128

Sheet = NDArray[np.int64]


@cache
def texture_sheets() -> NDArray[np.uint8]:
    """A sheet for each texture. That of "grains" is unused: each grain draws its own shade."""
    y, x = np.indices((SIDE, SIDE), np.int64)
    speckle = scatter(x, y, 1) - 128
    course = y // 4
    along = (x + course % 2 * 4) % SIDE
    mortar = (y % 4 == 3) | (along % 8 == 7)
    wave = blobs(x, y, 32, 32, 5) // 40
    seam = (y % 16 == 15) | ((x + y // 16 % 2 * 16) % 32 == 31)
    rivet = ((x + y // 16 % 2 * 16) % 32 % 26 == 2) & (y % 16 % 10 == 2)
    sheets = {
        "grains": speckle + 128,
        "smooth": 64 + blobs(x, y, 16, 16, 2) // 2 + speckle // 12,
        "rock": (blobs(x, y, 16, 8, 3) * 3 + blobs(x, y, 4, 4, 4) * 2) // 4 - 32 + speckle // 5,
        "layers": blobs(x, (y + wave) % SIDE, 64, 2, 6) + speckle // 6,
        "fibres": blobs(x, (y + wave // 2) % SIDE, 16, 1, 7) + speckle // 8,
        "bricks": np.where(mortar, 8, 120 + scatter(along // 8, course, 8) // 2 + speckle // 8),
        "crystal": blobs((x + y) % SIDE, y, 4, 32, 9) + speckle // 12,
        "plates": np.where(seam, 16, np.where(rivet, 250, 90 + blobs(x, y, 32, 2, 10) // 3)),
    }
    return np.array([sheets[name].clip(0, 255) >> 4 for name in TEXTURES], np.uint8)


def scatter(x: Sheet, y: Sheet, salt: int) -> Sheet:
    mixed = (x * 7_919 + y * 104_729 + salt * 1_299_709) & 0xFFFFFF
    for multiplier in (0x2C1B3D, 0x297A2F, 0x1B8735):
        mixed = ((mixed ^ mixed >> 11) * multiplier) & 0xFFFFFF
    return mixed >> 16


def blobs(x: Sheet, y: Sheet, wide: int, tall: int, salt: int) -> Sheet:
    """Noise from 0 to 255 that is smooth over `wide` by `tall` cells."""
    total = np.zeros_like(x)
    for right, across in enumerate((wide - x % wide, x % wide)):
        for below, down in enumerate((tall - y % tall, y % tall)):
            column, row = (x // wide + right) % (SIDE // wide), (y // tall + below) % (SIDE // tall)
            total += scatter(column, row, salt) * across * down
    return total // (wide * tall)
