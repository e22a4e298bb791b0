"""Caverns and their pools. Each block of a brick pattern may hold one, well inside it."""

from typing import NamedTuple

import numpy as np

from pixelcore.reference.core.dice import pick
from pixelcore.reference.runtime.streaming.noise import (
    ONE,
    Noise,
    Salt,
    Values,
)
from pixelcore.reference.runtime.streaming.stuff import Stuff, first_of
from pixelcore.reference.runtime.streaming.surface import ground_at

WALL = 1024  # The squared distance from the middle of a cavern to its wall.

_BLOCK_WIDTH, _BLOCK_HEIGHT = 320, 224
_OFFSETS = range(-20, 21)  # From the middle of the block.
_HALF_WIDTHS, _HALF_HEIGHTS = range(48, 88), range(26, 54)
_LEAST_DEPTH = 130
_MOST_BULGE = 900
_FAR = 4 * ONE
_POOL_DROP = 4  # A pool begins below the middle by the half height over this.

_ROLLS = range(8)
_CAVERN_CHANCE = 6
# A second roll decides the pool. Lava takes over some of water's rolls, the more the deeper.
_DRY_BELOW, _OIL_BELOW = 1, 3
_LAVA_PER_BLOCK, _MOST_LAVA = 2, 3


class Cavern(NamedTuple):
    """For each cell, the cavern of its block."""

    distance: Values  # Squared, and WALL at the wall.
    liquid: Values  # Air, if it is dry.
    level: Values  # The top row of its pool.


def cavern_at(noise: Noise, x: Values, y: Values, bulge: Values) -> Cavern:
    """A cavern is an ellipse, whose wall `bulge` pushes in and out."""
    row = y // _BLOCK_HEIGHT
    shifted = x + row % 2 * (_BLOCK_WIDTH // 2)
    draw = noise.draw(Salt.CAVERNS, shifted // _BLOCK_WIDTH, row)
    dx = shifted % _BLOCK_WIDTH - (_BLOCK_WIDTH // 2 + pick(draw, _OFFSETS, byte=0))
    middle = row * _BLOCK_HEIGHT + _BLOCK_HEIGHT // 2 + pick(draw, _OFFSETS, byte=1)
    wide, tall = pick(draw, _HALF_WIDTHS, byte=2), pick(draw, _HALF_HEIGHTS, byte=3)
    dy = y - middle
    distance = dx * dx * WALL // (wide * wide) + dy * dy * WALL // (tall * tall)
    deep_enough = middle - _LEAST_DEPTH > ground_at(noise, x - dx)
    exists = deep_enough & (pick(draw, _ROLLS, byte=4) < _CAVERN_CHANCE)
    roll = pick(draw, _ROLLS, byte=5)
    lava_below = _OIL_BELOW + (_LAVA_PER_BLOCK * row).clip(0, _MOST_LAVA)
    pools = [
        (roll < _DRY_BELOW, Stuff.AIR),
        (roll < _OIL_BELOW, Stuff.OIL),
        (roll < lava_below, Stuff.LAVA),
    ]
    return Cavern(
        distance=np.where(exists, distance + bulge.clip(-_MOST_BULGE, _MOST_BULGE), _FAR),
        liquid=first_of(pools, Stuff.WATER),
        level=middle + tall // _POOL_DROP,
    )
